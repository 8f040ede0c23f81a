import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier


def table(n_features, n_rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.random((n_rows, n_features))
    return X, rng.random(n_rows) < 1 / (1 + np.exp(6 - 4 * X[:, 0] - 3.5 * X[:, 1]))


def test_a_row_that_fires_no_rule_gets_the_class_rate_and_a_note():
    (X, y), (new, _) = table(24, 400, 0), table(24, 200, 1)
    model = ChiClassifier().fit(X, y)
    why = model.explain(new)
    is_silent = ~why.scores.to_numpy().any(axis=1)
    assert 0.5 < is_silent.mean() < 0.9
    np.testing.assert_allclose(model.predict_risk(new)[is_silent, 1], y.mean(), atol=0.02)
    notes = np.where(is_silent, "no rule fired", "").tolist()
    assert model.notes(new).tolist() == why.notes.tolist() == notes
    assert [text.lower().count("no rule fired") for text in why.paragraphs()] == is_silent.tolist()


@pytest.mark.parametrize("n_features", [4, 10, 24])
@pytest.mark.parametrize(
    "model",
    [
        ChiClassifier(),
        ChiClassifier(class_weight="balanced"),
        ChiClassifier(sampler=SMOTE(), random_state=0),
        ChiClassifier(t_norm="minimum", reasoning="additive", rule_weight="certainty"),
        IntervalClassifier(),
    ],
    ids=str,
)
def test_risks_are_nearly_the_best_that_the_votes_allow_on_new_rows(model, n_features):
    (X, y), (new, truth) = table(n_features, 1000, 0), table(n_features, 2000, 1)
    risks, votes = model.fit(X, y).predict_risk(new)[:, 1], model.predict_proba(new)
    best = LogisticRegression(C=10).fit(votes, truth).predict_proba(votes)
    assert risks.mean() == pytest.approx(y.mean(), abs=0.025)
    assert log_loss(truth, risks) < log_loss(truth, best) + 0.015


@pytest.mark.parametrize("n_features", [24, 3000])
def test_given_rules_do_not_vouch_for_their_own_rows_either(n_features):
    (X, y), (new, _) = table(n_features, 60, 0), table(n_features, 20, 1)
    base = ChiClassifier().fit(X, y).knowledge_base_
    risks = FuzzyRuleClassifier.from_knowledge_base(base, X, y).predict_risk(new)
    assert np.median(risks[:, 1]) == pytest.approx(y.mean(), abs=0.02)


def test_equal_rows_vouch_for_each_other():
    X = pd.DataFrame({"grade": np.repeat(["a", "b"], 100)})
    y = np.repeat([0, 1, 0, 1], [90, 10, 20, 80])
    risks = ChiClassifier().fit(X, y).predict_risk(X[::100])
    np.testing.assert_allclose(risks[:, 1], [0.1, 0.8], atol=0.01)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_rare_row_that_fires_no_rule_gets_the_class_rate_too(class_weight):
    X, y = table(3, 1000, 0)
    X, y = X[X.sum(axis=1) > 0.9], y[X.sum(axis=1) > 0.9]
    model = ChiClassifier(class_weight=class_weight).fit(X, y)
    assert model.notes([[0, 0, 0]])[0] == "no rule fired"
    assert model.predict_risk([[0, 0, 0]])[0, 1] == pytest.approx(y.mean(), abs=0.01)
