"""Decide what one column holds, and turn it into numbers."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.identifiers import is_identifier
from pymoo_fuzzy.data.numerals import CODE, FULL_WIDTH_TO_ASCII, GAP_WORDS
from pymoo_fuzzy.data.spelling import (
    category_text,
    factorize_texts,
    index_by,
    without_case,
    without_type,
)
from pymoo_fuzzy.fuzzy.partitions import UNKNOWN_CATEGORY
from pymoo_fuzzy.limits import MAX_CATEGORIES

# A text column with up to this many different values is categorical, unless gaps made it text.
_FEW_CATEGORIES = 20
# With more than this, it may well be something else, and the user is told.
_MANY_CATEGORIES = 50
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
    if kind in _NUMERIC_KINDS:
        return _learn_numbers(column, name)
    if kind in _DATE_KINDS:
        return _leave_out(column, name, "holds dates or times; derive a number from it")
    codes, texts = _factorize(column, name)
    categories = sorted(set(texts))
    is_text = kind != "categorical"
    if not is_text and column.cat.ordered:
        declared = dict.fromkeys(map(category_text, column.cat.categories.tolist()))
        present = set(texts)
        categories = [text for text in declared if text in present]
    if is_text and len(categories) <= _FEW_CATEGORIES and _are_numbers_and_gaps(texts):
        return _learn_numbers(column, name)
    if is_text and len(categories) > _FEW_CATEGORIES:
        counts = np.bincount(codes[codes >= 0], minlength=len(texts))
        written = pd.Series(texts, dtype=object)
        numbers, is_word = _parse_numbers(written)
        if counts @ ~np.isnan(numbers) > counts @ is_word and not _are_codes(written):
            values, found = _learn_numbers(column, name)
            if found is None and not np.nansum(values % 1):
                message = f"Column {name!r} holds whole numbers as text, and is read as numbers."
                warnings.warn(f"{message} If they are codes, make it categorical.", stacklevel=2)
            return values, found
        if np.mean([bool(_DATE.match(text)) for text in texts[:200]]) > 0.8:
            return _leave_out(column, name, "holds dates or times; derive a number from it")
        if len(categories) > counts.sum() * (0.25 if len(categories) > 100 else 0.9):
            return _leave_out(column, name, "looks like an identifier or free text")
    if len(categories) > MAX_CATEGORIES:
        raise ValueError(
            f"Column {name!r} has {len(categories)} categories; the limit is {MAX_CATEGORIES}. "
            "Drop it or group its values."
        )
    if is_text and len(categories) > _MANY_CATEGORIES:
        message = f"Column {name!r} is read as {len(categories)} categories, such as {texts[0]!r}."
        warnings.warn(f"{message} If it holds amounts, make them plain numbers.", stacklevel=2)
    if is_text:
        _warn_of_spellings(categories, name)
    index = {category: float(code) for code, category in enumerate(categories)}
    return np.array([*(index[text] for text in texts), np.nan])[codes], tuple(categories)


def encode_numbers(column: pd.Series, name: str) -> np.ndarray:
    """Return a numeric column as floats, with NaN for what is missing."""
    if column.dtype.kind in "mMc":
        raise ValueError(f"Column {name!r} must hold real numbers, not {column.dtype}.")
    if column.dtype.kind in "fiub":
        return column.to_numpy(float, na_value=np.nan)
    values, is_wrong = _parse_numbers(column)
    if is_wrong.any():
        row = is_wrong.argmax()
        raise ValueError(
            f"Column {name!r} is numeric, but row {column.index[row]} holds "
            f"{column.iloc[row]!r}. Correct it, or leave it empty."
        )
    return values


def match_categories(
    column: pd.Series, name: str, categories: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Find each cell among the categories of a training column.

    Returns
    -------
    codes : ndarray of shape (n_samples,)
        The index of the category, NaN for a gap or a blank, or ``UNKNOWN_CATEGORY``.
    respelled : ndarray of shape (n_samples,)
        Whether the cell found its category only through letter case or padding.
    """
    rows, texts = _factorize(column, name)
    index = {category: code for code, category in enumerate(categories)}
    # The last place serves the gaps, to which pandas gives the code -1.
    codes = np.array([*(index.get(text, UNKNOWN_CATEGORY) for text in texts), np.nan])
    respelled = np.zeros(len(codes), dtype=bool)
    strangers = np.flatnonzero(codes == UNKNOWN_CATEGORY)
    if len(strangers):
        by_type, by_case = index_by(without_type, categories), index_by(without_case, categories)
        for place in strangers:
            text = texts[place]
            if not text.strip():
                codes[place] = np.nan
            elif category := by_type.get(without_type(text)):
                codes[place] = index[category]
            elif category := by_case.get(without_case(text)):
                codes[place], respelled[place] = index[category], True
            else:  # Models of version 0.2 know bytes as Python prints them.
                codes[place] = index.get(str(text.encode()), UNKNOWN_CATEGORY)
    return codes[rows], respelled[rows]


def _learn_numbers(column: pd.Series, name: str) -> tuple[np.ndarray, tuple[str, ...] | None]:
    values = encode_numbers(column, name)
    if is_identifier(values, name):
        return _leave_out(column, name, "looks like an identifier")
    return values, None


def _parse_numbers(column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """Return cells of any type as floats, and which of them are neither a number nor a gap."""
    cells = column.astype(object)
    values = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan, copy=True)
    is_wrong = np.isnan(values) & cells.notna().to_numpy()
    texts = cells[is_wrong].astype(str).str.translate(FULL_WIDTH_TO_ASCII).str.strip()
    values[is_wrong] = pd.to_numeric(texts, errors="coerce")
    is_wrong[is_wrong.copy()] = np.isnan(values[is_wrong]) & ~texts.str.lower().isin(GAP_WORDS)
    return values, is_wrong


def _are_numbers_and_gaps(texts: Sequence[str]) -> bool:
    """Whether a column is text only because a mark for a gap stands among its numbers."""
    numbers = pd.Series([text for text in texts if text.strip().lower() not in GAP_WORDS])
    if not 0 < len(numbers) < len(texts):
        return False
    return not (_parse_numbers(numbers)[1].any() or _are_codes(numbers))


def _are_codes(texts: pd.Series) -> bool:
    """Whether different texts are codes, such as postcodes, rather than amounts with a stray 0."""
    is_code = texts.str.match(CODE)
    return bool(is_code.any() and (is_code.mean() > 0.1 or texts.str.len().nunique() == 1))


def _warn_of_spellings(categories: Sequence[str], name: str) -> None:
    """Name a category that is spelled in two ways. They stay two, as AA and Aa must."""
    seen: dict[str, str] = {}
    for text in categories:
        if (first := seen.setdefault(without_case(text), text)) != text:
            message = f"Column {name!r} holds both {first!r} and {text!r}, as two categories."
            warnings.warn(f"{message} If they are one, use one spelling.", stacklevel=2)
            return


def _factorize(column: pd.Series, name: str) -> tuple[np.ndarray, list[str]]:
    try:
        return factorize_texts(column)
    except (TypeError, NotImplementedError) as error:
        raise TypeError(
            f"Column {name!r}: each argument must be a string or a number ({error})."
        ) from None


def _leave_out(column: pd.Series, name: str, reason: str) -> tuple[np.ndarray, tuple[str, ...]]:
    warnings.warn(f"Column {name!r} is left out: it {reason}.", UserWarning, stacklevel=2)
    return np.full(len(column), UNKNOWN_CATEGORY), ()
