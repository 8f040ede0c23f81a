"""Iterative rule learning: resample, learn one rule for each run, weigh, tune."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from tqdm import tqdm

from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.callbacks import MarkingCallback, Run
from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner, Preparation
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.driver.tuning import can_descend, descend, polished, tune
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import SoftMarking
from pymoo_fuzzy.model.assessment import balanced_accuracy
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.objectives.constraints import score_each
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem
from pymoo_fuzzy.problems.monotonic import MonotonicCst
from pymoo_fuzzy.problems.rule_generation import without_idle_rules
from pymoo_fuzzy.settings import Search, Tuning

# The budget of a run that starts from the beam search, which leaves little to find.
_SHORT_N_GEN = 2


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
        rules, runs = self._search(data, rng)
        rules, tuning_runs = self._weighed_and_tuned(rules, data, rng)
        smaller = self._smaller_models(rules, data)
        is_feasible = (score_each(self.promises, smaller, data) <= 0).all(axis=1)
        return Learned([*compress(smaller, np.ravel(is_feasible)), rules], data, runs + tuning_runs)

    @property
    def promises(self) -> Sequence[Objective]:
        return self.tuning.constraints if self.tuning else ()

    def reweigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        # Log-odds only mean something for the degrees that they were fitted to.
        return self._weighed(knowledge_base, data) if knowledge_base.log_odds else knowledge_base

    def _search(
        self, data: TrainingSet, rng: np.random.Generator
    ) -> tuple[KnowledgeBase, list[Run]]:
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
            min_share=0 if self.max_rules else search.marking.min_share / (len(data.classes) - 1),
        )
        n_gen = round(12 + 2 * data.real.minority_doublings)
        solver = replace(self.solver, pop_size=search.pop_size, n_gen=n_gen)
        if search.suits_beam_search and solver.starts_as_default:
            solver = replace(solver, n_gen=_SHORT_N_GEN)
        budget = self.max_rules or problem.n_given + search.marking.budget(data.real)
        steps = learn_rules(problem, solver, search.choice, budget, rng)
        runs = list(_with_bar(steps, problem, budget) if self.progress else steps)
        return data.with_means(problem.learned), runs

    def _weighed_and_tuned(
        self, rules: KnowledgeBase, data: TrainingSet, rng: np.random.Generator
    ) -> tuple[KnowledgeBase, list[Run]]:
        tuning, marking = self.tuning, self.search.marking
        if tuning is None:
            return self._weighed(rules, data), []
        if isinstance(marking, SoftMarking) and can_descend(rules, tuning):
            return descend(self._weighed(rules, data.sample), data, marking.ridge, self)
        problem = LateralTuningProblem(
            self._weighed(rules, data), data, tuning.objectives, constraints=tuning.constraints
        )
        rules, runs = tune(problem, tuning, rng)
        return polished(rules, data, tuning, self), runs

    def _weighed(self, rules: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        concluded = self.search.marking.conclude(rules, data)
        rules = without_idle_rules(concluded, n_kept=len(self.initial_rules))
        if rules.rules:
            return rules
        shares = data.default_shares
        baseline = np.log(shares / shares.max()) if rules.log_odds else shares
        return replace(rules, baseline=tuple(float(f"{score:.4g}") for score in baseline))

    def _smaller_models(self, rules: KnowledgeBase, data: TrainingSet) -> list[KnowledgeBase]:
        """Return the first few rules weighed on their own, wherever that beats all fewer."""
        rows = data.real.sample

        def first_rules(count: int) -> tuple[KnowledgeBase, float]:
            base = self._weighed(rules.with_rules(rules.rules[:count]), data.sample)
            return base, balanced_accuracy(base.decide(base.probabilities(rows.values)), rows)

        # Past ten rules the points thin out, since one rule more then changes little.
        counts, count = [], max(len(self.initial_rules), len(data.classes) // 4, 1)
        while count < rules.n_rules:
            counts.append(count)
            count += 1 if count < 10 else count // 3
        front, best = list[KnowledgeBase](), -1.0
        for base, accuracy in parallel_map(first_rules, counts):
            if accuracy > best:
                front = [*(smaller for smaller in front if smaller.n_rules < base.n_rules), base]
                best = accuracy
        return front


def learn_rules(
    problem: RuleGenerationProblem,
    solver: Solver,
    choice: Choice | None,
    max_rules: int,
    rng: np.random.Generator,
) -> Iterator[Run]:
    """Add one rule to `problem.learned` with each run of the solver, and yield each run."""
    marker = MarkingCallback(choice)
    # A new rule can make an earlier one idle, so there may be more runs than rules.
    for _ in range(2 * max_rules):
        if problem.learned.n_rules >= max_rules or problem.exhausted or marker.stalled:
            return
        solver.solve(problem, marker, seed=int(rng.integers(2**32)))
        yield marker.runs[-1]


def _with_bar(runs: Iterator[Run], problem: RuleGenerationProblem, budget: int) -> Iterator[Run]:
    with tqdm(desc="Learning rules", total=budget, unit="rule") as bar:
        for run in runs:
            yield run
            bar.update(problem.learned.n_rules - bar.n)
        bar.total = bar.n  # learning often ends before its budget
