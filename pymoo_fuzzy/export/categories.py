"""The spellings by which a category is found, as tables that any engine can look a text up in.

They stand for `match_categories`, whose Unicode functions SQLite and spreadsheets lack.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import product
from math import isfinite
from typing import NamedTuple

from pymoo_fuzzy.data.spelling import category_text, index_by, without_case, without_type

#: All that Python takes for white space. The ideographic space is the last.
WHITESPACE = "".join(filter(str.isspace, map(chr, range(0x3001))))

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?")
_FLOAT = re.compile(r"-?[0-9]+(\.[0-9]+)?(e-[0-9]+)?")
# SQLite and spreadsheets print no more digits than this.
_EXACT_DIGITS = 15
_BOOLEANS = ("true", "false")


class Spellings(NamedTuple):
    """The index of the category that each spelling stands for."""

    categories: Mapping[str, int]
    #: Whether to look up the folded text: in lower case, unpadded and with single spaces.
    folded: bool
    #: Whether these are decimals, which also match with a comma and with more zeros at the end.
    decimal: bool = False


def spellings(categories: Sequence[str]) -> list[Spellings]:
    """Return the tables to try, in order. The first holds the categories themselves."""
    index = {category: code for code, category in enumerate(categories)}
    by_case = {key: index[text] for key, text in index_by(without_case, categories).items() if key}
    # The folded text finds all other categories that differ from a cell only in type.
    by_type = {
        key: index[text]
        for key, text in index_by(without_type, categories).items()
        if without_case(text) not in by_case
    }
    retyped = {key: code for key, code in by_type.items() if key not in index}
    for word in _BOOLEANS:
        key = without_type(word)
        if key in by_case:
            by_case[word] = by_case[key]
        if key in by_type:
            cases = product(*zip(word, word.upper(), strict=True))
            retyped |= dict.fromkeys(map("".join, cases), by_type[key])
    tables = [
        Spellings(index, folded=False),
        Spellings(retyped, folded=False),
        Spellings(_decimals(by_type), folded=False, decimal=True),
        Spellings(by_case, folded=True),
        Spellings(_decimals(by_case), folded=True, decimal=True),
    ]
    return [table for table in tables if table.categories]


def float_spellings(categories: Sequence[str]) -> dict[float, str]:
    """Return Python's text for those floats whose text in an engine may not find their category.

    These are the ones with many digits or an exponent, zero, which has a sign, and those that are
    spelled in several ways among the categories.
    """
    by_case, texts = index_by(without_case, categories), {}
    for category in categories:
        key = without_case(category)
        # PostgreSQL prints a `real` of a million or more with an exponent.
        is_short = len(key) < _EXACT_DIGITS and "e" not in key and len(key.partition(".")[0]) < 7
        is_found = is_short and key in by_case and category != "0"
        if _FLOAT.fullmatch(key) and not is_found and isfinite(float(key)):
            texts[float(key)] = category_text(float(key))
    return texts


def letter_replacements(categories: Sequence[str]) -> dict[str, str]:
    """Return what to replace, in order, before ASCII's lower case, to fold these categories.

    That is each form of their letters outside ASCII: capital, small, or with a separate accent.
    """
    text = unicodedata.normalize("NFC", "".join(categories))
    letters = {letter for letter in text + text.casefold() if not letter.isascii()}
    if "ss" in text.casefold():
        letters.add("ß")
    cases = {
        case for c in letters for case in (c, c.upper(), c.title(), f"a{c.upper()}".lower()[1:])
    }
    forms = {unicodedata.normalize(form, case) for case in cases for form in ("NFC", "NFD")}
    folds = {form: unicodedata.normalize("NFC", form).casefold() for form in forms}
    # A letter with two accents must go before the same letter with one.
    longest_first = sorted(forms, key=lambda form: (-len(form), form))
    return {
        form: folds[form] for form in longest_first if form != folds[form] and not form.isascii()
    }


def _decimals(by_key: Mapping[str, int]) -> dict[str, int]:
    numbers = {key: code for key, code in by_key.items() if _NUMBER.fullmatch(key)}
    return {key if "." in key else f"{key}.0": code for key, code in numbers.items()}
