"""Decide what a column of text holds: numbers, booleans or categories."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from pymoo_fuzzy.files._layout import Grid
from pymoo_fuzzy.files._needs import Needs
from pymoo_fuzzy.files._numbers import MISSING_NUMBERS, Numerals, find_numerals, matches
from pymoo_fuzzy.files._text import quote, tidy
from pymoo_fuzzy.files._whole import is_whole, narrow

_MOST_LEVELS = 12
_MOST_TYPOS = 20
# Whole numbers with a leading zero, or with more digits than a float holds.
_CODE = r"^(0\d+|\d{16,})$"


def type_columns(grid: Grid, names: list[str], needs: Needs) -> dict[str, ArrayLike]:
    """Convert the columns, taking them out of the grid one by one to free their memory."""
    numerals = {
        name: find_numerals(column)
        for name, column in zip(names, grid.columns, strict=True)
        if is_text(column) and name not in needs.categories
    }
    mark = _shared_mark(numerals, grid)
    typed = {}
    for name in reversed(names):
        column = grid.columns.pop()
        if isinstance(column, pd.Series):
            typed[name] = (
                narrow(column.to_numpy()) if column.dtype == float else column.array.copy()
            )
        elif not is_text(column):
            typed[name] = narrow(column.to_numpy())
        elif name in numerals:
            try:
                typed[name] = _type_text(name, column, numerals.pop(name), mark, grid, needs)
            except ValueError:
                if needs.uses(name):
                    raise
                typed[name] = _texts(column)
        else:
            typed[name] = _texts(column)
    return {name: typed[name] for name in names}


def is_text(column: pa.ChunkedArray | pd.Series) -> bool:
    """Tell whether a column of a grid is still to be typed."""
    return isinstance(column, pa.ChunkedArray) and column.type == pa.string()


def _shared_mark(numerals: dict[str, Numerals], grid: Grid) -> str | None:
    """Give the decimal mark of the table, for columns that could be read with either."""
    marks = {
        column.sole_mark()
        for column in numerals.values()
        if (column.fits["."] | column.fits[","]).mean() > 0.5
    } - {None}
    if any(isinstance(c, pa.ChunkedArray) and not is_text(c) for c in grid.columns):
        marks.add(".")
    if len(marks) > 1:
        return None
    return marks.pop() if marks else grid.decimal_mark


def _type_text(
    name: str,
    cells: pa.ChunkedArray,
    numerals: Numerals,
    shared_mark: str | None,
    grid: Grid,
    needs: Needs,
) -> np.ndarray:
    def refusal(rows: np.ndarray, fault: str) -> ValueError:
        row = int(rows.argmax())
        return ValueError(
            f"{grid.unit} {grid.lines[row]}: {quote(cells[row].as_py())} in column {quote(name)} "
            + fault
        )

    lower = pc.utf8_lower(cells)
    filled = ~np.array(pc.is_in(lower, pa.array(MISSING_NUMBERS)), dtype=bool)
    expected = needs.expects_numbers(name)
    if not filled.any():
        empty = expected or not matches(cells, ".").any()
        return np.full(len(cells), np.nan) if empty else _texts(cells)
    if matches(lower, "^(true|false)$")[filled].all():
        truth = matches(lower, "^true$")
        return truth if filled.all() else np.where(filled, truth.astype(object), np.nan)

    mark = numerals.sole_mark() or shared_mark
    fits = numerals.fits[mark or "."]
    if not expected and (not fits.any() or _are_codes(cells, numerals)):
        return _texts(cells)
    values, odd = numerals.values(mark or "."), filled & ~fits
    if odd.any():
        other_mark = odd & (numerals.fits["."] | numerals.fits[","])
        if (other_mark == odd).all():
            raise refusal(odd, "has another decimal mark than the other rows; use one throughout")
        if expected or _are_typos(values[fits], cells.filter(odd)):
            raise refusal(odd, "is not a number; correct it, or leave it empty if it is missing")
        return _texts(cells)
    if mark is None and (unclear := fits & (values != numerals.values(","))).any():
        raise refusal(
            unclear,
            "could hold a decimal mark or a thousands separator; remove the thousands "
            "separators, or add a zero after the decimals",
        )
    return narrow(values)


def _are_codes(cells: pa.ChunkedArray, numerals: Numerals) -> bool:
    fractions = numerals.fits["."] != numerals.fits[","]
    return bool(matches(cells, _CODE).any() and not fractions.any())


def _are_typos(numbers: np.ndarray, words: pa.ChunkedArray) -> bool:
    """Tell faults among numbers from levels (2, 3, 5more) and identifiers (17599, PC 113)."""
    n_numbers, n_words = len(np.unique(numbers)), len(words.unique())
    if is_whole(numbers):
        if n_numbers <= _MOST_LEVELS and len(words) >= 2 * n_words:
            return False
        if n_words > _MOST_TYPOS:
            return False
    return len(numbers) >= len(words) or n_numbers > max(n_words, _MOST_LEVELS)


def _texts(cells: pa.ChunkedArray) -> np.ndarray:
    # Rows share one string for each category.
    categories = cells.unique()
    texts = np.array([tidy(text) or np.nan for text in categories.to_pylist()], dtype=object)
    return texts[np.array(pc.index_in(cells, categories))]
