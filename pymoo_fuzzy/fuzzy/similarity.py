"""Similarity measures between fuzzy or interval-valued sets.

Each takes two sets on one universe, broadcasts over their batches, and gives degrees in
[0, 1]. Sums and means count every point of the universe once, so use an even grid to
approximate a continuous universe.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pymoo_fuzzy.fuzzy.interval_sets import AnySet, Interval, IntervalSet, as_interval_sets, extent
from pymoo_fuzzy.fuzzy.sets import interpolate

# Wu and Mendel's constant: how fast proximity decays with distance, in support lengths.
_DECAY = 4


def mitchell(a: AnySet, b: AnySet, *, n_embedded: int = 10, seed: int = 0) -> np.ndarray:
    """Return Mitchell's similarity: the mean of 1 − mean|a − b| over random embedded sets.

    It is symmetric only up to sampling noise, and a set whose bounds differ is less than
    fully similar to itself.

    Parameters
    ----------
    a, b : FuzzySet or IntervalSet
    n_embedded : int
        How many sets to draw between the bounds of each side. Every pair is compared.
    seed : int
        Fixes the draws. A batch shares them, so a result does not depend on its batch.
    """
    if n_embedded < 1:
        raise ValueError(f"n_embedded must be at least 1; got {n_embedded}.")
    a, b = as_interval_sets(a, b)
    rng = np.random.default_rng(seed)
    uniform = rng.random((2, n_embedded, len(a.universe)))
    # One draw from each equal slice of [0, 1]: still uniform, with far less noise in the mean.
    draws_a, draws_b = rng.permuted(uniform + np.arange(n_embedded)[:, None], axis=1) / n_embedded
    inside_b = _embedded(b, draws_b)
    distances = [
        np.abs(_embedded(a, draw) - inside_b).mean(axis=(-2, -1)) for draw in draws_a[:, None]
    ]
    return 1 - np.mean(distances, axis=0)


def gorzalczany(a: AnySet, b: AnySet) -> Interval:
    """Return Gorzalczany's compatibility of the input `a` with `b`. It is not symmetric.

    For each bound, it divides the height of the intersection by the height of `a`; the two
    ratios, sorted, are the interval. If the lower bound of `a` is empty, the upper ratio
    stands for both. An empty `a` is compatible only with an empty `b`.
    """
    a, b = as_interval_sets(a, b)

    def share(own: np.ndarray, other: np.ndarray, if_empty: ArrayLike) -> np.ndarray:
        return _ratio(np.minimum(own, other).max(axis=-1), own.max(axis=-1), if_empty)

    of_upper = share(a.upper, b.upper, if_empty=~b.upper.any(axis=-1))
    of_lower = share(a.lower, b.lower, if_empty=of_upper)
    return Interval(np.minimum(of_lower, of_upper), np.maximum(of_lower, of_upper))


def bustince(a: AnySet, b: AnySet) -> Interval:
    """Return Bustince's similarity: the lesser of each set's inclusion in the other.

    Only the worst point counts, so it is [0, 0] as soon as a point is fully in one set and
    not at all in the other. A singleton is therefore unlike almost every set.

    With p = 1 − a.lower + b.lower and q = 1 − a.upper + b.upper, the inclusion of `a` in `b` runs
    from the least value of min(1, p, q) to the least value of min(1, max(p, q)).
    """
    a, b = as_interval_sets(a, b)
    lower_gap, upper_gap = a.lower - b.lower, a.upper - b.upper
    least, most = np.minimum(lower_gap, upper_gap), np.maximum(lower_gap, upper_gap)
    # A positive gap counts against the inclusion of a in b, a negative one against the reverse.
    return Interval(
        1 - np.maximum(most, -least).max(axis=-1),
        1 - np.maximum(least, -most).max(axis=-1, initial=0),
    )


def zeng_li(a: AnySet, b: AnySet) -> np.ndarray:
    """Return Zeng and Li's similarity: 1 − the mean absolute difference of the bounds."""
    a, b = as_interval_sets(a, b)
    return 1 - (np.abs(a.lower - b.lower) + np.abs(a.upper - b.upper)).mean(axis=-1) / 2


def jaccard(a: AnySet, b: AnySet) -> np.ndarray:
    """Return the size of the intersection over that of the union, summed over both bounds.

    Two empty sets are equal, and get 1.
    """
    a, b = as_interval_sets(a, b)
    return _ratio(*_overlap(a, b.lower, b.upper), if_zero=1)


def wu_mendel(a: AnySet, b: AnySet) -> np.ndarray:
    """Return Wu and Mendel's vector similarity as one number: shape × proximity.

    `b` is moved by a distance d, so that the centres of the two centroids coincide. Shape is
    the Jaccard similarity of the aligned sets, counting what moves out of the universe.
    Proximity is exp(−4d / s), where s is the length that their supports span together.
    It is symmetric up to the grid's resolution.
    """
    a, b = as_interval_sets(a, b)
    x = a.universe
    shift = a.centroid().midpoint - b.centroid().midpoint
    lower, upper = (interpolate(x, bound, x - shift[..., None]) for bound in (b.lower, b.upper))
    shared, joint = _overlap(a, lower, upper)
    moved_out = np.maximum(_size(b.lower, b.upper) - _size(lower, upper), 0)
    shape = _ratio(shared, joint + moved_out, if_zero=1)

    start_a, end_a = extent(x, a.upper > 0)
    start_b, end_b = extent(x, b.upper > 0)
    span = np.maximum(end_a, end_b + shift) - np.minimum(start_a, start_b + shift)
    lengths_apart = _ratio(np.abs(shift), span, if_zero=np.where(shift == 0, 0, np.inf))
    return shape * np.exp(-_DECAY * lengths_apart)


MEASURES: dict[str, Callable[[AnySet, AnySet], np.ndarray | Interval]] = {
    "mitchell": mitchell,
    "gorzalczany": gorzalczany,
    "bustince": bustince,
    "zeng_li": zeng_li,
    "wu_mendel": wu_mendel,
    "jaccard": jaccard,
}


def _embedded(bounds: IntervalSet, draws: np.ndarray) -> np.ndarray:
    return bounds.lower[..., None, :] + draws * (bounds.upper - bounds.lower)[..., None, :]


def _size(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    return (lower + upper).sum(axis=-1)


def _overlap(a: IntervalSet, lower: np.ndarray, upper: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the sizes of the intersection and the union of `a` with the given bounds."""
    shared = _size(np.minimum(a.lower, lower), np.minimum(a.upper, upper))
    return shared, _size(np.maximum(a.lower, lower), np.maximum(a.upper, upper))


def _ratio(part: np.ndarray, whole: np.ndarray, if_zero: ArrayLike) -> np.ndarray:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), if_zero)[()]
