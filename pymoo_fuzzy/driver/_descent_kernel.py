"""The compiled log loss of additive rules, with its slopes along their corners and weights."""

import math
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

# Stands for a gap among scaled values, since fast arithmetic cannot test for NaN.
GAP = -1e9
_BLOCK = 256


class Rules(NamedTuple):
    """What stays fixed while corners and weights change."""

    #: Each sloped condition's scaled values, of shape (n_conditions, n_samples).
    values: np.ndarray
    #: Each sloped condition's degree for a gap.
    means: np.ndarray
    #: Each rule's sloped conditions, padded with -1.
    conditions: np.ndarray
    #: The product of each rule's crisp conditions, of shape (n_rules, n_samples).
    crisp: np.ndarray
    consequents: np.ndarray
    y: np.ndarray
    sample_weight: np.ndarray


@kernel(fastmath=True)
def loss_and_slopes(
    rules: Rules, parameters: np.ndarray, curvature: bool, slopes: np.ndarray
) -> float:
    """Return the log loss, and add its gradient to `slopes`, or else its Gauss-Newton diagonal.

    `parameters` are four corners for each condition, then the weights, then the intercepts.
    """
    zero, one, gap = np.float32(0), np.float32(1), np.float32(GAP)
    n_conditions, n_rules = len(rules.values), len(rules.crisp)
    first_weight = 4 * n_conditions
    first_intercept = first_weight + n_rules
    n_classes = len(parameters) - first_intercept
    corners, numbers = parameters[:first_weight].reshape(-1, 4), parameters.astype(np.float32)
    degrees = np.empty((n_conditions, _BLOCK), np.float32)
    # How much the loss changes with the logarithm of each degree.
    pulls = np.empty((n_conditions, _BLOCK), np.float32)
    firing = np.empty((n_rules, _BLOCK), np.float32)
    errors = np.empty((n_classes, _BLOCK), np.float32)
    best, total = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.float32)
    loss = 0.0
    for origin in range(0, len(rules.y), _BLOCK):
        n = min(_BLOCK, len(rules.y) - origin)
        y, sample_weight = rules.y[origin:], rules.sample_weight[origin:]

        for c in range(n_conditions):
            x, mean = rules.values[c, origin:], rules.means[c]
            starts, rise = numbers[4 * c], np.float32(1 / (corners[c, 1] - corners[c, 0]))
            ends, fall = numbers[4 * c + 3], np.float32(1 / (corners[c, 3] - corners[c, 2]))
            for i in range(n):
                degree = max(min((x[i] - starts) * rise, (ends - x[i]) * fall, one), zero)
                degrees[c, i], pulls[c, i] = mean if x[i] == gap else degree, zero
        for k in range(n_classes):
            for i in range(n):
                errors[k, i] = numbers[first_intercept + k]
        for r in range(n_rules):
            crisp, k, weight = (
                rules.crisp[r, origin:],
                rules.consequents[r],
                numbers[first_weight + r],
            )
            for i in range(n):
                firing[r, i] = crisp[i]
            for c in rules.conditions[r]:
                for i in range(n if c >= 0 else 0):
                    firing[r, i] *= degrees[c, i]
            for i in range(n):
                errors[k, i] += weight * firing[r, i]

        # The scores in `errors` become probabilities, and then the loss's derivatives.
        for i in range(n):
            best[i], total[i] = errors[0, i], zero
        for k in range(1, n_classes):
            for i in range(n):
                best[i] = max(best[i], errors[k, i])
        for i in range(n):
            loss += sample_weight[i] * (best[i] - errors[y[i], i])
        for k in range(n_classes):
            for i in range(n):
                errors[k, i] = math.exp(errors[k, i] - best[i])
                total[i] += errors[k, i]
        for i in range(n):
            loss += sample_weight[i] * math.log(total[i])
        for k in range(n_classes):
            slope = zero
            for i in range(n):
                p = errors[k, i] / total[i]
                error = p * (one - p) if curvature else p - np.float32(y[i] == k)
                errors[k, i] = sample_weight[i] * error
                slope += errors[k, i]
            slopes[first_intercept + k] += slope

        for r in range(n_rules):
            k, weight, slope = rules.consequents[r], numbers[first_weight + r], zero
            weight = weight * weight if curvature else weight
            for i in range(n):
                firing[r, i] *= errors[k, i] * (firing[r, i] if curvature else one)
                slope += firing[r, i]
            slopes[first_weight + r] += slope
            for c in rules.conditions[r]:
                for i in range(n if c >= 0 else 0):
                    pulls[c, i] += weight * firing[r, i]
        for c in range(n_conditions):
            for foot, top in ((0, 1), (3, 2)):
                if abs(corners[c, foot]) < -GAP / 10:
                    x, at = rules.values[c, origin:], 4 * c
                    _add_corner_slopes(
                        x, n, pulls[c], corners[c], foot, top, curvature, slopes[at:]
                    )
    return loss


@kernel(fastmath=True)
def _add_corner_slopes(
    x: np.ndarray,
    n: int,
    pulls: np.ndarray,
    corners: np.ndarray,
    foot: int,
    top: int,
    curvature: bool,
    slopes: np.ndarray,
) -> None:
    """On a slope of length L, log(degree) changes by (1 - 1 / degree) / L and by -1 / L."""
    zero, one, tiny = np.float32(0), np.float32(1), np.float32(1e-6)
    start, rise = np.float32(corners[foot]), np.float32(1 / (corners[top] - corners[foot]))
    sum_foot, sum_top = zero, zero
    for i in range(n):
        degree = (x[i] - start) * rise
        pull = pulls[i] if (degree > tiny) & (degree < one - tiny) else zero
        along_foot = one - one / max(degree, tiny)
        sum_foot += pull * along_foot * (along_foot if curvature else one)
        sum_top += pull
    slopes[foot] += sum_foot * (rise * rise if curvature else rise)
    slopes[top] += sum_top * (rise * rise if curvature else -rise)
