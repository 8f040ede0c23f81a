"""How each feature is cut into named labels."""

from dataclasses import dataclass
from itertools import pairwise
from math import inf

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.limits import MAX_CATEGORIES, MAX_LABELS, MAX_MAGNITUDE

MAX_SHIFT = 0.5
MAX_WIDTH = 1.0
MIN_GAP = 1 / MAX_MAGNITUDE
UNKNOWN_CATEGORY = -1.0


@dataclass(frozen=True)
class NumericPartition:
    """Triangular labels on a numeric feature. The outer two stay at 1 beyond their peaks.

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
    """

    name: str
    labels: tuple[str, ...]
    peaks: tuple[float, ...]
    shifts: tuple[float, ...] = ()
    widths: tuple[float, ...] = ()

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

    def corners(self, labels: tuple[int, ...]) -> tuple[float, float, float, float]:
        """Return the trapezoid of a label or range, tuned, in the feature's own units."""
        first, last, move = labels[0], labels[-1], self.move(labels)
        a, b = self.peaks[first - 1 : first + 1] if first > 0 else (-inf, -inf)
        c, d = self.peaks[last : last + 2] if last < len(self.peaks) - 1 else (inf, inf)
        return a + move, b + move, c + move, d + move

    def positions(self, values: np.ndarray) -> np.ndarray:
        """Return where values lie among the untuned labels: 1.25 is label 1 to degree 0.75."""
        if not self.peaks:
            return values * 0
        return np.interp(values, self.peaks, np.arange(len(self.peaks), dtype=float))


@dataclass(frozen=True)
class CategoricalPartition:
    """One crisp label for each category. Encoded values are indices into `labels`.

    Parameters
    ----------
    name : str
        The feature's name.
    labels : tuple of str
        The categories, as text. A feature that is left out has none.
    """

    name: str
    labels: tuple[str, ...]

    def __post_init__(self) -> None:
        _check_labels(self, MAX_CATEGORIES)

    def positions(self, values: np.ndarray) -> np.ndarray:
        """Return where values lie among the labels, which is their code."""
        return values


Partition = NumericPartition | CategoricalPartition


def _check_labels(partition: Partition, most: int) -> None:
    labels = tuple(partition.labels)
    object.__setattr__(partition, "labels", labels)
    if len(labels) > most:
        raise ValueError(f"{partition.name!r} has {len(labels)} labels; the limit is {most}.")
    if not all(isinstance(text, str) for text in (partition.name, *labels)):
        raise ValueError(f"The name and the labels of {partition.name!r} must be text.")
    if len(set(labels)) < len(labels):
        raise ValueError(f"{partition.name!r} has two labels with the same name.")
