"""The gain of any rule for one class, given the rules so far."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.firing import padded
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.logistic import Regression
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import Marking
from pymoo_fuzzy.search._scan_kernel import charge
from pymoo_fuzzy.search.residuals import MAX_COMPARED, Residuals
from pymoo_fuzzy.search.vocabulary import Vocabulary

# "x is high, so rare" and "x is low, so common" gain the same, and the first reads better.
_RARE_CLASS_FIRST = 1.001


class Move(NamedTuple):
    """A rule to add, and any earlier rule whose place it takes."""

    #: The fall in loss for each condition that the model gains.
    gain: float
    terms: tuple[int, ...]
    consequent: int
    replaced: Rule | None = None


class ClassScores:
    """Scores the moves of class `k`. Between two classes of log-odds, it scores those of both.

    Under log-odds a gain is the fall in the penalised loss, as a Newton step estimates it.
    Otherwise it is the marking's accuracy.

    Attributes
    ----------
    rules : list of Rule
        The rules whose weights move with that of a new rule.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        marking: Marking,
        learned: KnowledgeBase,
        marks: np.ndarray,
        k: int,
        allowed: np.ndarray | None = None,
    ) -> None:
        self.vocabulary, self.marking, self.k, self.allowed = vocabulary, marking, k, allowed
        self._marks, self._t_norm, rows = marks[:, k], learned.t_norm, vocabulary.rows
        self._mirrors = marking.log_odds and len(learned.classes) == 2
        rules = learned.rules if marking.log_odds else ()
        self.rules = [rule for rule in rules if self._mirrors or rule.consequent == k]
        self._firing = rows.firing(learned, self.rules)
        self._weights = np.array([r.weight if r.consequent == k else -r.weight for r in self.rules])
        compared = self._firing[-MAX_COMPARED:], self._weights[-MAX_COMPARED:]
        ridge = marking.ridge if marking.log_odds else None
        self._residuals = Residuals(vocabulary, k, self._marks, *compared, ridge)
        self._preference = np.full(len(rows.classes), _RARE_CLASS_FIRST)
        self._preference[rows.real.class_sizes.argmax()] = 1

    def gains(self, terms: np.ndarray, classes: np.ndarray, replaced: np.ndarray) -> np.ndarray:
        """Return each rule's gain, or -inf if it may not be added.

        `terms` is padded with -1, and `replaced` is what `place_of` gives.
        """
        sums = self._residuals.of(self.vocabulary.firing(terms, self._t_norm), replaced)
        gains = self._as_gains(sums[:, :, None], terms, classes[:, None], replaced, False)[:, 0]
        if self.allowed is not None:
            gains[~self.allowed[classes[:, None], terms].all(axis=1)] = -np.inf
        return gains

    def place_of(self, rule: Rule | None) -> int:
        """Return which of the rules in the residuals this is, or -1 for none."""
        return self.rules[-MAX_COMPARED:].index(rule) if rule else -1

    def extensions(self, parents: list[Move]) -> tuple[np.ndarray, np.ndarray]:
        """Scan for the gain and the class of each parent with each term: (n_parents, n_terms)."""
        vocabulary, terms = self.vocabulary, padded([parent.terms for parent in parents])
        replaced = np.array([self.place_of(parent.replaced) for parent in parents])
        sums = self._residuals.scan(vocabulary.firing(terms), replaced)
        classes = (sums[0] > 0).view(np.int8) if self._mirrors else np.full(sums.shape[1:], self.k)
        gains = self._as_gains(sums, terms, classes, replaced, is_scan=True)
        for row, parent in enumerate(parents):
            for gene in map(vocabulary.genes.item, parent.terms):
                gains[row, vocabulary.offsets[gene] : vocabulary.offsets[gene + 1]] = -np.inf
            if parent.replaced:
                gains[row, classes[row] != parent.consequent] = -np.inf
            if self.allowed is not None:
                permits = self.allowed & self.allowed[:, terms[row]].all(axis=1, keepdims=True)
                gains[row, ~permits[classes[row], np.arange(len(vocabulary))]] = -np.inf
        return gains, classes

    @cached_property
    def singles(self) -> tuple[np.ndarray, np.ndarray]:
        """The gain and the class of each rule of one condition."""
        gains, classes = self.extensions([Move(0.0, (), self.k)])
        return gains[0], classes[0]

    def added_terms(self, move: Move) -> list[int]:
        """Return the terms that a move brings into the model."""
        kept = self.vocabulary.terms_of(move.replaced) if move.replaced else ()
        return [term for term in move.terms if term not in kept]

    def gain_from(self, fall: float, move: Move) -> float:
        """Return the gain of a move that lowers the deviance and the ridge by so much."""
        added = self.added_terms(move)
        gain = (fall - sum(map(self.vocabulary.costs.item, added))) / len(added)
        return gain * self._preference[move.consequent]

    def refitted_fall(self, move: Move, probabilities: np.ndarray) -> float:
        """Return how far a move lowers the deviance and the ridge, with the weights refitted."""
        rows, new = (
            self.vocabulary.rows,
            self.vocabulary.firing(np.array([move.terms]), self._t_norm),
        )
        is_own, own = rows.y == self.k, probabilities[self.k] + 1e-30
        others = sum(p for k, p in enumerate(probabilities) if k != self.k) + np.float32(1e-30)
        before = -2 * rows.loss_weights @ np.log(np.where(is_own, own, others))
        before += self.marking.ridge * self._weights @ self._weights
        unchanged = np.log(own / others) - self._weights.astype(np.float32) @ self._firing
        rules = [
            *self.rules,
            Rule((), move.consequent, move.replaced.weight if move.replaced else 0),
        ]
        places = [place for place, rule in enumerate(rules) if rule != move.replaced]
        regression = Regression(is_own * 1, rows.loss_weights, self.marking.ridge, offset=unchanged)
        after = regression.fit_each(
            np.concatenate([self._firing, new]),
            np.array([places]),
            np.array([[rules[place].consequent == self.k for place in places]]),
            np.array([[rules[place].weight for place in places]]),
            np.zeros((1, 2)),
        )[2][0]
        return float(before - after) / self._inflation(new[0])

    def _inflation(self, firing: np.ndarray) -> float:
        """Return how many times a few heavy rows overstate the evidence for a rule."""
        rows = self.vocabulary.rows
        if not rows.is_weighted:
            return 1.0
        squares = (self._marks[0] * (firing - np.average(firing, weights=rows.counts))) ** 2
        variance, curvature = (
            squares @ (rows.units / rows.counts),
            squares @ (1 / rows.loss_weights),
        )
        return max(variance / (curvature + 1e-30), 1.0)

    def _as_gains(
        self,
        sums: np.ndarray,
        terms: np.ndarray,
        classes: np.ndarray,
        replaced: np.ndarray,
        is_scan: bool,
    ) -> np.ndarray:
        """Turn sums of shape (4, n_rules, n) into gains. In a scan, each has one further term."""
        if self._mirrors:
            sums[::3] *= (2 * classes - 1).astype(np.float32)
        totals = np.full(classes.size, self._residuals.total, np.float32)
        accuracy = self.marking.accuracy(sums[:3].reshape(3, -1), totals)
        gains = np.array(accuracy, float).reshape(classes.shape)
        if self.marking.log_odds:
            charges = self.vocabulary.costs, self._removal_costs, self._preference
            charge(gains, sums[3], terms, classes.astype(np.int8), replaced, *charges, is_scan)
        return gains

    @cached_property
    def _removal_costs(self) -> np.ndarray:
        """What the loss would rise by without each rule in the residuals; last, a 0."""
        costs, compared = self.vocabulary.costs, self.rules[-MAX_COMPARED:]
        saved = [sum(map(costs.item, self.vocabulary.terms_of(rule))) for rule in compared]
        return self._residuals.removal_losses - np.array([*saved, 0.0])
