"""Objectives of rule search, where a solution is one rule."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule


@dataclass
class Candidates:
    """A population of rules, as an objective of rule search sees it.

    Attributes
    ----------
    accuracy : ndarray
        The marking's score of each rule. Higher is better.
    n_conditions : ndarray
    classes : ndarray
        Each rule's index into `data.classes`.
    data : TrainingSet
        The rows that are searched.
    marks : ndarray, 2 × classes × rows
        What the rules so far leave to explain. See `Marking.marks`.
    learned : KnowledgeBase
        The rules so far, weighed.
    """

    accuracy: np.ndarray
    n_conditions: np.ndarray
    classes: np.ndarray
    data: TrainingSet
    marks: np.ndarray
    learned: KnowledgeBase
    _rules: Callable[[], list[Rule]]

    @property
    def rules(self) -> list[Rule]:
        """The rules themselves."""
        return self._rules()

    @property
    def firing(self) -> np.ndarray:
        """How strongly each rule fires on each row of `data`: rules × rows."""
        return self.data.with_means(self.learned.with_rules(self.rules)).firing(self.data.values)


def inaccuracy(candidates: Candidates) -> np.ndarray:
    """Minus each rule's accuracy, as the marking defines it."""
    return -candidates.accuracy


def length(candidates: Candidates) -> np.ndarray:
    """Each rule's number of conditions."""
    return candidates.n_conditions
