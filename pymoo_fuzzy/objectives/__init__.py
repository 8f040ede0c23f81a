"""Objectives: functions from a batch of solutions to one number each, to be minimised."""

from pymoo_fuzzy.objectives.base import Objective, evaluate
from pymoo_fuzzy.objectives.classifier import (
    Variants,
    displacement,
    interpretability_loss,
    log_loss,
    weighted_error,
)
from pymoo_fuzzy.objectives.rule import Candidates, inaccuracy, length

__all__ = [
    "Candidates",
    "Objective",
    "Variants",
    "displacement",
    "evaluate",
    "inaccuracy",
    "interpretability_loss",
    "length",
    "log_loss",
    "weighted_error",
]
