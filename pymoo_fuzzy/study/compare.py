"""Compare algorithms: each on every problem with every seed, at one budget of evaluations."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from pymoo.core.algorithm import Algorithm
from pymoo.core.problem import Problem
from tqdm import tqdm

from pymoo_fuzzy._utils.checks import check_integer, check_option
from pymoo_fuzzy.study.anytime import Template, run_algorithm
from pymoo_fuzzy.study.comparison import Comparison, write_comparison
from pymoo_fuzzy.study.comparison_tables import INDICATORS
from pymoo_fuzzy.study.fingerprint import describe, digest, software
from pymoo_fuzzy.study.reference import Reference
from pymoo_fuzzy.study.store import Journal, Outcome, check_comparison_folder
from pymoo_fuzzy.study.workers import check_n_jobs, checked_seeds, run_jobs
from pymoo_fuzzy.suite import get_problem

Problems: TypeAlias = str | Problem | Iterable[str | Problem] | Mapping[str, str | Problem]

_RUN_COLUMNS = ["problem", "algorithm", "seed"]


def compare_algorithms(
    algorithms: Mapping[str, Template],
    problems: Problems,
    out: str | os.PathLike[str],
    *,
    budget: int = 10_000,
    seeds: Iterable[int] = range(11),
    control: str | None = None,
    n_checkpoints: int = 20,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Comparison:
    """Run algorithms on problems at one budget, and write results, tests and plots.

    A run is scored by all the feasible non-dominated solutions that it evaluated within the
    budget, and is stored as it finishes. Run again, the comparison runs only what is missing, what
    failed, and what has new code, settings or library versions.

    Parameters
    ----------
    algorithms : mapping of str to pymoo Algorithm or function
        A name for each algorithm, or for a function that makes one from the problem. The `Solver`
        runs copies, in which the problem's operators replace pymoo's stock ones.
    problems : list of str or pymoo Problem, or a mapping of names to these
        A string names a problem of the suite. Any other needs a `pareto_front()`, or else an
        `ideal_point()` and a `nadir_point()`, and then has no IGD+.
    out : path
        The folder for the outputs; it is made if need be.
    budget : int
        The evaluations of each run. It replaces an algorithm's own termination.
    seeds : iterable of int
        Each algorithm runs once on each problem with each seed.
    control : str, optional
        The algorithm that the others are tested against; by default the first.
    n_checkpoints : int
        How often a run is scored, at even steps up to the budget.
    n_jobs : int
        The number of local processes; -1 is one for each core. Not used with `scheduler`.
    scheduler : str, optional
        The address of a Dask scheduler whose workers do the runs.
    progress : bool
        Whether to show a progress bar on standard error.

    Returns
    -------
    Comparison
    """
    _check_algorithms(algorithms)
    control = next(iter(algorithms)) if control is None else control
    check_option("control", control, tuple(algorithms))
    check_n_jobs(n_jobs)
    seeds, checkpoints, out = checked_seeds(seeds), _checkpoints(budget, n_checkpoints), Path(out)
    check_comparison_folder(out)
    named = _named_problems(problems)
    references = {name: Reference.of(problem, name) for name, problem in named.items()}
    record: dict[str, Any] = {
        "software": software(),
        "seeds": seeds,
        "checkpoints": checkpoints,
        "control": control,
        "problems": {name: _problem_record(named[name], references[name]) for name in named},
        "algorithms": {name: describe(template) for name, template in algorithms.items()},
    }

    keys, jobs, journal = {}, {}, Journal(out)
    for problem, algorithm, seed in product(named, algorithms, seeds):
        settings = [record["problems"][problem], record["algorithms"][algorithm], checkpoints]
        keys[problem, algorithm, seed] = key = digest([record["software"], settings, seed])
        if key not in journal.outcomes:
            arguments = algorithms[algorithm], named[problem], references[problem]
            jobs[key] = partial(run_algorithm, key, *arguments, seed, checkpoints)
    if jobs:
        fingerprint = digest([record["software"], record["problems"], record["algorithms"]])
        n_stored = len(keys) - len(jobs)
        with closing(run_jobs(jobs.values(), n_jobs, scheduler, fingerprint)) as finished:
            bar = tqdm(
                finished, total=len(keys), initial=n_stored, unit="run", disable=not progress
            )
            for key, outcome in bar:
                journal.add(key, outcome)

    outcomes = {run: journal.outcomes[key] for run, key in keys.items()}
    comparison = Comparison(*_data_frames(outcomes), references, control)
    write_comparison(out, comparison, record)
    return comparison


def _check_algorithms(algorithms: Mapping[str, Template]) -> None:
    if not isinstance(algorithms, Mapping) or not algorithms:
        raise ValueError('algorithms must name one or more, as in {"NSGA-II": NSGA2(60)}.')
    for name, template in algorithms.items():
        if not isinstance(name, str):
            raise ValueError(f"An algorithm's name must be a string, not {name!r}.")
        if isinstance(template, Algorithm):
            if template.problem is not None:
                raise ValueError(f"{name!r} has already been set up on a problem; pass a new one.")
        elif isinstance(template, type) or not callable(template):
            raise ValueError(
                f"{name!r} must be a pymoo algorithm object, such as NSGA2(60), or a function "
                f"that makes one from the problem; got {template!r}."
            )


def _checkpoints(budget: int, n_checkpoints: int) -> list[int]:
    check_integer("budget", budget, 1)
    check_integer("n_checkpoints", n_checkpoints, 1)
    n_steps = min(n_checkpoints, budget)
    return [int(budget * step // n_steps) for step in range(1, n_steps + 1)]


def _named_problems(problems: Problems) -> dict[str, Problem]:
    if isinstance(problems, str) or not isinstance(problems, Iterable):
        problems = [problems]
    given = list(problems.values() if isinstance(problems, Mapping) else problems)
    if not given or not all(isinstance(problem, str | Problem) for problem in given):
        raise ValueError(f"problems must list names of the suite or pymoo problems, not {given}.")
    if isinstance(problems, Mapping):
        names = list(map(str, problems))
    else:
        names = [problem if isinstance(problem, str) else problem.name() for problem in given]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f'Problems share the names {repeated}; give them as {{"name": problem}}.')
    return {
        name: get_problem(problem) if isinstance(problem, str) else problem
        for name, problem in zip(names, given, strict=True)
    }


def _problem_record(problem: Problem, reference: Reference) -> dict[str, Any]:
    return {
        "ideal": reference.ideal.tolist(),
        "nadir": reference.nadir.tolist(),
        "digest": digest(describe([problem, reference.front])),
    }


def _data_frames(
    outcomes: Mapping[tuple[str, str, int], Outcome],
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Return the results, the curves and the fronts."""
    results, curves, fronts = [], [], []
    for names, outcome in outcomes.items():
        run = dict(zip(_RUN_COLUMNS, names, strict=True))
        results.append(run | outcome.get("scores", outcome))
        curves += [run | scores for scores in outcome.get("curve", ())]
        for point in outcome.get("front", ()):
            fronts.append(run | {f"f{number}": f for number, f in enumerate(point, start=1)})
    columns = [*_RUN_COLUMNS, "evaluations", *INDICATORS]
    return (
        pd.DataFrame(results, columns=[*columns, "points", "seconds", "cpu_seconds", "error"]),
        pd.DataFrame(curves, columns=columns),
        pd.DataFrame(fronts, columns=None if fronts else _RUN_COLUMNS),
    )
