"""Scores with 95% confidence intervals. A row with a count of 3 is three rows."""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm, t
from sklearn.metrics import average_precision_score, roc_curve

_Z = norm.ppf(0.975)


class Estimate(NamedTuple):
    """A value and its interval; NaN if the rows cannot give one."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


def wilson(share: float, n_rows: float) -> Estimate:
    """Return a share of so many rows with Wilson's interval, which stays wide at 0 and 1."""
    if not n_rows > 0:
        return Estimate()
    share, extra = min(share, 1), _Z**2  # a sum of fractions can round to just over 1
    centre = (share * n_rows + extra / 2) / (n_rows + extra)
    reach = _Z * np.sqrt(n_rows * share * (1 - share) + extra / 4) / (n_rows + extra)
    # At 0 and 1 the interval ends there exactly, which rounding would miss.
    return Estimate(share, centre - reach if share else 0.0, centre + reach if share < 1 else 1.0)


def rate(holds: np.ndarray, counts: np.ndarray) -> Estimate:
    """Return the share of the rows for which something holds."""
    total = counts.sum()
    return wilson(counts[holds].sum() / total, total) if total else Estimate()


def roc_auc(is_positive: np.ndarray, risks: np.ndarray, counts: np.ndarray) -> Estimate:
    """Return the area under the ROC curve, with an interval from DeLong's variance."""
    n_positive, n_negative = counts[is_positive].sum(), counts[~is_positive].sum()
    if not (n_positive and n_negative):
        return Estimate()
    fpr, tpr, _ = roc_curve(is_positive, risks, sample_weight=counts, drop_intermediate=False)
    # At each distinct risk, the share of the other class that is ranked rightly; a tie is a half.
    negatives_below, positives_above = 1 - (fpr[1:] + fpr[:-1]) / 2, (tpr[1:] + tpr[:-1]) / 2
    area = np.diff(tpr) @ negatives_below
    variance = np.diff(tpr) @ (negatives_below - area) ** 2 / max(n_positive - 1, 1)
    variance += np.diff(fpr) @ (positives_above - area) ** 2 / max(n_negative - 1, 1)
    # Taken as a share of so many rows, the area gets an interval within 0 to 1. The smaller class
    # is the least that can be, and all that a perfect ranking, which has no variance, is worth.
    n_rows = min(n_positive, n_negative)
    if variance > 1e-24 and n_rows > 1:
        # A variance from a handful of rows is itself unsure, as Student's t allows for.
        variance *= (t.ppf(0.975, n_rows - 1) / _Z) ** 2
        n_rows = max(n_rows, area * (1 - area) / variance)
    return wilson(area, n_rows)


def average_precision(is_positive: np.ndarray, risks: np.ndarray, counts: np.ndarray) -> Estimate:
    """Return the average precision. It is a mean over the positive rows, which set its interval."""
    if is_positive.all() or not is_positive.any():
        return Estimate()
    score = average_precision_score(is_positive, risks, sample_weight=counts)
    return wilson(score, counts[is_positive].sum())


def mean_of(estimates: list[Estimate]) -> Estimate:
    """Return the mean of independent estimates; their distances to each end add in squares."""
    values, lows, highs = np.array(estimates).T
    mean, size = values.mean(), len(values)
    below, above = np.linalg.norm([values - lows, highs - values], axis=1) / size
    return Estimate(mean, mean - below, mean + above)
