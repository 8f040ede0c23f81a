"""What the problems share that tune a given knowledge base."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy import objectives as known
from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.operators import TuningSampling
from pymoo_fuzzy.problems.classifier import ClassifierProblem


class TuningProblem(ClassifierProblem):
    """Real genes that change the labels or the reasoning of given rules.

    The default objectives are `log_loss` and `displacement` if scores are log-odds, and otherwise
    `weighted_error` and `interpretability_loss`.

    Attributes
    ----------
    labels : list
        What each gene belongs to: (feature, label), or (trapezoid, corner). It is empty if there
        is nothing to tune.
    origin : ndarray
        The solution that changes nothing.
    """

    labels: list[tuple[Any, int]]
    origin: np.ndarray
    _batch_numbers = 130_000  # about what the processor's cache takes
    _map = staticmethod(parallel_map)

    def __init__(
        self,
        knowledge_base: KnowledgeBase,
        data: TrainingSet,
        objectives: Sequence[known.Objective] | None,
        price: float,
        constraints: Sequence[known.Objective] = (),
    ) -> None:
        check_number("price", price, 0, np.inf)
        if _meaning(knowledge_base) != _meaning(data.knowledge_base()):
            raise ValueError(
                "The data's features, categories or classes are not the knowledge base's. Encode "
                "it with TrainingSet.from_table(X, y, labels=knowledge_base)."
            )
        self.original, self.rows, self.price = knowledge_base, data.sample, price
        self.training = data
        if knowledge_base.log_odds:
            self._usual = known.log_loss, known.displacement
        else:
            self._usual = known.weighted_error, known.interpretability_loss
        low, high = self._set_up_genes()
        super().__init__(
            objectives or self._usual, constraints, n_var=len(self.labels), xl=low, xu=high
        )

    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        """Return the tuned knowledge base that a solution stands for, with the same weights."""
        return self.rows.with_means(self._tuned(self._genes(x)[0]))

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return what the default choice maximises: accuracy, at a price if scores are log-odds."""
        F = self.score(X, self._usual)
        price = self.price / self.rows.weights.sum() if self.original.log_odds else 1e-9
        return -F[:, 0] - price * F[:, 1]

    def operators(self) -> dict[str, Operator]:
        return {"sampling": TuningSampling()}

    def batch(self, X: np.ndarray) -> known.Variants:
        genes = self._genes(X)
        probabilities = partial(self._probabilities, genes)
        return known.Variants(self._changes(genes), probabilities, self.rows, self.original)

    def _on_all_rows(self, x: np.ndarray) -> known.Variants:
        return self.batch(x).on(self.training)

    def _genes(self, X: np.ndarray) -> np.ndarray:
        if not self.labels:
            raise ValueError("No rule uses a numeric label, so there is nothing to tune.")
        bounded = self._bounded(X)
        return np.where(np.isnan(np.asarray(X, float)), self.origin, bounded)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return genes

    @abstractmethod
    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        """Set `labels` and `origin`, and return the genes' bounds."""

    @abstractmethod
    def _tuned(self, genes: np.ndarray) -> KnowledgeBase: ...

    @abstractmethod
    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray: ...


def _meaning(knowledge_base: KnowledgeBase) -> tuple[Any, ...]:
    """What encoded rows depend on."""
    partitions = knowledge_base.partitions
    features = [(p.name, p.numeric or p.labels) for p in partitions]
    return features, knowledge_base.classes
