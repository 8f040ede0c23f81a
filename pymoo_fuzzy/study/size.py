"""Count the rules and conditions of a fitted model."""

import math
from typing import Any

import numpy as np


def model_size(model: Any) -> tuple[float, float]:
    """Rules and conditions, or NaN for a model that is not made of rules.

    A tree has a rule for each leaf and a condition for each step to it. An ensemble is the sum
    of its members.
    """
    if hasattr(model, "knowledge_base_"):
        return model.knowledge_base_.n_rules, model.knowledge_base_.n_conditions
    if hasattr(model, "n_rules_"):
        return model.n_rules_, getattr(model, "n_conditions_", math.nan)
    if hasattr(model, "tree_"):
        steps = model.tree_.compute_node_depths()[model.tree_.children_left < 0] - 1
        return len(steps), steps.sum()
    if hasattr(model, "steps"):
        return model_size(model.steps[-1][1])
    if hasattr(model, "estimators_"):
        members = model.estimators_
        sizes = [model_size(m) for m in (members.flat if hasattr(members, "flat") else members)]
        rules, conditions = np.sum(sizes, axis=0)
        return rules, conditions
    for wrapped in ("best_estimator_", "estimator_"):
        if hasattr(model, wrapped):
            return model_size(getattr(model, wrapped))
    return math.nan, math.nan
