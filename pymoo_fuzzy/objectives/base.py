"""What an objective is, and how a list of them is applied."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.text import function_name

Objective = Callable[[Any], np.ndarray]


def evaluate(objectives: Sequence[Objective], population: Any, size: int) -> np.ndarray:
    """Return solutions × objectives, or name the objective that gave something else."""
    F = np.empty((size, len(objectives)))
    for column, objective in enumerate(objectives):
        values = np.asarray(objective(population))
        F[:, column] = values if values.shape == (size,) else np.nan
    is_finite = np.isfinite(F)
    if not is_finite.all():
        name = name_of(objectives[int(is_finite.all(axis=0).argmin())])
        raise ValueError(f"The function {name} must give one finite number per solution.")
    return F


def name_of(objective: Objective) -> str:
    """Return the name under which an objective or a constraint is reported."""
    return function_name(objective)
