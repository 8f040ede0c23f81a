from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_wine

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.fuzzy.reasonings import Additive, Choquet
from tests import reference

PLAIN_T_NORMS = {
    "product": np.multiply,
    "minimum": np.minimum,
    "lukasiewicz": lambda a, b: np.maximum(a + b - 1, 0),
}
PLAIN_REASONINGS = {"additive": lambda s: s.sum(axis=0), "winning": lambda s: s.max(axis=0)}


def plain_choquet(votes, power):
    votes = np.sort(votes[votes > 0])
    return np.diff(votes, prepend=0) @ (np.arange(len(votes), 0, -1) / max(len(votes), 1)) ** power


def test_the_choquet_integral_has_the_published_value():
    votes = np.array([[0.9], [0], [0.2], [0.5]])
    assert Choquet((2,)).aggregate(votes, 0) == pytest.approx(0.2 + 0.3 * 4 / 9 + 0.4 / 9)


@pytest.mark.parametrize("power", [0.01, 0.5, 1, 100])
def test_the_choquet_integral_equals_a_plain_loop(power):
    votes = np.random.default_rng(0).uniform(-2, 1, (7, 200)).clip(0)
    expected = [plain_choquet(column, power) for column in votes.T]
    np.testing.assert_allclose(Choquet((1, power)).aggregate(votes, 1), expected, atol=1e-12)


@pytest.mark.parametrize("longest", [3, 5])
@pytest.mark.parametrize("t_norm", PLAIN_T_NORMS)
@pytest.mark.parametrize("reasoning", PLAIN_REASONINGS)
def test_the_compiled_paths_equal_functions(data, reasoning, t_norm, longest):
    rules = reference.random_rules(data, 40, np.random.default_rng(0))
    rules = [rule._replace(conditions=rule.conditions[:longest]) for rule in rules]
    base = data.knowledge_base(rules, t_norm=t_norm, reasoning=reasoning)
    for plain in (
        replace(base, reasoning=PLAIN_REASONINGS[reasoning]),
        replace(base, t_norm=PLAIN_T_NORMS[t_norm]),
    ):
        np.testing.assert_allclose(plain.scores(data.values), base.scores(data.values), atol=1e-12)


def test_a_subclass_of_a_compiled_reasoning_runs_its_own_method(data):
    class Squares(Additive):
        def aggregate(self, strengths, class_index):
            return (strengths**2).sum(axis=0)

    base = data.knowledge_base(["IF debt is High THEN bad"], reasoning=Squares())
    np.testing.assert_allclose(base.scores(data.values)[:, 0], base.firing(data.values)[0] ** 2)


@pytest.mark.parametrize("parameter", ["reasoning", "t_norm"])
def test_a_function_that_gives_nonsense_is_named(data, parameter):
    def nonsense(*arrays):
        return -1.0

    base = data.knowledge_base(["IF debt is High AND age is Low THEN bad"], **{parameter: nonsense})
    with pytest.raises(ValueError, match="nonsense must give"):
        base.scores(data.values)


def test_choquets_powers_are_learned_unless_they_are_given():
    X, y = load_wine(return_X_y=True)
    X = X[:, :3]
    learned = ChiClassifier(reasoning="choquet", random_state=0).fit(X, y)
    run = learned.runs_[0]
    assert len(learned.knowledge_base_.reasoning.powers) == 3
    assert learned.score(X, y) == pytest.approx(1 - run.F[run.chosen, 0])
    assert learned.score(X, y) > ChiClassifier().fit(X, y).score(X, y)
    given = ChiClassifier(reasoning=Choquet((1, 2, 3))).fit(X, y)
    assert (given.knowledge_base_.reasoning.powers, given.runs_) == ((1, 2, 3), ())
