"""What the rules so far leave unexplained of one class, and what any rule would make of that."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dtrtri

from pymoo_fuzzy.search._scan_kernel import BASIS, FIRST, LANES, SQUARED, SURPLUS, finish, scan
from pymoo_fuzzy.search.vocabulary import Vocabulary

#: How many earlier rules a candidate is compared with. The basis also holds the intercept.
MAX_COMPARED = LANES - BASIS - 1


class Residuals:
    """Sums over the rows, for given rules or for every way to add a condition to a parent.

    Each method returns four sums on its first axis: first mark × firing, second mark × firing,
    second mark × the square of what earlier rules leave of the firing, and the firing's surplus of
    rows of the class, which is positive if its lift is over 1.

    Parameters
    ----------
    vocabulary : Vocabulary
    k : int
        The class.
    marks : ndarray of shape (2, n_samples)
    firing : ndarray of shape (n_rules, n_samples)
        That of at most `MAX_COMPARED` earlier rules, whose weights will be fitted again.
    weights : ndarray of shape (n_rules,)
        What they add to the class's log-odds: negative for a rule of the other of two classes.
    ridge : float, optional
        That of log-odds. None if the marks are no gradients.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        k: int,
        marks: np.ndarray,
        firing: np.ndarray,
        weights: np.ndarray,
        ridge: float | None,
    ) -> None:
        self._vocabulary, rows = vocabulary, vocabulary.rows
        inputs = np.ones((len(firing) + 1, len(rows.y)), np.float32)
        inputs[1:] = firing
        self._second = marks[1].astype(np.float32)
        weighted = inputs * self._second
        hessian = np.array(weighted @ inputs.T, float)
        self.total = hessian[0, 0] + 1e-12
        diagonal = hessian.ravel()[:: len(hessian) + 1]
        diagonal *= 1 + 1e-5  # more than single precision's error
        diagonal += ridge or 0
        diagonal[0] = self.total
        # Turns the inputs into a basis that is orthonormal under the second mark.
        whitening = np.zeros((LANES, len(inputs)), np.float32)
        whitening[BASIS : BASIS + len(inputs)] = dtrtri(dpotrf(hessian, lower=1)[0], lower=1)[0]
        self._lanes = np.matmul(weighted.T, whitening.T, out=_aligned(1, len(rows.y))[0])
        first = marks[0].astype(np.float32)
        if ridge is not None:
            # What a fit has left of its own gradient is no gain of a new rule.
            unfitted = inputs @ first
            unfitted[1:] -= (ridge * weights).astype(np.float32)
            first -= self._lanes @ (whitening @ unfitted)
        self._lanes[:, FIRST], self._lanes[:, SQUARED] = first, marks[1]
        self._lanes[:, SURPLUS] = rows.surplus(k)
        # What only one rule expresses lies along its column of the whitening. Last comes no rule.
        lengths = np.sqrt((whitening[:, 1:] ** 2).sum(axis=0))
        self._directions = np.zeros((len(inputs), LANES), np.float32)
        self._directions[:-1] = (whitening[:, 1:] / lengths).T
        self._reaches = np.zeros(len(inputs), np.float32)
        self._reaches[:-1] = weights / lengths

    @property
    def removal_losses(self) -> np.ndarray:
        """About how far the deviance would rise without each earlier rule; last, a 0."""
        return self._reaches**2

    def of(self, firing: np.ndarray, replaced: ArrayLike) -> np.ndarray:
        """Return the sums of rules, each in place of an earlier rule, or of none for -1."""
        # One product for each rule, so that its rounding does not depend on the others.
        sums = firing[:, None, :] @ self._lanes
        sums[:, 0, SQUARED] = np.vecdot(np.square(firing), self._second)
        return self._finished(sums, replaced)[:, :, 0]

    def scan(self, parents: np.ndarray, replaced: ArrayLike) -> np.ndarray:
        """Return the sums of each parent's firing × each term: shape (4, n_parents, n_terms)."""
        grid = self._vocabulary.tabulation
        sums = _aligned(len(parents), len(grid.spans))
        at_knots = _aligned(len(parents), int(grid.spans[-1, 1]) + 1)
        sums[:] = at_knots[:] = 0
        for place, parent in enumerate(parents):
            scan(*grid, self._lanes, parent, at_knots[place], sums[place])
        return self._finished(sums, replaced)

    def _finished(self, lanes: np.ndarray, replaced: ArrayLike) -> np.ndarray:
        sums, root = np.empty((4, *lanes.shape[:2]), np.float32), self.total**0.5
        finish(lanes, self._directions, self._reaches, np.asarray(replaced), root, sums)
        return sums


def sums_of_terms(vocabulary: Vocabulary, marks: np.ndarray) -> np.ndarray:
    """Return the four sums of each term alone, before any rule: shape (4, n_terms)."""
    everywhere = np.ones((1, marks.shape[1]), np.float32)
    residuals = Residuals(vocabulary, 0, marks, everywhere[:0], np.empty(0), None)
    return residuals.scan(everywhere, [-1])[:, 0]


def _aligned(n_parents: int, n_items: int) -> np.ndarray:
    """Return empty rows of `LANES` that each fill one cache line, which halves a scan's time."""
    size = n_parents * n_items * LANES
    spare = np.empty(size + LANES, np.float32)
    start = -spare.__array_interface__["data"][0] // spare.itemsize % LANES
    return spare[start : start + size].reshape(n_parents, n_items, LANES)
