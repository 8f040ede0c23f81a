"""Triangles, ramps and bands: shapes of straight lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf, isfinite, nextafter
from typing import Any, Self

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.fuzzy.memberships.base import Membership

#: Where a trapezoid starts, becomes fully true, stops being so, and ends. Open sides are infinite.
Corners = tuple[float, float, float, float]


@dataclass(frozen=True)
class Trapezoidal(Membership):
    """The degree rises from `starts` to `full_from`, and falls from `full_to` to `ends`."""

    starts: float = -inf
    full_from: float = -inf
    full_to: float = inf
    ends: float = inf

    @property
    def corners(self) -> Corners:
        """The four corners, in order."""
        return self.starts, self.full_from, self.full_to, self.ends

    @property
    def direction(self) -> int:
        return int(self.ends == inf) - int(self.starts == -inf)

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return trapezoid_degrees(values, np.array([self.corners], float))[0]

    @classmethod
    def between(cls, left: float, peak: float, right: float) -> Self:
        return cls(left, peak if left > -inf else left, peak if right < inf else right, right)

    def opened(self, side: int) -> "Trapezoidal":
        if side > 0:
            return Trapezoidal(self.starts, self.full_from)
        return Trapezoidal(full_to=self.full_to, ends=self.ends)

    def shifted(self, move: float) -> "Trapezoidal":
        return Trapezoidal(*(corner + move for corner in self.corners)) if move else self

    @classmethod
    def fill(
        cls,
        shapes: Sequence[Any],
        columns: np.ndarray,
        sources: np.ndarray,
        moves: np.ndarray | None,
        out: np.ndarray,
    ) -> None:
        corners = np.array([shape.corners for shape in shapes], float)[:, None]
        _fill(
            columns, sources, corners if moves is None else np.add(corners, moves, order="C"), out
        )

    def knots(self, peaks: Sequence[float]) -> list[float]:
        a, b, c, d = self.corners
        # A vertical edge has its foot one rounding error away.
        feet = nextafter(a, -inf) if a == b else a, nextafter(d, inf) if c == d else d
        return sorted(set(filter(isfinite, (*feet, b, c))))

    def meaning(self) -> str:
        finite = sorted(set(filter(isfinite, self.corners)))
        slope = min((b - a for a, b in pairwise(finite)), default=0)
        # Enough digits to tell the corners apart.
        digits = min(len(f"{max(map(abs, finite)) / slope:.0f}") + 3, 15) if slope else 15
        a, b, c, d = (number_text(corner, digits) for corner in self.corners)
        if self.starts == -inf:
            return f"fully up to {c}, not at all from {d}"
        if self.ends == inf:
            return f"not at all up to {a}, fully from {b}"
        core = f"at {b}" if b == c else f"from {b} to {c}"
        return f"fully {core}, not at all outside {a} to {d}"

    def formula(self, value: Any, language: Any) -> Any:
        # Only values on a slope are multiplied, since a steep one would overflow for the others.
        (a, b, c, d), call, sides = self.corners, language.call, []
        if a > -inf:
            slope = call("*", call("-", value, a), 1 / (b - a)) if a < b else 0.0
            ends = [(call(">" if a < b else ">=", value, b), 1.0), (call("<=", value, a), 0.0)]
            sides.append(language.Case(ends, slope))
        if d < inf:
            slope = call("*", call("-", d, value), 1 / (d - c)) if c < d else 0.0
            ends = [(call("<" if c < d else "<=", value, c), 1.0), (call(">=", value, d), 0.0)]
            sides.append(language.Case(ends, slope))
        return sides[0] if len(sides) == 1 else call("MIN", *sides)


def checked_trapezoid(corners: Sequence[float], name: str) -> Trapezoidal:
    """Return the shape, or raise unless the corners make a trapezoid with a side."""
    numbers = tuple(map(float, corners))
    if len(numbers) == 4:
        a, b, c, d = numbers
        rises, falls = isfinite(a) and isfinite(b), isfinite(c) and isfinite(d)
        sides_hold = (rises or a == b == -inf) and (falls or c == d == inf) and (rises or falls)
        if sides_hold and a <= b <= c <= d:
            return Trapezoidal(a, b, c, d)
    raise ValueError(
        f"A trapezoid on {name!r} needs four corners in order, of which only both of one side may "
        f"be infinite; got {tuple(corners)}."
    )


def trapezoid_degrees(values: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Return trapezoids × values, for corners of shape (n_trapezoids, 4)."""
    degrees = np.empty((1, len(corners), len(values)))
    _fill(np.array([values], float), np.zeros(1, np.int64), np.array([corners]), degrees)
    return degrees[0]


@kernel()
def _fill(columns: np.ndarray, sources: np.ndarray, corners: np.ndarray, out: np.ndarray) -> None:
    for shape in range(len(corners)):
        for variant in range(corners.shape[1]):
            own, values, degrees = (
                corners[shape, variant],
                columns[sources[shape]],
                out[shape, variant],
            )
            a, b, c, d = own[0], own[1], own[2], own[3]
            rise, fall = 1 / (b - a), 1 / (d - c)
            for i in range(len(values)):
                # The slope of a vertical edge or an open side is never used.
                x = values[i]
                up = 1.0 if x >= b else (x - a) * rise if x > a else 0.0
                down = 1.0 if x <= c else (d - x) * fall if x < d else 0.0
                degrees[i] = up if up < down else down
