"""What the rules say of rows in which some features take other values."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

# How many encoded values are held at once.
_CHUNK_NUMBERS = 4_000_000


def probabilities_with(
    base: KnowledgeBase, rows: np.ndarray, features: Sequence[int], points: np.ndarray
) -> np.ndarray:
    """Return the probabilities of encoded rows whose `features` are set to each of `points`.

    The result has the shape (n_points × n_rows, n_classes), point by point.
    """
    points, parts = np.reshape(points, (-1, len(features))), []
    size = max(_CHUNK_NUMBERS // rows.size, 1)
    for start in range(0, max(len(points), 1), size):
        chunk = points[start : start + size]
        changed = np.tile(rows, (len(chunk), 1))
        changed[:, features] = chunk.repeat(len(rows), axis=0)
        parts.append(base.probabilities(changed))
    return np.concatenate(parts)


def bends(base: KnowledgeBase, feature: int) -> list[float]:
    """Return, in order, the corners of the conditions on a numeric feature."""
    partition = base.partitions[feature]
    shapes = (c.membership(partition) for c in base.conditions if c.feature == feature)
    return sorted({knot for shape in shapes for knot in shape.knots(partition.peaks)})


def feature_position(base: KnowledgeBase, feature: str | int) -> int:
    """Return the position of a feature, given its name or position."""
    names = base.feature_names
    if not isinstance(feature, str):
        check_integer("A feature's position", feature, 0, len(names) - 1)
        return int(feature)
    if feature not in names:
        nearest = get_close_matches(feature, names, cutoff=0)
        raise ValueError(f"The model has no feature {feature!r}; the nearest are {nearest}.")
    return names.index(feature)
