"""CSV, TSV and other delimited text. Python reads the first lines, and Arrow the rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._layout import HEAD_ROWS, Grid, find_header, is_blank
from pymoo_fuzzy.files._quoting import quote
from pymoo_fuzzy.files._sizes import check_width
from pymoo_fuzzy.files._stray_quotes import check_quotes, find_swallowed_rows
from pymoo_fuzzy.limits import MAX_ROW_BYTES

# On a tie the first wins: commas also occur inside numbers and names.
_SEPARATORS = "\t;,|"
_SEPARATOR_LINE = re.compile(r'"?sep=([ -~\t])"?[,;\t ]*\s*', re.IGNORECASE)
# The head of a very wide file is cut to about this size, but never to fewer lines.
_HEAD_CHARACTERS = 200_000
_MIN_HEAD_LINES = 8


def read_delimited(content: bytes, expected: ExpectedColumns, spaces: bool) -> Grid:
    """Find the separator, which may be `spaces`, and the header, and read the cells below."""
    with io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="") as file:
        written = list(islice(file, _MIN_HEAD_LINES)) + file.readlines(_HEAD_CHARACTERS)
    lines = [line.removeprefix("\ufeff") for line in written]
    if lines and (stated := _SEPARATOR_LINE.fullmatch(lines[0])):
        separator, lines[0] = stated[1], "\n"
    else:
        separator = _find_separator(lines, expected, spaces)
    filled = ((line, cells) for line, cells in _split(lines, separator) if not is_blank(cells))
    head = dict(islice(filled, HEAD_ROWS))
    check_width(max(map(len, head.values()), default=0) - len(expected.dropped))
    header_line = find_header(head, expected, "line")
    header = expected.spell(head[header_line])
    later = (line for line, _ in _split(lines, separator) if line > header_line)
    first_line = next(later, len(lines) + 1)
    check_quotes("".join(lines[header_line - 1 : first_line - 1]).encode(), separator, header_line)
    below = [cells for line, cells in head.items() if line > header_line]
    # With commas, the extra cell could as well come from a decimal comma.
    if below and separator != "," and _lacks_row_names(header, below, lines[first_line - 1]):
        header.insert(0, "")
    # Separators at the end of the header need not be repeated in the rows.
    while len(header) > max(map(len, below), default=1) and not header[-1]:
        header.pop()
    start = len("".join(written[: first_line - 1]).encode())
    rows = check_quotes(content[start:], separator, first_line)

    def locate(row: int) -> str:
        if row < 0:
            return f"line {header_line}"
        text = io.StringIO(rows.decode(), newline="")
        starts = (line for line, cells in _split(text, separator) if cells or len(header) == 1)
        return f"line {first_line - 1 + next(islice(starts, row, None))}"

    cells = _parse(rows, separator, header, locate)
    if b'"' in rows and (row := find_swallowed_rows(cells, separator)) is not None:
        raise ValueError(
            f"{locate(row)}: a quoted cell runs over lines that look like rows of the table; "
            "remove the stray quotes, or the line breaks in that cell"
        )
    # Where the comma is not the separator, it may well be the decimal mark.
    return Grid(header, cells, locate, "." if separator == "," else None)


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the line on which it starts, up to a cell that seems never to end."""
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    with suppress(csv.Error):
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
        return
    yield line, []


def _find_separator(lines: list[str], expected: ExpectedColumns, spaces: bool) -> str:
    """Choose the separator that splits the most lines into the same number of cells."""
    sample, scores = list(islice(filter(str.strip, lines), HEAD_ROWS)), {}
    for separator in _SEPARATORS + " " * spaces:
        rows = [cells for _, cells in _split(sample, separator)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        agreeing = max(widths.values(), default=0)
        # Spaces also occur in text, so they must split every line, and all below the first alike.
        if separator == " " and (widths.total() < len(rows) or agreeing < len(rows) - 1):
            continue
        needed = expected.needed or frozenset()
        named = next((row for row in rows if needed and needed & set(expected.spell(row))), None)
        if named or agreeing >= min(2, len(rows)):
            # A header that is one cell is best left so: its rows may hold decimal commas.
            scores[separator] = (bool(named), agreeing if not named or len(named) > 1 else 0)
    return max(scores, key=scores.__getitem__, default=",")


def _lacks_row_names(header: list[str], below: list[list[str]], first_line: str) -> bool:
    """Recognise R's write.table, which starts each row with a quoted name that has no heading."""
    names = {cells[0] for cells in below if len(cells) == len(header) + 1 and cells[-1]}
    return first_line.startswith('"') and len(names) == len(below)


def _parse(
    body: bytes, separator: str, header: list[str], locate: Callable[[int], str]
) -> pa.Table:
    width = len(header)
    n_named = max(position for position, name in enumerate(header, 1) if name)
    schema = pa.schema((str(position), pa.string()) for position in range(width))
    if not body:
        return schema.empty_table()
    ragged: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    # Only without threads are rows numbered. Each block costs time for each column.
    reading = arrow_csv.ReadOptions(
        use_threads=False, block_size=max(MAX_ROW_BYTES, 4096 * width), column_names=schema.names
    )
    dialect = arrow_csv.ParseOptions(
        delimiter=separator,
        newlines_in_values=True,
        ignore_empty_lines=width > 1,
        invalid_row_handler=set_aside,
    )
    as_text = arrow_csv.ConvertOptions(
        column_types=schema, null_values=[""], strings_can_be_null=True, check_utf8=False
    )
    try:
        table = arrow_csv.read_csv(pa.BufferReader(body), reading, dialect, as_text)
    except pa.ArrowInvalid as error:
        raise ValueError(f"a row is past the limit of {reading.block_size} bytes") from error
    if not ragged:
        return table
    # Rows that only differ in empty cells at their end are filled up, and put back in place.
    mended = []
    for row, text in ragged.items():
        _, cells = next(_split([text], separator))
        if not is_blank(cells[width:]) or (len(cells) < n_named and not is_blank(cells)):
            raise ValueError(
                f"{locate(row)}: expected {n_named} values as in the header, found {len(cells)} "
                f"in {quote(text)}; give each column one name and one value, empty if missing, "
                "and quote any value that holds the separator"
            )
        mended.append({name: cell or None for name, cell in zip(schema.names, cells, strict=False)})
    table = pa.concat_tables([table, pa.Table.from_pylist(mended, schema)])
    regular = np.delete(np.arange(len(table)), list(ragged))
    return table.take(np.argsort(np.append(regular, list(ragged))))
