"""Named benchmark problems with fixed scales, reference fronts and held-out rows."""

from pymoo_fuzzy.suite.catalogue import PROBLEMS
from pymoo_fuzzy.suite.planted import make_planted
from pymoo_fuzzy.suite.problem import SuiteProblem, get_problem

__all__ = ["PROBLEMS", "SuiteProblem", "get_problem", "make_planted"]
