"""Turn the cells of a CSV, TSV, Excel or Parquet file into a frame."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pymoo_fuzzy.files._binary import read_excel, read_parquet
from pymoo_fuzzy.files._columns import is_text, type_columns
from pymoo_fuzzy.files._delimited import read_delimited
from pymoo_fuzzy.files._layout import Grid, name_columns
from pymoo_fuzzy.files._needs import Needs
from pymoo_fuzzy.files._text import quote

# pandas warns about a frame of more separate arrays than this, and copying joins them.
_MOST_SEPARATE_COLUMNS = 90


def read_plain_table(path: Path, needs: Needs) -> pd.DataFrame:
    """Read a table that declares nothing but its column names."""
    suffix = path.suffix.lower()
    grid = {".parquet": read_parquet, ".xlsx": read_excel}.get(suffix, read_delimited)(path, needs)
    grid.columns = [pc.utf8_trim_whitespace(c) if is_text(c) else c for c in grid.columns]
    _drop_empty_columns(grid, needs)
    # A missing value in a single column looks just like a blank line. Parquet has no blank lines.
    if len(grid.columns) > 1 and suffix != ".parquet":
        _drop_empty_rows(grid)
    if not len(grid.lines):
        raise ValueError("there are no rows below the header")
    place = f"{grid.unit} {grid.header_line}" if grid.header_line else "the header"
    names = name_columns(grid.header, needs, place)
    _refuse_repeated_header(grid)
    return pd.DataFrame(type_columns(grid, names, needs), copy=len(names) > _MOST_SEPARATE_COLUMNS)


def _filled(column: pa.ChunkedArray | pd.Series) -> np.ndarray:
    if isinstance(column, pd.Series):
        return column.notna().to_numpy()
    return np.array(pc.not_equal(column, "") if is_text(column) else column.is_valid(), dtype=bool)


def _drop_empty_columns(grid: Grid, needs: Needs) -> None:
    for position in reversed(range(len(grid.header))):
        if grid.header[position]:
            continue
        column = grid.columns[position]
        filled = _filled(column)
        if not filled.any():
            del grid.header[position], grid.columns[position]
        elif needs.columns is None and position == len(grid.header) - 1 and filled.mean() <= 0.5:
            # A note beside the table would otherwise become the default target.
            row = int(filled.argmax())
            raise ValueError(
                f"{grid.unit} {grid.lines[row]}: {quote(str(column[row]))} stands to the right "
                "of the last named column; remove it, or give its column a name"
            )


def _drop_empty_rows(grid: Grid) -> None:
    keep = np.zeros(len(grid.lines), dtype=bool)
    for column in grid.columns:
        keep |= _filled(column)
        if keep.all():
            return
    grid.lines = grid.lines[keep]
    for position, column in enumerate(grid.columns):
        typed = isinstance(column, pd.Series)
        grid.columns[position] = column[keep] if typed else column.filter(keep)


def _refuse_repeated_header(grid: Grid) -> None:
    same = np.ones(len(grid.lines), dtype=bool)
    # Numbers as names, such as pandas' default 0 and 1, may well be a row too.
    if not any(character.isalpha() for name in grid.header for character in name):
        return
    for name, column in zip(grid.header, grid.columns, strict=True):
        if not is_text(column) or not same.any():
            return
        same &= np.array(pc.equal(column, name), dtype=bool)
    if same.any():
        raise ValueError(
            f"{grid.unit} {grid.lines[same.argmax()]} repeats the header, as if two files were "
            "joined; remove it"
        )
