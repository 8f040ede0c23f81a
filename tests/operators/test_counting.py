"""What an operator scores is counted, whether or not the algorithm passes itself on."""

import numpy as np
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.mopso_cd import MOPSO_CD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.random_search import RandomSearch
from pymoo.optimize import minimize
from pymoo.util.ref_dirs import get_reference_directions

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier
from pymoo_fuzzy.operators import TuningSampling, default_operators
from pymoo_fuzzy.problems import LateralTuningProblem, PittsburghProblem, RuleGenerationProblem

DIRECTIONS = get_reference_directions("das-dennis", 2, n_partitions=19)


def scored_and_counted(problem, algorithm, budget):
    batch, sizes = problem.batch, []
    problem.batch = lambda X: sizes.append(len(X)) or batch(X)
    result = minimize(problem, algorithm, ("n_eval", budget), seed=0)
    return sum(sizes), result.algorithm.evaluator.n_eval


@pytest.mark.parametrize(("kind", "size"), [(ArrayNSGA2, 20), (NSGA2, 20), (MOEAD, DIRECTIONS)])
def test_michigan_steps_spend_the_budget(kind, size, data):
    problem = PittsburghProblem(data, michigan=0.5)
    scored, counted = scored_and_counted(problem, kind(size, **default_operators(problem)), 300)
    assert 300 <= scored == counted < 360


@pytest.mark.parametrize("kind", [ArrayNSGA2, NSGA2, MOPSO_CD, RandomSearch])
def test_tunings_probes_are_counted(kind, loans, data):
    rules = FuzzyRuleClassifier(max_rules=2, tuning=False, random_state=0).fit(*loans)
    problem = LateralTuningProblem(rules.knowledge_base_, data)
    scored, counted = scored_and_counted(problem, kind(10, sampling=TuningSampling()), 60)
    assert scored == counted


def test_the_beam_searchs_rules_are_counted(data):
    problem = RuleGenerationProblem(data)
    result = minimize(problem, ArrayNSGA2(4), ("n_gen", 1), seed=0)
    assert result.algorithm.evaluator.n_eval == 4 + len(np.unique(problem.promising(), axis=0))
