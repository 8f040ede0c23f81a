"""The pymoo problems: find one rule, shift the labels, widen the labels."""

from pymoo_fuzzy.problems.base import FuzzyProblem
from pymoo_fuzzy.problems.rule_generation import RuleGenerationProblem
from pymoo_fuzzy.problems.tuning import LateralTuningProblem, TuningProblem, WidthTuningProblem

__all__ = [
    "FuzzyProblem",
    "LateralTuningProblem",
    "RuleGenerationProblem",
    "TuningProblem",
    "WidthTuningProblem",
]
