"""Decide what one column holds, and turn it into numbers."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pymoo_fuzzy.fuzzy.partitions import UNKNOWN_CATEGORY
from pymoo_fuzzy.limits import MAX_CATEGORIES

# A text column with up to this many different values is categorical, whatever they look like.
_FEW = 20
# With more than this, it may well be something else, and the user is told.
_MANY = 50
# The last two are what pandas and our readers call a saved index.
_IDENTIFIER = re.compile(r"(?i:(^|[\W_])id|^index)$|[a-z]I[dD]$|^Unnamed: 0$|^column 1$")
_NUMERIC_KINDS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}
_DATE_KINDS = {"datetime64", "datetime", "date", "time", "period", "timedelta64", "timedelta"}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(\b|T)|\d{{4}}[-/]\d\d$|\d\d?:\d\d\b"
    rf"|(\d\d?\W+)?{_MONTH}\W+\d+",
    re.IGNORECASE,
)


def learn_column(column: pd.Series, name: str) -> tuple[np.ndarray, tuple[str, ...] | None]:
    """Return a training column as numbers, with its categories or None if it is numeric."""
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind == "complex":
        raise ValueError(f"Complex data not supported: column {name!r}.")
    if kind == "integer" and is_identifier_name(name) and len(column) > _FEW and column.is_unique:
        return _leave_out(column, name, "looks like an identifier")
    if kind in _NUMERIC_KINDS:
        return encode_numbers(column, name), None
    if kind in _DATE_KINDS:
        return _leave_out(column, name, "holds dates or times; derive a number from it")
    codes, texts = _factorize(column, name)
    categories = sorted(set(texts))
    is_text = kind != "categorical"
    if is_text and len(categories) > _FEW:
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        written = pd.Series(texts, dtype=object)
        numbers = pd.to_numeric(written, errors="coerce").notna() | (written.str.strip() == "")
        if counts @ numbers > counts.sum() / 2 and not are_codes(written):
            values = encode_numbers(column, name)
            if not np.nansum(values % 1):
                message = f"Column {name!r} holds whole numbers as text, and is read as numbers."
                warnings.warn(f"{message} If they are codes, make it categorical.", stacklevel=2)
            return values, None
        if np.mean([bool(_DATE.match(text)) for text in texts[:200]]) > 0.8:
            return _leave_out(column, name, "holds dates or times; derive a number from it")
        if len(categories) > counts.sum() * (0.25 if len(categories) > 100 else 0.9):
            return _leave_out(column, name, "looks like an identifier or free text")
    if len(categories) > MAX_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {len(categories)} categories; the limit is {MAX_CATEGORIES}. "
            "Drop it or group its values."
        )
    if is_text and len(categories) > _MANY:
        message = f"Column {name!r} is read as {len(categories)} categories, such as {texts[0]!r}."
        warnings.warn(f"{message} If it holds amounts, make them plain numbers.", stacklevel=2)
    return _recode(codes, texts, categories), tuple(categories)


def is_identifier_name(name: str) -> bool:
    """Whether a column of whole numbers that all differ would, by this name, be a row's label."""
    return bool(_IDENTIFIER.search(name))


def are_codes(texts: pd.Series) -> bool:
    """Whether different texts are codes, such as postcodes, rather than amounts with a stray 0."""
    padded = texts.str.match(r"0\d+$")
    return bool(padded.any() and (padded.mean() > 0.1 or texts.str.len().nunique() == 1))


def encode_numbers(column: pd.Series, name: str) -> np.ndarray:
    """Return a numeric column as floats, with NaN for what is missing."""
    if column.dtype.kind in "mMc":
        raise ValueError(f"Column {name!r} must hold real numbers, not {column.dtype}.")
    if column.dtype.kind not in "fiub":
        cells = column.astype(object)
        column = pd.to_numeric(cells, errors="coerce")
        unread = np.flatnonzero(column.isna() & cells.notna())
        if wrong := [row for row in unread if str(cells.iat[row]).strip()][:1]:
            raise ValueError(
                f"Column {name!r} is numeric, but row {cells.index[wrong[0]]} holds "
                f"{cells.iloc[wrong[0]]!r}. Correct it, or leave it empty."
            )
    return column.to_numpy(float, na_value=np.nan)


def encode_categories(column: pd.Series, name: str, categories: Sequence[str]) -> np.ndarray:
    """Return each cell's index among `categories`; an unknown one matches none."""
    codes, texts = _factorize(column, name)
    known = set(categories)
    texts = [text if text in known else _respelled(text, known) for text in texts]
    if known and len(texts) > 1 and known.isdisjoint(texts):
        message = f"Column {name!r} holds {texts[:3]}, and none of the training categories"
        warnings.warn(f"{message}, such as {categories[0]!r}.", stacklevel=2)
    return _recode(codes, texts, categories)


def category_text(value: object) -> str:
    """Return the text by which a category is known, so that 1, 1.0 and "1" are the same."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def _factorize(column: pd.Series, name: str) -> tuple[np.ndarray, list[str]]:
    try:
        codes, uniques = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise TypeError(
            f"Column {name!r}: each argument must be a string or a number ({error})."
        ) from None
    return codes, [category_text(value) for value in uniques.tolist()]


def _respelled(text: str, known: set[str]) -> str:
    """Find a category that has passed through another type: 1 for True, or "2.0" for 2."""
    plain = text.removesuffix(".0")
    flags = {"1": "True", "0": "False", "True": "1", "False": "0"}
    return next((other for other in (plain, flags.get(plain)) if other in known), text)


def _recode(codes: np.ndarray, texts: Sequence[str], categories: Sequence[str]) -> np.ndarray:
    index = {category: float(code) for code, category in enumerate(categories)}
    return np.array([*(index.get(text, UNKNOWN_CATEGORY) for text in texts), np.nan])[codes]


def _leave_out(column: pd.Series, name: str, reason: str) -> tuple[np.ndarray, tuple[str, ...]]:
    warnings.warn(f"Column {name!r} is left out: it {reason}.", UserWarning, stacklevel=2)
    return np.full(len(column), UNKNOWN_CATEGORY), ()
