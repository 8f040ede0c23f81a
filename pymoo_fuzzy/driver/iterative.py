"""The learning loop: run, choose, mark; then tune."""

from collections.abc import Iterator

import numpy as np

from pymoo_fuzzy.callbacks import ChoiceCallback, MarkingCallback, Run
from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.problems import RuleGenerationProblem, TuningProblem
from pymoo_fuzzy.settings import Tuning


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


def tune(
    problem: TuningProblem, tuning: Tuning, rng: np.random.Generator
) -> tuple[KnowledgeBase, list[Run]]:
    """Return the tuned knowledge base, and the run if there was anything to tune."""
    if not problem.labels:
        return problem.original, []
    solver = Solver(
        algorithm=tuning.algorithm,
        termination=tuning.termination,
        callback=tuning.callback,
        keep_operators=tuning.keep_operators,
        pop_size=24,
        n_gen=6,
    )
    chooser = ChoiceCallback(tuning.choice)
    solver.solve(problem, chooser, seed=int(rng.integers(2**32)))
    run = chooser.runs[-1]
    if run.chosen is None:
        raise ValueError("Tuning found no labels that meet its constraints.")
    return problem.knowledge_base(run.X[run.chosen]), [run]
