import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.study.fit import run_fit
from pymoo_fuzzy.study.scores import label_scores

X = pd.DataFrame({"x": np.random.default_rng(0).normal(50, 1, 40) + np.repeat([0, 1], 20)})
y = pd.Series(np.repeat([2, 7], 20))


def outcome(estimator, test_rows=slice(None)):
    tables = pickle.dumps(((X, y), (X[test_rows], y[test_rows])))
    return run_fit("key", estimator, 0, tables, scorers={})[1]["scores"]


def test_scores_of_a_known_confusion_matrix():
    counts = [600, 100, 200, 100]
    scores = label_scores(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts), 0)
    expected = {"balanced_accuracy": 0.595, "g_mean": 0.5345, "f1": 0.4, "accuracy": 0.7}
    assert scores == pytest.approx(expected, abs=5e-4)


def test_roc_auc_from_a_decision_function():
    expected = roc_auc_score(y, RidgeClassifier().fit(X, y).decision_function(X))
    assert outcome(RidgeClassifier())["roc_auc"] == pytest.approx(expected)


def test_a_test_fold_of_one_class_has_a_recall_but_no_roc_auc():
    scores = outcome(RidgeClassifier(), slice(20))
    assert scores["balanced_accuracy"] == np.mean(RidgeClassifier().fit(X, y).predict(X[:20]) == 2)
    assert "roc_auc" not in scores


def test_a_step_that_works_in_place_changes_no_score():
    safe, in_place = (
        outcome(make_pipeline(StandardScaler(copy=copy), RidgeClassifier()))
        for copy in (True, False)
    )
    for measure in ("balanced_accuracy", "train_balanced_accuracy", "roc_auc"):
        assert in_place[measure] == safe[measure]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y_test", [y, y * 0 + 2, y.mask(y.index == 0, 9)])
def test_gaps_and_odd_classes_in_a_test_fold_give_no_warning(y_test):
    tables = pickle.dumps(((X, y), (X.mask(X > 51), y_test)))
    result = run_fit("key", ChiClassifier(), 0, tables, scorers={})[1]
    assert result.get("error") is None
    # The score counts a class that training lacked as all wrong, and the front leaves it out.
    n_known = y_test[y_test != 9].nunique()
    expected = result["scores"]["balanced_accuracy"] * y_test.nunique() / n_known
    assert result["front"]["balanced_accuracy"] == pytest.approx([expected])
