"""Whether the classes differ between groups of rows."""

import numpy as np
from scipy.special import xlogy


def class_table(
    codes: np.ndarray, n_groups: int, y: np.ndarray, n_classes: int, counts: np.ndarray
) -> np.ndarray:
    """Return counts of shape (n_groups, n_classes), without gaps and negative codes."""
    known = codes >= 0
    cells = codes[known].astype(np.int64) * n_classes + y[known]
    return np.bincount(cells, counts[known], n_groups * n_classes).reshape(n_groups, n_classes)


def g_statistic(table: np.ndarray) -> float:
    """Return the likelihood-ratio statistic of independence; a row or column may be empty."""
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1e-12)
    return float(2 * xlogy(table, table / np.maximum(expected, 1e-12)).sum())
