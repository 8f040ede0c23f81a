"""The compiled loops that join degrees into firings, and firings into class scores.

They read a table of conditions × rows. A rule is a row of indices into it, padded at the end with
-1, and one that starts with -1 is absent.
"""

import math

import numpy as np

from pymoo_fuzzy._utils.compile import helper, kernel

# How degrees join. LOG_PRODUCT is the product, of degrees that are given as logarithms.
PRODUCT, MINIMUM, LUKASIEWICZ, LOG_PRODUCT = 0, 1, 2, 3
# What is collected: scores by sum or maximum (groups × rows), or firing totals (classes × rules).
# WINNER is MAXIMUM in the first half of the groups, and 1 + the rule that gave it in the second.
SUM, MAXIMUM, TOTALS, WINNER = 0, 1, 2, 3
# Rows are taken a block at a time, so that their numbers stay in the fastest cache.
_BLOCK = 1024


@helper()
def _join(firing: float, degree: float, t_norm: int, zero: float, one: float) -> float:
    """The t-norms. `zero` and `one` have the degrees' precision, so that the result keeps it."""
    if t_norm == PRODUCT:
        return firing * degree
    if t_norm == MINIMUM:
        return firing if firing < degree else degree
    return max(firing - (one - degree), zero) if t_norm == LUKASIEWICZ else firing + degree


@helper()
def _fire(
    degrees: np.ndarray, rule: np.ndarray, t_norm: int, start: int, n: int, buffers: np.ndarray
) -> np.ndarray:
    """Return a rule's firing on `n` rows from `start`: a view of the table, or of a buffer."""
    firing, zero, one = degrees[rule[0], start:], degrees.dtype.type(0), degrees.dtype.type(1)
    for place in range(1, len(rule)):
        if rule[place] < 0:
            break
        # Two buffers take turns, since a loop that works in place is not vectorised.
        degree, out = degrees[rule[place], start:], buffers[place % 2]
        for i in range(n):
            out[i] = _join(firing[i], degree[i], t_norm, zero, one)
        firing = out
    return firing


@kernel()
def fire(degrees: np.ndarray, rules: np.ndarray, t_norm: int, out: np.ndarray) -> None:
    """Fill in rules × rows. An absent rule holds everywhere."""
    buffers = np.empty((2, _BLOCK), degrees.dtype)
    for r in range(len(rules)):
        for start in range(0, out.shape[1], _BLOCK):
            n, target = min(_BLOCK, out.shape[1] - start), out[r, start:]
            if rules[r, 0] < 0:
                for i in range(n):
                    target[i] = 1
                continue
            firing = _fire(degrees, rules[r], t_norm, start, n, buffers)
            for i in range(n):
                target[i] = firing[i]


@kernel()
def walk(
    degrees: np.ndarray,
    rules: np.ndarray,
    order: np.ndarray,
    n_shared: np.ndarray,
    t_norm: int,
    collect: int,
    groups: np.ndarray,
    weights: np.ndarray,
    out: np.ndarray,
) -> None:
    """Collect the firing of many long rules, most of which fire on few rows.

    Rules are taken in an `order` in which each shares its first `n_shared` conditions with the one
    before. Each level of the walk keeps only the rows that still fire, so no rules × rows matrix
    exists. `groups` and `weights` belong to rules, or for TOTALS to rows.
    """
    logarithmic, depth = t_norm == LOG_PRODUCT, rules.shape[1]
    nothing = -np.inf if logarithmic else 0.0
    firings, members = np.empty((depth + 1, _BLOCK)), np.empty((depth + 1, _BLOCK), np.uint32)
    counts = np.empty(depth + 1, np.int64)
    for start in range(0, degrees.shape[1], _BLOCK):
        counts[0], alive = min(_BLOCK, degrees.shape[1] - start), 0
        for i in range(counts[0]):
            members[0, i], firings[0, i] = start + i, 0.0 if logarithmic else 1.0
        for place in range(len(order)):
            if n_shared[place] > alive:
                continue
            rule, alive = order[place], n_shared[place]
            while alive < depth and rules[rule, alive] >= 0:
                degree, kept = degrees[rules[rule, alive]], np.uint64(0)
                for j in range(counts[alive]):
                    row = members[alive, j]
                    firing = _join(firings[alive, j], degree[row], t_norm, 0.0, 1.0)
                    members[alive + 1, kept], firings[alive + 1, kept] = row, firing
                    kept += np.uint64(firing > nothing)
                if kept == 0:
                    break
                alive += 1
                counts[alive] = kept
            if alive < depth and rules[rule, alive] >= 0:
                continue
            for j in range(counts[alive]):
                row = np.int64(members[alive, j])
                source, column = (row, rule) if collect == TOTALS else (rule, row)
                group, weight = np.uint64(groups[source]), weights[source]
                old = out[group, np.uint64(column)]
                new = firings[alive, j] + weight if logarithmic else firings[alive, j] * weight
                if collect == MAXIMUM:
                    new = new if new > old else old
                elif collect == WINNER:
                    if new <= old:
                        continue
                    out[groups[rule] + len(out) // 2, column] = rule + 1
                elif not logarithmic:
                    new += old
                elif old > nothing:
                    new = max(old, new) + math.log1p(math.exp(-abs(old - new)))
                out[group, np.uint64(column)] = new


@kernel()
def score_population(
    degrees: np.ndarray,
    rules: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    starts: np.ndarray,
    t_norm: int,
    collect: int,
    predictions: np.ndarray,
    all_scores: np.ndarray,
) -> None:
    """Fill in solutions × rows of classes, with -1 where no class scores above 0.

    Scores begin at `starts`. They are kept if `all_scores` has room for them.
    """
    n_classes, n_rows = starts.shape[1], degrees.shape[1]
    scores, number = np.empty((n_classes, _BLOCK), degrees.dtype), degrees.dtype.type
    buffers = np.empty((2, _BLOCK), degrees.dtype)
    for start in range(0, n_rows, _BLOCK):
        n = min(_BLOCK, n_rows - start)
        for solution in range(len(rules)):
            for k in range(n_classes):
                score, first = scores[k], number(starts[solution, k])
                for i in range(n):
                    score[i] = first
            for r in range(rules.shape[1]):
                if rules[solution, r, 0] < 0:
                    continue
                score, weight = scores[classes[solution, r]], number(weights[solution, r])
                firing = _fire(degrees, rules[solution, r], t_norm, start, n, buffers)
                for i in range(n):
                    vote = firing[i] * weight
                    larger = vote if vote > score[i] else score[i]
                    score[i] = larger if collect == MAXIMUM else score[i] + vote
            best, predicted = buffers[0], predictions[solution, start:]
            for i in range(n):
                best[i], predicted[i] = 0, -1
            for k in range(n_classes):
                score = scores[k]
                for i in range(n):
                    predicted[i] += np.int8(score[i] > best[i]) * np.int8(k - predicted[i])
                    best[i] = score[i] if score[i] > best[i] else best[i]
                if len(all_scores):
                    kept = all_scores[solution, k, start:]
                    for i in range(n):
                        kept[i] = score[i]


@kernel()
def count_wins(
    degrees: np.ndarray, terms: np.ndarray, weights: np.ndarray, t_norm: int, wins: np.ndarray
) -> None:
    """Count the rows on which each rule has the largest firing × weight, alone or with others."""
    best, buffers = np.empty(_BLOCK), np.empty((2, _BLOCK), np.float32)
    for start in range(0, degrees.shape[1], _BLOCK):
        n = min(_BLOCK, degrees.shape[1] - start)
        for solution in range(len(terms)):
            present = np.flatnonzero(terms[solution, :, 0] >= 0)
            for i in range(n):
                best[i] = 5e-324  # the least number above 0, so that silence is no win
            for r in present:
                firing = _fire(degrees, terms[solution, r], t_norm, start, n, buffers)
                weight = weights[solution, r]
                for i in range(n):
                    best[i] = max(best[i], firing[i] * weight)
            for r in present:
                firing = _fire(degrees, terms[solution, r], t_norm, start, n, buffers)
                weight, count = weights[solution, r], 0
                for i in range(n):
                    count += firing[i] * weight == best[i]
                wins[solution, r] += count
