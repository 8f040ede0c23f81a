"""The conditions that rule search may put on each feature."""

from itertools import combinations, pairwise
from math import inf, isfinite
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from pymoo_fuzzy.data.association import chi_squared, class_table
from pymoo_fuzzy.data.labels import label_names
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.partitions import Corners
from pymoo_fuzzy.fuzzy.rounding import roundest
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, Trapezoid, numeric_terms

# A band rises and then falls, so it must gain this much more than a ramp to be worth reading.
_BAND_WORTH = 0.5
# A class gets a band of its own where its central 90% holds under this share of all the weight.
_CONCENTRATED = 0.25
# No rule names a category with fewer rows, unless the whole table or every category is small.
_MIN_CATEGORY_ROWS = 10
# Beyond so many categories, groups are only formed if the classes differ at this level.
_FEW_CATEGORIES, _GROUP_LEVEL = 8, 1e-3
_MAX_GROUP_SIZES = 12


class Term(NamedTuple):
    """A condition, and its trapezoid on the scale of `Vocabulary.values`."""

    condition: AnyCondition
    corners: Corners
    #: The share of a rule's accuracy that counts if it has this term.
    worth: float = 1.0
    #: The squared z-score that forming the term from the classes would give it on noise.
    chance: float = 0.0


class Vocabulary(NamedTuple):
    """One feature's terms, and its training values on a scale on which they are trapezoids."""

    terms: list[Term]
    values: np.ndarray
    #: How many of the first terms run from low to high.
    n_ordered: int


def vocabulary(data: TrainingSet, feature: int, ranges: bool, ramps: bool) -> Vocabulary:
    """Return a feature's terms, other than "is missing". Labels that a user named are kept."""
    partition, values = data.partitions[feature], data.values[:, feature]
    if not partition.numeric:
        return _categories(data, feature, ranges)
    is_named = partition.trapezoids or partition.labels != label_names(len(partition.labels))
    if ramps and partition.peaks and not is_named:
        whole = is_whole(values)
        shapes = _ramps(partition.peaks, whole) + _class_bands(data, values, whole)
        terms = [
            Term(
                Trapezoid(feature, *shape),
                shape,
                _BAND_WORTH if shape[0] > -inf and shape[3] < inf else 1.0,
            )
            for shape in shapes
        ]
    else:
        label_sets = numeric_terms(len(partition.labels), ranges)
        terms = [
            Term(Condition(feature, labels), partition.corners(labels)) for labels in label_sets
        ]
    return Vocabulary(terms, values, len(terms))


def is_whole(values: np.ndarray) -> bool:
    """Whether all the known values are whole numbers."""
    return not (np.abs(values - np.rint(values)) > 0).any()


def _ramps(peaks: tuple[float, ...], whole: bool) -> list[Corners]:
    """Return ramps between any two rounded peaks, and bands, from the lowest to the highest."""
    gaps = [inf, *(right - left for left, right in pairwise(peaks)), inf]
    nearest = map(min, pairwise(gaps))
    knots = sorted(
        {roundest(peak, gap / 10, whole) for peak, gap in zip(peaks, nearest, strict=True)}
    )
    pairs = sorted(combinations(knots, 2), key=sum)
    narrow = [(a, b, b, d) for a, b, d in zip(knots, knots[1:], knots[2:], strict=False)]
    wide = list(zip(knots, knots[1:], knots[2:], knots[3:], strict=False))
    return [
        *((-inf, -inf, low, high) for low, high in pairs),
        *sorted(narrow + wide),
        *((low, high, inf, inf) for low, high in pairs),
    ]


def _class_bands(data: TrainingSet, values: np.ndarray, whole: bool) -> list[Corners]:
    """Return a band around each class that the labels are too coarse to single out."""
    if len(data.classes) * _CONCENTRATED < 1:
        return []
    order = values.argsort()[: np.count_nonzero(values == values)]
    ordered, mass = values[order], np.append(0, data.weights[order].cumsum())
    by_class = data.y[order].astype(np.uint8).argsort(kind="stable")
    sizes = np.bincount(data.y[order])
    sizes = sizes[sizes > 0]
    trimmed, ends = sizes // 20, sizes.cumsum()
    lows, highs = ordered[by_class[ends - sizes + trimmed]], ordered[by_class[ends - 1 - trimmed]]
    below, above = mass[ordered.searchsorted(lows)], mass[ordered.searchsorted(highs, "right")]
    bands = set()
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


def _categories(data: TrainingSet, feature: int, ranges: bool) -> Vocabulary:
    partition, codes = data.partitions[feature], data.values[:, feature]
    count, real = len(partition.labels), data.real.sample
    if count < 2:
        return Vocabulary([], np.where(codes >= 0, 0.0, np.nan), 0)
    table = class_table(
        real.values[:, feature], count, real.y, len(data.classes), real.evidence_counts
    )
    sizes = table.sum(axis=1)
    fewest = min(_MIN_CATEGORY_ROWS, sizes.sum() / 50, sizes.sum() / count / 2)
    common = sizes >= fewest
    order = np.arange(count)
    spans, worth, chance = list[tuple[int, int]](), 1.0, 0.0
    if ranges and partition.ordered:
        enough = (sizes.cumsum() >= fewest) & (sizes.sum() - sizes.cumsum() >= fewest)
        spans = _both_sides((np.flatnonzero(enough) + 1).tolist(), count)
    elif ranges and count > 2:
        order, cuts = _order_by_class(
            table * real.class_factors * real.class_sizes / real.effective_sizes, common
        )
        freedom = max(common.sum() - 1, 1) * (len(data.classes) - 1)
        statistic = float(chi_squared(table[common]))
        if count > _FEW_CATEGORIES and chdtrc(freedom, statistic) > _GROUP_LEVEL:
            cuts = [cut for cut in cuts if cut in (1, count - 1)]
        elif count > _FEW_CATEGORIES:
            # The best split of noise into two groups explains 2/π of its variance.
            worth, chance = 1 - freedom / statistic, 2 / np.pi * (common.sum() - _FEW_CATEGORIES)
        spans = _both_sides(cuts, count)
    # Of ordered categories, one from the middle would be a bump.
    singles = (
        []
        if spans and partition.ordered
        else [(at, at + 1) for at in np.flatnonzero(common[order]).tolist()]
    )
    terms, picking = [], 2 * np.log(max(count / _FEW_CATEGORIES, 1))
    for start, stop in dict.fromkeys([*spans, *singles]):
        condition = Condition(feature, tuple(sorted(order[start:stop].tolist())))
        rise = (start - 1.0, float(start)) if start else (-inf, -inf)
        fall = (stop - 1.0, float(stop)) if stop < count else (inf, inf)
        is_group = 1 < stop - start < count - 1
        terms.append(
            Term(condition, (*rise, *fall), *((worth, chance) if is_group else (1.0, picking)))
        )
    places = np.append(order.argsort(), np.nan)
    return Vocabulary(terms, places[np.where(codes >= 0, codes, -1).astype(np.int64)], len(spans))


def _both_sides(cuts: list[int], count: int) -> list[tuple[int, int]]:
    return [(0, cut) for cut in cuts] + [(cut, count) for cut in cuts]


def _order_by_class(table: np.ndarray, common: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Order categories so that neighbours have like classes, and return where to cut that order.

    Rare categories go in the middle, and the shorter side of a cut, which is the one that a rule
    names, holds none of them.
    """
    count, sizes = len(table), table.sum(axis=1, keepdims=True)
    profiles = (table - sizes * table.sum(axis=0) / table.sum()) / (sizes + 10)
    direction = np.linalg.svd(profiles * np.sqrt(sizes), full_matrices=False)[2][0].round(6)
    direction *= np.sign(direction[np.abs(direction).argmax()])
    order = np.argsort((profiles @ direction).round(9) * common, kind="stable")
    rare_before = np.cumsum(~common[order]).tolist()
    cuts = [
        cut
        for cut in range(1, count)
        if (2 * cut > count or not rare_before[cut - 1])
        and (2 * cut < count or rare_before[cut - 1] == rare_before[-1])
    ]
    if len(cuts) > 2 * _MAX_GROUP_SIZES:
        spread = cuts[:: len(cuts) // _MAX_GROUP_SIZES]
        below = np.cumsum(sizes[order, 0])[np.array(cuts) - 1]
        surplus = np.cumsum((profiles @ direction * (sizes[:, 0] + 10))[order])[np.array(cuts) - 1]
        best = cuts[int(np.argmax(surplus**2 / (below * (sizes.sum() - below))))]
        cuts = sorted({*cuts[:3], *spread, best, *cuts[-3:]})
    return order, cuts
