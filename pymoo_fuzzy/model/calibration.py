"""Fit the map from a classifier's probabilities to risks at the real class rates."""

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.decisions import RiskMap
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.logistic import Regression
from pymoo_fuzzy.fuzzy.rounding import printed
from pymoo_fuzzy.fuzzy.rules import Condition
from pymoo_fuzzy.fuzzy.scales import softmax
from pymoo_fuzzy.model.held_out_votes import held_out_votes

# A ridge that holds the slopes where they are put.
_FIXED = 1e12
# Pulls the slope towards 1 where the classes are too few or too far apart to measure it.
_SLOPE_RIDGE = 10.0
_SHORT_LIST = 4
# Rows that fire no rule get the class rates, until more than about this many say otherwise.
_PRIOR_ROWS = 50


def fit_risk(
    knowledge_base: KnowledgeBase, probabilities: np.ndarray, rows: TrainingSet
) -> RiskMap:
    """Return the map that fits the real `rows`, to the digits that are printed."""
    sizes, log_odds = rows.class_sizes, knowledge_base.log_odds
    counts, defaults = rows.counts, np.empty(0)
    if not log_odds:
        probabilities = held_out_votes(knowledge_base, rows)
        is_silent = knowledge_base.has_default_votes(probabilities)
        seen = (
            np.bincount(rows.y, counts * is_silent, len(sizes)) + _PRIOR_ROWS * sizes / sizes.sum()
        )
        # A trace of weight still places the intercepts if every row is silent.
        counts, defaults = np.where(is_silent, 0.01 * counts, counts), seen / seen.sum()
    inputs = knowledge_base.scale.risk_inputs(probabilities)
    start = np.log(sizes / sizes.max()) if rows.class_weight == "balanced" else np.zeros(len(sizes))
    slope = _slope_for_new_rows(knowledge_base, inputs, rows, start) if log_odds else 1.0
    regression = Regression(rows.y, counts, _FIXED if log_odds else 0.1, centre=slope)
    slopes, intercepts, _ = regression.fit(
        inputs, np.arange(len(sizes)), np.full(len(sizes), slope), start
    )
    ratio = tuple(float(f"{share:.4g}") for share in defaults)
    return RiskMap(_printed(slopes), _printed(intercepts - intercepts.max()), ratio)


def _slope_for_new_rows(
    base: KnowledgeBase, log_p: np.ndarray, rows: TrainingSet, intercepts: np.ndarray
) -> float:
    """Return one slope for all log-odds, less the part that selecting the rules has put there.

    This is van Houwelingen and le Cessie's shrinkage. Each condition counts as the logarithm of
    the number of choices that it was taken from, in place of one degree of freedom.
    """
    slope, y, counts = 1.0, rows.y, rows.counts
    if len(intercepts) == 2:
        regression = Regression(y, counts, _SLOPE_RIDGE, centre=1.0)
        (slope,), intercepts, _ = regression.fit(
            log_p[1:] - log_p[:1], np.ones(1), np.ones(1), intercepts
        )
    risks = softmax(slope * log_p + intercepts[:, None])[y, np.arange(len(y))]
    rates = rows.class_sizes / rows.class_sizes.sum()
    explained = max(2 * counts @ np.log((risks + 1e-300) / rates[y]), 1.0)
    freedom = base.n_conditions * np.log(4 * len(base.partitions))
    # A long list of categories was itself fitted to the classes, one category at a time.
    for condition in base.conditions:
        if isinstance(condition, Condition) and len(condition.labels) > _SHORT_LIST:
            n_categories = len(base.partitions[condition.feature].labels)
            freedom += 2 * min(len(condition.labels), n_categories - len(condition.labels))
    return printed(float(slope * explained / (explained + freedom)), 2)


def _printed(numbers: np.ndarray) -> tuple[float, ...]:
    return tuple(printed(number, 3) for number in numbers.tolist())
