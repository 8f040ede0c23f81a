"""Callbacks that choose from a run's front, and mark the rows that the chosen rule explains."""

from typing import NamedTuple

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.callback import Callback
from pymoo.core.problem import Problem

from pymoo_fuzzy.choice import Choice, choose
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.nsga2 import ArrayNSGA2, rank_and_crowding


class Run(NamedTuple):
    """What one run of an algorithm found.

    Attributes
    ----------
    algorithm : str
        The name of the class that ran.
    objectives : tuple of str
        The names of the columns of `F`.
    X, F : ndarray
        The front, most accurate first.
    chosen : int or None
        The row that was taken, if any was worth taking.
    convergence : ndarray, generations × 2
        The evaluations so far, and the best first objective.
    rules : tuple of Rule
        In rule search, the rule of each row.
    """

    algorithm: str
    objectives: tuple[str, ...]
    X: np.ndarray
    F: np.ndarray
    chosen: int | None
    convergence: np.ndarray
    rules: tuple[Rule, ...] = ()


class ChoiceCallback(Callback):
    """Choose one solution when a run on any of our problems ends, and record the run in `runs`.

    Parameters
    ----------
    choice : function, optional
        From the front's objectives to an index. By default, the problem's `merit` decides.
    """

    def __init__(self, choice: Choice | None = None) -> None:
        super().__init__()
        self.choice = choice
        self.runs: list[Run] = []
        self._progress: list[tuple[int, float]] = []

    # Not `notify`: pymoo's CallbackCollection only passes `update` on.
    def update(self, algorithm: Algorithm) -> None:
        X, F = algorithm.front if isinstance(algorithm, ArrayNSGA2) else algorithm.opt.get("X", "F")
        self._progress.append((algorithm.evaluator.n_eval, F[:, 0].min()))
        if not algorithm.termination.has_terminated():
            return
        # Some algorithms report repeated or dominated solutions as their optimum.
        order = np.lexsort(F.T[::-1])
        order = order[rank_and_crowding(F)[0][order] == 0]
        X, F, problem = X[order], F[order], algorithm.problem
        names = tuple(getattr(f, "__name__", type(f).__name__) for f in problem.objectives)
        chosen = choose(self.choice, F, problem.merit(X))
        progress, self._progress = np.array(self._progress, float), []
        self._finish(problem, Run(type(algorithm).__name__, names, X, F, chosen, progress))

    def _finish(self, problem: Problem, run: Run) -> None:
        self.runs.append(run)


class MarkingCallback(ChoiceCallback):
    """Add the chosen rule to the `RuleGenerationProblem`, whose marking then marks the rows."""

    @property
    def stalled(self) -> bool:
        """Whether the last run found no rule worth adding."""
        return bool(self.runs) and self.runs[-1].chosen is None

    def _finish(self, problem: Problem, run: Run) -> None:
        rules = tuple(problem.candidates(run.X).rules)
        self.runs.append(run._replace(rules=rules))
        if run.chosen is not None:
            problem.add(rules[run.chosen])
