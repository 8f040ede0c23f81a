"""The compiled loops that decode and score candidate rules."""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel

_BLOCK = 2048


@kernel()
def decode(
    X: np.ndarray, offsets: np.ndarray, n_classes: int, terms: np.ndarray, classes: np.ndarray
) -> None:
    """Turn any real vectors into terms, in increasing order and padded with -1, and classes.

    Genes are rounded and clipped. Past the cap, those furthest from a whole number go, which
    leaves a swarm some say in the matter. A vector with no condition means the first term.
    """
    n_genes, cap = len(offsets) - 1, terms.shape[1]
    errors = np.empty(cap + 1)
    found = np.empty(cap + 1, np.int64)
    for i in range(len(X)):
        n = 0
        for gene in range(n_genes):
            if not X[i, gene] >= 0.5:
                continue
            value = min(X[i, gene], float(offsets[gene + 1] - offsets[gene]))
            found[n] = offsets[gene] + int(value + 0.5) - 1
            errors[n] = abs(X[i, gene] - int(value + 0.5))
            n += 1
            if n > cap:
                worst = 0
                for j in range(n):
                    worst = j if errors[j] >= errors[worst] else worst
                n -= 1
                for j in range(worst, n):
                    found[j], errors[j] = found[j + 1], errors[j + 1]
        for j in range(cap):
            terms[i, j] = found[j] if j < n else -1
        if n == 0:
            terms[i, 0] = 0
        classes[i] = int(min(X[i, n_genes], n_classes - 1.0) + 0.5) if X[i, n_genes] > 0 else 0


@kernel(fastmath=True)
def score(
    positions: np.ndarray,
    genes: np.ndarray,
    spans: np.ndarray,
    terms: np.ndarray,
    classes: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    taken: np.ndarray,
    minimum: bool,
    sums: np.ndarray,
) -> None:
    """Add up `first × f`, `second × f` and `second × f²` for each candidate's firing `f`.

    Rows are held as positions among the labels, where every term is a trapezoid with slopes of
    1, so no rows × terms matrix is needed. A candidate that is `taken` keeps sums of 0.
    """
    zero, one = np.float32(0), np.float32(1)
    firing = np.empty(_BLOCK, np.float32)
    for i in range(len(terms)):
        is_new = True
        for other in range(len(taken)):
            same = True
            for j in range(taken.shape[1]):
                same &= taken[other, j] == (terms[i, j] if j < terms.shape[1] else -1)
            is_new &= not same
        for origin in range(0, positions.shape[1] if is_new else 0, _BLOCK):
            n = min(_BLOCK, positions.shape[1] - origin)
            for j in range(terms.shape[1]):
                term = terms[i, j]
                if term < 0:
                    break
                x, start, end = positions[genes[term], origin:], spans[term, 0], spans[term, 1]
                for row in range(n):
                    degree = max(min(x[row] - start, end - x[row], one), zero)
                    so_far = firing[row] if j else one
                    firing[row] = min(so_far, degree) if minimum else so_far * degree
            a, b = first[classes[i], origin:], second[classes[i], origin:]
            af, bf, bff = zero, zero, zero
            for row in range(n):
                af += a[row] * firing[row]
                bf += b[row] * firing[row]
                bff += b[row] * firing[row] * firing[row]
            sums[0, i] += af
            sums[1, i] += bf
            sums[2, i] += bff
