"""Resample a table of numbers, categories and gaps with any imbalanced-learn sampler."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from imblearn.under_sampling.base import BaseCleaningSampler, BaseUnderSampler

from pymoo_fuzzy.resampling._embedding import Embedding
from pymoo_fuzzy.resampling._running import run
from pymoo_fuzzy.resampling._steps import seeded_steps

MIN_CLEANED_ROWS = 10


def resample(
    sampler: Any,
    values: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    categorical: np.ndarray,
    seed: int | None,
    classes: Sequence[Any] = (),
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Balance an encoded training set.

    Parameters
    ----------
    sampler : imbalanced-learn sampler, or a pipeline of samplers
        Never changed.
    values : ndarray of shape (n_rows, n_features)
        Floats, with NaN for a gap and integer codes for categories.
    y : ndarray of shape (n_rows,)
        Class indices.
    weights : ndarray of shape (n_rows,)
        Positive row weights. The sampler counts rows, and does not see them.
    categorical : ndarray of bool, of shape (n_features,)
        Which columns hold categories.
    seed : int or None
        Seeds every `random_state` in the sampler that is None, nested ones included.
    classes : sequence, optional
        The label of each class index, which is what a `sampling_strategy` of any form, or a
        sampler of your own, sees.

    Returns
    -------
    values, y, weights : ndarray
        The real rows that were kept, unchanged and in their order, then the added rows.
        An added row, even a copy, has the mean weight of its class. Every class is present.

    Notes
    -----
    **Distances.** A number is measured from its median, in units of the 90th percentile of
    its nonzero deviations, and logarithmically beyond five such units. Two categories lie
    one unit apart (on average, where a column has more than 16). A gap is a category of its
    own; in a numeric column it lies one unit from the median.

    **Synthetic rows.** Numbers are the sampler's, held within the range of their column.
    Categories come from the nearest real row of the class. So does the number, or the gap,
    wherever a parent row had a gap. This does the job of SMOTENC and SMOTEN, so those two
    run as SMOTE with their settings.

    **Small classes.** A class of one row has that row repeated first, except for
    ClusterCentroids. Neighbour counts are lowered to what the smallest class, or the table,
    can supply.

    **An over-sampler that adds nothing.** Where ADASYN, Borderline-SMOTE or another
    over-sampler finds no row of a class to build on, or refuses the data for that reason,
    SMOTE adds the rows that were asked for.

    **Cleaning many rows.** Tomek links, ENN and the other cleaning methods compare every pair of
    rows. Above 4,000 rows they run on random blocks of at most that size, each with the table's
    class shares.

    **A class cleaned away.** A class gets all its real rows back if cleaning leaves it with
    fewer than 10 rows, or with both under half of its rows and fewer than the smallest class
    had. Under-samplers that keep a requested number of rows, such as SBC, and functions of
    your own are overruled only if they keep none.
    """
    labels = np.asarray(classes) if len(classes) else np.arange(y.max() + 1)
    steps = seeded_steps(sampler, seed, labels)
    kept, added_values, added_y = apply_steps(steps, values, y, categorical, labels)
    added_weights = np.bincount(y, weights)[added_y] / np.bincount(y)[added_y]
    return (
        np.vstack([values[kept], added_values]),
        np.concatenate([y[kept], added_y]),
        np.concatenate([weights[kept], added_weights]),
    )


def apply_steps(
    steps: list[Any],
    values: np.ndarray,
    y: np.ndarray,
    categorical: np.ndarray,
    classes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Run `seeded_steps`; return a mask of the kept rows, the added rows and their classes."""
    embedding = Embedding(values, y, categorical)
    points, labels = embedding.points, y
    for step in steps:
        points, labels = run(step, points, labels, classes)

    sources = embedding.sources(points, labels)
    real, first_copy = np.unique(sources, return_index=True)
    added = np.ones(len(labels), dtype=bool)
    added[first_copy[real >= 0]] = False

    sizes = np.bincount(y)
    depleted = np.bincount(labels, minlength=len(sizes)) < _min_rows(steps, sizes)
    kept = depleted[y]
    kept[real[real >= 0]] = True

    added_values, synthetic = values[sources[added]], sources < 0
    if synthetic.any():
        added_values[synthetic[added]] = embedding.decode(points[synthetic], labels[synthetic])
    return kept, added_values, labels[added]


def _min_rows(steps: list[Any], sizes: np.ndarray) -> np.ndarray:
    """Return how many rows each class must be left with, or else get its real rows back."""
    cleans = any(isinstance(step, BaseCleaningSampler) for step in steps)
    if not cleans or any(isinstance(step, BaseUnderSampler) for step in steps):
        return np.ones_like(sizes)
    return np.maximum(MIN_CLEANED_ROWS, np.minimum(sizes / 2, sizes[sizes > 0].min()))
