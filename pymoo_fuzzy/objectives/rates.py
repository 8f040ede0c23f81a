"""Objectives of a whole classifier: its kinds of mistake, and on whom they fall.

They count real rows, whatever the class weights and the sampler.
"""

from dataclasses import dataclass, replace
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.targets import class_index
from pymoo_fuzzy.objectives.base import Objective
from pymoo_fuzzy.objectives.variants import Variants

_MAX_GROUPS = 100


@dataclass(frozen=True)
class ErrorRate:
    """The false-negative or the false-positive rate of one class against all the others.

    Called with a class in place of a batch, it returns the same rate for that class, as in
    `false_negative_rate("bad")`.

    Parameters
    ----------
    of_positives : bool
        Whether the mistakes are counted among the rows of the class, or among the others.
    pos_label : class label, optional
        By default the rarest class of the training rows.
    """

    of_positives: bool
    pos_label: Any = None

    @property
    def __name__(self) -> str:
        name = "false_negative_rate" if self.of_positives else "false_positive_rate"
        return name if self.pos_label is None else f"{name}_{self.pos_label}"

    @overload
    def __call__(self, pos_label: Variants) -> np.ndarray: ...
    @overload
    def __call__(self, pos_label: str | float) -> Self: ...
    def __call__(self, pos_label: Any) -> Any:
        if isinstance(pos_label, Variants):
            return self._score(pos_label.real)
        return replace(self, pos_label=pos_label)

    def _score(self, variants: Variants) -> np.ndarray:
        index, data = _positive_class(variants, self.pos_label), variants.data
        counted = (data.y == index) == self.of_positives
        wrong = (variants.predictions == index) != self.of_positives
        mistakes = variants.count(wrong, counted, 2)[:, 1]
        return mistakes / (data.counts[counted].sum() or 1)


#: The share of the positive class's rows that are missed.
false_negative_rate = ErrorRate(of_positives=True)
#: The share of the other rows that are given the positive class.
false_positive_rate = ErrorRate(of_positives=False)


def equal_opportunity_gap(column: str, pos_label: Any = None) -> Objective:
    """Return the objective that measures the widest gap in recall between groups of rows.

    Parameters
    ----------
    column : str
        The column of X whose values are the groups. Rows with a gap there, and groups without a
        row of the positive class, are left out. `exclude` keeps rules from using the column.
    pos_label : class label, optional
        The class whose recall counts. By default the rarest class of the training rows.
    """
    if not isinstance(column, str):
        raise ValueError(
            "equal_opportunity_gap takes the name of a column, as in equal_opportunity_gap('sex'); "
            f"got {column!r}."
        )
    return EqualOpportunityGap(column, pos_label)


@dataclass(frozen=True)
class EqualOpportunityGap:
    """What `equal_opportunity_gap` returns. It is an object, so that a model file can hold it."""

    column: str
    pos_label: Any = None
    __name__ = "equal_opportunity_gap"

    def __call__(self, variants: Variants) -> np.ndarray:
        variants = variants.real
        index, data = _positive_class(variants, self.pos_label), variants.data
        groups, names = pd.factorize(data.column(self.column))
        if not 2 <= len(names) <= _MAX_GROUPS:
            raise ValueError(
                f"equal_opportunity_gap needs from 2 to {_MAX_GROUPS} groups, but the column "
                f"{self.column!r} gives {len(names)}. Put many values into a few bands first."
            )
        groups[data.y != index] = -1
        sizes = np.bincount(groups[groups >= 0], data.counts[groups >= 0], len(names))
        if np.count_nonzero(sizes) < 2:
            raise ValueError(
                f"equal_opportunity_gap cannot be measured: under two groups of {self.column!r} "
                f"have a row of {data.classes.tolist()[index]!r}."
            )
        found = variants.count(variants.predictions == index, groups, len(names))
        return np.ptp(found[:, sizes > 0] / sizes[sizes > 0], axis=1)


def _positive_class(variants: Variants, pos_label: Any) -> int:
    if pos_label is None:
        return variants.rare_class
    return class_index("pos_label", pos_label, variants.data.classes.tolist())
