"""What the user set is what runs, whichever of pymoo's algorithms it is."""

import numpy as np
import pytest
from pymoo.algorithms.moo.cmopso import CMOPSO
from pymoo.algorithms.moo.gde3 import GDE3, GDE32NN
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.moo.unsga3 import UNSGA3
from pymoo.algorithms.soo.nonconvex.cmaes import CMAES
from pymoo.algorithms.soo.nonconvex.de import DE
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.algorithms.soo.nonconvex.random_search import RandomSearch
from pymoo.core.termination import Termination
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.lhs import LHS
from pymoo.operators.survival.rank_and_crowding import RankAndCrowding
from pymoo.problems import get_problem
from pymoo.termination.default import DefaultMultiObjectiveTermination
from pymoo.util.ref_dirs import get_reference_directions
from sklearn.base import clone

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, Search, Tuning
from pymoo_fuzzy.callbacks import ChoiceCallback
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.objectives import inaccuracy, length, log_loss
from pymoo_fuzzy.operators import FuzzyPM, FuzzySBX, default_operators
from pymoo_fuzzy.problems import RuleGenerationProblem
from tests.gene_problems import Bits, Integers, Mixed

DIRECTIONS = get_reference_directions("das-dennis", 2, n_partitions=11)
SINGLE_OBJECTIVE = [kind(pop_size=12) for kind in (GA, DE, CMAES, PSO)]


def each(algorithms):
    return pytest.mark.parametrize("algorithm", algorithms, ids=lambda a: type(a).__name__)


def solve(problem, algorithm, n_gen=4, **settings):
    """Return the run, and the copy of the algorithm that made it."""
    ran, chooser = [], ChoiceCallback()
    Solver(algorithm=algorithm, callback=ran.append, n_gen=n_gen, **settings).solve(
        problem, chooser, seed=0
    )
    return chooser.runs[0], ran[0]


@each(SINGLE_OBJECTIVE)
def test_one_objective_is_searched_and_tuned_from_the_seed_alone(algorithm, loans):
    model = FuzzyRuleClassifier(
        max_rules=3,
        algorithm=algorithm,
        termination=("n_gen", 5),
        search=Search(objectives=[inaccuracy]),
        tuning=Tuning(algorithm, ("n_gen", 4), objectives=[log_loss]),
        random_state=0,
    )
    before = repr(np.random.get_state())  # noqa: NPY002
    first, second = (clone(model).fit(*loans) for _ in "ab")
    assert repr(np.random.get_state()) == before  # noqa: NPY002
    assert first.knowledge_base_ == second.knowledge_base_
    assert {run.algorithm for run in first.runs_} == {type(algorithm).__name__}
    assert (first.runs_[0].objectives, first.runs_[-1].objectives) == (
        ("inaccuracy",),
        ("log_loss",),
    )
    assert first.score(*loans) > 0.7


@each(SINGLE_OBJECTIVE)
def test_a_single_objective_run_has_our_budget_and_reports_an_impossible_constraint(
    algorithm, data
):
    problem = RuleGenerationProblem(data, objectives=[inaccuracy], constraints=[length])
    run, _ = solve(problem, algorithm)
    assert run.chosen is None
    np.testing.assert_array_equal(run.F, problem.evaluate(run.X)[0])
    assert len(solve(get_problem("sphere"), algorithm)[0].convergence) == 4


@each([NSGA3(DIRECTIONS), UNSGA3(DIRECTIONS), CMOPSO(pop_size=12, elite_size=3)])
def test_ties_and_archives_follow_the_seed(algorithm, data):
    tied = RuleGenerationProblem(data, constraints=[lambda batch: np.ones(len(batch.classes))])
    for problem in (tied, get_problem("zdt1", n_var=2)):
        first, second = (solve(problem, algorithm, n_gen=8)[1].pop.get("X") for _ in "ab")
        np.testing.assert_array_equal(first, second)


@each([GDE32NN(pop_size=30), NSGA2(30, survival=RankAndCrowding(crowding_func="2nn"))])
def test_nearest_neighbour_crowding_runs_on_fronts_of_repeats(algorithm, data):
    assert solve(RuleGenerationProblem(data), algorithm, n_gen=10)[0].chosen is not None


@pytest.mark.parametrize("eta", [2, 15, 30])
def test_our_operators_take_over_the_settings_of_sbx_and_pm(eta, data):
    problem = RuleGenerationProblem(data)
    stock = NSGA2(12, crossover=SBX(eta=eta, prob=0.9), mutation=PM(eta=eta, prob=0.5))
    ours = {"crossover": FuzzySBX(eta, prob=0.9), "mutation": FuzzyPM(eta, prob=0.5)}
    expected = solve(problem, NSGA2(12, **default_operators(problem) | ours))[1].pop.get("X")
    np.testing.assert_array_equal(solve(problem, stock)[1].pop.get("X"), expected)
    assert (solve(problem, NSGA2(12, crossover=SBX(eta=0)))[1].pop.get("X") != expected).any()


def test_a_stock_operator_stays_if_ours_would_lose_its_settings(data):
    given = NSGA2(12, sampling=LHS(), crossover=SBX(prob_var=0.1), mutation=PM(prob_var=0.9))
    _, ran = solve(RuleGenerationProblem(data), given)
    kept = ran.initialization.sampling, ran.mating.crossover, ran.mating.mutation
    assert tuple(map(type, kept)) == (LHS, SBX, PM)


class Until(Termination):
    def __init__(self, condition):
        super().__init__()
        self.condition = condition

    def _update(self, algorithm):
        return float(self.condition(algorithm))


def test_a_termination_given_on_purpose_is_kept():
    def generations(algorithm, **settings):
        return len(solve(get_problem("zdt1", n_var=2), algorithm, **settings)[0].convergence)

    until, set_later = Until(lambda algorithm: algorithm.n_gen == 7), NSGA2(6)
    set_later.termination = until
    assert generations(SMSEMOA(6, termination=until)) == 7
    assert generations(ArrayNSGA2(6, termination=until)) == 7
    assert generations(set_later) == 7
    assert generations(NSGA2(6), termination=until) == 7
    assert generations(NSGA2(6)) == 4


@pytest.mark.parametrize("kind", [SMSEMOA, ArrayNSGA2])
def test_pymoos_default_termination_is_kept_if_it_was_given(kind):
    def stop(algorithm):
        algorithm.termination.terminate()

    given = kind(6, termination=DefaultMultiObjectiveTermination(), callback=stop)
    _, ran = solve(get_problem("zdt1"), given)
    assert isinstance(ran.termination, DefaultMultiObjectiveTermination)


@pytest.mark.parametrize("problem", [Bits(), Integers(), Mixed()], ids=lambda p: p.name())
@each([None, NSGA2(20), SMSEMOA(20), RandomSearch(200)])
def test_a_plain_problem_gets_operators_for_its_genes(algorithm, problem):
    run, _ = solve(problem, algorithm, n_gen=15)
    assert run.objectives == ("f1", "f2")
    assert run.F[run.chosen, 0] == run.F[:, 0].min() <= 1


@pytest.mark.parametrize(
    ("algorithm", "problem", "reason"),
    [
        (GDE3(), Bits(), "GDE3 searches real vectors, but Bits has boolean genes"),
        (NSGA2(crossover=SBX(eta=3)), Bits(), "crossover SBX is for real genes"),
        (MOEAD(DIRECTIONS), Mixed(), "MOEAD needs genes in an array"),
        (MOEAD(DIRECTIONS), get_problem("bnh"), "MOEAD cannot handle constraints"),
        (PSO(), get_problem("zdt1"), "PSO takes one objective"),
        (SMSEMOA(), get_problem("sphere"), "SMSEMOA needs two or more objectives"),
    ],
)
def test_an_algorithm_that_cannot_solve_the_problem_is_refused(algorithm, problem, reason):
    with pytest.raises(ValueError, match=reason):
        solve(problem, algorithm)
