"""Which operators suit which problem."""

from typing import NamedTuple

from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair, Repair
from pymoo.core.sampling import Sampling
from pymoo.operators.sampling.rnd import FloatRandomSampling

from pymoo_fuzzy.operators.sampling import ConditionSampling, RowSampling, TuningSampling
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX, LengthRepair
from pymoo_fuzzy.problems import RuleGenerationProblem, TuningProblem


class Operators(NamedTuple):
    """The operators of a genetic algorithm, under the names that pymoo's constructors use."""

    sampling: Sampling
    crossover: Crossover
    mutation: Mutation
    repair: Repair


def default_operators(problem: Problem) -> Operators:
    """Return new instances of our operators for a problem."""
    if isinstance(problem, RuleGenerationProblem):
        sampling = ConditionSampling() if problem.marking.log_odds else RowSampling()
        return Operators(sampling, FuzzySBX(eta=1), FuzzyPM(eta=1), LengthRepair())
    start = TuningSampling() if isinstance(problem, TuningProblem) else FloatRandomSampling()
    return Operators(start, FuzzySBX(), FuzzyPM(), NoRepair())
