"""Scikit-learn's metrics, taken over the classes that a fold holds."""

import numpy as np
from scipy.stats import gmean
from sklearn import metrics


def class_recalls(y_true: np.ndarray, y_pred: np.ndarray) -> np.ndarray:
    """Return the recall of each class in `y_true`."""
    return metrics.recall_score(y_true, y_pred, labels=np.unique(y_true), average=None)


def label_scores(y_true: np.ndarray, y_pred: np.ndarray, minority: int | None) -> dict[str, float]:
    """Score predicted class indices; F1 is that of `minority`, or else the mean over classes."""
    # One call for all four, since scikit-learn's checks take longer than a quick fit.
    labels = np.union1d(y_true, y_pred)
    _, recalls, f1, sizes = metrics.precision_recall_fscore_support(
        y_true, y_pred, labels=labels, zero_division=0
    )
    return {
        "balanced_accuracy": float(recalls[sizes > 0].mean()),
        "g_mean": float(gmean(recalls[sizes > 0])),
        "f1": float(f1.mean() if minority is None else f1[labels == minority].sum()),
        "accuracy": float(recalls @ sizes / sizes.sum()),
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
