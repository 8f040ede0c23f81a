import copy
import pickle

import moocore
import numpy as np
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.util.ref_dirs import get_reference_directions

from pymoo_fuzzy.suite import PROBLEMS, get_problem

# The size and the hypervolume of the front; then the mean objectives and constraints of some
# solutions, and their mean held-out objectives. These are published, so they must never change.
PINNED = {
    "wine_bits": (14, 0.989671, 0.283158, 1.155263, 0.331008, 1.155263),
    "planted_bits": (169, 0.880741, 0.311240, 0.568229, 0.886364, 0.211585, 0.602976, 0.886364),
    "digits_bits": (94, 1.106374, 0.228527, 0.924286, 0.293092, 0.924286),
    "diabetes_bits": (27, 0.976797, 0.636986, 0.245238, 0.238148, 0.671476, 0.221154),
    "diabetes_rules": (27, 0.875892, 0.911905, 0.710976, 0.912971, 0.750844),
    "planted_rules": (23, 0.885097, 1.048276, 0.540909, 1.180757, 0.540909),
    "cancer_rules": (38, 1.234834, 2.975000, 0.175439, 1.480000, 3.194542, 0.174296, 1.480000),
    "digits_rules": (
        1000,
        1.428610,
        0.607051,
        0.360776,
        0.613690,
        0.678049,
        0.567568,
        0.622381,
        0.370455,
        0.646111,
        0.687755,
        0.567568,
    ),
    "cancer_reals": (1000, 0.857614, 1.983674, 1.027573, 3.000553, 1.027573),
    "digits_reals": (
        45,
        1.014929,
        0.787500,
        1.090000,
        1.583333,
        0.062353,
        0.800000,
        1.544340,
        1.527485,
    ),
    "diabetes_mixed": (
        1000,
        1.273874,
        0.460674,
        0.186029,
        0.750223,
        1.326087,
        0.490632,
        0.217506,
        0.636266,
        1.326087,
    ),
    "planted_mixed": (42, 0.954247, 1.175260, 0.677551, 0.046591, -0.009722, 1.667755, 0.677551),
}

each_problem = pytest.mark.parametrize("name", PROBLEMS)


def some_solutions(problem, count=20):
    return np.random.RandomState(0).uniform(problem.xl, problem.xu, (count, problem.n_var))


def objectives(problem, X):
    return problem.evaluate(X, return_values_of=["F"])


def published_values(problem):
    front, X = problem.pareto_front(), some_solutions(problem)
    F, G = problem.evaluate(X, return_values_of=["F", "G"])
    means = np.hstack([F, G, problem.held_out(X)]).mean(axis=0)
    return [len(front), moocore.hypervolume(front, ref=np.full(problem.n_obj, 1.1)), *means]


@each_problem
def test_a_published_problem_never_changes(name):
    np.testing.assert_allclose(published_values(get_problem(name)), PINNED[name], atol=1e-6, rtol=0)


@each_problem
def test_the_stored_solutions_score_the_front(name):
    problem = get_problem(name)
    F, G = problem.evaluate(problem.pareto_set(), return_values_of=["F", "G"])
    np.testing.assert_allclose(F, problem.pareto_front(), atol=1e-7)
    assert (G <= 0).all()
    assert moocore.is_nondominated(F).all()
    np.testing.assert_allclose(F.min(axis=0), problem.ideal_point(), atol=1e-7)
    np.testing.assert_allclose(F.max(axis=0), problem.nadir_point(), atol=1e-7)
    worst = problem.held_out(problem.pareto_set()).max(axis=0)
    np.testing.assert_allclose(worst.clip(1), problem.held_out_nadir, atol=1e-7)


@each_problem
def test_each_objective_conflicts_with_another(name):
    correlations = np.corrcoef(get_problem(name).pareto_front().T)
    assert correlations.min(axis=1).max() < -0.1
    assert np.triu(correlations, 1).max() < 0.8


@each_problem
def test_a_score_does_not_depend_on_the_batch(name):
    problem = get_problem(name)
    X = some_solutions(problem, 140)
    np.testing.assert_array_equal(objectives(problem, X), [objectives(problem, x) for x in X])


@each_problem
def test_a_copy_is_small_and_scores_alike(name):
    problem = get_problem(name)
    pickled, X = pickle.dumps(problem), some_solutions(problem)
    assert len(pickled) < 4000
    for other in pickle.loads(pickled), copy.deepcopy(problem):
        assert other.name() == name
        np.testing.assert_array_equal(objectives(other, X), objectives(problem, X))


@each_problem
def test_nsga2_improves_with_the_problems_operators_and_stays_behind_the_front(name):
    problem = get_problem(name)
    front, algorithm = problem.pareto_front(), NSGA2(40, **problem.operators())
    populations = (minimize(problem, algorithm, ("n_gen", n), seed=0).pop for n in (1, 25))
    first, found = (np.where(pop.get("CV") > 0, 100, pop.get("F")) for pop in populations)
    assert moocore.igd_plus(found, front) < moocore.igd_plus(first, front)
    if problem.is_exact:
        assert (front[:, None] <= found + 1e-9).all(axis=2).any(axis=0).all()


@pytest.mark.parametrize("name", ["wine_bits", "planted_rules", "cancer_reals", "diabetes_mixed"])
def test_moead_runs_on_each_kind_of_gene(name):
    problem = get_problem(name)
    directions = get_reference_directions("das-dennis", problem.n_obj, n_partitions=4)
    algorithm = MOEAD(directions, n_neighbors=4, **problem.operators())
    result = minimize(problem, algorithm, ("n_gen", 3), seed=0)
    np.testing.assert_array_equal(objectives(problem, result.X), result.F)


def test_genes_beyond_the_bounds_are_clipped():
    problem = get_problem("planted_rules")
    np.testing.assert_array_equal(*objectives(problem, np.array([problem.xu, problem.xu + 1e9])))


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="wine_bits"):
        get_problem("wine")
    with pytest.raises(ValueError, match="60 genes"):
        get_problem("wine_bits").held_out(np.zeros((2, 5)))
    with pytest.raises(ValueError, match="NaN"):
        get_problem("wine_bits").evaluate(np.full(60, np.nan))
