import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier
from tests import tables


def test_real_effects_return_with_their_direction(loans):
    model = FuzzyRuleClassifier(random_state=0).fit(*loans)
    found = model.stability(*loans, n_resamples=5)
    real = found.features.loc[["debt", "income", "job"]]
    assert real["direction"].tolist() == ["rises", "falls", "differs by category"]
    assert (real["same_direction"] == 1).all()
    assert found.features["used"].get("owner", 0) < 1
    assert 0.8 < found.agreement["all"].mean() < 1
    assert "differs by category" in str(found)


def test_a_model_of_noise_does_not_return():
    rng = np.random.default_rng(0)
    X, y = rng.random((200, 3)), rng.integers(0, 2, 200)
    found = ChiClassifier(5).fit(X, y).stability(X, y, n_resamples=5)
    assert found.agreement["all"].mean() < 0.75
    assert set(found.features["direction"]) == {"goes both ways"}


def test_only_the_training_columns_are_offered_and_all_are_needed():
    values, y = tables.blobs(20, 80)
    X = pd.DataFrame(values, columns=["a", "b", "c"])
    model = FuzzyRuleClassifier(max_rules=1, max_conditions=1, random_state=0).fit(X, y)
    found = model.stability(X.assign(leak=y), y, n_resamples=2)
    assert str(found) == str(model.stability(values, y, n_resamples=2))
    with pytest.raises(ValueError, match="every training column"):
        model.stability(X.iloc[:, model.knowledge_base_.used_features], y)


@pytest.mark.parametrize("kind", [FuzzyRuleClassifier, IntervalClassifier])
def test_a_table_of_counts_is_as_stable_as_its_expanded_rows(kind):
    X, y = tables.loans(2000)
    rows = X[["job", "owner"]].assign(debt=X["debt"].round(1), loan=y)
    cells = rows.value_counts(dropna=False).reset_index()
    X, y, counts = cells[["job", "owner", "debt"]], cells["loan"], cells["count"]
    model = kind(random_state=0).fit(X, y, sample_weight=counts)
    found = model.stability(X, y, sample_weight=counts, n_resamples=3)
    expanded = model.stability(rows[X.columns], rows["loan"], n_resamples=3)
    pd.testing.assert_frame_equal(found.agreement, expanded.agreement)
    pd.testing.assert_frame_equal(found.features, expanded.features)


def test_each_half_gets_the_kind_of_the_whole_tables_weights():
    X, y = tables.blobs(60, 60)
    # Without its one fraction, a half could be of either kind.
    weights = np.r_[0.5, np.random.default_rng(0).integers(2, 9, 119)]
    model = IntervalClassifier().fit(X, y, sample_weight=weights)
    assert "weights" in str(model.stability(X, y, sample_weight=weights, n_resamples=5))


def test_directions_are_those_of_the_rows_that_hold_the_weight():
    X = np.linspace(-1, 1, 200)[:, None]
    y, weights = abs(X[:, 0]) > 0.7, np.where(X[:, 0] > 0, 1, 1e-3)
    model = ChiClassifier(5).fit(X, y)
    found = model.stability(X, y, sample_weight=weights, n_resamples=2)
    assert found.features["direction"].tolist() == ["rises"]


def test_billions_of_rows_can_be_halved():
    X, y = tables.blobs(1200, 1200)
    model = ChiClassifier(weight_kind="counts").fit(X, y)
    assert model.stability(X, y, sample_weight=1e6, n_resamples=2).agreement.min(axis=None) == 1
