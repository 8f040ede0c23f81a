import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.indicators.hv import HV
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting
from sklearn.datasets import load_breast_cancer

from pymoo_fuzzy import ArrayNSGA2, TrainingSet
from pymoo_fuzzy.nsga2 import rank_and_crowding
from pymoo_fuzzy.operators import default_operators
from pymoo_fuzzy.problems import RuleGenerationProblem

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


def mean_hypervolume(problem, algorithm, generations, corner):
    runs = (minimize(problem, algorithm, ("n_gen", generations), seed=seed) for seed in range(12))
    return np.mean([HV(np.array(corner))(result.F) for result in runs])


def test_it_reaches_the_front_quality_of_stock_nsga2_on_rules():
    problem = RuleGenerationProblem(TrainingSet.from_table(*load_breast_cancer(return_X_y=True)))
    stock = NSGA2(40, **default_operators(problem))
    ours = mean_hypervolume(problem, ArrayNSGA2(40), 20, [0, 4])
    assert ours == pytest.approx(mean_hypervolume(problem, stock, 20, [0, 4]), rel=0.01)
    assert ours > 1.02 * mean_hypervolume(problem, ArrayNSGA2(40), 1, [0, 4])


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
    assert [past.n_gen for past in result.history] == [1, 2, 3, 4]
    assert "n_gen" in capsys.readouterr().out
    assert minimize(ZDT, ArrayNSGA2(10, termination=("n_gen", 2))).algorithm.evaluator.n_eval == 20


def test_what_it_cannot_honour_is_refused():
    with pytest.raises(TypeError, match="survival"):
        ArrayNSGA2(survival=object())
