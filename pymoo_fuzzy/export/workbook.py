"""A model as a workbook whose formulas score pasted rows."""

import io
import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from pymoo_fuzzy._utils.atomic import PathName, write_atomically
from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.export.description import Description
from pymoo_fuzzy.export.expressions import one_line
from pymoo_fuzzy.export.scoring_sheet import ScoringSheet
from pymoo_fuzzy.export.sheets import ROW, Formula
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
    headings, formulas = zip(*scoring.scores.columns, strict=True)
    lengths = [len(formula.replace(ROW, str(n_rows or _DEFAULT_ROWS))) + 1 for formula in formulas]
    n_rows = n_rows or max(min(_DEFAULT_ROWS, _DEFAULT_SIZE // sum(lengths)), 1)
    _check_size("columns", max(len(formulas), len(scoring.tables.columns)), _MAX_COLUMNS)
    _check_size("characters in one formula", max(lengths), _MAX_FORMULA_LENGTH)
    _check_size(f"characters of formulas for {n_rows:,} rows", n_rows * sum(lengths), _MAX_SIZE)
    texts = [x for column in scoring.tables.columns for x in column if isinstance(x, str)]
    longest = max(len(_escaped(text)) for text in (*texts, *headings))
    _check_size("characters in one cell", longest, _MAX_TEXT_LENGTH)

    book = Workbook(write_only=True)
    about = [Formula(scoring.status), "", *_INSTRUCTIONS, ""]
    about += map(one_line, str(knowledge_base).splitlines())
    sheet = _add_sheet(book, "Model", ["Fuzzy rules, written by pymoo-fuzzy"], width=140)
    for line in about:
        sheet.append([_cell(sheet, line, wrap=True)])
    _add_sheet(book, "Rows", scoring.needed)
    sheet = _add_sheet(book, "Scores", headings, note_column=scoring.n_results)
    for row in map(str, range(2, n_rows + 2)):
        sheet.append([f"={formula.replace(ROW, row)}" for formula in formulas])
    table_headings, *rows = zip_longest(*scoring.tables.columns)
    sheet = _add_sheet(book, "Tables", table_headings)
    for values in rows:
        sheet.append([None if value is None else _cell(sheet, value) for value in values])
    content = io.BytesIO()
    book.save(content)
    write_atomically(path, content.getvalue())


def _add_sheet(
    book: Workbook, title: str, headings: Iterable[str], width: int = 20, note_column: int = 0
) -> Any:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    cells = [_cell(sheet, heading, wrap=title != "Rows") for heading in headings]
    for number, cell in enumerate(cells, 1):
        cell.font = Font(bold=True)
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = 3 * width if number == note_column else width
    sheet.append(cells)
    return sheet


def _cell(sheet: Any, value: Any, wrap: bool = False) -> Any:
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
    if wrap:
        cell.alignment = Alignment(wrap_text=True, vertical="top")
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
