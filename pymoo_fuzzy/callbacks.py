"""Callbacks that choose from a run's front, and mark the rows that the chosen rule explains."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.callback import Callback
from pymoo.core.meta import Meta
from pymoo.core.problem import Problem

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.choice import Choice, choose
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.nsga2 import front_arrays
from pymoo_fuzzy.objectives.base import Objective, name_of


class Run(NamedTuple):
    """What one run of an algorithm found.

    Attributes
    ----------
    algorithm : str
        The name of the class that ran.
    objectives : tuple of str
        The names of the columns of `F`.
    X, F : ndarray
        The feasible front, best on the first objective first. If no solution is feasible, the one
        that is nearest to it.
    chosen : int or None
        The row that was taken, if any was feasible and worth taking.
    convergence : ndarray of shape (n_generations, 2)
        The evaluations so far, and the best first objective. It starts at the first generation
        that has a feasible solution, or else at the last.
    rules : tuple of Rule
        In rule search, the rule of each row.
    G : ndarray or None
        The constraints' values, if there are any.
    constraints : tuple of str
        The names of the columns of `G`.
    """

    algorithm: str
    objectives: tuple[str, ...]
    X: np.ndarray
    F: np.ndarray
    chosen: int | None
    convergence: np.ndarray
    rules: tuple[Rule, ...] = ()
    G: np.ndarray | None = None
    constraints: tuple[str, ...] = ()


class ChoiceCallback(Callback):
    """Choose one feasible solution when a run ends, and record the run in `runs`.

    Parameters
    ----------
    choice : function, optional
        From the front's objectives to an index. By default the problem's `merit` decides, or the
        first objective of a plain pymoo problem.
    archive : Archive, optional
        The one that `Solver.solve` is given. Its front takes the place of the last population's.
    """

    def __init__(self, choice: Choice | None = None, archive: Archive | None = None) -> None:
        super().__init__()
        self.choice, self.archive = choice, archive
        self.runs: list[Run] = []
        self._progress: list[tuple[int, float]] = []

    # Not `notify`: pymoo's CallbackCollection only passes `update` on.
    def update(self, algorithm: Algorithm) -> None:
        if algorithm.n_gen == 1:
            self._progress = []
        front = front_arrays(algorithm)
        is_feasible = "CV" not in front or front["CV"][0, 0] <= 0
        has_ended = algorithm.termination.has_terminated()
        if is_feasible or has_ended:
            self._progress.append((algorithm.evaluator.n_eval, front["F"][:, 0].min()))
        if has_ended:
            if self.archive is not None and len(self.archive.front()[0]):
                front, is_feasible = _archived_front(self.archive, algorithm.problem), True
            self._finish(algorithm, self._run(algorithm, front, is_feasible))

    def _run(self, algorithm: Algorithm, front: dict[str, np.ndarray], is_feasible: bool) -> Run:
        problem, order = algorithm.problem, np.lexsort(front["F"].T[::-1])
        X, F = front["X"][order], front["F"][order]
        chosen = None
        if is_feasible:
            merit = problem.merit(X) if hasattr(problem, "merit") else -F[:, 0]
            chosen = choose(self.choice, F, merit)
        return Run(
            algorithm=type(algorithm).__name__,
            objectives=_names(getattr(problem, "objectives", ()), problem.n_obj, "f"),
            X=X,
            F=F,
            chosen=chosen,
            convergence=np.array(self._progress, float),
            G=front["G"][order] if problem.n_ieq_constr else None,
            constraints=_names(getattr(problem, "constraints", ()), problem.n_ieq_constr, "g"),
        )

    def _finish(self, algorithm: Algorithm, run: Run) -> None:
        self.runs.append(run)


class MarkingCallback(ChoiceCallback):
    """Add the chosen rule to the problem, whose marking then marks the rows.

    The problem needs `rule(x)` and `add(rule)`, as `RuleGenerationProblem` has. The new rule
    changes its scores, so the result's `problem` is a copy of it as it was solved.
    """

    @property
    def stalled(self) -> bool:
        """Whether the last run found no feasible rule worth adding."""
        return bool(self.runs) and self.runs[-1].chosen is None

    def _finish(self, algorithm: Algorithm, run: Run) -> None:
        problem = algorithm.problem
        if not (hasattr(problem, "rule") and hasattr(problem, "add")):
            raise TypeError(
                "MarkingCallback needs a problem with the methods rule and add; use "
                f"ChoiceCallback for {type(problem).__name__}."
            )
        rules = tuple(problem.rule(x) for x in run.X)
        self.runs.append(run._replace(rules=rules))
        if run.chosen is not None:
            algorithm.problem = _add(problem, rules[run.chosen])


def _archived_front(archive: Archive, problem: Problem) -> dict[str, np.ndarray]:
    X, F = archive.front()
    front = {"X": X, "F": F}
    if problem.n_ieq_constr:
        front["G"] = problem.evaluate(X, return_values_of=["G"])
    return front


def _add(problem: Problem, rule: Rule) -> Problem:
    """Add a rule to the problem, and return a copy of the problem without it."""
    before = copy.deepcopy(problem)
    if isinstance(problem, Meta):  # pymoo's wrappers leave the scoring to what they wrap
        before.__object__ = _add(problem.__object__, rule)
    problem.add(rule)
    return before


def _names(functions: Sequence[Objective], count: int, letter: str) -> tuple[str, ...]:
    """Return the functions' names, or f1, f2, ... where a plain pymoo problem lists none."""
    if isinstance(functions, Sequence) and len(functions) == count:
        return tuple(map(name_of, functions))
    return tuple(f"{letter}{number}" for number in range(1, count + 1))
