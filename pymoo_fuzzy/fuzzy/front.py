"""Work out many classifiers on the same rows, with each condition's degrees found once."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy.degree_table import Tabulator
from pymoo_fuzzy.fuzzy.engine import CHUNK_NUMBERS
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

#: From a classifier and its probabilities on some rows to one number for each row.
Reading = Callable[[KnowledgeBase, np.ndarray], np.ndarray]

# How many results are held at once.
_MAX_RESULTS = 2**24


def read_each(
    front: Sequence[KnowledgeBase], values: np.ndarray, reading: Reading, dtype: type = float
) -> Iterator[np.ndarray]:
    """Yield `reading(base, base.probabilities(values))` for each classifier."""
    if len(front) == 1 or any(base.intervals for base in front):
        yield from (reading(base, base.probabilities(values)) for base in front)
        return
    size = max(_MAX_RESULTS // max(len(values), 1), 1)
    for start in range(0, len(front), size):
        yield from _read_together(front[start : start + size], values, reading, dtype)


def predictions(front: Sequence[KnowledgeBase], values: np.ndarray) -> Iterator[np.ndarray]:
    """Yield each classifier's class index for each row."""
    return read_each(front, values, KnowledgeBase.decide, np.int16)


def _read_together(
    front: Sequence[KnowledgeBase], values: np.ndarray, reading: Reading, dtype: type
) -> np.ndarray:
    conditions = [list(zip(b.engine.keys, b.engine.means, strict=True)) for b in front]
    distinct = dict.fromkeys(condition for own in conditions for condition in own)
    places = {condition: place for place, condition in enumerate(distinct)}
    engines = [
        base.engine.reading([places[condition] for condition in own])
        for base, own in zip(front, conditions, strict=True)
    ]
    tabulator = Tabulator([key for key, _ in distinct])
    means = np.array([mean for _, mean in distinct])[:, None]
    results: np.ndarray = np.empty((len(front), len(values)), dtype)

    def fill(rows: slice) -> None:
        degrees = tabulator.degrees(values[rows], means)[:, 0]
        for base, engine, result in zip(front, engines, results, strict=True):
            totals = engine.scores_of(degrees, *base.voting)
            result[rows] = reading(base, base.as_probabilities(totals).T)

    parallel_map(fill, row_chunks(len(values), max(4 * CHUNK_NUMBERS // (len(places) + 1), 512)))
    return results
