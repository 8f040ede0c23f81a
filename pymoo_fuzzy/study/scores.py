"""Scikit-learn's metrics, taken over the classes that a fold holds."""

import numpy as np
from scipy.stats import gmean
from sklearn import metrics


def class_recalls(y_true: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Return the recall of each class in `y_true`."""
    return metrics.recall_score(y_true, y_pred, labels=np.unique(y_true), average=None)


def label_scores(y_true: np.ndarray, y_pred: np.ndarray, minority: int | None) -> dict[str, float]:
    """Score predicted class indices; F1 is that of `minority`, or else the mean over classes."""
    recalls = class_recalls(y_true, y_pred)
    labels = None if minority is None else [minority]
    return {
        "balanced_accuracy": float(recalls.mean()),
        "g_mean": float(gmean(recalls)),
        "f1": metrics.f1_score(y_true, y_pred, labels=labels, average="macro", zero_division=0),
        "accuracy": metrics.accuracy_score(y_true, y_pred),
    }


def ranking_scores(
    y_true: np.ndarray, y_score: np.ndarray, classes: np.ndarray, minority: int | None
) -> dict[str, float]:
    """Score how `minority`, or else each class, is ranked against the rest.

    `y_score` has a column for each of `classes`. Rows of only one class have no such scores.
    """
    scored = np.isin(classes, y_true if minority is None else minority)
    if len(np.unique(y_true)) < 2 or not scored.any() or not np.isfinite(y_score).all():
        return {}
    is_class, y_score = y_true[:, None] == classes[scored], y_score[:, scored]
    return {
        "roc_auc": float(metrics.roc_auc_score(is_class, y_score)),
        "average_precision": float(metrics.average_precision_score(is_class, y_score)),
    }
