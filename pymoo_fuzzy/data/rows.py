"""Merge equal rows, and draw a sample that stands for many."""

import numpy as np

# Search and tuning use at most this many rows, which fit the processor's cache.
SAMPLE_ROWS = 16_000


def equal_rows(values: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return `distinct_rows`, sorted, so that neither their order nor repeats change a model."""
    keys = np.column_stack([y, values + 0.0])  # adding 0 makes -0 and 0 the same
    keys[np.isnan(keys)] = np.inf  # NaN has many bit patterns
    return distinct_rows(keys)


def distinct_rows(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return where each distinct row first occurs, and each row's index among those."""
    # Each row as one string of bytes sorts many times as fast as `np.unique(axis=0)`. Big-endian
    # bytes keep the order the same in any unit.
    ordered = np.array(matrix, matrix.dtype.newbyteorder(">"), order="C")
    rows = ordered.view(f"V{ordered.itemsize * ordered.shape[1]}").ravel()
    return np.unique(rows, return_index=True, return_inverse=True)[1:]


def sample_rows(y: np.ndarray, counts: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return up to `SAMPLE_ROWS` rows, with equal room for each class, and their counts."""
    if len(y) <= SAMPLE_ROWS:
        return np.arange(len(y)), counts
    rng, class_sizes = np.random.default_rng(seed), np.bincount(y)
    room, drawn, drawn_counts = SAMPLE_ROWS, [], []
    for n_done, k in enumerate(np.argsort(class_sizes, kind="stable")):
        rows, quota = np.flatnonzero(y == k), room // (len(class_sizes) - n_done)
        row_counts = counts[rows]
        if len(rows) > quota:
            # Evenly spaced in weight, so that a heavy row cannot be missed.
            mass = row_counts.cumsum()
            marks = (np.arange(quota) + rng.random(quota)) * (mass[-1] / quota)
            places, hits = np.unique(mass[:-1].searchsorted(marks), return_counts=True)
            rows, row_counts = rows[places], hits * (mass[-1] / quota)
        room -= len(rows)
        drawn.append(rows)
        drawn_counts.append(row_counts)
    return np.concatenate(drawn), np.concatenate(drawn_counts)
