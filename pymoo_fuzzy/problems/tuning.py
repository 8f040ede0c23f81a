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
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import WIDTH_STEP, IntervalMatching
from pymoo_fuzzy.fuzzy.partitions import MAX_SHIFT, MAX_WIDTH, NumericPartition
from pymoo_fuzzy.fuzzy.rules import Condition
from pymoo_fuzzy.operators import TuningSampling
from pymoo_fuzzy.problems.base import FuzzyProblem

# How many probabilities are held at once; about what the processor's cache takes.
_BATCH_NUMBERS = 130_000


class TuningProblem(FuzzyProblem):
    """One real gene for each numeric label that a rule uses. The base of both tuning problems.

    The default objectives are `log_loss` and `displacement` if scores are log-odds, and otherwise
    `weighted_error` and `interpretability_loss`.

    Attributes
    ----------
    labels : list of (feature, label)
        What each gene belongs to. It is empty if there is nothing to tune.
    origin : ndarray
        The solution that changes nothing.
    """

    #: The field of `NumericPartition` that genes set.
    field: str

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
        if knowledge_base.log_odds:
            self._usual = known.log_loss, known.displacement
        else:
            self._usual = known.weighted_error, known.interpretability_loss
        self.labels = sorted(
            {a for c in knowledge_base.engine.conditions if (a := self._anchor(c))}
        )
        self.origin = np.array(
            [getattr(self._partition(feature), self.field)[label] for feature, label in self.labels]
        )
        low, high = self._bounds()
        super().__init__(
            objectives or self._usual, constraints, n_var=len(self.labels), xl=low, xu=high
        )

    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        """Return the tuned knowledge base that a solution stands for, with the same weights."""
        partitions: list[Any] = list(self.original.partitions)
        settings = {f: list(getattr(partitions[f], self.field)) for f, _ in self.labels}
        for (feature, label), gene in zip(self.labels, self._genes(x)[0].tolist(), strict=True):
            settings[feature][label] = gene
        for feature, setting in settings.items():
            partitions[feature] = replace(partitions[feature], **{self.field: setting})
        return replace(self.original, partitions=tuple(partitions))

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return what the default choice maximises: accuracy, at a price if scores are log-odds."""
        F = self.score(X, self._usual)
        return -F[:, 0] - (self.price if self.original.log_odds else 1e-9) * F[:, 1]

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

    def _genes(self, X: np.ndarray) -> np.ndarray:
        if not self.labels:
            raise ValueError("No rule uses a numeric label, so there is nothing to tune.")
        X = np.atleast_2d(np.asarray(X, float))
        if X.ndim != 2 or X.shape[1] != self.n_var:
            raise ValueError(f"A solution has {self.n_var} genes; got the shape {X.shape}.")
        return np.minimum(np.maximum(np.where(np.isnan(X), self.origin, X), self.xl), self.xu)

    def _partition(self, feature: int) -> Any:
        return self.original.partitions[feature]

    def _anchor(self, condition: Condition) -> tuple[int, int] | None:
        partition = self._partition(condition.feature)
        if condition.labels and isinstance(partition, NumericPartition):
            return condition.feature, partition.anchor(condition.labels)
        return None

    @abstractmethod
    def _bounds(self) -> tuple[np.ndarray, np.ndarray]: ...

    @abstractmethod
    def _changes(self, genes: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray: ...


class LateralTuningProblem(TuningProblem):
    """Each gene moves one label by up to half the distance between peaks.

    An outer label's peak never leaves the training range, so that a value beyond that range
    stays fully "Very high" or "Very low".

    Parameters
    ----------
    knowledge_base : KnowledgeBase
    data : TrainingSet
    objectives : sequence of functions of `Variants`, optional
    constraints : sequence of functions of `Variants`
        A solution is feasible if each gives 0 or less.
    price : float
        The log loss that the default choice asks for each unit of `displacement`.
    """

    field = "shifts"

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
        gene_of = {label: gene for gene, label in enumerate(self.labels)}
        anchors = [self._anchor(condition) for condition in knowledge_base.engine.conditions]
        self._gene_of_term = np.array([gene_of[a] if a else 0 for a in anchors], np.int64)
        self._steps = np.array([self._partition(a[0]).step(a[1]) if a else 0.0 for a in anchors])

    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        low, high = np.full(len(self.labels), -MAX_SHIFT), np.full(len(self.labels), MAX_SHIFT)
        for gene, (feature, label) in enumerate(self.labels):
            partition, column = self._partition(feature), self.rows.values[:, feature]
            peak, step = partition.peaks[label], partition.step(label)
            if label == 0:
                room = peak - np.fmin.reduce(column, initial=peak)
                low[gene] = -min(room / step, MAX_SHIFT)
            if label == len(partition.peaks) - 1:
                room = np.fmax.reduce(column, initial=peak) - peak
                high[gene] = min(room / step, MAX_SHIFT)
        return np.minimum(low, self.origin), np.maximum(high, self.origin)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return genes

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        moves = genes[:, self._gene_of_term] * self._steps
        return self.original.moved_probabilities(rows.values, moves)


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
        The log loss that the default choice asks for each unit of `displacement`.
    """

    field = "widths"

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

    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        return self.matching.tabulate(super().knowledge_base(x))

    def _genes(self, X: np.ndarray) -> np.ndarray:
        # In steps, so that each label's similarity is tabulated only a few times.
        steps = np.round((super()._genes(X) - self.origin) / WIDTH_STEP)
        return np.clip(self.origin + steps * WIDTH_STEP, 0, MAX_WIDTH)

    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return np.zeros(len(self.labels)), np.full(len(self.labels), MAX_WIDTH)

    def _changes(self, genes: np.ndarray) -> np.ndarray:
        return (genes - self.matching.width) / 2

    def _probabilities(self, genes: np.ndarray, rows: TrainingSet) -> np.ndarray:
        return np.array([self.knowledge_base(x).probabilities(rows.values).T for x in genes])


def _meaning(knowledge_base: KnowledgeBase) -> tuple[Any, ...]:
    """What encoded rows depend on."""
    partitions = knowledge_base.partitions
    features = [(p.name, isinstance(p, NumericPartition) or p.labels) for p in partitions]
    return features, knowledge_base.classes
