"""Conditions that the user chooses in place of the usual vocabulary."""

from collections.abc import Callable, Iterable
from math import inf

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer, check_option
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.parsing import parse_rule
from pymoo_fuzzy.fuzzy.rounding import decimals_for
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, Trapezoid, check_condition
from pymoo_fuzzy.limits import MAX_LABELS

Conditions = (
    str | Iterable[AnyCondition | str] | Callable[[TrainingSet], Iterable[AnyCondition | str]]
)
# A peak is rounded to this share of its feature's range, or finer, so that it prints briefly.
_PEAK_PRECISION = 1e-3


def triangles(data: TrainingSet, granularities: Iterable[int] = (2, 3, 4, 5)) -> list[AnyCondition]:
    """Return even triangles over each numeric feature's range, and a condition for each category.

    The default gives Ishibuchi's 14 on a feature. The two outer ones of each granularity stay at 1
    beyond the range. A constant or excluded feature gets none.

    Parameters
    ----------
    data : TrainingSet
    granularities : iterable of int
        How many triangles each partition of the range has.
    """
    granularities = list(granularities)
    for count in granularities:
        check_integer("granularities", count, 2, MAX_LABELS)
    conditions: list[AnyCondition] = []
    for feature in data.usable_features:
        partition, column = data.partitions[feature], data.real.values[:, feature]
        low, high = np.fmin.reduce(column), np.fmax.reduce(column)
        if not (partition.labels and low < high):
            continue
        if not partition.numeric:
            conditions += [Condition(feature, (code,)) for code in range(len(partition.labels))]
            continue
        decimals = decimals_for((high - low) * _PEAK_PRECISION)
        corners = []
        for count in granularities:
            peaks = [round(peak, decimals) for peak in np.linspace(low, high, count).tolist()]
            corners.append((-inf, -inf, *peaks[:2]))
            corners += [(a, b, b, c) for a, b, c in zip(peaks, peaks[1:], peaks[2:], strict=False)]
            corners.append((*peaks[-2:], inf, inf))
        # From low to high, since mutation steps to a neighbour in this order.
        corners.sort(key=lambda shape: np.clip(shape, low, high).sum())
        conditions += [Trapezoid(feature, *shape) for shape in corners]
    return conditions


def chosen_conditions(conditions: Conditions, data: TrainingSet) -> list[AnyCondition]:
    """Return the conditions as objects, without repeats, or raise if one does not suit the data."""
    if isinstance(conditions, str):
        check_option("conditions, unless it is a list or a function,", conditions, ("ishibuchi",))
        conditions = triangles
    given = conditions(data) if callable(conditions) else conditions
    if not isinstance(given, Iterable):
        raise ValueError(f"conditions must list conditions; got {given!r}.")
    chosen = list(dict.fromkeys(_checked(condition, data) for condition in given))
    if not (chosen or callable(conditions)):
        raise ValueError("conditions is empty; give at least one, or None for the usual ones.")
    return chosen


def _checked(condition: AnyCondition | str, data: TrainingSet) -> AnyCondition:
    if isinstance(condition, str):
        parts = parse_rule(f"IF {condition} THEN ...", data.partitions, ["..."], "").conditions
        if len(parts) > 1:
            raise ValueError(f"{condition!r} holds {len(parts)} conditions; list each on its own.")
        condition = parts[0]
    if not isinstance(condition, AnyCondition):
        raise ValueError(
            "A condition is a Condition, a Trapezoid or words such as 'age is high (40 to 60)'; "
            f"got {condition!r}."
        )
    check_condition(condition, data.partitions)
    if condition.feature in data.excluded:
        name = data.partitions[condition.feature].name
        raise ValueError(f"A given condition uses {name!r}, which is excluded.")
    return condition
