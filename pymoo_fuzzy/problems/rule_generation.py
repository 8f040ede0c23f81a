"""Find one rule, given those found before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.firing import TNorm, padded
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
    ScanSampling,
)
from pymoo_fuzzy.problems.base import FuzzyProblem, check_adds_up
from pymoo_fuzzy.problems.chromosome import Chromosome
from pymoo_fuzzy.search.class_scores import Move
from pymoo_fuzzy.search.growth import Growth
from pymoo_fuzzy.search.monotonic import MonotonicCst
from pymoo_fuzzy.search.vocabulary import Vocabulary

# Worse than any real score, and finite, since algorithms normalise their objectives.
_WORST_SCORE = 1e15


class RuleGenerationProblem(FuzzyProblem):
    """Each solution is one rule. Any real vector is valid.

    The problem holds the rules so far. `add` marks the rows that a new rule explains, so that the
    next run looks elsewhere. Under log-odds, a rule that adds one condition to one of the latest
    takes its place if that gains more for each condition added.

    Parameters
    ----------
    data : TrainingSet
        Large data is searched through its `sample`. Constraints see all rows.
    marking : Marking, default SoftMarking()
    objectives : sequence of functions of `Candidates`, default (inaccuracy, length)
        If none is the inaccuracy, a rule that is not worth adding scores worst on all.
    constraints : sequence of functions of `Candidates`
        A rule is feasible if each gives 0 or less.
    max_conditions : int
    max_rules : int, optional
        By default the marking's `rules_per_class`, beside the given rules.
    ranges : bool
        Whether conditions may be more than one label: ramps if scores are log-odds, otherwise "at
        least" and "at most", and groups of categories.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    rules : iterable of Rule or str
        Rules to start from. They are weighed like the others, and never dropped.
    monotonic_cst : mapping or sequence of {-1, 0, 1}, optional
        As for `FuzzyRuleClassifier`. A rule that would break it has an accuracy of 0.
    scan : bool
        Whether the problem's sampling is `ScanSampling`, if scores are log-odds.

    Attributes
    ----------
    chromosome : Chromosome
        The meaning of the genes.
    growth : Growth
        The rules so far, and the stages on the way to them.
    """

    def __init__(
        self,
        data: TrainingSet,
        marking: Marking | None = None,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_conditions: int = 3,
        max_rules: int | None = None,
        ranges: bool = True,
        t_norm: TNorm = "product",
        rules: Iterable[Rule | str] = (),
        monotonic_cst: MonotonicCst = None,
        scan: bool = True,
    ) -> None:
        check_integer("max_conditions", max_conditions, 1)
        self.training, self.rows, self.marking = data, data.sample, marking or SoftMarking()
        self.scan = scan and self.marking.log_odds
        vocabulary = Vocabulary(self.rows, ranges, ramps=ranges and self.marking.log_odds)
        self.chromosome = Chromosome(vocabulary, max_conditions)
        upper = self.chromosome.upper
        super().__init__(
            objectives or (inaccuracy, length), constraints, n_var=len(upper), xl=0, xu=upper
        )
        given = data.knowledge_base(
            rules, t_norm=t_norm, reasoning=self.marking.reasoning, log_odds=self.marking.log_odds
        )
        data.refuse_excluded(given)
        check_adds_up(given)
        self.growth = Growth.start(
            vocabulary,
            self.marking,
            given,
            self.chromosome.max_conditions,
            max_rules,
            monotonic_cst,
        )

    @property
    def learned(self) -> KnowledgeBase:
        """The rules so far, weighed."""
        return self.growth.step.learned

    @property
    def marks(self) -> np.ndarray:
        """What `marking.marks` gives for the rules so far."""
        return self.growth.step.marks

    @property
    def exhausted(self) -> bool:
        """Whether there is nothing left to explain, or the last few rules were not worth it."""
        return self.growth.has_ended

    @cached_property
    def suits_scan(self) -> bool:
        """Whether the scan aims at just what is asked for, and so leaves little to find."""
        if not self.scan or self.constraints or self.n_obj > 2 or self.exhausted:
            return False
        X = self.proposals()[:1]
        return np.array_equal(self.score(X, self.objectives), self.score(X, (inaccuracy, length)))

    def rule(self, x: np.ndarray) -> Rule:
        """Return the rule that a solution stands for, not yet weighed."""
        terms, classes = self.chromosome.decode(np.atleast_2d(x))
        return self.chromosome.conditions.rule(terms[0].tolist(), classes[0])

    def knowledge_base(self, X: np.ndarray) -> KnowledgeBase:
        """Return the rules of one solution or of several as a classifier of their own."""
        rules = dict.fromkeys(self.rule(x) for x in np.atleast_2d(X))
        return self.marking.conclude(
            self.rows.with_means(self.learned.with_rules(rules)), self.training
        )

    def add(self, rule: Rule) -> None:
        """Add a rule, weigh all rules again and mark the rows. Its conditions never come back.

        With eight classes or more, each class that promises a good rule gets one before weighing.
        """
        self.growth = self.growth.after(rule)

    def proposals(self) -> np.ndarray:
        """Return the solutions that the scan finds, the best first."""
        found = self.growth.proposals or [Move(0.0, (0,), 0)]
        classes = np.array([move.consequent for move in found])
        return self.chromosome.encode(padded([move.terms for move in found]), classes)

    def candidates(self, X: np.ndarray) -> Candidates:
        """Decode and score a population."""
        terms, classes = self.chromosome.decode(X)
        n_conditions = (terms >= 0).sum(axis=1)
        accuracy = self.growth.step.gains(terms, classes)
        if self.marking.log_odds:
            accuracy *= n_conditions

        def rules() -> list[Rule]:
            return list(map(self.chromosome.conditions.rule, terms.tolist(), classes))

        return Candidates(
            accuracy, n_conditions, classes, self.rows, self.marks, self.learned, rules
        )

    def batch(self, X: np.ndarray) -> Candidates:
        return self.candidates(X)

    def operators(self) -> dict[str, Operator]:
        blind = ConditionSampling if self.marking.log_odds else RowSampling
        return {
            "sampling": ScanSampling() if self.scan else blind(),
            "crossover": FuzzySBX(eta=1),
            "mutation": FuzzyPM(eta=1),
            "repair": LengthRepair(),
        }

    @property
    def rule_genes(self) -> RuleGenes:
        return RuleGenes(self.chromosome.n_ordered, self.chromosome.max_conditions, self._propose)

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return what the default choice maximises; -inf for a rule that is not worth adding.

        Under log-odds it is the fall in loss for each condition added, with the weights refitted.
        """
        step = self.growth.step
        return np.array([step.merit(move) for move in step.moves(*self.chromosome.decode(X))])

    def _propose(self, classes: np.ndarray, rand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        terms = self.growth.step.draw_terms(classes.astype(np.int64), rand)
        return self.chromosome.genes[terms], self.chromosome.values[terms]

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        found = self.candidates(X)
        out["F"] = F = evaluate(self.objectives, found, len(X))
        # Unless an objective says so itself, nothing else would keep rules that add nothing, such
        # as those already taken, from filling the front.
        is_ranked = (-found.accuracy[:, None] == F).any(axis=1)
        F[(found.accuracy <= self.marking.min_gain) & ~is_ranked] = _WORST_SCORE
        if self.constraints:
            out["G"] = evaluate(self.constraints, self._on_all_rows(found), len(X))

    def _on_all_rows(self, found: Candidates) -> Candidates:
        if self.training.is_own_sample:
            return found
        marks = partial(self.marking.marks, self.learned, self.training)
        return replace(
            found, data=self.training, marks=self.growth.step.remembered("all rows", marks)
        )
