from dataclasses import replace

import numpy as np
import pytest

from pymoo_fuzzy import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from tests import reference

SIZE = NumericPartition("size", ("Small", "Medium", "Large"), (0, 10, 20))
COLOUR = CategoricalPartition("colour", ("red", "green", "blue"))
EMPTY = KnowledgeBase((SIZE, COLOUR), ("no", "yes"), baseline=(0.7, 0.3), target="ripe")


def test_firing_has_the_values_worked_by_hand():
    base = EMPTY.with_rules(
        [
            "IF size is Medium THEN yes",
            "IF size is at least Medium AND colour is red or blue THEN yes",
            "IF size is Small THEN no",
            "IF size is missing THEN no",
        ]
    )
    rows = np.array([[2.5, 0], [15, 2], [99, 1], [-99, -1], [np.nan, np.nan]])
    expected = [[0.25, 0.5, 0, 0, 0], [0.25, 1, 0, 0, 0], [0.75, 0, 0, 1, 0], [0, 0, 0, 0, 1]]
    np.testing.assert_allclose(base.firing(rows), expected)


@pytest.mark.parametrize("t_norm", ["product", "minimum", "lukasiewicz"])
@pytest.mark.parametrize("reasoning", ["additive", "winning"])
@pytest.mark.parametrize("log_odds", [False, True])
def test_kernel_equals_plain_numpy(data, t_norm, reasoning, log_odds):
    rng = np.random.default_rng(0)
    options = {"t_norm": t_norm, "reasoning": reasoning, "log_odds": log_odds}
    base = data.knowledge_base(reference.random_rules(data, 40, rng), **options)
    moved = replace(base.partitions[0], shifts=rng.uniform(-0.5, 0.5, 5))
    base = replace(base, partitions=(moved, *base.partitions[1:]))
    for values in (data.values, np.asfortranarray(data.values), data.values[::3], data.values[:1]):
        np.testing.assert_allclose(base.firing(values), reference.firing(base, values), atol=1e-12)
        expected = reference.probabilities(base, values)
        np.testing.assert_allclose(base.probabilities(values), expected, atol=1e-9)


def test_many_rows_give_what_few_do(data):
    base = data.knowledge_base(reference.random_rules(data, 5, np.random.default_rng(1)))
    many = np.tile(data.values, (120, 1))
    expected = np.tile(base.probabilities(data.values), (120, 1))
    np.testing.assert_array_equal(base.probabilities(many), expected)
    np.testing.assert_array_equal(base.probabilities(np.asfortranarray(many)), expected)


def test_a_row_that_fires_no_rule_gets_the_default_class():
    base = EMPTY.with_rules(["IF size is Large THEN yes"])
    assert base.default_class == "no"
    np.testing.assert_allclose(base.probabilities(np.array([[0.0, 0]])), [[0.7, 0.3]])


@pytest.mark.parametrize(("reasoning", "share"), [("winning", 4 / 7), ("additive", 4 / 9)])
def test_a_product_over_many_features_does_not_underflow(reasoning, share):
    partitions = [replace(SIZE, name=f"x{i}") for i in range(1500)]
    antecedent = tuple(Condition(i, (1,)) for i in range(1500))
    rules = [Rule(antecedent, 0, 0.3), Rule(antecedent, 0, 0.2), Rule(antecedent, 1, 0.4)]
    base = KnowledgeBase(partitions, ("no", "yes"), rules, (1, 0), reasoning=reasoning)
    rows = np.array([np.full(1500, 1.0), np.zeros(1500)])
    np.testing.assert_allclose(base.probabilities(rows), [[1 - share, share], [1, 0]])


def test_printing_gives_the_rules_in_words():
    text = "R1: IF size is at most Medium AND colour is green THEN ripe is no (weight 0.25)"
    lines = str(EMPTY.with_rules([text])).splitlines()
    assert lines[0] == text
    assert lines[1] == "size is at most Medium: fully up to 10, not at all from 20."
    assert lines[-1].startswith("If no rule fires, ripe is no")


@pytest.mark.parametrize(
    "rule",
    [
        Rule((Condition(2, (0,)),), 0),
        Rule((Condition(-1, (0,)),), 0),
        Rule((Condition(0, (3,)),), 0),
        Rule((Condition(0, (-1,)),), 0),
        Rule((Condition(0, (0, 2)),), 0),
        Rule((Condition(0, (0, 1, 2)),), 0),
        Rule((Condition(1, (1, 0)),), 0),
        Rule((Condition(0, (0,)),), 2),
        Rule((Condition(0, (0,)),), 0, -1.0),
        Rule((Condition(0, (0,)),), 0, np.nan),
        Rule((), 0),
    ],
)
def test_a_rule_that_points_nowhere_is_refused(rule):
    with pytest.raises(ValueError, match="condition"):
        EMPTY.with_rules([rule]).scores(np.zeros((1, 2)))


def test_rows_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match="2 features"):
        EMPTY.with_rules(["IF colour is red THEN yes"]).scores(np.zeros((4, 1)))
