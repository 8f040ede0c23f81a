"""Find the quotes in delimited text that would swallow rows."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pymoo_fuzzy.files._layout import HEAD_ROWS, cell_kind

_QUOTED = r'"[^"]*+(?:""[^"]*+)*+"'
_QUOTED_ON_ONE_LINE = r'"[^"\r\n]*+(?:""[^"\r\n]*+)*+"'
_LINE_BREAKS = r"[\r\n]+"


def check_quotes(text: bytes, separator: str, first_line: int) -> bytes:
    """Refuse an open quote, which swallows rows; remove spaces that hide a quote from Arrow."""
    inside_cell = rf"[^{re.escape(separator)}\r\n]"
    has_quotes = b'"' in text
    if separator == " " or (has_quotes and b' "' in text):
        text = re.sub(rf"(?<!{inside_cell})(?: *+({_QUOTED})| ++)".encode(), rb"\1", text)
    sound = (
        r'[^"]++'
        rf'|(?<={inside_cell})"'  # as in 12" pipe
        rf"|{_QUOTED_ON_ONE_LINE}"
        rf"|{_QUOTED} *(?!{inside_cell})"
    )
    if has_quotes and (unclosed := re.match(f'(?:{sound})*+"'.encode(), text)):
        line = first_line + len(unclosed[0].splitlines()) - 1
        raise ValueError(f"line {line}: a quote is never closed; close or remove it")
    return text


def find_swallowed_rows(cells: pa.Table, separator: str) -> int | None:
    """Return a row with a cell that is really several rows, between two stray quotes."""
    width = cells.num_columns
    if width == 1 or not len(cells):
        return None
    # One call to Arrow for all columns: a call for each would be slow on a wide table.
    texts = pa.chunked_array([chunk for column in cells.columns for chunk in column.chunks])
    has_break = pc.or_(pc.match_substring(texts, "\n"), pc.match_substring(texts, "\r"))
    places = np.flatnonzero(has_break.fill_null(False))
    texts = texts.filter(has_break)
    n_breaks = np.array(pc.count_substring_regex(texts, _LINE_BREAKS))
    # Each row that a cell swallows brings its separators with it.
    fits = np.array(pc.count_substring(texts, separator)) == n_breaks * (width - 1)
    if not fits.any():
        return None
    usual = [
        set(map(cell_kind, column.drop_null().to_pylist())) for column in cells[:HEAD_ROWS].columns
    ]
    for place, text in zip(places[fits].tolist(), texts.filter(fits).to_pylist(), strict=True):
        column, row = divmod(place, len(cells))
        if _looks_like_rows(text, separator, column, usual):
            return row
    return None


def _looks_like_rows(text: str, separator: str, column: int, usual: list[set[str]]) -> bool:
    """Whether a cell's lines are as wide as the table, and fit the other columns."""
    width = len(usual)
    padded = separator * column + text + separator * (width - 1 - column)
    rows = [line.split(separator) for line in re.split(_LINE_BREAKS, padded)]
    if any(len(row) != width for row in rows):
        return False
    is_usual = [
        cell_kind(cell) in usual[place]
        for row in rows
        for place, cell in enumerate(row)
        if cell and place != column
    ]
    return 2 * sum(is_usual) >= len(is_usual) > 0
