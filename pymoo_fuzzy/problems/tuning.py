"""Tune the labels that the rules of any knowledge base use."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy import objectives as known
from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.degree_table import mean_degrees
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import WIDTH_STEP, IntervalMatching
from pymoo_fuzzy.fuzzy.partitions import MAX_WIDTH
from pymoo_fuzzy.operators import TuningSampling
from pymoo_fuzzy.problems.base import FuzzyProblem
from pymoo_fuzzy.problems.tuning_genes import LateralGenes

# How many probabilities are held at once; about what the processor's cache takes.
_BATCH_NUMBERS = 130_000


class TuningProblem(FuzzyProblem):
    """Real genes that change the numeric conditions of given rules. The base of both problems.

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

    def score(self, X: np.ndarray, functions: Sequence[known.Objective]) -> np.ndarray:
        X = np.atleast_2d(X)
        size = max(_BATCH_NUMBERS // (len(self.rows.y) * len(self.rows.classes)), 1)
        batches = [X[start : start + size] for start in range(0, len(X), size)]
        return np.concatenate(parallel_map(partial(super().score, functions=functions), batches))

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if self.training.is_own_sample or not self.constraints:
            super()._evaluate(X, out)
            return
        # A search would find the solutions that only look feasible on the sample.
        out["F"] = self.score(X, self.objectives)
        batches = (self.batch(x).on(self.training) for x in X)
        out["G"] = np.vstack([known.evaluate(self.constraints, batch, 1) for batch in batches])

    def _genes(self, X: np.ndarray) -> np.ndarray:
        if not self.labels:
            raise ValueError("No rule uses a numeric label, so there is nothing to tune.")
        X = np.atleast_2d(np.asarray(X, float))
        if X.ndim != 2 or X.shape[1] != self.n_var:
            raise ValueError(f"A solution has {self.n_var} genes; got the shape {X.shape}.")
        return np.minimum(np.maximum(np.where(np.isnan(X), self.origin, X), self.xl), self.xu)

    @abstractmethod
    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        """Set `labels` and `origin`, and return the genes' bounds."""

    @abstractmethod
    def _tuned(self, genes: np.ndarray) -> KnowledgeBase: ...

    @abstractmethod
    def _changes(self, genes: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray: ...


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
        objectives: Sequence[known.Objective] | None = None,
        *,
        constraints: Sequence[known.Objective] = (),
        price: float = 3.0,
    ) -> None:
        super().__init__(knowledge_base, data, objectives, price, constraints)

    def _set_up_genes(self) -> tuple[np.ndarray, np.ndarray]:
        self.genes = LateralGenes(self.original, self.rows)
        self.labels, self.origin = self.genes.owners, self.genes.origin
        return self.genes.low, self.genes.high

    def _tuned(self, genes: np.ndarray) -> KnowledgeBase:
        return self.genes.knowledge_base(genes)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return genes

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        moves, means = self.genes.moves(genes), None
        if rows.has_unknown:
            real = self.rows.real.sample
            keys = self.original.untuned_keys
            means = mean_degrees(keys, real.values, real.counts, moves.swapaxes(0, 1)).T
        return self.original.moved_probabilities(rows.values, moves, means)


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
        objectives: Sequence[known.Objective] | None = None,
        *,
        constraints: Sequence[known.Objective] = (),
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
        partitions: list[Any] = list(self.original.partitions)
        widths = {feature: list(partitions[feature].widths) for feature, _ in self.labels}
        for (feature, label), gene in zip(self.labels, genes.tolist(), strict=True):
            widths[feature][label] = gene
        for feature, feature_widths in widths.items():
            partitions[feature] = replace(partitions[feature], widths=feature_widths)
        tuned = replace(self.original, partitions=tuple(partitions), risk=None, threshold=None)
        return self.matching.tabulate(tuned)

    def _genes(self, X: np.ndarray) -> np.ndarray:
        # In steps, so that each label's similarity is tabulated only a few times.
        steps = np.round((super()._genes(X) - self.origin) / WIDTH_STEP)
        return np.clip(self.origin + steps * WIDTH_STEP, 0, MAX_WIDTH)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return (genes - self.matching.width) / 2

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        tuned = self.knowledge_base if rows.has_unknown else self._tuned
        return np.array([tuned(x).probabilities(rows.values).T for x in genes])


def _meaning(knowledge_base: KnowledgeBase) -> tuple[Any, ...]:
    """What encoded rows depend on."""
    partitions = knowledge_base.partitions
    features = [(p.name, p.numeric or p.labels) for p in partitions]
    return features, knowledge_base.classes
