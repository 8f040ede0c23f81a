"""The compiled logistic regression that turns firings into log-odds.

Rows are in single precision, and the loops over them call no function, so that they vectorise.
"""

import math

import numpy as np

from pymoo_fuzzy._utils.compile import helper, kernel

_MAX_STEPS, _MAX_SWEEPS = 40, 12
# Fitting ends with a step that promises, or a sweep over the classes that gains, less deviance than
# this, plus its share of the loss. What a Newton step leaves is far smaller than the step.
_TOLERANCE, _STEP_SHARE, _SWEEP_SHARE = 0.05, 1e-3, 2e-3
# No coefficient moves further in one step, since the curvature of a pure region is near 0.
_MAX_MOVE = 4.0
# Sums in single precision stay exact enough over this many rows.
_BLOCK = 1024
# Fast arithmetic knows no infinity.
_HUGE = 1e300
# The curvature that holds a weight at its bound.
_HELD = 1e30
f32 = np.float32


@helper(fastmath=True)
def _newton_sums(
    inputs: np.ndarray,
    places: np.ndarray,
    signs: np.ndarray,
    rows: np.ndarray,
    coefficients: np.ndarray,
    sums: np.ndarray,
) -> float:
    """Return the deviance, and put the log loss's Hessian and then its descent in `sums`."""
    size, n_rows = len(coefficients), rows.shape[1]
    work = np.empty((size + 4, _BLOCK), f32)
    margin, gradient, hessian, weighted = work[size], work[size + 1], work[size + 2], work[size + 3]
    deviance = 0.0
    for a in range(size + 1):
        for b in range(size):
            sums[a, b] = 0.0
    for start in range(0, n_rows, _BLOCK):
        n = min(_BLOCK, n_rows - start)
        target, weight, offset = rows[0, start:], rows[1, start:], rows[2, start:]
        for i in range(n):
            work[0, i], margin[i] = f32(1), offset[i] + f32(coefficients[0])
        for a in range(1, size):
            source, x = inputs[places[a - 1], start:], work[a]
            sign, coefficient = f32(signs[a - 1]), f32(coefficients[a])
            for i in range(n):
                x[i] = sign * source[i]
                margin[i] += coefficient * sign * source[i]
        loss = f32(0)
        for i in range(n):
            # e = exp(-|margin|) by a series and squaring, and log(1 + e) by that of artanh.
            r = max(-abs(margin[i]), f32(-30)) / f32(32)
            e = f32(1 / 24) + r * (f32(1 / 120) + r * (f32(1 / 720) + r * f32(1 / 5040)))
            e = (f32(1) + r * (f32(1) + r * (f32(1 / 2) + r * (f32(1 / 6) + r * e)))) ** 32
            u = e / (f32(2) + e)
            v = u * u
            series = f32(1 / 5) + v * (f32(1 / 7) + v * (f32(1 / 9) + v * f32(1 / 11)))
            logarithm = f32(2) * u * (f32(1) + v * (f32(1 / 3) + v * series))
            likelier, is_positive = f32(1) / (f32(1) + e), f32(margin[i] > 0)
            loss += weight[i] * (logarithm + (is_positive - target[i]) * margin[i])
            error = target[i] - is_positive + (f32(2) * is_positive - f32(1)) * e * likelier
            gradient[i], hessian[i] = weight[i] * error, weight[i] * e * likelier * likelier
        deviance += 2 * float(loss)
        for a in range(size):
            x, total = work[a], f32(0)
            for i in range(n):
                total += gradient[i] * x[i]
                weighted[i] = hessian[i] * x[i]
            sums[size, a] += total
            for b in range(a + 1):
                other, total = work[b], f32(0)
                for i in range(n):
                    total += weighted[i] * other[i]
                sums[a, b] += total
    return deviance


@helper(fastmath=True)
def _bounded_step(sums: np.ndarray, coefficients: np.ndarray, step: np.ndarray) -> float:
    """Fill in the Newton step that leaves no weight below 0, and return the deviance it promises.

    It goes as far as the first bound, holds that weight there, and aims again with the others. A
    step that is merely cut off at the bounds can go uphill.
    """
    size, promised = len(step), 0.0
    factor, stiffness = np.empty((size + 1, size)), np.empty(size)
    descent, aim = sums[size], factor[size]
    for a in range(size):
        step[a], stiffness[a] = 0.0, _HELD * (a > 0 and coefficients[a] <= 0 and descent[a] <= 0)
    for _ in range(size):
        # Cholesky's method, in which the last row undergoes the forward substitution.
        for a in range(size + 1):
            for b in range(min(a + 1, size)):
                rest = sums[a, b]
                for c in range(b):
                    rest -= factor[a, c] * factor[b, c]
                if a == b:
                    factor[a, a] = math.sqrt(max(rest, 1e-6 * sums[a, a], 1e-9) + stiffness[a])
                else:
                    factor[a, b] = rest / factor[b, b]
        share, blocked, gain = 1.0, 0, 0.0
        for a in range(size - 1, -1, -1):
            gain += aim[a] ** 2
            for b in range(a + 1, size):
                aim[a] -= factor[b, a] * aim[b]
            aim[a] = 0.0 if stiffness[a] else aim[a] / factor[a, a]
            room = max(coefficients[a] + step[a], 0.0)
            if a and room < -share * aim[a]:
                share, blocked = -room / aim[a], a
        promised += gain * share * (2 - share)
        for a in range(size):
            step[a] += share * aim[a]
            descent[a] *= 1 - share
        if not blocked:
            break
        stiffness[blocked] = _HELD
    return promised


@helper(fastmath=True)
def _fit_class(
    inputs: np.ndarray,
    places: np.ndarray,
    signs: np.ndarray,
    rows: np.ndarray,
    ridge: float,
    centre: float,
    coefficients: np.ndarray,
) -> float:
    """Fit one class against the rest by Newton's method, in place, and return the loss.

    The loss is the deviance + ridge × Σ(coefficient - centre)². `rows` holds each row's target,
    weight and fixed part of the margin. The first coefficient is the intercept. The others are 0
    or more, and multiply `signs` × the `inputs` at `places`.
    """
    size = len(coefficients)
    sums, best, least = np.empty((size + 1, size)), coefficients.copy(), _HUGE
    descent, step = sums[size], np.empty(size)
    for _ in range(_MAX_STEPS):
        loss = _newton_sums(inputs, places, signs, rows, coefficients, sums)
        for a in range(1, size):
            loss += ridge * (coefficients[a] - centre) ** 2
            descent[a] -= ridge * (coefficients[a] - centre)
            sums[a, a] += ridge
        if loss > least * (1 + 1e-6):
            for a in range(size):
                coefficients[a] = (coefficients[a] + best[a]) / 2
            continue
        least, promised, longest = loss, _bounded_step(sums, coefficients, step), _MAX_MOVE
        for a in range(size):
            longest = max(longest, abs(step[a]))
        for a in range(size):
            moved = coefficients[a] + step[a] * _MAX_MOVE / longest
            best[a], coefficients[a] = coefficients[a], 0.0 if a and moved < 1e-9 else moved
        if promised < _TOLERANCE + _STEP_SHARE * least and longest == _MAX_MOVE:
            return least - promised
    for a in range(size):
        coefficients[a] = best[a]
    return least


@kernel(fastmath=True)
def fit_population(
    inputs: np.ndarray,
    places: np.ndarray,
    classes: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
    ridge: float,
    centre: float,
    weights: np.ndarray,
    intercepts: np.ndarray,
    losses: np.ndarray,
) -> None:
    """Fit each solution's `weights` and `intercepts` in place, and fill in its loss.

    A solution's rules are the `inputs` at its `places`, where -1 is no rule. Two classes are one
    regression. More classes take turns, each against the others as they are.
    """
    n_classes, n_rows, width = intercepts.shape[1], len(y), places.shape[1]
    members, own = np.empty(width, np.int64), np.empty(width, np.int64)
    signs, coefficients = np.empty(width), np.empty(width + 1)
    is_binary = n_classes == 2
    # Each class's exp(score), and last their sum.
    odds = np.zeros((n_classes + 1, 0 if is_binary else n_rows))
    scores = np.empty(n_rows, f32)
    for solution in range(len(places)):
        weight, intercept, loss = weights[solution], intercepts[solution], _HUGE
        # With many classes, sweep 0 only works out the odds.
        for sweep in range(int(is_binary), 2 if is_binary else _MAX_SWEEPS):
            for k in range(int(is_binary), n_classes):
                size = 0
                for rule in range(width):
                    if places[solution, rule] >= 0 and (is_binary or classes[solution, rule] == k):
                        members[size], own[size] = rule, places[solution, rule]
                        signs[size] = 1.0 if classes[solution, rule] == k else -1.0
                        size += 1
                        coefficients[size] = weight[rule]
                coefficients[0] = intercept[k] - (intercept[0] if is_binary else 0.0)
                for i in range(n_rows):
                    rows[0, i] = y[i] == k
                for i in range(odds.shape[1] if sweep else 0):
                    odds[-1, i] = max(odds[-1, i] - odds[k, i], 1e-12 * odds[k, i])
                    rows[2, i] = -math.log(odds[-1, i])
                if sweep:
                    fitted = coefficients[: size + 1]
                    losses[solution] = _fit_class(inputs, own, signs, rows, ridge, centre, fitted)
                intercept[k] = coefficients[0]
                for a in range(size):
                    weight[members[a]] = coefficients[a + 1]
                if is_binary:
                    intercept[0] = 0.0
                    continue
                for i in range(n_rows):
                    scores[i] = intercept[k]
                for a in range(size):
                    source, coefficient = inputs[own[a]], f32(coefficients[a + 1])
                    for i in range(n_rows):
                        scores[i] += coefficient * source[i]
                for i in range(n_rows):
                    odds[k, i] = math.exp(float(scores[i]))
                    odds[-1, i] = odds[k, i] + (odds[-1, i] if sweep or k else 0.0)
            if is_binary:
                break
            before, loss = loss, 0.0
            for i in range(n_rows):
                loss += 2 * rows[1, i] * math.log(odds[-1, i] / odds[y[i], i])
            for rule in range(width):
                loss += ridge * (weight[rule] - centre) ** 2 * (places[solution, rule] >= 0)
            losses[solution] = loss
            if before - loss < _TOLERANCE + _SWEEP_SHARE * loss:
                break
