"""Each condition's mean degree, which stands in for a gap or an unknown category."""

import numpy as np

from pymoo_fuzzy.fuzzy.engine import Engine
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.memberships import Membership
from pymoo_fuzzy.fuzzy.rules import Rule


def mean_degrees(
    knowledge_base: KnowledgeBase,
    values: np.ndarray,
    counts: np.ndarray,
    moves: np.ndarray | None = None,
) -> np.ndarray:
    """Return means over the rows whose value is known, of shape (n_variants, n_conditions).

    They have three digits, so that what is printed is what is used. `moves` are as in
    `KnowledgeBase.moved_probabilities`.
    """
    partitions, conditions = knowledge_base.partitions, knowledge_base.conditions
    singles = [Rule((condition,), 0) for condition in conditions]
    engine = Engine(partitions, singles, "minimum", knowledge_base.curves, means={})
    shapes = None if moves is None else engine.terms.varied(moves)
    sums = engine.totals(values, np.zeros(len(counts), np.int64), 1, counts, shapes)[:, 0]
    total = counts.sum()
    known = {
        feature: total - counts @ partitions[feature].unknown(values[:, feature])
        for feature in {condition.feature for condition in conditions}
    }
    sizes = np.array([total if c.asks_if_missing else known[c.feature] for c in conditions])
    return _three_digits(sums / np.maximum(sizes, 1e-9))


def mean_degree(values: np.ndarray, counts: np.ndarray, key: tuple[int, Membership]) -> float:
    """Return one of those means, for a feature and a shape."""
    degrees = key[1].degrees(values[:, key[0]])
    known = counts * ~np.isnan(degrees)
    return float(_three_digits(np.nan_to_num(degrees) @ known / max(known.sum(), 1e-9)))


def _three_digits(means: np.ndarray) -> np.ndarray:
    means = np.minimum(means, 1)
    scale = 10.0 ** (2 - np.floor(np.log10(np.maximum(means, 1e-12))))
    return np.rint(means * scale) / scale
