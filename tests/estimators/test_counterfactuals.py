from itertools import product

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, TrainingSet
from tests import tables

rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "debt": rng.uniform(0, 100, 400),
        "loans": rng.integers(0, 10, 400),
        "record": rng.choice(["clean", "late", "sued"], 400, p=[0.7, 0.2, 0.1]),
    }
)
Y = np.where(X["debt"] + 5 * X["loans"] + rng.normal(0, 20, 400) > 100, "bad", "good")
RULES = [
    "IF debt is high (20 to 45) THEN bad (weight 2)",
    "IF loans is high (2 to 8) THEN bad (weight 1.8)",
    "IF record is not clean THEN bad (weight 1.6)",
]


@pytest.fixture(scope="module")
def model():
    base = TrainingSet.from_table(X, Y).knowledge_base(RULES, log_odds=True, baseline=(-1.5, 0))
    return FuzzyRuleClassifier.from_knowledge_base(base, X, Y)


def row(debt, loans, record):
    return pd.DataFrame({"debt": [debt], "loans": loans, "record": record}, ["ann"])


def applied(rows, changes):
    rows = rows.astype(object)
    for (name, change), place in product(changes.iterrows(), (1, 2)):
        if change[f"feature_{place}"] is not None:
            rows.loc[name, change[f"feature_{place}"]] = change[f"to_{place}"]
    return rows


def test_the_nearest_round_value_past_the_boundary_is_found(model):
    # The log-odds are 0 at a debt of 20 + 25 × 1.5 / 2 = 38.75.
    found = model.counterfactuals(row(52.37, 0, "clean"))
    assert str(found) == "Row ann: class is bad. It would be good if debt were 38 instead of 52.37."
    assert found.changes.loc["ann"].tolist() == ["bad", "good", "debt", 52.37, 38, None, None, None]


def test_whole_numbers_stay_whole_and_fixed_features_stay(model):
    found = model.counterfactuals(row(30, 7, "clean"), fixed="debt")
    assert found.changes.loc["ann", ["feature_1", "to_1"]].tolist() == ["loans", 4]


def test_two_features_change_where_one_is_not_enough(model):
    found = model.counterfactuals(row(90, 2, "sued"), fixed=["loans"])
    assert "debt were 38 instead of 90" in str(found)
    assert "record were clean instead of sued" in str(found)


@pytest.mark.parametrize(
    ("loans", "options"), [(9, {}), (2, {"max_features": 1}), (2, {"fixed": ["record"]})]
)
def test_it_says_so_when_there_is_none(model, loans, options):
    found = model.counterfactuals(row(90, loans, "sued"), **options)
    assert "No change to one" in str(found)
    assert found.changes.iloc[0, 1:].isna().all()


def test_the_operating_point_moves_the_boundary(model):
    cut = model.predict_risk(row(30.5, 0, "clean"))[0, 0]
    found = model.with_threshold(risk=cut).counterfactuals(row(52, 0, "clean"))
    assert found.changes.loc["ann", "to_1"] == 30


def test_a_gap_can_be_filled_and_a_row_may_have_the_wanted_class_already(model):
    rows = pd.concat([row(np.nan, 5, "clean"), row(5, 0, "clean")], ignore_index=True)
    first, second = model.counterfactuals(rows, to="good", fixed="loans").paragraphs()
    assert first.endswith("if debt were 27 instead of missing.")
    assert second == "Row 1: class is good already."


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", [ChiClassifier(), IntervalClassifier()])
@pytest.mark.parametrize("seed", range(10))
def test_every_change_turns_the_models_own_decision_within_the_training_range(estimator, seed):
    rows, y = tables.random_table(seed)
    fitted = estimator.fit(rows, y)
    changes = fitted.counterfactuals(rows[:8]).changes.dropna(subset="new_prediction")
    changed = applied(rows[:8], changes)
    predictions = pd.Series(fitted.predict(changed))[changes.index]
    assert predictions.tolist() == changes["new_prediction"].tolist()
    assert (predictions != changes["prediction"]).all()
    for name in rows.select_dtypes("number"):
        assert changed[name].dropna().between(rows[name].min(), rows[name].max()).all()


def test_bad_input_is_named(model):
    for options, message in [
        ({"fixed": ["det"]}, r"no feature 'det'; the nearest are \['debt'"),
        ({"to": "fine"}, "one of the classes"),
        ({"max_features": 3}, "from 1 to 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.counterfactuals(X[:1], **options)
    with pytest.raises(ValueError, match="training ranges"):
        model.at(0).set_fitted(model.fitted_._replace(profiles={})).counterfactuals(X[:1])
