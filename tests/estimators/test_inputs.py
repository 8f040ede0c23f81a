"""Unusual columns, classes and weights, given to every estimator."""

import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import clone
from sklearn.ensemble import BaggingClassifier

from pymoo_fuzzy import FuzzyRuleClassifier, IntervalClassifier
from tests import tables
from tests.methods import ESTIMATORS

pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth|.*barely tell labels:UserWarning")


@pytest.fixture(params=ESTIMATORS)
def estimator(request):
    return clone(ESTIMATORS[request.param])


def with_learning(estimator, **parameters):
    """Set parameters on whichever estimator learns the rules."""
    prefix = "estimator__" if isinstance(estimator, IntervalClassifier) else ""
    return estimator.set_params(**{prefix + name: value for name, value in parameters.items()})


def used(model):
    bases = [model.at(point).knowledge_base_ for point in model.trade_off().index]
    return {base.partitions[feature].name for base in bases for feature in base.used_features}


def test_row_names_of_a_table_sorted_by_class_are_left_out_and_income_stays(estimator):
    X = pd.DataFrame({"row.names": np.arange(1, 121), "income": np.arange(120) * 37 + 900})
    with pytest.warns(UserWarning, match=r"'row\.names' is left out"):
        estimator.fit(X, np.arange(120) < 40)
    assert used(estimator) == {"income"}


def test_no_rule_uses_an_excluded_column(estimator, loans):
    assert used(with_learning(estimator, exclude=["debt", 2]).fit(*loans)) <= {
        "income",
        "owner",
        "age",
    }
    with pytest.raises(ValueError, match=r"exclude.*'dept'"):
        with_learning(estimator, exclude=["dept"]).fit(*loans)


def test_a_given_rule_may_not_use_an_excluded_column(loans):
    model = FuzzyRuleClassifier(initial_rules=["IF job is temp THEN bad"], exclude=["job"])
    with pytest.raises(ValueError, match="'job', which is excluded"):
        model.fit(*loans)


def test_a_sampler_sees_the_users_classes(estimator):
    seen = []

    def strategy(y):
        seen.append(dict(zip(*np.unique(y, return_counts=True), strict=True)))
        return {1: 25}

    X, codes = tables.blobs(30, 90)
    with_learning(estimator, sampler=RandomUnderSampler(sampling_strategy=strategy))
    learned = estimator.learner().learn(X, codes + 1, None, np.random.default_rng(0))
    assert seen[0] == {1: 90, 2: 30}
    assert learned.data.class_sizes.tolist() == [25, 30]


def test_a_masked_class_is_a_gap_in_the_target(estimator):
    X, y = tables.blobs(10, 30)
    with pytest.raises(ValueError, match=r"missing .* row 7"):
        estimator.fit(X, np.ma.masked_where(np.arange(40) == 7, y))


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({}, "common"),
        ({"class_weight": "balanced"}, "common"),
        ({"class_weight": None}, "common"),
        ({"class_weight": {"a rare": 20}}, "a rare"),
    ],
)
def test_without_rules_rows_get_the_commonest_class_unless_costs_differ(
    estimator, parameters, expected
):
    X, y = np.ones((60, 2)), np.repeat(["a rare", "common", "rarer"], [15, 35, 10])
    with pytest.warns(UserWarning, match="No rule was worth learning"):
        with_learning(estimator, **parameters).fit(X, y)
    assert estimator.predict(X[:1]).tolist() == [expected]


def test_a_bootstrap_sample_without_the_rare_class_fits_as_a_tree_does(estimator):
    X, y = tables.blobs(3, 197)
    bagging = BaggingClassifier(estimator, 6, max_samples=20, random_state=0).fit(X, y)
    members = zip(bagging.estimators_, bagging.estimators_samples_, strict=True)
    blind = [member for member, rows in members if not y[rows].any()]
    assert blind
    assert not any(member.predict(X).any() for member in blind)
    np.testing.assert_allclose(bagging.predict_proba(X).sum(axis=1), 1)


@pytest.mark.parametrize("weight", [1e307, 1e-307])
def test_extreme_sample_weights_give_a_model(estimator, weight):
    X, y = tables.blobs(20, 60)
    assert estimator.fit(X, y, sample_weight=np.full(80, weight)).score(X, y) > 0.95


@pytest.mark.parametrize("rule", ["IF income < 80 THEN bad", "IF Income<=80 THEN bad"])
def test_an_inequality_is_answered_with_how_to_write_it(rule, loans):
    with pytest.raises(ValueError, match=r"write 'income is low \(90 to 70\)'"):
        FuzzyRuleClassifier(initial_rules=[rule]).fit(*loans)


def test_a_clone_of_given_rules_keeps_them(data, loans):
    base = data.knowledge_base(["IF debt is high (0.5 to 0.9) THEN bad (weight 2)"], log_odds=True)
    model = clone(FuzzyRuleClassifier.from_knowledge_base(base, *loans))
    assert model.fit(*tables.loans(seed=1)).knowledge_base_ == base
