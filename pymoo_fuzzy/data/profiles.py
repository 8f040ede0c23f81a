"""What the training rows looked like, for recognising rows that look different."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.extremes import column_extremes
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.partitions import Partition

_DECILES = np.arange(1, 10) / 10
_FEW_VALUES = 50


class Profile(NamedTuple):
    """One feature's training values, in sums.

    Attributes
    ----------
    low, high : float
        The least and the greatest encoded value.
    whole : bool
        Whether the values are whole numbers.
    edges : tuple of float
        The distinct deciles of a numeric feature. A value on an edge is in the bin below it.
    shares : tuple of float
        The share of the rows in each bin or category, and last the share that is unknown.
    values : tuple of float
        Those that occur, if a numeric feature has few.
    """

    low: float
    high: float
    whole: bool
    edges: tuple[float, ...]
    shares: tuple[float, ...]
    values: tuple[float, ...]

    @property
    def plausible(self) -> tuple[float, float]:
        """The limits past which a number is far outside the training range."""
        span = self.high - self.low
        # Where no value was negative, -1 and below are what codes for "unknown" look like.
        return max(self.low - span, -0.999 if self.low >= 0 else -np.inf), self.high + span


def bin_shares(
    partition: Partition, edges: Sequence[float], column: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Return `Profile.shares` for an encoded column whose rows have these counts."""
    n_bins = len(edges) + 1 if partition.numeric else len(partition.labels)
    bins = np.searchsorted(edges, column) if partition.numeric else column
    bins = np.where(partition.unknown(column), n_bins, bins).astype(np.int64)
    return np.bincount(bins, counts, n_bins + 1) / counts.sum()


def is_repeated(rows: TrainingSet) -> np.ndarray:
    """Return which rows stand for more than one real row."""
    return rows.counts > 1.5 * rows.units


def profiles(real: TrainingSet, features: Sequence[int]) -> dict[int, Profile]:
    """Return the profile of each of these features."""
    lows, highs, _ = np.nan_to_num(column_extremes(real.values, features), posinf=0, neginf=0)
    rows, found = real.sample, {}
    for feature, low, high in zip(features, lows.tolist(), highs.tolist(), strict=True):
        partition, column = real.partitions[feature], rows.values[:, feature]
        order = column.argsort()[: np.count_nonzero(column == column)]
        known, counts, edges = column[order], rows.counts[order], []
        if partition.numeric and len(known):
            mass = counts.cumsum()
            edges = sorted(set(known[mass.searchsorted(_DECILES * mass[-1])].tolist()))
        shares = bin_shares(partition, edges, known, counts) if len(known) else np.zeros(2)
        shares *= counts.sum() / rows.counts.sum()
        shares[-1] += 1 - shares.sum()
        whole = bool((known == np.rint(known)).all())
        values = _few_values(known, is_repeated(rows)[order], low, high) if edges else ()
        found[feature] = Profile(
            low, high, whole, tuple(edges), tuple(shares.round(9).tolist()), values
        )
    return found


def _few_values(
    known: np.ndarray, repeated: np.ndarray, low: float, high: float
) -> tuple[float, ...]:
    """Return a sorted column's values if they are few, less any that could point to one person."""
    is_repeat = known[1:] == known[:-1]
    if (n_values := len(known) - np.count_nonzero(is_repeat)) > _FEW_VALUES:
        return ()
    recurring = np.union1d(known[1:][is_repeat], known[repeated])
    values = np.union1d(recurring, [low, high])
    # Where most values stand alone, it is the rows that are few.
    return tuple(values.tolist()) if n_values - len(values) <= len(recurring) else ()
