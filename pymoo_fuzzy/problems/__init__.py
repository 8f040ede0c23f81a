"""The pymoo problems: find one rule or a whole rule base, and shift or widen the labels."""

from pymoo_fuzzy.problems.base import FuzzyProblem
from pymoo_fuzzy.problems.interval_selection import IntervalSelectionProblem
from pymoo_fuzzy.problems.lateral_tuning import LateralTuningProblem
from pymoo_fuzzy.problems.pittsburgh import PittsburghProblem
from pymoo_fuzzy.problems.reasoning_tuning import ReasoningTuningProblem
from pymoo_fuzzy.problems.rule_generation import RuleGenerationProblem
from pymoo_fuzzy.problems.rule_selection import RuleSelectionProblem
from pymoo_fuzzy.problems.tuning import TuningProblem
from pymoo_fuzzy.problems.width_tuning import WidthTuningProblem

__all__ = [
    "FuzzyProblem",
    "IntervalSelectionProblem",
    "LateralTuningProblem",
    "PittsburghProblem",
    "ReasoningTuningProblem",
    "RuleGenerationProblem",
    "RuleSelectionProblem",
    "TuningProblem",
    "WidthTuningProblem",
]
