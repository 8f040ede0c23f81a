"""Show an archive each batch that an algorithm evaluates."""

from functools import partial
from typing import Any

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.evaluator import Evaluator
from pymoo.core.individual import default_config
from pymoo.core.population import Population
from pymoo.core.problem import Problem

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.nsga2 import ArrayNSGA2

_EQUALITY_TOLERANCE = default_config()["cv_eq"]["eps"]


def record(algorithm: Algorithm, archive: Archive) -> None:
    """Make an algorithm that has been set up add all that it evaluates to the archive."""
    if isinstance(algorithm, ArrayNSGA2):
        attributes: Any = vars(algorithm)
        attributes["_evaluate"] = partial(_record_arrays, algorithm, archive)
        # Settled now, since it would take the change below for an evaluator of the user's.
        attributes["_can_run_on_arrays"] = partial(bool, algorithm._can_run_on_arrays())
    # Adaptive constraint handling leaves the work to an inner evaluator.
    evaluator = getattr(algorithm.evaluator, "wrapped", algorithm.evaluator)
    # Not the evaluator's callback, which also sees solutions that were evaluated before.
    evaluator._eval = partial(_record_individuals, evaluator, archive)


def _record_arrays(algorithm: ArrayNSGA2, archive: Archive, X: np.ndarray) -> dict[str, np.ndarray]:
    arrays = type(algorithm)._evaluate(algorithm, X)
    is_feasible = arrays["CV"][:, 0] <= 0 if "CV" in arrays else np.ones(len(X), bool)
    archive.add(X, arrays["F"], is_feasible, algorithm.evaluator.n_eval)
    return arrays


def _record_individuals(
    evaluator: Evaluator,
    archive: Archive,
    problem: Problem,
    pop: Population,
    *args: Any,
    **kwargs: Any,
) -> None:
    type(evaluator)._eval(evaluator, problem, pop, *args, **kwargs)
    # Not the individuals' own verdict, which they cache, and which some algorithms relax.
    is_feasible = np.ones(len(pop), bool)
    if problem.n_ieq_constr:
        is_feasible &= (np.array([each.G for each in pop]) <= 0).all(axis=1)
    if problem.n_eq_constr:
        is_feasible &= (np.abs([each.H for each in pop]) <= _EQUALITY_TOLERANCE).all(axis=1)
    X, F = np.array([each.X for each in pop]), np.array([each.F for each in pop])
    archive.add(X, F, is_feasible, evaluator.n_eval + len(pop))
