"""Pareto choices: functions from a front's objectives to the index of one solution."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Integral

import numpy as np
from pymoo.decomposition.weighted_sum import WeightedSum

# pymoo's module imports a name that SciPy has deprecated.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from pymoo.mcdm.pseudo_weights import PseudoWeights

Choice = Callable[[np.ndarray], int]


def most_accurate(F: np.ndarray) -> int:
    """The best on the first objective. Later objectives break ties."""
    return int(np.lexsort(F.T[::-1])[0])


def knee(F: np.ndarray) -> int:
    """The solution that bulges furthest towards the ideal point, or else the most accurate."""
    scaled = (F - F.min(axis=0)) / np.where(np.ptp(F, axis=0) > 0, np.ptp(F, axis=0), 1)
    sums = WeightedSum().do(scaled, np.ones(F.shape[1])).ravel()
    return most_accurate(np.column_stack([sums.round(12), F]))


def pseudo_weights(weights: Sequence[float]) -> Choice:
    """Return the choice whose pseudo-weights are nearest to `weights`, one for each objective."""
    if min(weights) < 0 or not sum(weights) > 0:
        raise ValueError(f"Pseudo-weights must not be negative, nor all 0; got {weights}.")
    return partial(_by_pseudo_weights, tuple(weight / sum(weights) for weight in weights))


def choose(choice: Choice | None, F: np.ndarray, merit: np.ndarray) -> int | None:
    """Apply a choice to the solutions of finite merit. The default takes the highest merit."""
    eligible = np.flatnonzero(np.isfinite(merit))
    if not len(eligible):
        return None
    if choice is None:
        return int(merit.argmax())
    index = choice(F[eligible]) if len(eligible) > 1 else 0
    if not isinstance(index, Integral) or not -len(eligible) <= int(index) < len(eligible):
        raise ValueError(f"A choice must return the index of one row of F; got {index!r}.")
    return int(eligible[index])


def _by_pseudo_weights(weights: tuple[float, ...], F: np.ndarray) -> int:
    if len(weights) != F.shape[1]:
        raise ValueError(f"There are {F.shape[1]} objectives but {len(weights)} pseudo-weights.")
    varies = np.ptp(F, axis=0) > 0
    return int(PseudoWeights(np.array(weights)[varies]).do(F[:, varies])) if varies.any() else 0
