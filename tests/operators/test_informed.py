import numpy as np
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.population import Population
from pymoo.optimize import minimize
from sklearn.metrics import recall_score

from pymoo_fuzzy import PittsburghClassifier
from pymoo_fuzzy.objectives import (
    false_negative_rate,
    false_positive_rate,
    n_conditions,
    n_features,
    penalised_loss,
)
from pymoo_fuzzy.operators import (
    GrowthSampling,
    InformedMutation,
    RuleSetCrossover,
    RuleSetMutation,
    RuleSetSampling,
)
from pymoo_fuzzy.problems import PittsburghProblem
from pymoo_fuzzy.search.step import Step


def operators():
    return {
        "sampling": GrowthSampling(),
        "crossover": RuleSetCrossover(),
        "mutation": InformedMutation(),
    }


def test_the_first_population_holds_each_stage_of_growth(data):
    problem = PittsburghProblem(data)
    X = GrowthSampling().do(problem, 30, random_state=np.random.default_rng(0)).get("X")
    sampled = [{rule[:2] for rule in problem.knowledge_base(x).rules} for x in X]
    assert len(problem.growth.stages) > 3
    for stage in problem.growth.stages:
        assert {rule[:2] for rule in stage.knowledge_base.rules} in sampled


def test_a_mutation_changes_one_rule_and_gains_more_than_a_blind_one(data):
    problem = PittsburghProblem(data, max_rules=3)
    rules = problem.growth.stages[2].knowledge_base.rules
    parent = problem.solution_of((problem.conditions.terms_of(r), r.consequent) for r in rules)

    def children(mutation):
        parents, rng = Population.new(X=np.tile(parent, (100, 1))), np.random.default_rng(0)
        return mutation.do(problem, parents, random_state=rng).get("X")

    def share_better(X):
        return (problem.evaluate(X)[:, 0] < problem.evaluate(parent)[0] - 1e-3).mean()

    informed = children(InformedMutation())
    before, *after = (
        {tuple(rule) for rule in terms.tolist() if rule[0] >= 0}
        for terms in problem.decode(np.vstack([parent, informed]))[0]
    )
    assert max(max(len(child - before), len(before - child)) for child in after) == 1
    assert {len(child) - len(before) for child in after} == {-1, 0, 1}
    assert share_better(informed) > 1.5 * share_better(children(RuleSetMutation()))


@pytest.mark.parametrize(
    "algorithm",
    [
        NSGA2(10, **operators()),
        SMSEMOA(10, **operators()),
        MOEAD(np.linspace([0, 1], [1, 0], 10), n_neighbors=4, **operators()),
        GA(10, **operators()),
    ],
    ids=lambda algorithm: type(algorithm).__name__,
)
def test_stock_algorithms_get_further_than_with_blind_operators(algorithm, data):
    problem = PittsburghProblem(data, [penalised_loss] if isinstance(algorithm, GA) else None)
    blind = NSGA2(10, RuleSetSampling(), crossover=RuleSetCrossover(), mutation=RuleSetMutation())
    informed, uninformed = (
        np.atleast_2d(minimize(problem, each, ("n_eval", 100), seed=0).F)[:, 0].min()
        for each in (algorithm, blind)
    )
    assert informed < uninformed


@pytest.mark.parametrize("objectives", [None, [false_negative_rate, n_conditions]])
def test_other_objectives_and_constraints_are_served(objectives, data):
    limits = [lambda batch: false_positive_rate(batch) - 0.1, lambda batch: n_features(batch) - 2]
    problem = PittsburghProblem(data, objectives, constraints=limits)
    recalls = []
    for x in minimize(problem, NSGA2(20, **operators()), ("n_gen", 20), seed=0).X:
        base = problem.knowledge_base(x)
        assert len(base.used_features) <= 2
        predicted = base.decide(base.probabilities(data.values))
        recalls.append(recall_score(data.y, predicted, average=None))
    assert np.min(recalls, axis=0)[1] >= 0.9
    assert np.max(recalls, axis=0)[0] > 0.6


def test_blind_operators_never_ask_what_the_rules_leave_unexplained(loans, monkeypatch):
    monkeypatch.setattr(Step, "__init__", lambda *_, **__: pytest.fail("The search is informed."))
    model = PittsburghClassifier(informed=False, termination=("n_gen", 5), random_state=0)
    assert model.fit(*loans).knowledge_base_.rules
    assert model.runs_[0].convergence[-1, 0] == 5 * model.get_params()["algorithm__pop_size"]
    with pytest.raises(pytest.fail.Exception):
        model.set_params(informed=True).fit(*loans)
