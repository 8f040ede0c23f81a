"""What an objective is, and how a list of them is applied."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Objective = Callable[[Any], np.ndarray]


def evaluate(objectives: Sequence[Objective], population: Any, size: int) -> np.ndarray:
    """Return solutions × objectives, or name the objective that gave something else."""
    F = np.empty((size, len(objectives)))
    for column, objective in enumerate(objectives):
        values = np.asarray(objective(population), float)
        if values.shape != (size,) or not np.isfinite(values).all():
            name = getattr(objective, "__name__", objective)
            raise ValueError(f"The objective {name} must give one finite number per solution.")
        F[:, column] = values
    return F
