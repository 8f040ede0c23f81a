"""Which operators suit which problem."""

from pymoo.core.operator import Operator
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair
from pymoo.operators.sampling.rnd import FloatRandomSampling

from pymoo_fuzzy.operators.sampling import ConditionSampling, RowSampling, TuningSampling
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX, LengthRepair
from pymoo_fuzzy.problems import RuleGenerationProblem, TuningProblem


def default_operators(problem: Problem) -> dict[str, Operator]:
    """Return new instances of our operators, under the names that pymoo's constructors use."""
    if isinstance(problem, RuleGenerationProblem):
        start = ConditionSampling() if problem.marking.log_odds else RowSampling()
        parts = start, FuzzySBX(eta=1), FuzzyPM(eta=1), LengthRepair()
    else:
        start = TuningSampling() if isinstance(problem, TuningProblem) else FloatRandomSampling()
        parts = start, FuzzySBX(), FuzzyPM(), NoRepair()
    return dict(zip(("sampling", "crossover", "mutation", "repair"), parts, strict=True))
