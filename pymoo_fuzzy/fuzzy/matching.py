"""Interval-valued reasoning: widen the labels, and tabulate how well each value matches them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_number, check_option
from pymoo_fuzzy.fuzzy.interval_sets import Interval, IntervalSet, tizhoosh
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.memberships.tabulated import Curve, curve_scale
from pymoo_fuzzy.fuzzy.partitions import MAX_WIDTH
from pymoo_fuzzy.fuzzy.reasonings.intervals import Intervals
from pymoo_fuzzy.fuzzy.sets import FuzzySet, gaussian, singleton
from pymoo_fuzzy.fuzzy.similarity import MEASURES
from pymoo_fuzzy.fuzzy.weights import gather_evidence

Measure = Callable[[IntervalSet, IntervalSet], Any]

INPUTS = ("singleton", "gaussian", "interval_gaussian")
CONSTRUCTIONS = ("stretch", "tizhoosh")
WIDTH_STEP = 1 / 16
_GRID_STEPS = 128
# The spreads of an interval-valued Gaussian's bounds, as multiples of the plain one's.
_LOWER_SPREAD, _UPPER_SPREAD = 0.8, 1.2
_NEGLIGIBLE = 1e-30


@dataclass(frozen=True)
class IntervalMatching:
    """How an input value is matched with an interval-valued label.

    Sets live on a scale from 0 at the lowest peak to 1 at the highest, on which the peaks are
    evenly spaced. For evenly spaced labels that is the feature's own scale.

    Parameters
    ----------
    similarity : str, function or None
        A name in `MEASURES`, or a function `(inputs, label)` of two interval sets. The first is
        a batch, and the function gives one number or `Interval` for each of its sets. None is
        plain interval matching: the midpoint of the label's bounds at the value.
    inputs : {"singleton", "gaussian", "interval_gaussian"}
        The set that a value becomes.
    spread : float
        A Gaussian input's standard deviation, on that scale.
    width : float
        How much wider each label's upper bound is than the label.
    construction : {"stretch", "tizhoosh"}
        How a label μ becomes an interval: with slopes 1 + `width` times as long for its upper
        bound, or as [μ^α, μ^(1/α)] with α = 1 + 2 × `width`.
    keep_intervals : bool
        Whether both bounds of a match are kept until the decision, or only their midpoint.
    """

    similarity: str | Measure | None = None
    inputs: str = "singleton"
    spread: float = 0.15
    width: float = 0.5
    construction: str = "stretch"
    keep_intervals: bool = False

    def __post_init__(self) -> None:
        if self.similarity is not None and not callable(self.similarity):
            check_option("similarity", self.similarity, MEASURES)
        check_option("inputs", self.inputs, INPUTS)
        check_option("construction", self.construction, CONSTRUCTIONS)
        check_number("spread", self.spread, 0.001, 10)
        check_number("width", self.width, 0, MAX_WIDTH)
        if self.keep_intervals not in (True, False):
            raise ValueError(f"keep_intervals must be True or False; got {self.keep_intervals!r}.")
        if self.similarity is None and self.inputs != "singleton":
            raise ValueError(f"inputs={self.inputs!r} needs a similarity measure.")

    @property
    def is_plain(self) -> bool:
        """Whether a value matches a label by the midpoint of its bounds there."""
        return self.similarity in (None, "gorzalczany") and self.inputs == "singleton"

    def widen(self, knowledge_base: KnowledgeBase) -> KnowledgeBase:
        """Return the same rules with interval-valued labels, matched in this way."""
        partitions = [
            replace(p, widths=(self.width,) * len(p.labels)) if p.numeric else p
            for p in knowledge_base.partitions
        ]
        return self.tabulate(replace(knowledge_base, partitions=tuple(partitions)))

    def tabulate(self, knowledge_base: KnowledgeBase) -> KnowledgeBase:
        """Return the knowledge base with curves for the widths that its partitions hold."""
        # A user's function may change between calls, so its tables last for this one only.
        curve = cache(_curves) if callable(self.similarity) else _cached_curves
        shapes = {}
        for condition in {c for rule in knowledge_base.rules for c in rule.conditions}:
            partition = knowledge_base.partitions[condition.feature]
            if partition.numeric and not condition.asks_if_missing:
                knots, core = curve_scale(condition.membership(partition, False), partition.peaks)
                width = partition.widths[condition.anchor(partition)] if partition.peaks else 0.0
                shapes[condition] = len(knots), core, width
        tables = {condition: curve(self, *shape) for condition, shape in shapes.items()}
        midpoints = {condition: table[0] for condition, table in tables.items()}
        bounds = {condition: table[1:] for condition, table in tables.items()}
        intervals = replace(knowledge_base.intervals or Intervals(), curves=bounds)
        if self.keep_intervals:
            return replace(knowledge_base, curves=midpoints, intervals=intervals)
        return replace(knowledge_base, curves=midpoints, intervals=None, exponents={})


def with_interval_weights(
    base: KnowledgeBase, values: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> KnowledgeBase:
    """Weigh each rule by the sorted pair of its confidences under the two bounds, on these rows.

    KEEL's weights differ for rules of several conditions, because it stops multiplying the upper
    bound once the lower is 0.
    """
    own = base.consequents, np.arange(base.n_rules)
    confidences = [gather_evidence(bound, values, y, weights).shares[own] for bound in base.bounds]
    # As they are printed.
    pairs = list(map(tuple, np.sort(confidences, axis=0).round(4).T.tolist()))
    weighed = base.with_weights(np.array([sum(pair) / 2 for pair in pairs]), base.baseline)
    bounds = dict(zip(weighed.rules, pairs, strict=True))
    return replace(weighed, intervals=replace(base.intervals or Intervals(), weights=bounds))


def label_bounds(
    positions: np.ndarray, labels: tuple[int, ...], width: float, construction: str = "stretch"
) -> tuple[np.ndarray, np.ndarray]:
    """Return the lower and upper bounds of a widened label, at increasing positions."""
    distance = np.maximum(np.maximum(labels[0] - positions, positions - labels[-1]), 0)
    degrees = np.maximum(1 - distance, 0)
    if construction == "tizhoosh":
        label = tizhoosh(FuzzySet(np.arange(len(degrees)), degrees), alpha=1 + 2 * width)
        return label.lower, label.upper
    return degrees, np.maximum(1 - distance / (1 + width), 0)


def _curves(
    matching: IntervalMatching, n_labels: int, labels: tuple[int, ...], width: float
) -> tuple[Curve, Curve, Curve]:
    """Return the midpoints of the matches, and then their lower and upper bounds."""
    # A power of two, so that each peak, and each corner at a step of width, is on the grid.
    steps = max(2 ** (_GRID_STEPS // n_labels).bit_length(), round(1 / WIDTH_STEP))
    positions = np.arange((n_labels - 1) * steps + 1) / steps
    grid = positions / positions[-1]
    lower, upper = label_bounds(positions, labels, width, matching.construction)
    if matching.similarity is not None:
        measure = MEASURES.get(matching.similarity, matching.similarity)  # type: ignore[arg-type]
        result = measure(_input_sets(matching, grid), IntervalSet(grid, lower, upper))
        pair = np.array(result if isinstance(result, Interval) else (result, result), float)
        if pair.shape != (2, len(grid)) or not (np.abs(pair - 0.5) <= 0.5 + 1e-9).all():
            raise ValueError("A similarity must give one number from 0 to 1 for each input set.")
        lower, upper = np.sort(pair, axis=0)
    return _curve((lower + upper) / 2), _curve(lower), _curve(upper)


def _curve(degrees: np.ndarray) -> Curve:
    return tuple(np.where(degrees < _NEGLIGIBLE, 0, np.minimum(degrees, 1)).tolist())


_cached_curves = lru_cache(maxsize=1024)(_curves)


def _input_sets(matching: IntervalMatching, grid: np.ndarray) -> IntervalSet:
    if matching.inputs == "singleton":
        lower = upper = singleton(grid, grid).degrees
    elif matching.inputs == "gaussian":
        lower = upper = gaussian(grid, grid, matching.spread).degrees
    else:
        lower = gaussian(grid, grid, matching.spread * _LOWER_SPREAD).degrees
        upper = gaussian(grid, grid, matching.spread * _UPPER_SPREAD).degrees
    return IntervalSet(grid, lower, upper)
