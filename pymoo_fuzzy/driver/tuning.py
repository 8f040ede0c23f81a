"""Tune a knowledge base, and deliver the solution that was chosen."""

from dataclasses import fields

import numpy as np

from pymoo_fuzzy.callbacks import ChoiceCallback, Run
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.descent import Descent
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.weights import gather_evidence
from pymoo_fuzzy.objectives import Variants, log_loss
from pymoo_fuzzy.problems import TuningProblem
from pymoo_fuzzy.problems.tuning_genes import LateralGenes
from pymoo_fuzzy.settings import TUNING_POP_SIZE, Tuning

# The log loss that a gene's squared change costs, when tuning by gradient.
_PRICE = 8.0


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
        pop_size=TUNING_POP_SIZE,
        n_gen=6,
    )
    chooser = ChoiceCallback(tuning.choice)
    solver.solve(problem, chooser, seed=int(rng.integers(2**32)))
    run = chooser.runs[-1]
    if run.chosen is None:
        raise ValueError("Tuning found no labels that meet its constraints.")
    return problem.knowledge_base(run.X[run.chosen]), [run]


def can_descend(rules: KnowledgeBase, tuning: Tuning) -> bool:
    """Whether the user asks for no more than a low log loss, and that loss has a gradient."""
    is_smooth = rules.log_odds and rules.t_norm == "product" and rules.reasoning == "additive"
    return is_smooth and not any(getattr(tuning, field.name) for field in fields(tuning))


def descend(
    rules: KnowledgeBase, data: TrainingSet, ridge: float, learner: Learner
) -> tuple[KnowledgeBase, list[Run]]:
    """Tune along the gradient. The run's front is the result, and the rules as they were."""
    rows = data.sample
    genes = LateralGenes(rules, rows)
    if not genes.owners:
        return learner.reweigh(rules, data), []
    x, moved, losses = Descent(genes, rows, ridge, _PRICE).run()
    tuned = learner.reweigh(_with_lifts_kept(data.with_means(moved), rules, data), data)
    rules = learner.reweigh(rules, data)
    after, before = (log_loss(Variants.of(base, data))[0] for base in (tuned, rules))
    X, F = np.array([x, genes.origin]), np.array([[after, x @ x], [before, 0]])
    if after >= before:
        tuned, X, F = rules, X[1:], F[1:]
    convergence = np.column_stack([np.arange(len(losses)) + 1, np.minimum.accumulate(losses)])
    return tuned, [Run("L-BFGS-B", ("log_loss", "displacement"), X, F, 0, convergence)]


def _with_lifts_kept(
    tuned: KnowledgeBase, untuned: KnowledgeBase, data: TrainingSet
) -> KnowledgeBase:
    """Undo the tuning of any rule whose lift it took below 1, where a rule reads as untrue."""
    rows = data.real.sample
    shares = gather_evidence(tuned, rows.values, rows.y, rows.counts).shares
    rates = rows.class_sizes / rows.class_sizes.sum()
    holds = shares[tuned.consequents, np.arange(tuned.n_rules)] > rates[tuned.consequents]
    if holds.all():
        return tuned
    pairs = zip(tuned.rules, untuned.rules, holds, strict=True)
    return data.with_means(tuned.with_rules(new if keep else old for new, old, keep in pairs))


def polished(
    tuned: KnowledgeBase, data: TrainingSet, tuning: Tuning, learner: Learner
) -> KnowledgeBase:
    """Fit log-odds again after tuning, if the user set no aim and the log loss does not rise."""
    if not tuned.log_odds or tuning.objectives or tuning.constraints or tuning.choice:
        return tuned
    options = [tuned, learner.reweigh(tuned, data)]
    return min(options, key=lambda base: log_loss(Variants.of(base, data))[0])
