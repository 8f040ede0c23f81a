"""Sampling, mutation and repair for `RuleSelectionProblem`: bits, and then any real genes."""

from typing import Any

import numpy as np
from pymoo.core.mutation import Mutation
from pymoo.core.repair import Repair
from pymoo.core.sampling import Sampling

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.operators.contract import SelectsRules

# The standard deviation of a real gene's move, as a share of its range.
_STEP = 0.2


class SelectionSampling(Sampling):
    """Select any number of rules at random. In half of the solutions nothing else moves.

    The problem's `start` takes the last places.
    """

    def _do(
        self, problem: SelectsRules, n_samples: int, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        X = random_state.uniform(problem.xl, problem.xu, (n_samples, problem.n_var))
        X[::2] = np.clip(0, problem.xl, problem.xu)
        sizes = random_state.integers(1, problem.max_rules + 1, (n_samples, 1))
        sizes[0] = problem.max_rules
        X[:, : problem.n_bits] = random_state.permuted(np.arange(problem.n_bits) < sizes, axis=1)
        for x, bits in zip(X[::-1], problem.start[: n_samples - 1], strict=False):
            x[:] = np.clip(0, problem.xl, problem.xu)
            x[bits] = 1
        return X.astype(problem.vtype)


class SelectionMutation(Mutation):
    """Switch rules off far more often than on, and move a few of the real genes.

    Parameters
    ----------
    prob_off : float
        The chance that a selected rule is dropped. Another is added with 1 / candidates.
    prob : float
        The share of children that mutate.
    """

    def __init__(self, prob_off: float = 0.1, prob: float = 1.0) -> None:
        check_number("prob_off", prob_off, 0, 1)
        super().__init__(prob=prob)
        self.prob_off = prob_off

    def _do(
        self, problem: SelectsRules, X: np.ndarray, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        X, n_bits, rand = np.array(X, float), problem.n_bits, random_state.random(X.shape)
        selected, draws = X[:, :n_bits] > 0.5, rand[:, :n_bits]
        X[:, :n_bits] = np.where(selected, draws >= self.prob_off, draws < 1 / max(n_bits, 2))
        if n_reals := problem.n_var - n_bits:
            moving = rand[:, n_bits:] < min(2 / n_reals, 0.3)
            solutions, genes = divmod(np.flatnonzero(moving), n_reals)
            genes += n_bits
            low, high = problem.xl[genes], problem.xu[genes]
            moved = X[solutions, genes] + random_state.standard_normal(len(genes)) * (
                _STEP * (high - low)
            )
            X[solutions, genes] = np.minimum(np.maximum(moved, low), high)
        return X.astype(problem.vtype)


class SelectionRepair(Repair):
    """Drop rules at random from solutions that select more than the problem allows."""

    def _do(
        self, problem: SelectsRules, X: np.ndarray, random_state: Any = None, **_: Any
    ) -> np.ndarray:
        selected = X[:, : problem.n_bits] > 0.5
        over = np.flatnonzero(selected.sum(axis=1) > problem.max_rules)
        if len(over):
            # pymoo passes no generator to a repair that is attached to another operator.
            rng, X = random_state or np.random.default_rng(0), X.copy()
            order = (rng.random((len(over), problem.n_bits)) - selected[over]).argsort(axis=1)
            X[over[:, None], order[:, problem.max_rules :]] = 0
        return X
