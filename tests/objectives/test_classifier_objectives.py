"""Objectives of a whole classifier, against scikit-learn's metrics and plain counts."""

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn import metrics

from pymoo_fuzzy import FuzzyRuleClassifier, TrainingSet, Tuning
from pymoo_fuzzy.objectives import (
    Variants,
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
    feature_cost,
    log_loss,
    n_conditions,
    n_features,
    n_rules,
    penalised_error,
    weighted_error,
)

RULES = [
    "IF debt is at least High AND income is at most Medium THEN bad",
    "IF debt is at most Medium THEN good (weight 0.3)",
]


@pytest.fixture
def scored(loans):
    """A batch of one on shuffled and repeated rows, with the table and its predictions."""
    rows = np.random.default_rng(0).integers(600, size=900)
    X, y = loans[0].iloc[rows], loans[1].iloc[rows]
    data = TrainingSet.from_table(X, y)
    base = data.knowledge_base(RULES)
    with pytest.warns(UserWarning, match="gap"):
        model = FuzzyRuleClassifier.from_knowledge_base(base, X, y)
        return Variants.of(base, data), X, y.to_numpy(), model.predict(X)


def test_errors_and_rates_are_scikit_learns(scored):
    batch, _, y, predicted = scored
    missed = {c: 1 - metrics.recall_score(y, predicted, pos_label=c) for c in ("bad", "good")}
    assert 0 < missed["bad"] != missed["good"]
    assert weighted_error(batch) == pytest.approx(1 - metrics.balanced_accuracy_score(y, predicted))
    assert false_negative_rate(batch) == pytest.approx(missed["bad"])
    assert false_positive_rate(batch) == pytest.approx(missed["good"])
    assert false_negative_rate("good")(batch) == pytest.approx(missed["good"])
    assert false_positive_rate(pos_label="good")(batch) == pytest.approx(missed["bad"])


@pytest.mark.parametrize("column", ["owner", "job"])
def test_the_gap_is_the_widest_between_the_users_groups(scored, column):
    batch, X, y, predicted = scored
    recalls = pd.Series(predicted == "bad")[y == "bad"].groupby(X[column].to_numpy()[y == "bad"])
    assert equal_opportunity_gap(column)(batch) == pytest.approx(np.ptp(recalls.mean()))


def test_sizes_and_costs_count_each_feature_once(scored):
    functions = n_rules, n_conditions, n_features, feature_cost({"debt": 2.5, "age": 100})
    assert [function(scored[0])[0] for function in functions] == [2, 3, 2, 2.5]


def test_farc_hds_loss_charges_for_rows_and_classes_without_a_rule():
    data = TrainingSet.from_table([[0], [0], [1], [2], [2]], list("aabbb"), class_weight=None)
    batch = Variants.of(data.knowledge_base(["IF x0 is Low THEN a"]), data)
    assert penalised_error(batch) == pytest.approx(5 * 3 + 5)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: equal_opportunity_gap("sex"), "not columns of X"),
        (lambda: equal_opportunity_gap("income"), "from 2 to 100 groups"),
        (lambda: equal_opportunity_gap("branch"), "gives 1"),
        (lambda: equal_opportunity_gap, "name of a column"),
        (lambda: false_negative_rate("late"), "not one of"),
        (lambda: feature_cost({"salary": 1}), "not columns of X"),
        (lambda: feature_cost({"debt": -1}), "The cost of 'debt'"),
        (lambda: feature_cost([1, 2]), "a cost for each name"),
    ],
)
def test_a_mistake_is_named(scored, make, message):
    with pytest.raises(ValueError, match=message):
        make()(scored[0])


@pytest.mark.filterwarnings("ignore:.*gap:UserWarning")
def test_they_serve_in_tuning_and_count_real_rows(loans):
    X, y = loans
    tuning = Tuning(objectives=[false_negative_rate, false_positive_rate, n_rules, log_loss])
    model = FuzzyRuleClassifier(max_rules=3, sampler=SMOTE(), tuning=tuning, random_state=0)
    run = model.fit(X, y).runs_[-1]
    recalls = metrics.recall_score(y, model.predict(X), average=None)
    assert run.F[run.chosen, :3] == pytest.approx([*(1 - recalls), model.knowledge_base_.n_rules])
