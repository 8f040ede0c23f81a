"""Scores of predictions. They equal scikit-learn's, whose input checks outlast a quick fit."""

import numpy as np
from scipy.stats import rankdata


def label_scores(
    truth: np.ndarray, predicted: np.ndarray, minority: int | None
) -> dict[str, float]:
    """Scores of predicted class codes; F1 is that of `minority`, or else the mean over classes."""
    n_codes = max(truth.max(), predicted.max(), minority or 0) + 1
    actual = np.bincount(truth, minlength=n_codes)
    claimed = np.bincount(predicted, minlength=n_codes)
    hits = np.bincount(truth[truth == predicted], minlength=n_codes)
    recalls = hits[actual > 0] / actual[actual > 0]
    f1 = 2 * hits / np.maximum(actual + claimed, 1)
    return {
        "balanced_accuracy": float(recalls.mean()),
        "g_mean": float(np.prod(recalls ** (1 / len(recalls)))),
        "f1": float(f1[actual + claimed > 0].mean() if minority is None else f1[minority]),
        "accuracy": float(hits.sum() / len(truth)),
    }


def roc_auc(truth: np.ndarray, support: np.ndarray, classes: np.ndarray) -> float:
    """Mean ROC AUC of each class in `truth` against the rest; `support` has a column per class."""
    areas = []
    for code, ranks in zip(classes, rankdata(support, axis=0).T, strict=True):
        inside = truth == code
        n_inside, n_outside = inside.sum(), (~inside).sum()
        if n_inside and n_outside:
            areas.append((ranks[inside].mean() - (n_inside + 1) / 2) / n_outside)
    return float(np.mean(areas)) if areas else np.nan
