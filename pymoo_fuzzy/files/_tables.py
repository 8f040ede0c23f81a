"""Turn the cells of a CSV, TSV, Excel or Parquet file into a frame."""

import re
import warnings
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pymoo_fuzzy._utils.text import counted
from pymoo_fuzzy.data.numerals import to_integers_if_whole
from pymoo_fuzzy.files._cells import type_cells
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._layout import Grid, name_columns
from pymoo_fuzzy.files._quoting import quote
from pymoo_fuzzy.files._second_header import refuse_second_header, skip_survey_rows

_TOTAL = re.compile(r"\b((sub)?tota+l[es]?|sum(me|a)?|gesamt\w*)\b|合計|合计|итого", re.IGNORECASE)


def trim(grid: Grid, expected: ExpectedColumns) -> Grid:
    """Remove the empty rows and columns of a sheet or text file, and refuse what is no data."""
    grid = skip_survey_rows(grid)
    kept = [i for i, name in enumerate(grid.header) if name or _filled(grid.cells[i]).any()]
    header, cells = [grid.header[i] for i in kept], grid.cells.select(kept)
    is_row = np.zeros(len(cells), dtype=bool)
    for column in cells.itercolumns():
        is_row |= _filled(column)
        if is_row.all():
            break
    # A missing value in a single column looks just like a blank line.
    if len(header) > 1 and not is_row.all():
        cells = cells.filter(is_row)
        if expected.needed is not None:
            _warn_of_skipped_rows(is_row, grid)
    places = np.append(np.flatnonzero(is_row | (len(header) == 1)), -1)
    trimmed = replace(grid, header=header, cells=cells, locate=lambda i: grid.locate(places[i]))
    if len(cells):
        _refuse_repeated_header(trimmed)
        refuse_second_header(trimmed)
        if expected.needed is None and not header[-1]:
            _refuse_side_note(trimmed)
    return trimmed


def to_frame(
    grid: Grid, expected: ExpectedColumns, categorical: Mapping[str, bool] = {}
) -> pd.DataFrame:
    """Name and type the columns. `categorical` tells of each declared one if it is ordered."""
    if not len(grid.cells):
        raise ValueError("there are no rows below the header")
    names = name_columns(grid.header, expected, grid.locate(-1))
    typed, texts = dict.fromkeys(names), {}
    for name, column in zip(names, grid.cells.columns, strict=True):
        if name in expected.verbatim:
            typed[name] = _as_written(column)
        elif name in categorical:
            typed[name] = pd.Categorical(column.to_pandas(), ordered=categorical[name])
        elif _is_text(column.type):
            texts[name] = _without(expected.gaps, column)
        else:
            typed[name] = _from_arrow(column)
    frame = pd.DataFrame(typed | type_cells(texts, grid, expected))
    _refuse_totals(frame, grid)
    return frame


def _is_text(kind: pa.DataType) -> bool:
    values = kind.value_type if pa.types.is_dictionary(kind) else kind
    return pa.types.is_string(values) or pa.types.is_large_string(values)


def _without(marks: frozenset[str], column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not marks:
        return column
    texts = pc.utf8_trim_whitespace(column.cast(pa.string()))
    return pc.if_else(pc.is_in(texts, pa.array(marks)), None, column)


def _as_written(column: pa.ChunkedArray) -> pd.Series:
    cells = column.to_pandas(integer_object_nulls=True)
    if pa.types.is_dictionary(column.type):
        return cells.astype(object)
    return cells.astype(str).where(cells.notna())


def _from_arrow(column: pa.ChunkedArray) -> np.ndarray | pd.Series:
    if pa.types.is_null(column.type):
        return np.full(len(column), np.nan)
    if pa.types.is_nested(column.type):
        return column.to_pandas(types_mapper=pd.ArrowDtype)
    if pa.types.is_decimal(column.type):
        column = column.cast(pa.string()).cast(pa.float64())
    if column.type == pa.float64():
        return to_integers_if_whole(column.to_numpy())
    cells = column.to_pandas()
    return cells.astype(object) if pa.types.is_dictionary(column.type) else cells


def _filled(column: pa.ChunkedArray) -> np.ndarray:
    if column.type == pa.string():
        return np.array(pc.invert(pc.utf8_is_space(column)).fill_null(False))
    return np.array(column.is_valid())


def _warn_of_skipped_rows(is_row: np.ndarray, grid: Grid) -> None:
    """Answers are often pasted beside their rows, which an empty row among them would shift."""
    skipped = np.flatnonzero(~np.trim_zeros(is_row, "b"))
    if len(skipped):
        warnings.warn(
            f"Skipped {counted(len(skipped), 'empty row')} within the table, from "
            f"{grid.locate(int(skipped[0]))} on. Match the answers to their rows by an identifier, "
            "not by position.",
            stacklevel=2,
        )


def _refuse_repeated_header(grid: Grid) -> None:
    # Numbers as names, such as pandas' default 0 and 1, may well be a row too.
    if not any(character.isalpha() for name in grid.header for character in name):
        return
    same = np.ones(len(grid.cells), dtype=bool)
    for name, column in zip(grid.header, grid.cells.itercolumns(), strict=True):
        if column.type != pa.string() or not same.any():
            return
        same &= np.array(pc.equal(pc.utf8_trim_whitespace(column), name).fill_null(not name))
    if same.any():
        place = grid.locate(int(same.argmax()))
        raise ValueError(f"{place} repeats the header, as if two files were joined; remove it")


def _refuse_totals(frame: pd.DataFrame, grid: Grid) -> None:
    """Refuse a last row that is labelled as a total, and holds the sum of a column."""
    labels = [cell for cell in frame.iloc[-1] if isinstance(cell, str) and _TOTAL.search(cell)]
    if labels and len(frame) > 2:
        numbers = frame.select_dtypes("number")
        sums = numbers.iloc[:-1].sum()
        if (np.isclose(sums, numbers.iloc[-1]) & (sums != 0)).any():
            place = grid.locate(len(frame) - 1)
            raise ValueError(f"{place} holds totals ({quote(labels[0])}); remove it")


def _refuse_side_note(grid: Grid) -> None:
    """Refuse a note beside the table, which would otherwise become the default target."""
    filled = _filled(grid.cells[-1])
    if filled.mean() <= 0.5:
        row = int(filled.argmax())
        raise ValueError(
            f"{grid.locate(row)}: {quote(str(grid.cells[-1][row]))} stands to the right "
            "of the last named column; remove it, or give its column a name"
        )
