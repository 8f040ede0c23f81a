"""Variants of ArrayNSGA2: subclasses, hooks on an instance, and pymoo's wrappers."""

from types import MethodType

import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.constraints.as_obj import ConstraintsAsObjective
from pymoo.constraints.as_penalty import ConstraintsAsPenalty
from pymoo.constraints.eps import AdaptiveEpsilonConstraintHandling
from pymoo.constraints.from_bounds import ConstraintsFromBounds
from pymoo.core.evaluator import Evaluator
from pymoo.core.population import Population
from pymoo.decomposition.asf import ASF
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from pymoo.problems.multi_to_single import MultiToSingleObjective

from pymoo_fuzzy import ArrayNSGA2, PittsburghClassifier
from pymoo_fuzzy.callbacks import ChoiceCallback
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.objectives import n_rules, weighted_error
from pymoo_fuzzy.operators import FuzzyPM
from pymoo_fuzzy.problems import PittsburghProblem

ZDT, TNK = get_problem("zdt1", n_var=6), get_problem("tnk")
HOOKS = [
    *("_setup", "_initialize", "_initialize_infill", "_initialize_advance", "_infill", "_advance"),
    *("_set_optimum", "_post_advance", "_finalize", "infill", "advance", "next", "run"),
]


def passing_on(kind, name, calls):
    def hook(self, *args, **kwargs):
        calls.append(name)
        return getattr(kind, name)(self, *args, **kwargs)

    return hook


def with_hook(kind, name, calls, on_instance, *args):
    if not on_instance:
        return type("Variant", (kind,), {name: passing_on(kind, name, calls)})(*args)
    made = kind(*args)
    setattr(made, name, MethodType(passing_on(kind, name, calls), made))
    return made


def solve(problem, algorithm, termination=("n_gen", 6)):
    chooser = ChoiceCallback()
    Solver(algorithm=algorithm, termination=termination).solve(problem, chooser, seed=0)
    return chooser.runs[0]


@pytest.mark.parametrize("on_instance", [False, True])
@pytest.mark.parametrize("name", HOOKS)
def test_a_hook_is_called_as_in_nsga2_and_passing_it_on_changes_nothing(name, on_instance):
    for problem in (ZDT, TNK):
        ours, stock = [], []
        run = solve(problem, with_hook(ArrayNSGA2, name, ours, on_instance, 11))
        minimize(problem, with_hook(NSGA2, name, stock, on_instance, 11), ("n_gen", 6), seed=0)
        assert ours == stock != []
        plain = solve(problem, ArrayNSGA2(11))
        np.testing.assert_array_equal(run.X, plain.X)
        np.testing.assert_array_equal(run.convergence, plain.convergence)


def test_a_plain_run_builds_no_individuals(monkeypatch):
    monkeypatch.delattr(Population, "new")
    assert solve(TNK, ArrayNSGA2(10)).convergence[-1, 0] == 60


def test_a_hooks_children_are_the_ones_that_are_scored():
    class Halving(ArrayNSGA2):
        def _infill(self):
            children = self.mating.do(
                self.problem, self.pop, 3, algorithm=self, random_state=self.random_state
            )
            return children.set("X", np.full((3, 6), 0.5))

    ran = minimize(ZDT, Halving(10), ("n_gen", 3), seed=0).algorithm
    assert ran.evaluator.n_eval == 16
    assert (ran.off.get("X") == 0.5).all()


def test_a_hooks_survivors_are_kept_in_their_number_and_order():
    class KeepingAll(ArrayNSGA2):
        def _advance(self, infills=None, **kwargs):
            self.pop = Population.merge(self.pop, infills)

    result = minimize(ZDT, KeepingAll(10), ("n_gen", 3), seed=0)
    assert result.pop.get("n_gen").tolist() == [1] * 10 + [2] * 10 + [3] * 10
    np.testing.assert_array_equal(result.F.min(axis=0), result.pop.get("F").min(axis=0))


def test_a_hooks_optimum_is_the_result_and_the_recorded_front():
    class Worst(ArrayNSGA2):
        def _set_optimum(self):
            self.opt = self.pop[-1:]

    chooser = ChoiceCallback()
    result = minimize(ZDT, Worst(10), ("n_gen", 3), seed=0, callback=chooser)
    np.testing.assert_array_equal(result.X, result.pop[-1:].get("X"))
    np.testing.assert_array_equal(chooser.runs[0].X, result.X)


def test_a_solution_that_a_callback_puts_in_stays():
    def migrate(algorithm):
        if algorithm.n_gen == 2:
            algorithm.pop[-1] = Evaluator().eval(ZDT, Population.new(X=np.zeros((1, 6))))[0]

    result = minimize(ZDT, ArrayNSGA2(10), ("n_gen", 4), seed=0, callback=migrate)
    assert [0, 1] in result.F.tolist()


@pytest.mark.parametrize("on_instance", [False, True])
@pytest.mark.parametrize("name", ["do", "_do"])
def test_an_operators_hook_is_called(name, on_instance):
    calls = []
    solve(ZDT, ArrayNSGA2(10, mutation=with_hook(FuzzyPM, name, calls, on_instance)))
    assert len(calls) == 5


@pytest.fixture(params=["plain", "ours"])
def constrained(request, data):
    if request.param == "plain":
        return get_problem("g6")
    return PittsburghProblem(data, [weighted_error], constraints=[lambda batch: n_rules(batch) - 2])


@pytest.mark.parametrize(
    "wrap",
    [
        ConstraintsAsPenalty,
        ConstraintsAsObjective,
        ConstraintsFromBounds,
        lambda problem: MultiToSingleObjective(
            ConstraintsAsObjective(problem), ASF(), {"weights": np.ones(2)}
        ),
    ],
)
def test_a_wrapped_problem_is_scored_as_pymoo_scores_it(wrap, constrained):
    problem = wrap(constrained)
    pop = minimize(problem, ArrayNSGA2(10), ("n_gen", 4), seed=0).pop
    fresh = Evaluator().eval(problem, Population.new(X=pop.get("X")))
    for name in ("F", "CV"):
        np.testing.assert_allclose(pop.get(name), fresh.get(name))


def test_an_adaptive_tolerance_lets_infeasible_solutions_lead_and_then_closes():
    def leaders_violations(algorithm):
        seen = []
        minimize(
            TNK, algorithm, ("n_gen", 20), seed=0, callback=lambda a: seen.append(a.opt.get("CV"))
        )
        return [violations.max() for violations in seen]

    tolerant = leaders_violations(AdaptiveEpsilonConstraintHandling(ArrayNSGA2(40)))
    assert max(leaders_violations(ArrayNSGA2(40))[2:]) == tolerant[-1] == 0 < max(tolerant[2:])


@pytest.mark.parametrize("kind", [ArrayNSGA2, NSGA2])
def test_a_wrapped_algorithm_fits_and_counts_its_evaluations(kind, loans):
    model = PittsburghClassifier(
        algorithm=AdaptiveEpsilonConstraintHandling(kind(10)),
        constraints=[lambda batch: n_rules(batch) - 2],
        informed=False,
        termination=("n_gen", 6),
        random_state=0,
    ).fit(*loans)
    assert model.trade_off()["rules"].max() <= 2
    assert model.runs_[0].convergence[-1, 0] == 60
