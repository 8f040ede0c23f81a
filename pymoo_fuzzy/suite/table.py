"""A suite problem's rows and conditions, and the rules that they support.

Nothing here reads a default of the learners, so that those may change.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.firing import fire
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Trapezoidal

# Firings are summed as whole numbers, whose sum is the same in any order and on any processor.
_FIRING_STEPS = 2**20
# A candidate rule is the best of so many random ones.
_DRAWS_PER_CANDIDATE = 40


class Rows(NamedTuple):
    """Features × rows from 0 to 1, classes × rows of 0 or 1, and conditions × rows of degrees."""

    columns: np.ndarray
    members: np.ndarray
    degrees: np.ndarray


class Table:
    """Even rows for training, odd ones held out, and evenly spaced triangles on each feature.

    `n_labels` has the number of triangles in each partition of a feature.
    """

    def __init__(self, X: np.ndarray, y: np.ndarray, n_labels: Sequence[int] = (2, 3)) -> None:
        ordered, n_outliers = np.sort(X[::2], axis=0), len(X[::2]) // 20
        low, high = ordered[n_outliers], ordered[-1 - n_outliers]
        varies = high > low
        self._columns = ((X - low)[:, varies] / (high - low)[varies]).clip(0, 1).T
        self._members = (y == np.unique(y)[:, None]).astype(float)
        triangles = [
            Trapezoidal.between((peak - 1) / (n - 1), peak / (n - 1), (peak + 1) / (n - 1))
            for n in n_labels
            for peak in range(n)
        ]
        self.shapes = triangles * len(self._columns)
        self.features = np.arange(len(self._columns)).repeat(len(triangles))
        self.training, self.held_out = self._rows(slice(0, None, 2)), self._rows(slice(1, None, 2))

    def supports(self, rules: np.ndarray) -> np.ndarray:
        """Return rules × classes of mean firing on the training rows."""
        firing, members = fire(self.training.degrees, rules, "product"), self.training.members
        firing *= _FIRING_STEPS
        return np.rint(firing, out=firing) @ members.T / (members.sum(axis=1) * _FIRING_STEPS)

    def consequents(self, rules: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each rule's class, and as its weight that class's lead over the next one."""
        supports = self.supports(rules)
        second, best = np.sort(supports, axis=1).T[-2:]
        return supports.argmax(axis=1), (best - second) / np.maximum(best + second, 1e-12)

    def candidates(self, count: int) -> np.ndarray:
        """Return distinct rules of up to three conditions, for each class in turn."""
        rng, n_draws = np.random.RandomState(0), count * _DRAWS_PER_CANDIDATE
        drawn = rng.randint(len(self.shapes), size=(4 * n_draws, 3), dtype=np.int64)
        drawn[np.arange(3) > np.arange(len(drawn))[:, None] % 3] = -1
        distinct = np.unique(-np.sort(-drawn, axis=1), axis=0)
        groups = rng.permutation(distinct)[:n_draws].reshape(count, -1, 3)
        chosen = []
        for place, rules in enumerate(groups):
            supports = self.supports(rules)
            own = place % supports.shape[1]
            leads = supports[:, own] - 2 * np.delete(supports, own, axis=1).max(axis=1)
            chosen.append(rules[leads.argmax()])
        return np.array(chosen)

    def _rows(self, part: slice) -> Rows:
        columns = self._columns[:, part].copy()
        degrees = np.empty((len(self.shapes), 1, columns.shape[1]))
        Trapezoidal.fill(self.shapes, columns, self.features, None, degrees)
        return Rows(columns, self._members[:, part].copy(), degrees[:, 0])
