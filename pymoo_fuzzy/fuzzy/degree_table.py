"""Conditions × rows: the degrees that every search, tuner and prediction reads."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.threads import row_chunks
from pymoo_fuzzy.fuzzy.memberships import Categories, Membership, Missing
from pymoo_fuzzy.limits import MAX_TABULATED_DEGREES

#: A feature, and the shape of a condition on it.
Key = tuple[int, Membership]


def tabulate(
    keys: Sequence[Key],
    values: np.ndarray,
    means: np.ndarray,
    out: np.ndarray,
    moves: np.ndarray | None = None,
) -> None:
    """Fill in `out`, of shape (n_conditions, n_variants, n_samples).

    A gap or an unknown category takes its condition's entry in `means`, which has the first two
    axes. `moves` has them too, and then the four corners.
    """
    previous = None
    for place, (feature, shape) in enumerate(keys):
        if feature != previous:
            previous, column = feature, values[:, feature].copy()
            unknown, gaps = _set_unknown_aside(column, shape)
        out[place] = (
            shape.degrees(column) if moves is None else shape.moved_degrees(column, moves[place])
        )
        if unknown is not None:
            out[place][:, unknown] = means[place, :, None]
            if isinstance(shape, Missing):
                out[place][:, gaps] = 1


def _set_unknown_aside(column: np.ndarray, shape: Membership) -> tuple[Any, Any]:
    """Put a known value in place of any unknown ones. Return their rows, and those of the gaps."""
    holds_codes = isinstance(shape, Categories) and shape.count > 0
    least = 0 if holds_codes else -np.inf
    if np.minimum.reduce(column, initial=0) >= least:  # a gap makes the minimum NaN
        return None, None
    is_known, gaps = column >= least, np.flatnonzero(np.isnan(column))
    column[~is_known] = column[is_known.argmax()] if is_known.any() else 0
    return np.flatnonzero(~is_known), gaps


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
        degrees = np.empty((len(keys[part]), n_variants, len(values)))
        unknown = np.full(degrees.shape[:2], np.nan)
        tabulate(keys[part], values, unknown, degrees, None if moves is None else moves[part])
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
        self.degrees = np.empty((0, len(values)), np.float32)

    def places(self, keys: Sequence[Key]) -> list[int]:
        """Return each condition's row in `degrees`. Earlier answers may no longer hold."""
        if len(self._places) * len(self._values) > MAX_TABULATED_DEGREES:
            self._places = {}
        places = list(map(self._places.get, keys))
        if None in places:
            new = dict.fromkeys(
                key for key, place in zip(keys, places, strict=True) if place is None
            )
            self._add(sorted(new, key=lambda key: key[0]))
            return [self._places[key] for key in keys]
        return places  # type: ignore[return-value]

    def _add(self, keys: list[Key]) -> None:
        start, stop = len(self._places), len(self._places) + len(keys)
        if stop > len(self.degrees):
            # Room that is never written to takes no memory.
            grown = np.empty((2 * stop + 32, len(self._values)), np.float32)
            grown[:start], self.degrees = self.degrees[:start], grown
        means = self._means_of(keys)[:, None]
        for rows in row_chunks(len(self._values)):
            tabulate(keys, self._values[rows], means, self.degrees[start:stop, None, rows])
        self._places.update(zip(keys, range(start, stop), strict=True))
