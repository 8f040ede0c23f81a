"""One run of a comparison, scored at each checkpoint, as a worker runs it."""

import copy
from collections.abc import Callable
from time import perf_counter, thread_time
from typing import TypeAlias

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.callback import Callback
from pymoo.core.problem import Problem

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.driver.requirements import check_requirements
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.study.reference import Reference
from pymoo_fuzzy.study.store import Outcome, failure

#: An algorithm that has not been set up, or a function that makes one for a problem.
Template: TypeAlias = Algorithm | Callable[[Problem], Algorithm]

#: How an error begins if the algorithm does not suit the problem.
CANNOT_RUN = "Cannot run: "


def run_algorithm(
    key: str,
    template: Template,
    problem: Problem,
    reference: Reference,
    seed: int,
    checkpoints: list[int],
) -> tuple[str, Outcome]:
    """Run until the last checkpoint; an error is an outcome."""
    try:
        # Runs in one process would otherwise see what earlier ones left in the problem.
        problem = copy.deepcopy(problem)
        algorithm = template if isinstance(template, Algorithm) else template(problem)
        if not isinstance(algorithm, Algorithm):
            raise ValueError(f"The function must return a pymoo algorithm, not {algorithm!r}.")
        try:
            check_requirements(algorithm, problem)
        except ValueError as reason:
            return key, {"error": f"{CANNOT_RUN}{reason}"}
        return key, _run_and_score(algorithm, problem, reference, seed, checkpoints)
    except Exception as error:
        return key, failure(error)


def _run_and_score(
    algorithm: Algorithm, problem: Problem, reference: Reference, seed: int, checkpoints: list[int]
) -> Outcome:
    budget, archive = checkpoints[-1], Archive()
    solver = Solver(algorithm=algorithm, termination=("n_eval", budget))
    start, cpu_start = perf_counter(), thread_time()
    solver.solve(problem, Callback(), seed, archive=archive)
    seconds = perf_counter() - start

    curve = []
    for checkpoint in checkpoints:
        X, F = archive.front(checkpoint)
        curve.append({"evaluations": checkpoint, **_scores(problem, reference, X, F)})
    scores = curve[-1] | {
        "evaluations": int(min(archive.n_evaluations, budget)),
        "points": len(F),
        "seconds": seconds,
        "cpu_seconds": thread_time() - cpu_start,
    }
    return {"scores": scores, "curve": curve, "front": F.tolist()}


def _scores(
    problem: Problem, reference: Reference, X: np.ndarray, F: np.ndarray
) -> dict[str, float]:
    scores = {"hypervolume": reference.hypervolume(F), "igd_plus": reference.igd_plus(F)}
    if hasattr(problem, "held_out"):
        held_out = problem.held_out(X) if len(X) else F
        # New rows can score so much worse that no solution would lie within the training scale.
        wider = reference._replace(nadir=getattr(problem, "held_out_nadir", reference.nadir))
        scores["held_out_hypervolume"] = wider.hypervolume(held_out)
    return scores
