import numpy as np
import pytest
from pymoo.core.population import Population
from pymoo.problems import get_problem

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.operators import FuzzyPM, FuzzySBX, LengthRepair
from pymoo_fuzzy.operators._kernels import polynomial_step, spread_factor
from pymoo_fuzzy.problems import RuleGenerationProblem


@pytest.mark.parametrize(("u", "beta"), [(0.2, 0.6325), (0.3, 0.7746), (0.7, 1.2910)])
def test_spread_factor_has_the_thesis_values(u, beta):
    assert spread_factor(u, 1.0) == pytest.approx(beta, abs=1e-4)


@pytest.mark.parametrize("u", [0.0, 0.1, 0.49, 0.5, 0.8, 0.999])
def test_polynomial_step_equals_debs_formula(u):
    if u < 0.5:
        delta = (2 * u + (1 - 2 * u) * (1 - 0.3) ** 3) ** (1 / 3) - 1
    else:
        delta = 1 - (2 * (1 - u) + 2 * (u - 0.5) * (1 - 0.7) ** 3) ** (1 / 3)
    assert polynomial_step(5.0, 2.0, 12.0, u, 2.0) == pytest.approx(5 + 10 * delta)


def apply(operator, problem, X):
    pop, rng = Population.new(X=np.array(X, float)), np.random.default_rng(0)
    parents = [np.tile([0, 1], (300, 1))] if isinstance(operator, FuzzySBX) else []
    return operator.do(problem, pop, *parents, random_state=rng).get("X")


def test_labels_blend_but_dont_care_and_categories_swap(loans):
    # The genes are income, debt, job, owner, age and the class.
    parents = [[3, 0, 9, 0, 0, 0], [8, 6, 12, 0, 0, 1]]
    problem = RuleGenerationProblem(TrainingSet.from_table(*loans, labels=5))
    children = apply(FuzzySBX(eta=1), problem, parents)
    # Five peaks give ten falling ramps, some bands and ten rising ramps.
    assert {4, 5, 6, 7} <= set(children[:, 0]) <= set(range(1, problem.chromosome.n_ordered[0] + 1))
    assert [set(column) for column in children.T[1:]] == [{0, 6}, {9, 12}, {0}, {0}, {0, 1}]
    assert len(np.unique(children[:, 1:], axis=0)) == 8


def test_real_children_keep_their_parents_mean_and_the_bounds():
    problem = get_problem("zdt1", n_var=2)
    children = apply(FuzzySBX(eta=2), problem, [[0.45, 0.0], [0.55, 0.9]])
    assert np.median(children[:300, 0] + children[300:, 0]) == pytest.approx(1)
    assert len(set(children[:, 0])) > 100
    assert children.min() == 0
    assert children.max() == 1


def test_a_rule_mutates_in_one_gene_and_stays_valid(data):
    problem, parent = RuleGenerationProblem(data), np.array([4, 0, 2, 0, 0, 0])
    children = apply(FuzzyPM(), problem, [parent] * 800)
    assert (children != parent).sum(axis=1).max() == 1
    assert (children != parent).any(axis=0)[[0, 1, 2, 5]].all()
    assert ((children >= 0) & (children <= problem.xu) & (children % 1 == 0)).all()
    assert {0, 3, 5} <= set(children[:, 0])


def test_one_real_gene_mutates_on_average():
    children = apply(FuzzyPM(), get_problem("zdt1", n_var=10), np.full((1000, 10), 0.5))
    assert (children != 0.5).sum(axis=1).mean() == pytest.approx(1, abs=0.1)
    assert children.mean() == pytest.approx(0.5, abs=0.002)


def test_repair_drops_conditions_evenly(data):
    repaired = apply(LengthRepair(), RuleGenerationProblem(data), np.ones((1000, 6)))
    assert (repaired[:, :-1].sum(axis=1) == 3).all()
    np.testing.assert_allclose(repaired.mean(axis=0), [0.6] * 5 + [1], atol=0.05)
