"""Fit the map from a classifier's probabilities to risks at the real class rates."""

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.decisions import RiskMap, risk_inputs
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.weights import Batch, softmax_regression

# A ridge that holds the slopes where they are put.
_FIXED = 1e12


def fit_risk(
    knowledge_base: KnowledgeBase, probabilities: np.ndarray, rows: TrainingSet, slope: float = 1.0
) -> RiskMap:
    """Return the map of least log loss on real `rows`, to the digits that are printed.

    Log-odds keep the given `slope`, so only their intercepts are fitted.
    """
    sizes, log_odds = rows.class_sizes, knowledge_base.log_odds
    start = np.log(sizes / sizes.max()) if rows.class_weight == "balanced" else np.zeros(len(sizes))
    slopes, intercepts = softmax_regression(
        [Batch(risk_inputs(probabilities, log_odds), rows.y, rows.counts)],
        owners=np.arange(len(sizes)),
        start=np.full(len(sizes), slope),
        intercepts=start,
        ridge=_FIXED if log_odds else 0.1,
        centre=slope,
    )
    return RiskMap(_printed(slopes), _printed(intercepts - intercepts.max()))


def _printed(numbers: np.ndarray) -> tuple[float, ...]:
    return tuple(float(f"{round(number, 3):.4g}") for number in numbers.tolist())
