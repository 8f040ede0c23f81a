"""The compiled loops behind every prediction, explanation, rule statistic and tuning step."""

import math

import numpy as np

from pymoo_fuzzy._compile import kernel

# How degrees join into a firing. LOG_PRODUCT is the product, in logarithms throughout.
PRODUCT, MINIMUM, LOG_PRODUCT = 0, 1, 2
# What is collected: scores by sum or maximum (groups × rows), or firing totals (classes × rules).
SUM, MAXIMUM, TOTALS = 0, 1, 2
# The columns of a term's integer row. A term without knots is a trapezoid.
COLUMN, IS_MISSING, FIRST_KNOT, END_KNOT = 0, 1, 2, 3
# The columns of a rule's integer row. Its terms follow from TERMS on.
INDEX, SHARED, LENGTH, TERMS = 0, 1, 2, 3

_BLOCK = 256


@kernel()
def _match(
    x: np.ndarray, n: int, term: np.ndarray, shape: np.ndarray, knots: np.ndarray, out: np.ndarray
) -> None:
    first, last = term[FIRST_KNOT], term[END_KNOT] - 1
    if term[IS_MISSING]:
        for i in range(n):
            out[i] = x[i] != x[i]
    elif last < first:
        start, rise, end, fall = shape[0], shape[1], shape[2], shape[3]
        for i in range(n):
            up, down = (x[i] - start) * rise, (end - x[i]) * fall
            degree = up if up < down else down
            degree = degree if degree > 0.0 else 0.0  # also turns a missing value into 0
            out[i] = degree if degree < 1.0 else 1.0
    else:
        xs, ys, slopes = knots[0], knots[1], knots[2]
        low, high = xs[first], xs[last]
        density = (last - first) / (high - low)
        for i in range(n):
            value = x[i] if x[i] > low else low
            value = value if value < high else high
            # Knots are close to evenly spaced, so the guess is seldom off.
            k = min(first + max(int((value - low) * density), 0), last)
            while k > first and value < xs[k]:
                k -= 1
            while k < last and value >= xs[k + 1]:
                k += 1
            out[i] = ys[k] + (value - xs[k]) * slopes[k] if x[i] == x[i] else 0.0


@kernel()
def infer(
    flat: np.ndarray,
    row_stride: int,
    column_stride: int,
    start: int,
    stop: int,
    terms: np.ndarray,
    shapes: np.ndarray,
    knots: np.ndarray,
    moves: np.ndarray,
    paths: np.ndarray,
    conjunction: int,
    collect: int,
    groups: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fire the rules on rows `start` to `stop`, once for each row of term `moves`.

    Rules come sorted, so that neighbours share their first conditions. Each level of the walk
    keeps only the rows that still fire, so the cost follows the firings that are not zero and no
    rules × rows matrix exists. `groups` and `weights` belong to rules, or for TOTALS to rows.
    """
    logarithmic = conjunction == LOG_PRODUCT
    nothing = -np.inf if logarithmic else 0.0
    block = min(_BLOCK, stop - start)
    depth = paths.shape[1] - TERMS + 1
    x = np.empty(block)
    degrees = np.empty((len(terms), block))
    firings = np.empty((depth, block))
    members = np.empty((depth, block), np.uint32)
    counts = np.empty(depth, np.int64)
    for i in range(block):
        members[0, i] = i
        firings[0, i] = 0.0 if logarithmic else 1.0

    for origin in range(start, stop, _BLOCK):
        n = min(block, stop - origin)
        counts[0] = n
        for variant in range(len(moves)):
            for t in range(len(terms)):
                at = origin * row_stride + terms[t, COLUMN] * column_stride
                move = moves[variant, t]
                for i in range(n):
                    x[i] = flat[np.uint64(at + i * row_stride)] - move
                _match(x, n, terms[t], shapes[t], knots, degrees[t])
                if logarithmic:
                    for i in range(n):
                        degrees[t, i] = math.log(degrees[t, i]) if degrees[t, i] > 0 else nothing

            alive = 0
            for r in range(len(paths)):
                if paths[r, SHARED] > alive:
                    continue
                alive = paths[r, SHARED]
                while alive < paths[r, LENGTH]:
                    t = paths[r, TERMS + alive]
                    kept = np.uint64(0)
                    for j in range(counts[alive]):
                        row = members[alive, j]
                        so_far, degree = firings[alive, j], degrees[t, row]
                        if conjunction == PRODUCT:
                            firing = so_far * degree
                        elif conjunction == MINIMUM:
                            firing = so_far if so_far < degree else degree
                        else:
                            firing = so_far + degree
                        members[alive + 1, kept] = row
                        firings[alive + 1, kept] = firing
                        kept += np.uint64(firing > nothing)
                    if kept == 0:
                        break
                    alive += 1
                    counts[alive] = kept
                if alive < paths[r, LENGTH]:
                    continue

                rule = paths[r, INDEX]
                for j in range(counts[alive]):
                    index = origin + members[alive, j]
                    source, place = (index, rule) if collect == TOTALS else (rule, index - start)
                    group, weight = np.uint64(groups[source]), weights[source]
                    old = out[variant, group, np.uint64(place)]
                    new = firings[alive, j] + weight if logarithmic else firings[alive, j] * weight
                    if collect == MAXIMUM:
                        new = new if new > old else old
                    elif not logarithmic:
                        new += old
                    elif old > nothing:
                        new = max(old, new) + math.log1p(math.exp(-abs(old - new)))
                    out[variant, group, np.uint64(place)] = new
