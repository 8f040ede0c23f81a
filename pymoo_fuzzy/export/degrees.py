"""Each condition's degree: its membership's formula or its curve, and the degree of a gap."""

from itertools import pairwise
from typing import Any

from pymoo_fuzzy.export import expressions
from pymoo_fuzzy.export.expressions import Case, Column, Expression, Input, Lookup, call
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.memberships.tabulated import Curve, Tabulated
from pymoo_fuzzy.fuzzy.rules import AnyCondition


def degree(
    knowledge_base: KnowledgeBase, condition: AnyCondition, value: Input, place: Column | None
) -> Expression:
    """Return a condition's degree. One that has a curve needs its `curve_place`."""
    branches: list[Any] = [(call("IS_GAP", value), 1.0)] if condition.asks_if_missing else []
    branches.append((call("IS_UNKNOWN", value), knowledge_base.means.get(condition, 0.0)))
    if place is not None:
        return Case(branches, _interpolated(place, knowledge_base.curves[condition]))
    known = condition.membership(value.partition).formula(value, expressions)
    if isinstance(known, Case):
        return Case([*branches, *known.branches], known.otherwise)
    return Case(branches, known)


def curve_place(
    knowledge_base: KnowledgeBase, condition: AnyCondition, value: Input
) -> Expression | None:
    """Return where a value lies among the points of a condition's curve, if it has one."""
    shape = knowledge_base.key(condition)[1]
    if not isinstance(shape, Tabulated):
        return None
    knots, curve = shape.scale, shape.curve
    stretches = []
    for index, (left, right) in enumerate(pairwise(knots)):
        passed = call("*", call("-", value, left), 1 / (right - left))
        stretches.append((call("<", value, right), call("+", index, passed)))
    below = [(call("IS_UNKNOWN", value), 0.0), (call("<=", value, knots[0]), 0.0)]
    position = Case([*below, *stretches], len(knots) - 1)
    return call("*", position, (len(curve) - 1) / (len(knots) - 1))


def _interpolated(place: Column, curve: Curve) -> Expression:
    rises = [right - left for left, right in pairwise([*curve, curve[-1]])]
    passed = call("-", place, call("FLOOR", place))
    return call("+", Lookup(place, curve), call("*", passed, Lookup(place, rises)))
