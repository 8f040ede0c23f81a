import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.evaluator import Evaluator
from pymoo.core.parameters import flatten, get_params, hierarchical, set_params
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.indicators.hv import HV
from pymoo.operators.crossover.nox import NoCrossover
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.rnd import FloatRandomSampling
from pymoo.operators.selection.rnd import RandomSelection
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.archive import MultiObjectiveArchive
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from sklearn.datasets import load_breast_cancer

from pymoo_fuzzy import ArrayNSGA2, TrainingSet
from pymoo_fuzzy._utils.ranking import best_first, rank_and_crowding
from pymoo_fuzzy.operators import FuzzyPM, FuzzySBX, RowSampling, default_operators
from pymoo_fuzzy.problems import RuleGenerationProblem
from tests import gene_problems as problems

ZDT = get_problem("zdt1", n_var=6)


@pytest.mark.parametrize("n_objectives", [2, 3, 4])
def test_ranks_and_crowding_equal_pymoos(n_objectives):
    F = np.random.default_rng(0).random((80, n_objectives))
    rank, crowding = rank_and_crowding(F)
    for level, front in enumerate(NonDominatedSorting().do(F)):
        assert (rank[front] == level).all()
        if len(front) > 2:
            np.testing.assert_allclose(
                crowding[front] / n_objectives, calc_crowding_distance(F[front])
            )


def test_repeats_go_behind_every_front():
    rank, _ = rank_and_crowding(np.array([[1, 1], [1, 2], [1, 1], [2, 2]]))
    assert rank.tolist() == [0, 1, 4, 2]


@pytest.mark.parametrize("n_objectives", [1, 2, 3])
def test_ranks_with_ties_equal_pymoos(n_objectives):
    rng = np.random.default_rng(0)
    F = rng.permutation(np.unique(rng.integers(6, size=(80, n_objectives)), axis=0))
    _, expected = NonDominatedSorting().do(F, return_rank=True)
    np.testing.assert_array_equal(rank_and_crowding(F)[0], expected)


def test_feasible_solutions_come_first_and_repeats_last():
    F = np.array([[0, 0], [5, 5], [1, 1], [5, 5], [6, 6]])
    order, rank, _ = best_first(F, np.array([[2.0], [0], [1], [0], [0]]))
    assert order.tolist() == [1, 4, 2, 0, 3]
    assert rank.tolist() == [0, 1, 2, 3, 4]


def mean_hypervolume(problem, algorithm, generations, corner, seeds=12):
    runs = (
        minimize(problem, algorithm, ("n_gen", generations), seed=seed) for seed in range(seeds)
    )
    return np.mean([HV(np.array(corner))(result.F) for result in runs])


def test_it_reaches_the_front_quality_of_stock_nsga2_on_rules():
    problem = RuleGenerationProblem(TrainingSet.from_table(*load_breast_cancer(return_X_y=True)))
    # From random rules, since the beam search's would leave evolution nothing to find.
    operators = {**default_operators(problem), "sampling": RowSampling()}
    stock, array = NSGA2(40, **operators), ArrayNSGA2(40, sampling=RowSampling())
    ours = mean_hypervolume(problem, array, 20, [0, 4])
    assert ours == pytest.approx(mean_hypervolume(problem, stock, 20, [0, 4]), rel=0.01)
    assert ours > 1.02 * mean_hypervolume(problem, array, 1, [0, 4])


def test_it_reaches_the_front_quality_of_stock_nsga2_with_stock_operators():
    ours = mean_hypervolume(ZDT, ArrayNSGA2(40, crossover=SBX(), mutation=PM()), 60, [1.1, 1.1])
    assert ours == pytest.approx(mean_hypervolume(ZDT, NSGA2(40), 60, [1.1, 1.1]), rel=0.02)


def test_ask_and_tell_equal_minimize():
    expected = minimize(ZDT, ArrayNSGA2(11), ("n_gen", 5), seed=3)
    algorithm = ArrayNSGA2(11).setup(ZDT, termination=("n_gen", 5), seed=3)
    while algorithm.has_next():
        algorithm.tell(infills=algorithm.evaluator.eval(ZDT, algorithm.ask()))
    np.testing.assert_array_equal(algorithm.result().X, expected.X)
    assert algorithm.evaluator.n_eval == expected.algorithm.evaluator.n_eval == 55


def test_history_callbacks_printing_and_terminations_work(capsys):
    seen = []
    options = {"save_history": True, "verbose": True, "callback": lambda a: seen.append(len(a.pop))}
    result = minimize(ZDT, ArrayNSGA2(10), ("n_eval", 40), seed=0, **options)
    assert seen == [10] * 4
    children = result.algorithm.off
    np.testing.assert_array_equal(children.get("F"), ZDT.evaluate(children.get("X")))
    assert [past.n_gen for past in result.history] == [1, 2, 3, 4]
    assert "n_gen" in capsys.readouterr().out
    assert minimize(ZDT, ArrayNSGA2(10, termination=("n_gen", 2))).algorithm.evaluator.n_eval == 20


@pytest.mark.parametrize(("name", "corner"), [("bnh", [140, 55]), ("tnk", [1.2, 1.2])])
def test_it_meets_constraints_as_well_as_stock_nsga2(name, corner):
    problem = get_problem(name)
    ours = ArrayNSGA2(30, FloatRandomSampling(), SBX(), PM())
    result = minimize(problem, ours, ("n_gen", 20), seed=0)
    assert (problem.evaluate(result.X)[1] <= 0).all()
    np.testing.assert_array_equal(result.G, problem.evaluate(result.X)[1])
    expected = mean_hypervolume(problem, NSGA2(30), 20, corner, seeds=4)
    assert mean_hypervolume(problem, ours, 20, corner, seeds=4) > 0.96 * expected


class Ring(Problem):
    """Points on the unit circle, with an output that pymoo does not know."""

    def __init__(self):
        super().__init__(n_var=2, n_obj=2, n_ieq_constr=1, n_eq_constr=1, xl=0, xu=2)

    def _evaluate(self, X, out, **kwargs):
        out.update(F=X, G=0.3 - X[:, 0], H=(X**2).sum(axis=1) - 1, total=X.sum(axis=1))


def test_violations_equal_pymoos_and_extra_outputs_are_kept():
    result = minimize(Ring(), ArrayNSGA2(10), ("n_gen", 3), seed=0)
    fresh = Evaluator().eval(Ring(), Population.new(X=result.pop.get("X")))
    np.testing.assert_allclose(result.algorithm.arrays["CV"], fresh.get("CV"))
    np.testing.assert_allclose(result.pop.get("total"), fresh.get("total"))
    assert (np.diff(fresh.get("CV")[:, 0]) >= 0).all()
    assert result.X is None


def test_an_evaluator_sees_every_solution_and_changes_no_result():
    class Tagging(Evaluator):
        def _eval(self, problem, pop, *args, **kwargs):
            super()._eval(problem, pop, *args, **kwargs)
            pop.set("tag", pop.get("X")[:, 0])

    expected = minimize(get_problem("bnh"), ArrayNSGA2(10), ("n_gen", 4), seed=0)
    tagged = minimize(get_problem("bnh"), ArrayNSGA2(10, evaluator=Tagging()), ("n_gen", 4), seed=0)
    np.testing.assert_array_equal(tagged.X, expected.X)
    np.testing.assert_array_equal(tagged.opt.get("tag"), expected.X[:, 0])
    sizes = []
    watcher = Evaluator(callback=lambda pop: sizes.append(len(pop)))
    minimize(ZDT, ArrayNSGA2(10, n_offsprings=3, evaluator=watcher), ("n_gen", 3), seed=0)
    assert sizes == [10, 3, 3]


@pytest.mark.parametrize("genes", [problems.Bits(), problems.Integers(), problems.Mixed()])
def test_it_finds_the_optimum_of_any_genes(genes):
    result = minimize(genes, ArrayNSGA2(20), ("n_gen", 25), seed=0)
    assert result.F[:, 0].min() == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    "parts",
    [
        {"crossover": NoCrossover()},
        {"selection": RandomSelection()},
        {"survival": RankAndCrowding()},
        {"eliminate_duplicates": True},
        {"archive": MultiObjectiveArchive()},
        {"sampling": np.linspace(0.1, 0.9, 60).reshape(10, 6)},
    ],
    ids=lambda parts: next(iter(parts)),
)
def test_parts_that_need_individuals_get_them(parts):
    first, last = (minimize(ZDT, ArrayNSGA2(10, **parts), ("n_gen", n), seed=0) for n in (1, 15))
    hypervolume = HV(np.array([1.1, 10]))
    assert hypervolume(last.F) > hypervolume(first.F)
    np.testing.assert_array_equal(last.F, ZDT.evaluate(last.X))
    assert "archive" not in parts or len(last.archive) >= len(last.F)


def test_pymoos_tools_find_and_set_eta():
    algorithm = ArrayNSGA2(10, crossover=FuzzySBX(), mutation=FuzzyPM())
    assert {"mating.crossover.eta", "mating.mutation.eta"} <= set(flatten(get_params(algorithm)))
    set_params(algorithm, hierarchical({"mating.crossover.eta": 0.5, "mating.mutation.eta": 2}))
    same = ArrayNSGA2(10, crossover=FuzzySBX(0.5), mutation=FuzzyPM(2))
    changed, expected, default = (
        minimize(ZDT, each, ("n_gen", 5), seed=0).pop.get("X")
        for each in (algorithm, same, ArrayNSGA2(10))
    )
    np.testing.assert_array_equal(changed, expected)
    assert (changed != default).any()


@pytest.mark.parametrize("kind", [ArrayNSGA2, NSGA2])
def test_history_shares_the_data(kind, data):
    problem = RuleGenerationProblem(data)
    history = minimize(problem, kind(10), ("n_gen", 3), save_history=True, seed=0).history
    assert all(past.problem.rows is problem.rows for past in history)
    assert (history[0].pop.get("X") != history[-1].pop.get("X")).any()
