import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from pymoo_fuzzy import FuzzyRuleClassifier, Search, TrainingSet, Tuning
from pymoo_fuzzy.driver.iterative import IterativeLearner, learn_rules
from pymoo_fuzzy.driver.learner import Preparation
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.objectives import Variants, penalised_loss
from pymoo_fuzzy.problems import RuleGenerationProblem
from pymoo_fuzzy.search.growth import Growth
from tests import tables


def runs_of(problem, choice=None):
    return learn_rules(problem, Solver(), choice, np.random.default_rng(0))


def learn(table, **settings):
    settings = {"search": Search(), "tuning": None, **settings}
    learner = IterativeLearner(preparation=Preparation(), solver=Solver(), **settings)
    return learner.learn(*table, None, np.random.default_rng(0))


def test_each_run_adds_its_chosen_rule_until_there_are_enough(data):
    problem, sizes = RuleGenerationProblem(data, max_rules=3, max_conditions=1), []
    for run in runs_of(problem):
        sizes.append(problem.learned.n_rules)
        assert problem.learned.rules[-1][:2] == run.rules[run.chosen][:2]
    assert sizes == [1, 2, 3]


def test_given_rules_count_towards_the_limit(data):
    given = {"rules": ["IF debt is at least High THEN bad"], "max_conditions": 1}
    assert not list(runs_of(RuleGenerationProblem(data, max_rules=1, **given)))
    assert len(list(runs_of(RuleGenerationProblem(data, max_rules=2, **given)))) == 1


@pytest.mark.parametrize("pick", [np.argmin, np.argmax])
def test_the_choice_picks_each_rule(pick, data):
    problem = RuleGenerationProblem(data)
    run = next(runs_of(problem, choice=lambda F: pick(F[:, 1])))
    assert len(set(run.F[:, 1])) > 1
    assert problem.learned.n_conditions == run.F[pick(run.F[:, 1]), 1]


def test_learning_ends_when_every_row_is_marked():
    X = pd.DataFrame({"c": list("pqr") * 20})
    problem = RuleGenerationProblem(TrainingSet.from_table(X, X["c"]), HardMarking())
    assert len(list(runs_of(problem))) == problem.learned.n_rules == 3
    assert problem.exhausted


def test_learning_ends_when_no_rule_is_worth_adding(data):
    problem = RuleGenerationProblem(data, max_rules=50)
    runs = list(runs_of(problem))
    assert runs[-1].chosen is None or problem.exhausted
    assert 2 <= problem.learned.n_rules <= len(runs) < 25


def test_the_learner_finds_what_decides_the_class(loans):
    learned = learn(loans)
    base, data = learned.knowledge_base, learned.data
    assert set(base.used_features) >= {0, 1, 2}
    assert roc_auc_score(data.y, base.probabilities(data.values)[:, 1]) > 0.95


def test_the_front_grows_in_size_falls_in_loss_and_ends_with_the_model(loans):
    learned = learn(loans)
    assert learned.front[-1] is learned.knowledge_base
    assert len(learned.front) > 2
    assert all(set(base.conditions) <= set(base.means) for base in learned.front)
    losses = [penalised_loss(Variants.of(base, learned.data))[0] for base in learned.front]
    assert (np.diff([base.n_conditions for base in learned.front]) > 0).all()
    assert (np.diff(losses) < 0).all()


@pytest.mark.parametrize(
    ("settings", "first_objective"),
    [
        ({}, "inaccuracy"),
        ({"tuning": True}, "log_loss"),
        ({"initial_rules": ["IF debt is at least High THEN bad"]}, "log_loss"),
        ({"search": Search(HardMarking())}, "weighted_error"),
    ],
)
def test_only_labels_that_were_not_learned_are_tuned_unasked(settings, first_objective, loans):
    run = FuzzyRuleClassifier(max_rules=3, random_state=0, **settings).fit(*loans).runs_[-1]
    assert (run.algorithm, run.objectives[0]) == ("ArrayNSGA2", first_objective)


@pytest.mark.parametrize("marking", [SoftMarking(), HardMarking()])
def test_watching_the_tuning_changes_nothing(marking, loans, capsys):
    plain, watched = (
        learn(loans, search=Search(marking), tuning=tuning)
        for tuning in (Tuning(), Tuning(callback=print))
    )
    assert capsys.readouterr().out
    assert plain.front == watched.front
    np.testing.assert_array_equal(plain.runs[-1].convergence, watched.runs[-1].convergence)


def test_without_the_scan_the_algorithm_finds_the_rules(loans, monkeypatch):
    monkeypatch.setattr(Growth, "proposals", property(lambda _: pytest.fail("The scan ran.")))
    model = FuzzyRuleClassifier(search=Search(scan=False), random_state=0).fit(*loans)
    assert model.runs_[0].convergence[-1, 0] > 10 * Search().pop_size
    X, y = tables.loans(3000, seed=1)
    assert roc_auc_score(y == "bad", model.predict_risk(X)[:, 0]) > 0.94
