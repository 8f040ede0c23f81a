"""Grow a rule base move by move, and keep the best model of each size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.firing import padded
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import Marking, SoftMarking
from pymoo_fuzzy.search.class_scores import Move
from pymoo_fuzzy.search.monotonic import MonotonicCst, allowed_conditions
from pymoo_fuzzy.search.scan import hidden_pairs, proposals
from pymoo_fuzzy.search.step import Step
from pymoo_fuzzy.search.vocabulary import Vocabulary

# Growth ends after so many steps that were not worth their price. One such step often leads on.
_PATIENCE = 3
# From so many classes on, several of them may get a rule between two fits of the weights.
_MANY_CLASSES = 8


class Stage(NamedTuple):
    """The rules after some steps, and their loss with the price of their conditions."""

    knowledge_base: KnowledgeBase
    priced_loss: float


@dataclass(frozen=True, eq=False)
class Growth:
    """A rule base on its way. `after` returns the next state, and leaves this one as it is."""

    step: Step
    stages: tuple[Stage, ...]

    @classmethod
    def start(
        cls,
        vocabulary: Vocabulary,
        marking: Marking,
        given: KnowledgeBase,
        max_conditions: int,
        max_rules: int | None = None,
        monotonic_cst: MonotonicCst = None,
    ) -> "Growth":
        """Return the state before any rule has been learned."""
        allowed = allowed_conditions(monotonic_cst, given, vocabulary)
        learned = marking.weigh(given, vocabulary.rows)
        step = Step(
            vocabulary,
            marking,
            learned,
            marking.marks(learned, vocabulary.rows),
            n_given=given.n_rules,
            max_conditions=max_conditions,
            max_rules=max_rules or given.n_rules + marking.rules_per_class * len(given.classes),
            allowed=None if allowed.all() else np.pad(allowed, ((0, 0), (0, 1)), constant_values=1),
            taken=frozenset(map(vocabulary.terms_of, given.rules)),
        )
        return cls(step, (_stage(step),))

    @property
    def best(self) -> int:
        """The stage to choose: the one of least priced loss, or under votes the last."""
        losses = [stage.priced_loss for stage in self.stages]
        return losses.index(min(losses)) if self.step.marking.log_odds else len(losses) - 1

    @property
    def has_ended(self) -> bool:
        """Whether there is nothing left to explain, or nothing to explain it with."""
        step = self.step
        can_grow = step.has_room or any(map(step.refinable, step.scanned_classes))
        is_patient = len(self.stages) - 1 - self.best < _PATIENCE
        return not (len(step.vocabulary) and can_grow and is_patient and not step.is_explained)

    @property
    def useful_size(self) -> float:
        """The most conditions worth having: none on noise, and no more once all is explained."""
        has_limit = len(self.stages) == 1 or self.step.is_explained
        return self.step.learned.n_conditions if has_limit else np.inf

    @cached_property
    def proposals(self) -> list[Move]:
        """What the scan finds. Hidden pairs are sought once the plain moves stop paying."""
        step, found = self.step, proposals(self.step)
        has_paid = step.marking.log_odds and self.best == len(self.stages) - 1 and not step.masked
        if has_paid and not any(step.merit(_sorted(move)) > self._price for move in found[:3]):
            found = hidden_pairs(step) + found
        return list(map(_sorted, found))

    def after(self, rule: Rule) -> "Growth":
        """Add a rule, in place of one that it refines if that is better."""
        terms, move = self.step.vocabulary.terms_of(rule), None
        if self.step.marking.log_odds and min(terms) >= 0:
            move = self.step.moves(np.array([terms]), np.array([rule.consequent]))[0]
        step = self.step.after(rule, move, bool(move and self._can_wait(move)))
        return replace(
            self, step=step, stages=self.stages + (() if step.masked else (_stage(step),))
        )

    def finished(self) -> "Growth":
        """Return the state with any waiting rules weighed."""
        if not self.step.masked:
            return self
        step = self.step.refitted()
        return replace(self, step=step, stages=(*self.stages, _stage(step)))

    def by_scan(self) -> Iterator["Growth"]:
        """Take the scan's best move again and again, and yield each state."""
        growth = self
        while not growth.has_ended and growth.proposals:
            step, found = growth.step, growth.proposals
            moves = step.moves(
                padded([m.terms for m in found]), np.array([m.consequent for m in found])
            )
            of_each_length = {len(move.terms): move for move in sorted(moves)}
            best = max(of_each_length.values(), key=step.merit)
            if step.merit(best) == -np.inf:
                break
            yield growth
            growth = growth.after(step.vocabulary.rule(best.terms, best.consequent))
        yield growth.finished()

    @property
    def _price(self) -> float:
        return self.step.marking.penalty * self.step.vocabulary.rows.likelihood.price

    def _can_wait(self, move: Move) -> bool:
        """Whether another class promises about as much, from the marks as they are."""
        step = self.step
        if len(step.learned.classes) < _MANY_CLASSES:
            return False
        others = [other.gain for other in proposals(step) if other.consequent != move.consequent]
        return max(others, default=0) > max(move.gain / 3, self._price)


def _sorted(move: Move) -> Move:
    return move._replace(terms=tuple(sorted(move.terms)))


def _stage(step: Step) -> Stage:
    learned, vocabulary, marking = step.learned, step.vocabulary, step.marking
    if not marking.log_odds:
        return Stage(learned, 0.0)
    costs = sum(
        vocabulary.costs[term] for rule in learned.rules for term in vocabulary.terms_of(rule)
    )
    price = marking.penalty * vocabulary.rows.likelihood.price * learned.n_conditions
    return Stage(
        learned, step.deviance + marking.ridge * learned.weights @ learned.weights + costs + price
    )


def grown(
    vocabulary: Vocabulary, frame: KnowledgeBase, max_conditions: int, max_rules: int
) -> list[Growth]:
    """Return each state of the growth of log-odds rules by the scan alone."""
    return list(Growth.start(vocabulary, SoftMarking(), frame, max_conditions, max_rules).by_scan())


def spread_over(growth: Growth, count: int) -> list[KnowledgeBase]:
    """Return up to `count` stages that have rules: the best, and then others of all sizes."""
    n_stages = len(growth.stages)
    others = np.linspace(1, n_stages - 1, min(count, n_stages - 1)).astype(int).tolist()
    places = [place for place in dict.fromkeys([growth.best, *others]) if place]
    return [growth.stages[place].knowledge_base for place in places[:count]]
