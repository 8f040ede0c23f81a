"""How far, and which way, a what-if may move a feature."""

from math import inf, isnan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.fuzzy.partitions import Partition

_DIRECTIONS = {"up": 1, "down": -1}


class Limit(NamedTuple):
    """The range of a feature's new encoded values, and their direction: 1, -1, or 0 for either."""

    low: float = -inf
    high: float = inf
    direction: int = 0

    def allows(self, values: np.ndarray, start: float) -> np.ndarray:
        """Return which values may replace `start`. From a NaN there is no up or down."""
        is_inside = (self.low <= values) & (values <= self.high)
        return is_inside & (self.direction * (values - start) >= 0) if self.direction else is_inside


def checked_limit(partition: Partition, given: Any) -> Limit:
    """Return the limit that the user wrote as "up", "down" or (low, high)."""
    name = f"The limit of {partition.name!r}"
    if not partition.ordered:
        raise ValueError(f"{name} needs an order, but its categories have none. Put it in fixed.")
    if isinstance(given, str) and given in _DIRECTIONS:
        return Limit(direction=_DIRECTIONS[given])
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise ValueError(f"{name} must be 'up', 'down' or (low, high); got {given!r}.")

    def encoded(end: Any, open_end: float) -> float:
        if end is None:
            return open_end
        if not partition.numeric and category_text(end) in partition.labels:
            return partition.labels.index(category_text(end))
        if partition.numeric and isinstance(end, Real) and not isnan(end):
            return float(end)
        kind = "a number" if partition.numeric else f"one of {list(partition.labels)}"
        raise ValueError(f"{name} needs {kind} or None at each end; got {end!r}.")

    limit = Limit(encoded(given[0], -inf), encoded(given[1], inf))
    if limit.low > limit.high:
        raise ValueError(f"{name} must run from low to high; got {given!r}.")
    return limit
