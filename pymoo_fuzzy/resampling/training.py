"""Resample a training set."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.resampling.mixed import resample

_MAX_REPEATED_ROWS = 20_000


def resampled(real: TrainingSet, sampler: Any, rng: np.random.Generator) -> TrainingSet:
    """Return the rows to learn from: the real ones, or what the sampler makes of them."""
    if sampler is None:
        return real
    # Samplers count rows, so merged rows are repeated again, as far as that stays small.
    unit = max(real.counts.sum() / _MAX_REPEATED_ROWS, 1)
    repeats = np.maximum(np.rint(real.counts / unit), 1).astype(np.int64)
    rows = np.repeat(np.arange(len(repeats)), repeats)
    values, y, counts = resample(
        sampler,
        values=real.values[rows],
        y=real.y[rows],
        weights=(real.counts / repeats)[rows],
        categorical=np.array([isinstance(p, CategoricalPartition) for p in real.partitions]),
        seed=int(rng.integers(2**31)),
        classes=real.classes.tolist(),
    )
    if isinstance(real.class_weight, Mapping):
        # Costs are for real rows, so the sampler's balancing must not come on top of them.
        counts = counts * (real.class_sizes / np.bincount(y, counts))[y]
    return replace(real, values=values, y=y, counts=counts)
