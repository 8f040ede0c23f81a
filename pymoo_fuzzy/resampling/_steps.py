"""Turn a user's sampler into private, seeded copies that run one after another."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from imblearn import FunctionSampler
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC
from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline


def seeded_steps(sampler: Any, seed: int | None, classes: np.ndarray) -> list[Any]:
    """Return a seeded copy of the sampler, or of each sampler that it combines."""
    rng = np.random.default_rng(seed)
    steps = [clone(step) for step in _split(sampler)]
    for step in steps:
        for name, value in step.get_params().items():
            parameter = name.rpartition("__")[2]
            if parameter == "random_state" and value is None:
                step.set_params(**{name: int(rng.integers(2**31))})
            elif parameter in ("sampling_strategy", "class_weight") and is_stock(step):
                step.set_params(**{name: _by_index(value, parameter, classes)})
        if is_stock(step):
            step._validate_params()  # We read its strategy before it runs.
    return steps


def is_stock(sampler: Any) -> bool:
    """Whether only imbalanced-learn's code or ours does the sampling.

    Such a sampler runs on class indices, with its settings translated, because some of them fail
    on other labels. Any other sampler is given the user's labels.
    """
    methods = sampler.fit_resample, getattr(sampler, "_fit_resample", sampler.fit_resample)
    return not isinstance(sampler, FunctionSampler) and all(
        method.__module__.startswith(("imblearn.", "pymoo_fuzzy.")) for method in methods
    )


def _split(sampler: Any) -> list[Any]:
    if isinstance(sampler, Pipeline):
        parts = [part for _, part in sampler.steps if part not in (None, "passthrough")]
        return [step for part in parts for step in _split(part)]
    if not (isinstance(sampler, BaseEstimator) and hasattr(sampler, "fit_resample")):
        raise ValueError(
            f"A sampler must be an estimator with fit_resample, such as SMOTE(); got {sampler!r}."
        )
    if isinstance(sampler, SMOTEN | SMOTENC):
        # The embedding has already made numbers of the categories.
        return [SMOTE(**{name: getattr(sampler, name) for name in SMOTE().get_params()})]
    if isinstance(sampler, SMOTEENN | SMOTETomek) and is_stock(sampler):
        smote = sampler.smote or SMOTE(
            sampling_strategy=sampler.sampling_strategy, random_state=sampler.random_state
        )
        defaults = {"sampling_strategy": "all", "n_jobs": sampler.n_jobs}
        if isinstance(sampler, SMOTEENN):
            return [*_split(smote), sampler.enn or EditedNearestNeighbours(**defaults)]
        return [*_split(smote), sampler.tomek or TomekLinks(**defaults)]
    return [sampler]


def _by_index(setting: Any, parameter: str, classes: np.ndarray) -> Any:
    """Return a setting that names class indices wherever it named the user's classes."""
    if callable(setting):
        return partial(_call_with_labels, setting, parameter, classes)
    if not isinstance(setting, Mapping | list):
        return setting
    labels = classes.tolist()
    if unknown := [label for label in setting if label not in labels]:
        raise ValueError(f"{parameter} names {unknown}, but the classes are {labels}.")
    if isinstance(setting, list):
        return [labels.index(label) for label in setting]
    return {labels.index(label): value for label, value in setting.items()}


def _call_with_labels(
    strategy: Callable[[np.ndarray], Any], parameter: str, classes: np.ndarray, y: np.ndarray
) -> Any:
    return _by_index(strategy(classes[y]), parameter, classes)
