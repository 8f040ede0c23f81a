"""What every membership answers for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.text import function_name, number_text

# A curved shape is followed in so many straight pieces between two peaks.
_PIECES = 8


class Membership(ABC):
    """How far a value meets a condition. Write `degrees`; all else has a default.

    A subclass must be hashable, as a frozen dataclass is.
    """

    @property
    def direction(self) -> int:
        """1 if the degree never falls as the value rises, -1 if it never rises, or else 0."""
        return 0

    @property
    def smallest_degree(self) -> float:
        """About how small a degree above 0 can be, which says whether products could underflow."""
        return 1e-9

    @abstractmethod
    def degrees(self, values: np.ndarray) -> np.ndarray:
        """Return a degree from 0 to 1 for each value. There are no gaps among them."""

    @classmethod
    def between(cls, left: float, peak: float, right: float) -> "Membership":
        """Return a label from its peak and its neighbours', which are infinite at the two ends."""
        raise ValueError(f"Labels cannot place a {cls.__name__}: give it the class method between.")

    def opened(self, side: int) -> "Membership | None":
        """Return the shape that stays at 1 below (-1) or above (1) its peak, if there is one."""
        return None

    def shifted(self, move: float) -> "Membership":
        """Return the shape moved along its feature."""
        return Shifted(self, move) if move else self

    @classmethod
    def fill(
        cls,
        shapes: Sequence[Any],
        columns: np.ndarray,
        sources: np.ndarray,
        moves: np.ndarray | None,
        out: np.ndarray,
    ) -> None:
        """Fill in shapes × variants × rows. Each shape reads the column that its source names.

        `moves` has a move for each shape, variant and corner. Only a trapezoid's corners differ.
        """
        for place, (shape, source) in enumerate(zip(shapes, sources.tolist(), strict=True)):
            if moves is None or not moves[place].any():
                out[place] = shape.degrees(columns[source])
            else:
                out[place] = [shape.degrees(columns[source] - move) for move in moves[place, :, 0]]

    def knots(self, peaks: Sequence[float]) -> list[float]:
        """Return values between which the degree is straight, or nearly so."""
        outer = [2 * peaks[0] - peaks[1], *peaks, 2 * peaks[-1] - peaks[-2]]
        places = np.arange(_PIECES * (len(outer) - 1) + 1) / _PIECES
        return np.interp(places, np.arange(len(outer)), outer).tolist()

    def meaning(self) -> str:
        """Return the shape in words."""
        return f"as {self!r} says"

    def formula(self, value: Any, language: Any) -> Any:
        """Return the degree of a known value as an expression of `export.expressions`."""
        raise ValueError(f"A label is Python code, {self!r}, which an export cannot hold.")


@dataclass(frozen=True, repr=False)
class Function(Membership):
    """A user's function from an array of values to their degrees."""

    function: Callable[[np.ndarray], Any]

    def degrees(self, values: np.ndarray) -> np.ndarray:
        degrees = np.asarray(self.function(values), float)
        if degrees.shape != values.shape or not ((degrees >= 0) & (degrees <= 1)).all():
            raise ValueError(f"The label {self!r} must give one degree from 0 to 1 for each value.")
        return degrees

    def __repr__(self) -> str:
        return function_name(self.function)


@dataclass(frozen=True)
class Shifted(Membership):
    """Any shape, moved by tuning."""

    shape: Membership
    move: float

    @property
    def direction(self) -> int:
        return self.shape.direction

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return self.shape.degrees(values - self.move)

    def meaning(self) -> str:
        return f"{self.shape.meaning()}, moved by {number_text(self.move, 6)}"

    def formula(self, value: Any, language: Any) -> Any:
        return self.shape.formula(language.call("-", value, self.move), language)
