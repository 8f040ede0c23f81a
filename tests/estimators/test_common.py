"""What all estimators promise."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import estimator_checks_generator

from pymoo_fuzzy import load_model
from tests import tables
from tests.methods import ESTIMATORS

# Generated tables are often too small or too noisy to learn from.
pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth|.*barely tell labels:UserWarning")


@pytest.fixture(params=ESTIMATORS)
def estimator(request):
    return clone(ESTIMATORS[request.param])


# Not parametrize_with_checks, whose test names hold addresses that differ between processes.
@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        pytest.param(instance, check, id=f"{name}-{getattr(check, 'func', check).__name__}")
        for name, template in ESTIMATORS.items()
        for instance, check in estimator_checks_generator(template)
    ],
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_messy_frame_fits_as_it_is_and_rules_name_its_columns(estimator, loans):
    text = str(estimator.fit(*loans).knowledge_base_)
    assert "debt is" in text
    assert "branch" not in text
    rules = text.splitlines()[: estimator.knowledge_base_.n_rules]
    assert all(re.search("THEN loan is (bad|good) ", line) for line in rules)


@pytest.mark.parametrize("labels", [[2, 7], ["no", "yes"], [False, True], [1.0, 4.0]])
def test_class_labels_come_back_as_given(estimator, labels):
    X, codes = tables.blobs(20, 60)
    y = np.array(labels)[codes]
    predicted = estimator.fit(X, y).predict(X)
    assert predicted.dtype == y.dtype
    assert (predicted == y).mean() > 0.95


def test_only_text_columns_are_enough(estimator):
    X = pd.DataFrame({"a": list("xxxxyyyz") * 6, "b": list("pq") * 24})
    assert estimator.fit(X, X.a == "z").score(X, X.a == "z") == 1


def test_one_huge_income_does_not_hide_the_ordinary_ones(estimator):
    income = np.array([*np.linspace(20, 80, 200), 60_000]).reshape(-1, 1)
    estimator.fit(income, income[:, 0] < 35)
    assert estimator.predict([[23], [70]]).tolist() == [True, False]


def test_risks_average_to_the_real_class_rates(estimator, loans):
    X, y = loans
    risks = estimator.fit(X, y).predict_risk(X)
    np.testing.assert_allclose(risks.sum(axis=1), 1)
    # The risks of votes are fitted to held-out votes, not to these.
    tolerance = 0.003 if estimator.knowledge_base_.log_odds else 0.01
    assert risks[:, 0].mean() == pytest.approx((y == "bad").mean(), abs=tolerance)


def test_a_second_fit_equals_a_fresh_one_and_a_failed_one_changes_nothing(estimator, loans):
    X, y = tables.blobs(20, 60, gap=1)
    estimator.fit(*loans).fit(X, y)
    with pytest.raises(ValueError, match="one class"):
        estimator.fit(loans[0], ["a"] * 600)
    assert estimator.knowledge_base_ == clone(estimator).fit(X, y).knowledge_base_
    assert not hasattr(estimator, "feature_names_in_")


def test_a_pickle_predicts_the_same_and_holds_no_rows(estimator):
    X, y = tables.blobs(1000, 9000, gap=2)
    saved = pickle.dumps(estimator.fit(X, y))
    np.testing.assert_array_equal(pickle.loads(saved).predict_risk(X), estimator.predict_risk(X))
    assert sum(value.tobytes() in saved for value in X[:200, 0]) < 10


@pytest.mark.parametrize("seed", range(12))
def test_any_table_gives_a_sound_model(estimator, seed, tmp_path):
    X, y = tables.random_table(seed)
    estimator.fit(X, y)
    probabilities = estimator.predict_proba(X)
    for numbers in (probabilities, estimator.predict_risk(X)):
        assert (numbers >= 0).all()
        np.testing.assert_allclose(numbers.sum(axis=1), 1)

    estimator.save(tmp_path / "model.json")
    np.testing.assert_array_equal(
        load_model(tmp_path / "model.json").predict_proba(X), probabilities
    )

    why = estimator.explain(X)
    sums = why.rules.pivot_table("contribution", "row", "class", "sum")
    sums = sums.reindex(index=X.index, columns=estimator.classes_).fillna(0).astype(float)
    np.testing.assert_allclose(sums + why.baseline, why.scores, atol=1e-12)
    assert len(list(why.paragraphs())) == len(X)
    assert len(estimator.audit().rules) == estimator.knowledge_base_.n_rules


@pytest.mark.parametrize("seed", range(40, 45))
@pytest.mark.parametrize("name", ESTIMATORS)
def test_units_names_and_row_order_do_not_change_predictions(name, seed):
    X, y = tables.random_table(seed)
    numeric, factor = X.select_dtypes("number").columns, 1024.0
    if name.endswith(("default", "pittsburgh", "selection")):
        # Ramps end on numbers that are round in the user's own units, and whole if the values are.
        numeric, factor = [column for column in numeric if (X[column] % 1 > 0).any()], 1e-3
    assert len(numeric), "no column would change its units"
    other = X.assign(**{column: X[column] * factor for column in numeric}).add_prefix("renamed ")
    expected = clone(ESTIMATORS[name]).fit(X, y).predict_proba(X)
    estimator = clone(ESTIMATORS[name]).fit(other[::-1], y[::-1])
    np.testing.assert_allclose(estimator.predict_proba(other), expected, atol=1e-5)


@pytest.mark.parametrize("factor", [1e-6, 1e3])
@pytest.mark.parametrize("seed", range(3))
def test_a_power_of_ten_only_moves_the_decimal_point_of_ramps(factor, seed):
    X, y = tables.blobs(100, 300, gap=1, seed=seed)
    expected = clone(ESTIMATORS["default"]).fit(X, y).predict_proba(X)
    model = clone(ESTIMATORS["default"]).fit(X * factor, y)
    np.testing.assert_allclose(model.predict_proba(X * factor), expected, atol=1e-6)
