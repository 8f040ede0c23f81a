"""Learn a front of whole rule bases in one run: by rule selection, or in the Pittsburgh way."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pymoo_fuzzy.callbacks import ChoiceCallback
from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner, Preparation
from pymoo_fuzzy.driver.miner import Miner
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.objectives.constraints import describe_excess, score_each
from pymoo_fuzzy.problems import PittsburghProblem, RuleSelectionProblem
from pymoo_fuzzy.problems.rule_sets import RuleSetProblem
from pymoo_fuzzy.settings import check_functions

# What `trade_off` lists in any case, so that no objective may go by these names.
_TAKEN_NAMES = ("rules", "conditions", "balanced_accuracy")


@dataclass(frozen=True, kw_only=True)
class RuleSetLearner(Learner):
    """Run one algorithm on a problem whose solutions are classifiers, and offer its whole front.

    `given` is a knowledge base to build on, or a learner that makes one from the same table.
    """

    preparation: Preparation
    solver: Solver
    objectives: Sequence[Objective]
    constraints: Sequence[Objective] = ()
    choice: Choice | None = None
    max_rules: int | None = None
    given: KnowledgeBase | Learner | None = None

    def __post_init__(self) -> None:
        check_functions(self.objectives, self.constraints, self.choice)

    @property
    def promises(self) -> Sequence[Objective]:
        return self.constraints

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        given, preparation = self.given, self.preparation
        if isinstance(given, Learner):
            given = given.learn(X, y, sample_weight, rng).knowledge_base
        if given is not None:
            preparation = replace(preparation, labels=given)
        data = preparation.prepare(X, y, sample_weight, rng)
        max_rules = max(10, 2 * len(data.classes)) if self.max_rules is None else self.max_rules
        problem, chooser = self._problem(data, given, max_rules), ChoiceCallback(self.choice)
        self.solver.solve(problem, chooser, seed=int(rng.integers(2**32)))
        run = chooser.runs[-1]
        if run.chosen is None:
            raise ValueError(
                f"No feasible classifier was found in {run.convergence[-1, 0]:,.0f} evaluations. "
                f"The nearest exceeds {describe_excess(self.constraints, np.asarray(run.G)[0])}. "
                "Loosen the constraints, or search for longer."
            )
        front = [problem.knowledge_base(x) for x in run.X]
        F = run.F if data.is_own_sample else score_each(self.objectives, front, data)
        return Learned(
            front=front,
            data=data,
            runs=[run],
            point=run.chosen,
            objectives=dict(zip(column_names(run.objectives), F.T, strict=True)),
        )

    @abstractmethod
    def _problem(
        self, data: TrainingSet, given: KnowledgeBase | None, max_rules: int
    ) -> RuleSetProblem: ...


@dataclass(frozen=True, kw_only=True)
class RuleSelectionLearner(RuleSetLearner):
    """The method of `RuleSelectionClassifier`. Without given rules, `miner` finds candidates."""

    miner: Miner
    shifts: bool = False

    def _problem(
        self, data: TrainingSet, given: KnowledgeBase | None, max_rules: int
    ) -> RuleSelectionProblem:
        return RuleSelectionProblem(
            self.miner.mine(data) if given is None else given,
            data,
            self.objectives,
            constraints=self.constraints,
            max_rules=max_rules,
            shifts=self.shifts,
        )


@dataclass(frozen=True, kw_only=True)
class PittsburghLearner(RuleSetLearner):
    """The method of `PittsburghClassifier`, whose parameters these are."""

    max_conditions: int | None
    rule_weight: str
    t_norm: str
    michigan: float

    def _problem(
        self, data: TrainingSet, given: KnowledgeBase | None, max_rules: int
    ) -> PittsburghProblem:
        return PittsburghProblem(
            data,
            self.objectives,
            constraints=self.constraints,
            max_rules=max_rules,
            max_conditions=self.max_conditions,
            start=given,
            rule_weight=self.rule_weight,
            t_norm=self.t_norm,
            michigan=self.michigan,
        )


def column_names(objectives: Iterable[str]) -> list[str]:
    """Return a different name for each objective. A lambda or a repeat gets its position."""
    names: list[str] = []
    for position, name in enumerate(objectives, 1):
        if name == "<lambda>":
            name = f"objective_{position}"
        while name in (*_TAKEN_NAMES, *names):
            name = f"{name}_{position}"
        names.append(name)
    return names
