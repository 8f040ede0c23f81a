"""First populations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pymoo.core.sampling import Sampling

from pymoo_fuzzy.objectives import log_loss

if TYPE_CHECKING:
    from pymoo_fuzzy.problems import RuleGenerationProblem, TuningProblem

# The step at which the log loss is probed along each gene.
_PROBE = 0.1


class ConditionSampling(Sampling):
    """Start from the best single conditions, alone and joined with other promising ones."""

    def _do(
        self, problem: RuleGenerationProblem, n_samples: int, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        chromosome, accuracy = problem.chromosome, problem.single_accuracy
        n_best = min(max(n_samples // 4, 1), accuracy.size)
        best = np.argsort(-accuracy, axis=None, kind="stable")[:n_best]
        classes, first = np.divmod(np.resize(best, n_samples), accuracy.shape[1])
        rand = random_state.random((n_samples, chromosome.max_conditions))
        terms = problem.draw_terms(classes[:, None], rand)
        terms[:, -1] = first  # last, so that it wins over a drawn term on the same feature
        lengths = random_state.integers(
            min(2, chromosome.max_conditions), chromosome.max_conditions + 1, n_samples
        )
        lengths[:n_best] = 1
        terms[np.arange(chromosome.max_conditions, 0, -1) > lengths[:, None]] = -1
        return chromosome.encode(terms, classes)


class RowSampling(Sampling):
    """Build each rule from an unmarked row's best labels, on a few features chosen at random."""

    def _do(
        self, problem: RuleGenerationProblem, n_samples: int, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        chromosome, y = problem.chromosome, problem.rows.y
        wanted = (np.maximum(problem.marks[0, y, np.arange(len(y))], 0) + 1e-30).cumsum(dtype=float)
        rows = wanted[:-1].searchsorted(random_state.random(n_samples) * wanted[-1])
        terms = random_state.permuted(chromosome.best_terms(rows), axis=1)[
            :, : chromosome.max_conditions
        ]
        lengths = random_state.integers(1, chromosome.max_conditions + 1, n_samples)
        terms[np.arange(terms.shape[1]) >= lengths[:, None]] = -1
        return chromosome.encode(terms, y[rows])


class TuningSampling(Sampling):
    """Start from the untuned solution, and from others at every distance from it.

    Where scores are log-odds, half of them follow the slope of the log loss.
    """

    def _do(
        self, problem: TuningProblem, n_samples: int, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        reach = np.linspace(0, 1, n_samples)[:, None]
        targets = random_state.uniform(problem.xl, problem.xu, (n_samples, problem.n_var))
        moves = reach * (targets - problem.origin)
        if problem.original.log_odds:
            moves[1::2] = _downhill(problem, n_samples // 2)
        return np.clip(problem.origin + moves, problem.xl, problem.xu)


def _downhill(problem: TuningProblem, count: int) -> np.ndarray:
    """Return Newton steps taken gene by gene, from bold to heavily damped."""
    steps = _PROBE * np.eye(problem.n_var)
    probes = problem.origin + np.vstack([np.zeros(problem.n_var), steps, -steps])
    loss = problem.score(probes, [log_loss])[:, 0]
    up, down = (loss[1:] - loss[0]).reshape(2, -1)
    slope, curvature = (up - down) / (2 * _PROBE), np.abs(up + down) / _PROBE**2
    damping = (problem.price + curvature.mean() / 4 + 1e-9) * np.geomspace(0.5, 16, max(count, 1))
    return -slope / (curvature + damping[:count, None])
