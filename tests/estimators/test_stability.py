import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier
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
