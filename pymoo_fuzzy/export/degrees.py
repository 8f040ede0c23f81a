"""Each condition's degree, with the arithmetic of the inference kernel."""

from itertools import pairwise
from math import isfinite

from pymoo_fuzzy.export.expressions import (
    Case,
    Column,
    Expression,
    Input,
    IsAmong,
    IsGap,
    IsUnknown,
    Lookup,
    call,
)
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Corners
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition
from pymoo_fuzzy.fuzzy.terms import Curve, curve_scale, slopes


def degree(
    knowledge_base: KnowledgeBase, condition: AnyCondition, value: Input, place: Column | None
) -> Expression:
    """Return a condition's degree. One that has a curve needs its `curve_place`."""
    unknown = IsUnknown(value), knowledge_base.means.get(condition, 0.0)
    if condition.asks_if_missing:
        gap = IsGap(value), 1.0
        return Case([gap] if value.partition.numeric else [gap, unknown], 0.0)
    if place is not None:
        return Case([unknown], _interpolated(place, knowledge_base.curves[condition]))
    if corners := condition.corners(value.partition):
        sides = _sides(value, corners)
        if len(sides) == 1:
            return Case([unknown, *sides[0].branches], sides[0].otherwise)
        return Case([unknown], call("MIN", *sides))
    assert isinstance(condition, Condition)
    return Case([unknown, (IsAmong(value, condition.labels), 1.0)], 0.0)


def curve_place(
    knowledge_base: KnowledgeBase, condition: AnyCondition, value: Input
) -> Expression | None:
    """Return where a value lies among the points of a condition's curve, if it has one."""
    partition, curve = value.partition, knowledge_base.curves.get(condition)
    tuned, untuned = condition.corners(partition), condition.corners(partition, False)
    if not (curve and tuned and untuned and partition.numeric):
        return None
    side = 0 if isfinite(tuned[0]) else 3
    move, knots = tuned[side] - untuned[side], curve_scale(condition, partition)[0]
    stretches = []
    for index, (left, right) in enumerate(pairwise(knots)):
        passed = call("*", call("-", value, left + move), 1 / (right - left))
        stretches.append((call("<", value, right + move), call("+", index, passed)))
    below = [(IsUnknown(value), 0.0), (call("<=", value, knots[0] + move), 0.0)]
    position = Case([*below, *stretches], len(knots) - 1)
    return call("*", position, (len(curve) - 1) / (len(knots) - 1))


def _sides(value: Input, corners: Corners) -> list[Case]:
    """Return a trapezoid's rising and falling sides, of which its degree is the lower.

    Only values on a slope are multiplied, since a steep one would overflow for the others. A
    vertical edge is only a rounding error wide, so its top is tested for and not worked out.
    """
    a, full_from, full_to, d = corners
    starts, rise, ends, fall = slopes(corners)
    sides = []
    if isfinite(starts):
        full = call(">=" if a == full_from else ">", value, full_from), 1.0
        slope = call("*", call("-", value, starts), rise)
        sides.append(Case([full, (call("<=", value, starts), 0.0)], slope))
    if isfinite(ends):
        full = call("<=" if d == full_to else "<", value, full_to), 1.0
        slope = call("*", call("-", ends, value), fall)
        sides.append(Case([full, (call(">=", value, ends), 0.0)], slope))
    return sides


def _interpolated(place: Column, curve: Curve) -> Expression:
    rises = [right - left for left, right in pairwise([*curve, curve[-1]])]
    passed = call("-", place, call("FLOOR", place))
    return call("+", Lookup(place, curve), call("*", passed, Lookup(place, rises)))
