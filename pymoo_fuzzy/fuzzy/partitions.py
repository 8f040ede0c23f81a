"""How each feature is cut into named labels."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf, isnan
from typing import ClassVar, Literal

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy._utils.text import name_text, value_text
from pymoo_fuzzy.fuzzy.memberships import Categories, Membership, Trapezoidal, as_membership
from pymoo_fuzzy.limits import MAX_CATEGORIES, MAX_LABELS, MAX_MAGNITUDE

MAX_SHIFT = 0.5
MAX_WIDTH = 1.0
MIN_GAP = 1 / MAX_MAGNITUDE
UNKNOWN_CATEGORY = -1.0

# A category that would read as part of the sentence around it.
_UNCLEAR_CATEGORY = (
    r"^missing$|^(not|neither|at least|at most) |(^| )in list \d|(^| )(or|nor|and|then)( |$)|; "
)


@dataclass(frozen=True)
class NumericPartition:
    """Labels on a numeric feature: triangles, of which the outer two stay at 1 beyond their peaks.

    Parameters
    ----------
    name : str
        The feature's name.
    labels : tuple of str
        The labels' names, from low to high. A constant feature has none.
    peaks : tuple of float
        Where each label is fully true before tuning. It falls to 0 at its neighbours' peaks.
    shifts : tuple of float, optional
        How far tuning has moved each label, as a share of the distance to the nearest peak.
    widths : tuple of float, optional
        For interval-valued labels, how much wider each upper bound is than the label.
    shapes : tuple of Membership, optional
        Each label's own shape, in place of the triangles. Four corners stand for a trapezoid.
    """

    name: str
    labels: tuple[str, ...]
    peaks: tuple[float, ...]
    shifts: tuple[float, ...] = ()
    widths: tuple[float, ...] = ()
    shapes: tuple[Membership, ...] = ()
    numeric: ClassVar[Literal[True]] = True
    ordered: ClassVar[bool] = True

    def __post_init__(self) -> None:
        _check_labels(self, MAX_LABELS)
        count = len(self.labels)
        for field, low, high in (
            ("peaks", -MAX_MAGNITUDE, MAX_MAGNITUDE),
            ("shifts", -MAX_SHIFT, MAX_SHIFT),
            ("widths", 0, MAX_WIDTH),
        ):
            numbers = tuple(map(float, getattr(self, field)))
            for number in numbers:
                if not low <= number <= high:
                    check_number(f"Each of the {field} of {self.name!r}", number, low, high)
            numbers = numbers or (0.0,) * count
            if len(numbers) != count:
                raise ValueError(f"{self.name!r} has {count} labels but {len(numbers)} {field}.")
            object.__setattr__(self, field, numbers)
        if count == 1 or any(right - left < MIN_GAP for left, right in pairwise(self.peaks)):
            raise ValueError(f"{self.name!r} needs two or more increasing peaks; got {self.peaks}.")
        shapes = tuple(as_membership(shape, self.name) for shape in self.shapes)
        if shapes and len(shapes) != count:
            raise ValueError(f"{self.name!r} has {count} labels but {len(shapes)} shapes.")
        object.__setattr__(self, "shapes", shapes)

    def step(self, label: int) -> float:
        """Return the distance to the nearest other peak, which is the unit of a shift."""
        near = self.peaks[max(label - 1, 0) : label + 2]
        return min(right - left for left, right in pairwise(near))

    def anchor(self, labels: tuple[int, ...]) -> int:
        """Return the label that gives a range its slope, and so its shift and width."""
        return labels[-1] if labels[0] == 0 else labels[0]

    def move(self, labels: tuple[int, ...]) -> float:
        """Return how far tuning has moved a label or range, in the feature's own units."""
        anchor = self.anchor(labels)
        return self.shifts[anchor] and self.shifts[anchor] * self.step(anchor)

    def membership(self, labels: tuple[int, ...], tuned: bool = True) -> Membership:
        """Return the shape of a label or range, in the feature's own units."""
        shape = self._untuned(labels)
        if shape is None:
            raise ValueError(f"The labels of {self.name!r} have shapes that make no range.")
        return shape.shifted(self.move(labels)) if tuned else shape

    def _untuned(self, labels: tuple[int, ...]) -> Membership | None:
        label = self.anchor(labels)
        if self.shapes:
            shape = self.shapes[label]
        else:
            shape = Trapezoidal.between(*(-inf, *self.peaks, inf)[label : label + 3])
        return shape if len(labels) == 1 else shape.opened(1 if labels[0] else -1)

    def best_labels(self, values: np.ndarray) -> np.ndarray:
        """Return the label that each value meets best, the lower on a tie; NaN for a gap."""
        if not self.shapes:
            return np.ceil(self.positions(values) - 0.5)
        best, is_known = np.full(len(values), np.nan), ~np.isnan(values)
        best[is_known] = np.argmax(
            [shape.degrees(values[is_known]) for shape in self.shapes], axis=0
        )
        return best

    def positions(self, values: np.ndarray) -> np.ndarray:
        """Return where values lie among the untuned peaks: 1.25 is a quarter of the way to 2."""
        if not self.peaks:
            return values * 0
        return np.interp(values, self.peaks, np.arange(len(self.peaks), dtype=float))

    def accepts(self, labels: tuple[int, ...]) -> bool:
        """Whether increasing labels are one label, a run from the lowest or one to the highest."""
        is_run = labels[-1] - labels[0] == len(labels) - 1
        reaches_one_end = (labels[0] == 0) != (labels[-1] == len(self.labels) - 1)
        return len(labels) == 1 or (
            is_run and reaches_one_end and self._untuned(labels) is not None
        )

    def describe(self, labels: tuple[int, ...]) -> str:
        """Return a label or range in words, such as "at least High"."""
        name = self.labels[self.anchor(labels)]
        if len(labels) == 1:
            return name
        return f"at most {name}" if labels[0] == 0 else f"at least {name}"

    def cell_text(self, value: float) -> str:
        """Return an encoded value as the user would write it."""
        return "missing" if isnan(value) else value_text(value)

    def unknown(self, values: np.ndarray) -> np.ndarray:
        """Return which encoded values say nothing: the gaps."""
        return np.isnan(values)

    def decode(self, values: np.ndarray) -> np.ndarray:
        """Return encoded values as the user knows them, which numbers already are."""
        return values


@dataclass(frozen=True)
class CategoricalPartition:
    """One crisp label for each category. Encoded values are indices into `labels`.

    Parameters
    ----------
    name : str
        The feature's name.
    labels : tuple of str
        The categories, as text. A feature that is left out has none.
    ordered : bool
        Whether `labels` run from low to high, as in an ordered pandas categorical.
    """

    name: str
    labels: tuple[str, ...]
    ordered: bool = False
    peaks: ClassVar[tuple[float, ...]] = ()
    numeric: ClassVar[Literal[False]] = False

    def __post_init__(self) -> None:
        _check_labels(self, MAX_CATEGORIES)

    def membership(self, labels: tuple[int, ...], tuned: bool = True) -> Membership:
        """Return the shape of a set of categories."""
        return Categories(labels, len(self.labels))

    def best_labels(self, values: np.ndarray) -> np.ndarray:
        """Return the label that each value meets, which is its code; NaN for a gap."""
        return values.copy()

    def accepts(self, labels: tuple[int, ...]) -> bool:
        """Whether increasing labels make a condition, which any set of categories does."""
        return True

    def describe(self, labels: tuple[int, ...]) -> str:
        """Return a set of categories in the fewest words, such as "a or b" or "not c"."""
        count = len(self.labels)
        others = sorted(set(range(count)).difference(labels))
        if self.ordered and len(labels) > 1 and others and labels[-1] - labels[0] < len(labels):
            if labels[0] == 0:
                return f"at most {self.names(labels[-1:])[0]}"
            if labels[-1] == count - 1:
                return f"at least {self.names(labels[:1])[0]}"
        if not 0 < len(others) < len(labels):
            return " or ".join(self.names(labels))
        names = self.names(tuple(others))
        if len(names) > 1:
            return f"neither {' nor '.join(names)}"
        # Beside a category "not known", the other meaning needs its quotes.
        is_taken = f"not {names[0]}".casefold() in map(str.casefold, self.labels)
        return f"not {name_text(self.labels[others[0]], '.') if is_taken else names[0]}"

    def names(self, labels: tuple[int, ...]) -> list[str]:
        """Return categories as they are printed: in their own order, or else alphabetically."""
        texts = [self.labels[label] for label in labels]
        return [name_text(t, _UNCLEAR_CATEGORY) for t in (texts if self.ordered else sorted(texts))]

    def cell_text(self, value: float) -> str:
        """Return an encoded value as the user would write it."""
        if isnan(value):
            return "missing"
        return self.names((int(value),))[0] if value >= 0 else "a category not seen in training"

    def unknown(self, values: np.ndarray) -> np.ndarray:
        """Return which encoded values say nothing: gaps, and categories not seen in training."""
        return ~(values >= 0)

    def decode(self, values: np.ndarray) -> np.ndarray:
        """Return codes as their categories, with None for a gap."""
        texts = np.array([*self.labels, None, "(not seen in training)"], dtype=object)
        return texts[np.nan_to_num(values, nan=-2).astype(np.int64)]


Partition = NumericPartition | CategoricalPartition


def _check_labels(partition: Partition, limit: int) -> None:
    labels = tuple(partition.labels)
    object.__setattr__(partition, "labels", labels)
    if len(labels) > limit:
        raise ValueError(f"{partition.name!r} has {len(labels)} labels; the limit is {limit}.")
    if not all(isinstance(text, str) for text in (partition.name, *labels)):
        raise ValueError(f"The name and the labels of {partition.name!r} must be text.")
    if len(set(labels)) < len(labels):
        raise ValueError(f"{partition.name!r} has two labels with the same name.")
