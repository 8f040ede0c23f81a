"""What calamine does not tell of a workbook, or only after it has expanded a sheet."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.utils.cell import column_index_from_string, range_boundaries

from pymoo_fuzzy.files._quoting import quote
from pymoo_fuzzy.files._sizes import check_unpacked_size
from pymoo_fuzzy.limits import MAX_SHEET_CELLS, MAX_SHEET_RATIO

# A cell's address stands in its opening tag. An empty cell that only has a style closes at once.
_FILLED = rb"""r=["']([A-Z]{1,3})(\d+)[^>]*+(?<!/)>\s*+<(?!/)"""
_FORMULA = re.compile(_FILLED + rb"f\b[^>]*+>(?:[^<]*+</f>)?(?:<v>([^<]*+))?")
# As in SUM(B2:B9) in column B.
_SUM_OF_OWN_COLUMN = re.compile(
    _FILLED + rb"f\b[^>]*+>(?:SUM\(|SUBTOTAL\(\d+,)\$?\1\$?\d+:\$?\1\$?\d+\)<"
)
_SHARED_TEXT = re.compile(rb't="s"[^>]*+><v>(\d+)')


class SheetSurvey:
    """The extent, formulas and totals of one visible sheet, taken from its XML."""

    def __init__(self, name: str, xml: bytes, table_totals: list[int], is_stale: bool) -> None:
        self.name, self._xml, self._is_stale = name, xml, is_stale
        self._columns = Counter(re.findall(_FILLED.replace(rb"(\d+)", rb"\d"), xml))
        # Some programs write no addresses, and then no cell can be far out.
        self.width = len(self._columns) or max(row.count(b"c>") for row in xml.split(b"row>"))
        sums = _SUM_OF_OWN_COLUMN.findall(xml) if b">SU" in xml else ()
        self.total_rows = {*table_totals, *(int(row) - 1 for _, row in sums)}

    def check_size(self) -> None:
        """Refuse a sheet that a stray value stretches over a vast empty area."""
        last = re.match(rb"(?s:.*)" + _FILLED, self._xml)
        if not last:
            return
        n_rows = int(last[2])
        letters = max(map(bytes.decode, self._columns), key=column_index_from_string)
        limit = max(MAX_SHEET_CELLS, MAX_SHEET_RATIO * self._columns.total())
        if n_rows * column_index_from_string(letters) > limit:
            raise ValueError(
                f"sheet {quote(self.name)} reaches to column {letters} and row {n_rows}, past the "
                f"limit of {limit} cells for so few values; delete the stray values out there"
            )

    def uncalculated(self) -> dict[str, tuple[list[int], int]]:
        """Give the rows and the column of formulas without results, by column letters."""
        # Programs that cannot calculate ask for it on loading, and save no result or 0.
        results: dict[str, dict[int, bytes]] = defaultdict(dict)
        if self._is_stale and b"</f>" in self._xml:
            for letters, row, result in _FORMULA.findall(self._xml):
                if int(row) - 1 not in self.total_rows:
                    results[letters.decode()][int(row) - 1] = result
        return {
            letters: (list(column), column_index_from_string(letters) - 1)
            for letters, column in results.items()
            if {b"", b"0"}.issuperset(column.values())
        }


def survey_sheets(path: Path) -> list[SheetSurvey]:
    """Survey the visible sheets of a workbook, in their order."""
    with ZipFile(path) as archive:
        check_unpacked_size(path, sum(member.file_size for member in archive.infolist()))
        workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        is_stale = workbook.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        parts = _linked_parts(archive, "xl/workbook.xml")
        # Cells share their texts in the file, but calamine copies a text for each of its cells.
        shared = [archive.read(part) for part in archive.namelist() if "sharedStrings" in part]
        lengths = np.array([len(text) for text in b"".join(shared).split(b"</si>")])
        surveys = []
        for sheet in workbook.iterfind("{*}sheets/{*}sheet"):
            if sheet.get("state", "visible") != "visible":
                continue
            part = parts[next(value for key, value in sheet.items() if key.endswith("}id"))]
            xml = archive.read(part)
            uses = np.array(_SHARED_TEXT.findall(xml), dtype=int)
            check_unpacked_size(path, int(lengths.take(uses, mode="clip").sum()))
            tables = [
                ElementTree.fromstring(archive.read(linked))
                for linked in _linked_parts(archive, part).values()
                if linked.startswith("xl/tables/")
            ]
            areas = [table.attrib["ref"] for table in tables if table.get("totalsRowCount") == "1"]
            totals = [range_boundaries(area)[-1] - 1 for area in areas]
            surveys.append(SheetSurvey(sheet.attrib["name"], xml, totals, is_stale))
    return surveys


def _linked_parts(archive: ZipFile, part: str) -> dict[str, str]:
    """Give the files in the archive to which one of them refers, by their keys."""
    links = get_rels_path(part)
    if links not in archive.namelist():
        return {}
    return {link.id: link.target for link in get_dependents(archive, links)}
