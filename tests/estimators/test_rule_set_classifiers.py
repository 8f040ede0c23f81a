"""What `PittsburghClassifier` and `RuleSelectionClassifier` promise beyond all our estimators."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.metrics import balanced_accuracy_score, recall_score

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
    load_model,
)
from pymoo_fuzzy.choice import knee
from pymoo_fuzzy.objectives import (
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
    feature_cost,
    n_rules,
    weighted_error,
)
from tests import tables

pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth|.*gap:UserWarning")
QUICK = {"termination": ("n_gen", 8), "random_state": 0}
MAKERS = {
    "pittsburgh": PittsburghClassifier,
    "michigan": lambda **given: PittsburghClassifier(
        rule_weight="penalised", michigan=0.5, **given
    ),
    "selection": RuleSelectionClassifier,
    "farc-hd": RuleSelectionClassifier.farc_hd,
}


@pytest.fixture(params=MAKERS)
def model(request):
    return MAKERS[request.param](**QUICK)


@pytest.mark.parametrize("seed", range(6))
def test_each_point_scores_exactly_what_the_search_found(model, seed):
    X, y = tables.random_table(seed)
    front, run = model.fit(X, y).trade_off(X, y), model.runs_[0]
    names = list(model.objective_names_)
    np.testing.assert_array_equal(front[[f"train_{name}" for name in names]], run.F)
    np.testing.assert_allclose(front[names], run.F, atol=1e-10)
    assert model.point_ == run.chosen
    assert model.at(run.chosen).knowledge_base_ == model.knowledge_base_


def test_rates_and_gaps_are_of_the_users_own_rows_whatever_the_sampler(model, loans):
    X, y = loans
    objectives = [false_negative_rate, false_positive_rate, equal_opportunity_gap("owner")]
    model.set_params(objectives=objectives, sampler=SMOTE(), exclude=["owner"], choice=knee)
    front = model.fit(X, y).trade_off()
    for point in front.index[::7]:
        predicted = model.at(point).predict(X)
        recalls = (predicted == y)[y == "bad"].groupby(X["owner"]).mean()
        expected = [*(1 - recall_score(y, predicted, average=None)), np.ptp(recalls)]
        assert front.iloc[point, -3:].tolist() == pytest.approx(expected)
        assert "owner" not in str(model.at(point).knowledge_base_)


def test_held_out_rows_are_scored_by_the_training_rare_class_also_after_loading(loans, tmp_path):
    objectives = [false_negative_rate, equal_opportunity_gap("job"), feature_cost({"debt": 3})]
    model = PittsburghClassifier(objectives=[*objectives, n_rules], exclude=["job"], **QUICK)
    model.fit(*loans).save(tmp_path / "model.json")
    X, y = tables.loans(seed=1)
    kept = (y == "bad") | (X.index < 20)
    X, y = X[kept], y[kept]
    front = model.trade_off(X, y)
    missed = 1 - recall_score(y, model.predict(X), pos_label="bad")
    assert front.loc[model.point_, "false_negative_rate"] == pytest.approx(missed)
    loaded = load_model(tmp_path / "model.json")
    pd.testing.assert_frame_equal(loaded.trade_off(X, y), front)
    assert clone(loaded).fit(*loans).knowledge_base_ == model.knowledge_base_
    with pytest.raises(ValueError, match="needs the column 'job'"):
        model.trade_off(X.drop(columns="job"), y)
    with pytest.raises(ValueError, match="y holds 'late'"):
        model.trade_off(X, y.replace("good", "late"))


def test_held_out_objectives_follow_an_operating_point(loans):
    objectives = [weighted_error, false_negative_rate]
    model = PittsburghClassifier(objectives=objectives, **QUICK).fit(*loans)
    strict = model.with_threshold(*loans, alert_rate=0.02)
    missed = 1 - recall_score(loans[1], strict.predict(loans[0]), pos_label="bad")
    assert missed > 0.5
    assert strict.trade_off(*loans)["false_negative_rate"][model.point_] == pytest.approx(missed)


@pytest.mark.filterwarnings("ignore:y_pred contains")
def test_held_out_rows_may_lack_a_class():
    X, y = load_wine(return_X_y=True)
    model = PittsburghClassifier(**QUICK).fit(X, y)
    errors = model.trade_off(X[y < 2], y[y < 2])["weighted_error"]
    recalls = recall_score(y, model.at(-2).predict(X), average=None)
    assert errors.iloc[-2] == pytest.approx(1 - recalls[:2].mean())


def test_ones_own_functions_get_different_names_and_are_not_saved(loans, tmp_path):
    objectives = [
        lambda batch: batch.errors[:, 0],
        lambda batch: batch.errors[:, 1],
        n_rules,
        n_rules,
    ]
    model = RuleSelectionClassifier(objectives=objectives, **QUICK).fit(*loans)
    assert model.objective_names_ == ("objective_1", "objective_2", "n_rules", "n_rules_4")
    model.save(tmp_path / "model.json")
    front = load_model(tmp_path / "model.json").trade_off(*loans)
    assert "train_objective_1" in front
    assert front.columns[-3:].tolist() == ["balanced_accuracy", "n_rules", "n_rules_4"]


def test_constraints_hold_at_every_point_or_fit_says_that_none_does(model, loans):
    model.set_params(constraints=[lambda batch: false_negative_rate(batch) - 0.1]).fit(*loans)
    for point in model.trade_off().index:
        assert recall_score(loans[1], model.at(point).predict(loans[0]), pos_label="bad") >= 0.9
    model.set_params(constraints=[lambda batch: -n_rules(batch), lambda batch: n_rules(batch) + 1])
    with pytest.raises(ValueError, match=r"No feasible .* exceeds constraints\[1\]"):
        model.fit(*loans)


def test_selection_keeps_chis_own_rules_and_passes_exclude_on(loans):
    chi = ChiClassifier(exclude=["age"]).fit(*loans).knowledge_base_
    for candidates in (ChiClassifier(), chi):
        model = RuleSelectionClassifier(candidates, max_rules=4, exclude=["age"], **QUICK)
        selected = model.fit(*loans).knowledge_base_
        assert 0 < selected.n_rules <= 4
        assert set(selected.rules) <= set(chi.rules)
        assert selected.reasoning == "winning"
    with pytest.raises(ValueError, match="Every candidate"):
        model.set_params(exclude=["debt"]).fit(*loans)
    with pytest.raises(ValueError, match="bring their own labels"):
        model.set_params(labels=3).fit(*loans)


def test_the_first_population_of_a_start_holds_its_rules(loans):
    X, y = loans
    start = FuzzyRuleClassifier(max_rules=3, random_state=0).fit(X, y)
    model = PittsburghClassifier(start=start, algorithm=NSGA2(2), termination=("n_gen", 1))
    best = model.set_params(random_state=0).fit(X, y).at(0)
    conditions = [{rule.conditions for rule in m.knowledge_base_.rules} for m in (best, start)]
    assert conditions[0] == conditions[1]
    assert balanced_accuracy_score(y, best.predict(X)) > 0.8


DIRECTIONS = np.linspace([0, 1], [1, 0], 10)


@pytest.mark.parametrize(
    ("make", "algorithm"),
    [
        (PittsburghClassifier, SMSEMOA(10)),
        (PittsburghClassifier, GDE3(10)),
        (PittsburghClassifier, MOEAD(DIRECTIONS, n_neighbors=4)),
        (
            RuleSelectionClassifier,
            NSGA2(10, crossover=TwoPointCrossover(), mutation=BitflipMutation()),
        ),
        (RuleSelectionClassifier.farc_hd, GDE3(10)),
    ],
)
def test_pymoos_algorithms_run_as_themselves(make, algorithm, loans):
    model = make(algorithm=algorithm, objectives=[weighted_error, n_rules], **QUICK).fit(*loans)
    assert model.runs_[0].algorithm == type(algorithm).__name__
    assert model.trade_off()["train_balanced_accuracy"].max() > 0.75


def test_an_algorithm_for_real_genes_is_refused_on_bits(loans):
    with pytest.raises(ValueError, match="GDE3 searches real vectors"):
        RuleSelectionClassifier(algorithm=GDE3(10)).fit(*loans)
