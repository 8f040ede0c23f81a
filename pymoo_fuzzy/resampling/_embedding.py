"""A mixed table as points that samplers can measure distances between, and the way back."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

# A categorical feature takes at most this many coordinates, however many categories it has.
_MAX_WIDTH = 16
# Further than this many scales from the median, a number counts by its logarithm.
_LINEAR_RANGE = 5
# Rounding to this step makes tied distances fall the same way in any unit.
_RESOLUTION = 2.0**-24
# The last coordinate is the row's number times this: exact, yet too small to be a distance.
_TAG = 2.0**-200


class Embedding:
    """Finite, unit-free coordinates for the rows of a table.

    Two ordinary values of a number lie about 1 apart. So do two categories, and a gap and
    a value. `points` holds the coordinates, one row for each row of the table.
    """

    def __init__(self, values: np.ndarray, y: np.ndarray, categorical: np.ndarray) -> None:
        self._values, self._y = values, y
        self._missing = np.isnan(values)
        self._numeric = np.flatnonzero(~categorical & ~self._missing.all(axis=0))
        self._gappy = self._numeric[self._missing[:, self._numeric].any(axis=0)]
        self._categorical = np.flatnonzero(categorical)
        self.points = np.column_stack(
            [
                *(_scale(values[:, feature]) for feature in self._numeric),
                self._missing[:, self._gappy],
                *(_spread_out(values[:, feature]) for feature in self._categorical),
                np.arange(len(values)) * _TAG,
            ]
        )

    def sources(self, points: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return the table row that each point is an exact copy of, or −1."""
        rows = np.clip(points[:, -1] / _TAG, 0, len(self.points) - 1).astype(np.intp)
        is_copy = (points == self.points[rows]).all(axis=1) & (y == self._y[rows])
        return np.where(is_copy, rows, -1)

    def decode(self, points: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Turn synthetic points of the classes `y` into table rows."""
        rows = np.full((len(points), self._values.shape[1]), np.nan)
        for axis, feature in enumerate(self._numeric):
            known = ~self._missing[:, feature]
            # Scaling keeps order, so the sorted real values tabulate its inverse.
            table = np.sort(self.points[known, axis]), np.sort(self._values[known, feature])
            rows[:, feature] = np.interp(points[:, axis], *table)

        borrowed = np.zeros(rows.shape, dtype=bool)
        borrowed[:, self._categorical] = True
        gap_shares = points[:, len(self._numeric) :][:, : len(self._gappy)]
        borrowed[:, self._gappy] = np.abs(gap_shares) > 1e-12
        needs_donor = borrowed.any(axis=1)
        for label in np.unique(y[needs_donor]):
            new, real = needs_donor & (y == label), np.flatnonzero(self._y == label)
            search = NearestNeighbors(n_neighbors=1).fit(self.points[real])
            donors = real[search.kneighbors(points[new], return_distance=False)[:, 0]]
            rows[new] = np.where(borrowed[new], self._values[donors], rows[new])
        return rows


def _scale(column: np.ndarray) -> np.ndarray:
    """Centre on the median, which is also where gaps go, and scale by a large usual deviation."""
    known = np.sort(column[~np.isnan(column)])
    deviation = np.where(np.isnan(column), 0, column - known[len(known) // 2])
    size = np.abs(deviation)
    # Without the zeros, a column that is mostly one value still has a scale.
    nonzero = np.sort(size[size > 0])
    if len(nonzero) == 0:
        return deviation
    scale = nonzero[int(0.9 * (len(nonzero) - 1))]
    limit = _LINEAR_RANGE * scale
    scaled = np.minimum(size, limit) / scale + (np.log(np.maximum(size, limit)) - np.log(limit))
    return np.sign(deviation) * np.round(scaled / _RESOLUTION) * _RESOLUTION


def _spread_out(codes: np.ndarray) -> np.ndarray:
    """Give each category, and the gap, a position at a distance of 1 from the others."""
    categories, index = np.unique(codes, return_inverse=True)
    if len(categories) <= _MAX_WIDTH:
        directions = np.eye(len(categories))
    else:
        # Random directions are nearly at right angles, at a fraction of one-hot's memory.
        directions = np.random.default_rng(0).normal(size=(len(categories), _MAX_WIDTH))
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    return directions[index] * np.sqrt(0.5)
