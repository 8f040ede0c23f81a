"""Numbers as people write them: decimal commas, thousands separators, currencies, percentages."""

from functools import cached_property
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pymoo_fuzzy.data.spelling import tidy

SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#spill!"}
# What stands for a gap among numbers, in lower case.
GAP_WORDS = (
    SPREADSHEET_ERRORS
    | {"", "?", "na", "n/a", "n.a.", "#na", "<na>", "nan", "none", "null", "<null>"}
    # SAS, Stata and SPSS; the World Bank and the OECD; Minitab; the dumps of databases.
    | {".", "._", *(f".{letter}" for letter in ascii_lowercase), "..", "*", r"\n"}
)
# Whole numbers with a leading zero, or with more digits than a float holds.
CODE = r"^(?:0\d+|\d{16,})$"
# East Asian keyboards type a wide form of each ASCII character.
FULL_WIDTH_TO_ASCII = {code + 0xFEE0: code for code in range(0x21, 0x7F)}

_SPACES = " '’\u00a0\u202f\u2009"
_UNITS = "$€£¥₹%"
_GROUPING = {".": ",", ",": "."}


class Numerals:
    """What each of some different texts could be. Every array has one entry for each text."""

    def __init__(self, texts: pa.Array) -> None:
        self._texts = pc.utf8_trim_whitespace(texts)
        lower = pc.utf8_lower(self._texts)
        self.lengths = np.array(pc.binary_length(self._texts))
        self.is_gap = np.array(pc.is_in(lower, pa.array(GAP_WORDS)))
        self.is_true = np.array(pc.equal(lower, "true"))
        self.is_boolean = self.is_true | np.array(pc.equal(lower, "false"))
        self.is_code = matches(self._texts, CODE)
        self._digits, self.unit = _split_unit(self._texts)
        self.fits = {mark: matches(self._digits, _pattern(mark)) for mark in _GROUPING}
        self._values: dict[str, np.ndarray] = {}

    @cached_property
    def texts(self) -> np.ndarray:
        """The tidy texts, with NaN for an empty one."""
        return np.array([tidy(text) or np.nan for text in self._texts.to_pylist()], dtype=object)

    def values(self, mark: str) -> np.ndarray:
        """Return the numbers as read with a decimal mark, and NaN for the other texts."""
        if mark not in self._values:
            digits = pc.if_else(self.fits[mark], self._digits, None)
            digits = pc.replace_substring_regex(digits, f"[{_GROUPING[mark]}{_SPACES}]", "")
            digits = pc.replace_substring(digits, mark, ".")
            self._values[mark] = np.array(digits.cast(pa.float64()))
        return self._values[mark]


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    """Tell which texts hold the regular expression. A gap does not."""
    return np.array(pc.match_substring_regex(texts, pattern).fill_null(False))


def is_whole(values: np.ndarray) -> np.ndarray:
    """Tell which floats are integers, and small enough to be told from their neighbours."""
    return (np.abs(values) < 2**53) & (values == np.trunc(values))


def to_integers_if_whole(values: np.ndarray) -> np.ndarray:
    """Turn floats into integers if all are whole, as a spreadsheet has only one kind of number."""
    return values.astype(np.int64) if is_whole(values).all() else values


def _pattern(mark: str) -> str:
    thousands = rf"[1-9]\d{{0,2}}([{_GROUPING[mark]}{_SPACES}]\d{{3}})+"
    lakhs = r"[1-9]\d?(,\d\d)+,\d{3}" if mark == "." else thousands
    digits = rf"(\d+|{thousands}|{lakhs})([{mark}]\d*)?|[{mark}]\d+"
    return rf"^[-+]?(({digits})([eE][-+]?\d+)?|(?i:inf|infinity))$"


def _split_unit(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the texts as bare numbers, and the currency or percent sign that each one had."""
    if matches(texts, "[！-～]").any():
        texts = pa.array([text.translate(FULL_WIDTH_TO_ASCII) for text in texts.to_pylist()])
    units = np.full(len(texts), "")
    if not matches(texts, f"[{_UNITS}−(]").any():
        return texts, units
    for unit in _UNITS:
        units[np.array(pc.match_substring(texts, unit))] = unit
    sign = f"[{_SPACES}]*[{_UNITS}][{_SPACES}]*"
    texts = pc.replace_substring(texts, "−", "-")
    texts = pc.replace_substring_regex(
        texts, rf"^([-+(]?){sign}|{sign}(\)?)$", r"\1\2", max_replacements=1
    )
    # Accountants put negative amounts in brackets.
    texts = pc.replace_substring_regex(texts, r"^\((.*)\)$", r"-\1")
    # Shifting the point in the text is exact, where dividing by 100 is not.
    return pc.if_else(units == "%", pc.binary_join_element_wise(texts, "e-2", ""), texts), units
