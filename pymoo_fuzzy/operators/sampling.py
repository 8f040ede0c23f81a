"""First populations."""

from typing import Any

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.sampling import Sampling

from pymoo_fuzzy.objectives import log_loss
from pymoo_fuzzy.operators.contract import FindsRule, Tunes

# The step at which the log loss is probed along each gene.
_PROBE = 0.1


class ScanSampling(Sampling):
    """The informed search: start from the rules that a scan of all conditions proposes.

    They are repeated to fill the population if the problem asks for just what the scan aims at.
    Otherwise `ConditionSampling` fills it.
    """

    def _do(self, problem: FindsRule, n_samples: int, *, random_state: Any, **_: Any) -> np.ndarray:
        found = problem.proposals()[:n_samples]
        if problem.suits_scan:
            return found[np.arange(n_samples) % len(found)]
        others = ConditionSampling()._do(problem, n_samples - len(found), random_state=random_state)
        return np.concatenate([found, others])


class ConditionSampling(Sampling):
    """Draw rules at random, favouring conditions that are good on their own."""

    def _do(self, problem: FindsRule, n_samples: int, *, random_state: Any, **_: Any) -> np.ndarray:
        chromosome = problem.chromosome
        shape = n_samples, chromosome.max_conditions
        classes = random_state.integers(len(problem.rows.classes), size=n_samples)
        terms = problem.growth.step.draw_terms(classes, random_state.random(shape))
        lengths = random_state.integers(1, shape[1] + 1, n_samples)
        terms[np.arange(shape[1]) >= lengths[:, None]] = -1
        return chromosome.encode(terms, classes)


class RowSampling(Sampling):
    """Build each rule from an unmarked row's best labels, on a few features chosen at random."""

    def _do(self, problem: FindsRule, n_samples: int, *, random_state: Any, **_: Any) -> np.ndarray:
        chromosome, y = problem.chromosome, problem.rows.y
        unmarked = np.maximum(problem.marks[0, y, np.arange(len(y))], 0, dtype=float) + 1e-30
        rows = random_state.choice(len(y), n_samples, p=unmarked / unmarked.sum())
        terms = random_state.permuted(chromosome.best_terms(rows), axis=1)
        terms = terms[:, : chromosome.max_conditions]
        lengths = random_state.integers(1, chromosome.max_conditions + 1, n_samples)
        terms[np.arange(terms.shape[1]) >= lengths[:, None]] = -1
        return chromosome.encode(terms, y[rows])


class TuningSampling(Sampling):
    """Start from the untuned solution, and from others at every distance from it.

    Where scores are log-odds, half of them follow the slope of the log loss.
    """

    def _do(
        self, problem: Tunes, n_samples: int, *, random_state: Any, **kwargs: Any
    ) -> np.ndarray:
        reach = np.linspace(0, 1, n_samples)[:, None]
        targets = random_state.uniform(problem.xl, problem.xu, (n_samples, problem.n_var))
        moves = reach * (targets - problem.origin)
        if problem.original.log_odds:
            moves[1::2] = _downhill(problem, n_samples // 2, kwargs.get("algorithm"))
        return np.clip(problem.origin + moves, problem.xl, problem.xu)


def _downhill(problem: Tunes, count: int, algorithm: Algorithm | None) -> np.ndarray:
    """Return Newton steps taken gene by gene, from bold to heavily damped."""
    steps = _PROBE * np.eye(problem.n_var)
    probes = problem.origin + np.vstack([np.zeros(problem.n_var), steps, -steps])
    loss = problem.score(probes, [log_loss])[:, 0] * problem.rows.weights.sum()
    problem.count_evaluations(len(probes), algorithm)
    up, down = (loss[1:] - loss[0]).reshape(2, -1)
    slope, curvature = (up - down) / (2 * _PROBE), np.abs(up + down) / _PROBE**2
    damping = (problem.price + curvature.mean() / 4 + 1e-9) * np.geomspace(0.5, 16, max(count, 1))
    return -slope / (curvature + damping[:count, None])
