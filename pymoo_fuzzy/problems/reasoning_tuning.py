"""Learn the parameters of a reasoning, such as the powers of a Choquet integral."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pymoo_fuzzy._utils.threads import row_chunks
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.objectives import Objective, weighted_error
from pymoo_fuzzy.problems.tuning import TuningProblem


class ReasoningTuningProblem(TuningProblem):
    """The genes are those of `Reasoning.bounds`. Rules, labels and weights stay as they are.

    Votes are sorted once, and those that are 0 on every row are then left out. So the reasoning
    must depend neither on the order of the rules nor on those that do not fire.

    Parameters
    ----------
    knowledge_base : KnowledgeBase
    data : TrainingSet
    objectives : sequence of functions of `Variants`, default (weighted_error,)
    constraints : sequence of functions of `Variants`
    """

    def __init__(
        self,
        knowledge_base: KnowledgeBase,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
    ) -> None:
        self._votes: dict[TrainingSet, list[tuple[np.ndarray, np.ndarray]]] = {}
        super().__init__(knowledge_base, data, objectives or [weighted_error], 0, constraints)

    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        low, high = self.original.aggregation.bounds(len(self.original.classes))
        self.labels, self.origin = [("reasoning", gene) for gene in range(len(low))], low
        return low, high

    def _tuned(self, genes: np.ndarray) -> KnowledgeBase:
        reasoning = self.original.aggregation.with_genes(genes)
        return replace(self.original, reasoning=reasoning, risk=None, threshold=None)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return (genes - self.xl) / (self.xu - self.xl) / 2

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        base = self.original
        if rows not in self._votes:
            self._votes[rows] = [
                self._sorted_votes(rows.values[c]) for c in row_chunks(len(rows.y), 1024)
            ]
        scores = [
            np.hstack(
                [reasoning.class_scores(*votes, len(base.classes)) for votes in self._votes[rows]]
            )
            for reasoning in map(base.aggregation.with_genes, genes)
        ]
        return base.scale.probabilities(np.array(scores), base.baseline)

    def _sorted_votes(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return votes × rows, and each vote's class."""
        strengths = self.original.firing(values) * self.original.weights[:, None]
        classes = self.original.consequents
        for k in np.unique(classes):
            strengths[classes == k] = np.sort(strengths[classes == k], axis=0)
        is_heard = strengths.any(axis=1)
        return strengths[is_heard], classes[is_heard]
