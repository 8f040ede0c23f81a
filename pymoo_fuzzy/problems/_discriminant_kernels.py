"""The compiled linear discriminant analysis that turns rules' firings into log-odds."""

import math

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

# A rule to which the others leave less than this, in log-odds, is dropped.
_MIN_WEIGHT = 1e-6


@kernel()
def fit_discriminants(
    means: np.ndarray,
    products: np.ndarray,
    classes: np.ndarray,
    priors: np.ndarray,
    ridge: float,
    weights: np.ndarray,
    baselines: np.ndarray,
) -> None:
    """Fill in each solution's rule weights, of 0 or more, and its classes' baselines.

    This is linear discriminant analysis of the firings, in which each rule may only add to the
    score of its own class. `means` is solutions × rules × classes, and `products` holds the mean
    product of each pair of firings in its lower triangle.
    """
    n_rules, n_classes = means.shape[1:]
    hessian, gradient = np.empty((n_rules, n_rules)), np.empty(n_rules)
    factor, active = np.empty((n_rules, n_rules)), np.empty(n_rules, np.int64)
    for solution in range(len(means)):
        mean, owner, weight = means[solution], classes[solution], weights[solution]
        n = 0
        for a in range(n_rules):
            overall = 0.0
            for k in range(n_classes):
                overall += priors[k] * mean[a, k]
            gradient[a] = priors[owner[a]] * (mean[a, owner[a]] - overall)
            if gradient[a] <= 0:
                continue
            active[n] = a
            n += 1
            for b in active[:n]:
                within = products[solution, a, b] + ridge * (a == b)
                for k in range(n_classes):
                    within -= priors[k] * mean[a, k] * mean[b, k]
                same_class = owner[a] == owner[b]
                hessian[a, b] = within * priors[owner[a]] * (same_class - priors[owner[b]])
        while n:
            _solve(hessian, gradient, active[:n], factor, weight)
            weakest = 0
            for place in range(n):
                weakest = place if weight[active[place]] < weight[active[weakest]] else weakest
            if weight[active[weakest]] >= _MIN_WEIGHT:
                break
            weight[active[weakest]] = 0.0
            n -= 1
            for place in range(weakest, n):
                active[place] = active[place + 1]
        # Between any two classes, the boundary passes midway between their mean scores.
        for k in range(n_classes):
            baselines[solution, k] = math.log(priors[k])
            for a in active[:n]:
                for other in range(n_classes):
                    side = int(owner[a] == k) - int(owner[a] == other)
                    midway = weight[a] * (mean[a, k] + mean[a, other]) / 2
                    baselines[solution, k] -= priors[other] * side * midway


@kernel()
def _solve(
    matrix: np.ndarray, target: np.ndarray, active: np.ndarray, factor: np.ndarray, x: np.ndarray
) -> None:
    """Solve the `active` equations by Cholesky's method; LAPACK's overhead would outweigh it."""
    n = len(active)
    for i in range(n):
        for j in range(i + 1):
            rest = matrix[active[i], active[j]]
            for k in range(j):
                rest -= factor[i, k] * factor[j, k]
            factor[i, j] = math.sqrt(max(rest, 1e-300)) if i == j else rest / factor[j, j]
        rest = target[active[i]]
        for k in range(i):
            rest -= factor[i, k] * x[active[k]]
        x[active[i]] = rest / factor[i, i]
    for i in range(n - 1, -1, -1):
        rest = x[active[i]]
        for k in range(i + 1, n):
            rest -= factor[k, i] * x[active[k]]
        x[active[i]] = rest / factor[i, i]
