"""What every reasoning answers for, and the two classic ones."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from pymoo_fuzzy._utils.text import function_name
from pymoo_fuzzy.fuzzy import _firing_kernels as kernels


class Reasoning(ABC):
    """How a class's rules combine. Write `aggregate`; all else has a default."""

    #: What the compiled loops collect, if they can stand in for `aggregate`.
    collect: ClassVar[int | None] = None

    def __init_subclass__(cls) -> None:
        if "aggregate" in vars(cls) and "collect" not in vars(cls):
            cls.collect = None  # an inherited shortcut would pass over the new method

    @abstractmethod
    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        """Return one class's score for each row, from its rules' firing × weight (rules × rows).

        A score is 0 or more. A row on which every class scores 0 gets the default class.
        """

    def class_scores(
        self, strengths: np.ndarray, classes: np.ndarray, n_classes: int
    ) -> np.ndarray:
        """Return classes × rows, from all rules. A class without rules scores 0."""
        scores = np.zeros((n_classes, strengths.shape[1]))
        for k in set(classes.tolist()):
            found = np.asarray(self.aggregate(strengths[classes == k], k))
            is_trusted = self.collect is not None
            if not is_trusted and (found.shape != scores[k].shape or not (found >= 0).all()):
                raise ValueError(f"The reasoning {self!r} must give each row a score of 0 or more.")
            scores[k] = found
        return scores

    def words(self) -> str:
        """Return what fills the gap in "A class scores the ... of weight × firing"."""
        return repr(self)

    def operator(self) -> str:
        """Return the operator of `export.expressions` that joins a class's votes."""
        raise ValueError(f"An export can sum votes or take the largest, but cannot hold {self!r}.")

    def bounds(self, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the bounds of the genes that are still to be learned, from the lower up."""
        return np.empty(0), np.empty(0)

    def with_genes(self, genes: np.ndarray) -> "Reasoning":
        """Return the reasoning that these genes stand for."""
        return self


@dataclass(frozen=True)
class Additive(Reasoning):
    """A class scores the sum of its votes."""

    collect: ClassVar[int] = kernels.SUM

    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        return strengths.sum(axis=0)

    def words(self) -> str:
        return "sum"

    def operator(self) -> str:
        return super().operator() if self.collect is None else "+"


@dataclass(frozen=True)
class Winning(Reasoning):
    """A class scores its strongest vote."""

    collect: ClassVar[int] = kernels.MAXIMUM

    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        return strengths.max(axis=0)

    def words(self) -> str:
        return "largest"

    def operator(self) -> str:
        return super().operator() if self.collect is None else "MAX"


@dataclass(frozen=True, repr=False)
class Function(Reasoning):
    """A user's function from one class's strengths to its scores."""

    function: Callable[[np.ndarray], Any]

    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        return self.function(strengths)

    def __repr__(self) -> str:
        return function_name(self.function)
