"""Scores with 95% confidence intervals. `counts` and `units` are those of `RowWeights`."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.stats import norm, t

from pymoo_fuzzy.data.weights import effective_rows

_Z = norm.ppf(0.975)
# A measured variance has as much say as an assumed one once it rests on so many rows.
_TRUSTED_ROWS = 5
# A continuity correction, in rows of the smaller class: one of them can move the area by a jump.
_CONTINUITY = 0.15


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


def rate(holds: np.ndarray, counts: np.ndarray, units: np.ndarray) -> Estimate:
    """Return the share of the rows for which something holds."""
    if not counts.any():
        return Estimate()
    share, n_rows = counts[holds].sum() / counts.sum(), effective_rows(counts, units)
    # Where the rarer outcome has the heavier rows, the share varies more than their number says.
    variance = (counts * units) @ ((holds - share) / counts.sum()) ** 2
    if variance > 1e-24 and share < 1:
        n_rows = min(n_rows, share * (1 - share) / variance)
    return wilson(share, n_rows)


def roc_auc(
    is_positive: np.ndarray, risks: np.ndarray, counts: np.ndarray, units: np.ndarray
) -> Estimate:
    """Return the area under the ROC curve, with Newcombe's (2006) score interval.

    His variance assumes one shape of curve, so it is scaled to DeLong's, which the rows give.
    """
    m, n = (effective_rows(counts[rows], units[rows]) for rows in (is_positive, ~is_positive))
    if not (m and n):
        return Estimate()
    level, positives, negatives = _levels(is_positive, risks, counts)
    hits, alarms = positives / positives.sum(), negatives / negatives.sum()
    # At each level, the share of the other class that is ranked rightly; a tie is a half.
    below, above = 1 - alarms.cumsum() + alarms / 2, hits.cumsum() - hits / 2
    area, fewest = float(np.clip(hits @ below, 0, 1)), min(m, n)
    # How far a little more of each row's weight would move the area.
    pulls = np.where(
        is_positive,
        (below[level] - area) / positives.sum(),
        (above[level] - area) / negatives.sum(),
    )
    # A variance from a handful of rows is itself unsure, as Student's t allows for.
    delong = (counts * units) @ pulls**2 * (t.ppf(0.975, max(fewest - 1, 2)) / _Z) ** 2

    def newcombe(x: float) -> float:
        return x * (1 - x) * (1 + ((m + n) / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x))) / (m * n)

    scale = _scale(delong, newcombe(area), fewest * min(area, 1 - area))

    def excess(x: float) -> float:
        return abs(x - area) - _CONTINUITY / fewest - _Z * np.sqrt(scale * newcombe(x))

    return Estimate(
        area, *(brentq(excess, area, end) if excess(end) > 0 else end for end in (0.0, 1.0))
    )


def average_precision(
    is_positive: np.ndarray, risks: np.ndarray, counts: np.ndarray, units: np.ndarray
) -> Estimate:
    """Return the average precision, which is a mean over the positive rows."""
    if is_positive.all() or not is_positive.any():
        return Estimate()
    level, positives, negatives = _levels(is_positive, risks, counts)
    hits, alerts = positives / positives.sum(), (positives + negatives).cumsum()
    precisions = positives.cumsum() / alerts
    score = hits @ precisions
    # A row also moves the precision at its own level and at each below it.
    up, down = (
        (hits * part / alerts)[::-1].cumsum()[::-1] for part in (1 - precisions, precisions)
    )
    pulls = np.where(is_positive, ((precisions - score) / positives.sum() + up)[level], down[level])
    n_rows, variance = effective_rows(counts * is_positive, units), (counts * units) @ pulls**2
    n_rows /= _scale(variance, score * (1 - score) / n_rows, n_rows * min(score, 1 - score))
    # Where negatives weigh more than positives, the top of the ranking often lacks one by chance.
    heavy, light = (
        np.average(units, weights=counts * rows) for rows in (~is_positive, is_positive)
    )
    lowered = hits @ (positives.cumsum() / (alerts + max(heavy - light, 0)))
    return wilson(score, n_rows)._replace(low=wilson(lowered, n_rows).low)


def mean_of(estimates: list[Estimate]) -> Estimate:
    """Return the mean of independent estimates; their distances to each end add in squares."""
    values, lows, highs = np.array(estimates).T
    mean, size = values.mean(), len(values)
    below, above = np.linalg.norm([values - lows, highs - values], axis=1) / size
    return Estimate(mean, mean - below, mean + above)


def _scale(measured: float, assumed: float, n_rows: float) -> float:
    """Return the factor on an assumed variance, given one that was measured on so many rows.

    A few rows can show that the variance is larger than assumed, but not that it is smaller.
    """
    ratio = measured / assumed if n_rows > 1e-9 and assumed > 0 else 1
    return max(ratio, (n_rows * ratio + _TRUSTED_ROWS) / (n_rows + _TRUSTED_ROWS))


def _levels(
    is_positive: np.ndarray, risks: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each row's place among the distinct risks, highest first, and both classes' counts."""
    level = np.unique(-risks, return_inverse=True)[1]
    return (
        level,
        np.bincount(level, counts * is_positive),
        np.bincount(level, counts * ~is_positive),
    )
