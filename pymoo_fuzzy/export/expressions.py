"""The small language in which a model is described, and what its writers have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy.fuzzy.partitions import Partition

_PRECEDENCE = {"<": 0, "<=": 0, ">": 0, ">=": 0, "+": 1, "-": 1, "*": 2, "/": 2}
# SQLite's functions take 127 arguments, and a spreadsheet's 255.
_MAX_ARGUMENTS = 100
_MAX_COMMENT_LENGTH = 300


@dataclass(frozen=True, eq=False)
class Input:
    """A feature's value, once it has been read as a number or found among the categories."""

    feature: int
    partition: Partition

    @property
    def name(self) -> str:
        """A name that is safe in any language, and that no other column has."""
        return identifier(f"x{self.feature}", self.partition.name)


@dataclass(frozen=True, eq=False)
class Column:
    """A named value that is worked out once for each row. Later expressions can refer to it."""

    name: str
    expression: "Expression"
    comment: str = ""


class Call(NamedTuple):
    """An operator applied from left to right, or one of MIN, MAX, EXP, LN, SQRT and FLOOR.

    IS_GAP tests whether an `Input` is missing, and IS_UNKNOWN also holds for an unseen category.
    """

    function: str
    arguments: Sequence["Expression"]


class Unrounded(NamedTuple):
    """A "+", "-" or ">=" whose last digits count: with round weights, they decide ties on paper.

    Spreadsheets otherwise take two numbers that agree to 15 digits for equal.
    """

    operator: str
    left: "Expression"
    right: "Expression"


class Case(NamedTuple):
    """The result of the first (test, result) pair whose test holds. No other is evaluated."""

    branches: Sequence[tuple["Expression", "Expression"]]
    otherwise: "Expression"


class Lookup(NamedTuple):
    """The entry of `values` at a position that counts from 0, rounded down."""

    position: Column
    values: Sequence[float]


class IsAmong(NamedTuple):
    """Whether a known category is one of those with these indices."""

    value: Input
    labels: Sequence[int]


class ClassLabel(NamedTuple):
    """A class, as the user knows it."""

    label: Any


Expression = float | Input | Column | Call | Unrounded | Case | Lookup | IsAmong | ClassLabel


def call(function: str, *arguments: Expression) -> Expression:
    """Return a `Call`. The sum, minimum or maximum of one argument is that argument."""
    if len(arguments) == 1 and function in ("+", "MIN", "MAX"):
        return arguments[0]
    return Call(function, arguments)


def identifier(prefix: str, text: str) -> str:
    """Return a name that is safe in any language. The prefix keeps it apart from all others."""
    return "_".join([prefix, *re.findall("[a-z0-9]+", text.lower())])[:40]


def one_line(comment: str, max_length: int = _MAX_COMMENT_LENGTH) -> str:
    """Return a comment on one line of bounded length, whatever the user's names hold."""
    line = comment if comment.isprintable() else name_text(comment)
    return line if len(line) <= max_length else f"{line[: max_length - 3]}..."


class Writer(ABC):
    """Writes expressions in one language. Arithmetic is the same in all of them."""

    #: What stands on each side of an operator, and after a comma.
    space: str
    #: The functions that have other names in this language.
    function_names: Mapping[str, str]

    def write(self, expression: Expression) -> str:
        """Return the text of an expression. A subclass writes all but numbers and arithmetic."""
        if isinstance(expression, int | float):
            return self.number(float(expression))
        if not isinstance(expression, Call):
            raise TypeError(f"{expression!r} is no expression.")
        function, arguments = expression
        if function in _PRECEDENCE:
            operands = (self._operand(argument, function) for argument in arguments)
            return f"{self.space}{function}{self.space}".join(operands)
        if len(arguments) > _MAX_ARGUMENTS:
            starts = range(0, len(arguments), _MAX_ARGUMENTS)
            parts = [call(function, *arguments[start : start + _MAX_ARGUMENTS]) for start in starts]
            return self.write(Call(function, parts))
        listed = f",{self.space}".join(map(self.write, arguments))
        return f"{self.function_names.get(function, function)}({listed})"

    @abstractmethod
    def number(self, value: float) -> str:
        """Return a literal that is read back as exactly this float."""

    def _operand(self, operand: Expression, operator: str) -> str:
        text = self.write(operand)
        if isinstance(operand, Unrounded):
            return f"({text})"
        if not isinstance(operand, Call) or operand.function not in _PRECEDENCE:
            return text
        return text if _PRECEDENCE[operand.function] > _PRECEDENCE[operator] else f"({text})"
