"""Neither a weight nor the sample that stands for a large table passes for evidence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score

from pymoo_fuzzy import FuzzyRuleClassifier
from tests import tables
from tests.methods import ESTIMATORS

pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth:UserWarning")
each_estimator = pytest.mark.parametrize("estimator", ESTIMATORS.values(), ids=list(ESTIMATORS))


def fit(X, y, sample_weight=None):
    return FuzzyRuleClassifier(random_state=0).fit(X, y, sample_weight)


@pytest.mark.parametrize(
    "weigh",
    [
        lambda rng, y: rng.lognormal(0, 1.5, len(y)),
        lambda rng, y: rng.integers(500, 9000, len(y)),
        lambda rng, y: np.where(y, 9, 1),
    ],
    ids=["lognormal", "survey", "by class"],
)
def test_weighted_noise_gives_under_one_rule(weigh):
    n_rules = []
    for rng in map(np.random.default_rng, range(8)):
        X, y = rng.normal(size=(3000, 8)), rng.random(3000) < 0.1
        n_rules.append(fit(X, y, weigh(rng, y)).knowledge_base_.n_rules)
    assert np.mean(n_rules) < 1


@each_estimator
def test_a_surveys_weights_give_the_model_of_the_divided_weights(estimator, loans):
    weights = np.random.default_rng(0).integers(500, 9000, 600)
    whole, divided = (clone(estimator).fit(*loans, w) for w in (weights, weights / weights.mean()))
    assert str(whole.knowledge_base_) == str(divided.knowledge_base_)


@each_estimator
def test_a_table_of_counts_gives_the_model_of_its_rows(estimator):
    X, y = tables.loans(3000)
    rows = pd.DataFrame(
        {"job": X["job"].fillna("none"), "debt": X["debt"].round(1).fillna(0), "y": y}
    )
    cells = rows.value_counts().reset_index()
    counted = clone(estimator).fit(cells[["job", "debt"]], cells["y"], cells["count"])
    expanded = clone(estimator).fit(rows[["job", "debt"]], rows["y"])
    assert str(counted.knowledge_base_) == str(expanded.knowledge_base_)


@pytest.mark.parametrize("junk", [50, 500, "gaps"])
def test_a_random_column_stays_out_of_a_large_tables_model(junk):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.normal(size=100_000)})
    y = rng.random(len(X)) < 1 / (1 + np.exp(1 - 0.3 * X["x"]))
    if junk == "gaps":
        gaps = np.where(rng.random((len(X), 10)) < 0.2, np.nan, 1.0)
        X = X.join(pd.DataFrame(gaps).add_prefix("gap"))
    else:
        X["branch"] = pd.Categorical(rng.integers(junk, size=len(X)))
    assert fit(X, y).knowledge_base_.used_features == [0]


@pytest.mark.parametrize("n_categories", [300, 800])
def test_one_category_of_many_needs_the_evidence_for_having_been_picked(n_categories):
    n_used = 0
    for rng in map(np.random.default_rng, range(10)):
        X = pd.DataFrame({"x": rng.normal(size=11_000)})
        X["junk"] = pd.Categorical(rng.integers(n_categories, size=len(X)))
        y = rng.random(len(X)) < 1 / (1 + np.exp(2 - X["x"]))
        n_used += 1 in fit(X, y).knowledge_base_.used_features
    assert n_used <= 1


@pytest.mark.parametrize("seed", range(3))
def test_the_risks_of_very_many_noise_rows_are_their_rate(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(400_000, 5)), rng.random(400_000) < 0.3
    np.testing.assert_allclose(fit(X, y).predict_risk(X[:5000])[:, 1], 0.3, atol=0.015)


@pytest.mark.parametrize("name", ["default", "pittsburgh", "selection"])
def test_training_figures_are_those_of_all_rows(name):
    X, y = tables.blobs(15_000, 25_000, gap=0.7)
    model = clone(ESTIMATORS[name]).fit(X, y)
    front = model.trade_off(X, y)
    for column in front.filter(like="train_"):
        np.testing.assert_allclose(front[column], front[column.removeprefix("train_")], atol=1e-9)
    accuracy = balanced_accuracy_score(y, model.predict(X))
    assert model.fitted_.model.balanced_accuracy == pytest.approx(accuracy)
