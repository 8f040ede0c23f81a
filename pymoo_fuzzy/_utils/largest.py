"""The few largest entries of each column, without sorting the columns."""

import numpy as np

from pymoo_fuzzy._utils.compile import kernel


def largest_positive(matrix: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and the sizes of each column's `n` largest positive entries, or -1 and NaN.

    Both have the shape (n, n_columns). Of equal entries, the first comes first.
    """
    places, sizes = np.full((n, matrix.shape[1]), -1, np.int32), np.zeros((n, matrix.shape[1]))
    _insert(np.ascontiguousarray(matrix, float), places, sizes)
    sizes[places < 0] = np.nan
    return places, sizes


@kernel()
def _insert(matrix: np.ndarray, places: np.ndarray, sizes: np.ndarray) -> None:
    for column in range(matrix.shape[1]):
        for row in range(len(matrix)):
            size, rank = matrix[row, column], min(len(sizes), row + 1) - 1
            if not size > sizes[rank, column]:
                continue
            while rank > 0 and size > sizes[rank - 1, column]:
                sizes[rank, column] = sizes[rank - 1, column]
                places[rank, column] = places[rank - 1, column]
                rank -= 1
            sizes[rank, column], places[rank, column] = size, row
