"""The compiled loops that decode and score candidate rules, in single precision."""

from typing import NamedTuple

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy.fuzzy._inference_kernels import MINIMUM, PRODUCT

# Stands for a gap among scaled values, since fast arithmetic cannot test for NaN.
GAP = -1e4
_BLOCK = 2048


class Arrays(NamedTuple):
    """The training rows and the terms, as the kernels read them."""

    #: Values from about -1 to 1, of shape (n_genes, n_samples).
    values: np.ndarray
    #: Each term's gene.
    genes: np.ndarray
    #: Each term's start, rise, end, fall and degree for a gap, on the scale of `values`.
    shapes: np.ndarray
    #: The t-norm's code.
    conjunction: int


@kernel()
def decode(
    X: np.ndarray, offsets: np.ndarray, n_classes: int, terms: np.ndarray, classes: np.ndarray
) -> None:
    """Turn any real vectors into terms, in increasing order and padded with -1, and classes.

    Genes are rounded and clipped. Keep the `max_conditions` genes nearest to an integer. A vector
    with no condition means the first term.
    """
    n_genes, max_conditions = len(offsets) - 1, terms.shape[1]
    errors = np.empty(max_conditions + 1)
    found = np.empty(max_conditions + 1, np.int64)
    for i in range(len(X)):
        n = 0
        for gene in range(n_genes):
            if not X[i, gene] >= 0.5:
                continue
            value = min(X[i, gene], float(offsets[gene + 1] - offsets[gene]))
            found[n] = offsets[gene] + int(value + 0.5) - 1
            errors[n] = abs(X[i, gene] - int(value + 0.5))
            n += 1
            if n > max_conditions:
                worst = 0
                for j in range(n):
                    worst = j if errors[j] >= errors[worst] else worst
                n -= 1
                for j in range(worst, n):
                    found[j], errors[j] = found[j + 1], errors[j + 1]
        for j in range(max_conditions):
            terms[i, j] = found[j] if j < n else -1
        if n == 0:
            terms[i, 0] = 0
        classes[i] = int(min(X[i, n_genes], n_classes - 1.0) + 0.5) if X[i, n_genes] > 0 else 0


@kernel(fastmath=True)
def _fire(arrays: Arrays, terms: np.ndarray, origin: int, n: int, firing: np.ndarray) -> None:
    """Put one rule's firing on `n` rows from `origin` in `firing`."""
    zero, one, gap = np.float32(0), np.float32(1), np.float32(GAP)
    for row in range(n):
        firing[row] = one
    for term in terms:
        if term < 0:
            continue
        x, shape = arrays.values[arrays.genes[term], origin:], arrays.shapes[term]
        starts, rise, ends, fall, if_gap = shape[0], shape[1], shape[2], shape[3], shape[4]
        for row in range(n):
            degree = max(min((x[row] - starts) * rise, (ends - x[row]) * fall, one), zero)
            degree = if_gap if x[row] == gap else degree
            if arrays.conjunction == PRODUCT:
                firing[row] *= degree
            elif arrays.conjunction == MINIMUM:
                firing[row] = min(firing[row], degree)
            else:
                firing[row] = max(firing[row] + degree - one, zero)


@kernel()
def fire(arrays: Arrays, terms: np.ndarray, firing: np.ndarray) -> None:
    """Fill `firing`, of shape (n_rules, n_samples)."""
    for i in range(len(terms)):
        _fire(arrays, terms[i], np.int64(0), firing.shape[1], firing[i])


@kernel(fastmath=True)
def score(
    arrays: Arrays, terms: np.ndarray, classes: np.ndarray, marks: np.ndarray, sums: np.ndarray
) -> None:
    """Add up Σaf, Σbf, Σbf² and Σcf for each rule's firing f and its class's marks a, b and c."""
    firing = np.empty(_BLOCK, np.float32)
    n_samples = arrays.values.shape[1]
    for origin in range(0, n_samples, _BLOCK):
        n = min(_BLOCK, n_samples - origin)
        for i in range(len(terms)):
            _fire(arrays, terms[i], origin, n, firing)
            k = classes[i]
            first, second, third = marks[0, k, origin:], marks[1, k, origin:], marks[2, k, origin:]
            sum_first = sum_second = sum_squared = sum_third = np.float32(0)
            for row in range(n):
                sum_first += first[row] * firing[row]
                sum_second += second[row] * firing[row]
                sum_squared += second[row] * firing[row] * firing[row]
                sum_third += third[row] * firing[row]
            sums[0, i] += sum_first
            sums[1, i] += sum_second
            sums[2, i] += sum_squared
            sums[3, i] += sum_third
