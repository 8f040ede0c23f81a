import numpy as np
import pytest
from pymoo.optimize import minimize
from sklearn.datasets import load_iris
from sklearn.metrics import balanced_accuracy_score, log_loss

from pymoo_fuzzy import (
    ArrayNSGA2,
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    TrainingSet,
)
from pymoo_fuzzy.fuzzy.matching import IntervalMatching
from pymoo_fuzzy.objectives import Variants, weighted_error
from pymoo_fuzzy.problems import LateralTuningProblem, WidthTuningProblem
from tests import reference, tables


def setting(model, X, y):
    base = model.fit(X, y).knowledge_base_
    return base, TrainingSet.from_table(X, y, labels=base)


def solutions(problem):
    return np.random.default_rng(0).uniform(problem.xl, problem.xu, (6, problem.n_var))


def test_log_odds_are_tuned_for_log_loss_and_displacement(loans):
    base, data = setting(FuzzyRuleClassifier(random_state=0), *loans)
    problem = LateralTuningProblem(base, data)
    for x, F in zip(X := solutions(problem), problem.evaluate(X), strict=True):
        p = reference.probabilities(problem.knowledge_base(x), data.values)
        loss = log_loss(data.y, p, sample_weight=data.weights)
        np.testing.assert_allclose(F, [loss, x @ x])


def test_votes_are_tuned_for_balanced_accuracy_and_gm3m(loans):
    base, data = setting(ChiClassifier(class_weight="balanced"), *loans)
    problem = LateralTuningProblem(base, data)
    for x, F in zip(X := solutions(problem), problem.evaluate(X), strict=True):
        predicted = reference.probabilities(problem.knowledge_base(x), data.values).argmax(axis=1)
        error = 1 - balanced_accuracy_score(data.y, predicted, sample_weight=data.counts)
        np.testing.assert_allclose(F, [error, 1 - (1 - 2 * np.abs(x).max()) ** (1 / 3)])


def test_balanced_accuracy_has_the_known_value():
    cells = np.array([[1, 1], [1, 0], [0, 1], [0, 0]])
    data = TrainingSet.from_table(cells[:, 1:], cells[:, 0], sample_weight=[600, 100, 200, 100])
    predicted = np.eye(2)[data.values[:, 0].astype(int)].T[None]
    assert 1 - weighted_error(Variants(np.zeros((1, 1)), predicted, data)) == pytest.approx(
        0.595, abs=5e-4
    )


@pytest.mark.parametrize(
    "model", [ChiClassifier(), IntervalClassifier(None, "jaccard", "gaussian")]
)
@pytest.mark.parametrize("kind", [LateralTuningProblem, WidthTuningProblem])
def test_any_knowledge_base_can_be_tuned_and_scores_what_it_promised(model, kind):
    X, y = load_iris(return_X_y=True)
    base, data = setting(model, X, y)
    options = {"matching": IntervalMatching("jaccard", "gaussian")} if base.curves else {}
    problem = kind(base, data, **(options if kind is WidthTuningProblem else {}))
    result = minimize(problem, ArrayNSGA2(20), ("n_gen", 8), seed=0)
    best = result.F[:, 0].argmin()
    tuned = FuzzyRuleClassifier.from_knowledge_base(problem.knowledge_base(result.X[best]), X, y)
    assert 1 - tuned.score(X, y) == pytest.approx(result.F[best, 0])
    assert result.F[best, 0] < problem.evaluate(problem.origin)[0]


def test_a_value_above_the_training_maximum_stays_fully_very_high(data):
    problem = LateralTuningProblem(data.knowledge_base(["IF debt is Very high THEN bad"]), data)
    row = data.values[:1].copy()
    row[0, 1] = np.nanmax(data.values[:, 1]) + 1e-6
    assert problem.knowledge_base([99.0]).firing(row) == 1


def test_data_with_other_categories_is_refused(data):
    other = TrainingSet.from_table(*tables.blobs(5, 5))
    with pytest.raises(ValueError, match="labels=knowledge_base"):
        LateralTuningProblem(data.knowledge_base(["IF debt is Low THEN good"]), other)


def test_widths_are_not_tuned_under_another_measure():
    base, data = setting(
        IntervalClassifier(None, "zeng_li", "gaussian"), *load_iris(return_X_y=True)
    )
    with pytest.raises(ValueError, match="widened in another way"):
        WidthTuningProblem(base, data)
