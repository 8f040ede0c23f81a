"""Interval-valued fuzzy sets, and two ways to build them from ordinary ones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.connectives import conjunction, disjunction
from pymoo_fuzzy.fuzzy.sets import FuzzySet, common_universe, interpolate


class Interval(NamedTuple):
    """A closed interval, or a batch of them."""

    lower: np.ndarray
    upper: np.ndarray

    @property
    def midpoint(self) -> np.ndarray:
        """The centre of each interval."""
        return (self.lower + self.upper) / 2


@dataclass(frozen=True, eq=False)
class IntervalSet:
    """A set, or a batch of sets, in which each point's membership is an interval.

    Parameters
    ----------
    universe : ndarray of shape (n_points,)
        At least two points, in increasing order.
    lower, upper : ndarray of shape (..., n_points)
        The bounds of each membership, with 0 ≤ lower ≤ upper ≤ 1. They broadcast against
        each other, and leading axes make a batch of sets.
    """

    universe: np.ndarray
    lower: np.ndarray
    upper: np.ndarray

    def __post_init__(self) -> None:
        lower, upper = FuzzySet(self.universe, self.lower), FuzzySet(self.universe, self.upper)
        if np.any(lower.degrees > upper.degrees):
            raise ValueError("The lower degrees must not exceed the upper degrees.")
        shape = np.broadcast_shapes(lower.degrees.shape, upper.degrees.shape)
        object.__setattr__(self, "universe", lower.universe)
        object.__setattr__(self, "lower", np.broadcast_to(lower.degrees, shape))
        object.__setattr__(self, "upper", np.broadcast_to(upper.degrees, shape))

    def complement(self) -> "IntervalSet":
        """Return the set with memberships [1 − upper, 1 − lower]."""
        return IntervalSet(self.universe, 1 - self.upper, 1 - self.lower)

    def union(self, other: "AnySet", t_conorm: str = "maximum") -> "IntervalSet":
        """Return the union, bound by bound; `t_conorm` is as in `FuzzySet.union`."""
        a, b = as_interval_sets(self, other)
        lower = disjunction(a.lower, b.lower, t_conorm)
        return IntervalSet(a.universe, lower, disjunction(a.upper, b.upper, t_conorm))

    def intersection(self, other: "AnySet", t_norm: str = "minimum") -> "IntervalSet":
        """Return the intersection, bound by bound; `t_norm` is as in `FuzzySet.intersection`."""
        a, b = as_interval_sets(self, other)
        lower = conjunction(a.lower, b.lower, t_norm)
        return IntervalSet(a.universe, lower, conjunction(a.upper, b.upper, t_norm))

    def centroid(self) -> Interval:
        """Return the Karnik–Mendel centroid of each set.

        Returns
        -------
        Interval
            The least and the greatest centroid of any fuzzy set between the two bounds.
            An empty set could be anywhere, so it gets the whole universe.
        """
        least = _least_centroid(self.universe, self.lower, self.upper)
        mirrored = -self.universe[::-1], self.lower[..., ::-1], self.upper[..., ::-1]
        # The two ends are summed in opposite orders, so rounding alone could swap them.
        return Interval(least, np.maximum(least, -_least_centroid(*mirrored)))


AnySet = FuzzySet | IntervalSet


def as_interval_sets(a: AnySet, b: AnySet) -> tuple[IntervalSet, IntervalSet]:
    """Return two sets of one universe as interval-valued sets; a FuzzySet has equal bounds."""
    common_universe(a.universe, b.universe)
    a, b = (
        IntervalSet(s.universe, s.degrees, s.degrees) if isinstance(s, FuzzySet) else s
        for s in (a, b)
    )
    return a, b


def widen(fuzzy_set: FuzzySet, width: float = 0.5) -> IntervalSet:
    """Build an interval-valued set by stretching a set's slopes.

    Parameters
    ----------
    fuzzy_set : FuzzySet
        The lower bound. It is read as straight between grid points, so the result is exact
        when its corners lie on the grid, and a vertical edge is a slope one step long.
    width : float
        The upper bound has the same core (the stretch where the set is highest) and slopes
        1 + `width` times as long. A shoulder that reaches the edge of the universe stays.
    """
    if not 0 <= width < np.inf:
        raise ValueError(f"width must be finite and at least 0; got {width}.")
    x, lower = fuzzy_set.universe, fuzzy_set.degrees
    # The tolerance keeps both of the points that a symmetric peak falls between.
    core = extent(x, lower >= lower.max(axis=-1, keepdims=True) * (1 - 1e-9))
    nearest_in_core = np.clip(x, core.lower[..., None], core.upper[..., None])
    stretched = interpolate(x, lower, x + (nearest_in_core - x) * (width / (1 + width)))
    return IntervalSet(x, lower, np.clip(stretched, lower, 1))


def tizhoosh(fuzzy_set: FuzzySet, alpha: float) -> IntervalSet:
    """Build the interval-valued set [μ^alpha, μ^(1/alpha)], where `alpha` is at least 1."""
    if not 1 <= alpha < np.inf:
        raise ValueError(f"alpha must be finite and at least 1; got {alpha}.")
    degrees = fuzzy_set.degrees
    return IntervalSet(fuzzy_set.universe, degrees**alpha, degrees ** (1 / alpha))


def extent(universe: np.ndarray, mask: np.ndarray) -> Interval:
    """Return the first and last point of each mask; an empty mask gets the whole universe."""
    first, from_end = mask.argmax(axis=-1), mask[..., ::-1].argmax(axis=-1)
    return Interval(universe[first], universe[-1 - from_end])


def _least_centroid(x: np.ndarray, lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Try every switch point at once: upper degrees up to it, and lower degrees after it."""

    def total(before: np.ndarray, after: np.ndarray) -> np.ndarray:
        sums = before.cumsum(axis=-1)
        sums[..., :-1] += after[..., :0:-1].cumsum(axis=-1)[..., ::-1]
        return sums

    mass, moment = total(upper, lower), total(x * upper, x * lower)
    has_mass = mass > np.finfo(float).tiny
    centroids = np.divide(moment, mass, out=np.full(mass.shape, np.inf), where=has_mass)
    return np.where(has_mass.any(axis=-1), centroids.min(axis=-1), x[0])[()]
