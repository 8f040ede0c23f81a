import re
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from pymoo_fuzzy.files.datasets import read_dataset, read_table

pytestmark = pytest.mark.filterwarnings("error")

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def sheet():
    sheet = openpyxl.Workbook().active
    for row in (["ward", "dose"], ["east", 1], ["east", 2], ["west", 3], ["west", 4]):
        sheet.append(row)
    return sheet


@pytest.fixture
def save(tmp_path):
    def save(sheet, edit=lambda parts: None):
        path = tmp_path / "data.xlsx"
        sheet.parent.save(path)
        with ZipFile(path) as archive:
            parts = {name: archive.read(name).decode() for name in archive.namelist()}
        edit(parts)
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, text in parts.items():
                archive.writestr(name, text)
        return path

    return save


WARDS = {"ward": ["east", "east", "west", "west"], "dose": [1, 2, 3, 4]}


def test_a_merged_cell_fills_its_rows_and_a_merged_title_is_no_header(sheet, save):
    sheet.insert_rows(1)
    sheet["A1"] = "Doses"
    for area in ("A1:B1", "A3:A4", "A5:A6", "F20:G21"):
        sheet.merge_cells(area)
    assert read_table(save(sheet)).to_dict("list") == WARDS


def test_the_totals_of_a_table_are_no_row(sheet, save):
    sheet.append(["Total", 10])
    with pytest.raises(ValueError, match="row 6 holds totals"):
        read_dataset(save(sheet), "ward")
    sheet.add_table(Table(displayName="doses", ref="A1:B6", totalsRowCount=1))
    assert read_table(save(sheet)).to_dict("list") == WARDS


def test_a_row_that_sums_its_own_column_is_no_row(sheet, save):
    sheet.append([None, "=SUM(B2:B5)"])
    assert read_table(save(sheet, with_results(10))).to_dict("list") == WARDS


def test_cells_need_no_addresses(sheet, save):
    def edit(parts):
        parts[SHEET] = re.sub(r' r="\w+"', "", parts[SHEET])

    assert read_table(save(sheet, edit)).to_dict("list") == WARDS


def with_results(*results):
    def edit(parts):
        xml = parts[SHEET].replace("<v></v>", "<v />").replace("<v/>", "<v />")
        parts[SHEET] = xml.replace("<v />", "<v>{}</v>").format(*results)

    return edit


def test_formulas_that_were_never_calculated_are_gaps(sheet, save):
    sheet["C1"] = "twice"
    for row in range(2, 6):
        sheet[f"C{row}"] = f"=2*B{row}"
    for results in (["", "", "", ""], [0, 0, 0, 0]):
        with pytest.warns(UserWarning, match="column C were never calculated"):
            assert read_table(save(sheet, with_results(*results)))["twice"].isna().all()
    assert list(read_table(save(sheet, with_results(0, 4, 6, 8)))["twice"]) == [0, 4, 6, 8]
    sheet.parent.calculation.fullCalcOnLoad = False
    assert list(read_table(save(sheet, with_results(0, 0, 0, 0)))["twice"]) == [0, 0, 0, 0]


@pytest.mark.parametrize(("column", "row"), [("XFD", 1048576), ("CA", 1000000)])
def test_a_stray_value_far_out_is_refused_but_a_style_is_not(sheet, save, column, row):
    sheet[f"{column}{row}"].font = Font(bold=True)
    assert read_table(save(sheet)).to_dict("list") == WARDS
    sheet[f"{column}{row}"] = "x"
    with pytest.raises(ValueError, match=f"reaches to column {column} and row {row}"):
        read_table(save(sheet))


def test_a_hidden_sheet_may_hold_anything(sheet, save):
    hidden = sheet.parent.create_sheet("old", 0)
    hidden["XFD1048576"], hidden.sheet_state = "x", "hidden"
    sheet.parent.active = sheet
    assert read_table(save(sheet)).to_dict("list") == WARDS


def test_a_long_text_in_many_cells_is_refused_before_it_is_copied(sheet, save):
    def edit(parts):
        rows = "".join(f'<row><c r="A{i}" t="s"><v>0</v></c></row>' for i in range(6, 10_000))
        parts[SHEET] = parts[SHEET].replace("</sheetData>", rows + "</sheetData>")
        parts["xl/sharedStrings.xml"] = f"<sst><si><t>{'x' * 30_000}</t></si></sst>"

    with pytest.raises(ValueError, match="unpacks to over 256 MiB"):
        read_table(save(sheet, edit))
