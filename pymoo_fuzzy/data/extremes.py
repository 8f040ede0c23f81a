"""The least and greatest value of columns, in one pass over the rows."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy._utils.threads import parallel_map, row_chunks


def column_extremes(values: np.ndarray, features: Sequence[int]) -> np.ndarray:
    """Return the least value, the greatest, and 1 if there is a gap: shape (3, n_features)."""
    (flat, strides), columns = _flatten(values), np.array(features, np.int64)
    if len(columns) and columns.view(np.uint64).max() >= values.shape[1]:
        raise ValueError(f"The rows have only {values.shape[1]} features.")

    def scan(rows: slice) -> np.ndarray:
        out = np.empty((3, len(columns)))
        _scan(flat, *strides, rows.start, rows.stop, columns, out)
        return out

    def join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.vstack([np.minimum(first[0], second[0]), np.maximum(first[1:], second[1:])])

    return reduce(join, parallel_map(scan, row_chunks(len(values))))


def _flatten(values: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
    """Return a matrix as a vector and its strides, so that kernels compile for one layout only."""
    values = np.asarray(values, float)
    if not values.flags.forc:
        values = np.ascontiguousarray(values)
    flat = values.ravel("K")
    flat.flags.writeable = False
    return flat, (values.shape[1], 1) if values.flags.c_contiguous else (1, len(values))


@kernel()
def _scan(
    flat: np.ndarray,
    row_stride: int,
    column_stride: int,
    start: int,
    stop: int,
    columns: np.ndarray,
    out: np.ndarray,
) -> None:
    for j in range(len(columns)):
        low, high, has_gap = np.inf, -np.inf, False
        for row in range(start, stop):
            x = flat[np.uint64(row * row_stride + columns[j] * column_stride)]
            low, high = x if x < low else low, x if x > high else high
            has_gap |= x != x
        out[0, j], out[1, j], out[2, j] = low, high, has_gap
