"""The miner, against a plain version that holds every antecedent's firing."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from pymoo_fuzzy import Miner, TrainingSet
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from tests import reference, tables


def plain_covering(data, k):
    """Return FARC-HD's prescreened antecedents of one class, of up to two conditions."""
    singles = [Condition(feature, (label,)) for feature in range(3) for label in range(5)]
    pairs = [(a, b) for a, b in combinations(singles, 2) if a.feature != b.feature]
    antecedents = [*((single,) for single in singles), *pairs]
    firing = reference.firing(data.knowledge_base(Rule(a, k) for a in antecedents), data.values)
    mine, weights = data.y == k, data.weights
    confidence = firing @ (weights * mine) / np.maximum(firing @ weights, 1e-30)
    frequent = firing @ (weights * mine) >= 0.05 * weights[mine].sum()
    grows = {single for i, single in enumerate(singles) if frequent[i] and confidence[i] <= 0.8}
    reached = np.array([len(a) == 1 or bool(grows & set(a)) for a in antecedents])
    left, covers, taken = frequent & reached & (confidence > 0.4), np.zeros(len(mine)), []
    while (live := weights * (covers < 2) / (covers + 1))[mine].any():
        own = firing @ (live * mine)
        if not (left := left & (own > 0)).any():
            break
        gain = own * (own / np.maximum(firing @ live, 1e-30) - weights[mine].sum() / weights.sum())
        best = np.where(left, gain, -np.inf).argmax()
        left[best], covers = False, covers + (mine & (firing[best] > 0))
        taken.append((antecedents[best], pytest.approx(confidence[best])))
    return taken


def test_farc_hds_candidates_are_those_of_the_plain_version():
    data = TrainingSet.from_table(*tables.blobs(40, 150, gap=1))
    mined = replace(Miner.farc_hd(), max_conditions=2).mine(data)
    for k in (0, 1):
        found = [(rule.conditions, rule.weight) for rule in mined.rules if rule.consequent == k]
        assert len(found) > 5
        assert found == plain_covering(data, k)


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
