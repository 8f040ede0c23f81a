"""Where the header of a table is, and what it calls the columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
import pyarrow as pa

from pymoo_fuzzy.data.numerals import GAP_WORDS
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._quoting import quote, quote_all

# The layout of a table is judged from this many rows that are not empty.
HEAD_ROWS = 200

_NUMBER = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")


@dataclass
class Grid:
    """The cells below a header, in which columns of text are still to be typed.

    ``locate`` names the place in the file of a row of ``cells``, or with -1 of the header.
    ``decimal_mark`` is the one that the format implies, if it implies any.
    """

    header: list[str]
    cells: pa.Table
    locate: Callable[[int], str]
    decimal_mark: str | None


def is_blank(cells: Sequence[str]) -> bool:
    """Tell whether a row holds nothing but spaces."""
    return not any(map(str.strip, cells))


def cell_kind(cell: object) -> str:
    """Return a cell's words, nothing for a gap, and "0" for every number and date."""
    text = str(cell).strip()
    if text.lower() in GAP_WORDS:
        return ""
    is_worded = any(map(str.isalpha, text)) or not any(map(str.isdigit, text))
    return text if is_worded and not _NUMBER.fullmatch(text) else "0"


def find_header(head: dict[int, list[str]], expected: ExpectedColumns, unit: str) -> int:
    """Give the line of the header, from the first rows that are not blank, by line."""
    if not head:
        raise ValueError("the file is empty")
    lines = list(head)
    rows = [list(map(str.strip, row)) for row in head.values()]
    if expected.needed:
        found = [len(expected.needed.intersection(expected.spell(row))) for row in rows]
        if any(found):
            return lines[found.index(max(found))]

    filled = [sum(map(bool, row)) for row in rows]
    index = filled.index(max(filled))
    if not _only_names(rows[index], rows[index + 1 :]):
        # The fullest row is data, so the header lacks a name or holds numbers. Titles are short.
        usual = sorted(filled)[len(filled) // 2]
        index = next(i for i, n in enumerate(filled) if 2 * n > usual or _over_index(rows[i]))
    if _like_data(rows[index], rows[index + 1 :]):
        raise ValueError(
            f"{unit} {lines[index]} looks like data ({quote_all(rows[index][:5])}); "
            "put a header above it that gives each column a name"
        )
    return lines[index]


def name_columns(header: list[str], expected: ExpectedColumns, place: str) -> list[str]:
    """Give every column a name of its own."""
    names: dict[str, None] = {}
    counts = Counter(header)
    for position, name in enumerate(header, 1):
        if name and counts[name] > 1 and (expected.uses(name) or name in expected.verbatim):
            raise ValueError(
                f"{place}: {counts[name]} columns are named {quote(name)}; rename them"
            )
        if not name or name in names:
            name = f"{name or 'column'} {position}"
            while name in counts or name in names:
                name += "'"
        names[name] = None
    return list(names)


def _over_index(row: list[str]) -> bool:
    """Recognise a header whose only gap is above the row labels, as pandas and R write it."""
    return not row[0] and all(row[1:])


def _recurring(row: list[str], below: list[list[str]]) -> set[str]:
    """Give the cells of a row that their column holds again, other than in a repeated header."""
    others = (other for other in below if other != row)
    return {a for other in others for a, b in zip(row, other, strict=False) if a and a == b}


def _only_names(row: list[str], below: list[list[str]]) -> bool:
    last = max(position for position, cell in enumerate(row) if cell)
    # A row that is wider than all the rows below it is a ragged one.
    is_ragged = all(len(other) <= last for other in below)
    return not (is_ragged or any(map(_NUMBER.fullmatch, row)) or _recurring(row, below))


def _like_data(row: list[str], below: list[list[str]]) -> bool:
    numbers = list(filter(_NUMBER.fullmatch, row))
    words = [cell for cell in row if cell and not _NUMBER.fullmatch(cell)]
    if not words:
        return numbers != [str(i) for i in range(len(numbers))]
    # Years and wavelengths are numbers too, but they come in order.
    values = pd.Index(pd.to_numeric(numbers, errors="coerce"))
    in_order = values.is_unique and (
        values.is_monotonic_increasing or values.is_monotonic_decreasing
    )
    return _recurring(row, below).issuperset(words) or (len(numbers) > len(words) and not in_order)
