"""Conditions × rows: the degrees that every search reads."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from pymoo_fuzzy.fuzzy import _firing_kernels as kernels
from pymoo_fuzzy.fuzzy.memberships import Membership
from pymoo_fuzzy.limits import MAX_TABULATED_DEGREES

#: A feature, and the shape of a condition on it.
Key = tuple[int, Membership]


class DegreeTable:
    """The degrees of some rows in each condition that has been asked for, in single precision.

    Parameters
    ----------
    values : ndarray of shape (n_samples, n_features)
    mean_of : function
        Gives the degree that an unknown value takes.
    """

    def __init__(self, values: np.ndarray, mean_of: Callable[[Key], float]) -> None:
        self._values, self._mean_of = values, mean_of
        self._places: dict[Key, int] = {}
        self.degrees = np.empty((0, len(values)), np.float32)

    def places(self, keys: Sequence[Key]) -> list[int]:
        """Return each condition's row in `degrees`. Earlier answers may no longer hold."""
        if self.degrees.size > MAX_TABULATED_DEGREES:
            self._places, self.degrees = {}, self.degrees[:0].copy()
        return [self._place(key) for key in keys]

    def firing(self, antecedents: Iterable[Sequence[Key]], t_norm: str) -> np.ndarray:
        """Return rules × rows."""
        antecedents = list(antecedents)
        lengths = np.array([len(keys) for keys in antecedents], np.int64)
        rules = np.full((len(lengths), lengths.max(initial=1)), -1)
        places = self.places([key for keys in antecedents for key in keys])
        rules[np.arange(rules.shape[1]) < lengths[:, None]] = places
        return fire(self.degrees, rules, t_norm)

    def _place(self, key: Key) -> int:
        if (place := self._places.get(key)) is None:
            place, (feature, membership) = len(self._places), key
            if place == len(self.degrees):
                grown = np.empty((2 * place + 8, len(self._values)), np.float32)
                grown[:place], self.degrees = self.degrees, grown
            row = self.degrees[place]
            row[:] = membership.degrees(self._values[:, feature])
            if (is_unknown := np.isnan(row)).any():
                row[is_unknown] = self._mean_of(key)
            self._places[key] = place
        return place


def fire(degrees: np.ndarray, rules: np.ndarray, t_norm: str) -> np.ndarray:
    """Return rules × rows, for rules that are rows of indices into `degrees`, padded with -1."""
    firing = np.ones((len(rules), degrees.shape[1]), np.float32)
    kernels.fire(degrees, rules, kernels.T_NORMS[t_norm], firing)
    return firing
