import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression

from pymoo_fuzzy.fuzzy.logistic import Regression


def test_two_classes_give_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    inputs, weights = rng.random((3, 2500)), rng.random(2500)
    y = (rng.random(2500) < expit(np.array([3, 2, -4]) @ inputs - 1)).astype(int)
    fitted, intercepts, _ = Regression(y, weights, ridge=2).fit(
        inputs, np.array([1, 1, 0]), np.zeros(3), np.zeros(2)
    )
    outside = LogisticRegression(C=1 / 2, tol=1e-8).fit(inputs.T, y, weights)
    np.testing.assert_allclose(fitted * [1, 1, -1], outside.coef_[0], atol=0.01)
    np.testing.assert_allclose(np.diff(intercepts), outside.intercept_, atol=0.01)


@pytest.mark.parametrize("start", [0.0, 3.0])
@pytest.mark.parametrize("n_classes", [2, 3, 6])
def test_weights_reach_scipys_optimum_with_the_bound_at_0(n_classes, start):
    rng = np.random.default_rng(1)
    y, weights = rng.integers(n_classes, size=400), rng.uniform(0.5, 2, 400)
    # The last two inputs speak against their classes.
    owners, signs = np.array([*range(n_classes), 0, 1]), np.array([1] * n_classes + [-0.3] * 2)
    count = len(owners)
    inputs = rng.random((count, 400)) + signs[:, None] * 0.5 * (y == owners[:, None])

    def loss(point):
        scores = np.eye(n_classes)[owners].T @ (point[:count, None] * inputs) + point[count:, None]
        log_p = log_softmax(scores, axis=0)[y, np.arange(400)]
        return 2 * (point[:count] ** 2).sum() - 2 * weights @ log_p

    bounds = [(0, None)] * count + [(None, None)] * n_classes
    best = minimize(loss, np.zeros(len(bounds)), bounds=bounds)
    fitted, intercepts, reported = Regression(y, weights, ridge=2).fit(
        inputs, owners, np.full(count, start), np.zeros(n_classes)
    )
    assert loss(np.concatenate([fitted, intercepts])) == pytest.approx(best.fun, rel=1e-3)
    assert reported == pytest.approx(best.fun, rel=1e-3)
    assert fitted[-2:].tolist() == [0, 0]


@pytest.mark.parametrize("seed", range(10))
def test_alike_inputs_reach_the_same_fit_from_any_start(seed):
    rng = np.random.default_rng(seed)
    y, owners = rng.integers(2, size=3000), np.arange(20) % 2
    mix = rng.normal(size=(20, 4)) @ (rng.normal(size=(4, 3000)) + y * rng.normal(size=(4, 1)))
    inputs, regression = 0.7 + 0.2 * np.tanh(mix / 2), Regression(y, np.ones(3000), ridge=1)

    def log_odds(start):
        fitted, intercepts, _ = regression.fit(inputs, owners, start, np.zeros(2))
        return (fitted * (2 * owners - 1)) @ inputs + np.diff(intercepts)

    np.testing.assert_allclose(log_odds(4 * rng.random(20) ** 3), log_odds(np.zeros(20)), atol=0.15)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_each_model_of_a_population_is_fitted_as_if_alone(n_classes):
    rng = np.random.default_rng(0)
    y, owners = rng.integers(n_classes, size=300), np.arange(4) % n_classes
    inputs = rng.random((4, 300)) + 0.3 * (y == owners[:, None])
    regression, places = Regression(y, np.ones(300), 1), np.array([[0, 1, 2], [3, -1, 0], [-1] * 3])
    weights, _, losses = regression.fit_each(
        inputs, places, owners[places], np.zeros((3, 3)), np.zeros((3, n_classes))
    )
    for row, fitted, loss in zip(places, weights, losses, strict=True):
        used = row[row >= 0]
        alone = regression.fit(inputs[used], owners[used], 0.0 * used, np.zeros(n_classes))
        np.testing.assert_allclose(fitted[row >= 0], alone[0], atol=1e-5)
        assert loss == pytest.approx(alone[2])


def test_inputs_for_other_rows_are_refused():
    regression = Regression(np.array([0, 1, 1]), np.ones(3), 1)
    with pytest.raises(ValueError, match="a value for each row"):
        regression.fit(np.ones((1, 2)), np.array([1]), np.zeros(1), np.zeros(2))
