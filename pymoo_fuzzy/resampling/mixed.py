"""Resample a table of numbers, categories and gaps with any imbalanced-learn sampler."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler

from pymoo_fuzzy.resampling._embedding import Embedding
from pymoo_fuzzy.resampling._running import run, seeded_steps

_FEWEST_AFTER_CLEANING = 10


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
        The label of each class index, for a `sampling_strategy` that names classes.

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

    **A class cleaned away.** A class gets all its real rows back if cleaning leaves it with
    fewer than 10 rows, or with both under half of its rows and fewer than the smallest class
    had. Under-samplers that keep a requested number of rows, such as SBC, are overruled only
    if they keep none.
    """
    steps = seeded_steps(sampler, seed, classes)
    embedding = Embedding(values, y, categorical)
    points, labels = embedding.points, y
    for step in steps:
        points, labels = run(step, points, labels)

    sources = embedding.sources(points, labels)
    real, first_copy = np.unique(sources, return_index=True)
    added = np.ones(len(labels), dtype=bool)
    added[first_copy[real >= 0]] = False

    sizes = np.bincount(y)
    depleted = np.bincount(labels, minlength=len(sizes)) < _fewest_rows(steps, sizes)
    kept = depleted[y]
    kept[real[real >= 0]] = True

    new_values, new_y, synthetic = values[sources[added]], labels[added], sources < 0
    if synthetic.any():
        new_values[synthetic[added]] = embedding.decode(points[synthetic], labels[synthetic])
    return (
        np.vstack([values[kept], new_values]),
        np.concatenate([y[kept], new_y]),
        np.concatenate([weights[kept], np.bincount(y, weights)[new_y] / sizes[new_y]]),
    )


def _fewest_rows(steps: list[Any], sizes: np.ndarray) -> np.ndarray:
    """Return how many rows each class must be left with, or else get its real rows back."""
    if any(isinstance(step, BaseUnderSampler) for step in steps):
        return np.ones_like(sizes)
    return np.maximum(_FEWEST_AFTER_CLEANING, np.minimum(sizes / 2, sizes[sizes > 0].min()))
