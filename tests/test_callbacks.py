import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.constraints.as_obj import ConstraintsAsObjective
from pymoo.core.evaluator import Evaluator
from pymoo.core.population import Population
from pymoo.optimize import minimize
from pymoo.problems import get_problem

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, Search, Tuning, load_model
from pymoo_fuzzy.callbacks import ChoiceCallback, MarkingCallback
from pymoo_fuzzy.objectives import inaccuracy, length
from pymoo_fuzzy.operators import default_operators
from pymoo_fuzzy.problems import RuleGenerationProblem

each_kind = pytest.mark.parametrize("kind", [ArrayNSGA2, NSGA2, SMSEMOA])


@each_kind
def test_an_infeasible_rule_is_not_added(kind, data):
    problem, marker = RuleGenerationProblem(data, constraints=[length]), MarkingCallback()
    minimize(problem, kind(12), ("n_gen", 3), callback=marker, seed=0)
    assert marker.stalled
    assert problem.learned.n_rules == 0
    assert marker.runs[0].constraints == ("length",)
    assert (marker.runs[0].G > 0).all()


@each_kind
@pytest.mark.parametrize("wrap", [lambda problem: problem, ConstraintsAsObjective])
def test_each_result_keeps_the_problem_that_it_solved(kind, wrap, data):
    problem, marker = wrap(RuleGenerationProblem(data)), MarkingCallback()
    algorithm = kind(12, **default_operators(problem))
    results = [minimize(problem, algorithm, ("n_gen", 2), callback=marker, seed=0) for _ in "abc"]
    assert len({rule.conditions for rule in problem.learned.rules}) == 3
    for n_rules, result in enumerate(results):
        assert result.problem.learned.n_rules == n_rules
        again = Evaluator().eval(result.problem, Population.new(X=result.X))
        np.testing.assert_allclose(again.get("F"), result.F, rtol=1e-6)


@each_kind
def test_a_plain_problems_feasible_front_is_recorded(kind):
    problem, chooser = get_problem("tnk"), ChoiceCallback(lambda F: int(F[:, 1].argmin()))
    minimize(problem, kind(20), ("n_gen", 10), callback=chooser, seed=0)
    (run,) = chooser.runs
    assert (run.objectives, run.constraints) == (("f1", "f2"), ("g1", "g2"))
    np.testing.assert_allclose(np.hstack([run.F, run.G]), np.hstack(problem.evaluate(run.X)))
    assert (run.G <= 0).all()
    assert (np.diff(run.F[:, 0]) > 0).all()
    assert run.chosen == len(run.F) - 1
    assert run.convergence[-1].tolist() == [200, run.F[0, 0]]


def test_marking_a_problem_without_rules_names_the_other_callback():
    with pytest.raises(TypeError, match="use ChoiceCallback for ZDT1"):
        minimize(get_problem("zdt1"), ArrayNSGA2(6), ("n_gen", 1), callback=MarkingCallback())


def test_constraints_bind_rule_search_and_tuning_and_are_saved(loans, tmp_path):
    def reused_features(candidates):
        used = {c.feature for rule in candidates.learned.rules for c in rule.conditions}
        return [sum(c.feature in used for c in rule.conditions) for rule in candidates.rules]

    def large_shift(variants):
        return np.abs(variants.changes).max(axis=1) - 0.1

    search, tuning = Search(constraints=[reused_features]), Tuning(constraints=[large_shift])
    model = FuzzyRuleClassifier(search=search, tuning=tuning, random_state=0).fit(*loans)
    features = [c.feature for rule in model.knowledge_base_.rules for c in rule.conditions]
    assert len(features) == len(set(features)) > 1
    assert 0 < np.abs(model.runs_[-1].X).max() <= 0.1
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json").runs_[-1]
    assert loaded.constraints == ("large_shift",)
    np.testing.assert_array_equal(loaded.G, model.runs_[-1].G)


def test_a_score_does_not_depend_on_what_was_scored_before(data):
    problem = RuleGenerationProblem(data, objectives=[lambda batch: inaccuracy(batch), length])
    X = np.random.default_rng(0).uniform(0, problem.xu, (40, problem.n_var))
    one_by_one = [problem.evaluate(x) for x in X]
    assert not np.isfinite(problem.merit(X)).all()
    np.testing.assert_array_equal(problem.evaluate(X), one_by_one)


@pytest.mark.parametrize(
    "settings", [{"objectives": []}, {"constraints": length}, {"constraints": ["length"]}]
)
@pytest.mark.parametrize("kind", [Search, Tuning])
def test_functions_come_in_a_list(kind, settings):
    with pytest.raises(ValueError, match="must be a list of"):
        kind(**settings)
