"""Tune a knowledge base, and deliver the solution that was chosen."""

import numpy as np

from pymoo_fuzzy.callbacks import ChoiceCallback, Run
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.objectives import Variants, log_loss
from pymoo_fuzzy.problems import ReasoningTuningProblem, TuningProblem
from pymoo_fuzzy.settings import TUNING_POP_SIZE, Tuning


def tune(
    problem: TuningProblem, tuning: Tuning, rng: np.random.Generator
) -> tuple[KnowledgeBase, list[Run]]:
    """Return the chosen knowledge base, and the run if there was anything to tune."""
    if not problem.n_var:
        untuned = Variants.of(problem.original, problem.training)
        if any(np.max(constraint(untuned)) > 0 for constraint in problem.constraints):
            raise ValueError("The rules break tuning's constraints, and have no label to tune.")
        return problem.original, []
    solver = Solver(
        algorithm=tuning.algorithm,
        termination=tuning.termination,
        callback=tuning.callback,
        keep_operators=tuning.keep_operators,
        scale_objectives=True,
        pop_size=TUNING_POP_SIZE,
        n_gen=6,
    )
    chooser = ChoiceCallback(tuning.choice)
    solver.solve(problem, chooser, seed=int(rng.integers(2**32)))
    run = chooser.runs[-1]
    if run.chosen is None:
        raise ValueError("Tuning found no labels that meet its constraints.")
    return problem.knowledge_base(run.X[run.chosen]), [run]


def tune_reasoning(
    rules: KnowledgeBase, data: TrainingSet, rng: np.random.Generator
) -> tuple[KnowledgeBase, list[Run]]:
    """Learn whatever parameters the reasoning has left open."""
    if not (rules.rules and len(rules.aggregation.bounds(len(rules.classes))[0])):
        return rules, []
    return tune(ReasoningTuningProblem(rules, data), Tuning(), rng)


def polished(
    tuned: KnowledgeBase, data: TrainingSet, tuning: Tuning, learner: Learner
) -> KnowledgeBase:
    """Fit log-odds again after tuning, if the user set no aim and the log loss does not rise."""
    if not tuned.log_odds or tuning.objectives or tuning.constraints or tuning.choice:
        return tuned
    options = [tuned, learner.reweigh(tuned, data)]
    return min(options, key=lambda base: log_loss(Variants.of(base, data))[0])
