"""Every learner works with other shapes, reasonings and t-norms than its default ones."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    Miner,
    PittsburghClassifier,
    RuleSelectionClassifier,
    ScanMiner,
    Search,
    TrainingSet,
    Tuning,
)
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.problems import LateralTuningProblem, RuleSelectionProblem

SHORT = {"termination": ("n_gen", 6), "random_state": 0}
TUNED = {"tuning": Tuning(termination=("n_gen", 3)), "random_state": 0}


@pytest.fixture
def table():
    """The rare class needs both a high debt and a low income."""
    X = pd.DataFrame(np.random.default_rng(0).uniform(0, 100, (300, 2)), columns=["debt", "income"])
    return X, (X.debt > 50) & (X.income < 50)


def small(x):
    return expit((50 - x) / 8)


def large(x):
    return expit((x - 50) / 8)


def hamacher(a, b):
    return a * b / np.maximum(a + b - a * b, 1e-12)


def euclidean(strengths):
    return np.sqrt((strengths**2).sum(axis=0))


def assert_has_learned(model, table):
    assert model.knowledge_base_.rules
    X, y = table
    assert (model.predict(X) == y).groupby(y).mean().mean() > 0.8


def plain_firing(base, X, join):
    return np.array(
        [
            np.frompyfunc(join, 2, 1).reduce(
                [
                    c.membership(base.partitions[c.feature]).degrees(X.iloc[:, c.feature].values)
                    for c in rule.conditions
                ]
            )
            for rule in base.rules
        ],
        float,
    )


WITH_LABELS = {
    "default": lambda labels: FuzzyRuleClassifier(labels=labels, **TUNED),
    "no scan": lambda labels: FuzzyRuleClassifier(
        labels=labels, search=Search(scan=False), **SHORT
    ),
    "votes": lambda labels: FuzzyRuleClassifier(
        labels=labels, search=Search(HardMarking()), **TUNED
    ),
    "chi": ChiClassifier,
    "pittsburgh": lambda labels: PittsburghClassifier(labels=labels, **SHORT),
    "pittsburgh votes": lambda labels: PittsburghClassifier(
        labels=labels, rule_weight="penalised", michigan=0.5, **SHORT
    ),
    "selection": lambda labels: RuleSelectionClassifier(labels=labels, shifts=True, **SHORT),
    "farc-hd": lambda labels: RuleSelectionClassifier.farc_hd(labels=labels, **SHORT),
}
OWN = {"small": small, "large": large}
LABELS = {
    "functions": Labels(features={"debt": OWN, "income": OWN}),
    "gaussian": Labels(shape="gaussian"),
}


@pytest.mark.parametrize("shape", LABELS)
@pytest.mark.parametrize("learner", WITH_LABELS)
def test_rules_are_made_of_the_given_shapes(learner, shape, table):
    model = WITH_LABELS[learner](LABELS[shape]).fit(*table)
    assert_has_learned(model, table)
    base = model.knowledge_base_
    for condition in base.conditions:
        membership = condition.membership(base.partitions[condition.feature])
        # A trapezoid would be straight nearly everywhere.
        curvature = np.diff(membership.degrees(np.linspace(0, 100, 201)), 2)
        assert np.count_nonzero(np.abs(curvature) > 1e-9) > 20


@pytest.mark.parametrize("shape", LABELS)
@pytest.mark.parametrize("learner", ["chi", "default"])
def test_curved_labels_cannot_be_widened(learner, shape, table):
    with pytest.raises(ValueError, match="Only labels with straight slopes can be widened"):
        IntervalClassifier(WITH_LABELS[learner](LABELS[shape])).fit(*table)


@pytest.mark.parametrize("shape", LABELS)
@pytest.mark.parametrize("reasoning", [euclidean, "choquet"])
@pytest.mark.parametrize("kind", [LateralTuningProblem, partial(RuleSelectionProblem, shifts=True)])
def test_a_search_scores_the_classifier_that_it_hands_out(kind, reasoning, shape, table):
    base = ChiClassifier(LABELS[shape], hamacher, reasoning).fit(*table).knowledge_base_
    problem = kind(base, TrainingSet.from_table(*table, labels=base))
    X = np.random.default_rng(0).uniform(problem.xl, problem.xu, (4, problem.n_var))
    for x, scored in zip(X, problem.batch(X).probabilities, strict=True):
        moved = problem.knowledge_base(x)
        assert moved.partitions != base.partitions
        np.testing.assert_allclose(moved.probabilities(problem.rows.values).T, scored, atol=1e-4)


WITH_REASONING = {
    "votes": lambda reasoning: FuzzyRuleClassifier(
        search=Search(HardMarking(reasoning=reasoning)), **TUNED
    ),
    "chi": lambda reasoning: ChiClassifier(5, reasoning=reasoning, random_state=0),
    "interval": lambda reasoning: IntervalClassifier(
        ChiClassifier(5, reasoning=reasoning), **TUNED
    ),
    "selection": lambda reasoning: RuleSelectionClassifier(
        ChiClassifier(reasoning=reasoning), shifts=True, **SHORT
    ),
}


@pytest.mark.parametrize("learner", WITH_REASONING)
def test_a_reasoning_function_gives_the_scores(learner, table):
    model = WITH_REASONING[learner](euclidean).fit(*table)
    assert_has_learned(model, table)
    base, values = model.knowledge_base_, model.encode(table[0])
    votes = base.firing(values) * base.weights[:, None]
    expected = [euclidean(votes[base.consequents == k]) for k in (0, 1)]
    np.testing.assert_allclose(base.scores(values).T, expected, atol=1e-6)


@pytest.mark.parametrize("learner", WITH_REASONING)
def test_choquets_powers_are_learned(learner, table):
    model = WITH_REASONING[learner]("choquet").fit(*table)
    assert_has_learned(model, table)
    assert len(model.knowledge_base_.aggregation.powers) == 2


@pytest.mark.parametrize("learner", WITH_REASONING)
def test_a_reasoning_that_gives_no_scores_is_named(learner, table):
    with pytest.raises(ValueError, match="reasoning sum must give each row a score"):
        WITH_REASONING[learner](np.sum).fit(*table)


WITH_T_NORM = {
    "default": lambda t: FuzzyRuleClassifier(search=Search(t_norm=t), **TUNED),
    "votes": lambda t: FuzzyRuleClassifier(search=Search(HardMarking(), t_norm=t), **TUNED),
    "chi": lambda t: ChiClassifier(5, t),
    "pittsburgh": lambda t: PittsburghClassifier(t_norm=t, **SHORT),
    "pittsburgh votes": lambda t: PittsburghClassifier(
        max_rules=2, t_norm=t, rule_weight="penalised", termination=("n_gen", 30), random_state=0
    ),
    "selection": lambda t: RuleSelectionClassifier(ScanMiner(t_norm=t), **SHORT),
    "mined": lambda t: RuleSelectionClassifier(Miner(t_norm=t), shifts=True, **SHORT),
}


@pytest.mark.parametrize("learner", WITH_T_NORM)
def test_a_t_norm_function_joins_the_conditions(learner, table):
    model = WITH_T_NORM[learner](hamacher).fit(*table)
    assert_has_learned(model, table)
    base, X = model.knowledge_base_, table[0]
    assert base.n_conditions > base.n_rules
    np.testing.assert_allclose(
        base.firing(model.encode(X)), plain_firing(base, X, hamacher), atol=1e-6
    )


def test_interval_labels_take_a_t_norm_function(table):
    by_name, by_function = (
        IntervalClassifier(ChiClassifier(5, t_norm), **TUNED).fit(*table).predict_proba(table[0])
        for t_norm in ("minimum", np.minimum)
    )
    np.testing.assert_allclose(by_function, by_name, atol=1e-6)


def test_log_odds_are_not_fitted_for_a_reasoning_that_does_not_add_them(table):
    class Euclidean(SoftMarking):
        reasoning = staticmethod(euclidean)

    learned = FuzzyRuleClassifier(random_state=0).fit(*table).knowledge_base_
    for model in (
        FuzzyRuleClassifier(search=Search(Euclidean())),
        RuleSelectionClassifier(replace(learned, reasoning=euclidean)),
    ):
        with pytest.raises(ValueError, match="Log-odds are fitted to add up"):
            model.fit(*table)
