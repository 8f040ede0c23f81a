"""Marking: what the rules so far leave unexplained, and so what makes the next rule good."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pymoo_fuzzy._utils.checks import check_number, check_option
from pymoo_fuzzy.data.significance import Proposals, needed_scores, squared_z_scores
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import REASONINGS, KnowledgeBase
from pymoo_fuzzy.fuzzy.rounding import printed
from pymoo_fuzzy.fuzzy.weights import fit_log_odds, gather_evidence

# Against a rule, the other classes together weigh as much as this many at most.
_MAX_RIVALS = 4


class Marking(ABC):
    """How rules are weighed, and how rows are marked after each rule.

    A marking holds settings only. The problem keeps the rules and the marks.
    """

    #: Whether class scores are log-odds rather than votes.
    log_odds: ClassVar[bool] = False
    #: How the rules combine: "additive" or "winning".
    reasoning: str = "additive"
    #: Where the user sets no `max_rules`, the share of the accuracy so far that a rule must add.
    min_share: float = 0.0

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
        totals : ndarray of shape (n_candidates,)
            The sum of the second mark.
        """

    def supports(
        self, proposals: Proposals, learned: KnowledgeBase, data: TrainingSet, marks: np.ndarray
    ) -> np.ndarray:
        """Return whether the rows hold enough evidence for each proposed rule."""
        return np.ones(len(proposals.classes), bool)

    def merit(self, accuracy: np.ndarray, n_conditions: np.ndarray) -> np.ndarray:
        """Return what the default choice from a front maximises."""
        return accuracy

    def budget(self, data: TrainingSet) -> int:
        """Return the most rules to learn from these real rows, where the user sets no limit."""
        return 6 * len(data.classes)

    def least_accuracy(self, data: TrainingSet) -> float:
        """Return the accuracy that a rule must exceed to be added."""
        return 1e-3  # below this, a rule speaks for rows that weigh next to nothing

    def conclude(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        """Return the finished classifier for rules that will not change any more."""
        return self.weigh(knowledge_base, data)


@dataclass(frozen=True)
class SoftMarking(Marking):
    """Refit all weights as log-odds after each rule, and mark rows by the remaining error.

    A rule's accuracy is its gain: about twice the log loss that adding it would remove.

    Parameters
    ----------
    ridge : float
        How strongly weights are held near 0.
    price : float
        The default choice takes the best gain × price ** conditions.
    min_gain : float
        Learning stops when no rule gains more than this, for each 400 of the rows' total weight.
    caution : float
        With balanced class weights, each class's score is raised by caution / √(its rows) at the
        end. Rules drawn around few rows are too tight for new rows of that class.
    evidence : float
        Scales the squared z-score that a rule needs. At 0, rules are added without that test.
    min_share : float
        Without `max_rules`, learning stops when no rule gains this share of the gain so far, for
        each class after the first.
    """

    ridge: float = 0.5
    price: float = 0.75
    min_gain: float = 0.5
    caution: float = 1.0
    evidence: float = 1.0
    min_share: float = 0.01
    log_odds: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_number("ridge", self.ridge, 1e-6, 1e6)
        check_number("price", self.price, 1e-6, 1)
        check_number("min_gain", self.min_gain, 0, np.inf)
        check_number("caution", self.caution, 0, 100)
        check_number("evidence", self.evidence, 0, 100)
        check_number("min_share", self.min_share, 0, 1)

    def weigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        return fit_log_odds(knowledge_base, data.values, data.y, data.weights, self.ridge)

    def marks(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> np.ndarray:
        p = knowledge_base.probabilities(data.values).T
        return data.weights * np.array([_membership(data) - p, p * (1 - p)])

    def accuracy(self, sums: np.ndarray, totals: np.ndarray) -> np.ndarray:
        sum_gradients, sum_hessians, sum_squared = sums
        curvature = np.maximum(sum_squared - sum_hessians**2 / (totals + 1e-12), 0)
        # Signed, so that a rule which speaks against its own class scores below 0.
        return sum_gradients * np.abs(sum_gradients) / (curvature + self.ridge)

    def supports(
        self, proposals: Proposals, learned: KnowledgeBase, data: TrainingSet, marks: np.ndarray
    ) -> np.ndarray:
        needed = self.evidence * needed_scores(proposals, learned, data)
        return squared_z_scores(proposals, learned, data, marks) >= needed

    def merit(self, accuracy: np.ndarray, n_conditions: np.ndarray) -> np.ndarray:
        return accuracy * self.price**n_conditions

    def budget(self, data: TrainingSet) -> int:
        return round(7 + 2.5 * data.minority_doublings + 1.25 * (len(data.classes) - 2))

    def least_accuracy(self, data: TrainingSet) -> float:
        # On large data, a gain can be real and still not worth reading another rule.
        return self.min_gain * max(1, data.weights.sum() / 400)

    def conclude(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        weighed = self.weigh(knowledge_base, data)
        baseline = np.array(weighed.baseline)
        if data.class_weight == "balanced":
            baseline += self.caution / np.sqrt(np.maximum(data.effective_sizes, 1))
        weights = np.array([printed(weight, 2) for weight in weighed.weights.tolist()])
        return weighed.with_weights(
            weights, [printed(b, 2) for b in (baseline - baseline.max()).tolist()]
        )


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
    reasoning : {"winning", "additive"}
    """

    threshold: float = 0.2
    remainder: float = 0.05
    reasoning: str = "winning"

    def __post_init__(self) -> None:
        check_number("threshold", self.threshold, 0, 1)
        check_number("remainder", self.remainder, 0, 1)
        check_option("reasoning", self.reasoning, REASONINGS)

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
