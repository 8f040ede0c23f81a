"""What the rows say of each rule, from which certainty factors follow."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase


class Evidence(NamedTuple):
    """Each class's share of each rule's firing (classes × rules), and each rule's mean firing.

    A rule's share for its own class is its certainty factor `c`; the penalised one is `2c - 1`.
    """

    shares: np.ndarray
    coverage: np.ndarray

    def of(self, rules: Sequence[int] | np.ndarray) -> "Evidence":
        """Return the evidence of some of the rules."""
        return Evidence(self.shares[:, rules], self.coverage[rules])


def gather_evidence(
    knowledge_base: KnowledgeBase, values: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> Evidence:
    """Fire the rules on weighted rows."""
    engine = knowledge_base.engine
    totals, scale = engine.totals(values, y, len(knowledge_base.classes), weights), 1.0
    if engine.logarithmic:
        best = np.nan_to_num(totals.max(axis=0), neginf=0)
        totals, scale = np.exp(totals - best), np.exp(best)
    overall = totals.sum(axis=0)
    return Evidence(totals / np.where(overall > 0, overall, 1), overall * scale / weights.sum())
