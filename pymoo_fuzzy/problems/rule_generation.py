"""Find one rule, given those found before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import Marking, SoftMarking
from pymoo_fuzzy.objectives import Candidates, Objective, evaluate, inaccuracy, length
from pymoo_fuzzy.operators import (
    ConditionSampling,
    FuzzyPM,
    FuzzySBX,
    LengthRepair,
    RowSampling,
    RuleGenes,
)
from pymoo_fuzzy.problems.base import FuzzyProblem
from pymoo_fuzzy.problems.chromosome import Chromosome

# Worse than any real score, and finite, since algorithms normalise their objectives.
_WORST_SCORE = 1e15


class RuleGenerationProblem(FuzzyProblem):
    """Each solution is one rule. Any real vector is valid.

    The problem holds the rules so far. `add` marks the rows that a new rule explains, so that the
    next run looks elsewhere.

    Parameters
    ----------
    data : TrainingSet
        Large data is searched through its `sample`.
    marking : Marking, default SoftMarking()
    objectives : sequence of functions of `Candidates`, default (inaccuracy, length)
        Without `inaccuracy` among them, a rule that is not worth adding scores worst on all.
    constraints : sequence of functions of `Candidates`
        A rule is feasible if each gives 0 or less.
    max_conditions : int
    ranges : bool
        Whether conditions may say "at least", "at most" and "A or B".
    t_norm : {"product", "minimum"}
    rules : iterable of Rule or str
        Rules to start from. They are weighed like the others, and never dropped.

    Attributes
    ----------
    learned : KnowledgeBase
        The rules so far, weighed.
    marks : ndarray
        What `marking.marks` gives for them.
    chromosome : Chromosome
        The meaning of the genes.
    """

    def __init__(
        self,
        data: TrainingSet,
        marking: Marking | None = None,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_conditions: int = 3,
        ranges: bool = True,
        t_norm: str = "product",
        rules: Iterable[Rule | str] = (),
    ) -> None:
        check_integer("max_conditions", max_conditions, 1)
        self.rows = data.sample
        self.marking = marking or SoftMarking()
        self.chromosome = Chromosome(self.rows, max_conditions, ranges, t_norm)
        upper = self.chromosome.upper
        super().__init__(
            objectives or (inaccuracy, length), constraints, n_var=len(upper), xl=0, xu=upper
        )
        style = {"reasoning": self.marking.reasoning, "log_odds": self.marking.log_odds}
        start = data.knowledge_base(rules, t_norm=t_norm, **style)
        self.n_given, self._tried = start.n_rules, tuple(start.rules)
        self._least = self.marking.least_accuracy(self.rows)
        self._mark(start)

    @property
    def exhausted(self) -> bool:
        """Whether there is nothing left to explain, or nothing to explain it with."""
        return not (self.chromosome.conditions and self.marks[0].max() > 0)

    def rule(self, x: np.ndarray) -> Rule:
        """Return the rule that a solution stands for, not yet weighed."""
        terms, classes = self.chromosome.decode(np.atleast_2d(x))
        return self.chromosome.rule(terms[0], classes[0])

    def knowledge_base(self, X: np.ndarray) -> KnowledgeBase:
        """Return the rules of one solution or of several as a classifier of their own."""
        rules = dict.fromkeys(self.rule(x) for x in np.atleast_2d(X))
        return self.marking.conclude(self.learned.with_rules(rules), self.rows)

    def add(self, rule: Rule) -> None:
        """Add a rule, weigh all rules again and mark the rows. Its conditions never come back."""
        self._tried = (*self._tried, rule)
        rules = [*self.learned.rules, rule._replace(weight=0.0)]
        self._mark(self.rows.with_means(self.learned.with_rules(rules)))

    def candidates(self, X: np.ndarray) -> Candidates:
        """Decode and score a population."""
        terms, classes = self.chromosome.decode(X)

        def rules() -> list[Rule]:
            return list(map(self.chromosome.rule, terms, classes))

        accuracy, n_conditions = self._accuracy(terms, classes), (terms >= 0).sum(axis=1)
        return Candidates(
            accuracy, n_conditions, classes, self.rows, self.marks, self.learned, rules
        )

    def batch(self, X: np.ndarray) -> Candidates:
        return self.candidates(X)

    def operators(self) -> dict[str, Operator]:
        return {
            "sampling": ConditionSampling() if self.marking.log_odds else RowSampling(),
            "crossover": FuzzySBX(eta=1),
            "mutation": FuzzyPM(eta=1),
            "repair": LengthRepair(),
        }

    @property
    def rule_genes(self) -> RuleGenes:
        return RuleGenes(self.chromosome.n_ordered, self.chromosome.max_conditions, self._propose)

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return what the default choice maximises; -inf for a rule that is not worth adding."""
        found = self.candidates(X)
        merit = self.marking.merit(found.accuracy, found.n_conditions)
        return np.where(found.accuracy > self._least, merit, -np.inf)

    @cached_property
    def single_accuracy(self) -> np.ndarray:
        """The accuracy of each rule of one condition: classes × terms."""
        n_classes, n_terms = self.chromosome.n_classes, len(self.chromosome.conditions)
        classes, terms = np.divmod(np.arange(n_classes * n_terms), n_terms)
        return self._accuracy(terms[:, None].copy(), classes).reshape(n_classes, n_terms)

    @cached_property
    def term_odds(self) -> np.ndarray:
        """Cumulative odds of proposing each term, by class; class k's run from k to k + 1."""
        promise = np.maximum(self.single_accuracy, 0)
        # A third of the proposals are blind, since a term may only be good in company.
        odds = (promise + promise.mean(axis=1, keepdims=True) / 2 + 1e-12).cumsum(axis=1)
        return odds / odds[:, -1:] + np.arange(len(odds))[:, None]

    def draw_terms(self, classes: np.ndarray, rand: np.ndarray) -> np.ndarray:
        """Draw a term for each class from uniform numbers, favouring those that are good alone."""
        odds = self.term_odds
        return odds.ravel().searchsorted(classes + rand) % odds.shape[1]

    def _propose(self, classes: np.ndarray, rand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        terms = self.draw_terms(classes, rand)
        return self.chromosome.genes[terms], self.chromosome.values[terms]

    def _accuracy(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        sums = self.chromosome.sums(terms, classes, self.marks, self._taken)
        return self.marking.accuracy(sums, self._totals[classes])

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        found = self.candidates(X)
        out["F"] = F = evaluate(self.objectives, found, len(X))
        if inaccuracy not in self.objectives:
            # Nothing else would keep rules that add nothing, such as those already taken, from
            # filling the front.
            F[found.accuracy <= self._least] = _WORST_SCORE
        if self.constraints:
            out["G"] = evaluate(self.constraints, found, len(X))

    def _mark(self, knowledge_base: KnowledgeBase) -> None:
        self.learned = without_idle_rules(
            self.marking.weigh(knowledge_base, self.rows), self.n_given
        )
        self.marks = np.require(self.marking.marks(self.learned, self.rows), np.float32, ["C", "W"])
        self._totals = self.marks[1].sum(axis=1, dtype=float)
        self._taken = self.chromosome.terms_of(self._tried)
        for stale in ("single_accuracy", "term_odds"):
            self.__dict__.pop(stale, None)


def without_idle_rules(knowledge_base: KnowledgeBase, n_kept: int) -> KnowledgeBase:
    """Drop the rules whose weight has fallen to 0, but never one of the first `n_kept`."""
    rules = [r for index, r in enumerate(knowledge_base.rules) if r.weight > 0 or index < n_kept]
    if len(rules) == knowledge_base.n_rules:
        return knowledge_base
    return replace(knowledge_base, rules=tuple(rules))
