import pickle

import numpy as np
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.constraints.eps import AdaptiveEpsilonConstraintHandling
from pymoo.problems import get_problem
from pymoo.util.ref_dirs import get_reference_directions

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.callbacks import ChoiceCallback
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.nsga2 import ArrayNSGA2


def plain_front(F):
    F = np.unique(F, axis=0)
    return F[[(point >= F).all(axis=1).sum() == 1 for point in F]]


@pytest.mark.parametrize(
    ("algorithm", "name"),
    [
        (ArrayNSGA2(20), "tnk"),
        (ArrayNSGA2(20, eliminate_duplicates=True), "zdt1"),
        (NSGA2(20), "tnk"),
        (AdaptiveEpsilonConstraintHandling(NSGA2(20)), "tnk"),
        (MOEAD(get_reference_directions("uniform", 2, n_partitions=19)), "zdt1"),
    ],
)
def test_it_holds_the_front_of_each_moment_and_leaves_the_run_alone(algorithm, name):
    problem, seen, archive, chooser = get_problem(name), [], Archive(), ChoiceCallback()
    solver = Solver(algorithm=algorithm, termination=("n_gen", 6))
    solver.solve(problem, chooser, 0, archive=archive)
    problem.callback = lambda X, out: seen.append((out["F"].copy(), out.get("G", X[:, :0])))
    solver.solve(problem, chooser, 0)
    np.testing.assert_array_equal(chooser.runs[0].X, chooser.runs[1].X)
    F, G = map(np.concatenate, zip(*seen, strict=True))
    is_feasible = (G <= 0).all(axis=1)
    for count in (0, 1, 90, 33, 10**6, None):
        expected = plain_front(F[:count][is_feasible[:count]])
        np.testing.assert_array_equal(archive.front(count)[1], expected)
    X, F = archive.front()
    np.testing.assert_allclose(problem.evaluate(X, return_values_of=["F"]), F)


def test_array_nsga2_stays_on_its_arrays():
    on_arrays = []
    Solver(n_gen=3).solve(
        get_problem("zdt1"), lambda run: on_arrays.append(bool(run._arrays)), 0, archive=Archive()
    )
    assert on_arrays == [True] * 3


def test_it_forgets_dominated_solutions(monkeypatch):
    monkeypatch.setattr("pymoo_fuzzy.archive._MAX_NUMBERS", 2000)
    F, archive = np.random.default_rng(0).integers(200, size=(50_000, 3)).astype(float), Archive()
    for end in range(100, len(F) + 1, 100):
        archive.add(F[end - 100 : end], F[end - 100 : end], np.ones(100, bool), end)
    np.testing.assert_array_equal(archive.front(2345)[1], plain_front(F[:2345]))
    assert len(pickle.dumps(archive)) < F.nbytes / 20


def test_it_serves_one_run():
    archive = Archive()
    assert not len(archive.front(10)[1])
    Solver(n_gen=2).solve(get_problem("zdt1"), ChoiceCallback(), 0, archive=archive)
    with pytest.raises(ValueError, match="earlier run"):
        Solver(n_gen=2).solve(get_problem("zdt1"), ChoiceCallback(), 0, archive=archive)


def test_a_solution_that_was_not_counted_still_enters_the_front():
    archive = Archive()
    for F in ([[2.0, 2.0]], [[1.0, 1.0]]):
        archive.add(np.zeros((1, 1)), np.array(F), np.ones(1, bool), 1)
        assert archive.front()[1].tolist() == F
