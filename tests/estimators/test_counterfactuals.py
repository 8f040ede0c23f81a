from itertools import product

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    TrainingSet,
    load_model,
)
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


@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"debt": (None, 12.34)}, ["debt", 12.34]),
        ({"debt": "down"}, ["debt", 38]),
        ({"debt": "up"}, [None, None]),
        ({0: (38.6, 38.7)}, ["debt", 38.7]),
        ({"debt": (40, None)}, [None, None]),
    ],
)
def test_a_range_or_direction_limits_the_new_value(model, limits, expected):
    found = model.counterfactuals(row(52, 0, "clean"), limits=limits)
    assert found.changes.loc["ann", ["feature_1", "to_1"]].tolist() == expected
    assert ("and the limits" in str(found)) == (expected[0] is None)


def test_limits_hold_in_pairs(model):
    found = model.counterfactuals(row(90, 2, "sued"), limits={"debt": (5, 21.5)})
    assert "debt were 21.5 instead of 90" in str(found)
    assert "record were clean" in str(found)


def test_ordered_categories_take_limits():
    grades = pd.DataFrame({"grade": pd.Categorical(list("cba") * 20, list("cba"), ordered=True)})
    fitted = ChiClassifier().fit(grades, grades["grade"] == "b")
    for limit, expected in [("up", "a"), ("down", "c"), (("b", None), "a")]:
        found = fitted.counterfactuals(grades[1:2], limits={"grade": limit})
        assert found.changes["to_1"].tolist() == [expected]


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (["debt"], "must map features"),
        ({"det": "up"}, "no feature 'det'"),
        ({"debt": "higher"}, "'up', 'down' or"),
        ({"debt": (5, 1)}, "from low to high"),
        ({"debt": (np.nan, "9")}, "needs a number"),
        ({"record": "up"}, "needs an order"),
    ],
)
def test_bad_limits_are_named(model, limits, message):
    with pytest.raises(ValueError, match=message):
        model.counterfactuals(X[:1], limits=limits)


def given(rules, rows):
    base = TrainingSet.from_table(rows, Y).knowledge_base(rules, log_odds=True, baseline=(-1.5, 0))
    return FuzzyRuleClassifier.from_knowledge_base(base, rows, Y)


def reloaded(model, folder):
    model.save(folder / "model.json")
    return load_model(folder / "model.json")


@pytest.mark.parametrize("terms", [(36, 60), (0.25, 36.125, 60)])
def test_a_feature_with_few_values_is_offered_only_those(terms, tmp_path):
    rows = X.assign(term=np.resize(terms, len(X)))
    fitted = given(["IF term is high (36 to 60) THEN bad (weight 2)"], rows)
    for each in (fitted, reloaded(fitted, tmp_path)):
        assert set(each.counterfactuals(rows[:6]).changes["to_1"]) == set(terms[-2:])


def test_a_value_that_one_row_has_is_not_listed(tmp_path):
    rows = X.assign(term=[47.125, *np.resize([12, 36, 60], len(X) - 1)])
    reloaded(given(["IF term is high (36 to 60) THEN bad (weight 2)"], rows), tmp_path)
    assert '"values": [12.0, 36.0, 60.0]' in (tmp_path / "model.json").read_text()


@pytest.mark.parametrize("dtype", [bool, int])
@pytest.mark.parametrize(
    ("drop_first", "clean", "column"),
    [(False, "clean", "record_clean"), (True, "the category without a column", None)],
)
def test_a_one_hot_group_is_one_change(dtype, drop_first, clean, column, tmp_path):
    rows = pd.get_dummies(X, dtype=dtype, drop_first=drop_first)
    is_set = "is True" if dtype is bool else "is high (0 to 1)"
    rules = [f"IF record_{name} {is_set} THEN bad (weight 2)" for name in ("late", "sued")]
    late = rows[X["record"] == "late"][:1]
    fitted = given(rules, rows)
    for each in (fitted, reloaded(fitted, tmp_path)):
        found = each.counterfactuals(late, max_features=1)
        assert str(found).endswith(f"good if record were {clean} instead of late.")
        assert found.changes.iloc[0, 2:5].tolist() == ["record", "record_late", column]
        for options in ({"fixed": "record"}, {"fixed": "record_sued"}):
            assert "No change" in str(each.counterfactuals(late, **options))
        assert "No change" in str(each.counterfactuals(late, limits={"record_late": "up"}))


def test_a_groups_unused_columns_name_the_category_but_are_not_needed(tmp_path):
    rows = pd.get_dummies(X)
    fitted = reloaded(given(["IF record_sued is True THEN bad (weight 2)"], rows), tmp_path)
    late = rows[X["record"] == "late"][:1]
    assert str(fitted.counterfactuals(late)).endswith("were sued instead of late.")
    assert str(fitted.counterfactuals(late[["record_sued"]])).endswith("instead of what it is.")


@pytest.mark.parametrize("estimator", [ChiClassifier(), FuzzyRuleClassifier(random_state=0)])
def test_changes_to_one_hot_arrays_turn_the_decision_and_leave_one_category(estimator):
    rows = pd.get_dummies(X, dtype=float).to_numpy()
    fitted = estimator.fit(rows, (X["record"] == "late") & (X["debt"] > 30))
    changes = fitted.counterfactuals(rows[:40]).changes.dropna(subset="new_prediction")
    changed = pd.DataFrame(rows).add_prefix("x").loc[changes.index]
    for (name, change), place in product(changes.iterrows(), (1, 2)):
        feature, old, new = (change[f"{part}_{place}"] for part in ("feature", "from", "to"))
        if feature == "x2..x4":
            changed.loc[name, [old, new]] = 0, 1
        elif feature:
            changed.loc[name, feature] = new
    assert "x2..x4" in changes[["feature_1", "feature_2"]].to_numpy()
    assert (changed[["x2", "x3", "x4"]].sum(axis=1) == 1).all()
    assert fitted.predict(changed.to_numpy()).tolist() == changes["new_prediction"].tolist()
