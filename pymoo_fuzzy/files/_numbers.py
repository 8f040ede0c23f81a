"""Numbers as people write them: decimal commas, thousands separators, currencies, percentages."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MISSING_NUMBERS = ["", "?", "na", "n/a", "#n/a", "#na", "<na>", "nan", "none", "null", "<null>"]

_GAPS = " '’\u00a0\u202f\u2009"
_UNITS = "$€£¥₹%"


def _pattern(mark: str, grouping: str) -> str:
    thousands = rf"[1-9]\d{{0,2}}([{grouping}{_GAPS}]\d{{3}})+"
    lakhs = rf"[1-9]\d?({grouping}\d\d)+{grouping}\d{{3}}" if grouping == "," else thousands
    digits = rf"(\d+|{thousands}|{lakhs})([{mark}]\d*)?|[{mark}]\d+"
    return rf"^[-+]?(({digits})([eE][-+]?\d+)?|(?i:inf|infinity))$"


_GROUPING = {".": ",", ",": "."}
_PATTERNS = {mark: _pattern(mark, grouping) for mark, grouping in _GROUPING.items()}


@dataclass(frozen=True)
class Numerals:
    """Cells without their unit, and for each decimal mark, which of them it makes a number."""

    cells: pa.ChunkedArray
    fits: dict[str, np.ndarray]
    percent: bool

    def sole_mark(self) -> str | None:
        """Give the decimal mark that reads more cells than the other one."""
        points, commas = self.fits["."].sum(), self.fits[","].sum()
        return None if points == commas else "." if points > commas else ","

    def values(self, mark: str) -> np.ndarray:
        """Convert the cells, with NaN for those that are no number."""
        cells = pc.if_else(self.fits[mark], self.cells, None)
        cells = pc.replace_substring_regex(cells, f"[{_GROUPING[mark]}{_GAPS}]", "")
        cells = pc.replace_substring(cells, mark, ".")
        if self.percent:
            # Shifting the point in the text is exact, where dividing by 100 is not.
            cells = pc.replace_substring_regex(cells, r"^([^a-zA-Z]+)$", r"\1e-2")
        return np.array(pc.cast(cells, pa.float64()))


def matches(cells: pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Tell which cells hold the regular expression."""
    return np.array(pc.match_substring_regex(cells, pattern), dtype=bool)


def find_numerals(cells: pa.ChunkedArray) -> Numerals:
    """Find the numbers among cells that have no padding."""
    percent = False
    if matches(cells, f"[{_UNITS}−(]").any():
        cells = pc.replace_substring(cells, "−", "-")
        unit = max(_UNITS, key=lambda unit: matches(cells, f"[{unit}]").sum())
        bare = pc.replace_substring_regex(
            cells,
            rf"^([-+(]?)[{unit}][{_GAPS}]*|[{_GAPS}]*[{unit}](\)?)$",
            r"\1\2",
            max_replacements=1,
        )
        percent = unit == "%"
        if percent:
            # Among percentages, a bare 5 could be 5% or 500%.
            bare = pc.if_else(matches(cells, r"^[^a-zA-Z]*%\)?$"), bare, "")
        # Accountants put negative amounts in brackets.
        cells = pc.replace_substring_regex(bare, r"^\((.*)\)$", r"-\1")
    fits = {mark: matches(cells, pattern) for mark, pattern in _PATTERNS.items()}
    return Numerals(cells, fits, percent)
