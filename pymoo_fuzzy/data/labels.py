"""Place each feature's labels from the training rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer, check_option
from pymoo_fuzzy._utils.text import digits_apart, number_text
from pymoo_fuzzy.fuzzy.memberships import SHAPES, Membership, Trapezoidal, as_membership
from pymoo_fuzzy.fuzzy.partitions import MIN_GAP, NumericPartition
from pymoo_fuzzy.limits import MAX_LABELS

FeatureLabels = int | Sequence[str] | Mapping[str, Any]
Domains = Mapping[str, Sequence[float]] | Sequence[Sequence[float] | None] | np.ndarray | None

_NAMES = {
    2: ("Low", "High"),
    3: ("Low", "Medium", "High"),
    4: ("Very low", "Low", "High", "Very high"),
    5: ("Very low", "Low", "Medium", "High", "Very high"),
    6: ("Very low", "Low", "Fairly low", "Fairly high", "High", "Very high"),
    7: ("Very low", "Low", "Fairly low", "Medium", "Fairly high", "High", "Very high"),
}
# The share of the weight that lies beyond each outer peak.
_TAIL = 0.04
# No one value counts for more than this share of the weight.
_MAX_SPIKE = 0.25
# Inner peaks move this share of the way from their quantiles to even spacing, but by at most so
# many times the distance to the nearest other quantile.
_PULL, _MAX_PULL = 0.15, 1.5
# A value this many times the central span away from it is an outlier, even to "uniform".
_OUTLIER_SPANS = 10


@dataclass(frozen=True)
class Labels:
    """How numeric features are cut into labels.

    Parameters
    ----------
    count : int, optional
        The number of labels of each feature that `features` does not name. By default there are
        five, and ramps get knots of their own, whose number grows with the rows.
    features : mapping
        For a feature's name: a number of labels, their names from low to high, or a mapping
        from each name to its peak or its shape. A shape is the four corners of a trapezoid, a
        function from an array of values to their degrees, or a `Membership`. An outer trapezoid
        whose outer side is vertical or infinite stays at 1 beyond it.
    spacing : {"adaptive", "uniform"}
        "adaptive" puts the peaks near class-weighted quantiles, and gives a feature with few
        different values one label for each. "uniform" spreads them evenly over the range,
        leaving out only gross outliers.
    domains : mapping or sequence, optional
        A `(low, high)` over which to spread the peaks evenly: by feature name, or one for each
        feature with None where the data is to decide.
    shape : {"trapezoid", "gaussian"} or subclass of Membership
        The shape of the labels that are placed by their peaks. Learned rules use any but the
        first as they are, in place of ramps.

    Examples
    --------
    >>> labels = Labels(3, {"age": {"young": 25, "old": 65}, "debt": ["small", "large"]})
    """

    count: int | None = None
    features: Mapping[str, FeatureLabels] = field(default_factory=dict)
    spacing: str = "adaptive"
    domains: Domains = None
    shape: str | type[Membership] = "trapezoid"

    def __post_init__(self) -> None:
        if self.count is not None:
            check_integer("The number of labels", self.count, 2, MAX_LABELS)
        if not (isinstance(self.shape, type) and issubclass(self.shape, Membership)):
            check_option("shape", self.shape, SHAPES)
        check_option("spacing", self.spacing, ("adaptive", "uniform"))

    def leaves_open(self, name: str) -> bool:
        """Whether nothing is said of a feature's peaks, so that ramps need not run between them."""
        says_nothing = self.count is None and self.domains is None and self.spacing == "adaptive"
        return says_nothing and name not in self.features

    def domains_of(self, names: Sequence[str]) -> list[Any]:
        """Return each feature's domain, or None."""
        if self.domains is None or isinstance(self.domains, Mapping):
            if unknown := [name for name in self.domains or () if name not in names]:
                raise ValueError(f"domains names {unknown}, which are not columns of X.")
            return [(self.domains or {}).get(name) for name in names]
        if len(self.domains) != len(names):
            raise ValueError(f"There are {len(names)} features but {len(self.domains)} domains.")
        return list(self.domains)

    def partition(
        self, name: str, values: np.ndarray, weights: np.ndarray, domain: Any = None
    ) -> NumericPartition:
        """Return one feature's labels, from its training values and their weights."""
        wish = self.features.get(name, self.count or 5)
        if isinstance(wish, Mapping):
            are_peaks = {isinstance(shape, Real) for shape in wish.values()}
            if len(are_peaks) > 1:
                raise ValueError(f"Give the labels of {name!r} all as peaks, or all as shapes.")
            if False in are_peaks:
                return _experts_partition(name, wish, values)
            return self._with_shapes(NumericPartition(name, tuple(wish), tuple(wish.values())))
        count = len(wish) if isinstance(wish, Sequence) else wish
        check_integer(f"The number of labels of {name!r}", count, 2, MAX_LABELS)
        if domain is not None and (np.shape(domain) != (2,) or not domain[0] <= domain[1]):
            raise ValueError(f"The domain of {name!r} must be (low, high); got {domain!r}.")
        if domain is not None and _far_apart(*domain):
            peaks = _evenly(domain[0], domain[1], count)
        elif not (peaks := self._peaks(values, weights, count, name not in self.features)):
            return NumericPartition(name, (), ())
        names = tuple(wish) if isinstance(wish, Sequence) else label_names(len(peaks))
        if len(peaks) == 2 and name not in self.features and _holds_only(values, peaks):
            names = tuple(number_text(peak, digits_apart(peaks[0], peaks[1], 7)) for peak in peaks)
            return NumericPartition(name, names, tuple(peaks))
        return self._with_shapes(NumericPartition(name, names, tuple(peaks)))

    def _with_shapes(self, partition: NumericPartition) -> NumericPartition:
        kind = SHAPES[self.shape] if isinstance(self.shape, str) else self.shape
        if kind is Trapezoidal:
            return partition
        peaks = -np.inf, *partition.peaks, np.inf
        return replace(partition, shapes=tuple(map(kind.between, peaks, peaks[1:], peaks[2:])))

    def _peaks(
        self, values: np.ndarray, weights: np.ndarray, count: int, may_use_fewer: bool
    ) -> list[float]:
        order = values.argsort()[: np.count_nonzero(values == values)]
        ordered, mass = values[order], weights[order].cumsum()
        if not len(order) or not _far_apart(ordered[0], ordered[-1]):
            return []
        if self.spacing == "uniform":
            return _evenly(*_range_without_outliers(ordered, mass), count)
        return _adaptive_peaks(ordered, mass, count, may_use_fewer)


def _holds_only(values: np.ndarray, peaks: Sequence[float]) -> bool:
    """Whether a column has just these two values, which then read better than Low and High."""
    return bool(((values == peaks[0]) | (values == peaks[1]) | np.isnan(values)).all())


def label_names(count: int) -> tuple[str, ...]:
    """Return the usual names of `count` labels, from low to high."""
    return _NAMES.get(count) or tuple(f"Level {level}" for level in range(1, count + 1))


def _experts_partition(name: str, given: Mapping[str, Any], values: np.ndarray) -> NumericPartition:
    shapes = [as_membership(shape, name) for shape in given.values()]
    for place, side in ((0, -1), (-1, 1)):
        shape = shapes[place]
        if isinstance(shape, Trapezoidal) and len(set(shape.corners[side + 1 : side + 3])) == 1:
            shapes[place] = shape.opened(side)
    known = values[~np.isnan(values)]
    grid = np.quantile(known, np.linspace(0.01, 0.99, 99)) if len(known) else np.zeros(1)
    peaks = [_peak(shape, grid) for shape in shapes]
    is_curved = not all(isinstance(shape, Trapezoidal) for shape in shapes)
    if is_curved and not all(map(_far_apart, peaks, peaks[1:])):
        # Their peaks only set the size of a shift and the range of a plot.
        peaks = _evenly(grid[0], max(grid[-1], grid[0] + abs(grid[0]) * 1e-3 + 1e-9), len(shapes))
    return NumericPartition(name, tuple(given), tuple(peaks), shapes=tuple(shapes))


def _peak(shape: Membership, grid: np.ndarray) -> float:
    """Return the middle of a label's core, or the one end that the core has."""
    if isinstance(shape, Trapezoidal):
        return float(np.mean([end for end in shape.corners[1:3] if np.isfinite(end)]))
    degrees = shape.degrees(grid)
    return float(np.median(grid[degrees >= 0.9 * degrees.max()]))


def _adaptive_peaks(
    ordered: np.ndarray, mass: np.ndarray, count: int, may_use_fewer: bool
) -> list[float]:
    steps = np.flatnonzero(ordered[1:] != ordered[:-1])
    if may_use_fewer and len(steps) < count:
        distinct = [ordered[0], *ordered[steps + 1]]
        if all(map(_far_apart, distinct, distinct[1:])):
            return distinct
    ordered, mass = _without_spike(ordered, mass, np.append(steps, len(ordered) - 1), count)
    quantiles = _quantiles(ordered, mass, np.linspace(_TAIL, 1 - _TAIL, count))
    low, high = quantiles[0], quantiles[-1]
    if not _far_apart(low, high):
        return _evenly(ordered[0], ordered[-1], count)
    # A little towards even spacing, which keeps peaks apart; but a far tail must not drag them.
    pull, gaps = _PULL * (np.array(_evenly(low, high, count)) - quantiles), np.diff(quantiles)
    gaps = np.where(gaps > 0, gaps, np.inf)
    reach = _MAX_PULL * np.minimum(np.append(gaps, 0), np.append(0, gaps))
    peaks = sorted((quantiles + np.clip(pull, -reach, reach)).tolist())
    return peaks if all(map(_far_apart, peaks, peaks[1:])) else _evenly(low, high, count)


def _without_spike(
    ordered: np.ndarray, mass: np.ndarray, ends: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Lighten a very common value, such as an amount of 0, which would take most of the peaks."""
    shares = np.diff(mass[ends], prepend=0) / mass[-1]
    spike = shares.argmax()
    if shares[spike] <= _MAX_SPIKE or len(ends) < count:
        return ordered, mass
    shares[spike] = (1 - shares[spike]) * _MAX_SPIKE / (1 - _MAX_SPIKE)
    # Twice each, since `_quantiles` passes over the first and the last entry.
    return np.repeat(ordered[ends], 2), np.repeat(shares, 2).cumsum()


def _range_without_outliers(ordered: np.ndarray, mass: np.ndarray) -> tuple[float, float]:
    low, high = _quantiles(ordered, mass, np.array([_TAIL, 1 - _TAIL]))
    if not _far_apart(low, high):
        return ordered[0], ordered[-1]
    reach = _OUTLIER_SPANS * (high - low)
    first, end = ordered.searchsorted(low - reach), ordered.searchsorted(high + reach, "right")
    return ordered[first], ordered[end - 1]


def _quantiles(ordered: np.ndarray, mass: np.ndarray, levels: np.ndarray) -> np.ndarray:
    places = mass.searchsorted(levels * mass[-1] * (1 + 1e-9))
    # One row never sets a quantile alone: in a tiny class, that row may be the outlier.
    inner = 1 if len(ordered) > 10 else 0
    return ordered[np.minimum(np.maximum(places, inner), len(ordered) - 1 - inner)]


def _evenly(low: float, high: float, count: int) -> list[float]:
    step = (high - low) / (count - 1)
    return [*(low + step * index for index in range(count - 1)), high]


def _far_apart(low: float, high: float) -> bool:
    """Whether there is room for labels between two values, beyond rounding noise."""
    return bool(high - low > max(1e-12 * max(abs(low), abs(high)), 1e6 * MIN_GAP))
