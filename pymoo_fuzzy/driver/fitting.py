"""One whole fit: learn, then measure the result on the real rows."""

import warnings
from functools import cache
from importlib.metadata import version
from typing import Any

import numpy as np

from pymoo_fuzzy.data.one_hot import one_hot_groups
from pymoo_fuzzy.data.profiles import profiles
from pymoo_fuzzy.data.targets import class_order
from pymoo_fuzzy.driver.given import OneClass
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.model.assessment import assess
from pymoo_fuzzy.model.fitted import Fitted

_version = cache(version)


def fit(learner: Learner, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Fitted:
    """Return all that a classifier needs to predict, explain and be saved."""
    if OneClass.applies(y, sample_weight):
        learner = OneClass()
    learned = learner.learn(X, y, sample_weight, rng)
    if not learned.knowledge_base.rules:
        message = "No rule was worth learning, so every row gets the default class."
        warnings.warn(message, UserWarning, stacklevel=3)
    real, from_frame = learned.data.real, hasattr(X, "columns")
    used = sorted({feature for base in learned.front for feature in base.used_features})
    return Fitted(
        models=tuple(assess(learned.front, real, learned.evidence)),
        point=learned.point % len(learned.front),
        objectives={name: tuple(map(float, F)) for name, F in learned.objectives.items()},
        classes=real.classes,
        runs=tuple(learned.runs),
        profiles=profiles(real, used),
        one_hot=one_hot_groups(real, set(used)),
        from_frame=from_frame,
        has_names=from_frame and all(isinstance(column, str) for column in X.columns),
        fitted_by=_version("pymoo-fuzzy"),
        class_order=class_order(y, real.classes),
    )
