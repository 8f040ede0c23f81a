"""What the variation operators ask of a problem whose solution is one rule."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pymoo.core.problem import Problem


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


def rule_genes(problem: Problem) -> RuleGenes | None:
    """Return the problem's `rule_genes`. A plain pymoo problem has none."""
    return getattr(problem, "rule_genes", None)
