"""The categories that a one-hot group could take in place of a row's own."""

from collections.abc import Mapping
from os.path import commonprefix

import numpy as np

from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy.data.one_hot import OneHot
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.review.alternatives import JUMP, MAX_SAMPLE, TIE_BREAK
from pymoo_fuzzy.review.change_limits import Limit


class OneHotAlternatives:
    """`Alternatives` for a one-hot group: one for each column, and last perhaps one for none."""

    def __init__(self, base: KnowledgeBase, group: OneHot, limits: Mapping[int, Limit]) -> None:
        self._columns, self._limits = list(group.features), limits
        self._names = [base.partitions[feature].name for feature in group.features]
        self._all_points = np.eye(len(self._columns) + group.allows_none, len(self._columns))
        is_used = np.isin(self._columns, base.used_features)
        self.features = np.compress(is_used, self._columns).tolist()
        self.points = self._all_points[:, is_used]
        self.sample = np.argsort(~self.points.any(axis=1), kind="stable")[:MAX_SAMPLE]
        # "colour_green" and "colour_grey" share "colour_gre", of which "colour_" is the prefix.
        shared = commonprefix(self._names)  # noqa: RUF071 - these are no paths
        self._prefix = shared[: max(map(shared.rfind, "_=")) + 1]
        first, last = (base.partitions[end(self._columns)].name for end in (min, max))
        self.name = self._prefix.rstrip("_=") or f"{first}..{last}"

    def distances(self, row: np.ndarray) -> np.ndarray:
        """Return the same for every other category, but for a trifle that favours the commoner."""
        is_open = (self.points != row[self.features]).any(axis=1)
        for feature, values in zip(self._columns, self._all_points.T, strict=True):
            if feature in self._limits:
                is_open &= self._limits[feature].allows(values, row[feature])
        return np.where(is_open, JUMP + np.linspace(0, TIE_BREAK, len(is_open)), np.inf)

    def cells(self, row: np.ndarray, place: int) -> list[str | None]:
        """Return the column that is 1 in the row, and the one that would be; None if none is."""
        old = np.flatnonzero(row[self._columns] == 1)
        names = [*self._names, None]
        return [names[old[0] if len(old) else -1], names[place]]

    def texts(self, row: np.ndarray, place: int) -> list[str]:
        """Return the row's category and the new one in words."""
        old, new = (
            "the category without a column"
            if name is None
            else name_text(name.removeprefix(self._prefix))
            for name in self.cells(row, place)
        )
        # A gap, or a column that the rows lack, may hide the category.
        is_known = 1 in row[self._columns] or not row[self._columns].any()
        return [old if is_known else "what it is", new]
