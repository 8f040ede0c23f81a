"""Shift the labels and the ramps that the rules of any knowledge base use."""

from collections.abc import Sequence

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.degree_table import mean_degrees
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.genes.lateral import LateralGenes
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.problems.tuning import TuningProblem


class LateralTuningProblem(TuningProblem):
    """Each gene moves one label by up to half the distance between peaks, or a ramp's corner.

    An outer label's peak never leaves the training range, so that a value beyond that range
    stays fully "Very high" or "Very low". A corner lands on a round number within that range.

    Parameters
    ----------
    knowledge_base : KnowledgeBase
    data : TrainingSet
    objectives : sequence of functions of `Variants`, optional
    constraints : sequence of functions of `Variants`
        A solution is feasible if each gives 0 or less.
    price : float
        The summed log loss that the default choice asks for each unit of `displacement`.
    """

    def __init__(
        self,
        knowledge_base: KnowledgeBase,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        price: float = 3.0,
    ) -> None:
        super().__init__(knowledge_base, data, objectives, price, constraints)

    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        self.genes = LateralGenes(self.original, self.rows)
        self.labels, self.origin = self.genes.owners, self.genes.origin
        return self.genes.low, self.genes.high

    def _tuned(self, genes: np.ndarray) -> KnowledgeBase:
        return self.genes.knowledge_base(genes)

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        moves, means = self.genes.moves(genes), None
        if rows.has_unknown:
            real = self.rows.real.sample
            keys = self.original.untuned_keys
            means = mean_degrees(keys, real.values, real.counts, moves.swapaxes(0, 1)).T
        return self.original.moved_probabilities(rows.values, moves, means)
