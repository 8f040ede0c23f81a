"""Rules compiled to arrays: the one inference path."""

from collections.abc import Mapping, Sequence

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import _inference_kernels as kernels
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, check_condition

# Products switch to logarithms when a rule's could fall below 10 to the minus this.
_SAFE_DIGITS = 290
# How small a triangle's degree is assumed to get, in digits.
_TRIANGLE_DIGITS = 9.0


# A condition's matching degree at evenly spaced positions, from the lowest peak to the highest.
# It is linear between them and flat beyond.
Curve = tuple[float, ...]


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
        longest = self._paths.shape[1] - kernels.TERMS
        self.logarithmic = t_norm == "product" and longest * self._digits > _SAFE_DIGITS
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
            terms = self._terms, self._shapes, self._tables, moves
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
        terms, shapes, moves, tables = [], [], [], list[float]()
        self._digits = _TRIANGLE_DIGITS
        for condition in self.conditions:
            check_condition(condition, partitions)
            partition, labels = partitions[condition.feature], condition.labels
            shape, move = (0.0, 0.0, 0.0, 0.0), 0.0
            peaks, curve = list[float](), list[float]()
            if labels and isinstance(partition, NumericPartition):
                shape, move = _slopes(partition.peaks, labels), partition.move(labels)
                if condition in curves:
                    peaks, curve = list(partition.peaks), list(curves[condition])
                    self._digits = max(self._digits, _smallest_digits(curve))
            elif labels and labels[-1] - labels[0] < len(labels):
                shape = labels[0] - 1.0, 1.0, labels[-1] + 1.0, 1.0
            elif labels:
                # Over a power of two, the codes fall exactly on the table's entries.
                span = 2 ** (labels[-1] + 2).bit_length()
                peaks, curve = [-1, span - 1], [code in labels for code in range(-1, span)]
            start, middle = len(tables), len(tables) + len(peaks)
            tables += [*peaks, *curve, *curve[-1:]]
            terms.append((condition.feature, not labels, start, middle, len(tables)))
            shapes.append(shape)
            moves.append(move)
        self._terms = np.array(terms, np.int64).reshape(-1, 5)
        self._shapes = np.array(shapes, float).reshape(-1, 4)
        self._moves, self._tables = np.array(moves, float), np.array(tables, float)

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


def _smallest_digits(curve: list[float]) -> float:
    """Check a curve, and return how many digits below 1 its smallest positive degree lies."""
    degrees = np.array(curve, float)
    if degrees.ndim != 1 or len(degrees) < 2 or not (np.abs(degrees - 0.5) <= 0.5).all():
        raise ValueError("A curve needs two or more degrees, each from 0 to 1.")
    return -np.log10(degrees[degrees > 0].min(initial=1))
