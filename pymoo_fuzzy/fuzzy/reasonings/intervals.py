"""Interval-valued reasoning to the end (Sanz, Fernández, Bustince and Herrera, 2013)."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from pymoo_fuzzy.fuzzy.memberships.tabulated import Curve
from pymoo_fuzzy.fuzzy.reasonings.base import Reasoning
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule

# Just enough to survive the division into probabilities.
_TIE_BREAK = 1e-14


@dataclass(frozen=True)
class Intervals:
    """The lower and upper bounds of a knowledge base, whose own numbers are their midpoints.

    Both bounds of a condition or a rule that is not listed are the same.
    """

    curves: Mapping[AnyCondition, tuple[Curve, Curve]] = field(default_factory=dict)
    weights: Mapping[Rule, tuple[float, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for rule, (lower, upper) in self.weights.items():
            if not (0 <= lower <= upper and abs(lower + upper - 2 * rule.weight) < 1e-9):
                raise ValueError("A rule's weight must be the midpoint of its bounds, in order.")

    def weight(self, rule: Rule) -> tuple[float, float]:
        """Return the bounds of a rule's weight."""
        return self.weights.get(rule, (rule.weight, rule.weight))


@dataclass(frozen=True)
class BoundByBound(Reasoning):
    """Stands for a `reasoning` that is applied to each bound, and so refuses single numbers."""

    reasoning: Reasoning

    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        raise ValueError(
            "These rules keep intervals, but this search scores one number for each rule. Search "
            "first, and then widen the result with IntervalClassifier."
        )

    def words(self) -> str:
        return self.reasoning.words()

    def operator(self) -> str:
        raise ValueError(
            "An export holds one number for each degree, weight and score, but this model keeps "
            "intervals until it decides. Use a model file, or fit without keep_intervals."
        )


def ordered_midpoints(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Return classes × rows in the order of the intervals: by midpoint, then the narrower first."""
    midpoints, widths = (lower + upper) / 2, np.abs(upper - lower)
    is_best = midpoints == midpoints.max(axis=0)
    is_wider = widths > np.where(is_best, widths, np.inf).min(axis=0)
    return midpoints * (1 - _TIE_BREAK * (is_best & is_wider))
