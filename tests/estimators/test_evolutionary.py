import multiprocessing
import os
import pickle
import random
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from imblearn.over_sampling import ADASYN, SMOTE
from imblearn.under_sampling import OneSidedSelection
from joblib import Parallel, delayed
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from sklearn.datasets import load_wine, make_classification
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.model_selection import FixedThresholdClassifier, cross_val_score, train_test_split

from pymoo_fuzzy import FuzzyRuleClassifier, Labels, Search, Tuning, read_dataset
from pymoo_fuzzy.choice import knee, most_accurate
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.objectives import inaccuracy, interpretability_loss, weighted_error
from pymoo_fuzzy.resampling import SAMPLERS
from tests import tables

preset = FuzzyRuleClassifier.mo_frbcs_irl_id
each_sampler = pytest.mark.parametrize("sampler", SAMPLERS.values(), ids=list(SAMPLERS))


def rules(X, y, **parameters):
    return FuzzyRuleClassifier(**{"random_state": 0, **parameters}).fit(X, y).knowledge_base_


@pytest.mark.parametrize("make", [FuzzyRuleClassifier, preset])
def test_a_3_percent_minority_is_found(make):
    X, y = make_classification(6000, 10, weights=[0.97], flip_y=0, random_state=0)
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    predicted = make(random_state=0).fit(X_train, y_train).predict(X_test)
    assert recall_score(y_test, predicted, average=None).min() > 0.7


@pytest.mark.parametrize("make", [FuzzyRuleClassifier, preset])
def test_three_classes(make):
    assert cross_val_score(make(random_state=0), *load_wine(return_X_y=True)).mean() > 0.88


def test_a_few_informative_features_are_found_among_many():
    X = np.random.default_rng(0).normal(size=(600, 800))
    assert {3, 400, 799} <= set(rules(X, X[:, [3, 400, 799]].sum(axis=1) > 1.5).used_features)


def test_features_that_say_nothing_give_no_rules():
    with pytest.warns(UserWarning, match="No rule was worth learning"):
        model = FuzzyRuleClassifier(class_weight=None).fit(np.ones((9, 2)), [0, 1, 1] * 3)
    assert model.knowledge_base_.n_rules == 0
    np.testing.assert_allclose(model.predict_proba([[5, 5]]), [[1 / 3, 2 / 3]], atol=0.01)


@pytest.mark.parametrize(
    "change",
    [
        {"max_rules": 2},
        {"max_conditions": 1},
        {"labels": 3},
        {"labels": Labels(spacing="uniform")},
        {"initial_rules": ["IF owner is True THEN good"]},
        {"search": Search(HardMarking())},
        {"search": Search(SoftMarking(ridge=9))},
        {"search": Search(SoftMarking(penalty=9))},
        {"search": Search(SoftMarking(evidence=9))},
        {"search": Search(objectives=[inaccuracy, lambda c: -c.n_conditions])},
        {"search": Search(choice=most_accurate)},
        {"search": Search(ranges=False)},
        {"search": Search(t_norm="minimum")},
        {"tuning": True},
        {"tuning": Tuning(choice=most_accurate)},
        {"tuning": Tuning(objectives=[weighted_error, interpretability_loss], choice=knee)},
        {"sampler": SMOTE()},
        {"class_weight": None},
        {"exclude": ["job"]},
        {"monotonic_cst": {"income": -1}},
    ],
    ids=lambda change: next(iter(change)),
)
def test_every_parameter_has_an_effect(loans, change):
    model = FuzzyRuleClassifier(random_state=0).fit(*loans)
    before = model.knowledge_base_
    assert (
        model.set_params(**change).fit(*loans).knowledge_base_ == rules(*loans, **change) != before
    )


@pytest.mark.parametrize(
    "change",
    [{"algorithm": SMSEMOA(pop_size=8)}, {"termination": ("n_gen", 2)}, {"random_state": 1}],
    ids=lambda change: next(iter(change)),
)
@pytest.mark.parametrize("make", [FuzzyRuleClassifier, preset])
def test_the_algorithm_its_end_and_the_seed_change_the_search(make, loans, change):
    # They need not change the default's rules, which its scan often finds at once.
    def searched(**parameters):
        seen = []
        model = make(max_rules=1, callback=lambda run: seen.append(run.pop.get("X").tolist()))
        model.set_params(**{"random_state": 0, "termination": ("n_gen", 3), **parameters})
        model.fit(*loans)
        return seen

    assert searched(**change) == searched(**change) != searched()


@pytest.mark.parametrize(
    "bad",
    [
        {"max_rules": 0},
        {"max_conditions": 1.5},
        {"labels": 1},
        {"algorithm": "nsga2"},
        {"search": "soft"},
        {"tuning": "yes"},
        {"sampler": "smote"},
        {"random_state": -1},
    ],
)
def test_a_bad_parameter_is_named(loans, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        rules(*loans, **bad)


def test_progress_is_shown_only_on_request(loans, capsys):
    rules(*loans)
    assert capsys.readouterr() == ("", "")
    rules(*loans, progress=True)
    assert "Learning rules" in capsys.readouterr().err


def test_costs_and_thresholds_move_the_operating_point(loans):
    X, y = loans
    flagged = [
        (
            FuzzyRuleClassifier(class_weight={"bad": cost}, random_state=0).fit(X, y).predict(X)
            == "bad"
        ).sum()
        for cost in (1, 5, 60)
    ]
    assert flagged[0] < flagged[1] < flagged[2]
    model = FuzzyRuleClassifier(random_state=0)
    strict = FixedThresholdClassifier(model, threshold=0.9, pos_label="bad").fit(X, y)
    np.testing.assert_array_equal(
        strict.predict(X) == "bad", model.fit(X, y).predict_proba(X)[:, 0] >= 0.9
    )


def test_an_experts_rules_are_kept_then_only_tuned_or_added_to(loans):
    given = [
        "IF debt is at least High AND income is at most Medium THEN bad",
        "IF debt is Low THEN bad",
    ]
    tuned, grown = (rules(*loans, initial_rules=given, max_rules=n) for n in (2, 5))
    for base in (tuned, grown):
        assert [r[:2] for r in base.rules[:2]] == [r[:2] for r in base.with_rules(given).rules]
    assert (tuned.n_rules, grown.n_rules) == (2, 5)
    assert tuned.weights[0] > 1
    assert tuned.weights[1] == 0
    assert any(tuned.partitions[1].shifts)


@pytest.mark.parametrize("make", [FuzzyRuleClassifier, preset])
def test_each_point_of_the_trade_off_is_a_fitted_classifier(make, loans):
    X, y = tables.loans(seed=1)
    model = make(random_state=0).fit(*loans)
    front = model.trade_off(X, y)
    assert len(front) > 2
    assert (front["conditions"].diff()[1:] > 0).all()
    if not model.knowledge_base_.log_odds:  # log-odds are ranked by their loss
        assert (front["train_balanced_accuracy"][:-1].diff()[1:] > 0).all()
    assert model.at(-1).knowledge_base_ == model.knowledge_base_
    for point, row in front.iterrows():
        small = model.at(point)
        assert small.knowledge_base_.n_conditions == row["conditions"]
        assert balanced_accuracy_score(y, small.predict(X)) == row["balanced_accuracy"]
        on_training = balanced_accuracy_score(loans[1], small.predict(loans[0]))
        assert on_training == pytest.approx(row["train_balanced_accuracy"])


@each_sampler
@pytest.mark.parametrize("n_minority", [1, 2, 5])
def test_each_sampler_works_with_very_few_minority_rows(sampler, n_minority):
    X, y = tables.blobs(n_minority, 60)
    assert (
        balanced_accuracy_score(y, preset(sampler=sampler(), random_state=0).fit(X, y).predict(X))
        > 0.9
    )


@each_sampler
@pytest.mark.parametrize(("columns", "least"), [(slice(None), 0.8), (["job"], 0.55)])
def test_each_sampler_works_on_mixed_and_text_only_tables(sampler, columns, least, loans):
    X, y = loans[0].loc[:, columns], loans[1]
    model = preset(sampler=sampler(), random_state=0).fit(X, y)
    assert balanced_accuracy_score(y, model.predict(X)) > least


@pytest.mark.parametrize("sampler", [ADASYN(), OneSidedSelection()])
@pytest.mark.parametrize("sizes", [(15, 150), (50, 51)])
@pytest.mark.parametrize("make", [FuzzyRuleClassifier, preset])
def test_classes_far_apart_are_separated(make, sampler, sizes):
    X, y = tables.blobs(*sizes)
    assert make(sampler=sampler, random_state=0).fit(X, y).score(X, y) == 1


def test_a_sampling_strategy_names_the_users_classes(loans):
    seen = []
    sampler = SMOTE(sampling_strategy={"bad": 300})
    rules(
        *loans, sampler=sampler, callback=lambda run: seen.append(run.problem.rows.class_sizes[0])
    )
    assert seen[0] == 300
    assert sampler.sampling_strategy == {"bad": 300}


@each_sampler
def test_random_labels_score_near_a_half(sampler):
    rng = np.random.default_rng(0)
    X, y = rng.random((900, 4)), rng.random(900) < 0.2
    model = preset(sampler=sampler(), max_rules=6, random_state=0)
    assert cross_val_score(model, X, y, cv=3, scoring="balanced_accuracy").mean() == pytest.approx(
        0.5, abs=0.06
    )


def test_two_threads_give_the_same_model_on_large_data():
    X, y = make_classification(70_000, 8, weights=[0.9], random_state=0)
    one, two = (
        FuzzyRuleClassifier(max_rules=4, n_jobs=n, random_state=0).fit(X, y) for n in (1, 2)
    )
    assert one.knowledge_base_ == two.knowledge_base_
    np.testing.assert_array_equal(one.predict_risk(X), two.predict_risk(X))


def test_threads_workers_and_forks_give_the_same_model_and_leave_global_state_alone(loans):
    stock = {"algorithm": NSGA3(np.eye(2), pop_size=8), "termination": ("n_gen", 3)}
    models = [FuzzyRuleClassifier(random_state=0, **p) for p in ({"n_jobs": 2}, stock)]
    expected = [model.fit(*loans).knowledge_base_ for model in models]

    def state():
        return pickle.dumps(np.random.get_state()), random.getstate(), list(warnings.filters)  # noqa: NPY002

    before = state()
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda model: rules(*loans, **model.get_params(deep=False)), models * 3)
        assert list(found) == expected * 3
    FuzzyRuleClassifier().fit(*loans)
    assert state() == before

    fitted = Parallel(2)(delayed(model.fit)(*loans) for model in models)
    assert [model.knowledge_base_ for model in fitted] == expected
    if hasattr(os, "fork"):
        with multiprocessing.get_context("fork").Pool(1) as pool:
            assert pool.apply_async(rules, loans, {"n_jobs": 2}).get(60) == expected[0]


def test_a_model_with_any_algorithm_can_be_pickled(loans):
    model = FuzzyRuleClassifier(algorithm=SMSEMOA(pop_size=8), max_rules=1).fit(*loans)
    assert isinstance(pickle.loads(pickle.dumps(model)).algorithm, SMSEMOA)


@pytest.mark.parametrize(
    ("make", "least", "most"), [(FuzzyRuleClassifier, 0.85, 7), (preset, 0.81, 14)]
)
def test_accuracy_on_the_highly_imbalanced_suite(shared_data, make, least, most):
    results = []
    for train in sorted(shared_data.glob("imbalanced-high/*/*tra.dat")):
        model = make(random_state=0).fit(*read_dataset(train))
        X, y = read_dataset(str(train).replace("tra.dat", "tst.dat"))
        results.append(
            (balanced_accuracy_score(y, model.predict(X)), model.knowledge_base_.n_rules)
        )
    accuracy, n_rules = np.mean(results, axis=0)
    assert len(results) == 110
    assert accuracy >= least
    assert n_rules <= most


def test_a_sampler_does_not_count_the_imbalance_on_top_of_the_costs():
    X, y = tables.blobs(150, 2000, gap=0.7)
    costs = {"class_weight": {0: 1, 1: 3}, "random_state": 0}
    plain, sampled = (FuzzyRuleClassifier(sampler=s, **costs).fit(X, y) for s in (None, SMOTE()))
    assert sampled.predict(X).mean() == pytest.approx(plain.predict(X).mean(), abs=0.04)
