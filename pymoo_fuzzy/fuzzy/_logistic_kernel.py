"""The compiled sums of one Newton step of softmax regression."""

import math

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

_BLOCK = 256


@kernel(fastmath=True)
def newton_sums(
    inputs: np.ndarray,
    owners: np.ndarray,
    parameters: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    gradient: np.ndarray,
    hessian: np.ndarray,
) -> float:
    """Add up the log loss's gradient and Hessian, and return the loss.

    Parameter `a` times `inputs[a]` adds to the score of class `owners[a]`. The parameters past
    the inputs are the classes' intercepts.
    """
    n_inputs, n_parameters = len(inputs), len(parameters)
    n_classes = n_parameters - n_inputs
    x = np.empty((n_parameters, _BLOCK))
    p = np.empty((n_classes, _BLOCK))
    # The Hessian only steers, so single precision will do. Its factors are w·x·p, and x·(1 - p)
    # for a parameter of the same class or -x·p for one of another.
    factors = np.empty((3, n_parameters, _BLOCK), np.float32)
    loss = 0.0
    for origin in range(0, len(y), _BLOCK):
        n = min(_BLOCK, len(y) - origin)
        w, truth = weights[origin : origin + n], y[origin : origin + n]
        for k in range(n_classes):
            for i in range(n):
                x[n_inputs + k, i] = 1.0
                p[k, i] = parameters[n_inputs + k]
        for a in range(n_inputs):
            source, k, coefficient = inputs[a, origin : origin + n], owners[a], parameters[a]
            for i in range(n):
                x[a, i] = source[i]
                p[k, i] += coefficient * source[i]
        for i in range(n):
            best, total = p[0, i], 0.0
            for k in range(1, n_classes):
                best = max(best, p[k, i])
            margin = best - p[truth[i], i]
            for k in range(n_classes):
                p[k, i] = math.exp(p[k, i] - best)
                total += p[k, i]
            for k in range(n_classes):
                p[k, i] /= total
            loss += w[i] * (margin + math.log(total))
        for a in range(n_parameters):
            k, slope = owners[a], 0.0
            for i in range(n):
                xp = x[a, i] * p[k, i]
                slope += w[i] * (xp - (x[a, i] if truth[i] == k else 0.0))
                factors[0, a, i], factors[1, a, i], factors[2, a, i] = w[i] * xp, x[a, i] - xp, -xp
            gradient[a] += slope
            for b in range(a + 1):
                side, curvature = 1 if owners[b] == k else 2, np.float32(0)
                for i in range(n):
                    curvature += factors[0, a, i] * factors[side, b, i]
                hessian[a, b] += curvature
                hessian[b, a] = hessian[a, b]
    return loss
