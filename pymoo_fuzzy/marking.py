"""Marking: what the rules so far leave unexplained, and so what makes the next rule good."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.data.loss import RIDGE
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.logistic import Regression
from pymoo_fuzzy.fuzzy.reasonings import AnyReasoning, as_reasoning
from pymoo_fuzzy.fuzzy.rounding import printed
from pymoo_fuzzy.fuzzy.scales import softmax
from pymoo_fuzzy.fuzzy.weights import gather_evidence

# Against a rule, the other classes together weigh as much as this many at most.
_MAX_RIVALS = 4


class Marking(ABC):
    """How rules are weighed, and how rows are marked after each rule.

    A marking holds settings only. The problem keeps the rules and the marks.
    """

    #: Whether class scores are log-odds rather than votes.
    log_odds: ClassVar[bool] = False
    #: How the rules combine.
    reasoning: AnyReasoning = "additive"
    #: The most rules for each class, where the user sets no `max_rules`.
    rules_per_class: ClassVar[int] = 6
    #: The accuracy that a rule must exceed, or it speaks for rows that weigh next to nothing.
    min_gain: ClassVar[float] = 1e-3
    #: These only matter for log-odds, and `SoftMarking` explains them.
    ridge: float = RIDGE
    penalty: float = 1.0
    evidence: float = 1.0

    @abstractmethod
    def weigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        """Return the same rules with their weights and the baseline fitted to `data`."""

    @abstractmethod
    def marks(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> np.ndarray:
        """Return two marks for each class and row, of shape (2, n_classes, n_samples).

        The first is positive on the rows that still want a rule of that class, and learning ends
        when none does. The second is what `accuracy` holds against a rule.
        """

    @abstractmethod
    def accuracy(self, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
        """Score candidates from their class's marks.

        Parameters
        ----------
        sums : ndarray of shape (3, n_candidates)
            Over the rows: first mark × firing, second mark × firing, and second mark × firing².
            Under log-odds, the last leaves out what the rules so far can express of the firing.
        totals : ndarray of shape (n_candidates,)
            The sum of the second mark.
        """

    def conclude(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        """Return the finished classifier for rules that will not change any more."""
        return self.weigh(knowledge_base, data)


@dataclass(frozen=True)
class SoftMarking(Marking):
    """Refit all weights as log-odds after each rule, and mark rows by the remaining error.

    `accuracy` estimates the fall in deviance. A rule's gain is that less its conditions' costs.

    Parameters
    ----------
    ridge : float
        How strongly weights are held near 0.
    penalty : float
        Scales the price of a condition. The lower it is, the more rules are kept.
    evidence : float
        Scales what the rules must gain to stand out from noise. At 0 there is no such test.
    """

    ridge: float = RIDGE
    penalty: float = 1.0
    evidence: float = 1.0
    log_odds: ClassVar[bool] = True
    rules_per_class: ClassVar[int] = 15

    def __post_init__(self) -> None:
        check_number("ridge", self.ridge, 1e-6, 1e6)
        check_number("penalty", self.penalty, 0, 1e6)
        check_number("evidence", self.evidence, 0, 100)

    def weigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        shifts = data.likelihood.shifts
        weights, intercepts, _ = Regression(data.y, data.loss_weights, self.ridge).fit(
            data.firing(knowledge_base),
            knowledge_base.consequents,
            knowledge_base.weights,
            knowledge_base.baseline - shifts,
        )
        baseline = intercepts + shifts
        return knowledge_base.with_weights(weights, baseline - baseline.max())

    def marks(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> np.ndarray:
        p = loss_probabilities(knowledge_base, data)
        return data.loss_weights * np.array([_membership(data) - p, p * (1 - p)])

    def accuracy(self, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
        sum_gradients, sum_hessians, sum_squared = sums
        curvature = np.maximum(sum_squared - sum_hessians**2 / totals, 0)
        # Signed, so that a rule which speaks against its own class scores below 0.
        return sum_gradients * np.abs(sum_gradients) / (curvature + self.ridge)

    def conclude(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        weighed = self.weigh(knowledge_base, data)
        weights = np.array([printed(weight, 2) for weight in weighed.weights.tolist()])
        return weighed.with_weights(weights, [printed(score, 3) for score in weighed.baseline])


def loss_probabilities(knowledge_base: KnowledgeBase, data: TrainingSet) -> np.ndarray:
    """Return classes × rows of probabilities at the class rates that the loss works with."""
    owners = knowledge_base.consequents == np.arange(len(data.classes))[:, None]
    scores = (owners * knowledge_base.weights).astype(np.float32) @ data.firing(knowledge_base)
    scores += (knowledge_base.baseline - data.likelihood.shifts)[:, None].astype(np.float32)
    return softmax(scores)


@dataclass(frozen=True)
class HardMarking(Marking):
    """Mark the rows of a rule's class that fire it, and weigh it by penalised certainty factor.

    A rule's accuracy is (p - n) / (p + n + 0.05), where p is its firing on the unmarked rows of
    its class and n on all rows of the other classes. Where those are more than four, they weigh
    as much as four.

    Parameters
    ----------
    threshold : float
        The firing above which a row is marked.
    remainder : float
        A class is done when less than this share of it is unmarked.
    reasoning : {"winning", "additive", "choquet"}, Reasoning or function
    """

    threshold: float = 0.2
    remainder: float = 0.05
    reasoning: AnyReasoning = "winning"

    def __post_init__(self) -> None:
        check_number("threshold", self.threshold, 0, 1)
        check_number("remainder", self.remainder, 0, 1)
        as_reasoning(self.reasoning)

    def weigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        shares, _ = gather_evidence(knowledge_base, data.values, data.y, data.weights)
        own = shares[knowledge_base.consequents, np.arange(knowledge_base.n_rules)]
        # The default class is the one with the most weight on the rows that no rule reaches.
        silent = ~knowledge_base.firing(data.sample.values).any(axis=0)
        mass = np.bincount(data.sample.y, data.sample.weights * (silent + 1e-3))
        others = (1 - own) * _weight_of_others(data)
        weights = np.maximum(own - others, 0) / (own + others)
        return knowledge_base.with_weights(weights, mass / mass.sum())

    def marks(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> np.ndarray:
        # With balanced class weights, each class's rows sum to 1.
        weights = data.weights * (len(data.classes) / data.weights.sum())
        own = _membership(data) * weights
        fired = knowledge_base.firing(data.values) > self.threshold
        unmarked = own * ~(fired & (knowledge_base.consequents[:, None] == data.y)).any(axis=0)
        unmarked[unmarked.sum(axis=1) < self.remainder * own.sum(axis=1)] = 0
        return np.array([unmarked, (weights - own) * _weight_of_others(data)])

    def accuracy(self, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
        return (sums[0] - sums[1]) / (sums[0] + sums[1] + 0.05)


def _weight_of_others(data: TrainingSet) -> float:
    """Return the factor that keeps very many other classes from outvoting every rule."""
    return min(_MAX_RIVALS / (len(data.classes) - 1), 1.0)


def _membership(data: TrainingSet) -> np.ndarray:
    return data.y == np.arange(len(data.classes))[:, None]
