"""All that fitting leaves behind, and so all that a model file holds."""

from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.model.assessment import Assessment


class Fitted(NamedTuple):
    """The state of a fitted classifier."""

    #: The accuracy-against-size front, smallest first. The last is the fitted model.
    models: tuple[Assessment, ...]
    classes: np.ndarray
    runs: tuple[Run, ...]
    #: Whether a frame's columns are matched by name.
    from_frame: bool
    #: Whether all column names were text.
    has_names: bool

    @property
    def model(self) -> Assessment:
        """The model that predicts."""
        return self.models[-1]
