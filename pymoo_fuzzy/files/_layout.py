"""Where the header of a table is, and what it calls the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from pymoo_fuzzy.files._needs import Needs
from pymoo_fuzzy.files._text import quote, quote_all

# The layout of a table is judged from this many rows that are not empty.
HEAD_ROWS = 200

_NUMBER = re.compile(r"[-+]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")


@dataclass
class Grid:
    """The cells of a table: Arrow arrays of text still to be typed, or series that have a type.

    ``lines`` holds each row's place in the file, which messages call a ``unit``. The
    ``decimal_mark`` is the one that the format implies, if it implies any.
    """

    header: list[str]
    header_line: int
    columns: list[pa.ChunkedArray | pd.Series]
    lines: np.ndarray
    unit: str
    decimal_mark: str | None


def is_blank(cells: Sequence[str]) -> bool:
    """Tell whether a row holds nothing but spaces."""
    return not any(map(str.strip, cells))


def find_header(head: dict[int, list[str]], needs: Needs, unit: str) -> int:
    """Give the line of the header, from the first rows that are not blank, by line."""
    if not head:
        raise ValueError("the file is empty")
    lines = list(head)
    rows = [[cell.strip() for cell in row] for row in head.values()]
    if needs.columns:
        found = [len(needs.columns.intersection(needs.spell(row))) for row in rows]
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


def name_columns(header: list[str], needs: Needs, place: str) -> list[str]:
    """Give every column a name of its own."""
    names: dict[str, None] = {}
    counts = Counter(header)
    for position, name in enumerate(header, 1):
        if name and counts[name] > 1 and needs.uses(name):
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


def _recurs(row: list[str], position: int, below: list[list[str]]) -> bool:
    # A header that is repeated further down says nothing about its own cells.
    return any(
        other[position : position + 1] == [row[position]] and other != row for other in below
    )


def _only_names(row: list[str], below: list[list[str]]) -> bool:
    named = [position for position, cell in enumerate(row) if cell]
    # A row that is wider than all the rows below it is a ragged one.
    return any(len(other) > named[-1] for other in below) and not any(
        _NUMBER.fullmatch(row[position]) or _recurs(row, position, below) for position in named
    )


def _like_data(row: list[str], below: list[list[str]]) -> bool:
    numbers = [cell for cell in row if _NUMBER.fullmatch(cell)]
    words = [i for i, cell in enumerate(row) if cell and not _NUMBER.fullmatch(cell)]
    recurring = [_recurs(row, position, below) for position in words]
    if words and all(recurring):
        return True
    # Years, wavelengths and pandas' default names are numbers too, but they come in order.
    values = pd.to_numeric(numbers, errors="coerce")
    steps = [after - before for before, after in pairwise(values)]
    ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    if not words:
        return numbers != [str(i) for i in range(len(numbers))]
    return len(numbers) > len(words) and not ordered
