"""Iterative rule learning: resample, learn one rule for each run, weigh, tune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from tqdm import tqdm

from pymoo_fuzzy.callbacks import MarkingCallback, Run
from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner, Preparation
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.driver.tuning import polished, tune, tune_reasoning
from pymoo_fuzzy.fuzzy.front import predictions
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.model.assessment import balanced_accuracy
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.objectives.constraints import score_each
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem
from pymoo_fuzzy.search.growth import Growth
from pymoo_fuzzy.search.monotonic import MonotonicCst
from pymoo_fuzzy.search.step import without_idle_rules
from pymoo_fuzzy.settings import Search, Tuning

# The generations of a run whose algorithm, operators or aims are not those that the scan serves.
_N_GEN = 16
# The trade-off has every size up to so many conditions. Beyond, one more changes little.
# A large table gets fewer, since each is measured on all rows.
_EVERY_SIZE = 16


@dataclass(frozen=True, kw_only=True)
class IterativeLearner(Learner):
    """The method of `FuzzyRuleClassifier`, whose parameters these are."""

    preparation: Preparation
    solver: Solver
    search: Search
    tuning: Tuning | None
    max_rules: int | None = None
    max_conditions: int = 3
    initial_rules: Sequence[str | Rule] = ()
    monotonic_cst: MonotonicCst = None
    progress: bool = False

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        data = self.preparation.prepare(X, y, sample_weight, rng)
        growth, runs = self._search(data, rng)
        *earlier, rules = (stage.knowledge_base for stage in growth.stages[: growth.best + 1])
        rules = self._weighed(data.with_means(rules), data)
        rules, reasoning_runs = tune_reasoning(rules, data, rng)
        runs += reasoning_runs
        if tuning := self.tuning:
            problem = LateralTuningProblem(
                rules, data, tuning.objectives, constraints=tuning.constraints
            )
            tuned, tuning_runs = tune(problem, tuning, rng)
            rules, runs = polished(tuned, data, tuning, self), runs + tuning_runs
        earlier = [replace(base, reasoning=rules.reasoning) for base in earlier]
        smaller = [
            self._weighed(data.with_means(base), data.sample)
            for base in _thinned(earlier, rules, _EVERY_SIZE if data.is_own_sample else 2)
        ]
        if not rules.log_odds:
            smaller = _ever_more_accurate(smaller, data.real)
        is_feasible = (score_each(self.promises, smaller, data) <= 0).all(axis=1)
        return Learned([*compress(smaller, np.ravel(is_feasible)), rules], data, runs)

    @property
    def promises(self) -> Sequence[Objective]:
        return self.tuning.constraints if self.tuning else ()

    def reweigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        # Log-odds only mean something for the degrees that they were fitted to.
        return self._weighed(knowledge_base, data) if knowledge_base.log_odds else knowledge_base

    def _search(self, data: TrainingSet, rng: np.random.Generator) -> tuple[Growth, list[Run]]:
        search = self.search
        problem = RuleGenerationProblem(
            data,
            search.marking,
            search.objectives,
            constraints=search.constraints,
            max_conditions=self.max_conditions,
            ranges=search.ranges,
            t_norm=search.t_norm,
            rules=self.initial_rules,
            monotonic_cst=self.monotonic_cst,
            max_rules=self.max_rules,
            scan=search.scan,
        )
        n_gen = 1 if self.solver.is_plain and problem.suits_scan else _N_GEN
        solver = replace(self.solver, pop_size=search.pop_size, n_gen=n_gen, scale_objectives=True)
        steps = learn_rules(problem, solver, search.choice, rng)
        runs = list(tqdm(steps, "Learning rules", unit="step") if self.progress else steps)
        return problem.growth.finished(), runs

    def _weighed(self, rules: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        concluded = self.search.marking.conclude(rules, data)
        rules = without_idle_rules(concluded, n_kept=len(self.initial_rules))
        if rules.rules:
            return rules
        shares = data.default_shares
        baseline = rules.scale.baseline_of(shares)
        return replace(rules, baseline=tuple(float(f"{score:.4g}") for score in baseline))


def learn_rules(
    problem: RuleGenerationProblem, solver: Solver, choice: Choice | None, rng: np.random.Generator
) -> Iterator[Run]:
    """Add one rule to `problem.learned` with each run of the solver, and yield each run."""
    marker = MarkingCallback(choice)
    # A run may refine a rule, or make an earlier one idle, so there are more runs than rules.
    for _ in range((problem.chromosome.max_conditions + 1) * int(problem.growth.step.max_rules)):
        if problem.exhausted or marker.stalled:
            return
        solver.solve(problem, marker, seed=int(rng.integers(2**32)))
        yield marker.runs[-1]


def _thinned(
    stages: Sequence[KnowledgeBase], last: KnowledgeBase, every_size: int
) -> list[KnowledgeBase]:
    """Return the stages to offer beside the last, each smaller than the next."""
    kept, size = [], last.n_conditions
    for base in reversed(stages):
        step = 1 if base.n_conditions <= every_size else base.n_conditions // 2
        if 0 < base.n_conditions <= size - step:
            kept.append(base)
            size = base.n_conditions
    return kept[::-1]


def _ever_more_accurate(bases: list[KnowledgeBase], rows: TrainingSet) -> list[KnowledgeBase]:
    """Return those that beat all before them. Unlike log-odds, more votes can do harm."""
    scores = [balanced_accuracy(each, rows) for each in predictions(bases, rows.values)]
    return [base for at, base in enumerate(bases) if scores[at] > max(scores[:at], default=-1)]
