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


def chi_squared(table: np.ndarray) -> float:
    """Return the statistic of a test of independence; a row or column may be empty.

    It is the smaller of Pearson's and the likelihood ratio's, as sparse tables inflate either.
    """
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / max(table.sum(), 1e-12)
    expected = np.maximum(expected, 1e-12)
    pearson = ((table - expected) ** 2 / expected).sum()
    return float(min(pearson, 2 * xlogy(table, table / expected).sum()))
