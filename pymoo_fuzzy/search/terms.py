"""The conditions that a rule may put on one feature, and what each costs.

A cost is about the deviance that noise gains from choosing that condition among its like.
"""

from functools import lru_cache
from itertools import combinations
from math import inf, log
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.association import class_table
from pymoo_fuzzy.data.labels import label_names
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, Trapezoid, numeric_terms
from pymoo_fuzzy.search.knots import class_bands, is_whole, knots_at_peaks, quantile_knots

# How much of the choice of a ramp's place counts, beside that of its steepness.
_PLACE_COST = 0.25
# A band bears the costs of this many ramps, in full even on few rows, where it mostly fits chance.
_BAND_COST = 4
# The best cut of noise into two groups explains 2/π of its variance, and a little more by luck.
_COST_PER_CATEGORY = 0.7
# No rule names a category with fewer rows, unless the whole table or every category is small.
_MIN_CATEGORY_ROWS = 10
# The most cuts of one order of categories.
_MAX_CUTS = 24


class Terms(NamedTuple):
    """One feature's terms: first ramps and bands, and then `named` conditions."""

    feature: int
    #: The corners of the ramps and bands, of shape (n, 4).
    corners: np.ndarray
    named: list[AnyCondition]
    costs: np.ndarray
    #: How many of the first terms run from low to high.
    n_ordered: int = 0

    def condition(self, index: int) -> AnyCondition:
        """Return one of the terms as a condition."""
        if index < len(self.corners):
            return Trapezoid(self.feature, *self.corners[index].tolist())
        return self.named[index - len(self.corners)]

    def index_of(self, condition: AnyCondition) -> int | None:
        """Return where a condition is among the terms, if it is."""
        if condition in self.named:
            return len(self.corners) + self.named.index(condition)
        if isinstance(condition, Trapezoid):
            return next(
                iter(np.flatnonzero((self.corners == condition[1:]).all(axis=1)).tolist()), None
            )
        return None

    def with_condition(self, condition: AnyCondition, cost: float = 0.0) -> "Terms":
        """Return the terms with one more, unless it is among them."""
        if self.index_of(condition) is not None:
            return self
        return self._replace(named=[*self.named, condition], costs=np.append(self.costs, cost))


def no_terms(feature: int) -> Terms:
    """Return the terms of a feature that tells nothing."""
    return Terms(feature, np.empty((0, 4)), [], np.empty(0))


def chosen_terms(feature: int, conditions: list[AnyCondition]) -> Terms:
    """Return the terms of a feature whose conditions the user chose."""
    costs = np.full(len(conditions), log(max(len(conditions) - 1, 1)))
    return Terms(feature, np.empty((0, 4)), conditions, costs)


def feature_terms(data: TrainingSet, feature: int, ranges: bool, ramps: bool) -> Terms:
    """Return a feature's terms. Labels that a user named are kept in place of ramps."""
    partition, column = data.partitions[feature], data.values[:, feature]
    if len(partition.labels) < 2 or not np.fmin.reduce(column) < np.fmax.reduce(column):
        terms = no_terms(feature)
    elif not partition.numeric:
        terms = _category_terms(data, feature, ranges)
    elif ramps and not partition.shapes and partition.labels == label_names(len(partition.labels)):
        terms = _ramp_terms(data, feature, partition)
    else:
        label_sets = filter(partition.accepts, numeric_terms(len(partition.labels), ranges))
        named = [Condition(feature, labels) for labels in label_sets]
        costs = np.full(len(named), log(len(partition.labels) - 1))
        terms = Terms(feature, np.empty((0, 4)), list(named), costs, len(named))
    is_telling = feature in data.informative_gaps
    return terms.with_condition(Condition(feature, ())) if is_telling else terms


def _ramp_terms(data: TrainingSet, feature: int, partition: NumericPartition) -> Terms:
    column = data.values[:, feature]
    if data.labels is None or data.labels.leaves_open(partition.name):
        knots = quantile_knots(data.real, feature)
    else:
        knots = knots_at_peaks(partition.peaks, is_whole(column))
    places, costs = _ramp_places(len(knots), data.likelihood.cost_share)
    corners, bands = np.array([-inf, *knots, inf])[places], class_bands(data, column)
    if bands:
        corners, costs = np.vstack([corners, bands]), np.append(costs, np.zeros(len(bands)))
    return Terms(feature, corners, [], costs, len(places))


@lru_cache(maxsize=64)
def _ramp_places(n_knots: int, cost_share: float) -> tuple[np.ndarray, np.ndarray]:
    """Return falling ramps, bands and rising ramps, as places among -inf, the knots and inf."""
    top, pairs = n_knots + 1, sorted(combinations(range(1, n_knots + 1), 2), key=sum)

    def cost(n_gaps: int) -> float:
        return log((n_knots - 1) / n_gaps) + _PLACE_COST * log(n_knots - 1)

    bands = [
        (
            (a, a + slope, a + slope + core, a + 2 * slope + core),
            _BAND_COST * cost(slope) / cost_share,
        )
        for slope in (1, 2)
        for core in (0, slope, 3 * slope)
        for a in range(1, top - 2 * slope - core)
    ]
    terms = [
        *(((0, 0, low, high), cost(high - low)) for low, high in pairs),
        *sorted(bands, key=lambda band: sum(band[0])),
        *(((low, high, top, top), cost(high - low)) for low, high in pairs),
    ]
    places = np.array([corners for corners, _ in terms], np.int64).reshape(-1, 4)
    return places, np.array([cost for _, cost in terms])


def _category_terms(data: TrainingSet, feature: int, ranges: bool) -> Terms:
    partition, real = data.partitions[feature], data.real
    count = len(partition.labels)
    table = class_table(
        real.values[:, feature], count, real.y, len(real.classes), real.evidence_counts
    )
    sizes = table.sum(axis=1)
    fewest = min(_MIN_CATEGORY_ROWS, sizes.sum() / 50, sizes.sum() / count / 2)
    common = np.flatnonzero(sizes >= fewest)
    costs: dict[tuple[int, ...], float] = {}
    if ranges and partition.ordered:
        # One category from the middle would be a bump, so only the two ends are offered.
        below = sizes.cumsum()
        cuts = (np.flatnonzero(np.minimum(below, below[-1] - below) >= fewest) + 1).tolist()
        spans = [range(cut) for cut in cuts] + [range(cut, count) for cut in cuts]
        costs = {tuple(span): log(count - 1) for span in spans}
    n_ordered = len(costs)
    if not costs:
        grouping = _COST_PER_CATEGORY * max(len(common) - 2, 0)
        picking = min(2 * log(count / 2), grouping)
        if ranges:
            for group in _groups(table, common):
                cost = picking if len(group) == 1 else grouping
                costs[tuple(group.tolist())] = cost
                costs[tuple(np.delete(np.arange(count), group).tolist())] = cost
        costs |= {(code,): picking for code in common.tolist()}
    named: list[AnyCondition] = [Condition(feature, codes) for codes in costs]
    return Terms(feature, np.empty((0, 4)), named, np.array(list(costs.values())), n_ordered)


def _groups(table: np.ndarray, common: np.ndarray) -> list[np.ndarray]:
    """Return groups of categories that are richest, or poorest, in one class.

    A group is the smaller side of a cut, which is the one that a rule names.
    """
    sizes = table[common].sum(axis=1, keepdims=True)
    surplus = table[common] - sizes * table.sum(axis=0) / table.sum()
    largest = len(common) // 2 if len(common) == len(table) else len(common) - 1
    lengths = np.geomspace(1, max(largest, 1), _MAX_CUTS * 2 // table.shape[1] + 1)
    groups = []
    for column in surplus.T:
        order = np.argsort(-(column / (sizes[:, 0] + _MIN_CATEGORY_ROWS)).round(9), kind="stable")
        below = sizes[order, 0].cumsum()[:largest]
        gains = column[order].cumsum()[:largest] ** 2 / (below * (table.sum() - below))
        cuts = {*np.rint(lengths).astype(int).tolist(), int(gains.argmax()) + 1} if largest else ()
        groups += [np.sort(common[order[:cut]]) for cut in sorted(cuts)]
    return groups
