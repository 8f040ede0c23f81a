"""Score every way to add one condition to a rule, in one pass over the rows.

Between two neighbouring corners every term of a feature is a straight line. So a few sums for each
such bin give the sums of all its terms, as histograms give all splits in gradient boosting.
"""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy._utils.threads import parallel_map, shares
from pymoo_fuzzy.problems._scoring_kernels import GAP, Arrays


class Histograms:
    """The training rows of `arrays`, binned at the `knots` of each gene."""

    def __init__(self, arrays: Arrays, knots: list[np.ndarray]) -> None:
        self._arrays = arrays
        # Each gene has a bin from each knot, and one more for its gaps.
        self._knots = np.concatenate([np.append(each, GAP) for each in knots]).astype(np.float32)
        self._offsets = np.cumsum([0, *(len(each) + 1 for each in knots)])
        self._bins = np.empty(arrays.values.T.shape, np.uint32)
        self._fractions = np.empty(arrays.values.T.shape, np.float32)
        _assign_bins(arrays.values, self._knots, self._offsets, self._bins, self._fractions)

    def sums(self, firing: np.ndarray, classes: np.ndarray, marks: np.ndarray) -> np.ndarray:
        """Return Σaf, Σbf and Σbf² for each rule × each term: shape (3, n_rules, n_terms)."""
        if firing.shape != (len(classes), len(self._bins)) or marks.shape[2] != len(self._bins):
            raise ValueError("There must be one class for each rule, and one mark for each row.")
        sums = np.empty((len(classes), 3, len(self._arrays.genes)))

        def scan(share: slice) -> None:
            for rule in range(share.start, share.stop):
                moments = np.zeros((len(self._knots), 8), np.float32)
                first, second = marks[0, classes[rule]], marks[1, classes[rule]]
                _add_moments(self._bins, self._fractions, firing[rule], first, second, moments)
                _sum_terms(self._arrays, self._knots, self._offsets, moments, sums[rule])

        parallel_map(scan, shares(len(classes), 8 * self._bins.size))
        return sums.transpose(1, 0, 2)


@kernel()
def _assign_bins(
    values: np.ndarray,
    knots: np.ndarray,
    offsets: np.ndarray,
    bins: np.ndarray,
    fractions: np.ndarray,
) -> None:
    for gene in range(len(values)):
        first, last = offsets[gene], offsets[gene + 1] - 2
        for row in range(values.shape[1]):
            x, at, size = values[gene, row], first, last - first + 1
            while size > 1:
                half = size // 2
                at += half * (knots[at + half] <= x)
                size -= half
            inside = at < last and x > knots[at]
            bins[row, gene] = last + 1 if x == GAP else at
            fractions[row, gene] = (x - knots[at]) / (knots[at + 1] - knots[at]) if inside else 0


@kernel(fastmath=True)
def _add_moments(
    bins: np.ndarray,
    fractions: np.ndarray,
    firing: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    moments: np.ndarray,
) -> None:
    """Sum af and bf times 1 and u, and bf² times 1, u and u², where u is the place in the bin."""
    for row in range(len(bins)):
        f = firing[row]
        if f <= 0:
            continue
        af, bf, bff = first[row] * f, second[row] * f, second[row] * f * f
        for gene in range(bins.shape[1]):
            at, u = bins[row, gene], fractions[row, gene]
            moments[at, 0] += af
            moments[at, 2] += bf
            moments[at, 4] += bff
            if u > 0:  # never for categories, and seldom for counts
                moments[at, 1] += af * u
                moments[at, 3] += bf * u
                moments[at, 5] += bff * u
                moments[at, 6] += bff * u * u


@kernel(fastmath=True)
def _sum_terms(
    arrays: Arrays, knots: np.ndarray, offsets: np.ndarray, moments: np.ndarray, sums: np.ndarray
) -> None:
    for term in range(len(arrays.genes)):
        shape, gene = arrays.shapes[term], arrays.genes[term]
        gaps, if_gap = offsets[gene + 1] - 1, shape[4]
        sum_first, sum_second = if_gap * moments[gaps, 0], if_gap * moments[gaps, 2]
        sum_squared = if_gap * if_gap * moments[gaps, 4]
        right = -1.0
        for at in range(gaps - 1, offsets[gene] - 1, -1):
            x = knots[at]
            left = max(min((x - shape[0]) * shape[1], (shape[2] - x) * shape[3], 1.0), 0.0)
            slope, right = (right - left if right >= 0 else 0.0), left
            if left > 0 or slope > 0:
                sum_first += left * moments[at, 0] + slope * moments[at, 1]
                sum_second += left * moments[at, 2] + slope * moments[at, 3]
                sum_squared += left * (left * moments[at, 4] + 2 * slope * moments[at, 5])
                sum_squared += slope * slope * moments[at, 6]
        sums[0, term], sums[1, term], sums[2, term] = sum_first, sum_second, sum_squared
