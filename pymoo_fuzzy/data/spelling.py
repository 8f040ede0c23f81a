"""The ways in which one category can be written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable

import numpy as np
import pandas as pd

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)[.,][0-9]+")
_BOOLEANS = {"true": "1", "false": "0"}


def category_text(value: object) -> str:
    """Return the text by which a category is known, so that 1, 1.0, "1" and b"1" are the same."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return str(value)


def factorize_texts(column: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Return each row's index among the column's different texts, or -1 for a gap."""
    if column.dtype == object:
        # Beside a gap, pandas uses the hashes that strings remember, and does not read each anew.
        codes, values = pd.factorize(np.append(column.to_numpy(), [None]))
    else:
        codes, values = pd.factorize(column)
    return codes[: len(column)], [category_text(value) for value in values.tolist()]


def tidy(text: str) -> str:
    """Remove differences that cannot be seen: padding, no-break spaces, split accents."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip()


def without_type(text: str) -> str:
    """Return one spelling for a value that has passed through other types: 1, 1.0, 1,00, TRUE."""
    if _DECIMAL.fullmatch(text):
        return text.replace(",", ".").rstrip("0").rstrip(".")
    return _BOOLEANS.get(text.lower(), text)


def without_case(text: str) -> str:
    """Return one spelling for texts that differ only in letter case, padding or type."""
    return without_type(" ".join(tidy(text).casefold().split()))


def index_by(key: Callable[[str], str], texts: Iterable[str]) -> dict[str, str]:
    """Map each key to the text that has it. A key that two texts share finds neither."""
    keys = {text: key(text) for text in texts}
    counts = Counter(keys.values())
    return {shared: text for text, shared in keys.items() if counts[shared] == 1}


def respell(column: pd.Series, known: Collection[str]) -> pd.Series:
    """Return a file's column as text, with booleans and numbers spelled as the known ones are."""
    codes, texts = factorize_texts(column)
    by_type = index_by(lambda text: without_type(tidy(text)), known)
    texts = [text if text in known else by_type.get(without_type(text), text) for text in texts]
    # Long texts come as objects, and stay so: as strings, each row would get a copy.
    dtype = object if column.dtype == object else None
    return pd.Series(np.array([*texts, np.nan], dtype=object)[codes], column.index, dtype)
