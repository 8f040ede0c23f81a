"""The operators of the Pittsburgh problem and of rule selection."""

import numpy as np
import pytest
from pymoo.core.population import Population

from pymoo_fuzzy import Miner
from pymoo_fuzzy.operators import (
    RuleSetCrossover,
    RuleSetMutation,
    RuleSetSampling,
    SelectionMutation,
    SelectionRepair,
    SelectionSampling,
)
from pymoo_fuzzy.problems import PittsburghProblem, RuleSelectionProblem


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def rule_sets(problem, population):
    terms, _ = problem.decode(population.get("X"))
    return [{tuple(rule) for rule in rules.tolist() if rule[0] >= 0} for rules in terms]


def test_first_sets_have_every_size_and_begin_with_the_start(data, rng):
    start = data.knowledge_base(
        ["IF debt is High AND job is temp THEN bad", "IF age is Low THEN bad"]
    )
    problem = PittsburghProblem(data, max_rules=4, start=start)
    sets = rule_sets(problem, RuleSetSampling().do(problem, 60, random_state=rng))
    assert set(map(len, sets)) == {0, 1, 2, 3, 4}
    first = {tuple(problem.conditions[term] for term in rule if term >= 0) for rule in sets[0]}
    assert first == {rule.conditions for rule in start.rules}


def test_crossover_deals_out_the_parents_rules(data, rng):
    problem = PittsburghProblem(data)
    parents = RuleSetSampling().do(problem, 40, random_state=rng)
    pairs = np.arange(40).reshape(20, 2)
    children = RuleSetCrossover(prob=1).do(problem, parents, pairs, random_state=rng)
    before, after = rule_sets(problem, parents), rule_sets(problem, children)
    for (a, b), one, other in zip(pairs, after[:20], after[20:], strict=True):
        assert one | other <= before[a] | before[b]
        assert one | other == before[a] | before[b] or max(len(one), len(other)) >= 9
    assert sum(child not in before for child in after) > 30


@pytest.mark.parametrize(("michigan", "most_new_rules"), [(0, 1), (1, 3)])
def test_mutation_changes_one_rule_and_the_michigan_step_a_fifth(
    data, rng, michigan, most_new_rules
):
    problem = PittsburghProblem(data)
    population = RuleSetSampling().do(problem, 100, random_state=rng)
    before = rule_sets(problem, population)
    after = rule_sets(problem, RuleSetMutation(michigan).do(problem, population, random_state=rng))
    assert max(len(new - old) for old, new in zip(before, after, strict=True)) == most_new_rules
    assert sum(new != old for old, new in zip(before, after, strict=True)) > 70


def test_selection_switches_off_more_often_than_on_and_stays_within_bounds(data, rng):
    problem = RuleSelectionProblem(Miner().mine(data), data, max_rules=8, shifts=True)
    population = SelectionSampling().do(problem, 2_000, random_state=rng)
    before = population.get("X")[:, : problem.n_bits] == 1
    assert set(before.sum(axis=1)) == set(range(1, 9))
    X = SelectionMutation().do(problem, population, random_state=rng).get("X")
    after = X[:, : problem.n_bits] == 1
    assert (~after[before]).mean() == pytest.approx(0.1, rel=0.15)
    assert after[~before].mean() == pytest.approx(1 / problem.n_bits, rel=0.15)
    assert np.abs(X[:, problem.n_bits :]).max() == 0.5
    repaired = SelectionRepair().do(problem, Population.new(X=X), random_state=rng).get("X")
    kept = repaired[:, : problem.n_bits] == 1
    assert after.sum(axis=1).max() > 8
    assert (kept <= after).all()
    np.testing.assert_array_equal(kept.sum(axis=1), np.minimum(after.sum(axis=1), 8))
