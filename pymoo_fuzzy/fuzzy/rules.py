"""Conditions and rules."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import inf, isfinite
from typing import NamedTuple

from pymoo_fuzzy._utils.text import name_text, number_text
from pymoo_fuzzy.fuzzy.memberships import Membership, Missing, Trapezoidal
from pymoo_fuzzy.fuzzy.memberships.hedges import HEDGES, Largest
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Corners, checked_trapezoid
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition

#: The most of "very" and "somewhat" in a row. Each "very" doubles the length of a formula.
MAX_HEDGES = 3
# A label that would read as two.
_UNCLEAR_LABEL = r"(^| )(or|nor|and|then)( |$)"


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


class Hedged(NamedTuple):
    """A numeric `condition` after the `word` "not", "very" or "somewhat". It moves with it."""

    feature: int
    word: str
    condition: "AnyCondition"

    @property
    def asks_if_missing(self) -> bool:
        return False

    @property
    def has_own_numbers(self) -> bool:
        return False

    def corners(self, partition: Partition, tuned: bool = True) -> None:
        return None

    def membership(self, partition: Partition, tuned: bool = True) -> Membership:
        return HEDGES[self.word](self.condition.membership(partition, tuned))

    def move(self, partition: Partition) -> float:
        return self.condition.move(partition)

    def anchor(self, partition: NumericPartition) -> int:
        return self.condition.anchor(partition)

    def describe(self, partition: Partition) -> str:
        return _phrase(self, partition)

    def check(self, partition: Partition) -> None:
        is_not = self.word == "not"
        is_neither = is_not and isinstance(self.condition, Either)
        if is_neither and self.condition.feature == self.feature:
            self.condition.check(partition)
        else:
            _check_term(self.condition if is_not else self, self.feature, partition)


class Either(NamedTuple):
    """The largest degree of several numeric `conditions` on one feature, as in "Low or High".

    It cannot move as a whole, so its labels are always where the partition has them.
    """

    feature: int
    conditions: tuple["AnyCondition", ...]

    @property
    def asks_if_missing(self) -> bool:
        return False

    @property
    def has_own_numbers(self) -> bool:
        return False

    def corners(self, partition: Partition, tuned: bool = True) -> None:
        return None

    def membership(self, partition: Partition, tuned: bool = True) -> Membership:
        return Largest(tuple(condition.membership(partition) for condition in self.conditions))

    def move(self, partition: Partition) -> float:
        return 0.0

    def anchor(self, partition: NumericPartition) -> int:
        return self.conditions[0].anchor(partition)

    def describe(self, partition: Partition) -> str:
        return _phrase(self, partition)

    def check(self, partition: Partition) -> None:
        if len(self.conditions) < 2:
            raise ValueError(f"An 'or' on {partition.name!r} needs two or more conditions.")
        for condition in self.conditions:
            _check_term(condition, self.feature, partition)


AnyCondition = Condition | Trapezoid | Hedged | Either


def plain_parts(condition: AnyCondition) -> list[Condition | Trapezoid]:
    """Return the labels and ramps that a condition is made of."""
    if isinstance(condition, Either):
        return [part for each in condition.conditions for part in plain_parts(each)]
    return plain_parts(condition.condition) if isinstance(condition, Hedged) else [condition]


def _check_term(term: AnyCondition, feature: int, partition: Partition) -> None:
    """Raise unless this is a numeric label or ramp, after any "very" and "somewhat"."""
    for _ in range(MAX_HEDGES):
        if isinstance(term, Hedged) and term.word in ("very", "somewhat"):
            term = term.condition
    is_plain = isinstance(term, Condition | Trapezoid) and not term.asks_if_missing
    if not (is_plain and partition.numeric and term.feature == feature):
        raise ValueError(
            f"On {partition.name!r}, 'not' and 'or' take numeric labels or ramps of that feature, "
            f"each after at most {MAX_HEDGES} of 'very' and 'somewhat'; got {term}."
        )
    term.check(partition)


def _phrase(condition: AnyCondition, partition: Partition) -> str:
    """Return a condition's words, with its labels in quotes if they would spell another label."""
    words = _words(condition, partition, _UNCLEAR_LABEL)
    runs = {" ".join(words[i : j + 1]).casefold() for i, j in combinations(range(len(words)), 2)}
    is_taken = any(label.casefold() in runs for label in partition.labels)
    return " ".join(_words(condition, partition, ".") if is_taken else words)


def _words(condition: AnyCondition, partition: Partition, unclear: str) -> list[str]:
    def joined(either: Either, separator: str) -> list[str]:
        terms = (_words(each, partition, unclear) for each in either.conditions)
        return [word for term in terms for word in (separator, *term)][1:]

    match condition:
        case Hedged(_, "not", Either() as either):
            return ["neither", *joined(either, "nor")]
        case Hedged(_, word, inner):
            return [word, *_words(inner, partition, unclear)]
        case Either():
            return joined(condition, "or")
        case Condition(_, [label]):
            return [name_text(partition.labels[label], unclear)]
    return [condition.describe(partition)]


class Rule(NamedTuple):
    """If all `conditions` hold, the class with index `consequent` gains `weight`."""

    conditions: tuple[AnyCondition, ...]
    consequent: int
    weight: float = 1.0


def in_order(conditions: Iterable[AnyCondition]) -> tuple[AnyCondition, ...]:
    """Return conditions of any kind sorted by feature."""

    def key(condition: AnyCondition) -> tuple[object, ...]:
        if isinstance(condition, Hedged | Either):
            return condition.feature, inf, repr(condition)
        return condition.feature, len(condition), condition

    return tuple(sorted(conditions, key=key))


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
