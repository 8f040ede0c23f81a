"""A model as a workbook whose formulas score pasted rows."""

import io
import re
from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter
from openpyxl.workbook.defined_name import DefinedName

from pymoo_fuzzy._utils.atomic import PathName, write_atomically
from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.export.description import Description
from pymoo_fuzzy.export.expressions import one_line
from pymoo_fuzzy.export.scoring_sheet import ScoringSheet
from pymoo_fuzzy.export.sheet_inputs import PASTED, PASTED_AREA
from pymoo_fuzzy.export.sheets import ROW, Formula, Tables
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

# Excel's limits.
_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_FORMULA_LENGTH = 8192
_MAX_TEXT_LENGTH = 32_767

_DEFAULT_ROWS = 1000
# Characters in all formulas: what a large model's default number of rows fills, and the limit.
_DEFAULT_SIZE = 20_000_000
_MAX_SIZE = 500_000_000
# What XML cannot hold or would change, and what would be read as the escape for that.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# In a sheet's XML: its second row, and where that row and its cells give their number.
_LAST_ROW = re.compile(r'(<row r="2".*</row>)', re.DOTALL)
_ROW_NUMBER = re.compile(r'(<(?:row|c) r="[A-Z]*)2')

_LEFT = Alignment(horizontal="left")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_INSTRUCTIONS = [
    "Clear the sheet Rows, and paste a table at its cell A1, with the column names in row 1.",
    "Columns are found by their exact names, so their order and any others do not matter.",
    "The sheet Scores gives each row's result in the row of the same number, and then the steps.",
    "To score more rows than it has formulas for, fill its last row down.",
]


def write_workbook(
    path: PathName,
    knowledge_base: KnowledgeBase,
    *,
    keep: str | Iterable[str] = (),
    n_rows: int | None = None,
) -> None:
    """Write the workbook that `RuleClassifier.to_excel` describes, whole or not at all."""
    if n_rows is not None:
        check_integer("n_rows", n_rows, 1, _MAX_ROWS)
    _check_rounding(knowledge_base)
    model = Description(knowledge_base)
    _check_size("columns", sum(len(stage.columns) for stage in model.stages), _MAX_COLUMNS)
    scoring = ScoringSheet(model, model.kept_columns(keep))
    n_rows = _checked_rows(scoring, n_rows)

    book = Workbook(write_only=True)
    book.defined_names.add(DefinedName(PASTED, attr_text=PASTED_AREA))
    _add_model_sheet(book, knowledge_base, Formula(scoring.status))
    _add_sheet(book, "Rows", scoring.needed)
    scores = _add_scores_sheet(book, scoring)
    _add_tables_sheet(book, scoring.tables)
    content = io.BytesIO()
    book.save(content)
    write_atomically(path, _filled_down(content, scores.path, n_rows))


def _checked_rows(scoring: ScoringSheet, n_rows: int | None) -> int:
    """Return how many rows get formulas, or raise if the sheets would pass a limit."""
    headings, formulas = zip(*scoring.scores.columns, strict=True)
    lengths = [len(formula.replace(ROW, str(n_rows or _DEFAULT_ROWS))) + 1 for formula in formulas]
    n_rows = n_rows or max(min(_DEFAULT_ROWS, _DEFAULT_SIZE // sum(lengths)), 1)
    _check_size("columns", max(len(formulas), len(scoring.tables.columns)), _MAX_COLUMNS)
    _check_size("characters in one formula", max(lengths), _MAX_FORMULA_LENGTH)
    _check_size(f"characters of formulas for {n_rows:,} rows", n_rows * sum(lengths), _MAX_SIZE)
    texts = [x for column in scoring.tables.columns for x in column if isinstance(x, str)]
    longest = max(len(_escaped(text)) for text in (*texts, *headings))
    _check_size("characters in one cell", longest, _MAX_TEXT_LENGTH)
    return n_rows


def _add_model_sheet(book: Workbook, knowledge_base: KnowledgeBase, status: Formula) -> None:
    sheet = _add_sheet(book, "Model", ["Fuzzy rules, written by pymoo-fuzzy"], widths={1: 140})
    words = [one_line(line, _MAX_TEXT_LENGTH) for line in str(knowledge_base).splitlines()]
    for line in [status, "", *_INSTRUCTIONS, "", *words]:
        sheet.append([_cell(sheet, line, _WRAPPED)])


def _add_scores_sheet(book: Workbook, scoring: ScoringSheet) -> Any:
    """Add the headings, and one row of formulas for `_filled_down`."""
    headings, formulas = zip(*scoring.scores.columns, strict=True)
    n_results = scoring.n_results
    sheet = _add_sheet(book, "Scores", headings, widths={n_results: 70})
    results = [_cell(sheet, Formula(text), _LEFT) for text in formulas[:n_results]]
    sheet.append(results + [f"={text}" for text in formulas[n_results:]])
    return sheet


def _filled_down(content: io.BytesIO, sheet_path: str, n_rows: int) -> bytes:
    """Repeat a saved sheet's last row, which takes a tenth of openpyxl's time for each cell."""
    filled = io.BytesIO()
    with ZipFile(content) as saved, ZipFile(filled, "w", ZIP_DEFLATED, compresslevel=3) as out:
        for name in saved.namelist():
            with out.open(name, "w") as part:
                if f"/{name}" != sheet_path:
                    part.write(saved.read(name))
                    continue
                head, row, tail = _LAST_ROW.split(saved.read(name).decode())
                pieces = _ROW_NUMBER.sub(rf"\1{ROW}", row).split(ROW)
                part.write(head.encode())
                for number in range(2, n_rows + 2):
                    part.write(str(number).join(pieces).encode())
                part.write(tail.encode())
    return filled.getvalue()


def _add_tables_sheet(book: Workbook, tables: Tables) -> None:
    headings, *rows = zip_longest(*tables.columns)
    sheet = _add_sheet(book, "Tables", headings)
    for values in rows:
        sheet.append([None if value is None else _cell(sheet, value) for value in values])


def _add_sheet(
    book: Workbook, title: str, headings: Iterable[str], widths: Mapping[int, int] | None = None
) -> Any:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    cells = [_cell(sheet, heading, _WRAPPED) for heading in headings]
    for number, cell in enumerate(cells, 1):
        cell.font = Font(name=cell.font.name, size=cell.font.size, bold=True)
        sheet.column_dimensions[get_column_letter(number)].width = (widths or {}).get(number, 22)
    sheet.append(cells)
    return sheet


def _cell(sheet: Any, value: Any, alignment: Alignment | None = None) -> Any:
    if isinstance(value, Formula):
        cell = WriteOnlyCell(sheet, f"={value.text}")
    elif isinstance(value, str):
        cell = WriteOnlyCell(sheet, _escaped(value))
        cell.data_type = "s"  # even if it reads like a formula or an error
    elif isinstance(value, float):
        cell = WriteOnlyCell(sheet, repr(value))  # openpyxl would keep only 16 digits
        cell.data_type = "n"
    else:
        cell = WriteOnlyCell(sheet, value)
    if alignment:
        cell.alignment = alignment
    return cell


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _check_rounding(base: KnowledgeBase) -> None:
    if base.t_norm == "lukasiewicz" and not base.log_odds and base.n_conditions > base.n_rules:
        raise ValueError(
            "A workbook cannot score votes under the Łukasiewicz t-norm exactly: a firing as small "
            "as a rounding error can decide a row, and spreadsheets round it to 0. Export it as "
            "SQL, or use another t-norm."
        )


def _check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(
            f"This model is too large for a workbook: it needs {size:,} {what}, and the limit is "
            f"{limit:,}."
        )
