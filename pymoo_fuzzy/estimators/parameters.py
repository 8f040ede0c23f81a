"""What the parameters that several classifiers share stand for."""

from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.driver.learner import Preparation
from pymoo_fuzzy.settings import Tuning


def preparation_of(estimator: Any, labels: Any) -> Preparation:
    """Return how an estimator's parameters turn a table into the rows to learn from."""
    return Preparation(
        labels, estimator.class_weight, estimator.sampler, estimator.exclude, estimator.weight_kind
    )


def tuning_settings(tuning: bool | str | Tuning | None, auto: bool = True) -> Tuning | None:
    """Return the settings that a `tuning` parameter stands for, or None for no tuning."""
    tuning = auto if isinstance(tuning, str) and tuning == "auto" else tuning
    if tuning is None or isinstance(tuning, bool | np.bool_):
        return Tuning() if tuning else None
    if not isinstance(tuning, Tuning):
        raise ValueError(f"tuning must be 'auto', True, False or a Tuning object; got {tuning!r}.")
    return tuning


def generator(random_state: Any) -> np.random.Generator:
    """Return a generator for a `random_state` parameter; never NumPy's global one."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_integer("random_state", random_state, 0)
    return np.random.default_rng(random_state)
