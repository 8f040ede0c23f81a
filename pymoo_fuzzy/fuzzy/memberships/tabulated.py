"""A shape that is looked up in a table, as the matching degrees of interval-valued labels are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Self

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy.fuzzy.memberships.base import Membership
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Trapezoidal
from pymoo_fuzzy.limits import MAX_MAGNITUDE

#: Degrees at evenly spaced positions among some knots.
Curve = tuple[float, ...]


@dataclass(frozen=True)
class Tabulated(Membership):
    """A `curve` on a scale on which the knots of `scale` are evenly spaced, and flat beyond."""

    scale: tuple[float, ...]
    curve: Curve

    def __post_init__(self) -> None:
        if (
            self._table.ndim != 1
            or len(self.curve) < 2
            or not (abs(self._table - 0.5) <= 0.5).all()
        ):
            raise ValueError("A curve needs two or more degrees, each from 0 to 1.")

    @property
    def smallest_degree(self) -> float:
        return float(self._table[self._table > 0].min(initial=1e-9))

    def degrees(self, values: np.ndarray) -> np.ndarray:
        degrees = np.zeros(len(values))
        _look_up(np.require(values, float, ["C", "W"]), np.array(self.scale), self._table, degrees)
        return degrees

    def shifted(self, move: float) -> Self:
        return replace(self, scale=tuple(knot + move for knot in self.scale)) if move else self

    @cached_property
    def _table(self) -> np.ndarray:
        # The last degree stands twice, so that the last position has a neighbour too.
        return np.array([*self.curve, *self.curve[-1:]], float)


def curve_scale(shape: Membership, peaks: Sequence[float]) -> tuple[list[float], tuple[int, ...]]:
    """Return knots on which a trapezoid is a range of labels, and that range.

    For triangular labels these are the peaks. Other trapezoids replace the peaks on their slopes.
    """
    if not isinstance(shape, Trapezoidal):
        raise ValueError(f"Only labels with straight slopes can be widened, unlike {shape!r}.")
    a, b, c, d = shape.corners
    a, d = _foot(a, b, -1), _foot(d, c, 1)
    kept = {peak for peak in peaks if not (a < peak < b or c < peak < d)}
    knots = sorted(kept | set(filter(isfinite, (a, b, c, d))))
    return knots, tuple(index for index, knot in enumerate(knots) if b <= knot <= c)


def _foot(foot: float, top: float, side: int) -> float:
    """Lean a vertical edge out by a rounding error, so that it has a knot on either side."""
    if foot != top or not isfinite(top):
        return foot
    return top + side * max(abs(top) * 2e-15, 1 / MAX_MAGNITUDE)


@kernel()
def _look_up(values: np.ndarray, knots: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    """First each value's position among the knots, and then the degree that is tabulated there."""
    for k in range(len(knots) - 1):
        knot, slope = knots[k], 1 / (knots[k + 1] - knots[k])
        for i in range(len(values)):
            passed = (values[i] - knot) * slope
            passed = passed if passed > 0.0 else 0.0
            out[i] += passed if passed < 1.0 else 1.0
    steps = (len(table) - 2) / (len(knots) - 1)
    for i in range(len(values)):
        place = out[i] * steps
        at = np.uint32(np.int32(place))
        out[i] = table[at] + (place - at) * (table[at + np.uint32(1)] - table[at])
