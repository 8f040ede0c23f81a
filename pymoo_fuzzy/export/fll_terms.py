"""Each condition's degree as a term of fuzzylite's language."""

from collections.abc import Iterable

import numpy as np

from pymoo_fuzzy.export import expressions
from pymoo_fuzzy.export.expressions import Call, Case, Expression, Input, Writer, call
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.memberships import Missing, Trapezoidal
from pymoo_fuzzy.fuzzy.memberships.tabulated import Tabulated
from pymoo_fuzzy.fuzzy.rules import AnyCondition

#: The codes that come before those of the categories, which count from 0.
GAP_CODE, UNSEEN_CODE = -2, -1


def term(knowledge_base: KnowledgeBase, condition: AnyCondition, value: Input) -> str:
    """Return the kind and the parameters of a condition's term."""
    shape = knowledge_base.key(condition)[1]
    if not value.partition.numeric:
        mean = knowledge_base.means.get(condition, 0.0)
        known = shape.degrees(np.arange(len(value.partition.labels), dtype=float))
        degrees = [1.0 if condition.asks_if_missing else mean, mean, *known]
        return _discrete(range(GAP_CODE, len(known)), degrees)
    if isinstance(shape, Missing):
        return "Constant 0"
    if type(shape) is Trapezoidal:
        return f"Trapezoid {numbers(*shape.corners)}"
    if type(shape) is Tabulated:
        knots = np.arange(len(shape.scale))
        places = np.union1d(np.linspace(0, knots[-1], len(shape.curve)), knots)
        points = np.unique(np.interp(places, knots, shape.scale))
        return _discrete(points, shape.degrees(points))
    return f"Function {_FormulaWriter().write(shape.formula(value, expressions))}"


def numbers(*values: float) -> str:
    """Return numbers that are read back as exactly these floats."""
    return " ".join(repr(float(value)).removesuffix(".0") for value in values)


def _discrete(points: Iterable[float], degrees: Iterable[float]) -> str:
    return f"Discrete {' '.join(numbers(*pair) for pair in zip(points, degrees, strict=True))}"


class _FormulaWriter(Writer):
    """Writes a Function term. It cannot branch, so each result is multiplied by its test."""

    space = " "
    function_names = {"EXP": "exp", "LN": "log", "FLOOR": "floor", "SQRT": "sqrt"}  # noqa: RUF012

    def write(self, expression: Expression) -> str:
        match expression:
            case Input():
                return "x"
            case Case([], otherwise):
                return f"({self.write(otherwise)})"
            case Case([(test, result), *others], otherwise):
                rest = call("*", call("-", 1, test), Case(others, otherwise))
                return f"({self.write(call('+', call('*', test, result), rest))})"
            case Call("<" | "<=" | ">" | ">=" as test, (left, right)):
                name = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}[test]
                return f"{name}({self.write(left)}, {self.write(right)})"
            case Call("MIN" | "MAX" as function, arguments):
                # pyfuzzylite's own min and max fail on a batch of rows.
                a, b = call(function, *arguments[::2]), call(function, *arguments[1::2])
                return self.write(Case([(call("<" if function == "MIN" else ">", a, b), a)], b))
        return super().write(expression)

    def number(self, value: float) -> str:
        # A formula takes any minus sign for a subtraction, even that of an exponent.
        digits = np.format_float_positional(abs(value), trim="-")
        return f"(0 - {digits})" if value < 0 else digits
