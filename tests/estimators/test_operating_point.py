import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score, recall_score

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, load_model
from pymoo_fuzzy.model.operating_point import round_between
from tests import tables

pytestmark = pytest.mark.filterwarnings("ignore:A recall of")

X, y = tables.loans()
# Three crisp groups of 20, 30 and 50 rows, which hold 10, 6 and 4 positives.
TIED_X = np.repeat(["a", "b", "c"], [20, 30, 50])[:, None]
TIED_Y = np.repeat([1, 0, 1, 0, 1, 0], [10, 10, 6, 24, 4, 46])


@pytest.fixture(scope="module", params=[FuzzyRuleClassifier, ChiClassifier, IntervalClassifier])
def model(request):
    return request.param(random_state=0).fit(X, y)


@pytest.mark.parametrize("share", [0.3, 0.75, 0.9])
def test_the_threshold_is_the_best_one_that_keeps_the_promise(model, share):
    risks, is_bad = model.predict_risk(X)[:, 0], (y == "bad").to_numpy()
    every_cut = [risks >= risk for risk in np.unique(risks)]
    alerts = model.with_threshold(X, y, recall=share).predict(X) == "bad"
    assert alerts.sum() == min(cut.sum() for cut in every_cut if cut[is_bad].mean() >= share)
    alerts = model.with_threshold(X, alert_rate=share).predict(X) == "bad"
    assert alerts.sum() == max(cut.sum() for cut in every_cut if cut.mean() <= share)


def test_a_risk_needs_no_rows_and_only_the_decisions_change(model, tmp_path):
    before, strict = model.predict(X), model.with_threshold(risk=0.4)
    strict.save(tmp_path / "m.json")
    for each in (strict, load_model(tmp_path / "m.json"), pickle.loads(pickle.dumps(strict))):
        np.testing.assert_array_equal(each.predict_risk(X), model.predict_risk(X))
        assert ((each.predict(X) == "bad") == (model.predict_risk(X)[:, 0] >= 0.4)).all()
    np.testing.assert_array_equal(model.predict(X), before)


def test_recall_takes_all_of_a_tie_and_an_alert_rate_none_of_it():
    rules = ["IF x0 is a THEN 1", "IF x0 is b THEN 1"]
    model = FuzzyRuleClassifier(initial_rules=rules, max_rules=2).fit(TIED_X, TIED_Y)

    def alerts(**point):
        return model.with_threshold(TIED_X, TIED_Y, **point).predict(TIED_X).sum()

    assert [alerts(recall=share) for share in (0.5, 0.51, 0.8)] == [20, 50, 50]
    assert [alerts(alert_rate=share) for share in (0.2, 0.49, 0.5, 1)] == [20, 20, 50, 100]
    with pytest.warns(UserWarning, match="every row is an alert"):
        assert alerts(recall=0.81) == 100
    with pytest.warns(UserWarning, match="20.00% of the rows share the highest risk"):
        assert alerts(alert_rate=0.1) == 0


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.12, 0.27, 0.2), (0.2, 0.3, 0.25), (0.1231, 0.1242, 0.124), (1e-7, 3e-7, 2e-7), (0, 0, 0)],
)
def test_a_threshold_is_round_and_on_no_row(low, high, expected):
    assert round_between(low, high) == expected


def test_weights_count_as_repeated_rows(model):
    counts = np.random.default_rng(0).integers(1, 5, len(y))
    rows = X.index.repeat(counts)
    weighted = model.with_threshold(X, y, recall=0.8, sample_weight=counts)
    repeated = model.with_threshold(X.loc[rows], y[rows], recall=0.8)
    assert weighted.knowledge_base_.threshold == repeated.knowledge_base_.threshold


def test_any_of_several_classes_can_be_named():
    X, y = load_wine(return_X_y=True)
    model = FuzzyRuleClassifier(max_rules=3, random_state=0).fit(X, y)
    assert model.with_threshold(risk=0.1).knowledge_base_.threshold.class_index == 2
    predicted = model.with_threshold(X, y, recall=0.99, pos_label=1).predict(X)
    assert (predicted[y == 1] == 1).all()
    assert set(predicted) == {0, 1, 2}


def test_every_point_of_the_front_keeps_the_promise():
    model = FuzzyRuleClassifier(random_state=0).fit(X, y).with_threshold(X, y, recall=0.7)
    front = model.trade_off(X, y)
    assert len(front) > 1
    for point, score in front["balanced_accuracy"].items():
        predicted = model.at(point).predict(X)
        assert recall_score(y, predicted, pos_label="bad") >= 0.7
        assert score == balanced_accuracy_score(y, predicted)


def test_fitting_again_sets_the_point_on_the_new_rows(model, tmp_path):
    other = tables.loans(seed=1)
    expected = clone(model).fit(*other).with_threshold(*other, recall=0.7).knowledge_base_
    strict = model.with_threshold(X, y, recall=0.7)
    strict.save(tmp_path / "m.json")
    for each in (clone(strict), clone(load_model(tmp_path / "m.json")), strict):
        assert each.fit(*other).knowledge_base_.threshold == expected.threshold


@pytest.mark.parametrize(
    ("rows", "point", "cause"),
    [
        ((X, y), {}, "exactly one"),
        ((X, y), {"recall": 0.9, "risk": 0.1}, "exactly one"),
        ((X, y), {"recall": 90}, "from 0 to 1"),
        ((), {"alert_rate": 0.1}, "X is None"),
        ((X,), {"recall": 0.9}, "y is None"),
        ((X, y.str.upper()), {"recall": 0.9}, "holds 'BAD'"),
        ((X[y == "good"], y[y == "good"]), {"recall": 0.9}, "rows of 'bad'"),
        ((), {"risk": 0.1, "pos_label": "ugly"}, "'ugly' is not one of"),
    ],
)
def test_bad_input_is_named(rows, point, cause):
    with pytest.raises(ValueError, match=cause):
        ChiClassifier().fit(X, y).with_threshold(*rows, **point)


def test_the_front_is_not_scored_on_classes_that_are_coded_otherwise():
    model = FuzzyRuleClassifier(random_state=0).fit(TIED_X, TIED_Y)
    with pytest.raises(ValueError, match=r"y holds 2, but the classes are \[0, 1\]"):
        model.trade_off(TIED_X, TIED_Y + 1)


def test_an_interval_classifier_does_not_drop_a_threshold_in_silence():
    inner = FuzzyRuleClassifier(random_state=0).fit(X, y).with_threshold(X, y, recall=0.9)
    for estimator in (inner, FuzzyRuleClassifier(initial_rules=inner.knowledge_base_)):
        with pytest.raises(ValueError, match="call with_threshold on the fitted"):
            IntervalClassifier(estimator).fit(X, y)


def test_a_warning_points_at_the_line_that_asked_for_the_threshold():
    X, y = np.repeat([[0.0], [1.0]], 50, axis=0), np.repeat([0, 1, 0, 1], [45, 5, 10, 40])
    model = FuzzyRuleClassifier(random_state=0).fit(X, y)
    with pytest.warns(UserWarning, match="no row is an alert") as caught:
        model.with_threshold(X, y, alert_rate=0.1)
    assert caught[0].filename == __file__
