"""Search for the smallest change to a row that turns the model's decision."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.what_if import probabilities_with
from pymoo_fuzzy.model.alternatives import Alternatives

#: Pairs are formed among this many features: those that alone move a row's probability most.
MAX_PAIRED = 20
# What a second feature adds to a change's size, so that it is not brought in for a trifle.
_SECOND_FEATURE = 0.2


class Change(NamedTuple):
    """New encoded `values` for some `features`. Without features it stands for "none found"."""

    size: float = inf
    features: tuple[int, ...] = ()
    values: tuple[float, ...] = ()


class ChangeSearch:
    """Tries other values of `features` on the model itself, one or two at a time."""

    def __init__(
        self,
        base: KnowledgeBase,
        profiles: Mapping[int, Profile],
        features: Sequence[int],
        max_features: int,
    ) -> None:
        self._base, self._max_features = base, max_features
        self._options = {f: Alternatives(base, f, profiles[f]) for f in features}

    def smallest(self, row: np.ndarray, is_wanted: np.ndarray) -> Change:
        """Return the smallest change that gives an encoded row a class marked in `is_wanted`."""
        distances = {f: options.distances(row[f]) for f, options in self._options.items()}
        best, reach = Change(), {}
        for feature, options in self._options.items():
            probabilities = probabilities_with(self._base, row[None], [feature], options.values)
            reach[feature] = probabilities[:, is_wanted].sum(axis=1).max()
            turns = is_wanted[self._base.decide(probabilities)]
            best = min(best, _least([feature], options.values[:, None], distances[feature], turns))
        if self._max_features == 1:
            return best
        promising = sorted(reach, key=lambda feature: -reach[feature])[:MAX_PAIRED]
        for place, first in enumerate(promising[:-1], 1):
            # A sample may overshoot, so those a little above the best are worth refining.
            limit = best.size + _SECOND_FEATURE
            for found in self._sampled(row, is_wanted, first, promising[place:], distances, limit):
                if found.size < best.size + _SECOND_FEATURE:
                    best = min(best, self._refined(row, is_wanted, found, distances))
        return best

    def _sampled(
        self,
        row: np.ndarray,
        is_wanted: np.ndarray,
        first: int,
        partners: list[int],
        distances: Mapping[int, np.ndarray],
        limit: float,
    ) -> Iterator[Change]:
        """Pair samples of `first` with each partner's in one batch; yield each pair's least."""
        own, others = self._options[first], [self._options[feature] for feature in partners]
        owners = np.repeat(np.arange(len(partners)), [len(other.sample) for other in others])
        values = np.concatenate([other.values[other.sample] for other in others])
        steps = np.concatenate([distances[f][self._options[f].sample] for f in partners])
        sizes = distances[first][own.sample, None] + steps + _SECOND_FEATURE
        i, j = np.nonzero(sizes < limit)

        features = [first, *partners]
        points = np.tile(row[features], (len(i), 1))
        points[:, 0] = own.values[own.sample[i]]
        points[np.arange(len(j)), 1 + owners[j]] = values[j]
        turns = self._turns(row, is_wanted, features, points)
        points, sizes, owners = points[turns], sizes[i, j][turns], owners[j][turns]
        for owner in np.unique(owners):
            pair = first, partners[owner]
            yield _least(pair, points[:, [0, 1 + owner]], sizes, owners == owner)

    def _refined(
        self,
        row: np.ndarray,
        is_wanted: np.ndarray,
        found: Change,
        distances: Mapping[int, np.ndarray],
    ) -> Change:
        """Try all values of each of a pair's features in turn, while the change gets smaller."""
        pair, previous = found.features, Change()
        while found.size < previous.size:
            previous = found
            for moved, held in ((0, 1), (1, 0)):
                place = self._options[pair[held]].values.searchsorted(found.values[held])
                sizes = distances[pair[moved]] + distances[pair[held]][place] + _SECOND_FEATURE
                if (is_smaller := sizes < found.size).any():
                    points = np.tile(found.values, (is_smaller.sum(), 1))
                    points[:, moved] = self._options[pair[moved]].values[is_smaller]
                    turns = self._turns(row, is_wanted, pair, points)
                    found = min(found, _least(pair, points, sizes[is_smaller], turns))
        return found

    def _turns(
        self, row: np.ndarray, is_wanted: np.ndarray, features: Sequence[int], points: np.ndarray
    ) -> np.ndarray:
        """Return which of `points`, as values of `features`, give the row a wanted class."""
        probabilities = probabilities_with(self._base, row[None], features, points)
        return is_wanted[self._base.decide(probabilities)]


def _least(
    features: Sequence[int], points: np.ndarray, sizes: np.ndarray, turns: np.ndarray
) -> Change:
    sizes = np.where(turns, sizes, inf)
    best = sizes.argmin()
    if sizes[best] == inf:
        return Change()
    return Change(float(sizes[best]), tuple(features), tuple(points[best].tolist()))
