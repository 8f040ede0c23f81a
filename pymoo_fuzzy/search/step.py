"""One step of growing a rule base: which moves are open, and whether each is worth making."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import partial
from math import factorial, log
from typing import Any, TypeVar

import numpy as np

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import Marking, loss_probabilities
from pymoo_fuzzy.search.class_scores import ClassScores, Move
from pymoo_fuzzy.search.vocabulary import Vocabulary

T = TypeVar("T")
# A rule as its terms, which -1 may pad, and its class.
_Terms = tuple[tuple[int, ...], int]
# The gain of adding a rule, and any rule that it then replaces.
_Way = tuple[float, Rule | None]

# So many of the latest rules may gain a condition. Earlier ones have had their turn.
_N_REFINABLE = 2
# What the first rule must gain beyond the usual for noise, so that few tables of noise get any.
# More classes give chance more tries. A larger margin would miss parity, whose first rule is weak.
_FIRST_MARGIN = 4.0
# That test applies in full from so many rare rows on. With fewer, a doubtful rule beats none.
_AMPLE_ROWS = 50
# Once every row gives its class this probability, more rules would only share out the ridge.
_SURE = 0.75


@dataclass(frozen=True, eq=False)
class Step:
    """The rules so far, their marks, and the worth of any further rule."""

    vocabulary: Vocabulary
    marking: Marking
    learned: KnowledgeBase
    marks: np.ndarray
    #: How many of the first rules were given. They are never changed.
    n_given: int = 0
    max_conditions: int = 3
    max_rules: float = np.inf
    #: Whether a rule of each class may use each term, if some may not.
    allowed: np.ndarray | None = None
    #: The terms of the rules that have been tried.
    taken: frozenset[tuple[int, ...]] = frozenset()
    #: Classes that have had a rule since the weights were fitted, and wait for the next fit.
    masked: frozenset[int] = frozenset()
    #: How much more the rules so far have gained than they would have on noise.
    credit: float = 0.0
    #: What has been worked out from these marks.
    cache: dict[Hashable, Any] = field(default_factory=dict)

    def remembered(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Return something that only depends on the marks, working it out once."""
        if key not in self.cache:
            self.cache[key] = work_out()
        return self.cache[key]

    @property
    def mirrors(self) -> bool:
        """Whether a rule against one class is a rule for the other, so one scan serves both."""
        return self.marking.log_odds and len(self.learned.classes) == 2

    @property
    def scanned_classes(self) -> list[int]:
        """The classes that have scores of their own."""
        everyone = range(len(self.learned.classes))
        return [1] if self.mirrors else [k for k in everyone if k not in self.masked]

    @property
    def has_room(self) -> bool:
        """Whether another rule may be added."""
        return self.learned.n_rules < self.max_rules

    @property
    def deviance(self) -> float:
        """The deviance of log-odds rules."""
        return -2 * float(self.vocabulary.rows.loss_weights @ np.log(self._truth + 1e-30))

    @property
    def is_explained(self) -> bool:
        """Whether no row wants another rule."""
        return bool(
            self._truth.min() > _SURE if self.marking.log_odds else self.marks[0].max() <= 0
        )

    def scores(self, k: int) -> ClassScores:
        """Return what scores the moves of a class."""
        k = 1 if self.mirrors else k
        state = self.vocabulary, self.marking, self.learned, self.marks, k, self.allowed
        return self.remembered(("scores", k), lambda: ClassScores(*state))

    def refinable(self, k: int) -> list[Rule]:
        """Return the rules to which a condition may be added."""
        given = self.learned.rules[: self.n_given]
        latest = [rule for rule in self.scores(k).rules if rule not in given][-_N_REFINABLE:]
        return [rule for rule in latest if len(rule.conditions) < self.max_conditions]

    def draw_terms(self, classes: np.ndarray, rand: np.ndarray) -> np.ndarray:
        """Draw a term for each class from uniform numbers, favouring those that are good alone."""
        terms = np.empty(rand.shape, np.int64)
        for k in set(classes.tolist()):
            mass, is_own = self.remembered(("odds", k), partial(self._summed_odds, k)), classes == k
            terms[is_own] = mass[:-1].searchsorted(rand[is_own] * mass[-1])
        return terms

    def gains(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return the gain of each rule's move. `terms` is padded with -1."""
        return np.array([gain for gain, _ in self._best_ways(terms, classes)])

    def moves(self, terms: np.ndarray, classes: np.ndarray) -> list[Move]:
        """Return the best way to add each of some rules: as a new one, or in place of another."""
        rules = zip(terms.tolist(), classes.tolist(), self._best_ways(terms, classes), strict=True)
        return [
            Move(gain, tuple(term for term in row if term >= 0), k, replaced)
            for row, k, (gain, replaced) in rules
        ]

    def merit(self, move: Move, alone: bool = False) -> float:
        """Return a move's gain with the weights fitted again, or -inf if it is not worth making.

        The rules together must also gain more than the best of a search gains on noise, so strong
        rules vouch for weak ones. With `alone`, the move must do so by itself.
        """
        if move.gain <= self.marking.min_gain:
            return -np.inf
        if not self.marking.log_odds:
            return move.gain
        gain = self.scores(move.consequent).gain_from(self._fall(move), move)
        stands_out = self._surplus(move) + (0 if alone else self.credit) >= 0
        return gain if gain > 0 and stands_out else -np.inf

    def after(self, rule: Rule, move: Move | None, wait: bool) -> "Step":
        """Return the next step. With `wait`, the weights and marks stay for the other classes."""
        rows, replaced = self.vocabulary.rows, move.replaced if move else None
        kept = [earlier for earlier in self.learned.rules if earlier != replaced]
        rule = rule._replace(weight=replaced.weight if replaced else 0.0)
        learned, terms = self.learned.with_rules([*kept, rule]), self.vocabulary.terms_of(rule)
        taken = self.taken | {terms}
        if self.mirrors and len(terms) == 1 and terms[0] >= 0:
            # The opposite condition for the other class says the same, and only halves the ridge.
            taken |= {(int(self.vocabulary.opposites[terms[0]]),)} - {(-1,)}
        step = replace(
            self,
            learned=rows.with_means(learned) if rows.has_unknown else learned,
            taken=taken,
            masked=self.masked | {rule.consequent},
            credit=max(self.credit + (self._surplus(move) if move else 0), 0),
        )
        return step if wait else step.refitted()

    def refitted(self) -> "Step":
        """Return the step with all weights fitted again, and the rows marked."""
        rows = self.vocabulary.rows
        learned = without_idle_rules(self.marking.weigh(self.learned, rows), self.n_given)
        marks = self.marking.marks(learned, rows)
        return replace(self, learned=learned, marks=marks, masked=frozenset(), cache={})

    def _summed_odds(self, k: int) -> np.ndarray:
        gains, owners = self.scores(k).singles
        odds = np.maximum(gains, 0) * (owners == k)
        # A third of the draws are blind, since a term may only be good in company.
        return (odds + odds.mean() / 2 + 1e-12).cumsum()

    def _best_ways(self, terms: np.ndarray, classes: np.ndarray) -> list[_Way]:
        """Return the best way to add each rule. Each is only scored once."""
        known = self.remembered(("moves", self.has_room), dict)
        rules = list(zip(map(tuple, terms.tolist()), classes.tolist(), strict=True))
        new = defaultdict(list)
        for rule in dict.fromkeys(rules):
            if rule not in known and rule[1] not in self.masked:
                new[1 if self.mirrors else rule[1]].append(rule)
        for k, own in new.items():
            known.update(self._scored(k, own))
        return [(0.0, None) if rule[1] in self.masked else known[rule] for rule in rules]

    def _scored(self, k: int, rules: list[_Terms]) -> dict[_Terms, _Way]:
        """Score each rule as a new one, and then in place of each rule that it refines."""
        ways: list[tuple[_Terms, Rule | None]] = [(rule, None) for rule in rules]
        for earlier in self.refinable(k):
            shorter = set(self.vocabulary.terms_of(earlier))
            ways += [
                ((terms, consequent), earlier)
                for terms, consequent in rules
                if consequent == earlier.consequent
                and shorter.issubset(terms)
                and len(terms) - terms.count(-1) == len(shorter) + 1
            ]
        scores, has_room = self.scores(k), self.has_room
        terms, classes = zip(*(rule for rule, _ in ways), strict=True)
        replaced = [scores.place_of(old) for _, old in ways]
        gains = scores.gains(np.array(terms), np.array(classes), np.array(replaced))
        best: dict[_Terms, _Way] = {}
        for (rule, old), gain in zip(ways, gains.tolist(), strict=True):
            is_taken = rule[0][: len(rule[0]) - rule[0].count(-1)] in self.taken
            gain = gain if (old or has_room) and not is_taken and gain > -np.inf else 0.0
            if old is None or gain > best[rule][0]:
                best[rule] = gain, old
        return best

    def _fall(self, move: Move) -> float:
        refit = self.scores(move.consequent).refitted_fall
        return self.remembered(("fall", move[1:]), lambda: refit(move, self._probabilities))

    def _surplus(self, move: Move) -> float:
        """Return how much more a move gains than the best such move does on noise."""
        vocabulary, terms = self.vocabulary, self.scores(move.consequent).added_terms(move)
        n_choices = len(vocabulary.features) ** len(terms) / factorial(len(terms))
        on_noise = 2 * log(max(n_choices, 1)) + sum(map(vocabulary.chance.item, terms))
        if self.learned.n_rules == self.n_given:
            on_noise += _FIRST_MARGIN + 2 * log(len(self.learned.classes) / 2)
        share = min(vocabulary.rows.likelihood.root**2 / _AMPLE_ROWS, 1) * self.marking.evidence
        return self._fall(move) - share * on_noise

    @property
    def _probabilities(self) -> np.ndarray:
        rows = self.vocabulary.rows
        return self.remembered("probabilities", lambda: loss_probabilities(self.learned, rows))

    @property
    def _truth(self) -> np.ndarray:
        """Each row's probability of its own class."""
        y = self.vocabulary.rows.y
        return self.remembered("truth", lambda: self._probabilities[y, np.arange(len(y))])


def without_idle_rules(knowledge_base: KnowledgeBase, n_kept: int) -> KnowledgeBase:
    """Drop the rules whose weight has fallen to 0, but never one of the first `n_kept`."""
    rules = [r for index, r in enumerate(knowledge_base.rules) if r.weight > 0 or index < n_kept]
    if len(rules) == knowledge_base.n_rules:
        return knowledge_base
    return replace(knowledge_base, rules=tuple(rules))
