import numpy as np
import pytest

from pymoo_fuzzy import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, Trapezoid, in_order, numeric_terms
from tests import reference


def test_five_labels_give_five_terms_and_six_ranges():
    assert numeric_terms(5, ranges=False) == [(0,), (1,), (2,), (3,), (4,)]
    ranges = set(numeric_terms(5)) - set(numeric_terms(5, ranges=False))
    assert ranges == {(0, 1), (0, 1, 2), (0, 1, 2, 3), (1, 2, 3, 4), (2, 3, 4), (3, 4)}


def test_printed_rules_read_back(data):
    base = data.knowledge_base(reference.random_rules(data, 60, np.random.default_rng(0)))
    again = base.with_rules(str(base).splitlines()[:60])
    for rule, read in zip(base.rules, again.rules, strict=True):
        assert read[1:] == (rule.consequent, pytest.approx(rule.weight, rel=1e-3))
        for ours, theirs in zip(in_order(rule.conditions), read.conditions, strict=True):
            # A corner is printed to 15 digits.
            assert theirs == (pytest.approx(ours, 1e-14) if ours.has_own_numbers else ours)


@pytest.mark.parametrize(
    ("words", "condition"),
    [
        ("income is high (20,000 to 45,500)", Trapezoid(0, starts=20_000, full_from=45_500)),
        ("debt is low (0.5 to -1e-05)", Trapezoid(1, full_to=-1e-5, ends=0.5)),
        ("age is medium (20 to 30; 65 to 50)", Trapezoid(4, 20, 30, 50, 65)),
        ("age is high (65 to 65)", Trapezoid(4, starts=65, full_from=65)),
    ],
)
def test_ramps_and_bands_are_read_and_printed_with_their_numbers(data, words, condition):
    base = data.knowledge_base([f"IF {words} THEN bad"])
    assert base.conditions == (condition,)
    assert base.antecedent(base.rules[0]) == words


@pytest.mark.parametrize(
    ("ordered", "labels", "words"),
    [
        (False, (0, 2), "c or e"),
        (False, (0, 1, 2, 4), "not b"),
        (False, (0, 1, 2), "neither a nor b"),
        (True, (0, 1), "at most d"),
        (True, (2, 3, 4), "at least c"),
        (True, (1, 2), "d or c"),
    ],
)
def test_categories_are_said_in_the_fewest_words(ordered, labels, words):
    assert CategoricalPartition("x", tuple("edcba"), ordered).describe(labels) == words


@pytest.mark.parametrize("name", ["then", "now then", "then again", "a THEN b"])
def test_a_class_may_be_called_then(name):
    base = KnowledgeBase((CategoricalPartition("x", ("p", "q")),), ("no", name))
    rules = base.with_rules([f"IF x is p THEN class is {name} (weight 2)"]).rules
    assert rules == (Rule((Condition(0, (0,)),), 1, 2),)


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
        ("IF income is high (9 to 3) THEN bad", r"write 'income is low \(90 to 70\)'"),
        ("IF job is high (3 to 9) THEN bad", "with 'not' or 'or'"),
        ("IF branch is Low THEN bad", "constant or was left out"),
        ("IF income is High THEN awful", "classes are"),
    ],
)
def test_a_rule_that_cannot_be_read_names_the_cause(data, text, cause):
    with pytest.raises(ValueError, match=cause):
        data.knowledge_base([text])
