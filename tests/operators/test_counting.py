"""What an operator scores is counted, whether or not the algorithm passes itself on."""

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
    problem = PittsburghProblem(data, michigan=0.5, informed=False)
    scored, counted = scored_and_counted(problem, kind(size, **default_operators(problem)), 300)
    assert 300 <= scored == counted < 360


@pytest.mark.parametrize("kind", [ArrayNSGA2, NSGA2, MOPSO_CD, RandomSearch])
def test_tunings_probes_are_counted(kind, loans, data):
    rules = FuzzyRuleClassifier(max_rules=2, tuning=False, random_state=0).fit(*loans)
    problem = LateralTuningProblem(rules.knowledge_base_, data)
    scored, counted = scored_and_counted(problem, kind(10, sampling=TuningSampling()), 60)
    assert scored == counted


@pytest.mark.parametrize(("kind", "size"), [(ArrayNSGA2, 20), (NSGA2, 20), (MOEAD, DIRECTIONS)])
def test_growth_and_informed_mutation_count_each_fit_of_weights(kind, size, data):
    problem, sizes = PittsburghProblem(data, michigan=0.5), []
    fit = problem.table.with_log_odds
    problem.table.with_log_odds = lambda terms, *args: sizes.append(len(terms)) or fit(terms, *args)
    result = minimize(problem, kind(size, **default_operators(problem)), ("n_eval", 300), seed=0)
    assert 300 <= sum(sizes) + len(problem.growth.stages) == result.algorithm.evaluator.n_eval < 380


@pytest.mark.parametrize("scan", [False, True])
def test_each_rule_that_is_scored_is_counted(scan, data):
    problem, sizes = RuleGenerationProblem(data, scan=scan), []
    evaluate = problem._evaluate
    problem._evaluate = lambda X, *args, **kw: sizes.append(len(X)) or evaluate(X, *args, **kw)
    result = minimize(problem, ArrayNSGA2(8), ("n_gen", 3), seed=0)
    assert result.algorithm.evaluator.n_eval == sum(sizes) > 8
