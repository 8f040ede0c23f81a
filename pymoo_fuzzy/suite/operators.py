"""Blind operators for sets of rules, whose genes are conditions or, if negative, none."""

from typing import Any

import numpy as np
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.sampling import Sampling


class SizeSampling(Sampling):
    """Draw a number of conditions, and then those conditions and their places."""

    def _do(self, problem: Any, n_samples: int, *, random_state: Any, **_: Any) -> np.ndarray:
        X = random_state.integers(0, problem.xu + 1, (n_samples, problem.n_var))
        sizes = random_state.integers(1, problem.n_var + 1, (n_samples, 1))
        is_used = random_state.permuted(np.arange(problem.n_var) < sizes, axis=1)
        return np.where(is_used, X, -1)


class RuleCrossover(Crossover):
    """Uniform crossover of whole rules."""

    def __init__(self, prob: float = 0.9) -> None:
        super().__init__(n_parents=2, n_offsprings=2, prob=prob)

    def _do(self, problem: Any, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        swaps = random_state.random((X.shape[1], problem.max_rules)) < 0.5
        return np.where(swaps.repeat(problem.n_var // problem.max_rules, axis=1), X[::-1], X)


class RedrawMutation(Mutation):
    """Draw each gene again with probability 1 / genes. Half of the draws give no condition."""

    def _do(self, problem: Any, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        drawn = np.maximum(random_state.integers(problem.xl, problem.xu + 1, X.shape), -1)
        return np.where(random_state.random(X.shape) < 1 / problem.n_var, drawn, X)
