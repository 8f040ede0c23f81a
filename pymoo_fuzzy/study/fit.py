"""One fit of a study, as a worker runs it."""

import pickle
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pymoo_fuzzy.study.methods import seeded
from pymoo_fuzzy.study.scores import label_scores, roc_auc
from pymoo_fuzzy.study.size import model_size
from pymoo_fuzzy.study.store import Outcome

Table = tuple[pd.DataFrame, pd.Series]

MEASURES = (
    "balanced_accuracy",
    "train_balanced_accuracy",
    "g_mean",
    "f1",
    "accuracy",
    "roc_auc",
    "rules",
    "conditions",
    "fit_seconds",
    "predict_seconds",
)


def run_fit(key: str, estimator: BaseEstimator, seed: int, tables: bytes) -> tuple[str, Outcome]:
    """Fit on the first of two pickled tables and test on the second; an error is an outcome.

    A fold is pickled once for all its fits, and each fit unpickles a copy that is its own.
    """
    try:
        return key, _measure(seeded(estimator, seed), *pickle.loads(tables))
    except Exception as error:
        return key, {"error": " ".join(f"{type(error).__name__}: {error}".split())}


def _measure(model: BaseEstimator, train: Table, test: Table) -> Outcome:
    (X_train, y_train), (X_test, y_test) = train, test
    codes, classes = pd.factorize(np.concatenate([y_train, y_test]), sort=True)
    train_truth, truth = np.split(codes, [len(y_train)])
    counts = np.bincount(codes)
    minority = int(counts[1] <= counts[0]) if len(classes) == 2 else None

    def encode(labels: np.ndarray) -> np.ndarray:
        found = pd.Index(classes).get_indexer(np.ravel(labels))
        return np.where(found < 0, len(classes), found)

    # Copies, because a step with copy=False changes the rows that are scored afterwards.
    rows_to_fit, rows_to_predict = X_train.copy(), X_test.copy()
    start = perf_counter()
    model.fit(rows_to_fit, y_train)
    fitted = perf_counter()
    predicted = model.predict(rows_to_predict)
    done = perf_counter()

    support = _support(model, X_test)
    train_scores = label_scores(train_truth, encode(model.predict(X_train)), minority)
    rules, conditions = model_size(model)
    return {
        **label_scores(truth, encode(predicted), minority),
        "train_balanced_accuracy": train_scores["balanced_accuracy"],
        "roc_auc": np.nan if support is None else roc_auc(truth, support, encode(model.classes_)),
        "rules": float(rules),
        "conditions": float(conditions),
        "fit_seconds": fitted - start,
        "predict_seconds": done - fitted,
    }


def _support(model: BaseEstimator, X: pd.DataFrame) -> np.ndarray | None:
    """How strongly the model ranks each row in each class, if it can tell."""
    if hasattr(model, "predict_proba"):
        return model.predict_proba(X)
    if hasattr(model, "decision_function"):
        margin = model.decision_function(X)
        return np.column_stack([-margin, margin]) if margin.ndim == 1 else margin
    return None
