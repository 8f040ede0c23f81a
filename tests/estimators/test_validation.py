import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, norm
from sklearn import metrics
from sklearn.datasets import load_wine

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, load_model
from pymoo_fuzzy._utils.sections import figure_text
from pymoo_fuzzy.data.weights import RowWeights
from pymoo_fuzzy.review import intervals
from pymoo_fuzzy.review.performance import Outcomes
from tests import tables

X, y = tables.loans()
X_test, y_test = tables.loans(500, seed=1)


@pytest.fixture(scope="module")
def model():
    return FuzzyRuleClassifier(random_state=0).fit(X, y).with_threshold(X, y, recall=0.8)


@pytest.mark.parametrize("kind", [FuzzyRuleClassifier, ChiClassifier, IntervalClassifier])
def test_scores_are_scikit_learns_at_the_operating_point(kind):
    model = kind(random_state=0).fit(X, y).with_threshold(risk=0.3)
    found = model.validate(X_test, y_test)
    is_bad, risks, predicted = y_test == "bad", model.predict_risk(X_test), model.predict(X_test)
    assert found.scores["value"].to_dict() == pytest.approx(
        {
            "roc_auc": metrics.roc_auc_score(is_bad, risks[:, 0]),
            "average_precision": metrics.average_precision_score(is_bad, risks[:, 0]),
            "recall": metrics.recall_score(is_bad, predicted == "bad"),
            "precision": metrics.precision_score(is_bad, predicted == "bad"),
            "false_positive_rate": 1 - metrics.recall_score(~is_bad, predicted == "good"),
            "alert_rate": np.mean(predicted == "bad"),
            "balanced_accuracy": metrics.balanced_accuracy_score(y_test, predicted),
            "accuracy": metrics.accuracy_score(y_test, predicted),
        }
    )
    np.testing.assert_array_equal(found.confusion, metrics.confusion_matrix(y_test, predicted))
    assert found.held_out
    with pytest.warns(UserWarning, match="learned from"):
        assert "held-out" not in str(model.validate(X[::-1], y[::-1])).lower()


@pytest.mark.parametrize(("hits", "size"), [(0, 5), (7, 20), (12, 12)])
def test_rates_have_wilsons_interval(hits, size):
    expected = binomtest(hits, size).proportion_ci(method="wilson")
    assert intervals.wilson(hits / size, size)[1:] == pytest.approx(expected)


def test_the_interval_of_roc_auc_has_delongs_width():
    rng = np.random.default_rng(0)
    is_positive = np.arange(2000) < 500
    risks = (rng.normal(size=2000) + is_positive).round(1)
    wins = (np.sign(risks[is_positive, None] - risks[~is_positive]) + 1) / 2
    variance = wins.mean(axis=1).var(ddof=1) / 500 + wins.mean(axis=0).var(ddof=1) / 1500
    value, low, high = intervals.roc_auc(is_positive, risks, *np.ones((2, 2000)))
    assert value == pytest.approx(wins.mean())
    assert high - low == pytest.approx(2 * 1.96 * variance**0.5, rel=0.02)
    # Two positives near the top prove little, though their variance is small.
    assert (
        intervals.roc_auc(np.isin(np.arange(40), [37, 39]), np.arange(40), *np.ones((2, 40))).low
        < 0.5
    )
    assert intervals.roc_auc(np.arange(9) > 5, np.arange(9), *np.ones((2, 9))).low < 0.6


def test_intervals_hold_the_true_scores_about_as_often_as_they_say():
    rng = np.random.default_rng(0)

    def scores(size):
        is_positive = np.arange(size) < size / 10
        rows = is_positive, rng.normal(size=size) + 1.5 * is_positive, *np.ones((2, size))
        return intervals.roc_auc(*rows), intervals.average_precision(*rows)

    truth = np.array([norm.cdf(1.5 / 2**0.5), scores(200_000)[1].value])
    _, lows, highs = np.array([scores(400) for _ in range(200)]).T
    covered = ((truth >= lows.T) & (truth <= highs.T)).mean(axis=0)
    assert ((covered > 0.9) & (covered < 0.995)).all()


@pytest.mark.parametrize(("n_positive", "truth"), [(10, 0.99), (25, 0.97), (50, 0.99)])
def test_a_high_roc_auc_of_few_positives_is_covered(n_positive, truth):
    rng, is_positive = np.random.default_rng(0), np.arange(300) < n_positive
    risks = rng.normal(size=(200, 300)) + norm.ppf(truth) * 2**0.5 * is_positive
    found = np.array([intervals.roc_auc(is_positive, r, *np.ones((2, 300))) for r in risks])
    assert np.mean((found[:, 1] <= truth) & (truth <= found[:, 2])) >= 0.95


@pytest.mark.parametrize(
    "weigh",
    [
        lambda rng, positive: rng.lognormal(0, 1.5, len(positive)),
        lambda rng, positive: 1.0 + 7 * positive,
        lambda rng, positive: 20.0 - 19 * positive,
    ],
    ids=["lognormal", "heavy positives", "heavy negatives"],
)
def test_intervals_cover_under_relative_weights(weigh):
    rng = np.random.default_rng(0)

    def estimates(size):
        positive = rng.random(size) < 0.1
        risks, weights = rng.normal(size=size) + 1.5 * positive, weigh(rng, positive)
        outcomes = Outcomes(positive, risks, risks > 1, RowWeights(weights, "relative"))
        return [*outcomes.scores().values(), intervals.rate(positive, weights, weights)]

    truth = np.array(estimates(400_000))[:, 0]
    found = np.array([estimates(600) for _ in range(200)])
    assert ((found[..., 1] <= truth) & (truth <= found[..., 2])).mean(axis=0).min() >= 0.9


def test_each_subset_has_its_own_effective_rows_and_rows_are_real(model):
    # The temps' weights are equal, so those rows are worth as much as without weights.
    is_temp = (X_test["job"] == "temp").to_numpy()
    weights = np.where(is_temp, 900, np.random.default_rng(0).lognormal(8, 1.5, 500).round())
    found = model.validate(
        X_test, y_test, groups="job", sample_weight=weights, weight_kind="relative"
    )
    plain = model.validate(X_test, y_test, groups="job")
    np.testing.assert_allclose(*(v.groups.loc[("job", "temp")] for v in (found, plain)))
    for table in ("classes", "groups"):
        assert getattr(found, table)["rows"].equals(getattr(plain, table)["rows"])
    assert found.confusion.equals(plain.confusion)
    assert found.calibration["rows"].sum() == 500
    assert f"chance would give {np.average(y_test == 'bad', weights=weights):.3f}" in str(found)
    assert "have weights" in str(found)
    assert "weight" not in str(plain)


def test_a_rules_interval_is_that_of_the_rows_that_fire_it():
    X = pd.DataFrame({"kind": np.repeat(["a", "b"], 40)})
    y = np.arange(80) < 30
    model = ChiClassifier().fit(X[::2], y[::2])
    rules = model.validate(X, y, sample_weight=np.repeat([0.5, 70.5], 40)).rules.set_index("rule")
    found = rules.loc["kind is a", ["precision_low", "precision_high"]].tolist()
    assert found == pytest.approx(binomtest(30, 40).proportion_ci(method="wilson"))


def test_a_few_heavy_rows_are_no_drift(model):
    weights = np.random.default_rng(2).lognormal(8, 2, 500).round()
    drift = model.validate(X_test, y_test, sample_weight=weights, weight_kind="relative").drift
    assert drift["psi"].max() > 0.25
    assert set(drift["shift"]) <= {"small", "within chance"}


def test_no_figure_is_a_negative_zero():
    assert [figure_text(-0.0), figure_text(-1e-9, ".3f")] == ["0.0%", "0.000"]


def test_calibration_and_gains_keep_tied_rows_together():
    risks = np.repeat([0.1, 0.6], [80, 20])
    is_positive = np.repeat([True, False, True, False], [10, 70, 10, 10])
    outcomes = Outcomes(is_positive, risks, risks > 0.5, RowWeights(np.ones(100)))
    bands = outcomes.calibration()[["rows", "mean_risk", "observed_rate"]]
    np.testing.assert_allclose(bands, [[80, 0.1, 0.125], [20, 0.6, 0.5]])
    expected = [[0.25, 0.5, 2.5], [0.5625, 0.375, 1.875]]
    np.testing.assert_allclose(outcomes.gains().loc[[0.1, 0.3]], expected)


def test_each_rule_is_measured_on_both_sets_of_rows(model):
    rules, base = model.validate(X_test, y_test).rules, model.knowledge_base_
    firing = base.firing(model.encode(X_test))
    is_own = rules["class"].to_numpy()[:, None] == y_test.to_numpy()
    np.testing.assert_allclose(rules["precision"], np.average(is_own, axis=1, weights=firing))
    np.testing.assert_allclose(rules["coverage"], firing.mean(axis=1))
    np.testing.assert_allclose(rules["train_precision"], model.audit().rules["precision"])


def test_a_group_scores_as_its_rows_do_alone(model):
    groups = model.validate(X_test, y_test, groups=["job", "owner"]).groups
    temps = X_test["job"] == "temp"
    alone = model.validate(X_test[temps], y_test[temps]).scores["value"][:6]
    np.testing.assert_allclose(groups.loc[("job", "temp"), alone.index], alone)
    assert groups.loc[("job", "(missing)"), "rows"] == X_test["job"].isna().sum()
    for given in ("job", X_test["job"], X_test[["job"]], X_test["job"].tolist()):
        np.testing.assert_array_equal(
            model.validate(X_test, y_test, groups=given).groups, groups.loc["job"]
        )


def test_drift_names_the_features_that_moved(model, tmp_path):
    model.save(tmp_path / "m.json")
    moved = X_test.assign(income=X_test["income"] * 1.5, job="pilot")
    drift = load_model(tmp_path / "m.json").validate(moved, y_test).drift
    assert drift["shift"][["income", "job", "debt"]].tolist() == ["large", "large", "small"]
    assert drift.loc["job", "unknown"] == 1
    old, new = (rows["job"].fillna("").value_counts(normalize=True) for rows in (X, X_test))
    psi = model.validate(X_test, y_test).drift.loc["job", "psi"]
    assert psi == pytest.approx(((new - old) * np.log(new / old)).sum())
    assert "large" not in set(model.validate(X_test[:15], y_test[:15]).drift["shift"])


def test_weights_count_as_repeated_rows(model):
    counts = np.random.default_rng(0).integers(0, 4, len(y_test))
    rows = X_test.index.repeat(counts)
    weighted = model.validate(
        X_test, y_test, groups="job", sample_weight=counts, weight_kind="counts"
    )
    assert str(weighted) == str(model.validate(X_test.loc[rows], y_test[rows], groups="job"))


def test_each_of_several_classes_is_set_against_the_rest():
    X, y = load_wine(return_X_y=True)
    model = ChiClassifier().fit(X[::2], y[::2])
    found, risks = model.validate(X[1::2], y[1::2], pos_label=1), model.predict_risk(X[1::2])
    expected = metrics.roc_auc_score(y[1::2], risks, multi_class="ovr", average=None)
    np.testing.assert_allclose(found.classes["roc_auc"], expected)
    assert found.scores.loc["roc_auc", "value"] == pytest.approx(expected[1])
    assert len(str(found)) < 20_000


def test_rows_of_one_class_and_models_without_rules_give_what_they_can(model):
    found = model.validate(X_test[y_test == "good"], y_test[y_test == "good"])
    assert found.scores["value"].isna().tolist() == [True] * 3 + [False] * 5
    assert "nan" not in str(found)
    with pytest.warns(UserWarning, match="No rule"):
        empty = FuzzyRuleClassifier.from_knowledge_base(model.knowledge_base_.with_rules([]), X, y)
    assert "0.500" in str(empty.validate(X_test, y_test))


def test_names_stay_text_in_a_notebook(model):
    found = model.validate(X_test, y_test, groups=pd.Series(["<b>"] * 500, name="<i>"))
    assert "&lt;b&gt;" in found._repr_html_()
    assert "<i>" not in found._repr_html_()


@pytest.mark.parametrize(
    ("groups", "cause"), [("nope", "no column 'nope'"), (np.zeros(3), "have 3"), ([0, 1], "500")]
)
def test_bad_groups_are_named(model, groups, cause):
    with pytest.raises(ValueError, match=cause):
        model.validate(X_test, y_test, groups=groups)
