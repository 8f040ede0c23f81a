"""Find one rule, given those found before."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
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
from pymoo_fuzzy.problems.beam import promising_rules
from pymoo_fuzzy.problems.chromosome import Chromosome
from pymoo_fuzzy.problems.monotonic import MonotonicCst
from pymoo_fuzzy.problems.rule_scores import RuleScores

# Worse than any real score, and finite, since algorithms normalise their objectives.
_WORST_SCORE = 1e15
_CLASSES_PER_WAITING_RULE = 8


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
        Whether conditions may be more than one label: ramps if scores are log-odds, otherwise "at
        least" and "at most", and groups of categories.
    t_norm : {"product", "minimum", "lukasiewicz"}
    rules : iterable of Rule or str
        Rules to start from. They are weighed like the others, and never dropped.
    monotonic_cst : mapping or sequence of {-1, 0, 1}, optional
        As for `FuzzyRuleClassifier`. A rule that would break it has an accuracy of 0.
    min_share : float
        A rule is only worth adding if its accuracy is above this share of the earlier rules' sum,
        or of what they leave unexplained if that is less.

    Attributes
    ----------
    learned : KnowledgeBase
        The rules so far, weighed.
    chromosome : Chromosome
        The meaning of the genes.
    scores : RuleScores
        Scores rules, given those so far.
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
        monotonic_cst: MonotonicCst = None,
        min_share: float = 0.0,
    ) -> None:
        check_integer("max_conditions", max_conditions, 1)
        self.rows, self.marking, self.min_share = data.sample, marking or SoftMarking(), min_share
        ramps = ranges and self.marking.log_odds
        self.chromosome = Chromosome(self.rows, max_conditions, ranges, t_norm, ramps)
        upper = self.chromosome.upper
        super().__init__(
            objectives or (inaccuracy, length), constraints, n_var=len(upper), xl=0, xu=upper
        )
        start = data.knowledge_base(
            rules, t_norm=t_norm, reasoning=self.marking.reasoning, log_odds=self.marking.log_odds
        )
        if used := sorted(data.excluded.intersection(start.used_features)):
            raise ValueError(
                f"A given rule uses {data.partitions[used[0]].name!r}, which is excluded."
            )
        self.n_given, self._accuracy_so_far, self._n_waiting = start.n_rules, 0.0, 0
        self.learned = self.marking.weigh(start, self.rows)
        self.scores = self._first_scores = RuleScores.first(
            self.chromosome, self.marking, self.rows, self.learned, monotonic_cst
        )

    @property
    def marks(self) -> np.ndarray:
        """What `marking.marks` gives for the rules so far."""
        return self.scores.marks[:2]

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
        return self.marking.conclude(
            self.rows.with_means(self.learned.with_rules(rules)), self.rows
        )

    def add(self, rule: Rule) -> None:
        """Add a rule, weigh all rules again and mark the rows. Its conditions never come back.

        With 16 classes or more, rules for up to an eighth of them are found before weighing.
        """
        terms = self.chromosome.terms_of([rule])
        if len(terms):
            self._accuracy_so_far += self.scores.accuracy(terms, np.array([rule.consequent]))[0]
        rules = self.learned.with_rules([*self.learned.rules, rule._replace(weight=0.0)])
        if self.rows.has_unknown:
            rules = self.rows.with_means(rules)
        if self._can_wait(rule):
            self.learned, self._n_waiting = rules, self._n_waiting + 1
            self.scores = self.scores.resting(rule.consequent, rules, terms)
            return
        self._n_waiting, taken = 0, np.concatenate([self.scores.taken, terms])
        self.learned = without_idle_rules(self.marking.weigh(rules, self.rows), self.n_given)
        # Once little is left to explain, a small gain is a large share of that.
        at_stake = min(self._accuracy_so_far, np.abs(self.marks[0]).sum())
        least = max(self.marking.least_accuracy(self.rows), self.min_share * at_stake)
        self.scores = self._first_scores.after(self.learned, taken, least)

    def candidates(self, X: np.ndarray) -> Candidates:
        """Decode and score a population."""
        terms, classes = self.chromosome.decode(X)

        def rules() -> list[Rule]:
            return list(map(self.chromosome.rule, terms, classes))

        accuracy, n_conditions = self.scores.accuracy(terms, classes), (terms >= 0).sum(axis=1)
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
        terms, classes = self.chromosome.decode(X)
        merit = self.marking.merit(self.scores.accuracy(terms, classes), (terms >= 0).sum(axis=1))
        return np.where(self.scores.worth_adding(terms, classes), merit, -np.inf)

    def promising(self) -> np.ndarray:
        """Return the solutions that a beam search finds, with the best of each length first."""
        return self.chromosome.encode(*promising_rules(self.scores))

    def _can_wait(self, rule: Rule) -> bool:
        """Whether another class promises about as much, from the marks as they are."""
        if self._n_waiting + 1 >= len(self.rows.classes) // _CLASSES_PER_WAITING_RULE:
            return False
        best = self.scores.single_accuracy.max(axis=1)
        own = best[rule.consequent]
        return bool(np.delete(best, rule.consequent).max() > own - abs(own) / 2)

    def _propose(self, classes: np.ndarray, rand: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        terms = self.scores.draw_terms(classes, rand)
        return self.chromosome.genes[terms], self.chromosome.values[terms]

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        found = self.candidates(X)
        out["F"] = F = evaluate(self.objectives, found, len(X))
        # Unless an objective says so itself, nothing else would keep rules that add nothing, such
        # as those already taken, from filling the front.
        is_ranked = (-found.accuracy[:, None] == F).any(axis=1)
        F[(found.accuracy <= self.scores.least_accuracy) & ~is_ranked] = _WORST_SCORE
        if self.constraints:
            out["G"] = evaluate(self.constraints, found, len(X))


def without_idle_rules(knowledge_base: KnowledgeBase, n_kept: int) -> KnowledgeBase:
    """Drop the rules whose weight has fallen to 0, but never one of the first `n_kept`."""
    rules = [r for index, r in enumerate(knowledge_base.rules) if r.weight > 0 or index < n_kept]
    if len(rules) == knowledge_base.n_rules:
        return knowledge_base
    return replace(knowledge_base, rules=tuple(rules))
