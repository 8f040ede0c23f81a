"""One step of growing a rule base: what each rule would gain, given the rules so far."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import factorial, log
from typing import Any, NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.firing import padded
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.logistic import refit_class
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import Marking, loss_probabilities
from pymoo_fuzzy.search.residuals import MAX_COMPARED, Residuals
from pymoo_fuzzy.search.vocabulary import Vocabulary

# So many of the latest rules may gain a condition. Earlier ones have had their turn.
_N_REFINABLE = 2
# "x is high, so rare" and "x is low, so common" gain the same, and the first reads better.
_RARE_CLASS_FIRST = 1.001
# What the first rule must gain beyond the usual for noise, so that few tables of noise get any.
_FIRST_MARGIN = 3.0
# That test applies in full from so many rare rows on. With fewer, a doubtful rule beats none.
_AMPLE_ROWS = 50
# Once every row gives its class this probability, more rules would only share out the ridge.
_SURE = 0.75


class Move(NamedTuple):
    """A rule to add, and any rule of one condition fewer whose place it takes."""

    #: The fall in loss for each condition that the model gains.
    gain: float
    terms: tuple[int, ...]
    consequent: int
    replaced: Rule | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """The rules so far, their marks, and the gain of any further rule.

    Under log-odds a gain is the fall in the penalised loss, as a Newton step estimates it.
    Otherwise it is the marking's accuracy.
    """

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
    cache: dict[tuple[Any, ...], Any] = field(default_factory=dict)

    @cached_property
    def mirrors(self) -> bool:
        """Whether a rule against one class is a rule for the other, so one scan serves both."""
        return self.marking.log_odds and len(self.learned.classes) == 2

    @property
    def scanned_classes(self) -> list[int]:
        """The classes that have residuals of their own."""
        everyone = range(len(self.learned.classes))
        return [1] if self.mirrors else [k for k in everyone if k not in self.masked]

    @property
    def has_room(self) -> bool:
        """Whether another rule may be added."""
        return self.learned.n_rules < self.max_rules

    @property
    def deviance(self) -> float:
        """The deviance of log-odds rules."""
        rows = self.vocabulary.rows
        log_p = np.log(self._probabilities[rows.y, np.arange(len(rows.y))] + 1e-30)
        return -2 * float(rows.loss_weights @ log_p)

    @property
    def is_explained(self) -> bool:
        """Whether no row wants another rule."""
        if not self.marking.log_odds:
            return not self.marks[0].max() > 0
        rows = self.vocabulary.rows
        return bool(self._probabilities[rows.y, np.arange(len(rows.y))].min() > _SURE)

    def draw_terms(self, classes: np.ndarray, rand: np.ndarray) -> np.ndarray:
        """Draw a term for each class from uniform numbers, favouring those that are good alone."""
        terms = np.empty(rand.shape, np.int64)
        for k in np.unique(classes).tolist():
            gains, owners = self.singles(1 if self.mirrors else k)
            odds = np.maximum(gains, 0) * (owners == k)
            # A third of the draws are blind, since a term may only be good in company.
            mass = (odds + odds.mean() / 2 + 1e-12).cumsum()
            terms[classes == k] = mass[:-1].searchsorted(rand[classes == k] * mass[-1])
        return terms

    def own_rules(self, k: int) -> list[Rule]:
        """Return the rules whose weights move with those of a new rule of a scanned class."""
        if ("rules", k) not in self.cache:
            rules = self.learned.rules if self.marking.log_odds else ()
            self.cache["rules", k] = [r for r in rules if self.mirrors or r.consequent == k]
        return self.cache["rules", k]

    def refinable(self, k: int) -> list[Rule]:
        """Return the rules to which a condition may be added."""
        given = self.learned.rules[: self.n_given]
        latest = [rule for rule in self.own_rules(k) if rule not in given][-_N_REFINABLE:]
        return [rule for rule in latest if len(rule.conditions) < self.max_conditions]

    def moves(self, terms: np.ndarray, classes: np.ndarray) -> list[Move]:
        """Return the best way to add each of some rules: as a new one, or in place of another."""
        rules = [
            (tuple(term for term in row if term >= 0), k)
            for row, k in zip(terms.tolist(), classes.tolist(), strict=True)
        ]
        best = self.cache.setdefault(("moves", self.has_room), {})
        new = [rule for rule in dict.fromkeys(rules) if rule not in best]
        for k in self.scanned_classes if new else ():
            own = [Move(0.0, *rule) for rule in new if self.mirrors or rule[1] == k]
            for move in self._scored(k, own) if own else ():
                rule = move.terms, move.consequent
                if move.replaced is None or move.gain > best[rule].gain:
                    best[rule] = move
        return [Move(0.0, *rule) if rule[1] in self.masked else best[rule] for rule in rules]

    def extensions(self, k: int, parents: list[Move]) -> tuple[np.ndarray, np.ndarray]:
        """Scan for the gain and the class of each parent with each term: (n_parents, n_terms)."""
        vocabulary, terms = self.vocabulary, padded([parent.terms for parent in parents])
        sums = self._residuals(k).scan(vocabulary.firing(terms), self._places(k, parents))
        classes = np.where(sums[0] > 0, 1, 0) if self.mirrors else np.full(sums.shape[1:], k)
        gains = self._gains(k, parents, sums, classes, vocabulary.costs[:-1], 1)
        for row, parent in enumerate(parents):
            for gene in vocabulary.genes[list(parent.terms)].tolist():
                gains[row, vocabulary.offsets[gene] : vocabulary.offsets[gene + 1]] = -np.inf
            if parent.replaced:
                gains[row, classes[row] != parent.consequent] = -np.inf
            if self.allowed is not None:
                permits = self.allowed[:, :-1] & self.allowed[:, terms[row]].all(
                    axis=1, keepdims=True
                )
                gains[row, ~permits[classes[row], np.arange(len(vocabulary))]] = -np.inf
        return gains, classes

    def singles(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the gain and the class of each rule of one condition."""
        if ("singles", k) not in self.cache:
            gains, classes = self.extensions(k, [Move(0.0, (), k)])
            self.cache["singles", k] = gains[0], classes[0]
        return self.cache["singles", k]

    def merit(self, move: Move, alone: bool = False) -> float:
        """Return a move's gain with the weights fitted again, or -inf if it is not worth making.

        The rules together must also gain more than the best of a search gains on noise, so strong
        rules vouch for weak ones. With `alone`, the move must do so by itself.
        """
        if move.gain <= self.marking.min_gain:
            return -np.inf
        if not self.marking.log_odds:
            return move.gain
        if self._surplus(move) + (0 if alone else self.credit) < 0:
            return -np.inf
        fall = self._fall_in_deviance(move)
        gain = (
            (fall - self._cost(move)) / self._n_added(move, 0) * self._preference[move.consequent]
        )
        return gain if gain > 0 else -np.inf

    def after(self, rule: Rule, move: Move | None, wait: bool) -> "Step":
        """Return the next step. With `wait`, the weights and marks stay for the other classes."""
        replaced, credit = (
            move and move.replaced,
            self.credit + (self._surplus(move) if move else 0),
        )
        rows, kept = self.vocabulary.rows, [r for r in self.learned.rules if r != replaced]
        rule = rule._replace(weight=replaced.weight if replaced else 0.0)
        learned = self.learned.with_rules([*kept, rule])
        learned = rows.with_means(learned) if rows.has_unknown else learned
        terms = self.vocabulary.terms_of(rule)
        taken = self.taken | {terms}
        if self.mirrors and len(terms) == 1 and terms[0] >= 0:
            # The opposite condition for the other class says the same, and only halves the ridge.
            taken |= {(self.vocabulary.opposite(terms[0]),)} - {(-1,)}
        step = replace(
            self,
            learned=learned,
            taken=taken,
            credit=max(credit, 0),
            masked=self.masked | {rule.consequent},
        )
        return step if wait else step.refitted()

    def refitted(self) -> "Step":
        """Return the step with all weights fitted again, and the rows marked."""
        rows = self.vocabulary.rows
        learned = without_idle_rules(self.marking.weigh(self.learned, rows), self.n_given)
        marks = self.marking.marks(learned, rows)
        return replace(self, learned=learned, marks=marks, masked=frozenset(), cache={})

    def _scored(self, k: int, rules: list[Move]) -> list[Move]:
        """Score each rule as a new one, and then in place of each rule that it refines."""
        moves = list(rules)
        for old in self.refinable(k):
            shorter = set(self.vocabulary.terms_of(old))
            moves += [
                rule._replace(replaced=old)
                for rule in rules
                if rule.consequent == old.consequent
                and len(rule.terms) == len(shorter) + 1
                and shorter.issubset(rule.terms)
            ]
        terms, classes = padded([m.terms for m in moves]), np.array([m.consequent for m in moves])
        firing = self.vocabulary.firing(terms, self.learned.t_norm)
        sums = self._residuals(k).of(firing, self._places(k, moves))[:, :, None]
        gains = self._gains(k, moves, sums, classes[:, None], 0.0, 0)[:, 0]
        # A rule that may not be added gains nothing.
        is_barred = np.isinf(gains) | [
            move.terms in self.taken or not (move.replaced or self.has_room) for move in moves
        ]
        if self.allowed is not None:
            is_barred |= ~self.allowed[classes[:, None], terms].all(axis=1)
        pairs = zip(moves, np.where(is_barred, 0, gains).tolist(), strict=True)
        return [move._replace(gain=gain) for move, gain in pairs]

    def _gains(
        self,
        k: int,
        moves: list[Move],
        sums: np.ndarray,
        classes: np.ndarray,
        further_costs: np.ndarray | float,
        n_further: int,
    ) -> np.ndarray:
        """Turn sums of shape (4, n_moves, n) into gains. Each move may have further conditions."""
        if self.mirrors:
            sums[::3] *= (2 * classes - 1).astype(np.float32)
        residuals = self._residuals(k)
        flat = sums[:3].reshape(3, -1)
        gains = self.marking.accuracy(flat, np.full(flat.shape[1], residuals.total, np.float32))
        gains = np.reshape(gains, classes.shape)
        if not self.marking.log_odds:
            return gains
        costs = residuals.removal_losses[self._places(k, moves)] + list(map(self._cost, moves))
        scales = np.array([1 / self._n_added(move, n_further) for move in moves])
        gains = (
            (gains - further_costs - costs[:, None]) * scales[:, None] * self._preference[classes]
        )
        # A lift below 1 only corrects other rules, and reads as the opposite of the truth.
        return np.where((sums[3] > 0) | (gains < 0), gains, -np.inf)

    def _cost(self, move: Move) -> float:
        """Return the cost of the conditions that a move adds."""
        return sum(self.vocabulary.costs[term] for term in self._added(move))

    def _added(self, move: Move) -> tuple[int, ...]:
        kept = self.vocabulary.terms_of(move.replaced) if move.replaced else ()
        return tuple(term for term in move.terms if term not in kept)

    @staticmethod
    def _n_added(move: Move, n_further: int) -> int:
        return 1 if move.replaced else len(move.terms) + n_further

    def _places(self, k: int, moves: list[Move]) -> list[int]:
        """Return which of the rules in the residuals each move replaces, or -1."""
        compared = self.own_rules(k)[-MAX_COMPARED:]
        return [compared.index(move.replaced) if move.replaced else -1 for move in moves]

    def _inputs(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the firing of `own_rules`, and what each adds to the class's log-odds."""
        if ("inputs", k) not in self.cache:
            own = self.own_rules(k)
            weights = [rule.weight if rule.consequent == k else -rule.weight for rule in own]
            firing = self.vocabulary.rows.firing(self.learned, own)
            self.cache["inputs", k] = firing, np.array(weights)
        return self.cache["inputs", k]

    def _residuals(self, k: int) -> Residuals:
        if ("residuals", k) not in self.cache:
            firing, weights = (array[-MAX_COMPARED:] for array in self._inputs(k))
            self.cache["residuals", k] = Residuals(
                self.vocabulary,
                k,
                self.marks[:, k],
                firing,
                weights,
                self.marking.ridge if self.marking.log_odds else None,
            )
        return self.cache["residuals", k]

    def _surplus(self, move: Move) -> float:
        """Return how much more a move gains than the best such move does on noise."""
        vocabulary, terms = self.vocabulary, list(self._added(move))
        n_choices = len(vocabulary.features) ** len(terms) / factorial(len(terms))
        on_noise = 2 * log(max(n_choices, 1)) + vocabulary.chance[terms].sum()
        if self.learned.n_rules == self.n_given:
            on_noise += _FIRST_MARGIN
        share = min(vocabulary.rows.likelihood.root**2 / _AMPLE_ROWS, 1) * self.marking.evidence
        return self._fall_in_deviance(move) - share * on_noise

    def _fall_in_deviance(self, move: Move) -> float:
        if ("fall", move[1:]) not in self.cache:
            self.cache["fall", move[1:]] = self._refitted_fall(move)
        return self.cache["fall", move[1:]]

    def _refitted_fall(self, move: Move) -> float:
        rows, k = self.vocabulary.rows, 1 if self.mirrors else move.consequent
        own, (firing, weights) = self.own_rules(k), self._inputs(k)
        new = self.vocabulary.firing(np.array([move.terms]), self.learned.t_norm)
        signs = np.array(
            [1.0 if c == k else -1.0 for c in (*(r.consequent for r in own), move.consequent)]
        )
        is_kept = np.array([rule != move.replaced for rule in own], bool)
        start = np.append(np.abs(weights), move.replaced.weight if move.replaced else 0)
        margins, ridge = self._margins(k)
        fixed = margins.copy()
        fixed[2] -= weights.astype(np.float32) @ firing
        before = 2 * margins[1] @ np.logaddexp(0, (1 - 2 * margins[0]) * margins[2])
        places = np.flatnonzero(np.append(is_kept, True))
        after = refit_class(
            np.concatenate([firing, new]), places, signs[places], fixed, ridge, start[places]
        )
        fall = float(before + ridge * weights @ weights - after)
        if rows.is_weighted:
            # A few heavy rows are less evidence than their weight says.
            errors = (self.marks[0, k] * (new[0] - np.average(new[0], weights=rows.counts))) ** 2
            inflation = (
                errors @ (rows.units / rows.counts) / (errors @ (1 / rows.loss_weights) + 1e-30)
            )
            fall /= max(inflation, 1)
        return fall

    def _margins(self, k: int) -> tuple[np.ndarray, float]:
        """Return each row's target, weight and log-odds of a class, and the ridge."""
        if ("margins", k) not in self.cache:
            rows, p = self.vocabulary.rows, self._probabilities
            margins = np.log((p[k] + 1e-30) / (p[:k].sum(axis=0) + p[k + 1 :].sum(axis=0) + 1e-30))
            self.cache["margins", k] = np.array(
                [rows.y == k, rows.loss_weights, margins], np.float32
            )
        return self.cache["margins", k], self.marking.ridge

    @property
    def _probabilities(self) -> np.ndarray:
        if ("probabilities",) not in self.cache:
            self.cache["probabilities",] = loss_probabilities(self.learned, self.vocabulary.rows)
        return self.cache["probabilities",]

    @cached_property
    def _preference(self) -> np.ndarray:
        sizes = self.vocabulary.rows.real.class_sizes
        return np.where(np.arange(len(sizes)) == sizes.argmax(), 1, _RARE_CLASS_FIRST)


def without_idle_rules(knowledge_base: KnowledgeBase, n_kept: int) -> KnowledgeBase:
    """Drop the rules whose weight has fallen to 0, but never one of the first `n_kept`."""
    rules = [r for index, r in enumerate(knowledge_base.rules) if r.weight > 0 or index < n_kept]
    if len(rules) == knowledge_base.n_rules:
        return knowledge_base
    return replace(knowledge_base, rules=tuple(rules))
