"""The least and greatest value of columns, in one pass over the rows."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy._utils.threads import parallel_map, row_chunks


def column_extremes(values: np.ndarray, features: Sequence[int]) -> np.ndarray:
    """Return the least value, the greatest, and 1 if there is a gap: shape (3, n_features)."""
    columns = np.array(features, np.int64)
    if any(not 0 <= feature < values.shape[1] for feature in features):
        raise ValueError(f"The rows have only {values.shape[1]} features.")

    def scan(rows: slice) -> np.ndarray:
        out = np.empty((3, len(columns)))
        _scan(values, rows.start, rows.stop, columns, out)
        return out

    def join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.vstack([np.minimum(first[0], second[0]), np.maximum(first[1:], second[1:])])

    return reduce(join, parallel_map(scan, row_chunks(len(values))))


@kernel()
def _scan(values: np.ndarray, start: int, stop: int, columns: np.ndarray, out: np.ndarray) -> None:
    for j in range(len(columns)):
        low, high, has_gap = np.inf, -np.inf, False
        for x in values[start:stop, columns[j]]:
            low = x if x < low else low
            high = x if x > high else high
            has_gap |= np.isnan(x)
        out[0, j], out[1, j], out[2, j] = low, high, has_gap
