"""Check what a plot is given, and decide what part of it to show."""

from collections.abc import Iterable
from typing import Any, NamedTuple, cast

import numpy as np
from sklearn.utils.validation import check_is_fitted

from pymoo_fuzzy._utils.text import counted
from pymoo_fuzzy.data import targets
from pymoo_fuzzy.data.weights import checked_weights
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, plain_parts
from pymoo_fuzzy.plots import _style
from pymoo_fuzzy.review.what_if import feature_position

# A value is an outlier if it lies this many times the bulk's width beyond the bulk.
_FENCE = 1.5
# A shape is flat where it rises by less than this share of its largest rise between two knots.
_FLAT = 0.1


class Rows(NamedTuple):
    """Encoded rows, their class indices and their weights, of which only the proportions count."""

    values: np.ndarray
    y: np.ndarray
    weights: np.ndarray

    @property
    def is_weighted(self) -> bool:
        """Whether some rows weigh more than others."""
        return bool((self.weights != self.weights[:1]).any())

    def counted(self, number: int) -> str:
        """Return "3 rows", or "3 weighted rows"."""
        return counted(number, "weighted row" if self.is_weighted else "row")


def knowledge_base(model: RuleClassifier) -> KnowledgeBase:
    """Return the rules of a fitted classifier of ours."""
    if not isinstance(model, RuleClassifier):
        raise ValueError(f"model must be one of our classifiers; got {type(model).__name__}.")
    check_is_fitted(model)
    return model.knowledge_base_


def feature_index(base: KnowledgeBase, feature: str | int) -> int:
    """Return the position of a feature that has labels, given its name or position."""
    position = feature_position(base, feature)
    if not (partition := base.partitions[position]).labels:
        raise ValueError(f"{partition.name!r} has no labels: it is constant, or was left out.")
    return position


def rows(
    model: RuleClassifier, X: Any, y: Any, sample_weight: Any, features: Iterable[int] | None = None
) -> Rows:
    """Return the rows that have any weight. Without `y`, they are all of one class."""
    values, classes = model.encode(X, features), model.knowledge_base_.classes
    n_rows = len(values)
    codes = np.zeros(n_rows, np.int64) if y is None else targets.class_indices(classes, y, n_rows)
    weights = checked_weights(sample_weight, n_rows)
    found = Rows(values, codes, weights / weights.max())
    return found if weights.all() else Rows(*(part[weights > 0] for part in found))


def in_class_order(model: RuleClassifier, codes: np.ndarray) -> list[int]:
    """Return the classes among these indices, in the order in which plots list them."""
    return [code for code in model.fitted_.class_order if code in codes]


def class_colours(model: RuleClassifier) -> np.ndarray:
    """Return each class's colour, which follows its share of the training rows."""
    return _style.class_colours(model.fitted_.model.class_sizes)


def rule_strengths(model: RuleClassifier) -> np.ndarray:
    """Return each rule's weight × coverage: its mean vote on the training rows."""
    return model.knowledge_base_.weights * model.fitted_.model.evidence.coverage


def ranked_features(base: KnowledgeBase, strengths: np.ndarray) -> list[int]:
    """Return the features that the rules use, from the largest sum of their rules' strengths."""
    totals = dict.fromkeys(base.used_features, 0.0)
    for rule, strength in zip(base.rules, strengths.tolist(), strict=True):
        for condition in rule.conditions:
            totals[condition.feature] += strength
    return sorted(totals, key=lambda feature: -totals[feature])


def conditions_on(base: KnowledgeBase, feature: int) -> list[AnyCondition]:
    """Return the conditions that the rules put on a feature."""
    return [condition for condition in base.conditions if condition.feature == feature]


def asks_if_missing(base: KnowledgeBase, feature: int) -> bool:
    """Return whether a rule asks if the feature is missing."""
    return any(condition.asks_if_missing for condition in conditions_on(base, feature))


def drawn_conditions(base: KnowledgeBase, feature: int) -> list[AnyCondition]:
    """Return a numeric feature's conditions, and its other labels unless all of those are ramps."""
    partition = cast(NumericPartition, base.partitions[feature])
    used = [c for c in conditions_on(base, feature) if not c.asks_if_missing]
    parts = [part for condition in used for part in plain_parts(condition)]
    anchors = {part.anchor(partition) for part in parts if not part.has_own_numbers}
    if used and not anchors:
        return used
    return used + [
        Condition(feature, (k,)) for k in range(len(partition.labels)) if k not in anchors
    ]


def slope_knots(condition: AnyCondition, partition: Partition) -> np.ndarray:
    """Return a condition's knots, without those in its flat tails."""
    shape = condition.membership(partition)
    knots = np.array(shape.knots(partition.peaks))
    rises = np.abs(np.diff(shape.degrees(knots)))
    slopes = np.flatnonzero(rises >= _FLAT * rises.max())
    return knots[slopes[0] : slopes[-1] + 2]


def numeric_view(base: KnowledgeBase, feature: int, rows: Rows) -> tuple[float, float]:
    """Return axis limits that hold the rows and the conditions' slopes, but no far outliers."""
    column = rows.values[:, feature]
    partition, known = base.partitions[feature], ~np.isnan(column)
    knots = [slope_knots(condition, partition) for condition in drawn_conditions(base, feature)]
    column, groups = column[known], rows.y[known]
    # Each class has its own bulk, because a rare class often lies in the others' tail.
    bulk = [
        end
        for group in np.flatnonzero(np.bincount(groups) > 2)
        for end in _bulk(column[groups == group])
    ]
    if len(set(bulk)) < 2:
        bulk += _bulk(np.unique(column)) if len(column) else []
    points = np.concatenate([column, *knots])
    if len(set(bulk)) > 1:
        reach = _FENCE * (max(bulk) - min(bulk))
        points = points[(points >= min(bulk) - reach) & (points <= max(bulk) + reach)]
    margin = 0.04 * (points.max() - points.min()) or 0.5
    return float(points.min() - margin), float(points.max() + margin)


def named_categories(base: KnowledgeBase, feature: int) -> set[int]:
    """Return the categories that the rules' words name: "is not x" names x alone."""
    everything, named = set(range(len(base.partitions[feature].labels))), set[int]()
    for condition in conditions_on(base, feature):
        accepted = set(cast(Condition, condition).labels)
        others = everything - accepted
        named |= others if 0 < len(others) < len(accepted) else accepted
    return named


def shown_categories(base: KnowledgeBase, feature: int, rows: Rows, limit: int) -> list[int]:
    """Return up to `limit` codes: those that rules name, then the commonest. An order is kept."""
    partition, named = base.partitions[feature], named_categories(base, feature)
    count, column = len(partition.labels), rows.values[:, feature]
    sizes = np.bincount(column[column >= 0].astype(np.int64), rows.weights[column >= 0], count)
    shown = sorted(range(count), key=lambda code: (code not in named, -sizes[code]))[:limit]
    return sorted(shown) if partition.ordered else shown


def _bulk(values: np.ndarray) -> list[float]:
    # Rounding inwards drops the most extreme value even of a few.
    low = np.quantile(values, 0.05, method="higher")
    return [float(low), float(np.quantile(values, 0.95, method="lower"))]
