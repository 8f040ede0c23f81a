"""Conditions compiled to the arrays that the inference kernel reads."""

from collections.abc import Mapping, Sequence
from math import inf, isfinite

import numpy as np

from pymoo_fuzzy.fuzzy import _inference_kernels as kernels
from pymoo_fuzzy.fuzzy.memberships import leaning_foot, slopes
from pymoo_fuzzy.fuzzy.partitions import Corners, NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, check_condition

#: A condition's matching degree at evenly spaced positions among the knots of `curve_scale`. It is
#: linear between them and flat beyond.
Curve = tuple[float, ...]

# How small a trapezoid's degree is assumed to get, in digits.
_TRAPEZOID_DIGITS = 9.0
_OPEN: Corners = (-inf, -inf, inf, inf)


class Terms:
    """One term for each condition.

    Attributes
    ----------
    kinds : ndarray of shape (n_terms, 5)
        Each term's feature, kind and place in `tables`.
    shapes : ndarray of shape (1, n_terms, 6)
        Each term's slopes, move and mean degree.
    tables : ndarray
        The knots and degrees of curves, and the degree of each category.
    digits : float
        How many digits below 1 a positive degree can lie.
    """

    def __init__(
        self,
        conditions: Sequence[AnyCondition],
        partitions: Sequence[Partition],
        curves: Mapping[AnyCondition, Curve],
        means: Mapping[AnyCondition, float],
    ) -> None:
        kinds, shapes, tables = [], [], list[float]()
        self._untuned: list[Corners] = []
        self.digits = _TRAPEZOID_DIGITS
        for condition in conditions:
            check_condition(condition, partitions)
            partition = partitions[condition.feature]
            corners, untuned = condition.corners(partition), condition.corners(partition, False)
            kind, knots, degrees = _tabulated(condition, partition, curves.get(condition))
            if kind == kernels.CURVE:
                self.digits = max(self.digits, _smallest_digits(degrees))
            start, middle = len(tables), len(tables) + len(knots)
            tables += [*knots, *degrees]
            kinds.append((condition.feature, kind, start, middle, len(tables)))
            self._untuned.append(untuned or _OPEN)
            if corners and untuned:
                side = 0 if isfinite(corners[0]) else 3
                shape = (*slopes(corners), corners[side] - untuned[side])
            else:
                shape = (-inf if partition.numeric else 0.0, 1.0, inf, 1.0, 0.0)
            shapes.append((*shape, means.get(condition, 0.0)))
        self.kinds = np.array(kinds, np.int64).reshape(-1, 5)
        self.shapes = np.array(shapes, float).reshape(1, -1, 6)
        self.tables = np.array(tables, float)

    def varied(self, moves: np.ndarray, means: np.ndarray | None = None) -> np.ndarray:
        """Return `shapes` for the variants that `KnowledgeBase.moved_probabilities` describes."""
        moves = np.asarray(moves, float)
        moves = moves[..., None] if moves.ndim == 2 else moves
        if moves.shape[1:] not in ((len(self.kinds), 1), (len(self.kinds), 4)):
            raise ValueError("There must be one move for each condition.")
        shapes = np.repeat(self.shapes, len(moves), axis=0)
        sloped = np.flatnonzero(self.kinds[:, kernels.KIND] == kernels.TRAPEZOID)
        moved = np.reshape(self._untuned, (-1, 4))[sloped] + moves[:, sloped]
        moved_slopes = [slopes(corners) for corners in moved.reshape(-1, 4).tolist()]
        shapes[:, sloped, : kernels.MOVE] = np.reshape(moved_slopes, moved.shape)
        shapes[:, :, kernels.MOVE] = moves[:, :, 0]
        if means is not None:
            shapes[:, :, kernels.MEAN] = means
        return shapes


def curve_scale(
    condition: AnyCondition, partition: NumericPartition
) -> tuple[list[float], tuple[int, ...]]:
    """Return knots on which a numeric condition is a range of labels, and that range.

    For triangular labels these are the peaks. Other shapes replace the peaks on their slopes.
    """
    a, b, c, d = condition.corners(partition, False) or _OPEN
    a, d = leaning_foot(a, b, -1), leaning_foot(d, c, 1)
    kept = {peak for peak in partition.peaks if not (a < peak < b or c < peak < d)}
    knots = sorted(kept | set(filter(isfinite, (a, b, c, d))))
    return knots, tuple(index for index, knot in enumerate(knots) if b <= knot <= c)


def _tabulated(
    condition: AnyCondition, partition: Partition, curve: Curve | None
) -> tuple[int, list[float], list[float]]:
    """Return a condition's kind, and the knots and degrees that it is looked up in."""
    if condition.asks_if_missing:
        return kernels.IS_MISSING, [], []
    if partition.numeric:
        if curve is None:
            return kernels.TRAPEZOID, [], []
        return kernels.CURVE, curve_scale(condition, partition)[0], [*curve, *curve[-1:]]
    named = set(condition.labels if isinstance(condition, Condition) else ())
    return kernels.CATEGORIES, [], [float(code in named) for code in range(len(partition.labels))]


def _smallest_digits(curve: list[float]) -> float:
    """Check a curve, and return how many digits below 1 its smallest positive degree lies."""
    degrees = np.array(curve, float)
    if degrees.ndim != 1 or len(degrees) < 3 or not (np.abs(degrees - 0.5) <= 0.5).all():
        raise ValueError("A curve needs two or more degrees, each from 0 to 1.")
    return -np.log10(degrees[degrees > 0].min(initial=1))
