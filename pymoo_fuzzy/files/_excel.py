"""Excel workbooks."""

import datetime
import warnings
import zlib
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook

from pymoo_fuzzy.data.numerals import to_integers_if_whole
from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.files._excel_survey import SheetSurvey, survey_sheets
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._layout import HEAD_ROWS, Grid, find_header, is_blank
from pymoo_fuzzy.files._quoting import quote


def read_excel(path: Path, expected: ExpectedColumns) -> Grid:
    """Read the cells of the sheet that holds the table."""
    try:
        survey = _choose_sheet(survey_sheets(path))
        survey.check_size()
        with CalamineWorkbook.from_path(path) as workbook:
            sheet = workbook.get_sheet_by_name(survey.name, load_merged_cells=True)
    except (BadZipFile, CalamineError, KeyError, ParseError, zlib.error) as error:
        cause = quote(str(error))
        raise ValueError(f"the file is not an Excel workbook, or is damaged: {cause}") from None
    cells = np.array(sheet.to_python(skip_empty_area=False), dtype=object, ndmin=2)
    for row in survey.total_rows:
        cells[row : row + 1] = ""
    for letters, (rows, column) in survey.uncalculated().items():
        cells[[row for row in rows if row < len(cells)], column : column + 1] = ""
        warnings.warn(
            f"{path}: the formulas in column {letters} were never calculated, and are read as "
            "gaps. Open and save the workbook to calculate them.",
            stacklevel=2,
        )
    # Only downwards at first: a title that is merged across the table must not pass for a header.
    merged = [(np.s_[a[0] : b[0] + 1], np.s_[a[1] : b[1] + 1]) for a, b in sheet.merged_cell_ranges]
    for down, across in merged:
        cells[down, across][:, :1] = cells[down, across][:1, :1]
    texts = ((line, list(map(category_text, row))) for line, row in enumerate(cells, 1))
    head = dict(islice(((line, row) for line, row in texts if not is_blank(row)), HEAD_ROWS))
    header_line = find_header(head, expected, "row")
    for down, across in merged:
        cells[down, across] = cells[down, across][:1, :1]

    header = expected.spell(head[header_line])
    columns = [
        _to_arrow(column, name in expected.text | expected.verbatim)
        for name, column in zip(header, cells[header_line:].T, strict=True)
    ]
    table = pa.table(columns, names=header)
    return Grid(header, table, lambda row: f"row {header_line + 1 + row}", None)


def _choose_sheet(sheets: list[SheetSurvey]) -> SheetSurvey:
    if not any(sheet.width for sheet in sheets):
        raise ValueError("the file is empty")
    widest = max(sheets, key=lambda sheet: sheet.width)
    # A sheet of one column holds notes; a narrower table in front could be a legend, or the data.
    first = next((sheet for sheet in sheets if sheet.width > 1), widest)
    if first is not widest:
        raise ValueError(
            f"the table could be on sheet {quote(first.name)} or on sheet {quote(widest.name)}; "
            "hide or delete the other one"
        )
    return widest


def _to_arrow(cells: np.ndarray, as_text: bool) -> pa.Array:
    is_empty = cells == ""
    kinds = set(map(type, cells[~is_empty]))
    if kinds and kinds <= {datetime.date, datetime.datetime}:
        return pa.array(pd.to_datetime(cells).as_unit("us"))
    if kinds and kinds <= {int, float} and not as_text:
        numbers = np.where(is_empty, np.nan, cells).astype(float)
        # Identifiers too long for a float go on as text.
        if np.nanmax(np.abs(numbers)) < 2**53 or np.nansum(numbers % 1):
            return pa.array(to_integers_if_whole(numbers), from_pandas=True)
    texts = cells.copy()
    if kinds != {str}:
        texts[~is_empty] = [_to_text(cell, as_text) for cell in cells[~is_empty]]
    return pa.array(texts, pa.string(), mask=is_empty)


def _to_text(cell: object, as_text: bool) -> str:
    text = category_text(cell)
    # Beside text, a number cell such as 1.234 must not pass for one with a thousands separator.
    could_be_thousands = isinstance(cell, float) and text[-4:-3] == "." and "e" not in text
    return text + "0" if could_be_thousands and not as_text else text
