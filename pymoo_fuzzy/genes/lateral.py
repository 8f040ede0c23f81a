"""What the genes of lateral tuning move: whole labels, and the corners of ramps and bands."""

from dataclasses import replace
from math import inf, isfinite
from typing import Any, NamedTuple, cast

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import MAX_SHIFT, NumericPartition
from pymoo_fuzzy.fuzzy.rounding import decimals_for
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Hedged, Rule, Trapezoid, plain_parts
from pymoo_fuzzy.genes.labels import with_label_genes
from pymoo_fuzzy.search.knots import is_whole

# A corner may go this share of the way to the other end of its slope, so that the two never meet.
_INWARD = 0.45


class Gene(NamedTuple):
    """One gene: its value when untuned, its bounds, and how far a value of 1 moves its owner."""

    origin: float
    low: float
    high: float
    unit: float


class LateralGenes:
    """One gene for each label in use, and one for each finite corner of each `Trapezoid`.

    A hedge moves with its label or ramp. What "or" joins stays where it is.

    Attributes
    ----------
    owners : list
        For each gene, (feature, label) or (trapezoid, corner).
    origin, low, high, unit : ndarray of shape (n_genes,)
        As in `Gene`.
    index : ndarray of shape (n_conditions, 4)
        The gene that moves each corner of each of the knowledge base's conditions, or -1.
    whole : dict
        Whether each numeric feature in use holds whole numbers.
    """

    def __init__(self, knowledge_base: KnowledgeBase, rows: TrainingSet) -> None:
        self.original = knowledge_base
        numeric = [f for f in knowledge_base.used_features if knowledge_base.partitions[f].numeric]
        self.whole = {feature: is_whole(rows.values[:, feature]) for feature in numeric}
        ranges = {feature: _range(rows.values[:, feature]) for feature in numeric}
        genes: dict[tuple[Any, int], Gene] = {}
        corner_owners = []
        for condition in knowledge_base.conditions:
            own = _genes_of(condition, knowledge_base, ranges.get(condition.feature, (0, 0)))
            genes.update(each for each in own if each)
            corner_owners.append([each and each[0] for each in own])
        for owner in joined_labels(knowledge_base) & genes.keys():
            origin, _, _, unit = genes[owner]
            genes[owner] = Gene(origin, origin, origin, unit)
        self.owners = list(genes)
        place: dict[Any, int] = {owner: gene for gene, owner in enumerate(self.owners)}
        index = [[place.get(owner, -1) for owner in owners] for owners in corner_owners]
        self.index = np.array(index, np.int64).reshape(-1, 4)
        self.origin, self.low, self.high, self.unit = np.reshape(
            list(genes.values()), (-1, 4)
        ).T.copy()

    def moves(self, genes: np.ndarray) -> np.ndarray:
        """Return how far solutions move each corner: shape (n_solutions, n_conditions, 4).

        A trapezoid's corners land on numbers with few digits.
        """
        moves = genes * self.unit
        for gene, (owner, corner) in enumerate(self.owners):
            if isinstance(owner, Trapezoid):
                moves[:, gene] = (
                    self._placed(owner, corner, moves[:, gene]) - owner.corners()[corner]
                )
        return np.pad(moves, ((0, 0), (0, 1)))[:, self.index]

    def knowledge_base(self, genes: np.ndarray) -> KnowledgeBase:
        """Return the rules of one solution."""
        shifts = {}
        moved: dict[AnyCondition, Any] = {}
        for gene, (owner, part) in enumerate(self.owners):
            if isinstance(owner, Trapezoid):
                place = self._placed(owner, part, genes[gene] * self.unit[gene])
                name = Trapezoid._fields[1 + part]
                moved[owner] = moved.get(owner, owner)._replace(**{name: float(place)})
            else:
                shifts[owner, part] = genes[gene]
        rules = tuple(
            Rule(
                tuple(_with_moved(c, moved) for c in rule.conditions), rule.consequent, rule.weight
            )
            for rule in self.original.rules
        )
        tuned = replace(self.original, rules=rules, risk=None, threshold=None)
        return with_label_genes(tuned, "shifts", shifts.items())

    def _placed(self, trapezoid: Trapezoid, corner: int, moves: Any) -> Any:
        """Move a corner to a round number, but never further than it was asked to go."""
        corners = trapezoid.corners()
        start, slope = corners[corner], _slope_length(trapezoid, corner)
        decimals = decimals_for(slope / 20) if slope else 0
        decimals = min(decimals, 0) if self.whole[trapezoid.feature] else decimals
        step, steps = 10.0**-decimals, (start + moves) * 10.0**decimals
        placed = np.round(np.where(moves > 0, np.floor(steps), np.ceil(steps)) * step, decimals)
        return np.where((placed - start) * moves > 0, placed, start)


def joined_labels(base: KnowledgeBase) -> set[tuple[int, int]]:
    """Return the (feature, label) of each label that "or" joins to something else."""
    joined = (parts for parts in map(plain_parts, base.conditions) if len(parts) > 1)
    return {
        (part.feature, part.anchor(cast(NumericPartition, base.partitions[part.feature])))
        for parts in joined
        for part in parts
        if not part.has_own_numbers
    }


def _with_moved(condition: AnyCondition, moved: dict[AnyCondition, Any]) -> AnyCondition:
    if isinstance(condition, Hedged):
        return condition._replace(condition=_with_moved(condition.condition, moved))
    return moved.get(condition, condition)


def _slope_length(trapezoid: Trapezoid, corner: int) -> float:
    """Return the length of the slope that a corner belongs to."""
    corners = trapezoid.corners()
    return abs(corners[corner] - corners[corner ^ 1])


def _range(column: np.ndarray) -> tuple[float, float]:
    return float(np.fmin.reduce(column, initial=inf)), float(np.fmax.reduce(column, initial=-inf))


def _genes_of(
    condition: AnyCondition, base: KnowledgeBase, extent: tuple[float, float]
) -> list[tuple[tuple[Any, int], Gene] | None]:
    """Return the owner and the gene that move each of a condition's four corners, if any does."""
    partition = base.partitions[condition.feature]
    condition, *others = plain_parts(condition)
    if others or not partition.numeric or not partition.peaks or condition.asks_if_missing:
        return [None] * 4
    if not isinstance(condition, Trapezoid):
        label = condition.anchor(partition)
        return [((condition.feature, label), _label_gene(partition, label, extent))] * 4
    # A curve is tabulated for the corners as they are.
    return [
        ((condition, corner), _corner_gene(condition, corner, partition, extent))
        if isfinite(place) and condition not in base.curves
        else None
        for corner, place in enumerate(condition.corners())
    ]


def _label_gene(partition: NumericPartition, label: int, extent: tuple[float, float]) -> Gene:
    """An outer peak stays in the training range, so that values beyond it stay fully outer."""
    peak, step, origin = partition.peaks[label], partition.step(label), partition.shifts[label]
    a, b, c, d = getattr(partition.membership((label,)), "corners", [inf] * 4)
    if (a == b and isfinite(a)) or (c == d and isfinite(d)):
        return Gene(origin, origin, origin, step)  # an expert's sharp limit, such as an age of 65
    down = (peak - extent[0]) / step if label == 0 else inf
    up = (extent[1] - peak) / step if label == len(partition.peaks) - 1 else inf
    low, high = -min(max(down, 0), MAX_SHIFT), min(max(up, 0), MAX_SHIFT)
    return Gene(origin, min(low, origin), max(high, origin), step)


def _corner_gene(
    trapezoid: Trapezoid, corner: int, partition: NumericPartition, extent: tuple[float, float]
) -> Gene:
    """A corner may move about as far as the next peak, within the training range."""
    corners, peaks = (-inf, *trapezoid.corners(), inf), partition.peaks
    before, x, after = corners[corner : corner + 3]
    slope = _slope_length(trapezoid, corner)
    if not slope:
        return Gene(0.0, 0.0, 0.0, 1.0)
    # The gaps between the peaks around the corner, past the one that it may stand on.
    near = min(range(len(peaks)), key=lambda label: abs(peaks[label] - x))
    below, above = max(near, 1), min(near, len(peaks) - 2)
    down = min(peaks[below] - peaks[below - 1], 3 * slope)
    up = min(peaks[above + 1] - peaks[above], 3 * slope)
    unit = down + up
    room_below = min(down, _INWARD * (x - before), max(x - extent[0], 0))
    room_above = min(up, _INWARD * (after - x), max(extent[1] - x, 0))
    return Gene(0.0, -min(room_below / unit, MAX_SHIFT), min(room_above / unit, MAX_SHIFT), unit)
