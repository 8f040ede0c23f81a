"""Safe-Level-SMOTE, by Bunkhumpornpat, Sinapiromsaran and Lursinsap."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from imblearn.over_sampling.base import BaseOverSampler
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval


class SafeLevelSMOTE(BaseOverSampler):
    """Over-sample like SMOTE, but nearer to the safer of the two parent rows.

    A row's safe level is the number of rows of its own class among its nearest neighbours.
    A new row lies between a row p and a neighbour n of the same class, at p + gap·(n − p).
    With r the safe level of p over that of n, each feature draws its gap from [0, 1/r] if
    r ≥ 1, and from [1 − r, 1] otherwise. Two rows of level 0 are never paired, so a class
    with no safe row at all gains no rows.

    Parameters
    ----------
    sampling_strategy : float, str, dict or callable, default="auto"
        How many rows each class should reach, as for imbalanced-learn's over-samplers.
        By default every class grows to the size of the largest.
    random_state : int, RandomState or None, default=None
        Seeds the choice of pairs and gaps.
    k_neighbors : int, default=5
        The neighbours that count toward a safe level, and that a row may be paired with.
        Fewer are used where there are fewer.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of rows to add to each class.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [5.0], [6.0], [7.0], [8.0]], [1, 1, 0, 0, 0, 0]
    >>> SafeLevelSMOTE(random_state=0).fit_resample(X, y)[1]
    [1, 1, 0, 0, 0, 0, 1, 1]
    """

    _parameter_constraints: ClassVar[dict] = {
        **BaseOverSampler._parameter_constraints,
        "k_neighbors": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, k_neighbors: int = 5
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.k_neighbors = k_neighbors

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        rng = check_random_state(self.random_state)
        blocks, labels = [X], [y]
        for label, n_new in self.sampling_strategy_.items():
            members = np.flatnonzero(y == label)
            if n_new == 0 or len(members) < 2:
                continue
            levels = (y[_neighbours(X, members, self.k_neighbors)] == label).sum(axis=1)
            if levels.any():
                rows = X[members].toarray() if sparse.issparse(X) else X[members]
                blocks.append(self._new_rows(rows, levels, n_new, rng).astype(X.dtype))
                labels.append(np.full(n_new, label, dtype=y.dtype))
        if sparse.issparse(X):
            return sparse.vstack([type(X)(b) for b in blocks], X.format), np.concatenate(labels)
        return np.vstack(blocks), np.concatenate(labels)

    def _new_rows(
        self, rows: np.ndarray, levels: np.ndarray, n_new: int, rng: np.random.RandomState
    ) -> np.ndarray:
        partners = _neighbours(rows, np.arange(len(rows)), self.k_neighbors)
        pairs = np.argwhere(levels[:, None] + levels[partners] > 0)
        start, rank = pairs[rng.randint(len(pairs), size=n_new)].T
        end = partners[start, rank]
        safer = np.maximum(levels[start], levels[end])
        low, high = 1 - levels[start] / safer, levels[end] / safer
        gaps = rng.uniform(low[:, None], high[:, None], size=(n_new, rows.shape[1]))
        return rows[start] + gaps * np.subtract(rows[end], rows[start], dtype=float)


def _neighbours(X: Any, rows: np.ndarray, k: int) -> np.ndarray:
    """Return the indices of up to `k` nearest other rows, for each of `rows`."""
    search = NearestNeighbors(n_neighbors=min(k + 1, X.shape[0])).fit(X)
    found = search.kneighbors(X[rows], return_distance=False)
    # Among equal rows, a row need not come first in its own list, or be in it at all.
    itself_last = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last[:, :-1], axis=1)
