"""The miner, against a plain version that holds every antecedent's firing."""

from itertools import combinations

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from pymoo_fuzzy import Labels, Miner, TrainingSet
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from tests import reference, tables


def plain_antecedents(data, k):
    """Return FARC-HD's antecedents of one class, each with its firing and its confidence."""
    mine, weights, found = data.y == k, data.weights, {}
    level = [(Condition(f, (label,)),) for f in range(data.values.shape[1]) for label in range(5)]
    singles = reference.firing(data.knowledge_base(Rule(a, k) for a in level), data.values)
    degrees = {condition: row for (condition,), row in zip(level, singles, strict=True)}
    for _ in range(3):
        survivors = []
        for antecedent in level:
            firing = np.prod([degrees[condition] for condition in antecedent], axis=0)
            support = firing @ (weights * mine)
            if support < 0.05 * weights[mine].sum():
                continue
            confidence = support / (firing @ weights)
            if confidence > 0.4:
                found[antecedent] = firing, confidence
            if confidence <= 0.8:
                survivors.append(antecedent)
        level = [
            (*a, b[-1])
            for a, b in combinations(survivors, 2)
            if a[:-1] == b[:-1] and a[-1].feature < b[-1].feature
        ]
    return found


def plain_covering(data, k):
    """Return FARC-HD's prescreened antecedents of one class, with their confidences."""
    left, mine, taken = plain_antecedents(data, k), data.y == k, []
    share, covers = data.weights[mine].sum() / data.weights.sum(), np.zeros(len(mine))
    while (covers[mine] < 2).any():
        weights, gains = data.weights * (covers < 2) / (covers + 1), {}
        for antecedent, (firing, confidence) in left.items():
            if own := firing @ (weights * mine):
                accuracy = own / weights[mine].sum() * (own / (firing @ weights) - share)
                gains[antecedent] = confidence * accuracy
        if not gains:
            break
        best = max(gains, key=gains.get)
        firing, confidence = left.pop(best)
        covers += firing > 0
        taken.append((best, pytest.approx(confidence)))
    return taken


def evenly_labelled(table, class_weight):
    return TrainingSet.from_table(
        *table, labels=Labels(spacing="uniform"), class_weight=class_weight
    )


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize(
    "table",
    [load_wine(return_X_y=True), load_iris(return_X_y=True), tables.blobs(40, 150, gap=1)],
    ids=["wine", "iris", "blobs"],
)
def test_farc_hds_candidates_are_those_of_the_plain_version(table, class_weight):
    data = evenly_labelled(table, class_weight)
    mined = Miner.farc_hd().mine(data)
    for k in range(len(data.classes)):
        found = [(rule.conditions, rule.weight) for rule in mined.rules if rule.consequent == k]
        assert found
        assert found == plain_covering(data, k)


def test_farc_hd_has_19_candidates_on_wine():
    assert Miner.farc_hd().mine(evenly_labelled(load_wine(return_X_y=True), None)).n_rules == 19


def test_candidates_differ_respect_the_length_and_avoid_excluded_columns(loans):
    data = TrainingSet.from_table(*loans, exclude=["debt"])
    mined = Miner(max_conditions=3, n_covering=30).mine(data)
    assert len({rule[:2] for rule in mined.rules}) == mined.n_rules
    assert {len(rule.conditions) for rule in mined.rules} == {1, 2, 3}
    assert all(len({c.feature for c in r.conditions}) == len(r.conditions) for r in mined.rules)
    assert "debt" not in str(mined)


@pytest.mark.parametrize("setting", [{"n_covers": 0}, {"min_support": 2}, {"rule_weight": "x"}])
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        Miner(**setting)
