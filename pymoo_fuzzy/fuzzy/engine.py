"""Rules compiled to arrays: the one inference path."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy._threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import _inference_kernels as kernels
from pymoo_fuzzy.fuzzy.partitions import MIN_GAP, NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, check_condition

# Products switch to logarithms when a rule's could fall below 10 to the minus this.
_SAFE_DIGITS = 290
# How small a triangle's degree is assumed to get, in digits.
_TRIANGLE_DIGITS = 9


class Curve(NamedTuple):
    """A condition's matching degree at increasing knots: linear between them, flat beyond.

    On a numeric feature, knots run from 0 at the lowest untuned peak to 1 at the highest.
    """

    knots: tuple[float, ...]
    degrees: tuple[float, ...]


class Engine:
    """Fires rules on encoded rows. It checks every index that the kernel will follow."""

    def __init__(
        self,
        partitions: Sequence[Partition],
        rules: Sequence[Rule],
        t_norm: str,
        curves: Mapping[Condition, Curve],
    ) -> None:
        self.n_features, self.n_rules = len(partitions), len(rules)
        self.conditions = sorted({condition for rule in rules for condition in rule.conditions})
        self._compile_terms(partitions, curves)
        self._compile_paths(rules)
        degrees = self._knots[1]
        digits = max(_TRIANGLE_DIGITS, -np.log10(degrees[degrees > 0].min(initial=1)))
        longest = self._paths.shape[1] - kernels.TERMS
        self.logarithmic = t_norm == "product" and longest * digits > _SAFE_DIGITS
        plain = kernels.PRODUCT if t_norm == "product" else kernels.MINIMUM
        self._conjunction = kernels.LOG_PRODUCT if self.logarithmic else plain

    def scores(
        self,
        values: np.ndarray,
        groups: np.ndarray,
        n_groups: int,
        weights: np.ndarray,
        *,
        winning: bool = False,
        moves: np.ndarray | None = None,
    ) -> np.ndarray:
        """Sum or take the largest firing × weight in each group of rules.

        `moves` (variants × conditions) displaces the conditions, in their features' units. The
        result is variants × groups × rows, in logarithms if `logarithmic` is set.
        """
        collect = kernels.MAXIMUM if winning else kernels.SUM
        parts = self._run(values, collect, groups, n_groups, weights, moves)
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=2)

    def firing(self, values: np.ndarray) -> np.ndarray:
        """Return rules × rows, in logarithms if `logarithmic` is set."""
        return self.scores(values, np.arange(self.n_rules), self.n_rules, np.ones(self.n_rules))[0]

    def totals(
        self, values: np.ndarray, y: np.ndarray, n_classes: int, weights: np.ndarray
    ) -> np.ndarray:
        """Sum firing × row weight: classes × rules, in logarithms if `logarithmic` is set."""
        parts = self._run(values, kernels.TOTALS, y, n_classes, weights, None)
        return (np.logaddexp if self.logarithmic else np.add).reduce(parts)[0]

    def _run(
        self,
        values: np.ndarray,
        collect: int,
        groups: np.ndarray,
        n_groups: int,
        weights: np.ndarray,
        moves: np.ndarray | None,
    ) -> list[np.ndarray]:
        flat, strides = self._flatten(values)
        by_row = collect == kernels.TOTALS
        groups, weights = np.array(groups, np.int64), np.array(weights, float)
        moves = np.array(self._moves[None] if moves is None else moves, float, order="C")
        if not groups.shape == weights.shape == (len(values) if by_row else self.n_rules,):
            raise ValueError("There must be one class and one weight for each row or rule.")
        if len(groups) and groups.view(np.uint64).max() >= n_groups:
            raise ValueError(f"Class indices must be from 0 to {n_groups - 1}.")
        if moves.shape[1:] != self._moves.shape:
            raise ValueError("There must be one move for each condition.")
        if self.logarithmic:
            with np.errstate(divide="ignore"):
                weights = np.log(weights)

        def run(rows: slice) -> np.ndarray:
            shape = len(moves), n_groups, self.n_rules if by_row else rows.stop - rows.start
            out = np.full(shape, -np.inf) if self.logarithmic else np.zeros(shape)
            terms = self._terms, self._shapes, self._knots, moves
            rules = self._paths, self._conjunction, collect, groups, weights
            kernels.infer(flat, *strides, rows.start, rows.stop, *terms, *rules, out)
            return out

        return parallel_map(run, row_chunks(len(values)) or [slice(0, 0)])

    def _flatten(self, values: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
        """Give every memory layout the same type, so that the kernel is compiled once."""
        values = np.asarray(values, float)
        if values.ndim != 2 or values.shape[1] != self.n_features:
            raise ValueError(f"Expected rows of {self.n_features} features; got {values.shape}.")
        if not values.flags.forc:
            values = np.ascontiguousarray(values)
        flat = values.ravel("K")
        flat.flags.writeable = False
        return flat, (self.n_features, 1) if values.flags.c_contiguous else (1, len(values))

    def _compile_terms(
        self, partitions: Sequence[Partition], curves: Mapping[Condition, Curve]
    ) -> None:
        terms, shapes, moves, knots, n_knots = [], [], [], [np.empty((3, 0))], 0
        for condition in self.conditions:
            check_condition(condition, partitions)
            partition, labels = partitions[condition.feature], condition.labels
            table, shape, move = np.empty((3, 0)), (0.0, 0.0, 0.0, 0.0), 0.0
            if labels and isinstance(partition, NumericPartition):
                anchor = partition.anchor(labels)
                move = partition.shifts[anchor] * partition.step(anchor)
                shape = _slopes(partition.peaks, labels)
                if curve := curves.get(condition):
                    table = _tabulate(curve, partition.peaks[0], partition.peaks[-1])
            elif labels:
                codes = range(-1, len(partition.labels) + 1)
                shape = _slopes(codes, (labels[0] + 1, labels[-1] + 1))
                if labels[-1] - labels[0] >= len(labels):
                    table = np.array([codes, np.isin(codes, labels), np.zeros(len(codes))])
            size = table.shape[1]
            knots.append(table)
            terms.append((condition.feature, not labels, n_knots, n_knots + size))
            shapes.append(shape)
            moves.append(move)
            n_knots += size
        self._terms = np.array(terms, np.int64).reshape(-1, 4)
        self._shapes = np.array(shapes, float).reshape(-1, 4)
        self._moves = np.array(moves, float)
        self._knots = np.concatenate(knots, axis=1)

    def _compile_paths(self, rules: Sequence[Rule]) -> None:
        term_of = {condition: term for term, condition in enumerate(self.conditions)}
        routes = [[term_of[condition] for condition in rule.conditions] for rule in rules]
        longest = max(map(len, routes), default=0)
        rows = [
            [index, 0, len(route), *route, *[-1] * (longest - len(route))]
            for route, index in sorted(zip(routes, range(len(routes)), strict=True))
        ]
        paths = np.array(rows, np.int64).reshape(-1, kernels.TERMS + longest)
        terms = paths[:, kernels.TERMS :]
        same = (terms[1:] == terms[:-1]) & (terms[1:] >= 0)
        paths[1:, kernels.SHARED] = np.logical_and.accumulate(same, axis=1).sum(axis=1)
        self._paths = paths


def _slopes(peaks: Sequence[float], labels: tuple[int, ...]) -> tuple[float, float, float, float]:
    """Return where a trapezoid starts, how fast it rises, where it ends and how fast it falls."""
    first, last = labels[0], labels[-1]
    up = (peaks[first - 1], 1 / (peaks[first] - peaks[first - 1])) if first else (-np.inf, 1.0)
    if last == len(peaks) - 1:
        return (*up, np.inf, 1.0)
    return (*up, peaks[last + 1], 1 / (peaks[last + 1] - peaks[last]))


def _tabulate(curve: Curve, low: float, high: float) -> np.ndarray:
    """Return the knots in the feature's units, the degrees, and the slope after each knot."""
    knots, degrees = np.array(curve.knots, float), np.array(curve.degrees, float)
    if len(knots) < 2 or knots.shape != degrees.shape or not (np.diff(knots) > 0).all():
        raise ValueError("A curve needs two or more increasing knots, each with a degree.")
    if not (np.abs(np.array([knots, degrees]) - 0.5) <= 0.5).all():
        raise ValueError("A curve's knots and degrees must be from 0 to 1.")
    knots = low + knots * (high - low)
    slopes = np.diff(degrees) / np.maximum(np.diff(knots), MIN_GAP)
    return np.stack([knots, degrees, np.append(slopes, 0)])
