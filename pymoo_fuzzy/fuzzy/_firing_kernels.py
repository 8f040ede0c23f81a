"""The compiled loops that weigh and score a population of rule sets.

They read degrees from a table of terms × rows, which the inference path has filled. A rule is a
row of term indices, padded at the end with -1, and one that starts with -1 is absent.
"""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

T_NORMS = {"product": 0, "minimum": 1, "lukasiewicz": 2}
_PRODUCT, _MINIMUM = T_NORMS["product"], T_NORMS["minimum"]
# Rows are scored a block at a time, so that the scores stay in the fastest cache.
_BLOCK = 1024


@kernel()
def _fire(
    degrees: np.ndarray, rule: np.ndarray, t_norm: int, start: int, n: int, buffers: np.ndarray
) -> np.ndarray:
    """Return a rule's firing on `n` rows from `start`: a view of the table, or of a buffer."""
    firing = degrees[rule[0], start : start + n]
    for place in range(1, len(rule)):
        if rule[place] < 0:
            break
        # Two buffers take turns, since a loop that works in place is not vectorised.
        degree, out = degrees[rule[place], start : start + n], buffers[place % 2, :n]
        if t_norm == _PRODUCT:
            for i in range(n):
                out[i] = firing[i] * degree[i]
        elif t_norm == _MINIMUM:
            for i in range(n):
                out[i] = min(firing[i], degree[i])
        else:
            for i in range(n):
                out[i] = max(firing[i] + degree[i] - np.float32(1), np.float32(0))
        firing = out
    return firing


@kernel()
def fire(degrees: np.ndarray, rules: np.ndarray, t_norm: int, out: np.ndarray) -> None:
    """Fill in rules × rows. An absent rule's row is left as it is."""
    buffers = np.empty((2, _BLOCK), np.float32)
    for r in range(len(rules)):
        for start in range(0, degrees.shape[1] if rules[r, 0] >= 0 else 0, _BLOCK):
            n = min(_BLOCK, degrees.shape[1] - start)
            firing, target = _fire(degrees, rules[r], t_norm, start, n, buffers), out[r, start:]
            for i in range(n):
                target[i] = firing[i]


@kernel(fastmath=True)
def _decide(scores: np.ndarray, best: np.ndarray, predicted: np.ndarray) -> None:
    first, second = scores[0], scores[1]
    for i in range(len(predicted)):
        best[i] = max(first[i], second[i])
        predicted[i] = np.int8(second[i] > first[i]) - np.int8(best[i] <= 0)
    for k in range(2, len(scores)):
        score = scores[k]
        for i in range(len(predicted)):
            predicted[i] += np.int8(score[i] > best[i]) * np.int8(k - predicted[i])
            best[i] = max(best[i], score[i])


@kernel()
def predict(
    degrees: np.ndarray,
    terms: np.ndarray,
    classes: np.ndarray,
    weights: np.ndarray,
    baselines: np.ndarray,
    t_norm: int,
    winning: bool,
    predictions: np.ndarray,
    all_scores: np.ndarray,
) -> None:
    """Fill in solutions × rows of classes, with -1 where no class scores above 0.

    Scores start from `baselines`. They are kept if `all_scores` has room for them.
    """
    n_classes, n_rows = baselines.shape[1], degrees.shape[1]
    scores, buffers = np.empty((n_classes, _BLOCK), np.float32), np.empty((2, _BLOCK), np.float32)
    for start in range(0, n_rows, _BLOCK):
        n = min(_BLOCK, n_rows - start)
        for solution in range(len(terms)):
            for k in range(n_classes):
                score, baseline = scores[k], baselines[solution, k]
                for i in range(n):
                    score[i] = baseline
            for r in range(terms.shape[1]):
                rule, length = terms[solution, r], 0
                while length < len(rule) and rule[length] >= 0:
                    length += 1
                if length == 0:
                    continue
                score, weight = scores[classes[solution, r]], np.float32(weights[solution, r])
                if length > 1 and t_norm == _PRODUCT and not winning:
                    # In the usual case, the last condition needs no pass of its own.
                    firing = _fire(degrees, rule[: length - 1], t_norm, start, n, buffers)
                    degree = degrees[rule[length - 1], start : start + n]
                    for i in range(n):
                        score[i] += firing[i] * degree[i] * weight
                    continue
                firing = _fire(degrees, rule, t_norm, start, n, buffers)
                if winning:
                    for i in range(n):
                        score[i] = max(score[i], firing[i] * weight)
                else:
                    for i in range(n):
                        score[i] += firing[i] * weight
            _decide(scores, buffers[0], predictions[solution, start : start + n])
            if len(all_scores):
                for k in range(n_classes):
                    for i in range(n):
                        all_scores[solution, k, start + i] = scores[k, i]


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
