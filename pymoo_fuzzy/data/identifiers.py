"""Recognise columns that only label the rows, and could give the class away."""

import re

import numpy as np

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z\d]+|\d+|#")
_THINGS = (
    "row|line|record|obs|observation|case|sample|serial|seq|sequence|entry|instance|item|ref|"
    "reference|loan|account|acct|application|applicant|customer|cust|client|member|user|person|"
    "patient|subject|student|employee|passenger|order|invoice|transaction|policy|claim|ticket|s|sl"
)
# These are matched against the words of a name, in lower case with one space between them.
_IDENTIFIER = re.compile(
    r"\b(id|uid|uuid|guid|identifier)\b"
    r"|\w (number|num|nbr|nr|no|#)$"
    rf"|^({_THINGS})? ?(id|number|num|nbr|nr|no|#|index|idx|key)$"
    r"|^row( ?(name|label)s?)?$|^(obs|serial|seq|pk)$"
    # What pandas, Arrow and our readers call a saved index.
    r"|^(unnamed 0( \d+)?|level 0|index level 0|column 1)$"
)
# These hang on signs that are no words: the numero sign, and a saved index in readr and Spark.
_WITH_SIGNS = re.compile(r"(?<![a-z])n[°º]|№|^(\.\.\.1|_c0)$", re.IGNORECASE)


def is_identifier_name(name: str) -> bool:
    """Whether a column of whole numbers that all differ would, by this name, be a row's label."""
    words = " ".join(_WORD.findall(name)).lower()
    return bool(_IDENTIFIER.search(words) or _WITH_SIGNS.search(name))


def is_identifier(values: np.ndarray, name: str) -> bool:
    """Whether a numeric column is named like an identifier, and its whole numbers all differ."""
    if not is_identifier_name(name):
        return False
    filled = values[np.isfinite(values)]
    is_whole = np.array_equal(filled, np.trunc(filled))
    return is_whole and len(filled) > len(values) / 2 and len(np.unique(filled)) == len(filled)
