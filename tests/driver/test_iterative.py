import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier, Search, TrainingSet, Tuning
from pymoo_fuzzy.driver.iterative import IterativeLearner, learn_rules
from pymoo_fuzzy.driver.learner import Preparation
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.model.assessment import balanced_accuracy
from pymoo_fuzzy.problems import RuleGenerationProblem


def runs_of(problem, max_rules, choice=None):
    return learn_rules(problem, Solver(), choice, max_rules, np.random.default_rng(0))


def learn(table, **settings):
    settings = {"search": Search(), "tuning": Tuning(), **settings}
    learner = IterativeLearner(preparation=Preparation(), solver=Solver(), **settings)
    return learner.learn(*table, None, np.random.default_rng(0))


def test_each_run_adds_its_chosen_rule_until_there_are_enough(data):
    problem = RuleGenerationProblem(data)
    for count, run in enumerate(runs_of(problem, 3), 1):
        assert problem.learned.n_rules == count
        assert problem.learned.rules[-1][:2] == run.rules[run.chosen][:2]
    assert problem.learned.n_rules == 3


def test_given_rules_count_towards_the_limit(data):
    problem = RuleGenerationProblem(data, rules=["IF debt is at least High THEN bad"])
    assert not list(runs_of(problem, 1))
    assert len(list(runs_of(problem, 2))) == 1


def test_the_choice_picks_each_rule(data):
    problem = RuleGenerationProblem(data)
    runs = list(runs_of(problem, 2, choice=lambda F: F[:, 1].argmin()))
    assert len(runs[0].F) > 1
    assert problem.learned.n_conditions == 2


def test_learning_ends_when_every_row_is_marked():
    X = pd.DataFrame({"c": list("pqr") * 20})
    problem = RuleGenerationProblem(TrainingSet.from_table(X, X["c"]), HardMarking())
    assert len(list(runs_of(problem, 50))) == problem.learned.n_rules == 3
    assert problem.exhausted


def test_learning_ends_when_no_rule_is_worth_adding(data):
    problem = RuleGenerationProblem(data)
    runs = list(runs_of(problem, 50))
    assert runs[-1].chosen is None
    assert 2 <= problem.learned.n_rules < len(runs) < 25


def test_the_learner_gives_the_estimators_model(loans):
    model = FuzzyRuleClassifier(random_state=0).fit(*loans)
    assert learn(loans).knowledge_base == model.knowledge_base_


def test_the_front_holds_ever_more_of_the_first_rules_and_ends_with_all(loans):
    learned = learn(loans)
    *smaller, whole = learned.front
    assert whole is learned.knowledge_base
    assert len(smaller) > 1
    values, accuracies = learned.data.values, []
    for base in smaller:
        assert [r[:2] for r in base.rules] == [r[:2] for r in whole.rules[: base.n_rules]]
        assert set(base.conditions) <= set(base.means)
        accuracies.append(balanced_accuracy(base.decide(base.probabilities(values)), learned.data))
    assert (np.diff(accuracies) > 0).all()


@pytest.mark.parametrize(
    ("settings", "algorithm", "first_objective"),
    [
        ({"tuning": None}, "ArrayNSGA2", "inaccuracy"),
        ({}, "L-BFGS-B", "log_loss"),
        ({"tuning": Tuning(termination=("n_gen", 2))}, "ArrayNSGA2", "log_loss"),
        ({"search": Search(t_norm="minimum")}, "ArrayNSGA2", "log_loss"),
        ({"search": Search(HardMarking())}, "ArrayNSGA2", "weighted_error"),
    ],
)
def test_tuning_follows_the_gradient_only_where_nothing_else_is_asked(
    settings, algorithm, first_objective, loans
):
    run = learn(loans, max_rules=3, **settings).runs[-1]
    assert (run.algorithm, run.objectives[0]) == (algorithm, first_objective)
