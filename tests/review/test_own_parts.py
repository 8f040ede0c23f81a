"""Every tool of review, on models with curved labels, Choquet reasoning or the user's functions."""

import numpy as np
import pytest
from scipy.special import expit

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, Labels
from tests import tables


def small(x):
    return expit((0.4 - x) * 12)


def large(x):
    return expit((x - 0.6) * 12)


MODELS = {
    "gaussian": FuzzyRuleClassifier(labels=Labels(shape="gaussian"), random_state=0),
    "curves": FuzzyRuleClassifier(
        labels=Labels(features={"debt": {"small": small, "large": large}}), random_state=0
    ),
    "choquet": ChiClassifier(reasoning="choquet"),
    "reasoning": ChiClassifier(reasoning=lambda votes: np.sqrt((votes**2).sum(axis=0))),
    "t-norm": ChiClassifier(t_norm=lambda a, b: a * b / (2 - a - b + a * b)),
}


def table(seed):
    X = tables.loans(200, seed)[0][["income", "debt"]].dropna()
    return X, np.where(X["debt"] > 0.7, "bad", "good")


@pytest.fixture(scope="module", params=MODELS)
def model(request):
    return MODELS[request.param].fit(*table(0))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("gaussian", "a Gaussian at"),
        ("curves", "as large says"),
        ("choquet", "the Choquet integral, with powers"),
    ],
)
def test_the_audit_says_what_the_model_is_made_of(name, words):
    assert words in str(MODELS[name].fit(*table(0)).audit())


def test_shares_and_contributions_add_up(model):
    why = model.explain(table(1)[0])
    moved = why.margins - why.average_margins
    np.testing.assert_allclose(why.features.sum(axis=1), moved, atol=1e-12)
    totals = why.rules.pivot_table("contribution", "row", "class", "sum")
    totals = totals.reindex(index=range(len(moved)), columns=model.classes_).fillna(0)
    np.testing.assert_allclose(totals + why.baseline, why.scores, atol=1e-12)
    assert (" adds " in str(why)) == isinstance(model, FuzzyRuleClassifier)


def test_a_what_if_turns_the_decision(model):
    rows = table(1)[0][:6]
    changes = model.counterfactuals(rows, fixed="income").changes
    changed = rows.assign(debt=changes["to_1"].astype(float))
    assert (model.predict(changed) != model.predict(rows)).all()


def test_validation_measures_the_models_own_decisions(model):
    X, y = table(1)
    found = model.validate(X, y)
    assert found.scores.at["accuracy", "value"] == pytest.approx(model.score(X, y))
    firing = model.knowledge_base_.firing(model.encode(X))
    np.testing.assert_allclose(found.rules["coverage"], firing.mean(axis=1), atol=1e-6)
    assert "SCORES ON HELD-OUT ROWS" in str(found)


def test_stability_finds_the_feature_that_decides(model):
    debt = model.stability(*table(0), n_resamples=2).features.loc["debt"]
    assert (debt["direction"], debt["same_direction"]) == ("rises", 1)
