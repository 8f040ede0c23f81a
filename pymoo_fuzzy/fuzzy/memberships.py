"""The shapes of conditions, which turn a column of encoded values into degrees."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, isfinite
from typing import Any

import numpy as np

from pymoo_fuzzy.fuzzy.partitions import MIN_GAP, Corners


class Membership(ABC):
    """How far a value meets a condition."""

    @abstractmethod
    def degrees(self, column: np.ndarray) -> np.ndarray:
        """Return each value's degree, or NaN where the value says nothing."""


@dataclass(frozen=True)
class Trapezoidal(Membership):
    corners: Corners

    def degrees(self, column: np.ndarray) -> np.ndarray:
        return trapezoid_degrees(column, *slopes(self.corners))


@dataclass(frozen=True)
class Categories(Membership):
    codes: tuple[int, ...]

    def degrees(self, column: np.ndarray) -> np.ndarray:
        return np.where(column >= 0, np.isin(column, self.codes), np.nan)


@dataclass(frozen=True)
class Missing(Membership):
    def degrees(self, column: np.ndarray) -> np.ndarray:
        return np.isnan(column) * 1.0


def trapezoid_degrees(x: np.ndarray, starts: Any, rise: Any, ends: Any, fall: Any) -> np.ndarray:
    """Return the degrees of values in trapezoids that are given by their `slopes`."""
    with np.errstate(over="ignore"):
        return np.minimum((x - starts) * rise, (ends - x) * fall).clip(0, 1)


def slopes(corners: Sequence[float]) -> tuple[float, float, float, float]:
    """Return where a trapezoid starts, how fast it rises, where it ends and how fast it falls."""
    a, b, c, d = corners
    a, d = leaning_foot(a, b, -1), leaning_foot(d, c, 1)
    return a, 1 / (b - a) if a > -inf else 1.0, d, 1 / (d - c) if d < inf else 1.0


def leaning_foot(foot: float, top: float, side: int) -> float:
    """Lean a vertical edge out by a rounding error, so that its top still holds fully."""
    if foot != top or not isfinite(top):
        return foot
    return top + side * max(abs(top) * 2e-15, MIN_GAP)
