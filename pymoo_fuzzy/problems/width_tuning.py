"""Tune the widths of interval-valued labels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import WIDTH_STEP, IntervalMatching
from pymoo_fuzzy.fuzzy.partitions import MAX_WIDTH
from pymoo_fuzzy.genes.labels import with_label_genes
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.problems.tuning import TuningProblem


class WidthTuningProblem(TuningProblem):
    """Each gene is one label's interval width, from 0 to 1 in steps of 1/16.

    Parameters
    ----------
    knowledge_base : KnowledgeBase
        If it is not interval-valued yet, it is widened first.
    data : TrainingSet
    objectives : sequence of functions of `Variants`, optional
        Their `changes` are half the difference from `matching.width`.
    matching : IntervalMatching, default plain interval matching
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
        matching: IntervalMatching | None = None,
        price: float = 3.0,
    ) -> None:
        self.matching = matching or IntervalMatching()
        start = knowledge_base if knowledge_base.curves else self.matching.widen(knowledge_base)
        for condition, curve in self.matching.tabulate(start).curves.items():
            if not np.allclose(curve, start.curves.get(condition, np.nan)):
                raise ValueError(
                    "The knowledge base was widened in another way; pass that IntervalMatching."
                )
        super().__init__(start, data, objectives, price, constraints)

    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        partitions: Sequence[Any] = self.original.partitions
        curved = [c for c in self.original.conditions if c in self.original.curves]
        self.labels = sorted({(c.feature, c.anchor(partitions[c.feature])) for c in curved})
        self.origin = np.array(
            [partitions[feature].widths[label] for feature, label in self.labels]
        )
        return np.zeros(len(self.labels)), np.full(len(self.labels), MAX_WIDTH)

    def _tuned(self, genes: np.ndarray) -> KnowledgeBase:
        tuned = with_label_genes(self.original, "widths", zip(self.labels, genes, strict=True))
        return self.matching.tabulate(replace(tuned, risk=None, threshold=None))

    def _genes(self, X: np.ndarray) -> np.ndarray:
        # In steps, so that each label's similarity is tabulated only a few times.
        steps = np.round((super()._genes(X) - self.origin) / WIDTH_STEP)
        return np.clip(self.origin + steps * WIDTH_STEP, 0, MAX_WIDTH)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return (genes - self.matching.width) / 2

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        tuned = self.knowledge_base if rows.has_unknown else self._tuned
        return np.array([tuned(x).probabilities(rows.values).T for x in genes])
