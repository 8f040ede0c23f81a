"""The default finds planted rules, in plain words, and finds nothing in noise."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from pymoo_fuzzy import FuzzyRuleClassifier, PittsburghClassifier, RuleSelectionClassifier, Search
from pymoo_fuzzy.marking import SoftMarking
from tests import tables

pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth|.*is read as:UserWarning")
each_seed = pytest.mark.parametrize("seed", range(3))


def fit(X, y, **parameters):
    return FuzzyRuleClassifier(random_state=0, **parameters).fit(X, y)


def antecedents(model):
    return model.audit().rules["rule"].tolist()


def band(X):
    return np.abs(X[:, 0] - 0.5) < 0.15


def xor(X):
    return (X[:, 0] > 0.5) != (X[:, 1] > 0.5)


def checkerboard(X):
    return (3 * X[:, :2]).astype(int).sum(axis=1) % 2


@each_seed
@pytest.mark.parametrize(
    ("shape", "n_noise", "least"),
    [(band, 3, 0.95), (xor, 0, 0.95), (xor, 20, 0.95), (checkerboard, 0, 0.85)],
)
def test_shapes_that_no_single_ramp_separates_are_learned(shape, n_noise, least, seed):
    rng = np.random.default_rng(seed)
    X, X_test = rng.random((2, 2000, 2 + n_noise))
    order = rng.permutation(2 + n_noise)
    model = fit(X[:, order], shape(X))
    assert balanced_accuracy_score(shape(X_test), model.predict(X_test[:, order])) > least
    assert set(order[model.knowledge_base_.used_features]) <= {0, 1}


def test_shuffled_classes_give_next_to_no_rules():
    counts = []
    for seed in range(10):
        X, y = tables.loans(2000, seed)
        counts.append(fit(X, np.random.default_rng(seed).permutation(y)).knowledge_base_.n_rules)
    assert np.median(counts) == 0
    assert np.mean(counts) <= 1


@each_seed
@pytest.mark.parametrize("n_rows", [200, 3000])
def test_no_rule_follows_a_boolean_that_decides_the_class(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, 10))).add_prefix("noise")
    X["flag"] = rng.random(n_rows) < 0.2
    assert antecedents(fit(X, X["flag"])) == ["flag is True"]


@each_seed
def test_random_labels_give_no_confident_risks(seed):
    rng = np.random.default_rng(seed)
    X, X_new = rng.normal(size=(2, 500, 200))
    assert (fit(X, rng.random(500) < 0.5).predict_risk(X_new).max(axis=1) > 0.8).mean() < 0.01


def test_more_rules_are_there_on_request():
    loans = tables.loans(2000)
    counts = [
        fit(*loans, search=Search(SoftMarking(penalty=penalty))).knowledge_base_.n_rules
        for penalty in (10, 1, 0)
    ]
    assert counts[0] < counts[1] < counts[2]


@each_seed
def test_risks_can_be_quoted_for_new_rows_and_no_rule_reads_backwards(seed):
    model, (X, y) = fit(*tables.loans(3000, seed)), tables.loans(20_000, seed + 10)
    risks = pd.Series(model.predict_risk(X)[:, 0])
    bins = pd.cut(risks, [0, 0.02, 0.2, 0.5, 0.8, 1])
    np.testing.assert_allclose(
        (y == "bad").groupby(bins).mean(), risks.groupby(bins).mean(), atol=0.1
    )
    assert model.audit().rules["lift"].min() > 1


@each_seed
def test_each_numeric_condition_has_a_plain_word_and_round_numbers(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"income": rng.lognormal(10.5, 0.4, 1500), "ratio": rng.random(1500) / 70})
    score = 300 * X["ratio"] - X["income"] / 9000 + rng.logistic(size=1500)
    model = fit(X, score > 0)
    assert model.knowledge_base_.used_features == [0, 1]
    for words in " AND ".join(antecedents(model)).split(" AND "):
        assert re.fullmatch(r"\w+ is (high|low) \([\d.,]+ to [\d.,]+\)", words)
    corners = np.array([condition.corners() for condition in model.knowledge_base_.conditions])
    assert all(float(f"{corner:.3g}") == corner for corner in corners.ravel())


@each_seed
@pytest.mark.parametrize("by_moea", [False, True])
def test_counts_are_cut_at_whole_numbers(by_moea, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"late": rng.poisson(1, 1500), "visits": rng.poisson(9, 1500) * 1.0})
    model = FuzzyRuleClassifier(random_state=seed)
    model.set_params(**{"tuning__termination": ("n_gen", 5)} if by_moea else {})
    model.fit(X, 1.5 * X["late"] + X["visits"] / 2 + rng.logistic(size=1500) > 8)
    assert model.knowledge_base_.used_features == [0, 1]
    corners = np.array([condition.corners() for condition in model.knowledge_base_.conditions])
    np.testing.assert_array_equal(corners, corners.round())


def test_all_categories_but_one_are_said_with_not():
    names = ["separated", "married", "widow", "single", "divorced"]
    status = np.repeat(names, [700, 75, 75, 75, 75])
    model = fit(pd.DataFrame({"status": status}), status != "separated")
    assert antecedents(model) == ["status is not separated"]


def test_ordered_categories_keep_their_order():
    levels = ["none", "school", "college", "bachelor", "master", "doctor"]
    codes = np.arange(600) % 6
    X = pd.DataFrame({"degree": pd.Categorical.from_codes(codes, levels, ordered=True)})
    model = fit(X, codes >= 4)
    assert antecedents(model) == ["degree is at least master"]
    assert f"in order, are {'; '.join(levels)}." in str(model.knowledge_base_)


def test_a_category_does_not_get_into_a_rule_on_a_few_rows():
    X, y = tables.loans(1500)
    rare = {"pilot": y.index[y == "bad"][:4], "judge": y.index[y == "good"][:3]}
    for job, rows in rare.items():
        X.loc[rows, "job"] = job
    words = " ".join(antecedents(fit(X, y)))
    assert "job is" in words
    assert not [job for job in rare if job in words]


def test_an_informative_column_of_a_thousand_categories_is_used():
    rng = np.random.default_rng(0)
    codes, is_risky = rng.integers(1000, size=30_000), rng.random(1000) < 0.3
    X = pd.DataFrame({"shop": [f"s{code}" for code in codes], "noise": rng.random(30_000)})
    y = rng.random(30_000) < np.where(is_risky[codes], 0.6, 0.05)
    risks = fit(X[:20_000], y[:20_000]).predict_risk(X[20_000:])[:, 1]
    best = roc_auc_score(y[20_000:], is_risky[codes[20_000:]])
    assert roc_auc_score(y[20_000:], risks) > best - 0.02


def test_a_thousand_categories_of_noise_are_not():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"shop": rng.integers(1000, size=12_000), "x": rng.random(12_000)})
    y = rng.random(12_000) < X["x"] / 2
    assert fit(X.astype({"shop": "category"}), y).knowledge_base_.used_features == [1]


def test_fifty_classes_that_one_number_separates_are_learned():
    X, X_test = np.random.default_rng(0).uniform(0, 50, (2, 2500, 1))
    assert fit(X, X[:, 0].astype(int)).score(X_test, X_test[:, 0].astype(int)) > 0.8


@pytest.mark.parametrize(
    "kind", [FuzzyRuleClassifier, PittsburghClassifier, RuleSelectionClassifier]
)
def test_no_rule_is_said_again_as_its_opposite(kind):
    X = np.random.default_rng(0).normal(size=(5000, 3))
    firing = kind(random_state=0).fit(X, X[:, 0] > 2.33).knowledge_base_.firing(X)
    assert not [pair for pair in combinations(firing, 2) if np.allclose(sum(pair), 1)]


def test_a_wide_table_gives_rules_on_the_few_features_that_count():
    rng = np.random.default_rng(3)
    X = rng.normal(size=(1500, 600))
    y = X[:, :4].sum(axis=1) + rng.normal(0, 0.5, 1500) > 2
    used = FuzzyRuleClassifier(random_state=0).fit(X, y).knowledge_base_.used_features
    assert set(used) == {0, 1, 2, 3}
