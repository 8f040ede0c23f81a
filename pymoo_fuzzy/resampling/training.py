"""Resample a training set, in a time that hardly grows with its rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.resampling._steps import seeded_steps
from pymoo_fuzzy.resampling._thinning import thin
from pymoo_fuzzy.resampling.mixed import apply_steps

_MAX_REPEATED_ROWS = 1_000_000


def resampled(real: TrainingSet, sampler: Any, rng: np.random.Generator) -> TrainingSet:
    """Return the rows to learn from: the real ones, or what the sampler makes of them.

    On a large table the sampler sees a random share of the rows, and its result is weighted up
    to the class sizes that it would have reached on all of them.
    """
    if sampler is None:
        return real
    steps = seeded_steps(sampler, int(rng.integers(2**31)), real.classes)
    rows, counts = _repeated_rows(real.counts)
    y = real.y[rows]
    sizes = np.bincount(y)
    n_shown, added_scale = thin(steps, y)
    shown = _draw(y, n_shown, rng)

    categorical = np.array([not partition.numeric for partition in real.partitions])
    categorical[list(real.excluded)] = True  # a group's code must be copied, never blended
    seen = real.values[rows[shown]]
    is_kept, added_values, added_y = apply_steps(steps, seen, y[shown], categorical, real.classes)

    # A class that lost no row keeps its unseen rows too. In the others, the seen stand for all.
    kept = shown[is_kept]
    is_whole = np.bincount(y[kept], minlength=len(sizes)) == n_shown
    survivors = np.bincount(rows[kept], (counts * (sizes / n_shown)[y])[kept], len(real.y))
    real_counts = np.where(is_whole[real.y], real.counts, survivors)
    added_counts = (added_scale * real.class_sizes / sizes)[added_y]

    remains = slice(None) if real_counts.all() else real_counts > 0  # A slice saves a copy.
    values = np.vstack([real.values[remains], added_values])
    y = np.concatenate([real.y[remains], added_y])
    counts = np.concatenate([real_counts[remains], added_counts])
    if isinstance(real.class_weight, Mapping):
        # Costs are for real rows, so the sampler's balancing must not come on top of them.
        counts = counts * (real.class_sizes / np.bincount(y, counts))[y]
    # New rows are no new evidence: each class is worth what its real rows are.
    units = (np.bincount(y, counts) / real.effective_sizes)[y]
    return replace(real, values=values, y=y, counts=counts, units=units, source=real)


def _repeated_rows(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Repeat each row by its count, since samplers count rows; return indices and their counts."""
    unit = max(counts.sum() / _MAX_REPEATED_ROWS, 1)
    repeats = np.maximum(np.rint(counts / unit), 1).astype(np.int64)
    return np.repeat(np.arange(len(counts)), repeats), np.repeat(counts / repeats, repeats)


def _draw(y: np.ndarray, n_rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return the sorted positions of `n_rows[k]` random rows of each class k."""
    if n_rows.sum() == len(y):
        return np.arange(len(y))
    drawn = [rng.choice(np.flatnonzero(y == k), n, replace=False) for k, n in enumerate(n_rows)]
    return np.sort(np.concatenate(drawn))
