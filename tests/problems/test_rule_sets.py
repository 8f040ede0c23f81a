"""The compiled scoring of whole rule bases, against the inference path and outside results."""

import numpy as np
import pytest
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from pymoo_fuzzy import ChiClassifier, Miner, TrainingSet
from pymoo_fuzzy import objectives as known
from pymoo_fuzzy.data.loss import RIDGE
from pymoo_fuzzy.problems import PittsburghProblem, RuleSelectionProblem
from tests import reference, tables

FUNCTIONS = [
    known.weighted_error,
    known.log_loss,
    known.penalised_error,
    known.false_positive_rate,
    known.n_rules,
    known.n_conditions,
    known.n_features,
    known.displacement,
]


def random_candidates(data, **options):
    return data.knowledge_base(
        reference.random_rules(data, 25, np.random.default_rng(0)), **options
    )


PROBLEMS = {
    "pittsburgh": PittsburghProblem,
    "baseline": lambda data: PittsburghProblem(data, t_norm="minimum", move_baseline=True),
    "penalised": lambda data: PittsburghProblem(data, rule_weight="penalised"),
    "mined": lambda data: RuleSelectionProblem(Miner().mine(data), data, max_rules=5, shifts=True),
    "farc-hd": lambda data: RuleSelectionProblem(Miner.farc_hd().mine(data), data, shifts=True),
    "winning": lambda data: RuleSelectionProblem(
        random_candidates(data, reasoning="winning"), data
    ),
    "lukasiewicz": lambda data: RuleSelectionProblem(
        random_candidates(data, t_norm="lukasiewicz"), data, shifts=True
    ),
}


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def data(request):
    X, y = tables.loans(1_300)
    y = y.mask((X["age"] > 70).fillna(False), "old") if request.param == 3 else y
    return TrainingSet.from_table(X.drop(columns=["owner", "branch"]), y)


def random_solutions(problem, count):
    return np.random.default_rng(1).uniform(
        problem.xl - 0.2, problem.xu + 0.2, (count, problem.n_var)
    )


@pytest.mark.parametrize("name", PROBLEMS)
def test_any_vector_scores_as_its_knowledge_base_does_in_any_batch(name, data):
    problem = PROBLEMS[name](data)
    X = random_solutions(problem, 6)
    X[0], X[1, ::2] = problem.xl, np.nan
    F = problem.score(X, FUNCTIONS)
    for x, scores, probabilities in zip(X, F, problem.batch(X).probabilities, strict=True):
        base = problem.knowledge_base(x)
        np.testing.assert_allclose(
            probabilities.T, reference.probabilities(base, data.values), atol=1e-5
        )
        expected = known.evaluate(FUNCTIONS, known.Variants.of(base, data), 1)[0]
        np.testing.assert_allclose(scores, expected, rtol=1e-5)
        np.testing.assert_array_equal(scores, problem.score(x, FUNCTIONS)[0])


def test_log_odds_are_scikit_learns_logistic_regression():
    data = TrainingSet.from_table(*tables.blobs(60, 200, gap=1), class_weight=None)
    rules = ["IF x0 is at least High THEN 1", "IF x1 is at most Low AND x2 is at most High THEN 0"]
    problem = RuleSelectionProblem(data.knowledge_base(rules, log_odds=True), data)
    base = problem.knowledge_base(np.ones(2))
    firing = base.firing(data.values).T
    expected = LogisticRegression(C=1 / RIDGE, tol=1e-8).fit(firing, data.y).predict_proba(firing)
    # The weights have two decimals.
    np.testing.assert_allclose(base.probabilities(data.values), expected, atol=3e-3)


def test_the_penalised_loss_is_the_deviance_the_ridge_and_the_costs(data):
    problem = PittsburghProblem(data)
    X, vocabulary = random_solutions(problem, 4), problem.conditions
    for x, (loss, size) in zip(X, problem.evaluate(X), strict=True):
        base = problem.knowledge_base(x)
        log_p = log_softmax(base.scores(data.values) - data.likelihood.shifts, axis=1)
        deviance = -2 * data.loss_weights @ log_p[np.arange(len(data.y)), data.y]
        costs = sum(vocabulary.costs[list(vocabulary.terms_of(rule))].sum() for rule in base.rules)
        expected = deviance + RIDGE * base.weights @ base.weights + costs
        assert loss * 2 * data.loss_weights.sum() == pytest.approx(expected, rel=1e-3)
        assert size == base.n_conditions > 0


def test_a_rule_that_gets_no_weight_or_wins_no_row_is_dropped():
    data = TrainingSet.from_table(*tables.blobs(20, 60))
    good = "IF x0 is at least High THEN 1"
    for idle, options in [
        ("IF x0 is at most Low THEN 1", {"log_odds": True}),
        ("IF x0 is Very high THEN 0 (weight 0.5)", {"reasoning": "winning"}),
    ]:
        candidates = data.knowledge_base([good, idle], **options)
        (kept,) = RuleSelectionProblem(candidates, data).knowledge_base([1, 1]).rules
        assert kept.conditions == candidates.rules[0].conditions


def test_a_set_keeps_one_copy_of_a_rule_and_one_condition_on_a_feature(data):
    problem = PittsburghProblem(data, max_rules=3, max_conditions=3, informed=False)
    last = len(problem.conditions) - 1
    decoded, _ = problem.decode([last, 1.2, 0, -7, -1, -1, 0, -3, last])
    assert decoded.tolist() == [[[0, last, -1], [-1, -1, -1], [-1, -1, -1]]]


def test_the_baseline_moves_only_for_objectives_that_may_want_it(data):
    assert PittsburghProblem(data).n_offsets == 0
    problem = PittsburghProblem(data, [known.false_negative_rate, known.false_positive_rate])
    X = random_solutions(problem, 1).repeat(2, axis=0)
    X[:, -problem.n_offsets :] = [[-1], [1]]
    assert (problem.batch(X).predictions == 0).mean(axis=1).tolist() == [1, 0]


def test_too_many_candidates_are_screened():
    X = np.random.default_rng(0).normal(size=(3_000, 10))
    y = (X[:, 7] > 1).astype(int)
    chi = ChiClassifier(5, rule_weight="certainty").fit(X, y).knowledge_base_
    kept = RuleSelectionProblem(chi, TrainingSet.from_table(X, y, labels=chi)).candidates
    assert chi.n_rules > kept.n_rules == 2_000
    assert kept.consequents.sum() == chi.consequents.sum()


def test_rules_on_other_labels_are_refused(data):
    other = TrainingSet.from_table(*tables.blobs(20, 60))
    with pytest.raises(ValueError, match="labels=knowledge_base"):
        RuleSelectionProblem(Miner().mine(other), data)
    with pytest.raises(ValueError, match="labels=knowledge_base"):
        PittsburghProblem(data, start=Miner().mine(other))
