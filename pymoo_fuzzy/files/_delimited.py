"""Split CSV, TSV and other delimited text into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pymoo_fuzzy.files._layout import HEAD_ROWS, Grid, find_header, is_blank
from pymoo_fuzzy.files._needs import Needs
from pymoo_fuzzy.files._text import BATCH_CELLS, open_text, quote
from pymoo_fuzzy.files._whole import EXACT_LIMIT

# On a tie the first wins: commas also occur inside numbers and names.
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\s*', re.IGNORECASE)
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([eE][-+]?[0-9]+)?")

Rows = Iterator[tuple[int, list[str]]]


def read_delimited(path: Path, needs: Needs) -> Grid:
    """Find the separator and the header of a text file, and read the cells below."""
    with open_text(path) as file:
        start = list(islice(file, HEAD_ROWS))
        if any("\0" in line for line in start):
            raise ValueError("the file holds NUL characters; save it as plain UTF-8 text")
        if start and (stated := _SEPARATOR_LINE.fullmatch(start[0])):
            separator, start[0] = stated[1], "\n"
        else:
            separator = _find_separator(start, needs, spaces=path.suffix.lower() == ".txt")

        rows = _split(chain(start, file), separator)
        seen, head = [], {}
        for line, cells in rows:
            seen.append((line, cells))
            if not is_blank(cells):
                head[line] = cells
            if len(head) == HEAD_ROWS:
                break
        header_line = find_header(head, needs, "line")
        header = needs.spell(head[header_line])
        below = [(line, cells) for line, cells in seen if line > header_line]

        body = None
        if len(head) == HEAD_ROWS and below and separator != " ":
            body = _read_regular(path, separator, header, below, needs)
        columns, lines = body or _read_rows(chain(below, rows), header)
    # Where the comma is not the separator, it may well be the decimal mark.
    decimal_mark = "." if separator == "," else None
    return Grid(header, header_line, columns, lines, "line", decimal_mark)


def _find_separator(start: list[str], needs: Needs, spaces: bool) -> str:
    """Choose the separator that splits the most lines into the same number of cells."""
    lines = [line for line in start if line.strip()]
    scores = {}
    for separator in _SEPARATORS + " " * spaces:
        rows: list[list[str]] = []
        # A wrong separator, or the end of the sample, may leave a quote open.
        with suppress(ValueError):
            rows.extend(cells for _, cells in _split(lines, separator))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        agreeing = max(widths.values(), default=0)
        if separator == " " and agreeing < len(rows):
            continue
        wanted = needs.columns or frozenset()
        named = [cells for cells in rows if wanted.intersection(needs.spell(cells))]
        if named or agreeing >= min(2, len(rows)):
            # A header that is one cell is best left so: its rows may hold decimal commas.
            scores[separator] = (bool(named), agreeing if not named or len(named[0]) > 1 else 0)
    return max(scores, key=scores.__getitem__, default=",")


def _split(lines: Iterable[str], separator: str) -> Rows:
    """Yield each row with the line on which it starts."""
    # The added blank line comes out as an empty row, unless an open quote swallows it.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=separator, skipinitialspace=True)
    line, previous = 1, None
    try:
        for cells in reader:
            if previous:
                yield previous
            previous, line = (line, cells), reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"line {line}: {error}; look for a quote that is not closed") from None
    if previous and previous[1]:
        raise ValueError(f"line {previous[0]}: a quote is never closed; close or remove it")


def _read_rows(rows: Rows, header: list[str]) -> tuple[list, np.ndarray]:
    width = len(header)
    named = max(position for position, name in enumerate(header, 1) if name)
    chunks: list[list[pa.Array]] = [[] for _ in header]
    lines = []
    while batch := list(islice(rows, BATCH_CELLS // width + 1)):
        for line, cells in batch:
            lines.append(line)
            if len(cells) == width:
                continue
            if not is_blank(cells[width:]) or (len(cells) < named and not is_blank(cells)):
                raise ValueError(
                    f"line {line}: expected {named} values as in the header, found {len(cells)} "
                    f"in {quote(' | '.join(cells))}; give each column one value, empty if "
                    "missing, and quote any value that holds the separator"
                )
            cells[:] = (cells + [""] * width)[:width]
        for chunk, column in zip(chunks, zip(*(row for _, row in batch), strict=True), strict=True):
            chunk.append(pa.array(column, pa.string()))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks], np.array(lines)


def _read_regular(
    path: Path, separator: str, header: list[str], head: list[tuple[int, list[str]]], needs: Needs
) -> tuple[list, np.ndarray] | None:
    """Read a long file with Arrow, which is fast and exact; give up on anything irregular."""
    sample = [cells for _, cells in head if len(cells) == len(header)]
    # Where 1.234 could be a thousand and more, the columns have to be judged together as text.
    plain = separator != ";" and not re.search(r"\d,\d", " ".join(chain(*sample)))
    types = {
        str(position): pa.float64()
        if plain and name not in needs.categories and _plain_numbers(cells)
        else pa.string()
        for position, (name, *cells) in enumerate(zip(header, *sample, strict=True))
    }
    first_line = head[0][0]
    start = arrow_csv.ReadOptions(skip_rows=first_line - 1, column_names=list(types))
    dialect = arrow_csv.ParseOptions(
        delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
    )
    # A word further down a column of numbers fails the first attempt.
    for attempt in (types, dict.fromkeys(types, pa.string())):
        with suppress(pa.ArrowInvalid):
            conversion = arrow_csv.ConvertOptions(column_types=attempt, null_values=[""])
            table = arrow_csv.read_csv(path, start, dialect, conversion)
            if not any(map(_needs_closer_look, table.columns)):
                return table.columns, np.arange(first_line, first_line + table.num_rows)
    return None


def _plain_numbers(cells: list[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(map(_PLAIN_NUMBER.fullmatch, filled))


def _needs_closer_look(column: pa.ChunkedArray) -> bool:
    if column.type == pa.string():
        # Cells over several lines upset the line count, and may come from an open quote.
        return bool(pc.any(pc.match_substring_regex(column, r'^ +"|[\r\n]')).as_py())
    # Numbers this large may be identifiers, which a float would round.
    size = pc.max(pc.abs(column)).as_py()
    return size is not None and size >= EXACT_LIMIT
