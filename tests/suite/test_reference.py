import json
from itertools import product

import moocore
import numpy as np
import pytest

from pymoo_fuzzy.suite import get_problem, make_planted, reference
from pymoo_fuzzy.suite.__main__ import main
from pymoo_fuzzy.suite.catalogue import Definition
from pymoo_fuzzy.suite.genes import Bits, RuleSets
from pymoo_fuzzy.suite.problem import SCALES
from pymoo_fuzzy.suite.table import Table
from pymoo_fuzzy.suite.votes import brier_score, class_error, n_conditions

TABLE = Table(*make_planted(100, 4)[:2], (2,))


@pytest.mark.parametrize(
    ("genes", "values"), [(Bits(TABLE, 4, 2), (0, 1)), (RuleSets(TABLE, 2, 2), range(-1, 8))]
)
def test_enumeration_misses_no_value_of_any_vector(genes, values):
    definition = Definition(genes, [brier_score, class_error(1), n_conditions])

    def reached(X):
        return np.unique(definition.measure(X, TABLE.training)[0], axis=0)

    every_vector = np.array(list(product(values, repeat=len(genes.xl))))
    enumerated = np.vstack(list(genes.all_solutions(5)))
    np.testing.assert_array_equal(reached(enumerated), reached(every_vector))


def test_a_thinned_front_keeps_its_extremes(monkeypatch):
    _, whole = reference.reference_front("digits_rules", 2000)
    monkeypatch.setattr(reference, "_MAX_POINTS", 30)
    _, thinned = reference.reference_front("digits_rules", 2000)
    assert len(thinned) == 30 < len(whole)
    np.testing.assert_array_equal(np.ptp(thinned, axis=0), np.ptp(whole, axis=0))


def test_the_command_writes_a_feasible_front_and_keeps_the_scales(tmp_path):
    main(["planted_mixed", "--budget", "4000", "--output", str(tmp_path)])
    problem = get_problem("planted_mixed")
    with np.load(tmp_path / "planted_mixed.npz") as stored:
        (F, G), raw = problem.evaluate(stored["X"]), stored["F"]
    np.testing.assert_allclose(problem.raw_ideal + F * (problem.raw_nadir - problem.raw_ideal), raw)
    assert (G <= 0).all()
    assert moocore.is_nondominated(F).all()
    assert json.loads((tmp_path / SCALES.name).read_bytes()) == json.loads(SCALES.read_bytes())


def test_the_command_refuses_an_unknown_name(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["zdt1", "--output", str(tmp_path)])
    assert "no problem is named 'zdt1'" in capsys.readouterr().err
