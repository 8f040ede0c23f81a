"""Rows that a fitted model has not seen, in the form in which objectives read rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.tables import feature_indices
from pymoo_fuzzy.data.targets import class_factors
from pymoo_fuzzy.data.training_set import TrainingSet


@dataclass(frozen=True, eq=False)
class HeldOutRows(TrainingSet):
    """Rows as they were given. Unlike training rows, they may lack classes and columns.

    Attributes
    ----------
    columns : mapping of int to Series
        The features that were given, before encoding.
    """

    columns: Mapping[int, pd.Series] = field(default_factory=dict, repr=False)

    @cached_property
    def class_factors(self) -> np.ndarray:
        factors, present = np.ones(len(self.classes)), self.class_sizes > 0
        if present.sum() > 1:
            costs = self.class_weight
            if isinstance(costs, Mapping):
                costs = {label: costs.get(label, 1) for label in self.classes[present].tolist()}
            factors[present] = class_factors(
                costs, self.classes[present], self.class_sizes[present]
            )
        return factors

    def column(self, name: str | int) -> np.ndarray:
        (feature,) = feature_indices("column", [name], [p.name for p in self.partitions])
        if feature not in self.columns:
            raise ValueError(f"An objective needs the column {name!r}, which is missing from X.")
        if self.partitions[feature].labels:
            return super().column(name)
        # A model file holds no categories of a column that no rule uses.
        return self.columns[feature].to_numpy()
