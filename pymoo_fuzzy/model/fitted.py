"""All that fitting leaves behind, and so all that a model file holds."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.one_hot import OneHot
from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.operating_point import OperatingPoint


class Fitted(NamedTuple):
    """The state of a fitted classifier."""

    #: The front of classifiers on offer.
    models: tuple[Assessment, ...]
    #: The position of the one that predicts.
    point: int
    #: Each objective's value at each point, where the front comes from one run.
    objectives: Mapping[str, tuple[float, ...]]
    classes: np.ndarray
    runs: tuple[Run, ...]
    #: The training values of each feature that a rule uses.
    profiles: Mapping[int, Profile]
    #: The one-hot groups that hold such a feature.
    one_hot: tuple[OneHot, ...]
    #: Whether a frame's columns are matched by name.
    from_frame: bool
    #: Whether all column names were text.
    has_names: bool
    #: The version of this package that learned the rules.
    fitted_by: str
    #: The class indices in the order in which tables and plots list them.
    class_order: tuple[int, ...]
    #: What the models' thresholds were set to achieve.
    operating_point: OperatingPoint | None = None

    @property
    def model(self) -> Assessment:
        """The model that predicts."""
        return self.models[self.point]

    @property
    def used_features(self) -> set[int]:
        """The features that any model of the front uses."""
        return {feature for model in self.models for feature in model.knowledge_base.used_features}
