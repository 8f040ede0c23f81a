"""Decide what the text cells of a file's columns hold: numbers, booleans or categories.

A call to Arrow costs as much as a thousand cells, so short columns are worked on in batches.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pymoo_fuzzy.data.numerals import CODE, Numerals, is_whole, matches, to_integers_if_whole
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._layout import Grid
from pymoo_fuzzy.files._quoting import quote

_BATCH_CELLS = 200_000
_HEAD_ROWS = 30
_MAX_LEVELS = 12
_MAX_TYPOS = 20
_MAX_COPIED_LENGTH = 200
_NOT_PLAIN = r"[^-+.\deE]"
_SURE_POINT = r"\.(\d{0,2}|\d{4,})(\D|$)|(\b0|\d{4})\."
_POINT_OR_THOUSANDS = r"^[-+]?[1-9]\d{0,2}\.\d{3}$"

Columns = Mapping[str, pa.ChunkedArray]


class _Column(NamedTuple):
    """A column as each row's index among some different texts."""

    codes: np.ndarray
    numerals: Numerals

    def sole_mark(self) -> str | None:
        """Give the decimal mark that reads more cells than the other one."""
        points, commas = (np.count_nonzero(self.numerals.fits[mark][self.codes]) for mark in ".,")
        n_filled = np.count_nonzero(~self.numerals.is_gap[self.codes])
        if points == commas or max(points, commas) < n_filled / 2:
            return None
        return "." if points > commas else ","

    def texts(self) -> np.ndarray | pd.Series:
        """Give the cells as text. Long ones share their strings, where pandas would copy each."""
        texts = self.numerals.texts[self.codes]
        if self.numerals.lengths[self.codes].mean() > _MAX_COPIED_LENGTH:
            return pd.Series(texts, dtype=object)
        return texts


def type_cells(
    columns: Columns, grid: Grid, expected: ExpectedColumns
) -> dict[str, np.ndarray | pd.Series]:
    """Convert a grid's columns of text, which may be dictionary encoded.

    The decimal mark of a cell such as 1.234 is that of its column, else that of the other
    columns, else the grid's.
    """
    as_text = expected.text
    candidates = {n: c for n, c in columns.items() if n not in as_text and c.type == pa.string()}
    typed, has_points = _plain_numbers(candidates)
    others = dict(_encode({name: cells for name, cells in columns.items() if name not in typed}))
    marks = {name: column.sole_mark() for name, column in others.items() if name not in as_text}
    seen = {*marks.values(), "." if has_points else None} - {None} or {grid.decimal_mark}
    shared_mark = seen.pop() if len(seen) == 1 else None
    for name, column in others.items():
        values = None
        if name not in as_text:
            values = _convert(name, column, marks[name] or shared_mark, grid, expected)
        typed[name] = column.texts() if values is None else values
    return typed


def _batches(columns: Columns) -> Iterator[tuple[list[str], pa.ChunkedArray]]:
    """Yield the names of a few columns at a time, and their cells end to end."""
    names = list(columns)
    size = _BATCH_CELLS // len(columns[names[0]]) + 1 if names else 1
    for start in range(0, len(names), size):
        batch = names[start : start + size]
        chunks = [chunk for name in batch for chunk in columns[name].chunks]
        yield batch, pa.chunked_array([pa.concat_arrays(chunks)] if size > 1 else chunks)


def _having(columns: Columns, pattern: str) -> set[str]:
    """Name the columns in which some cell holds the regular expression."""
    found: set[str] = set()
    for names, cells in _batches(columns):
        is_found = matches(cells, pattern).reshape(len(names), -1).any(axis=1)
        found.update(names[place] for place in np.flatnonzero(is_found))
    return found


def _plain_numbers(columns: Columns) -> tuple[dict[str, np.ndarray], bool]:
    """Convert the columns that a program wrote, and tell whether any has a decimal point."""
    heads = {name: cells.slice(0, _HEAD_ROWS) for name, cells in columns.items()}
    worded, pointed = _having(heads, _NOT_PLAIN), _having(heads, _SURE_POINT)
    plain = {name: cells for name, cells in columns.items() if name not in worded}
    unsure = {name: cells for name, cells in plain.items() if name not in pointed}
    for name in _having(unsure, f"{CODE}|{_POINT_OR_THOUSANDS}"):
        del plain[name]
    numbers: dict[str, np.ndarray] = {}
    has_points = False
    for names, cells in _batches(plain):
        # A word further down leaves the batch to the general conversion.
        with suppress(pa.ArrowInvalid):
            values = np.array(cells.cast(pa.float64())).reshape(len(names), -1)
            numbers.update(zip(names, map(to_integers_if_whole, values), strict=True))
            has_points = (
                has_points or not pointed.isdisjoint(names) or (values > np.floor(values)).any()
            )
    return numbers, has_points


def _encode(columns: Columns) -> Iterator[tuple[str, _Column]]:
    strings = {name: cells for name, cells in columns.items() if cells.type == pa.string()}
    encoded = [([name], cells) for name, cells in columns.items() if name not in strings]
    for names, cells in chain(_batches(strings), encoded):
        dictionary = cells.dictionary_encode().combine_chunks()
        texts = pa.concat_arrays([dictionary.dictionary.cast(pa.string()), pa.array([""])])
        codes = np.array(dictionary.indices.cast(pa.int32()).fill_null(len(texts) - 1))
        numerals = Numerals(texts)
        for name, rows in zip(names, codes.reshape(len(names), -1), strict=True):
            yield name, _Column(rows, numerals)


def _convert(
    name: str, column: _Column, mark: str | None, grid: Grid, expected: ExpectedColumns
) -> np.ndarray | None:
    """Return a column as numbers or booleans, or None if it is text, or faulty but unused."""
    codes, numerals = column
    is_numeric = name in (expected.needed or ())
    filled = ~numerals.is_gap[codes]
    if not filled.any():
        is_empty = is_numeric or not numerals.lengths[codes].any()
        return np.full(len(codes), np.nan) if is_empty else None
    if numerals.is_boolean[codes][filled].all():
        truth = numerals.is_true[codes]
        return truth if filled.all() else np.where(filled, truth.astype(object), np.nan)

    with_point, with_comma = numerals.fits["."][codes], numerals.fits[","][codes]
    fits = with_comma if mark == "," else with_point
    are_codes = numerals.is_code[codes].any() and (with_point == with_comma).all()
    if not is_numeric and (are_codes or not fits.any()):
        return None
    values = numerals.values(mark or ".")[codes]
    if (odd := filled & ~(with_point | with_comma)).any() or (odd := _odd_units(column)).any():
        # One sign among numbers, such as a dash, is no level. It could mean a gap or 0.
        word, *others = numerals.texts[np.unique(codes[odd])]
        is_sign = not others and not any(map(str.isalnum, word))
        if not (is_numeric or is_sign or _are_typos(values[fits & ~odd], codes[odd])):
            return None
        advice = "correct it, or if it marks a gap, name it as in missing_values='-'"
        fault = f"is not a number; {advice}"
    elif (odd := filled & ~fits).any():
        fault = "has another decimal mark than the other rows; use one throughout"
    elif mark is None and (odd := fits & (values != numerals.values(",")[codes])).any():
        fault = (
            "could hold a decimal mark or a thousands separator; remove the thousands "
            "separators, or add a zero after the decimals"
        )
    else:
        return to_integers_if_whole(values)
    if not expected.uses(name):
        return None
    row = int(odd.argmax())
    cell = quote(numerals.texts[codes[row]])
    raise ValueError(f"{grid.locate(row)}: {cell} in column {quote(name)} {fault}")


def _odd_units(column: _Column) -> np.ndarray:
    """Find the cells in another currency, and among percentages a bare 5, which could be 500%."""
    units = column.numerals.unit[column.codes]
    has_unit = units != ""
    if not has_unit.any():
        return has_unit
    names, counts = np.unique(units[has_unit], return_counts=True)
    usual = names[counts.argmax()]
    needs_unit = ~column.numerals.is_gap[column.codes] if usual == "%" else has_unit
    return needs_unit & (units != usual)


def _are_typos(numbers: np.ndarray, words: np.ndarray) -> bool:
    """Tell faults among numbers from levels (2, 3, 5more) and identifiers (17599, PC 113)."""
    n_numbers, n_words = len(np.unique(numbers)), len(np.unique(words))
    are_levels = n_numbers <= _MAX_LEVELS and len(words) >= 2 * n_words
    if is_whole(numbers).all() and (are_levels or n_words > _MAX_TYPOS):
        return False
    return len(numbers) >= len(words) or n_numbers > max(n_words, _MAX_LEVELS)
