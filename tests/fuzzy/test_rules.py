import numpy as np
import pytest

from pymoo_fuzzy import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, numeric_terms
from tests import reference


def test_five_labels_give_five_terms_and_six_ranges():
    assert numeric_terms(5, ranges=False) == [(0,), (1,), (2,), (3,), (4,)]
    ranges = set(numeric_terms(5)) - set(numeric_terms(5, ranges=False))
    assert ranges == {(0, 1), (0, 1, 2), (0, 1, 2, 3), (1, 2, 3, 4), (2, 3, 4), (3, 4)}


def test_printed_rules_read_back(data):
    base = data.knowledge_base(reference.random_rules(data, 60, np.random.default_rng(0)))
    again = base.with_rules(str(base).splitlines()[:60])
    for rule, read in zip(base.rules, again.rules, strict=True):
        assert read == (tuple(sorted(rule.conditions)), rule[1], pytest.approx(rule[2], rel=1e-3))


def test_names_that_look_like_the_sentence_read_back():
    awkward = CategoricalPartition("R and D", ("missing", "this or that", "salt and pepper", "x"))
    rules = [Rule((Condition(0, labels),), 1) for labels in [(), (0,), (1,), (2,), (1, 2, 3)]]
    base = KnowledgeBase((awkward,), (0, 1), rules)
    assert base.with_rules(str(base).splitlines()[:5]) == base


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("income is High", "IF feature is label"),
        ("IF income is Huge THEN bad", "Very high"),
        ("IF salary is High THEN bad", "not in the data"),
        ("IF income is High THEN awful", "classes are"),
    ],
)
def test_a_rule_that_cannot_be_read_names_the_cause(data, text, cause):
    with pytest.raises(ValueError, match=cause):
        data.knowledge_base([text])
