"""Reasonings: how the votes of a class's rules become its score."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.fuzzy.reasonings.base import Additive, Function, Reasoning, Winning
from pymoo_fuzzy.fuzzy.reasonings.choquet import Choquet

#: The reasonings that estimators and model files know by name.
REASONINGS: dict[str, type[Reasoning]] = {
    "winning": Winning,
    "additive": Additive,
    "choquet": Choquet,
}

#: A name, a `Reasoning`, or a function from one class's firing × weight to its scores.
AnyReasoning = str | Reasoning | Callable[[np.ndarray], Any]


def as_reasoning(reasoning: AnyReasoning) -> Reasoning:
    """Return the object that a `reasoning` parameter stands for."""
    if isinstance(reasoning, Reasoning):
        return reasoning
    if callable(reasoning):
        return Function(reasoning)
    check_option("reasoning", reasoning, REASONINGS)
    return REASONINGS[reasoning]()


__all__ = ["REASONINGS", "Additive", "Choquet", "Reasoning", "Winning", "as_reasoning"]
