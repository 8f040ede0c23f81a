"""Run one sampler on classes that may be tiny, huge or far apart."""

import math
from collections import Counter
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling import (
    ClusterCentroids,
    CondensedNearestNeighbour,
    NearMiss,
    OneSidedSelection,
)
from imblearn.under_sampling.base import BaseCleaningSampler
from imblearn.utils import check_sampling_strategy
from sklearn.base import clone

from pymoo_fuzzy.resampling._steps import is_stock

# imbalanced-learn raises plain errors both for a bad parameter and for data that an
# over-sampler has nothing to say about. Only the message tells them apart.
_UNSUITED_DATA = (
    "ADASYN is not suited",
    "No samples will be generated",
    "SVM-SMOTE is not adapted",
    "No clusters found with sufficient samples",
    "should be >= n_clusters",
    "cannot convert float NaN to integer",
)
# Their `n_neighbors` are searched within one class, where other samplers search all rows.
_SEARCH_ONE_CLASS = (ADASYN, CondensedNearestNeighbour, NearMiss, OneSidedSelection)
# Cleaning compares every pair of rows, so it takes this many rows at a time.
_MAX_BLOCK_ROWS = 4_000
# At these widths scikit-learn searches with a k-d tree, though brute force is several times faster.
_SLOW_WIDTHS = range(8, 16)


def run(
    sampler: Any, X: np.ndarray, y: np.ndarray, classes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Resample with one of `seeded_steps`. Here and in the result, `y` indexes `classes`."""
    # A lone row needs a neighbour, but k-means would warn that it cannot split the pair.
    lone = (np.bincount(y)[y] == 1) & (not isinstance(sampler, ClusterCentroids))
    X, y = np.vstack([X, X[lone]]), np.concatenate([y, y[lone]])
    if is_stock(sampler):
        if isinstance(sampler, BaseCleaningSampler):
            return _clean_in_blocks(sampler, X, y)
        return _fit_resample(sampler, X, y)

    X, labels = _fit_resample(sampler, X, classes[y])
    y = pd.Index(classes).get_indexer(labels)
    if (y < 0).any():
        raise ValueError(
            f"The sampler returned the class {labels[y.argmin()]}, "
            f"but the classes are {classes.tolist()}."
        )
    return X, y


def _fit_resample(sampler: Any, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Call the sampler; SMOTE fills in where an over-sampler adds nothing."""
    _lower_neighbour_counts(sampler, y)
    if not isinstance(sampler, BaseOverSampler):
        return sampler.fit_resample(X, y)

    sizes = Counter(y.tolist())
    try:
        # KMeansSMOTE divides 0 by 0 on a class of equal rows, and then raises.
        with np.errstate(invalid="ignore"):
            X, y = sampler.fit_resample(X, y)
    except (RuntimeError, ValueError) as error:
        if not any(phrase in str(error) for phrase in _UNSUITED_DATA):
            raise
    targets = {
        label: sizes[label] + n_new
        for label, n_new in sampler.sampling_strategy_.items()
        if n_new and np.count_nonzero(y == label) == sizes[label]
    }
    if not targets:
        return X, y
    smote = SMOTE(sampling_strategy=targets, random_state=getattr(sampler, "random_state", 0))
    _lower_neighbour_counts(smote, y)
    return smote.fit_resample(X, y)


def _clean_in_blocks(cleaner: Any, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Clean random blocks of rows, in each of which the classes keep their relative densities."""
    cleaned_classes = check_sampling_strategy(cleaner.sampling_strategy, y, "clean-sampling")
    n_blocks = math.ceil(len(y) / _MAX_BLOCK_ROWS)
    by_class = np.lexsort((np.random.default_rng(0).random(len(y)), y))
    padding = _SLOW_WIDTHS.stop - X.shape[1] if X.shape[1] in _SLOW_WIDTHS else 0
    kept = []
    for block in range(n_blocks):
        rows = np.sort(by_class[block::n_blocks])
        present, sizes = np.unique(y[rows], return_counts=True)
        if len(present) > 1:
            if n_blocks > 1 and isinstance(cleaner, CondensedNearestNeighbour | OneSidedSelection):
                # They condense against the block's smallest class, and would wipe that one out.
                present = present[sizes > sizes.min()]
            targets = [label for label in cleaned_classes if label in present]
            copy = clone(cleaner).set_params(sampling_strategy=targets)
            _fit_resample(copy, np.pad(X[rows], [(0, 0), (0, padding)]), y[rows])
            rows = rows[copy.sample_indices_]
        kept.append(rows)
    rows = np.concatenate(kept)
    return X[rows], y[rows]


def _lower_neighbour_counts(sampler: Any, y: np.ndarray) -> None:
    in_class, in_all = max(min(Counter(y.tolist()).values()) - 1, 1), len(y) - 1
    limits = {
        "k_neighbors": in_class,
        "m_neighbors": in_all,
        "n_neighbors": in_class if isinstance(sampler, _SEARCH_ONE_CLASS) else in_all,
        "n_neighbors_ver3": in_class,
        "cv": in_class + 1,
    }
    for name, value in sampler.get_params(deep=False).items():
        if hasattr(value, "fit_resample"):
            _lower_neighbour_counts(value, y)
        elif name in limits and isinstance(value, Integral):
            setattr(sampler, name, min(int(value), limits[name]))
        elif name in limits and hasattr(value, "n_neighbors"):
            # A neighbour search that is passed as an object counts the row itself.
            value.n_neighbors = min(value.n_neighbors, limits[name] + 1)
