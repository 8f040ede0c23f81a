import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from pymoo.algorithms.moo.nsga2 import NSGA2

from pymoo_fuzzy import FuzzyRuleClassifier, IntervalClassifier, Search, Tuning
from pymoo_fuzzy.choice import knee
from pymoo_fuzzy.objectives import false_negative_rate, false_positive_rate
from tests import tables

SIGNS = {"debt": 1, "income": -1, "grade": 1}
GRADES = pd.CategoricalDtype(list("EDCBA"), ordered=True)
SWEEPS = {
    "debt": np.linspace(-1, 2, 121),
    "income": np.linspace(-50, 200, 101),
    "grade": pd.Categorical(GRADES.categories, dtype=GRADES),
}


def bumpy(seed):
    """The risk follows `SIGNS` on the whole, but against them in a stretch of each feature."""
    rng = np.random.default_rng(seed)
    debt, income, grade = rng.random(1200), rng.uniform(0, 100, 1200), rng.integers(5, size=1200)
    score = 5 * debt - 4 * (np.abs(debt - 0.6) < 0.12) - income / 25 + 3 * (income > 85)
    score += np.array([0, 2, -0.5, 2, 3])[grade] + rng.logistic(size=1200)
    X = pd.DataFrame(
        {"debt": debt, "income": income, "grade": pd.Categorical.from_codes(grade, dtype=GRADES)}
    )
    return X.mask(rng.random(X.shape) < 0.05), score > 2.5


def worst_step(model, X):
    """Return the furthest that any row's risk moves against a sign, as one feature rises."""
    steps = []
    for name, sweep in SWEEPS.items():
        rows = X[:60].drop(columns=name).merge(pd.DataFrame({name: sweep}), how="cross")
        for scores in (model.predict_risk(rows), model.predict_proba(rows)):
            steps.append(np.min(SIGNS[name] * np.diff(scores[:, 1].reshape(60, -1))))
    return min(steps)


def test_without_signs_the_risk_follows_the_bumps():
    X, y = bumpy(0)
    assert worst_step(FuzzyRuleClassifier(random_state=0).fit(X, y), X) < -0.05


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"tuning": False},
        {"tuning": Tuning(NSGA2(12), ("n_gen", 4))},
        {"tuning": Tuning(objectives=[false_negative_rate, false_positive_rate], choice=knee)},
        {"algorithm": NSGA2(20), "termination": ("n_gen", 3)},
        {"search": Search(ranges=False)},
        {"search": Search(t_norm="minimum")},
        {"sampler": SMOTE()},
    ],
    ids=lambda parameters: "-".join(parameters),
)
def test_signs_hold_for_every_row_at_every_point_of_the_trade_off(parameters, seed):
    X, y = bumpy(seed)
    model = FuzzyRuleClassifier(monotonic_cst=SIGNS, random_state=seed, **parameters).fit(X, y)
    assert model.knowledge_base_.used_features == [0, 1, 2]
    for point in model.trade_off().index:
        assert worst_step(model.at(point), X) > -1e-14


@pytest.mark.parametrize("construction", ["stretch", "tizhoosh"])
def test_signs_hold_through_interval_matching_and_its_tuning(construction):
    X, y = bumpy(0)
    learner = FuzzyRuleClassifier(monotonic_cst=SIGNS, random_state=0)
    model = IntervalClassifier(learner, construction=construction, tuning=True)
    assert worst_step(model.fit(X, y), X) > -1e-14


def test_a_similarity_that_could_break_the_signs_is_refused():
    model = IntervalClassifier(FuzzyRuleClassifier(monotonic_cst=SIGNS), "jaccard", "gaussian")
    with pytest.raises(ValueError, match="monotonic_cst only holds"):
        model.fit(*bumpy(0))


def test_signs_by_position_are_those_by_name():
    by_name, by_position = (
        FuzzyRuleClassifier(monotonic_cst=signs, random_state=0).fit(*bumpy(0)).knowledge_base_
        for signs in ({"debt": 1, "income": -1}, np.array([1, -1, 0]))
    )
    assert by_name == by_position


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"monotonic_cst": {"dept": 1}}, "'dept'"),
        ({"monotonic_cst": {"debt": 2}}, "-1, 0 or 1"),
        ({"monotonic_cst": [1, 0]}, "each of 6 features"),
        ({"monotonic_cst": {"job": 1}}, "no order"),
        (
            {"monotonic_cst": {"debt": 1}, "initial_rules": ["IF debt is Medium THEN good"]},
            "breaks monotonic_cst",
        ),
    ],
)
def test_signs_that_cannot_hold_are_refused(parameters, cause, loans):
    with pytest.raises(ValueError, match=cause):
        FuzzyRuleClassifier(**parameters).fit(*loans)


def test_signs_need_two_classes_and_log_odds():
    X, y = tables.blobs(30, 30)
    with pytest.raises(ValueError, match="two classes"):
        FuzzyRuleClassifier(monotonic_cst=[1, 0, 0]).fit(X, np.arange(60) % 3)
    with pytest.raises(ValueError, match="log-odds"):
        FuzzyRuleClassifier.mo_frbcs_irl_id(monotonic_cst=[1, 0, 0]).fit(X, y)


def test_a_given_knowledge_base_is_held_to_the_signs_and_the_excluded_columns(loans):
    base = (
        FuzzyRuleClassifier(monotonic_cst={"debt": -1}, random_state=0).fit(*loans).knowledge_base_
    )
    given = FuzzyRuleClassifier(initial_rules=base, monotonic_cst={"debt": -1}, exclude=["branch"])
    assert given.fit(*loans).knowledge_base_.rules == base.rules
    with pytest.raises(ValueError, match="breaks monotonic_cst"):
        given.set_params(monotonic_cst={"debt": 1}).fit(*loans)
    with pytest.raises(ValueError, match="uses 'debt', which is excluded"):
        given.set_params(monotonic_cst=None, exclude=["debt"]).fit(*loans)
