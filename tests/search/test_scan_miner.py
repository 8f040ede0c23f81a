import numpy as np
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier, RuleSelectionClassifier, ScanMiner, TrainingSet


def test_the_candidates_hold_the_defaults_rules_and_others_once_each(loans, data):
    candidates = ScanMiner().mine(data)
    offered = [rule[:2] for rule in candidates.rules]
    default = FuzzyRuleClassifier(random_state=0).fit(*loans).knowledge_base_
    assert {rule[:2] for rule in default.rules} < set(offered)
    assert len(offered) == len(set(offered))
    assert candidates.log_odds
    assert set(candidates.conditions) <= set(candidates.means)


def test_the_first_selections_are_of_the_candidates_and_within_the_limit(data):
    candidates, starts = ScanMiner().grow(data, max_rules=3)
    assert max(start.n_rules for start in starts) == 3
    offered = {rule[:2] for rule in candidates.rules}
    assert {rule[:2] for start in starts for rule in start.rules} <= offered


def test_each_setting_has_its_effect(data):
    assert {len(rule.conditions) for rule in ScanMiner(max_conditions=1).mine(data).rules} == {1}
    assert ScanMiner(t_norm="minimum").mine(data).t_norm == "minimum"
    X = np.random.default_rng(0).normal(size=(500, 1)) + np.random.default_rng(1).random((500, 30))
    alike = TrainingSet.from_table(X, X.mean(axis=1) > 1)
    few, many = (ScanMiner(n_singles=count).mine(alike).used_features for count in (0, 30))
    assert len(few) < len(many) == 30


@pytest.mark.parametrize("bad", [{"max_conditions": 0}, {"n_singles": -1}, {"t_norm": "sum"}])
def test_a_bad_setting_is_named(bad, data):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ScanMiner(**bad).mine(data)


def test_noise_gives_no_candidates_and_a_model_without_rules():
    rng = np.random.default_rng(0)
    X, y = rng.random((2000, 4)), rng.random(2000) < 0.3
    assert not ScanMiner().mine(TrainingSet.from_table(X, y)).rules
    with pytest.warns(UserWarning, match="No rule was worth"):
        assert not RuleSelectionClassifier(random_state=0).fit(X, y).knowledge_base_.rules
