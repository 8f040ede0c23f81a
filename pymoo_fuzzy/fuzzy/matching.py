"""Interval-valued reasoning: widen the labels, and tabulate how well each value matches them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from pymoo_fuzzy._checks import check_number, check_option
from pymoo_fuzzy.fuzzy.engine import Curve
from pymoo_fuzzy.fuzzy.interval_sets import Interval, IntervalSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import MAX_WIDTH, NumericPartition
from pymoo_fuzzy.fuzzy.sets import gaussian, singleton
from pymoo_fuzzy.fuzzy.similarity import MEASURES

Measure = Callable[[IntervalSet, IntervalSet], Any]

INPUTS = ("singleton", "gaussian", "interval_gaussian")
WIDTH_STEP = 1 / 16
_GRID_STEPS = 128
# The spreads of an interval-valued Gaussian's bounds, as multiples of the plain one's.
_LOWER_SPREAD, _UPPER_SPREAD = 0.8, 1.2
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True)
class IntervalMatching:
    """How an input value is matched with an interval-valued label.

    Parameters
    ----------
    similarity : str, function or None
        A name in `MEASURES`, or a function `(inputs, label)` of two interval sets. The first is
        a batch, and the function gives one number or `Interval` for each of its sets. None is
        plain interval matching: the midpoint of the label's bounds at the value.
    inputs : {"singleton", "gaussian", "interval_gaussian"}
        The set that a value becomes.
    spread : float
        A Gaussian input's standard deviation, as a share of the distance between outer peaks.
    width : float
        How much wider each label's upper bound is than the label.
    """

    similarity: str | Measure | None = None
    inputs: str = "singleton"
    spread: float = 0.15
    width: float = 0.5

    def __post_init__(self) -> None:
        if self.similarity is not None and not callable(self.similarity):
            check_option("similarity", self.similarity, MEASURES)
        check_option("inputs", self.inputs, INPUTS)
        check_number("spread", self.spread, 0.001, 10)
        check_number("width", self.width, 0, MAX_WIDTH)
        if self.similarity is None and self.inputs != "singleton":
            raise ValueError(f"inputs={self.inputs!r} needs a similarity measure.")

    def widen(self, knowledge_base: KnowledgeBase) -> KnowledgeBase:
        """Return the same rules with interval-valued labels, matched in this way."""
        partitions = [
            replace(p, widths=(self.width,) * len(p.labels))
            if isinstance(p, NumericPartition)
            else p
            for p in knowledge_base.partitions
        ]
        curves = self._curves(knowledge_base, partitions)
        return replace(knowledge_base, partitions=tuple(partitions), curves=curves)

    def tabulate(self, knowledge_base: KnowledgeBase) -> KnowledgeBase:
        """Return the knowledge base with curves for the widths that its partitions hold."""
        return replace(
            knowledge_base, curves=self._curves(knowledge_base, knowledge_base.partitions)
        )

    def _curves(self, knowledge_base: KnowledgeBase, partitions: Any) -> dict[Any, Curve]:
        curves = {}
        for condition in {c for rule in knowledge_base.rules for c in rule.conditions}:
            partition, labels = partitions[condition.feature], condition.labels
            if labels and isinstance(partition, NumericPartition):
                low, span = partition.peaks[0], partition.peaks[-1] - partition.peaks[0]
                # On a scale of 0 to 1, most features have the same labels and share a table.
                peaks = tuple(round((peak - low) / span, 12) for peak in partition.peaks)
                width = partition.widths[partition.anchor(labels)]
                tabulate = _curve if callable(self.similarity) else _cached_curve
                curves[condition] = tabulate(self, peaks, labels, width)
        return curves


def label_bounds(
    x: np.ndarray, corners: tuple[float, float, float, float], width: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return a trapezoid at `x`, and its upper bound, whose slopes are 1 + width times as long."""
    a, b, c, d = corners
    # How far from the core each value lies, in lengths of the slope on that side.
    left = (b - x) / (b - a) if np.isfinite(a) else np.zeros_like(x)
    right = (x - c) / (d - c) if np.isfinite(d) else np.zeros_like(x)
    distance = np.maximum(np.maximum(left, right), 0)
    return np.maximum(1 - distance, 0), np.maximum(1 - distance / (1 + width), 0)


def _curve(
    matching: IntervalMatching, peaks: tuple[float, ...], labels: tuple[int, ...], width: float
) -> Curve:
    corners = NumericPartition("", tuple(map(str, peaks)), peaks).corners(labels)
    a, b, c, d = corners
    # Each kink is a knot, so that plain interval matching is exact.
    kinks = [*peaks, *([b - (b - a) * (1 + width)] if np.isfinite(a) else [])]
    kinks += [c + (d - c) * (1 + width)] if np.isfinite(d) else []
    steps = (len(peaks) - 1) * 16 * -(-_GRID_STEPS // (16 * (len(peaks) - 1)))
    grid = np.unique(np.clip([*np.linspace(0, 1, steps + 1), *kinks], 0, 1))
    grid = grid[np.diff(grid, prepend=-1) > 1e-10]
    lower, upper = (
        np.where(bound > 1e-9, bound, 0) for bound in label_bounds(grid, corners, width)
    )
    if matching.similarity is None:
        degrees = (lower + upper) / 2
    else:
        measure = MEASURES.get(matching.similarity, matching.similarity)  # type: ignore[arg-type]
        result = measure(_input_sets(matching, grid), IntervalSet(grid, lower, upper))
        degrees = np.asarray(result.midpoint if isinstance(result, Interval) else result, float)
        if degrees.shape != grid.shape or not (np.abs(degrees - 0.5) <= 0.5 + 1e-9).all():
            raise ValueError("A similarity must give one number from 0 to 1 for each input set.")
    degrees = np.where(degrees < _NEGLIGIBLE, 0, np.minimum(degrees, 1))
    return Curve(tuple(grid.tolist()), tuple(degrees.tolist()))


_cached_curve = lru_cache(maxsize=1024)(_curve)


def _input_sets(matching: IntervalMatching, grid: np.ndarray) -> IntervalSet:
    if matching.inputs == "singleton":
        lower = upper = singleton(grid, grid).degrees
    elif matching.inputs == "gaussian":
        lower = upper = gaussian(grid, grid, matching.spread).degrees
    else:
        lower = gaussian(grid, grid, matching.spread * _LOWER_SPREAD).degrees
        upper = gaussian(grid, grid, matching.spread * _UPPER_SPREAD).degrees
    return IntervalSet(grid, lower, upper)
