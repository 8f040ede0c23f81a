"""The compiled loops behind every prediction, explanation, rule statistic and tuning step."""

import math

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

# How degrees join into a firing. LOG_PRODUCT is the product, in logarithms throughout.
PRODUCT, MINIMUM, LUKASIEWICZ, LOG_PRODUCT = 0, 1, 2, 3
# What is collected: scores by sum or maximum (groups × rows), or firing totals (classes × rules).
# WINNER is MAXIMUM in the first half of the groups, and 1 + the rule that gave it in the second.
SUM, MAXIMUM, TOTALS, WINNER = 0, 1, 2, 3
# The kinds of term.
TRAPEZOID, CURVE, CATEGORIES, IS_MISSING = 0, 1, 2, 3
# The columns of a term's integer row. A tabulated term has its knots, then its degrees, in one
# stretch of the tables.
COLUMN, KIND, KNOTS, DEGREES, END = 0, 1, 2, 3, 4
# The columns of a term's shape. A curve only uses MOVE, and every kind uses MEAN.
STARTS, RISE, ENDS, FALL, MOVE, MEAN = 0, 1, 2, 3, 4, 5
# The columns of a rule's integer row. Its terms follow from TERMS on.
INDEX, SHARED, LENGTH, TERMS = 0, 1, 2, 3

_BLOCK = 256
# Rules this short fire on so many rows that it is quicker to skip none.
_SHORT_RULE = 3


@kernel()
def _match(
    x: np.ndarray, n: int, term: np.ndarray, shape: np.ndarray, tables: np.ndarray, out: np.ndarray
) -> None:
    """Put the degrees of the first `n` values in `out`. An unknown value gets the mean degree."""
    knots, degrees = tables[term[KNOTS] : term[DEGREES]], tables[term[DEGREES] : term[END]]
    mean = shape[MEAN]
    if term[KIND] == TRAPEZOID:
        starts, rise, ends, fall = shape[STARTS], shape[RISE], shape[ENDS], shape[FALL]
        for i in range(n):
            up, down = (x[i] - starts) * rise, (ends - x[i]) * fall
            degree = up if up < down else down
            degree = degree if degree > 0.0 else 0.0
            degree = degree if degree < 1.0 else 1.0
            out[i] = degree if x[i] == x[i] else mean
    elif term[KIND] == CATEGORIES:
        for i in range(n):
            out[i] = degrees[np.uint32(x[i])] if 0 <= x[i] < len(degrees) else mean
    elif term[KIND] == IS_MISSING:
        # A category that was not seen, which is below STARTS, is neither a gap nor known.
        for i in range(n):
            out[i] = mean if x[i] < shape[STARTS] else x[i] != x[i]
    else:
        # First each value's position among the knots, then the degree tabulated there.
        for i in range(n):
            out[i] = 0.0
        for k in range(len(knots) - 1):
            knot, slope = knots[k] + shape[MOVE], 1 / (knots[k + 1] - knots[k])
            for i in range(n):
                passed = (x[i] - knot) * slope
                passed = passed if passed > 0.0 else 0.0
                out[i] += passed if passed < 1.0 else 1.0
        # The last degree stands twice, so that the last position has a neighbour too.
        steps = (len(degrees) - 2) / (len(knots) - 1)
        for i in range(n):
            place = out[i] * steps
            at = np.uint32(np.int32(place))
            out[i] = degrees[at] + (place - at) * (degrees[at + np.uint32(1)] - degrees[at])
        for i in range(n):
            out[i] = out[i] if x[i] == x[i] else mean


@kernel()
def _fire_on_all(
    degrees: np.ndarray,
    n: int,
    paths: np.ndarray,
    collect: int,
    groups: np.ndarray,
    weights: np.ndarray,
    firing: np.ndarray,
    out: np.ndarray,
    first_row: int,
) -> None:
    """Collect product firing × weight on every row of a block, in loops that vectorise."""
    for path in paths:
        for i in range(n):
            firing[i] = 1.0
        for t in path[TERMS : TERMS + path[LENGTH]]:
            for i in range(n):
                firing[i] *= degrees[t, i]
        scores, weight = out[groups[path[INDEX]], first_row:], weights[path[INDEX]]
        for i in range(n):
            score = firing[i] * weight
            scores[i] = score + scores[i] if collect == SUM else max(score, scores[i])


@kernel()
def infer(
    flat: np.ndarray,
    row_stride: int,
    column_stride: int,
    start: int,
    stop: int,
    terms: np.ndarray,
    shapes: np.ndarray,
    tables: np.ndarray,
    paths: np.ndarray,
    conjunction: int,
    collect: int,
    groups: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """Fire the rules on rows `start` to `stop`, once for each variant of the `shapes`.

    Rules come sorted, so that neighbours share their first conditions. Each level of the walk
    keeps only the rows that still fire, so the cost follows the firings that are not zero and no
    rules × rows matrix exists. `groups` and `weights` belong to rules, or for TOTALS to rows.
    """
    logarithmic = conjunction == LOG_PRODUCT
    nothing = -np.inf if logarithmic else 0.0
    block = min(_BLOCK, stop - start)
    depth = paths.shape[1] - TERMS + 1
    is_dense = conjunction == PRODUCT and collect <= MAXIMUM and depth <= _SHORT_RULE + 1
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
        for variant in range(len(shapes)):
            for t in range(len(terms)):
                at = origin * row_stride + terms[t, COLUMN] * column_stride
                for i in range(n):
                    x[i] = flat[np.uint64(at + i * row_stride)]
                _match(x, n, terms[t], shapes[variant, t], tables, degrees[t])
                if logarithmic:
                    for i in range(n):
                        degrees[t, i] = math.log(degrees[t, i]) if degrees[t, i] > 0 else nothing

            if is_dense:
                scores = out[variant]
                _fire_on_all(degrees, n, paths, collect, groups, weights, x, scores, origin - start)
                continue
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
                        elif conjunction == LUKASIEWICZ:
                            firing = so_far - (1.0 - degree)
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
                    elif collect == WINNER:
                        if new <= old:
                            continue
                        out[variant, groups[rule] + out.shape[1] // 2, place] = rule + 1
                    elif not logarithmic:
                        new += old
                    elif old > nothing:
                        new = max(old, new) + math.log1p(math.exp(-abs(old - new)))
                    out[variant, group, np.uint64(place)] = new
