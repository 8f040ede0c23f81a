"""Run a private copy of a user's sampler on classes that may be tiny or far apart."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import ADASYN, SMOTE, SMOTEN, SMOTENC
from imblearn.over_sampling.base import BaseOverSampler
from imblearn.under_sampling import (
    ClusterCentroids,
    CondensedNearestNeighbour,
    NearMiss,
    OneSidedSelection,
)
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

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


def seeded_steps(sampler: Any, seed: int | None, classes: Sequence[Any]) -> list[Any]:
    """Return a seeded copy of the sampler, or of each sampler in a pipeline."""
    rng = np.random.default_rng(seed)
    steps = [_for_embedded_rows(clone(step)) for step in _steps(sampler)]
    for step in steps:
        for name, value in step.get_params().items():
            if name.rpartition("__")[2] == "random_state" and value is None:
                step.set_params(**{name: int(rng.integers(2**31))})
            elif name.endswith("sampling_strategy") and classes and isinstance(value, dict | list):
                step.set_params(**{name: _by_index(value, classes)})
    return steps


def _by_index(strategy: dict[Any, int] | list[Any], classes: Sequence[Any]) -> Any:
    if unknown := [label for label in strategy if label not in classes]:
        raise ValueError(f"sampling_strategy names {unknown}, but the classes are {classes}.")
    indices = [classes.index(label) for label in strategy]
    return (
        indices
        if isinstance(strategy, list)
        else dict(zip(indices, strategy.values(), strict=True))
    )


def run(sampler: Any, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Resample with one of `seeded_steps`; SMOTE fills in where an over-sampler adds nothing."""
    # A lone row needs a neighbour, but k-means would warn that it cannot split the pair.
    lone = (np.bincount(y)[y] == 1) & (not isinstance(sampler, ClusterCentroids))
    X, y = np.vstack([X, X[lone]]), np.concatenate([y, y[lone]])
    sizes = np.bincount(y)
    _lower_neighbour_counts(sampler, sizes)
    if not isinstance(sampler, BaseOverSampler):
        return sampler.fit_resample(X, y)

    try:
        # KMeansSMOTE divides 0 by 0 on a class of equal rows, and then raises.
        with np.errstate(invalid="ignore"):
            X, y = sampler.fit_resample(X, y)
    except (RuntimeError, ValueError) as error:
        if not any(phrase in str(error) for phrase in _UNSUITED_DATA):
            raise
    unchanged = np.bincount(y) == sizes
    targets = {
        label: sizes[label] + n_new
        for label, n_new in sampler.sampling_strategy_.items()
        if n_new and unchanged[label]
    }
    if not targets:
        return X, y
    smote = SMOTE(sampling_strategy=targets, random_state=getattr(sampler, "random_state", 0))
    _lower_neighbour_counts(smote, sizes)
    return smote.fit_resample(X, y)


def _steps(sampler: Any) -> list[Any]:
    if isinstance(sampler, Pipeline):
        parts = [part for _, part in sampler.steps if part not in (None, "passthrough")]
        return [step for part in parts for step in _steps(part)]
    if not (isinstance(sampler, BaseEstimator) and hasattr(sampler, "fit_resample")):
        raise ValueError(
            f"A sampler must be an estimator with fit_resample, such as SMOTE(); got {sampler!r}."
        )
    return [sampler]


def _for_embedded_rows(sampler: Any) -> Any:
    if isinstance(sampler, SMOTEN | SMOTENC):
        return SMOTE(**{name: getattr(sampler, name) for name in SMOTE().get_params()})
    if isinstance(sampler, SMOTEENN | SMOTETomek):
        # The default SMOTE is spelled out, so that its neighbour count can be lowered.
        default = SMOTE(
            sampling_strategy=sampler.sampling_strategy, random_state=sampler.random_state
        )
        sampler.smote = default if sampler.smote is None else _for_embedded_rows(sampler.smote)
    return sampler


def _lower_neighbour_counts(sampler: Any, sizes: np.ndarray) -> None:
    in_class, in_all = int(sizes[sizes > 0].min()) - 1, int(sizes.sum()) - 1
    limits = {
        "k_neighbors": in_class,
        "m_neighbors": in_all,
        "n_neighbors": in_class if isinstance(sampler, _SEARCH_ONE_CLASS) else in_all,
        "n_neighbors_ver3": in_class,
        "cv": in_class + 1,
    }
    for name, value in sampler.get_params(deep=False).items():
        if hasattr(value, "fit_resample"):
            _lower_neighbour_counts(value, sizes)
        elif name in limits and isinstance(value, Integral):
            setattr(sampler, name, min(int(value), limits[name]))
        elif name in limits and hasattr(value, "n_neighbors"):
            # A neighbour search that is passed as an object counts the row itself.
            value.n_neighbors = min(value.n_neighbors, limits[name] + 1)
