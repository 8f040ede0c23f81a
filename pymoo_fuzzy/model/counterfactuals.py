"""Search for the smallest change to a row that turns the model's decision."""

from collections.abc import Mapping, Sequence
from itertools import combinations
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
        for pair in combinations(promising, 2):
            best = min(best, self._paired(row, is_wanted, pair, distances, best.size))
        return best

    def _paired(
        self,
        row: np.ndarray,
        is_wanted: np.ndarray,
        pair: tuple[int, int],
        distances: Mapping[int, np.ndarray],
        limit: float,
    ) -> Change:
        """Try samples of both features' values, and then each feature's values in turn."""
        first, second = (self._options[feature] for feature in pair)

        def least_of(first_places: np.ndarray, second_places: np.ndarray, below: float) -> Change:
            sizes = distances[pair[0]][first_places, None] + distances[pair[1]][second_places]
            sizes += _SECOND_FEATURE
            i, j = np.nonzero(sizes < below)
            if not len(i):
                return Change()
            points = np.column_stack(
                [first.values[first_places[i]], second.values[second_places[j]]]
            )
            probabilities = probabilities_with(self._base, row[None], pair, points)
            return _least(pair, points, sizes[i, j], is_wanted[self._base.decide(probabilities)])

        # A sample may overshoot, so those a little above the limit are worth refining.
        found = least_of(first.sample, second.sample, limit + _SECOND_FEATURE)
        previous = Change()
        while found.size < previous.size:
            previous = found
            held = second.values.searchsorted(found.values[1:])
            found = min(found, least_of(np.arange(len(first.values)), held, found.size))
            held = first.values.searchsorted(found.values[:1])
            found = min(found, least_of(held, np.arange(len(second.values)), found.size))
        return found


def _least(
    features: Sequence[int], points: np.ndarray, sizes: np.ndarray, turns: np.ndarray
) -> Change:
    sizes = np.where(turns, sizes, inf)
    best = sizes.argmin()
    if sizes[best] == inf:
        return Change()
    return Change(float(sizes[best]), tuple(features), tuple(points[best].tolist()))
