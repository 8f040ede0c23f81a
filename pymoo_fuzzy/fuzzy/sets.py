"""Fuzzy sets sampled on a grid, one at a time or in batches."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from pymoo_fuzzy.fuzzy.connectives import conjunction, disjunction


@dataclass(frozen=True, eq=False)
class FuzzySet:
    """A fuzzy set, or a batch of them, on a finite universe.

    Parameters
    ----------
    universe : ndarray of shape (n_points,)
        At least two points, in increasing order.
    degrees : ndarray of shape (..., n_points)
        The membership of each point, in [0, 1]. Leading axes make a batch of sets, and
        every operation broadcasts over them.

    Examples
    --------
    >>> warm = triangular([10, 15, 20, 25, 30], 10, 20, 30)
    >>> warm.complement().degrees
    array([1. , 0.5, 0. , 0.5, 1. ])
    >>> warm.universe[warm.alpha_cut(0.5)]
    array([15., 20., 25.])
    """

    universe: np.ndarray
    degrees: np.ndarray

    def __post_init__(self) -> None:
        universe, degrees = _grid(self.universe), np.array(self.degrees, dtype=float)
        if degrees.shape[-1:] != universe.shape:
            raise ValueError(
                f"Degrees of shape {degrees.shape} do not fit a universe of {len(universe)} points."
            )
        if not np.all((degrees >= 0) & (degrees <= 1)):
            raise ValueError("Degrees must lie between 0 and 1.")
        for name, array in ("universe", universe), ("degrees", degrees):
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    def complement(self) -> "FuzzySet":
        """Return the set with degrees 1 − μ."""
        return FuzzySet(self.universe, 1 - self.degrees)

    def union(self, other: "FuzzySet", t_conorm: str = "maximum") -> "FuzzySet":
        """Return the union under "maximum", "probabilistic_sum" or "lukasiewicz"."""
        universe = common_universe(self.universe, other.universe)
        return FuzzySet(universe, disjunction(self.degrees, other.degrees, t_conorm))

    def intersection(self, other: "FuzzySet", t_norm: str = "minimum") -> "FuzzySet":
        """Return the intersection under "minimum", "product" or "lukasiewicz"."""
        universe = common_universe(self.universe, other.universe)
        return FuzzySet(universe, conjunction(self.degrees, other.degrees, t_norm))

    def alpha_cut(self, alpha: float) -> np.ndarray:
        """Return a mask of the points whose degree is at least `alpha`."""
        if not 0 <= alpha <= 1:
            raise ValueError(f"alpha must lie between 0 and 1; got {alpha}.")
        return self.degrees >= alpha

    def support(self) -> np.ndarray:
        """Return a mask of the points whose degree is above 0."""
        return self.degrees > 0

    def height(self) -> np.ndarray:
        """Return the largest degree of each set."""
        return self.degrees.max(axis=-1)

    def cardinality(self) -> np.ndarray:
        """Return the sum of the degrees of each set."""
        return self.degrees.sum(axis=-1)


def triangular(universe: ArrayLike, left: ArrayLike, peak: ArrayLike, right: ArrayLike) -> FuzzySet:
    """Return the set that rises from `left` to 1 at `peak` and falls until `right`.

    As for every shape, the parameters after `universe` broadcast into a batch.
    """
    return trapezoidal(universe, left, peak, peak, right)


def trapezoidal(
    universe: ArrayLike,
    left: ArrayLike,
    core_left: ArrayLike,
    core_right: ArrayLike,
    right: ArrayLike,
) -> FuzzySet:
    """Return the set that rises from `left`, is 1 on its core, and falls until `right`.

    A foot that equals its end of the core makes a vertical edge.
    """
    grid = _grid(universe)
    corners = [_parameter("Corners", corner) for corner in (left, core_left, core_right, right)]
    if any(np.any(first > second) for first, second in pairwise(corners)):
        raise ValueError("Corners must be in order from left to right.")
    a, b, c, d = corners
    return FuzzySet(grid, np.minimum(_ramp(grid, a, b), _ramp(-grid, -d, -c)))


def gaussian(universe: ArrayLike, mean: ArrayLike, spread: ArrayLike) -> FuzzySet:
    """Return the set exp(−((x − mean) / spread)² / 2): `spread` is a standard deviation."""
    grid = _grid(universe)
    return FuzzySet(grid, np.exp(-0.5 * _spreads_away(grid, mean, spread) ** 2))


def exponential(universe: ArrayLike, mean: ArrayLike, spread: ArrayLike) -> FuzzySet:
    """Return the set exp(−|x − mean| / spread)."""
    grid = _grid(universe)
    return FuzzySet(grid, np.exp(-_spreads_away(grid, mean, spread)))


def singleton(universe: ArrayLike, value: ArrayLike) -> FuzzySet:
    """Return the set that is 1 at the point nearest to `value` (the lower on a tie), else 0."""
    grid = _grid(universe)
    nearest = np.searchsorted((grid[:-1] + grid[1:]) / 2, _parameter("value", value))
    return FuzzySet(grid, np.arange(len(grid)) == nearest)


def common_universe(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return the universe that two sets share, or raise ValueError."""
    if not np.array_equal(first, second):
        raise ValueError("The two sets must have the same universe.")
    return first


def interpolate(universe: np.ndarray, degrees: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Read a batch of degrees at a batch of points, along straight lines between grid points.

    Beyond either end of the universe the degrees fall to 0 within one grid step.
    """
    padded_grid = np.pad(universe, 1, mode="reflect", reflect_type="odd")
    position = np.interp(points, padded_grid, np.arange(len(padded_grid)))
    position, degrees = np.broadcast_arrays(position, degrees)
    padded = np.pad(degrees, [(0, 0)] * (degrees.ndim - 1) + [(1, 2)])
    index = position.astype(np.intp)
    before, after = (np.take_along_axis(padded, index + step, axis=-1) for step in (0, 1))
    return before + (position - index) * (after - before)


def _grid(universe: ArrayLike) -> np.ndarray:
    grid = np.array(universe, dtype=float)
    if grid.ndim != 1 or len(grid) < 2 or not np.isfinite(grid).all() or np.any(np.diff(grid) <= 0):
        raise ValueError("The universe must be two or more finite points in increasing order.")
    return grid


def _parameter(name: str, value: ArrayLike) -> np.ndarray:
    """Give a shape's parameter a last axis, to broadcast against the grid."""
    array = np.asarray(value, dtype=float)
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite.")
    return array[..., None]


def _ramp(x: np.ndarray, foot: np.ndarray, top: np.ndarray) -> np.ndarray:
    run = np.where(top > foot, top - foot, 1)
    return np.where(x >= top, 1.0, np.clip(x - foot, 0, run) / run)


def _spreads_away(grid: np.ndarray, mean: ArrayLike, spread: ArrayLike) -> np.ndarray:
    unit = _parameter("spread", spread)
    if np.any(unit <= 0):
        raise ValueError("spread must be above 0.")
    # Both bells are exactly 0 at 1,000 spreads; going further could only overflow.
    return np.minimum(np.abs(grid - _parameter("mean", mean)), 1000 * unit) / unit
