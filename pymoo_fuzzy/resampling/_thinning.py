"""Decide how many rows of a large table a sampler needs to see, and scale its counts to them."""

from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling.base import BaseCleaningSampler
from imblearn.utils import check_sampling_strategy

from pymoo_fuzzy.data.rows import SAMPLE_ROWS
from pymoo_fuzzy.resampling._steps import is_stock
from pymoo_fuzzy.resampling.mixed import MIN_CLEANED_ROWS

# An over-sampler builds on at least this many rows of a class, or on all of them.
_MIN_PARENT_ROWS = 4_000


def thin(steps: list[Any], y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Choose one share of every class to show, and set the first step's strategy to match.

    One share for all keeps the ratios of the classes' densities, on which cleaning and the
    adaptive over-samplers depend. It leaves each class that changes as many rows as search can use.
    Return, by class, the rows to show and how many rows each added row stands for.
    """
    sizes = np.bincount(y)
    if len(y) <= SAMPLE_ROWS or not _can_thin(steps):
        return sizes, np.ones(len(sizes))

    first = steps[0]
    strategy = check_sampling_strategy(first.sampling_strategy, y, first._sampling_type)
    named = np.isin(np.arange(len(sizes)), list(strategy))
    is_cleaner = isinstance(first, BaseCleaningSampler)
    targets = sizes.copy()
    if isinstance(first, BaseOverSampler):
        targets[named] += np.array(list(strategy.values()), dtype=int)
    elif not is_cleaner:
        targets[named] = list(strategy.values())
    grows = targets > sizes
    changes = (named if is_cleaner else targets != sizes) | (len(steps) > 1)

    share = SAMPLE_ROWS / max(targets[changes].min(initial=targets.max()), SAMPLE_ROWS)
    n_parents = np.where(grows, np.minimum(sizes, _MIN_PARENT_ROWS), 0)
    if type(first) not in (SMOTE, RandomOverSampler):  # Those two ignore the other classes.
        share = max(share, (n_parents / sizes).max())
    n_shown = np.maximum(np.ceil(share * sizes).astype(int), n_parents)
    n_shown = np.maximum(n_shown, np.minimum(sizes, MIN_CLEANED_ROWS))
    if is_cleaner:
        first.sampling_strategy = list(strategy)
        return n_shown, sizes / n_shown

    scaled = np.ceil(share * targets).astype(int)
    scaled = np.where(grows, np.maximum(scaled, n_shown + 1), scaled)
    first.sampling_strategy = {int(k): int(scaled[k]) for k in np.flatnonzero(targets != sizes)}
    added_scale = sizes / n_shown
    added_scale[grows] = (targets - sizes)[grows] / (scaled - n_shown)[grows]
    return n_shown, added_scale


def _can_thin(steps: list[Any]) -> bool:
    """Whether we know what the steps do, and only the first of them asks for numbers of rows."""
    return (
        len(steps) > 0
        and all(map(is_stock, steps))
        and all(isinstance(step, BaseCleaningSampler) for step in steps[1:])
    )
