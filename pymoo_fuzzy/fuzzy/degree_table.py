"""Conditions × rows: the degrees that every search, tuner and prediction reads."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from pymoo_fuzzy._utils.threads import row_chunks
from pymoo_fuzzy.fuzzy.memberships import Categories, Membership, Missing
from pymoo_fuzzy.limits import MAX_TABULATED_DEGREES

#: A feature, and the shape of a condition on it.
Key = tuple[int, Membership]


class Tabulator:
    """Works out the degrees of some conditions on any rows."""

    def __init__(self, keys: Sequence[Key]) -> None:
        self._shapes = [shape for _, shape in keys]
        # A category that was not seen has a code below 0.
        least = {
            f: 0 if isinstance(shape, Categories) and shape.count else -np.inf for f, shape in keys
        }
        source_of = {feature: source for source, feature in enumerate(least)}
        self._features, self._least = (
            np.array(list(least), np.int64),
            np.array(list(least.values())),
        )
        self._sources = np.array([source_of[feature] for feature, _ in keys], np.int64)
        self._kinds: dict[type[Membership], list[int]] = {}
        for place, shape in enumerate(self._shapes):
            self._kinds.setdefault(type(shape), []).append(place)

    def degrees(
        self, values: np.ndarray, means: np.ndarray, moves: np.ndarray | None = None
    ) -> np.ndarray:
        """Return conditions × variants × rows.

        A gap or an unknown category takes its condition's entry in `means`, which has the first two
        axes. `moves` has them too, and then the four corners.
        """
        columns = np.ascontiguousarray(values.T[self._features], float)
        is_known = columns >= self._least[:, None]
        has_unknown = np.flatnonzero(~is_known.all(axis=1))
        gaps = {source: np.isnan(columns[source]) for source in has_unknown.tolist()}
        for source in gaps:
            known = columns[source, is_known[source]]
            columns[source, ~is_known[source]] = known[0] if len(known) else 0
        table = np.empty((*means.shape, len(values)))
        for kind, places in self._kinds.items():
            shapes, is_all = [self._shapes[place] for place in places], len(self._kinds) == 1
            out = table if is_all else np.empty((len(places), *table.shape[1:]))
            kind.fill(
                shapes,
                columns,
                self._sources[places],
                None if moves is None else moves[places],
                out,
            )
            if not is_all:
                table[places] = out
        for place, source in enumerate(self._sources.tolist() if gaps else ()):
            if source in gaps:
                np.copyto(table[place], means[place, :, None], where=~is_known[source])
                if isinstance(self._shapes[place], Missing):
                    table[place, :, gaps[source]] = 1
        return table


def mean_degrees(
    keys: Sequence[Key], values: np.ndarray, counts: np.ndarray, moves: np.ndarray | None = None
) -> np.ndarray:
    """Return conditions × variants of means over the rows whose value is known.

    They have three digits, so that what is printed is what is used.
    """
    n_variants = 1 if moves is None else moves.shape[1]
    means, size = np.empty((len(keys), n_variants)), max(2**18 // (n_variants * len(values)), 1)
    for start in range(0, len(keys), size):
        part = slice(start, start + size)
        unknown = np.full((len(keys[part]), n_variants), np.nan)
        degrees = Tabulator(keys[part]).degrees(
            values, unknown, None if moves is None else moves[part]
        )
        sums, sizes = degrees @ counts, counts.sum()
        if np.isnan(sums).any():
            sums, sizes = np.nan_to_num(degrees, copy=True) @ counts, (degrees == degrees) @ counts
        means[part] = np.minimum(sums / np.maximum(sizes, 1e-9), 1)
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(means, 1e-12))))
    return np.rint(means * scale) / scale


class DegreeTable:
    """Keeps, in single precision, the degrees of some rows in each condition that is asked for.

    Parameters
    ----------
    values : ndarray of shape (n_samples, n_features)
    means_of : function
        From some keys to the degrees that unknown values take.
    """

    def __init__(self, values: np.ndarray, means_of: Callable[[list[Key]], np.ndarray]) -> None:
        self._values, self._means_of = values, means_of
        self._places: dict[Key, int] = {}
        self._n_clearings = 0
        self.degrees = np.empty((0, len(values)), np.float32)

    def make_room(self) -> Hashable:
        """Forget all conditions if they are too many. Places hold while the result is the same."""
        if len(self._places) * len(self._values) > MAX_TABULATED_DEGREES:
            self._places, self._n_clearings = {}, self._n_clearings + 1
        return self, self._n_clearings

    def places(self, keys: Sequence[Key]) -> list[int]:
        """Return each condition's row in `degrees`."""
        self.make_room()
        places = list(map(self._places.get, keys))
        if None not in places:
            return places  # type: ignore[return-value]
        self._add([key for key in dict.fromkeys(keys) if key not in self._places])
        return [self._places[key] for key in keys]

    def _add(self, keys: list[Key]) -> None:
        start, stop = len(self._places), len(self._places) + len(keys)
        if stop > len(self.degrees):
            # Room that is never written to takes no memory.
            grown = np.empty((2 * stop + 32, len(self._values)), np.float32)
            grown[:start], self.degrees = self.degrees[:start], grown
        means, tabulator = self._means_of(keys)[:, None], Tabulator(keys)
        for rows in row_chunks(len(self._values), max(2**17 // len(keys), 512)):
            self.degrees[start:stop, rows] = tabulator.degrees(self._values[rows], means)[:, 0]
        self._places.update(zip(keys, range(start, stop), strict=True))
