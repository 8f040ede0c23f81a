"""The values that a feature could take in place of a row's own, and how far away each is."""

from itertools import pairwise
from math import ceil, floor, log10
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.review.change_limits import Limit
from pymoo_fuzzy.review.what_if import bends

# Between two corners, round values are at least this many, and fewer than ten times as many.
_MIN_STEPS = 20
_EVEN_SAMPLE, MAX_SAMPLE = 12, 64
# The distance to another unordered category, or from an unknown value to any known one.
JUMP = 0.5
# Separates values that no training row lies between, and prefers the commoner category.
TIE_BREAK = 0.01


class Alternatives:
    """One feature's categories, its few training values, or round values in the training range.

    Attributes
    ----------
    name : str
    features : list of int
        The columns that change.
    points : ndarray of shape (n_alternatives, n_features)
        Their new values, encoded.
    sample : ndarray
        The positions of fewer alternatives, for trying two changes together.
    """

    def __init__(self, base: KnowledgeBase, feature: int, profile: Profile, limit: Limit) -> None:
        self._partition, self._profile, self._limit = base.partitions[feature], profile, limit
        if self._partition.numeric:
            ends = [limit.low, limit.high]
            corners = [*bends(base, feature), *ends]
            self._values = np.array(profile.values or _round_values(corners, ends, profile))
            above, last = self._values.searchsorted(corners), len(self._values) - 1
            even = np.linspace(0, last, _EVEN_SAMPLE).astype(np.int64)
            sample = np.unique(np.clip([*even, *above, *(above - 1)], 0, last))
            self.sample = sample[:: ceil(len(sample) / MAX_SAMPLE)]
        else:
            self._values = np.arange(float(len(self._partition.labels)))
            self.sample = np.argsort(-self._category_shares(), kind="stable")[:MAX_SAMPLE]
        self.name, self.features = self._partition.name, [feature]
        self.points = self._values[:, None]

    def distances(self, row: np.ndarray) -> np.ndarray:
        """Return the share of training rows between the row and each value; inf if not on offer."""
        values, (start,) = self._values, row[self.features]
        start = np.nan if self._partition.unknown(start) else start
        if self._partition.ordered and not np.isnan(start):
            steps = np.abs(values - start) / (np.ptp(values) or 1)
            distances = np.abs(self._ranks(values) - self._ranks(np.array([start])))
            distances += TIE_BREAK * steps / (1 + steps)
        elif self._partition.numeric:
            distances = JUMP + TIE_BREAK * np.abs(self._ranks(values) - 0.5)
        else:
            distances = JUMP + TIE_BREAK * (1 - self._category_shares())
        return np.where((values != start) & self._limit.allows(values, start), distances, np.inf)

    def cells(self, row: np.ndarray, place: int) -> list[Any]:
        """Return the row's value and the new one, as the user knows them."""
        return self._partition.decode(np.append(row[self.features], self.points[place])).tolist()

    def texts(self, row: np.ndarray, place: int) -> list[str]:
        """Return the row's value and the new one in words."""
        new_text = number_text if self._partition.numeric else self._partition.cell_text
        return [self._partition.cell_text(*row[self.features]), new_text(self._values[place])]

    def _category_shares(self) -> np.ndarray:
        return np.resize(self._profile.shares[:-1], len(self._values))

    def _ranks(self, values: np.ndarray) -> np.ndarray:
        """Return the share of training rows below each value, with half of those equal to it."""
        if not self._partition.numeric:
            sizes = self._category_shares()
            return (sizes.cumsum() - sizes / 2)[values.astype(np.int64)]
        low, high, _, edges, shares, _ = self._profile
        below = np.cumsum([0, *shares[:-1]])
        ranks = np.interp(values, [low, *edges, high], below)
        # Many rows may share the least value, such as an amount of 0.
        return np.where(values <= low, below[1] / 2 if edges[:1] == (low,) else 0, ranks)


def _round_values(corners: list[float], limits: list[float], profile: Profile) -> list[float]:
    """Step through each stretch between corners by a power of ten that suits its width."""
    low, high = profile.low, profile.high
    knots = [low, *(corner for corner in corners if low < corner < high), high]
    values = {float(f"{end:.6g}") if end % 1 else end for end in (low, high)}
    values.update(end for end in limits if not (profile.whole and end % 1))
    for start, end in pairwise(sorted(set(knots))):
        # Steps must stay above the precision of the numbers themselves.
        smallest = max((end - start) / _MIN_STEPS, 1e-14 * max(-start, end), 1e-300)
        exponent = max(floor(log10(smallest)), 0 if profile.whole else -300)
        first, last = floor(start / 10.0**exponent), ceil(end / 10.0**exponent)
        values.update(float(f"{multiple}e{exponent}") for multiple in range(first, last + 1))
    return sorted(value for value in values if low <= value <= high) or [low]
