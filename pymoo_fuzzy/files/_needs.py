"""What a fitted model needs from a data file."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.files._text import tidy

_DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)[.,][0-9]+")


@dataclass(frozen=True)
class Needs:
    """The columns that a model uses and the categories that it knows. By default, no model."""

    categories: Mapping[str, Collection[str]] = field(default_factory=dict)
    columns: frozenset[str] | None = None
    dropped: frozenset[str] = frozenset()

    def uses(self, name: str) -> bool:
        """Tell whether a fault in this column matters."""
        return name not in self.dropped and (self.columns is None or name in self.columns)

    def expects_numbers(self, name: str) -> bool:
        """Tell whether the model is known to use this column as a number."""
        return self.columns is not None and name in self.columns and name not in self.categories

    def spell(self, header: list[str]) -> list[str]:
        """Tidy the names in a header, and give them the model's letter case."""
        names = list(map(tidy, header))
        present = set(names)
        wanted = [self._by_lower_case.get(name.lower(), name) for name in names]
        return [name if new in present else new for name, new in zip(names, wanted, strict=True)]

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        keys = {name: tidy(name).lower() for name in self.columns or ()}
        counts = Counter(keys.values())
        return {key: name for name, key in keys.items() if counts[key] == 1}


def as_categories(column: pd.Series, known: Collection[str]) -> np.ndarray:
    """Give a column as text, with booleans and numbers spelled as in the known categories."""
    codes, values = pd.factorize(column)
    spellings = {_plain(text): text for text in known} | {text: text for text in known}
    texts = [
        spellings.get(text, spellings.get(_plain(text), text)) for text in map(cell_text, values)
    ]
    # A missing value has the code -1.
    return np.array([*texts, np.nan], dtype=object)[codes]


def cell_text(value: object) -> str:
    """Write a cell of a typed file as the text by which a model would know it."""
    return category_text(value).strip()


def _plain(text: str) -> str:
    text = tidy(text)
    if text.lower() in ("true", "false"):
        return text.capitalize()
    if _DECIMAL.fullmatch(text):
        return text.replace(",", ".").rstrip("0").rstrip(".")
    return text
