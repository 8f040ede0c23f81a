"""One fit of a study, as a worker runs it."""

import pickle
import warnings
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.data.unknown import UnknownValueWarning
from pymoo_fuzzy.study.fronts import model_front
from pymoo_fuzzy.study.measures import Scorer
from pymoo_fuzzy.study.methods import seeded
from pymoo_fuzzy.study.scores import class_recalls, label_scores, ranking_scores
from pymoo_fuzzy.study.size import model_size
from pymoo_fuzzy.study.store import Outcome, failure

Table = tuple[pd.DataFrame, pd.Series]


def run_fit(
    key: str, estimator: BaseEstimator, seed: int, tables: bytes, scorers: dict[str, Scorer]
) -> tuple[str, Outcome]:
    """Fit on the first of two pickled tables and test on the second; an error is an outcome.

    A fold is pickled once for all its fits, and each fit unpickles a copy that is its own.
    """
    try:
        train, test = pickle.loads(tables)
        model = seeded(estimator, seed)
        # Gaps and new categories in a test fold are part of the test, and would warn in every fit.
        with warnings.catch_warnings(action="ignore", category=UnknownValueWarning):
            # The summary names the data sets whose test folds lack a class.
            warnings.filterwarnings("ignore", "y_pred contains classes|A single label was found")
            scores = _fit_and_score(model, train, test) | _own_scores(model, test, scorers)
            return key, {"scores": scores, **model_front(model, *test)}
    except Exception as error:
        return key, failure(error)


def _fit_and_score(model: BaseEstimator, train: Table, test: Table) -> dict[str, float]:
    (X_train, y_train), (X_test, y_test) = train, test
    indices, classes = pd.factorize(np.concatenate([y_train, y_test]), sort=True)
    train_true, test_true = np.split(indices, [len(y_train)])
    minority = rarest_class(np.bincount(indices)) if len(classes) == 2 else None

    def class_indices(labels: np.ndarray) -> np.ndarray:
        return pd.Index(classes).get_indexer(np.ravel(labels))

    # Copies, because a step with copy=False changes the rows that are scored afterwards.
    rows_to_fit, rows_to_predict = X_train.copy(), X_test.copy()
    start = perf_counter()
    model.fit(rows_to_fit, y_train)
    fitted = perf_counter()
    y_pred = model.predict(rows_to_predict)
    done = perf_counter()

    scores = label_scores(test_true, class_indices(y_pred), minority)
    if (y_score := _class_scores(model, X_test.copy())) is not None:
        scores |= ranking_scores(test_true, y_score, class_indices(model.classes_), minority)
    train_recalls = class_recalls(train_true, class_indices(model.predict(X_train)))
    rules, conditions = model_size(model)
    return scores | {
        "train_balanced_accuracy": float(train_recalls.mean()),
        "rules": float(rules),
        "conditions": float(conditions),
        "fit_seconds": fitted - start,
        "predict_seconds": done - fitted,
    }


def _class_scores(model: BaseEstimator, X: pd.DataFrame) -> np.ndarray | None:
    """How strongly the model ranks each row in each class, if it can tell."""
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X))
    if hasattr(model, "decision_function"):
        margin = model.decision_function(X)
        return np.column_stack([-margin, margin]) if margin.ndim == 1 else margin
    return None


def _own_scores(model: BaseEstimator, test: Table, scorers: dict[str, Scorer]) -> dict[str, float]:
    X, y = test
    scores = {}
    for name, scorer in scorers.items():
        try:
            scores[name] = float(scorer(model, X.copy(), y.copy()))
        except Exception as error:
            error.add_note(f"(in the measure {name!r})")
            raise
    return scores
