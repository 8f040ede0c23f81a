"""Shapes that are made of others: "not", "very", "somewhat" and "or"."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymoo_fuzzy.fuzzy.memberships.base import Membership

# A stretch between two knots is halved while its middle is this far from a straight line.
_STRAIGHT = 0.005
_MAX_HALVINGS = 12


@dataclass(frozen=True)
class Hedge(Membership):
    """A function of another shape's degree."""

    shape: Membership

    @staticmethod
    @abstractmethod
    def apply(degrees: np.ndarray) -> np.ndarray:
        """Return what becomes of the other shape's degrees."""

    @property
    def direction(self) -> int:
        return self.shape.direction

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return self.apply(self.shape.degrees(values))

    @classmethod
    def fill(
        cls,
        shapes: Sequence[Any],
        columns: np.ndarray,
        sources: np.ndarray,
        moves: np.ndarray | None,
        out: np.ndarray,
    ) -> None:
        # The inner shape fills in, so that a ramp's corners can move one by one.
        for place, hedge in enumerate(shapes):
            own = slice(place, place + 1)
            own_moves = None if moves is None else moves[own]
            hedge.shape.fill([hedge.shape], columns, sources[own], own_moves, out[own])
        out[:] = cls.apply(out)

    def knots(self, peaks: Sequence[float]) -> list[float]:
        return _refined(self, self.shape.knots(peaks))


class Not(Hedge):
    """1 less the degree."""

    @staticmethod
    def apply(degrees: np.ndarray) -> np.ndarray:
        return 1 - degrees

    @property
    def direction(self) -> int:
        return -self.shape.direction

    def meaning(self) -> str:
        return f"1 minus ({self.shape.meaning()})"

    def formula(self, value: Any, language: Any) -> Any:
        return language.call("-", 1.0, self.shape.formula(value, language))


class Very(Hedge):
    """The square of the degree."""

    @staticmethod
    def apply(degrees: np.ndarray) -> np.ndarray:
        return np.square(degrees)

    @property
    def smallest_degree(self) -> float:
        return self.shape.smallest_degree**2

    def meaning(self) -> str:
        return f"the square of ({self.shape.meaning()})"

    def formula(self, value: Any, language: Any) -> Any:
        degree = self.shape.formula(value, language)
        return language.call("*", degree, degree)


class Somewhat(Hedge):
    """The square root of the degree."""

    @staticmethod
    def apply(degrees: np.ndarray) -> np.ndarray:
        return np.sqrt(degrees)

    def meaning(self) -> str:
        return f"the square root of ({self.shape.meaning()})"

    def formula(self, value: Any, language: Any) -> Any:
        return language.call("SQRT", self.shape.formula(value, language))


HEDGES: dict[str, type[Not | Very | Somewhat]] = {"not": Not, "very": Very, "somewhat": Somewhat}


@dataclass(frozen=True)
class Largest(Membership):
    """The largest of several shapes' degrees."""

    shapes: tuple[Membership, ...]

    @property
    def direction(self) -> int:
        directions = {shape.direction for shape in self.shapes}
        return directions.pop() if len(directions) == 1 else 0

    @property
    def smallest_degree(self) -> float:
        return min(shape.smallest_degree for shape in self.shapes)

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return np.max([shape.degrees(values) for shape in self.shapes], axis=0)

    def knots(self, peaks: Sequence[float]) -> list[float]:
        return _refined(self, [knot for shape in self.shapes for knot in shape.knots(peaks)])

    def meaning(self) -> str:
        return "the largest of " + " and ".join(f"({shape.meaning()})" for shape in self.shapes)

    def formula(self, value: Any, language: Any) -> Any:
        return language.call("MAX", *(shape.formula(value, language) for shape in self.shapes))


def _refined(shape: Membership, inner_knots: Sequence[float]) -> list[float]:
    """Return the inner shapes' knots, with more wherever this shape bends between them."""
    knots = np.unique(inner_knots)
    for _ in range(_MAX_HALVINGS):
        middles, degrees = (knots[:-1] + knots[1:]) / 2, shape.degrees(knots)
        errors = np.abs(shape.degrees(middles) - (degrees[:-1] + degrees[1:]) / 2)
        knots = np.union1d(knots, middles[errors > _STRAIGHT])
    return knots.tolist()
