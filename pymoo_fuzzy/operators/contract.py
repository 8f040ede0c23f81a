"""What the operators ask of a problem. Each protocol names a problem that meets it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from pymoo.core.algorithm import Algorithm

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.genes.rule_sets import RuleSets
from pymoo_fuzzy.genes.terms import RuleArrays, TermTable
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.search.growth import Growth
from pymoo_fuzzy.search.vocabulary import Vocabulary


class RuleGenes(NamedTuple):
    """The layout of one rule: a gene for each feature, 0 for "don't care", and then the class.

    Attributes
    ----------
    n_ordered : ndarray of shape (n_var,)
        How many of each gene's values, from 1 up, run from low to high and so can blend.
    max_conditions : int
    propose : function
        From each rule's class and a uniform number to the gene and the value of a condition that
        a mutation may add to it.
    """

    n_ordered: np.ndarray
    max_conditions: int
    propose: Callable[[np.ndarray, np.ndarray], tuple[np.ndarray, np.ndarray]]


class OnRows(Protocol):
    """Any problem that is scored on training rows."""

    n_var: int
    xl: np.ndarray
    xu: np.ndarray
    vtype: type
    rows: TrainingSet

    def score(self, X: np.ndarray, functions: Sequence[Objective]) -> np.ndarray: ...
    def count_evaluations(self, count: int, algorithm: Algorithm | None) -> None: ...


class FindsRule(OnRows, Protocol):
    """As `RuleGenerationProblem`."""

    chromosome: Any
    growth: Growth
    marks: np.ndarray
    suits_scan: bool

    def proposals(self) -> np.ndarray: ...


class Tunes(OnRows, Protocol):
    """As `TuningProblem`."""

    original: KnowledgeBase
    origin: np.ndarray
    price: float


class SelectsRules(OnRows, Protocol):
    """As `RuleSelectionProblem`."""

    n_bits: int
    max_rules: int
    start: list[list[int]]


class EvolvesRuleSet(OnRows, Protocol):
    """As `PittsburghProblem`."""

    conditions: Vocabulary
    condition_shares: np.ndarray
    table: TermTable
    growth: Growth
    start: list[list[int]]
    max_rules: int
    max_conditions: int
    n_class_genes: int
    n_offsets: int

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]: ...
    def encode(self, terms: np.ndarray, further: np.ndarray) -> np.ndarray: ...
    def solution_of(self, rules: Iterable[tuple[Sequence[int], int]]) -> np.ndarray: ...
    def weighed_rules(self, X: np.ndarray) -> RuleArrays: ...
    def batch(self, X: np.ndarray) -> RuleSets: ...
