"""The compiled loops of the variation operators. Random numbers come in as arrays."""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

# Marks a real gene where a rule's gene would give its number of ordered values.
REAL = -1
# A rule's mutation adds a condition, alters one, drops one or alters the class: cumulative odds.
_ADD, _ALTER, _DROP = 0.5, 0.85, 0.95


@kernel()
def spread_factor(u: float, eta: float) -> float:
    """SBX's β for a uniform number `u`."""
    return (2 * u if u <= 0.5 else 1 / (2 * (1 - u))) ** (1 / (eta + 1))


@kernel()
def polynomial_step(x: float, low: float, high: float, u: float, eta: float) -> float:
    """Bounded polynomial mutation of `x` for a uniform number `u`."""
    if high <= low:
        return low
    x = min(max(x, low), high)
    room = (x - low if u < 0.5 else high - x) / (high - low)
    v = 2 * min(u, 1 - u)
    reach = 1 - (v + (1 - v) * (1 - room) ** (eta + 1)) ** (1 / (eta + 1))
    return x + (-reach if u < 0.5 else reach) * (high - low)


@kernel()
def cross(
    X: np.ndarray, bounds: np.ndarray, n_ordered: np.ndarray, eta: float, u: np.ndarray
) -> None:
    """Turn pairs of parents (2 × matings × genes) into children, in place."""
    for i in range(X.shape[1]):
        for j in range(X.shape[2]):
            a, b = X[0, i, j], X[1, i, j]
            if a == b:
                continue
            is_real = n_ordered[j] == REAL
            blends = is_real or (min(a, b) >= 1 and max(a, b) <= n_ordered[j])
            # One number settles two coin tosses: whether to blend, and whether to swap.
            toss = int(u[0, i, j] * 4)
            if blends and toss >= 2:
                middle, reach = (a + b) / 2, spread_factor(u[1, i, j], eta) * (a - b) / 2
                low, high = (bounds[0, j], bounds[1, j]) if is_real else (1.0, 1.0 * n_ordered[j])
                a, b = min(max(middle + reach, low), high), min(max(middle - reach, low), high)
                if not is_real:
                    a, b = np.rint(a), np.rint(b)
            X[0, i, j], X[1, i, j] = (b, a) if toss % 2 else (a, b)


@kernel()
def mutate_reals(X: np.ndarray, bounds: np.ndarray, rate: float, eta: float, u: np.ndarray) -> None:
    """Give each gene a polynomial step with probability `rate`, in place."""
    for i in range(X.shape[0]):
        for j in range(X.shape[1]):
            if u[i, j] < rate:
                X[i, j] = polynomial_step(X[i, j], bounds[0, j], bounds[1, j], u[i, j] / rate, eta)


@kernel()
def mutate_rules(
    X: np.ndarray,
    upper: np.ndarray,
    n_ordered: np.ndarray,
    new_genes: np.ndarray,
    new_values: np.ndarray,
    eta: float,
    u: np.ndarray,
) -> None:
    """Make one change to each rule, in place. `new_genes` and `new_values` are what it may add."""
    last = X.shape[1] - 1
    active = np.empty(last, np.int64)
    for i in range(len(X)):
        n = 0
        for j in range(last):
            active[n] = j
            n += X[i, j] >= 0.5
        action, rand = u[0, i], u[2, i]
        if action < _ADD or n == 0:
            X[i, new_genes[i]] = new_values[i]
            continue
        j = active[int(u[1, i] * n)]
        old = np.rint(X[i, j])
        if action >= _DROP:
            X[i, last] = int(rand * (upper[last] + 1))
        elif action >= _ALTER and n > 1:
            X[i, j] = 0
        elif old <= n_ordered[j]:
            new = np.rint(polynomial_step(old, 1.0, 1.0 * n_ordered[j], rand, eta))
            new = new if new != old else old + (1 if rand >= 0.5 else -1)
            X[i, j] = min(max(new, 1.0), 1.0 * upper[j])
        else:
            X[i, j] = 1 + int(rand * upper[j])


@kernel()
def trim(X: np.ndarray, cap: int, u: np.ndarray) -> None:
    """Keep `cap` conditions of each longer rule, chosen at random, in place."""
    active = np.empty(X.shape[1], np.int64)
    for i in range(len(X)):
        n = 0
        for j in range(X.shape[1] - 1):
            active[n] = j
            n += X[i, j] >= 0.5
        if n <= cap:
            continue
        for kept in range(cap):
            n -= 1
            active[int(u[i, kept] * (n + 1))] = active[n]
        for k in range(n):
            X[i, active[k]] = 0
