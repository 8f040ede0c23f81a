"""Choquet reasoning (Barrenechea, Bustince, Fernández, Paternain and Sanz, 2013)."""

from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.fuzzy.reasonings.base import Reasoning

_MIN_POWER, _MAX_POWER = 0.01, 100


@dataclass(frozen=True)
class Choquet(Reasoning):
    """The Choquet integral of a class's n positive votes, in which any j of them weigh (j / n)^q.

    q = 1 gives their mean, a q near 0 the strongest, and a large q the weakest.

    Parameters
    ----------
    powers : tuple of float, optional
        Each class's q, from 0.01 to 100. A classifier learns them if none is given.
    """

    powers: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "powers", tuple(self.powers))
        for power in self.powers:
            check_number("Each power", power, _MIN_POWER, _MAX_POWER)

    def aggregate(self, strengths: np.ndarray, class_index: int) -> np.ndarray:
        if 0 < len(self.powers) <= class_index:
            raise ValueError(f"Choquet needs a power for each class; got {self.powers}.")
        n_votes = np.count_nonzero(strengths, axis=0)
        most = n_votes.max(initial=0)
        strongest_first = np.sort(strengths.T)[:, ::-1][:, :most]
        counts, places = np.unique(n_votes, return_inverse=True)
        shares = np.minimum(np.arange(most + 1) / np.maximum(counts, 1)[:, None], 1)
        measures = shares ** (self.powers[class_index] if self.powers else 1)
        return np.einsum("ij,ij->i", np.diff(measures)[places], strongest_first)

    def words(self) -> str:
        return f"Choquet integral, with powers {', '.join(map(str, self.powers)) or 'of 1'},"

    def bounds(self, n_classes: int) -> tuple[np.ndarray, np.ndarray]:
        n_genes = 0 if self.powers else n_classes
        return np.full(n_genes, np.log10(_MIN_POWER)), np.full(n_genes, np.log10(_MAX_POWER))

    def with_genes(self, genes: np.ndarray) -> "Choquet":
        return Choquet(tuple(float(f"{10**gene:.2g}") for gene in genes))
