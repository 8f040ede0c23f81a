"""Score candidate rules against what the rules so far leave unexplained."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pymoo_fuzzy.data.significance import Proposals
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.marking import Marking
from pymoo_fuzzy.problems.chromosome import Chromosome
from pymoo_fuzzy.problems.monotonic import MonotonicCst, allowed_conditions

# "x is high, so rare" and "x is low, so common" gain the same, and the first reads better.
_RARE_CLASS_FIRST = 1.001
# The share of its accuracy that a rule keeps for each new feature that tells nothing alone.
_DOUBTFUL_WORTH = 0.7


@dataclass(frozen=True, eq=False)
class RuleScores:
    """The scores of rules, given as terms and classes, at one step of rule learning.

    Attributes
    ----------
    marks : ndarray of shape (3, n_classes, n_samples)
        The marking's two, and one whose sum over a rule is positive if its lift is over 1.
    worth : ndarray of shape (n_classes, n_terms + 1)
        The share of its accuracy that a rule keeps for having each term; the last is for padding.
    taken : ndarray of shape (n_rules, max_conditions)
        The terms of the rules that have been tried.
    least_accuracy : float
        What a rule must exceed to be worth adding.
    telling : ndarray of shape (n_genes,)
        Whether each feature alone tells more of the classes than the best of them would by chance.
    """

    chromosome: Chromosome
    marking: Marking
    rows: TrainingSet
    learned: KnowledgeBase
    marks: np.ndarray
    worth: np.ndarray
    taken: np.ndarray
    least_accuracy: float
    telling: np.ndarray
    _verdicts: dict[tuple[int, ...], bool] = field(default_factory=dict, init=False)

    @classmethod
    def first(
        cls,
        chromosome: Chromosome,
        marking: Marking,
        rows: TrainingSet,
        given: KnowledgeBase,
        monotonic_cst: MonotonicCst,
    ) -> "RuleScores":
        """Return the scores before any rule has been learned."""
        worth = np.ones((len(rows.classes), len(chromosome.conditions) + 1))
        worth[:, :-1] = chromosome.worth * allowed_conditions(
            monotonic_cst, given, chromosome.conditions
        )
        rates = rows.class_sizes / rows.class_sizes.sum()
        surplus = rows.counts * ((rows.y == np.arange(len(rates))[:, None]) - rates[:, None])
        marks = np.array([*marking.marks(given, rows), surplus], np.float32)
        taken = chromosome.terms_of(given.rules)
        telling = np.ones(len(chromosome.features), bool)
        if marking.log_odds and chromosome.conditions:
            telling = _telling_features(
                chromosome, surplus, np.outer(rates * (1 - rates), rows.counts * rows.units)
            )
        least = marking.least_accuracy(rows)
        return cls(chromosome, marking, rows, given, marks, worth, taken, least, telling)

    def after(
        self, learned: KnowledgeBase, taken: np.ndarray, least_accuracy: float
    ) -> "RuleScores":
        """Return the scores at a later step."""
        return replace(
            self,
            learned=learned,
            marks=np.array([*self.marking.marks(learned, self.rows), self.marks[2]], np.float32),
            taken=taken,
            least_accuracy=least_accuracy,
        )

    def resting(self, consequent: int, learned: KnowledgeBase, tried: np.ndarray) -> "RuleScores":
        """Return the same scores, except that a class which has just had a rule wants no other."""
        worth, singles = self.worth.copy(), self.single_accuracy.copy()
        worth[consequent], singles[consequent] = 0, -np.inf
        taken = np.concatenate([self.taken, tried])
        scores = replace(self, learned=learned, worth=worth, taken=taken)
        object.__setattr__(scores, "single_accuracy", singles)  # saves a pass for each class
        return scores

    def accuracy(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return the marking's accuracy, or 0 for a rule that was tried or may not be learned."""
        sums = self.chromosome.sums(terms, classes, self.marks)
        accuracy = self.marking.accuracy(sums[:3], self._totals[classes])
        worth = self._worth[classes[:, None], terms].prod(axis=1)
        worth[[rule in self._taken_rules for rule in map(tuple, terms.tolist())]] = 0
        if self.marking.log_odds:
            # A lift below 1 only corrects other rules, and reads as the opposite of the truth.
            worth *= self._class_worth[classes] * ((sums[3] > 0) | (accuracy < 0))
        return accuracy * worth

    def extended_accuracy(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Estimate the accuracy of each rule with each term added: shape (n_rules, n_terms)."""
        chromosome = self.chromosome
        sums = chromosome.histograms.sums(chromosome.firing(terms), classes, self.marks)
        totals = np.repeat(self._totals[classes], sums.shape[2])
        accuracy = self.marking.accuracy(sums.reshape(3, -1), totals).reshape(sums.shape[1:])
        accuracy = accuracy * self._worth[classes, :-1]
        rules, places = np.nonzero(terms >= 0)
        used = np.zeros((len(terms), len(chromosome.upper)), bool)
        used[rules, chromosome.genes[terms[rules, places]]] = True
        accuracy[used[:, chromosome.genes]] = -np.inf
        return accuracy

    @cached_property
    def single_accuracy(self) -> np.ndarray:
        """The accuracy of each rule of one condition: shape (n_classes, n_terms)."""
        classes = np.arange(self.chromosome.n_classes)
        accuracy = self.extended_accuracy(np.full((len(classes), 1), -1), classes)
        accuracy[:, self.taken[(self.taken[:, 1:] < 0).all(axis=1), 0]] = 0
        return accuracy

    def worth_adding(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return whether each rule is accurate enough, and has the marking's support."""
        keys = [(k, *rule) for k, rule in zip(classes.tolist(), terms.tolist(), strict=True)]
        if new := [index for index, key in enumerate(keys) if key not in self._verdicts]:
            verdicts = self._judge(terms[new], classes[new]).tolist()
            self._verdicts.update(zip((keys[index] for index in new), verdicts, strict=True))
        return np.array([self._verdicts[key] for key in keys])

    def draw_terms(self, classes: np.ndarray, rand: np.ndarray) -> np.ndarray:
        """Draw a term for each class from uniform numbers, favouring those that are good alone."""
        return self._term_odds.ravel().searchsorted(classes + rand) % self._term_odds.shape[1]

    def _judge(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        chromosome, used = self.chromosome, terms >= 0
        proposals = Proposals(
            firing=chromosome.firing(terms),
            classes=classes,
            n_conditions=used.sum(axis=1),
            chance=(chromosome.chance[terms] * used).sum(axis=1),
            n_doubtful=(self._is_doubtful[terms] * used).sum(axis=1),
            # A feature's terms overlap, so they count for fewer than they are.
            n_choices=float(np.sqrt(chromosome.upper[:-1]).sum()),
        )
        supported = self.marking.supports(proposals, self.learned, self.rows, self.marks[:2])
        return supported & (self.accuracy(terms, classes) > self.least_accuracy)

    @cached_property
    def _is_doubtful(self) -> np.ndarray:
        """Whether each term is on a feature that tells nothing alone, and that no rule uses yet."""
        is_used = np.zeros(len(self.rows.partitions), bool)
        is_used[self.learned.used_features] = True
        return ~(self.telling | is_used[self.chromosome.features])[self.chromosome.genes]

    @cached_property
    def _worth(self) -> np.ndarray:
        return self.worth * np.append(np.where(self._is_doubtful, _DOUBTFUL_WORTH, 1), 1)

    @cached_property
    def _taken_rules(self) -> set[tuple[int, ...]]:
        return set(map(tuple, self.taken.tolist()))

    @cached_property
    def _totals(self) -> np.ndarray:
        return self.marks[1].sum(axis=1, dtype=float)

    @cached_property
    def _class_worth(self) -> np.ndarray:
        sizes = self.rows.real.class_sizes
        return np.where(np.arange(len(sizes)) == sizes.argmax(), 1, _RARE_CLASS_FIRST)

    @cached_property
    def _term_odds(self) -> np.ndarray:
        """Cumulative odds of proposing each term, by class; class k's run from k to k + 1."""
        promise = np.maximum(self.single_accuracy, 0)
        # A third of the proposals are blind, since a term may only be good in company.
        odds = (promise + promise.mean(axis=1, keepdims=True) / 2 + 1e-12).cumsum(axis=1)
        return odds / odds[:, -1:] + np.arange(len(odds))[:, None]


def _telling_features(
    chromosome: Chromosome, surplus: np.ndarray, variances: np.ndarray
) -> np.ndarray:
    """Test each term against each class, with no rule and no class weights."""
    classes = np.arange(
        chromosome.n_classes - 1 if chromosome.n_classes == 2 else chromosome.n_classes
    )
    everywhere = np.ones((len(classes), surplus.shape[1]), np.float32)
    marks = np.array([surplus, variances], np.float32)
    sums, means, squares = chromosome.histograms.sums(everywhere, classes, marks)
    spread = squares - means**2 / variances[classes].sum(axis=1, keepdims=True)
    # The added variance keeps one row of a rare class from passing for evidence.
    squared_z = (sums**2 / (np.maximum(spread, 0) + 0.5)).max(axis=0) - chromosome.chance
    best = np.maximum.reduceat(squared_z, chromosome.offsets[:-1])
    return best > 2 * np.log(8 * len(best) * len(classes))
