"""The contract between a problem and the callbacks, operators, solver and plots."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.operator import Operator
from pymoo.core.problem import Problem

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.reasonings import Additive
from pymoo_fuzzy.objectives import Objective, evaluate
from pymoo_fuzzy.operators.contract import RuleGenes


class FuzzyProblem(Problem, ABC):
    """A pymoo problem whose solutions stand for fuzzy rules.

    Write `batch` and `knowledge_base`. A solution must always get the same scores, whatever else
    is in its batch and whatever was scored before. Copies share their attributes, so give an
    attribute a new value rather than change it in place.

    Parameters
    ----------
    objectives : sequence of functions of a batch
        Each gives one number for each solution, to be minimised.
    constraints : sequence of functions of a batch
        A solution is feasible if each gives 0 or less.
    **kwargs
        What pymoo's `Problem` takes to describe the genes: `n_var`, `xl`, `xu` and `vtype`.
    """

    _n_uncounted = 0

    def __init__(
        self, objectives: Sequence[Objective], constraints: Sequence[Objective] = (), **kwargs: Any
    ) -> None:
        self.objectives, self.constraints = tuple(objectives), tuple(constraints)
        super().__init__(n_obj=len(self.objectives), n_ieq_constr=len(self.constraints), **kwargs)

    @abstractmethod
    def batch(self, X: np.ndarray) -> Any:
        """Return solutions × genes in the form that the objectives and constraints take."""

    @abstractmethod
    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        """Return the classifier that a solution stands for."""

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return what the default choice maximises; -inf for a solution that no choice may take."""
        return -self.score(X, self.objectives[:1])[:, 0]

    def operators(self) -> dict[str, Operator]:
        """Return any of "sampling", "crossover", "mutation" and "repair" that suit the genes.

        Those that are left out follow from `vtype`.
        """
        return {}

    @property
    def rule_genes(self) -> RuleGenes | None:
        """What `FuzzySBX`, `FuzzyPM` and `LengthRepair` need to know if a solution is one rule."""
        return None

    def score(self, X: np.ndarray, functions: Sequence[Objective]) -> np.ndarray:
        """Return solutions × functions, for any objectives or constraints."""
        return evaluate(functions, self.batch(X), len(X))

    def count_evaluations(self, count: int, algorithm: Algorithm | None) -> None:
        """Add solutions that an operator has scored to the run's `evaluator.n_eval`.

        `algorithm` is the operator's keyword of that name. MOEA/D and a few others pass none, and
        the count then waits for their next evaluation.
        """
        if algorithm is None:
            self._n_uncounted += count
        else:
            algorithm.evaluator.n_eval += count

    def evaluate(self, X: np.ndarray, *args: Any, **kwargs: Any) -> Any:
        if self._n_uncounted:
            waiting, self._n_uncounted = self._n_uncounted, 0
            self.count_evaluations(waiting, kwargs.get("algorithm"))
        return super().evaluate(X, *args, **kwargs)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Share the data, which pymoo's `save_history` would copy in each generation."""
        return copy.copy(self)

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        scores = self.score(X, self.objectives + self.constraints)
        out["F"] = scores[:, : self.n_obj]
        if self.constraints:
            out["G"] = scores[:, self.n_obj :]


def check_adds_up(knowledge_base: KnowledgeBase) -> None:
    """Raise if log-odds would be fitted for a sum, and then combined in another way."""
    if knowledge_base.log_odds and knowledge_base.aggregation != Additive():
        raise ValueError(
            f"Log-odds are fitted to add up, but the reasoning is {knowledge_base.aggregation!r}. "
            "Use rules that vote, such as those of HardMarking or ChiClassifier."
        )
