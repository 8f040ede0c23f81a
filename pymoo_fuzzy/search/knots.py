"""The round numbers between which a numeric feature's ramps and bands run."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, isfinite

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Corners
from pymoo_fuzzy.fuzzy.partitions import MIN_GAP
from pymoo_fuzzy.fuzzy.rounding import roundest

# A feature has 0.8 √m knots within these limits. More would only fit noise, and slow the scan.
_KNOTS_PER_ROOT, _MIN_KNOTS, _MAX_KNOTS = 0.8, 5, 10
# The share of the class-balanced weight that lies beyond each outer knot.
_TAIL = 0.02
# Rounding moves a knot by at most this share of the way to the next.
_ROUNDING = 0.1
# A class gets a band of its own where its central 90% holds under this share of all the weight.
_CONCENTRATED = 0.25


def is_whole(values: np.ndarray) -> bool:
    """Whether all the known values are whole numbers."""
    return not (np.abs(values - np.rint(values)) > 0).any()


def quantile_knots(data: TrainingSet, feature: int) -> list[float]:
    """Return knots at class-balanced quantiles, or at each value of a feature that has few."""
    count = min(max(round(_KNOTS_PER_ROOT * data.likelihood.root), _MIN_KNOTS), _MAX_KNOTS)
    column = data.values[:, feature]
    order = column.argsort()[: np.count_nonzero(column == column)]
    ordered = column[order]
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    values = ordered[starts]
    if len(values) > count:
        mass = np.add.reduceat(data.balanced_counts[order], starts)
        # A very common value, such as an amount of 0, holds at most two knots' share.
        mass = np.minimum(mass, (mass.sum() - mass.max()) * 2 / (count - 2)).cumsum()
        levels = _TAIL + (1 - 2 * _TAIL) * np.arange(count) / (count - 1)
        values = values[mass.searchsorted(levels * mass[-1] * (1 + 1e-9))]
    return knots_at_peaks(sorted(set(values.tolist())), is_whole(ordered))


def knots_at_peaks(peaks: Sequence[float], whole: bool) -> list[float]:
    """Return the roundest number near each peak."""
    gaps = [inf, *(right - left for left, right in pairwise(peaks)), inf]
    nearest = zip(peaks, map(min, pairwise(gaps)), strict=True)
    usable = [(peak, gap) for peak, gap in nearest if max(1e-12 * abs(peak), MIN_GAP) < gap < inf]
    return sorted({roundest(peak, gap * _ROUNDING, whole) for peak, gap in usable})


def class_bands(data: TrainingSet, values: np.ndarray) -> list[Corners]:
    """Return a band around each class that the knots are too coarse to single out."""
    if len(data.classes) * _CONCENTRATED < 1:
        return []
    order = values.argsort()[: np.count_nonzero(values == values)]
    ordered, mass = values[order], np.append(0, data.balanced_counts[order].cumsum())
    by_class = data.y[order].astype(np.uint8).argsort(kind="stable")
    sizes = np.bincount(data.y[order])
    sizes = sizes[sizes > 0]
    trimmed, ends = sizes // 20, sizes.cumsum()
    lows, highs = ordered[by_class[ends - sizes + trimmed]], ordered[by_class[ends - 1 - trimmed]]
    below, above = mass[ordered.searchsorted(lows)], mass[ordered.searchsorted(highs, "right")]
    bands, whole = set(), is_whole(values)
    for k in np.flatnonzero((above - below < _CONCENTRATED * mass[-1]) & (sizes >= 10)):
        slope = (highs[k] - lows[k]) / 4 or np.abs(ordered - lows[k])[ordered != lows[k]].min()
        slope = max(float(slope), 1.0 * whole)
        a, b, c, d = (
            roundest(float(corner), slope / 4, whole)
            for corner in (lows[k] - slope, lows[k], highs[k], highs[k] + slope)
        )
        # The outermost classes stay fully true beyond the training range.
        rise, fall = (
            (a, b) if a > ordered[0] else (-inf, -inf),
            (c, d) if d < ordered[-1] else (inf, inf),
        )
        if a < b <= c < d and (isfinite(rise[0]) or isfinite(fall[0])):
            bands.add((*rise, *fall))
    return sorted(bands)
