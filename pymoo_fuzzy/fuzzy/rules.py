"""Conditions and rules."""

from collections.abc import Iterable, Sequence
from math import inf, isfinite
from typing import NamedTuple

from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.fuzzy.memberships import Membership, Missing, Trapezoidal
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Corners, checked_trapezoid
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition


class Condition(NamedTuple):
    """A feature has one of `labels`, given as increasing indices. No labels means "is missing".

    On a numeric feature, several labels must be a run from the lowest ("at most") or up to the
    highest ("at least").
    """

    feature: int
    labels: tuple[int, ...]

    @property
    def asks_if_missing(self) -> bool:
        """Whether this is "is missing"."""
        return not self.labels

    @property
    def has_own_numbers(self) -> bool:
        """Whether the condition's words give its shape, so that it needs no labels."""
        return False

    def corners(self, partition: Partition, tuned: bool = True) -> Corners | None:
        """Return the trapezoid in the feature's own units, or None for another shape."""
        return getattr(self.membership(partition, tuned), "corners", None)

    def membership(self, partition: Partition, tuned: bool = True) -> Membership:
        """Return the shape that gives the degrees."""
        if self.labels:
            return partition.membership(self.labels, tuned)
        return Missing(count=0 if partition.numeric else len(partition.labels))

    def move(self, partition: Partition) -> float:
        """Return how far tuning has moved the condition's label."""
        return partition.move(self.labels) if partition.numeric and self.labels else 0.0

    def anchor(self, partition: NumericPartition) -> int:
        """Return the label whose interval width this condition takes."""
        return partition.anchor(self.labels)

    def describe(self, partition: Partition) -> str:
        """Return what follows "is", such as "at least High"."""
        return partition.describe(self.labels) if self.labels else "missing"

    def check(self, partition: Partition) -> None:
        """Raise unless the condition means something on this partition."""
        labels = self.labels
        if labels and not (
            labels[0] >= 0
            and labels[-1] < len(partition.labels)
            and list(labels) == sorted(set(labels))
            and partition.accepts(labels)
        ):
            raise ValueError(f"The labels {labels} are not a condition on {partition.name!r}.")


class Trapezoid(NamedTuple):
    """A condition on a numeric feature with numbers of its own, and the methods of `Condition`.

    Its degree rises in a straight line from 0 at `starts` to 1 at `full_from`, and falls from 1 at
    `full_to` to 0 at `ends`. With one side left open it is a ramp, and otherwise a band.

    Examples
    --------
    >>> debt = NumericPartition("debt", ("Low", "High"), (0, 100))
    >>> Trapezoid(0, starts=20, full_from=45).describe(debt)
    'high (20 to 45)'
    >>> Trapezoid(0, full_to=20, ends=45).describe(debt)
    'low (45 to 20)'
    """

    feature: int
    starts: float = -inf
    full_from: float = -inf
    full_to: float = inf
    ends: float = inf

    @property
    def asks_if_missing(self) -> bool:
        return False

    @property
    def has_own_numbers(self) -> bool:
        return True

    def corners(self, partition: Partition | None = None, tuned: bool = True) -> Corners:
        return self[1:]

    def membership(self, partition: Partition, tuned: bool = True) -> Membership:
        return Trapezoidal(*self[1:])

    def move(self, partition: Partition) -> float:
        return 0.0

    def anchor(self, partition: NumericPartition) -> int:
        full = self.full_from if isfinite(self.full_from) else self.full_to
        return min(
            range(len(partition.peaks)), key=lambda label: abs(partition.peaks[label] - full)
        )

    def describe(self, partition: Partition) -> str:
        a, b, c, d = map(number_text, self.corners())
        if not isfinite(self.ends):
            return f"high ({a} to {b})"
        if not isfinite(self.starts):
            return f"low ({d} to {c})"
        return f"medium ({a} to {b}; {d} to {c})"

    def check(self, partition: Partition) -> None:
        if not partition.numeric:
            raise ValueError(f"{partition.name!r} holds categories, so it has no ramps.")
        checked_trapezoid(self.corners(), partition.name)


AnyCondition = Condition | Trapezoid


class Rule(NamedTuple):
    """If all `conditions` hold, the class with index `consequent` gains `weight`."""

    conditions: tuple[AnyCondition, ...]
    consequent: int
    weight: float = 1.0


def in_order(conditions: Iterable[AnyCondition]) -> tuple[AnyCondition, ...]:
    """Return conditions of either kind sorted by feature."""
    return tuple(sorted(conditions, key=lambda c: (c.feature, len(c), c)))


def check_condition(condition: AnyCondition, partitions: Sequence[Partition]) -> None:
    """Raise unless the condition means something on these partitions."""
    if not 0 <= condition.feature < len(partitions):
        raise ValueError(
            f"A condition uses feature {condition.feature}, but there are {len(partitions)}."
        )
    condition.check(partitions[condition.feature])


def numeric_terms(n_labels: int, ranges: bool = True) -> list[tuple[int, ...]]:
    """Return the label sets that a numeric condition can use, from low to high."""
    terms: list[tuple[int, ...]] = [(label,) for label in range(n_labels)]
    if ranges:
        for inner in range(1, n_labels - 1):
            terms += [tuple(range(inner + 1)), tuple(range(inner, n_labels))]
    return sorted(terms, key=lambda labels: labels[0] + labels[-1])
