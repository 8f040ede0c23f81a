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
from sklearn.datasets import load_wine, make_blobs
from sklearn.metrics import balanced_accuracy_score, recall_score

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
    TrainingSet,
    load_model,
)
from pymoo_fuzzy.choice import knee
from pymoo_fuzzy.objectives import (
    Variants,
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
    feature_cost,
    n_rules,
    penalised_loss,
    weighted_error,
)
from pymoo_fuzzy.search.vocabulary import Vocabulary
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


def cost_of(base, data):
    """Return what the conditions add to the penalised loss during the search."""
    vocabulary = Vocabulary(data, ranges=True, ramps=True)
    terms = [term for rule in base.rules for term in vocabulary.terms_of(rule)]
    return vocabulary.costs[terms].sum() / (2 * data.loss_weights.sum())


@pytest.mark.parametrize("seed", range(6))
def test_each_point_scores_exactly_what_the_search_found(model, seed):
    X, y = tables.random_table(seed)
    front, run = model.fit(X, y).trade_off(X, y), model.runs_[0]
    names = list(model.objective_names_)
    np.testing.assert_array_equal(front[[f"train_{name}" for name in names]], run.F)
    exact = [name != "penalised_loss" for name in names]
    np.testing.assert_allclose(front[names].loc[:, exact], run.F[:, exact], atol=1e-10)
    assert model.point_ == run.chosen
    assert model.at(run.chosen).knowledge_base_ == model.knowledge_base_


@pytest.mark.parametrize("seed", range(1, 5))
@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_each_point_has_the_loss_that_the_search_found_less_its_costs(kind, seed):
    X, y = tables.random_table(seed)
    model = kind(**QUICK).fit(X, y)
    front, data = model.trade_off(X, y), TrainingSet.from_table(X, y)
    costs = [cost_of(model.at(point).knowledge_base_, data) for point in front.index]
    errors = front["penalised_loss"] + costs - model.runs_[0].F[:, 0]
    assert errors[front["rules"] > 0].abs().max() < 2e-3


def test_so_has_the_point_without_rules(loans):
    last = PittsburghClassifier(**QUICK).fit(*loans).trade_off(*loans).iloc[-1]
    assert last["rules"] == 0
    assert last["penalised_loss"] == pytest.approx(last["train_penalised_loss"], abs=2e-3)


def test_rates_and_gaps_are_of_the_users_own_rows_whatever_the_sampler(model, loans):
    X, y = loans
    objectives = [false_negative_rate, false_positive_rate, equal_opportunity_gap("owner")]
    model.set_params(objectives=objectives, sampler=SMOTE(), exclude=["owner"], choice=knee)
    front = model.fit(X, y).trade_off()
    for point in front.index[::7]:
        predicted = model.at(point).predict(X)
        recalls = (predicted == y)[y == "bad"].groupby(X["owner"]).mean()
        expected = [*(1 - recall_score(y, predicted, average=None)), np.ptp(recalls)]
        found = [front.loc[point, f"train_{name}"] for name in model.objective_names_]
        assert found == pytest.approx(expected)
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
    held_out = front.columns[front.columns.get_loc("balanced_accuracy") + 1 :]
    assert held_out.tolist() == ["n_rules", "n_rules_4", "weighted_error"]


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
    best = model.set_params(informed=False, random_state=0).fit(X, y).at(0)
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


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
@pytest.mark.parametrize("table", [tables.loans(1500), load_wine(return_X_y=True)], ids=["2", "3"])
def test_the_training_loss_is_no_worse_than_the_defaults_at_any_size(kind, table):
    data = TrainingSet.from_table(*table)

    def sizes_and_losses(model):
        for point in model.fit(*table).trade_off().index:
            base = model.at(point).knowledge_base_
            loss = penalised_loss(Variants.of(base, data))[0]
            yield base.n_conditions, loss + cost_of(base, data)

    sizes, losses = np.transpose(list(sizes_and_losses(kind(random_state=0))))
    gains = [
        loss - losses[sizes <= size].min()
        for size, loss in sizes_and_losses(FuzzyRuleClassifier(random_state=0))
    ]
    assert min(gains) > -1e-3
    assert max(gains) > 1e-3 or kind is RuleSelectionClassifier


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_a_rare_class_in_the_far_tail_is_found_without_class_weights(kind):
    X, X_test = np.random.default_rng(0).normal(size=(2, 5000, 3))
    model = kind(class_weight=None, random_state=0).fit(X, X[:, 0] > 2.33)
    found, others = recall_score(X_test[:, 0] > 2.33, model.predict(X_test), average=None)[::-1]
    assert found > 0.6
    assert others > 0.995


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
@pytest.mark.parametrize("n_classes", [30, 50])
def test_many_separate_classes_are_learned_as_well_as_by_the_default(kind, n_classes):
    X, y = make_blobs(30 * n_classes, 5, centers=n_classes, cluster_std=0.5, random_state=0)
    train, test = (X[::2], y[::2]), (X[1::2], y[1::2])
    model = kind(random_state=0).fit(*train)
    default = FuzzyRuleClassifier(random_state=0).fit(*train)
    assert model.score(*test) > default.score(*test) - 0.05 > 0.85
    assert len(set(model.predict(X))) == n_classes


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_shuffled_classes_give_next_to_no_rules(kind):
    counts = []
    for seed in range(5):
        X, y = tables.loans(1000, seed)
        model = kind(**QUICK).fit(X, np.random.default_rng(seed).permutation(y))
        counts.append(model.knowledge_base_.n_rules)
    assert np.median(counts) == 0
    assert np.mean(counts) <= 1


def test_shifts_alone_give_candidates_with_labels_to_shift(loans):
    model = RuleSelectionClassifier(shifts=True, termination=("n_gen", 20), random_state=0)
    bases = [point.knowledge_base for point in model.fit(*loans).fitted_.models]
    assert any(any(base.partitions[1].shifts) for base in bases)


def test_the_highest_baseline_prints_as_0(loans):
    text = str(PittsburghClassifier(random_state=0).fit(*loans).knowledge_base_)
    assert "good: 0." in text
