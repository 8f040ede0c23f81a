"""A constraint holds for every point of a front, and for every copy."""

import numpy as np
import pandas as pd
import pytest
import sklearn

from pymoo_fuzzy import (
    FuzzyRuleClassifier,
    IntervalClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
    Tuning,
    load_model,
)
from pymoo_fuzzy.objectives import (
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
    n_features,
    n_rules,
    weighted_error,
)
from tests import tables

QUICK = {"termination": ("n_gen", 8), "random_state": 0}
X, y = tables.blobs(200, 800, gap=0.8)


def few_false_alarms(batch):
    return false_positive_rate(batch) - 0.05


def false_alarms(model, X, y):
    return model.predict(X)[y == 0].mean()


def points(model):
    return [model.at(point) for point in model.trade_off().index]


@pytest.fixture(scope="module")
def constrained():
    return PittsburghClassifier(constraints=[few_false_alarms], **QUICK).fit(X, y)


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_every_point_is_feasible_on_all_rows_of_a_large_table(kind):
    rng = np.random.default_rng(0)
    X, y = tables.blobs(25_000, 40_000, gap=0.6)
    X = pd.DataFrame(X).add_prefix("x").assign(group=rng.integers(5, size=len(y)))
    X["x0"] += X["group"] / 4
    gap = equal_opportunity_gap("group")
    constraints = [lambda batch: gap(batch) - 0.03, lambda b: false_positive_rate(b) - 0.2]
    model = kind(constraints=constraints, exclude=["group"], **QUICK).fit(X, y)
    assert model.knowledge_base_.n_rules > 0
    for point in points(model):
        recalls = pd.Series(point.predict(X))[y == 1].groupby(X["group"]).mean()
        assert np.ptp(recalls) <= 0.03
        assert false_alarms(point, X, y) <= 0.2


def test_only_the_points_that_meet_tunings_constraints_are_offered():
    free = FuzzyRuleClassifier(random_state=0).fit(X, y)
    limit = false_alarms(free, X, y) + 1e-9
    assert max(false_alarms(point, X, y) for point in points(free)) > limit
    tuning = Tuning(constraints=[lambda batch: false_positive_rate(batch) - limit])
    model = FuzzyRuleClassifier(tuning=tuning, random_state=0).fit(X, y)
    assert max(false_alarms(point, X, y) for point in points(model)) <= limit


def test_a_threshold_that_breaks_a_constraint_is_refused(constrained):
    with pytest.raises(ValueError, match=r"constraints\[0\] \(few_false_alarms\)"):
        constrained.with_threshold(X, y, recall=0.9)
    with pytest.raises(ValueError, match=r"few_false_alarms.*both X and y"):
        constrained.with_threshold(risk=0.1)


def test_a_threshold_that_keeps_a_constraint_keeps_it_at_every_point(constrained):
    strict = constrained.with_threshold(X, y, recall=0.2)
    assert max(false_alarms(point, X, y) for point in points(strict)) <= 0.05


def test_a_loaded_model_does_not_forget_that_it_was_constrained(constrained, tmp_path):
    constrained.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    with pytest.raises(ValueError, match="few_false_alarms"):
        loaded.with_threshold(X, y, recall=0.2)
    loaded.set_params(constraints=[few_false_alarms]).with_threshold(X, y, recall=0.2)


def test_a_limit_on_size_allows_any_threshold():
    model = PittsburghClassifier(constraints=[lambda b: n_features(b) - 2], **QUICK).fit(X, y)
    assert model.with_threshold(risk=0.1).knowledge_base_.threshold.risk == 0.1


def test_wider_labels_may_not_break_the_wrapped_estimators_constraint():
    def is_not_widened(batch):
        return np.full(len(batch), float(any(any(p.widths) for p in batch.partitions)))

    with pytest.raises(ValueError, match="is_not_widened"):
        IntervalClassifier(PittsburghClassifier(constraints=[is_not_widened], **QUICK)).fit(X, y)


def test_a_gap_between_groups_needs_positive_rows_in_two():
    table = pd.DataFrame(X).add_prefix("x").assign(group=np.where(y, "a", ["a", "b"] * 500))
    model = PittsburghClassifier(objectives=[weighted_error, equal_opportunity_gap("group")])
    with pytest.raises(ValueError, match="cannot be measured"):
        model.fit(table, y)


@pytest.mark.parametrize("objective", [weighted_error, false_negative_rate])
@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_a_wrapped_objective_gives_the_same_run(kind, objective):
    plain, wrapped = (
        kind(objectives=[function, n_rules], **QUICK).fit(X, y).runs_[-1]
        for function in (objective, lambda batch: objective(batch))
    )
    np.testing.assert_array_equal(plain.X, wrapped.X)


def test_copies_keep_a_request_for_weights():
    with sklearn.config_context(enable_metadata_routing=True):
        model = FuzzyRuleClassifier().set_fit_request(sample_weight=True).fit(X, y)
        for copy in (model.at(0), model.with_threshold(risk=0.3)):
            assert copy.get_metadata_routing().fit.requests["sample_weight"] is True
            copy.set_fit_request(sample_weight=False)
        assert model.get_metadata_routing().fit.requests["sample_weight"] is True
