"""Expressions as spreadsheet formulas, and the sheets that those refer to.

Users' text never stands in a formula. It stands in cells of the sheet Tables, as text.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from openpyxl.utils import get_column_letter

from pymoo_fuzzy.export.expressions import (
    Call,
    Case,
    ClassLabel,
    Column,
    Expression,
    Input,
    IsAmong,
    Lookup,
    Unrounded,
    Writer,
)

#: Stands for the row's number in a formula of the sheet Scores.
ROW = "{row}"
#: What a feature's value is instead of a number.
GAP, UNSEEN, NOT_A_NUMBER = '"gap"', '"unseen"', '"not a number"'


class Formula(NamedTuple):
    """A formula without its equals sign. Any plain string is written as text."""

    text: str


class Tables:
    """Lists that formulas look things up in, each a column under a heading."""

    def __init__(self) -> None:
        self.columns: list[list[Any]] = []

    def add(self, heading: str, values: Sequence[Any]) -> str:
        """Add a list, and return its range."""
        self.columns.append([heading, *values])
        letter = get_column_letter(len(self.columns))
        last = f":${letter}${len(values) + 1}" if len(values) > 1 else ""
        return f"Tables!${letter}$2{last}"


class Scores:
    """The sheet with one row of formulas for each pasted row."""

    def __init__(self, n_reserved: int) -> None:
        #: Headings and formulas. The first are the results, which are filled in last.
        self.columns = [("", "")] * n_reserved

    def add(self, heading: str, formula: str) -> str:
        """Add a column, and return its cell in the current row."""
        self.columns.append((heading, formula))
        return f"{get_column_letter(len(self.columns))}{ROW}"


class FormulaWriter(Writer):
    """Writes formulas for the sheet Scores. A category is its number in the list, from 1."""

    space = ""

    def __init__(
        self, scores: Scores, tables: Tables, inputs: Mapping[Input, str], scored: str
    ) -> None:
        #: Where each input and column stands.
        self.cells: dict[Input | Column, str] = dict(inputs.items())
        self.function_names = {"FLOOR": "INT"}
        self._scores, self._tables, self._scored = scores, tables, scored

    def if_scored(self, expression: Expression) -> str:
        """Return a formula that is blank in a row that is not scored."""
        return f'IF({self._scored},{self.write(expression)},"")'

    def number(self, value: float) -> str:
        return repr(value).removesuffix(".0").upper()

    def write(self, expression: Expression) -> str:
        match expression:
            case Column() | Input():
                return self.cells[expression]
            case Unrounded(operator, left, right):
                return self._unrounded(operator, left, right)
            case Case(branches, otherwise) if isinstance(otherwise, ClassLabel):
                return self._first_class(branches, otherwise)
            case Case(branches, otherwise):
                tests = "".join(f"IF({self.write(test)},{self.write(x)}," for test, x in branches)
                return tests + self.write(otherwise) + ")" * len(branches)
            case Lookup(position, values):
                entries = self._tables.add(f"by {position.name}", values)
                return f"INDEX({entries},INT({self.cells[position]})+1)"
            case Call("IS_GAP", [Input() as value]):
                return f"{self.cells[value]}={GAP}"
            case Call("IS_UNKNOWN", [Input() as value]):
                return f"ISTEXT({self.cells[value]})"
            case IsAmong(value, labels):
                numbers = self._tables.add(f"a set of {value.name}", [n + 1 for n in labels])
                return f"COUNTIF({numbers},{self.cells[value]})>0"
        return super().write(expression)

    def _unrounded(self, operator: str, left: Expression, right: Expression) -> str:
        """Where a difference comes out as 0, subtract again without the digits that both share."""
        if isinstance(left, Column):
            a = self.cells[left]
        else:
            a = self._scores.add("subtotal", self.if_scored(left))
        b = self.write(right)
        if operator == "+":
            b = b[1:] if b.startswith("-") else f"(-{b})"
        shared = f"{a}*0.999999"
        difference = f"IF({a}-{b}=0,({a}-{shared})-({b}-{shared}),{a}-{b})"
        return f"{difference}>=0" if operator == ">=" else difference

    def _first_class(
        self, branches: Sequence[tuple[Expression, Any]], otherwise: ClassLabel
    ) -> str:
        """Choose without nesting, since IF nests only 64 deep and there may be more classes."""
        labels = [result.label for _, result in branches] + [otherwise.label]
        listed = self._tables.add("classes, by priority", list(map(_cell_value, labels)))
        tests = (f"IF({self.write(t)},{n},{len(labels)})" for n, (t, _) in enumerate(branches, 1))
        return f"INDEX({listed},MIN({','.join(tests)}))"


def _cell_value(label: Any) -> Any:
    """Return a class as a number if a spreadsheet's 15 digits hold it, and otherwise as text."""
    return label if isinstance(label, int | float) and abs(label) < 1e15 else str(label)
