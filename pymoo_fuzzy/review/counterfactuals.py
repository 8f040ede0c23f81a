"""Search for the smallest change to a row that turns the model's decision."""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.review.alternatives import Alternatives
from pymoo_fuzzy.review.one_hot_alternatives import OneHotAlternatives
from pymoo_fuzzy.review.what_if import probabilities_with

#: Pairs are formed among this many features: those that alone move a row's probability most.
MAX_PAIRED = 20
# What a second feature adds to a change's size, so that it is not brought in for a trifle.
_SECOND_FEATURE = 0.2

#: What moves as one: a feature, or a one-hot group.
Option = Alternatives | OneHotAlternatives


class Change(NamedTuple):
    """The `places` of new values for some `options`. Without any it stands for "none found"."""

    size: float = inf
    options: tuple[int, ...] = ()
    places: tuple[int, ...] = ()


class ChangeSearch:
    """Tries the alternatives of `options` on the model itself, one or two options at a time."""

    def __init__(self, base: KnowledgeBase, options: Sequence[Option], max_features: int) -> None:
        self._base, self._options, self._max_features = base, options, max_features

    def smallest(self, row: np.ndarray, is_wanted: np.ndarray) -> Change:
        """Return the smallest change that gives an encoded row a class marked in `is_wanted`."""
        distances = [option.distances(row) for option in self._options]
        best, reach = Change(), {}
        for index, option in enumerate(self._options):
            if len(places := np.flatnonzero(distances[index] < inf)):
                points = option.points[places]
                probabilities = probabilities_with(self._base, row[None], option.features, points)
                reach[index] = probabilities[:, is_wanted].sum(axis=1).max()
                turns = is_wanted[self._base.decide(probabilities)]
                best = min(best, _least([index], places[:, None], distances[index][places], turns))
        if self._max_features == 1:
            return best
        promising = sorted(reach, key=lambda index: -reach[index])[:MAX_PAIRED]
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
        distances: Sequence[np.ndarray],
        limit: float,
    ) -> Iterator[Change]:
        """Pair samples of `first` with each partner's in one batch; yield each pair's least."""
        own, samples = self._options[first].sample, [self._options[p].sample for p in partners]
        owners = np.repeat(np.arange(len(partners)), [len(sample) for sample in samples])
        steps = np.concatenate([distances[p][self._options[p].sample] for p in partners])
        sizes = distances[first][own, None] + steps + _SECOND_FEATURE
        i, j = np.nonzero(sizes < limit)

        places = np.full((len(i), 1 + len(partners)), -1)
        places[:, 0] = own[i]
        places[np.arange(len(j)), 1 + owners[j]] = np.concatenate(samples)[j]
        turns = self._turns(row, is_wanted, [first, *partners], places)
        places, sizes, owners = places[turns], sizes[i, j][turns], owners[j][turns]
        for owner in np.unique(owners):
            pair = first, partners[owner]
            yield _least(pair, places[:, [0, 1 + owner]], sizes, owners == owner)

    def _refined(
        self,
        row: np.ndarray,
        is_wanted: np.ndarray,
        found: Change,
        distances: Sequence[np.ndarray],
    ) -> Change:
        """Try all values of each of a pair's options in turn, while the change gets smaller."""
        pair, previous = found.options, Change()
        while found.size < previous.size:
            previous = found
            for moved, held in ((0, 1), (1, 0)):
                other = distances[pair[held]][found.places[held]]
                sizes = distances[pair[moved]] + other + _SECOND_FEATURE
                if len(smaller := np.flatnonzero(sizes < found.size)):
                    places = np.tile(found.places, (len(smaller), 1))
                    places[:, moved] = smaller
                    turns = self._turns(row, is_wanted, pair, places)
                    found = min(found, _least(pair, places, sizes[smaller], turns))
        return found

    def _turns(
        self, row: np.ndarray, is_wanted: np.ndarray, indices: Sequence[int], places: np.ndarray
    ) -> np.ndarray:
        """Return which rows of `places` give a wanted class. -1 leaves an option as it is."""
        options = [self._options[index] for index in indices]
        features = [feature for option in options for feature in option.features]
        points = [
            np.vstack([option.points, row[option.features]])[column]
            for option, column in zip(options, places.T, strict=True)
        ]
        probabilities = probabilities_with(self._base, row[None], features, np.hstack(points))
        return is_wanted[self._base.decide(probabilities)]


def _least(
    indices: Sequence[int], places: np.ndarray, sizes: np.ndarray, turns: np.ndarray
) -> Change:
    sizes = np.where(turns, sizes, inf)
    best = sizes.argmin()
    if sizes[best] == inf:
        return Change()
    return Change(float(sizes[best]), tuple(indices), tuple(places[best].tolist()))
