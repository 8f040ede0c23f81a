"""Shapley values of a rule's firing, as its degrees move from their means to a row's.

`degrees` and `means` have one entry for each feature on their first axis, and `means`
broadcasts to the shape of `degrees`.
"""

from functools import cache, partial, reduce
from math import comb

import numpy as np
from scipy.special import roots_legendre

from pymoo_fuzzy.fuzzy.connectives import conjunction

#: Łukasiewicz's t-norm has no closed form, and each further feature doubles the coalitions.
MAX_LUKASIEWICZ_FEATURES = 8
# Up to here, trying every coalition is quicker than sorting.
_MAX_ENUMERATED_MINIMUM = 4
_ROUNDING = 1e-13
_TINY = np.finfo(float).tiny


def firing_shares(degrees: np.ndarray, means: np.ndarray, t_norm: str) -> np.ndarray:
    """Return each feature's share of the firing at `degrees` less the firing at `means`."""
    if len(degrees) == 1:
        return degrees - means
    if t_norm == "product":
        return _product_shares(degrees, means)
    if t_norm == "minimum" and len(degrees) > _MAX_ENUMERATED_MINIMUM:
        return _minimum_shares(degrees, means)
    if len(degrees) > MAX_LUKASIEWICZ_FEATURES:
        return _proportional_shares(degrees, means)
    return shapley_values(coalition_firings(degrees, means, t_norm), len(degrees))


def joined(degrees: np.ndarray, t_norm: str) -> np.ndarray:
    """Return the firing: the t-norm over the first axis."""
    return reduce(partial(conjunction, t_norm=t_norm), degrees)


def coalition_firings(degrees: np.ndarray, means: np.ndarray, t_norm: str) -> np.ndarray:
    """Return the firings with one axis for each feature: 0 takes its mean, and 1 its degree."""
    choices = np.empty((len(degrees), 2, *degrees.shape[1:]))
    choices[:, 0], choices[:, 1] = means, degrees
    firings = choices[0]
    for choice in choices[1:]:
        firings = conjunction(firings.reshape(-1, 1, *degrees.shape[1:]), choice, t_norm)
    return firings.reshape((2,) * len(degrees) + degrees.shape[1:])


def shapley_values(payoffs: np.ndarray, n_players: int) -> np.ndarray:
    """Return each player's value, given payoffs whose axes are as in `coalition_firings`."""
    table = payoffs.reshape(2**n_players, -1)
    values = _coalition_weights(n_players) @ table
    # A feature that changes nothing must not become a reason through a rounding error.
    values[np.abs(values) < _ROUNDING * np.abs(table).max(axis=0)] = 0
    return values.reshape(n_players, *payoffs.shape[n_players:])


@cache
def _coalition_weights(n_players: int) -> np.ndarray:
    """Return how each coalition's payoff counts for each player: (n_players, 2 ** n_players)."""
    is_member = np.indices((2,) * n_players).reshape(n_players, -1)
    n_others = is_member.sum(axis=0) - is_member
    weights = np.array([1 / (n_players * comb(n_players - 1, k)) for k in range(n_players)])
    return np.where(is_member, 1, -1) * weights[n_others]


def _product_shares(degrees: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Integrate the other factors' product along the line from the means to the degrees.

    For a product that integral is the Shapley value (Owen's formula), and since the integrand is a
    polynomial, Gauss's quadrature gives it exactly.
    """
    changes = degrees - means
    others = np.zeros(changes.shape)
    for node, weight in _quadrature(len(degrees)):
        factors = node * changes + means
        product = weight * factors.prod(axis=0)
        others += product / np.maximum(factors, _TINY, out=factors)
    return changes * others


@cache
def _quadrature(n_factors: int) -> list[tuple[float, float]]:
    nodes, weights = roots_legendre((n_factors + 1) // 2)
    return list(zip((nodes + 1) / 2, weights / 2, strict=True))


def _minimum_shares(degrees: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Add up the games "the minimum exceeds a level", over all levels.

    At each level some features must take their degree (`rising`) and some keep their mean
    (`falling`), and those of one kind share alike.
    """
    lower = np.minimum(degrees, means)
    ceiling = np.maximum(degrees, means).min(axis=0, keepdims=True)
    order = lower.argsort(axis=0)
    levels = np.minimum(np.take_along_axis(lower, order, axis=0), ceiling)
    rises = np.take_along_axis(degrees > means, order, axis=0)
    rising, falling = rises.cumsum(axis=0), (~rises).cumsum(axis=0)
    # The chance that a random order of the features puts all rising ones before all falling ones.
    chance = np.cumprod(np.where(rises, rising, falling) / (rising + falling), axis=0)
    payoff = np.diff(levels, axis=0, append=ceiling) * chance
    gains = np.cumsum((payoff / np.maximum(rising, 1))[::-1], axis=0)[::-1]
    losses = np.cumsum((payoff / np.maximum(falling, 1))[::-1], axis=0)[::-1]
    shares = np.empty(lower.shape)
    np.put_along_axis(shares, order, np.where(rises, gains, -losses), axis=0)
    return shares


def _proportional_shares(degrees: np.ndarray, means: np.ndarray) -> np.ndarray:
    """Share a Łukasiewicz firing's change in proportion to the degrees' changes."""
    start, end = (1 - (1 - each).sum(axis=0) for each in (means, degrees))
    low, high = np.minimum(start, end), np.maximum(start, end)
    # The part of the way from the means to the degrees on which the rule fires.
    part = np.maximum(high, 0) / np.maximum(np.maximum(high, 0) - np.minimum(low, 0), _TINY)
    return (degrees - means) * part
