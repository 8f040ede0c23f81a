import json

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.datasets import load_iris
from sklearn.metrics import recall_score

from pymoo_fuzzy import ChiClassifier, read_dataset
from tests import tables


def test_rule_counts_and_predictions_equal_keels(shared_data):
    folder = shared_data / "chi-reference"
    runs = json.loads((folder / "expected.json").read_text())
    assert runs
    for run in runs:
        (X, y), (X_test, _) = (read_dataset(folder / run[part]) for part in ("train", "test"))
        domains = [X.attrs["domains"].get(name) for name in X]
        model = ChiClassifier(3, run["t_norm"], run["reasoning"], domains).fit(X, y)
        assert model.knowledge_base_.n_rules == run["n_rules"], run["train"]
        pairs = zip(model.predict(X_test), run["predictions"], strict=True)
        assert all(ours == keel for ours, keel in pairs if keel is not None), run["train"]


@pytest.mark.parametrize(
    ("rule_weight", "expected"),
    [
        ("penalised", [1.3 / 2.3, 0.7 / 1.7]),
        ("certainty", [1.8 / 2.3, 1.2 / 1.7]),
        ("none", [1, 1]),
    ],
)
def test_weights_have_the_values_worked_by_hand(rule_weight, expected):
    # The row at 5 is a tie, which goes to Low, where its class loses the conflict.
    model = ChiClassifier(2, rule_weight=rule_weight).fit([[0], [2], [5], [10]], list("aaba"))
    base = model.knowledge_base_
    assert [base.antecedent(rule) for rule in base.rules] == ["x0 is Low", "x0 is High"]
    assert base.consequents.tolist() == [0, 0]
    np.testing.assert_allclose(base.weights, expected)


@pytest.mark.parametrize("t_norm", ["product", "minimum"])
@pytest.mark.parametrize("n_labels", [2, 5])
def test_rules_equal_a_plain_version(t_norm, n_labels):
    X, y = load_iris(return_X_y=True)
    X = X + np.random.default_rng(0).normal(0, 0.01, X.shape)
    peaks = np.linspace(X.min(axis=0), X.max(axis=0), n_labels)
    degrees = np.maximum(1 - np.abs(X[:, None] - peaks) / (peaks[1] - peaks[0]), 0)
    expected = {}
    for labels, label in zip(map(tuple, degrees.argmax(axis=1)), y, strict=True):
        firing = (np.prod if t_norm == "product" else np.min)(degrees[:, labels, range(4)], axis=1)
        if (weight := firing @ np.where(y == label, 1, -1) / firing.sum()) > 0:
            expected[labels, label] = pytest.approx(weight)
    rules = ChiClassifier(n_labels, t_norm).fit(X, y).knowledge_base_.rules
    assert {
        (tuple(c.labels[0] for c in r.conditions), r.consequent): r.weight for r in rules
    } == expected


def test_categories_and_telling_gaps_become_conditions():
    X = pd.DataFrame({"x": [0, 9, np.nan] * 20, "c": ["u", None, "v"] * 20})
    assert set(ChiClassifier().fit(X, [0, 1, 1] * 20).audit().rules["rule"]) == {
        "x is Low AND c is u",
        "x is High AND c is missing",
        "x is missing AND c is v",
    }


@pytest.mark.parametrize(
    "help_", [{"sampler": SMOTE(), "random_state": 0}, {"class_weight": "balanced"}]
)
def test_balancing_finds_a_rare_class(help_):
    X, y = tables.blobs(20, 600, gap=1.5)
    plain, helped = (recall_score(y, ChiClassifier(**p).fit(X, y).predict(X)) for p in ({}, help_))
    assert plain < 0.3
    assert helped > 0.7


def test_thousands_of_features_do_not_underflow():
    rng = np.random.default_rng(0)
    X, y = rng.random((30, 3000)), np.arange(30) % 3
    assert ChiClassifier().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("domains", [[(0, 1)], [(0, 1), (2, 1), None], {"q": (0, 1)}])
def test_bad_domains_are_refused(domains):
    with pytest.raises(ValueError, match="domain"):
        ChiClassifier(domains=domains).fit(*tables.blobs(5, 5))
