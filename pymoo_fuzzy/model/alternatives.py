"""The values that a feature could take in place of a row's own, and how far away each is."""

from itertools import pairwise
from math import ceil, floor, log10

import numpy as np

from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.what_if import bends

# Between two corners, round values are at least this many, and fewer than ten times as many.
_MIN_STEPS = 20
_EVEN_SAMPLE, _MAX_SAMPLE = 12, 64
# The distance to another unordered category, or from an unknown value to any known one.
_JUMP = 0.5
# Separates values that no training row lies between, and prefers the commoner category.
_TIE_BREAK = 0.01


class Alternatives:
    """One feature's categories, or its round values within the training range.

    Attributes
    ----------
    values : ndarray of shape (n_values,)
        Encoded, in increasing order.
    sample : ndarray
        The positions of fewer values, for trying two features together.
    """

    def __init__(self, base: KnowledgeBase, feature: int, profile: Profile) -> None:
        self._partition, self._profile = base.partitions[feature], profile
        if self._partition.numeric:
            corners = bends(base, feature)
            self.values = _round_values(corners, profile)
            above = self.values.searchsorted(corners)
            even = np.linspace(0, len(self.values) - 1, _EVEN_SAMPLE).astype(np.int64)
            sample = np.unique(np.clip([*even, *above, *(above - 1)], 0, len(self.values) - 1))
            self.sample = sample[:: ceil(len(sample) / _MAX_SAMPLE)]
        else:
            self.values = np.arange(float(len(self._partition.labels)))
            self.sample = np.argsort(-self._category_shares(), kind="stable")[:_MAX_SAMPLE]

    def distances(self, start: float) -> np.ndarray:
        """Return the share of the training rows between `start` and each value; to itself, inf."""
        if self._partition.ordered and not self._partition.unknown(np.array(start)):
            steps = np.abs(self.values - start) / (np.ptp(self.values) or 1)
            distances = np.abs(self._ranks(self.values) - self._ranks(np.array([start])))
            distances += _TIE_BREAK * steps / (1 + steps)
        elif self._partition.numeric:
            distances = _JUMP + _TIE_BREAK * np.abs(self._ranks(self.values) - 0.5)
        else:
            distances = _JUMP + _TIE_BREAK * (1 - self._category_shares())
        return np.where(self.values == start, np.inf, distances)

    def _category_shares(self) -> np.ndarray:
        return np.resize(self._profile.shares[:-1], len(self.values))

    def _ranks(self, values: np.ndarray) -> np.ndarray:
        """Return the share of training rows below each value, with half of those equal to it."""
        if not self._partition.numeric:
            sizes = self._category_shares()
            return (sizes.cumsum() - sizes / 2)[values.astype(np.int64)]
        low, high, _, edges, shares = self._profile
        below = np.cumsum([0, *shares[:-1]])
        ranks = np.interp(values, [low, *edges, high], below)
        # Many rows may share the least value, such as an amount of 0.
        return np.where(values <= low, below[1] / 2 if edges[:1] == (low,) else 0, ranks)


def _round_values(corners: list[float], profile: Profile) -> np.ndarray:
    """Step through each stretch between corners by a power of ten that suits its width."""
    low, high = profile.low, profile.high
    knots = [low, *(corner for corner in corners if low < corner < high), high]
    values = {float(f"{end:.6g}") if end % 1 else end for end in (low, high)}
    for start, end in pairwise(sorted(set(knots))):
        # Steps must stay above the precision of the numbers themselves.
        smallest = max((end - start) / _MIN_STEPS, 1e-14 * max(-start, end), 1e-300)
        exponent = max(floor(log10(smallest)), 0 if profile.whole else -300)
        first, last = floor(start / 10.0**exponent), ceil(end / 10.0**exponent)
        values.update(float(f"{multiple}e{exponent}") for multiple in range(first, last + 1))
    return np.array(sorted(value for value in values if low <= value <= high) or [low])
