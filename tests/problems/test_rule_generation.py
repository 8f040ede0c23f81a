import numpy as np
import pandas as pd
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.callback import CallbackCollection
from pymoo.optimize import minimize

from pymoo_fuzzy import ArrayNSGA2, TrainingSet
from pymoo_fuzzy.callbacks import MarkingCallback
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.objectives import inaccuracy
from pymoo_fuzzy.problems import RuleGenerationProblem
from tests import reference, tables

START = ["IF debt is at least High THEN bad"]


def population(problem, size=60):
    return np.random.default_rng(0).uniform(-3, problem.xu + 1, (size, problem.n_var))


def plain_firing(base, rules, data):
    return reference.firing(data.with_means(base.with_rules(rules)), data.values)


@pytest.mark.parametrize("t_norm", ["product", "minimum", "lukasiewicz"])
def test_gain_equals_the_formula(t_norm):
    data = TrainingSet.from_table(*tables.loans(2500))
    problem = RuleGenerationProblem(data, SoftMarking(ridge=1), t_norm=t_norm, rules=START)
    X, vocabulary = population(problem), problem.chromosome.conditions
    X[:, :-1] *= np.random.default_rng(1).random(X[:, :-1].shape) < 0.4
    rules = [problem.rule(x) for x in X]
    earlier = np.vstack([np.ones(2500), reference.firing(problem.learned, data.values)])
    expected = []
    for rule, f in zip(rules, plain_firing(problem.learned, rules, data), strict=True):
        (g, h), is_own = problem.marks[:, rule.consequent], data.y == rule.consequent
        weights = problem.learned.weights * (1 if rule.consequent == 0 else -1)
        g = reference.gradient_after_refit(g, h, earlier[1:], weights, 1)
        shared = earlier @ (h * f)
        explained = shared @ np.linalg.solve(earlier * h @ earlier.T + np.diag([0, 1]), shared)
        gain = (g @ f) * abs(g @ f) / (h @ f**2 - explained + 1)
        gain -= vocabulary.costs[list(vocabulary.terms_of(rule))].sum()
        # A lift below 1 earns nothing.
        if (data.counts * f) @ (is_own - np.average(is_own, weights=data.counts)) <= 0:
            gain = min(gain, 0)
        expected.append([-gain, len(rule.conditions)])
    assert min(expected)[0] < -20
    np.testing.assert_allclose(problem.evaluate(X), expected, rtol=3e-3, atol=0.01)


def test_hard_accuracy_equals_the_formula(data):
    problem = RuleGenerationProblem(data, HardMarking(remainder=0), ranges=False, rules=START)
    X = population(problem)
    rules = [problem.rule(x) for x in X]
    marked = (reference.firing(problem.learned, data.values)[0] > 0.2) & (data.y == 0)
    weights = data.counts / data.class_sizes[data.y]
    expected = []
    for rule, f in zip(rules, plain_firing(problem.learned, rules, data), strict=True):
        own = data.y == rule.consequent
        p, n = (weights * f)[own & ~marked].sum(), (weights * f)[~own].sum()
        expected.append((p - n) / (p + n + 0.05))
    np.testing.assert_allclose(-problem.evaluate(X)[:, 0], expected, atol=1e-5)


@pytest.mark.parametrize("gene", [np.nan, np.inf, -np.inf, 1e300, -7, 0, 0.5, 2.7])
def test_any_vector_is_a_valid_rule(data, gene):
    problem = RuleGenerationProblem(data, max_conditions=2)
    x = np.full(problem.n_var, gene)
    assert 1 <= len(problem.rule(x).conditions) <= 2
    assert np.isfinite(problem.evaluate(x)).all()
    assert np.isfinite(problem.knowledge_base(x).scores(data.values)).all()


def test_a_solution_of_the_wrong_length_is_refused(data):
    with pytest.raises(ValueError, match="genes"):
        RuleGenerationProblem(data).rule(np.ones(2))


def test_a_constant_feature_has_no_gene(data):
    assert RuleGenerationProblem(data).n_var == len(data.partitions) - 1 + 1


def test_a_rule_that_was_added_is_worth_nothing_again(data):
    problem = RuleGenerationProblem(data)
    x = minimize(problem, ArrayNSGA2(), ("n_gen", 3), seed=0).X[:1]
    assert np.isfinite(problem.merit(x))
    problem.add(problem.rule(x))
    assert problem.merit(x) == -np.inf


@pytest.mark.parametrize("algorithm", [ArrayNSGA2(), NSGA2(pop_size=30)])
def test_a_bare_script_learns_rules_and_finds_a_planted_one(algorithm):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice(["p", "q", "r"], 400) for name in "abc"})
    problem = RuleGenerationProblem(TrainingSet.from_table(X, (X.a == "p") & (X.c == "r")))
    marker = MarkingCallback()
    minimize(problem, algorithm, ("n_gen", 15), callback=CallbackCollection(marker), seed=0)
    assert str(problem.learned).startswith("R1: IF a is p AND c is r THEN class is True")
    assert marker.runs[0].rules[marker.runs[0].chosen][:2] == problem.learned.rules[0][:2]


def test_an_objective_sees_the_firing_and_a_bad_one_is_named(data):
    problem = RuleGenerationProblem(data, objectives=[inaccuracy, lambda c: c.firing.sum(axis=1)])
    X = population(problem, 5)
    expected = reference.firing(data.knowledge_base(map(problem.rule, X)), data.values).sum(axis=1)
    np.testing.assert_allclose(problem.evaluate(X)[:, 1], expected)

    def broken(candidates):
        return 1.0

    with pytest.raises(ValueError, match="broken must give one finite number"):
        RuleGenerationProblem(data, objectives=[inaccuracy, broken]).evaluate(X)
