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
    """Read the cells of the sheet that holds the table."""
    cells = _choose_sheet(_load(path, "an Excel workbook", _visible_sheets)).to_numpy()
    rows = ((line, list(map(_excel_text, row))) for line, row in enumerate(cells, 1))
    head = dict(islice(((line, row) for line, row in rows if not is_blank(row)), HEAD_ROWS))
    line = find_header(head, needs, "row")
    columns = [_excel_column(column) for column in cells[line:].T]
    return Grid(
        needs.spell(head[line]), line, columns, np.arange(line, len(cells)) + 1, "row", None
    )


def read_parquet(path: Path, needs: Needs) -> Grid:
    """Read the columns of a Parquet file, a named index among them."""
    table = _load(path, "a Parquet file", pd.read_parquet)
    if named := [name for name in table.index.names if name is not None and name not in table]:
        table = table.reset_index(named)
    columns = [_parquet_column(column) for _, column in table.items()]
    header = needs.spell([cell_text(name) for name in table.columns])
    return Grid(header, 0, columns, np.arange(len(table)) + 1, "row", ".")


def _load(path: Path, kind: str, read: Callable[[BinaryIO], Any]) -> Any:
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


def _visible_sheets(file: BinaryIO) -> dict[str, pd.DataFrame]:
    with pd.ExcelFile(file, engine="openpyxl") as workbook:
        names = [s.title for s in workbook.book.worksheets if s.sheet_state == "visible"]
        return {
            name: pd.read_excel(workbook, name, header=None, dtype=object, na_filter=False)
            for name in names
        }


def _choose_sheet(sheets: dict[str, pd.DataFrame]) -> pd.DataFrame:
    widths = {name: int((cells != "").any().sum()) for name, cells in sheets.items()}
    if not any(widths.values()):
        raise ValueError("the file is empty")
    widest = max(widths, key=widths.__getitem__)
    # A sheet of one column holds notes; a narrower table in front could be a legend, or the data.
    first = next((name for name, width in widths.items() if width > 1), widest)
    if first != widest:
        raise ValueError(
            f"the table could be on sheet {quote(first)} or on sheet {quote(widest)}; "
            "hide or delete the other one"
        )
    return sheets[widest]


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
