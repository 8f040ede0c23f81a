"""Excel and Parquet files, whose cells come with types."""

from collections.abc import Callable
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from pymoo_fuzzy.files._layout import HEAD_ROWS, Grid, find_header, is_blank
from pymoo_fuzzy.files._needs import Needs, cell_text
from pymoo_fuzzy.files._text import quote
from pymoo_fuzzy.files._whole import EXACT_LIMIT


def read_excel(path: Path, needs: Needs) -> Grid:
    """Read the cells of the first visible sheet that holds any."""
    cells = _load(path, "an Excel workbook", _first_sheet).to_numpy()
    rows = ((line, list(map(_excel_text, row))) for line, row in enumerate(cells, 1))
    head = dict(islice(((line, row) for line, row in rows if not is_blank(row)), HEAD_ROWS))
    line = find_header(head, needs, "row")
    columns = [_excel_column(column) for column in cells[line:].T]
    return Grid(head[line], line, columns, np.arange(line, len(cells)) + 1, "row", None)


def read_parquet(path: Path) -> Grid:
    """Read the columns of a Parquet file, a named index among them."""
    table = _load(path, "a Parquet file", pd.read_parquet)
    if named := [name for name in table.index.names if name is not None and name not in table]:
        table = table.reset_index(named)
    columns = [_parquet_column(column) for _, column in table.items()]
    header = [cell_text(name) for name in table.columns]
    return Grid(header, 0, columns, np.arange(len(table)) + 1, "row", ".")


def _load(path: Path, kind: str, read: Callable[[BinaryIO], pd.DataFrame]) -> pd.DataFrame:
    with path.open("rb") as file:
        try:
            return read(file)
        except (ImportError, MemoryError):
            raise
        # A damaged archive surfaces as almost any exception of the zip, XML or Arrow readers.
        except Exception as error:
            raise ValueError(
                f"the file is not {kind}, or is damaged: {quote(str(error))}"
            ) from None


def _first_sheet(file: BinaryIO) -> pd.DataFrame:
    with pd.ExcelFile(file, engine="openpyxl") as workbook:
        for sheet in workbook.book.worksheets:
            if sheet.sheet_state == "visible":
                cells = workbook.parse(sheet.title, header=None, dtype=object, na_filter=False)
                if not cells.empty:
                    return cells
    return pd.DataFrame()


def _excel_text(cell: Any) -> str:
    # pandas gives NaN for an error such as #DIV/0!.
    return "" if pd.isna(cell) else cell_text(cell)


def _excel_column(cells: np.ndarray) -> pa.ChunkedArray | pd.Series:
    texts = list(map(_excel_text, cells))
    values = [cell if text else None for cell, text in zip(cells, texts, strict=True)]
    kinds = {type(value) for value in values if value is not None}
    if kinds == {datetime}:
        return pd.Series(values)
    if kinds and kinds <= {int, float}:
        numbers = pd.Series(values, dtype=float)
        if float in kinds or numbers.abs().max() < EXACT_LIMIT:
            return numbers
    # Beside text, a number cell such as 1.234 must not pass for one with a thousands separator.
    texts = [
        text + "0" if isinstance(value, float) and text[-4:-3] == "." and "e" not in text else text
        for value, text in zip(values, texts, strict=True)
    ]
    return pa.chunked_array([texts], pa.string())


def _parquet_column(column: pd.Series) -> pa.ChunkedArray | pd.Series:
    if pd.api.types.infer_dtype(column) == "decimal":
        return column.astype(float)
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    if pd.api.types.infer_dtype(values) in ("string", "empty"):
        texts = np.where(column.isna(), "", column.to_numpy(dtype=object))
        return pa.chunked_array([pa.array(texts, pa.string())])
    return column
