"""Objectives: functions from a batch of solutions to one number each, to be minimised."""

from pymoo_fuzzy.objectives.base import Objective, evaluate
from pymoo_fuzzy.objectives.classifier import (
    displacement,
    interpretability_loss,
    log_loss,
    penalised_error,
    penalised_loss,
    weighted_error,
)
from pymoo_fuzzy.objectives.rates import (
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
)
from pymoo_fuzzy.objectives.rule import Candidates, inaccuracy, length
from pymoo_fuzzy.objectives.size import feature_cost, n_conditions, n_features, n_rules
from pymoo_fuzzy.objectives.variants import Variants

__all__ = [
    "Candidates",
    "Objective",
    "Variants",
    "displacement",
    "equal_opportunity_gap",
    "evaluate",
    "false_negative_rate",
    "false_positive_rate",
    "feature_cost",
    "inaccuracy",
    "interpretability_loss",
    "length",
    "log_loss",
    "n_conditions",
    "n_features",
    "n_rules",
    "penalised_error",
    "penalised_loss",
    "weighted_error",
]
