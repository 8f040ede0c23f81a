import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from pymoo_fuzzy.fuzzy.weights import Batch, gather_evidence, softmax_regression
from tests import reference


def test_evidence_equals_plain_numpy(data):
    base = data.knowledge_base(reference.random_rules(data, 20, np.random.default_rng(0)))
    weighted = reference.firing(base, data.values) * data.weights / data.weights.sum()
    shares, totals = gather_evidence(base, data.values, data.y, data.weights)
    np.testing.assert_allclose(totals, weighted.sum(axis=1), atol=1e-9)
    np.testing.assert_allclose(shares[0] * totals, weighted[:, data.y == 0].sum(axis=1), atol=1e-9)


def test_two_classes_give_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    inputs, weights = rng.random((3, 700)), rng.random(700)
    y = (rng.random(700) < 1 / (1 + np.exp(1 - np.array([3, 2, -4]) @ inputs))).astype(int)
    batches = [
        Batch(inputs[:, part], y[part], weights[part]) for part in np.split(np.arange(700), 2)
    ]
    fitted, intercepts = softmax_regression(
        batches, np.array([1, 1, 0]), np.zeros(3), np.zeros(2), 1
    )
    outside = LogisticRegression(C=1, tol=1e-8).fit(inputs.T, y, weights)
    np.testing.assert_allclose(fitted * [1, 1, -1], outside.coef_[0], atol=0.01)
    np.testing.assert_allclose(np.diff(intercepts), outside.intercept_, atol=0.01)


def test_many_classes_reach_scipys_bounded_optimum():
    rng = np.random.default_rng(1)
    y, owners = rng.integers(3, size=400), np.array([0, 1, 2, 0, 1])
    inputs = rng.random((5, 400)) + np.array([1, 1, 1, -0.3, -0.3])[:, None] * (
        y == owners[:, None]
    )

    def loss(point):
        scores = np.eye(3)[owners].T @ (point[:5, None] * inputs) + point[5:, None]
        return (point[:5] ** 2).sum() - log_softmax(scores, axis=0)[y, np.arange(400)].sum()

    best = minimize(loss, np.zeros(8), bounds=[(0, None)] * 5 + [(None, None)] * 3)
    batch = Batch(inputs, y, np.ones(400))
    fitted, intercepts = softmax_regression([batch], owners, np.full(5, 3.0), np.zeros(3), 2)
    assert loss(np.concatenate([fitted, intercepts])) < best.fun * 1.001
    assert fitted[3:].tolist() == [0, 0]


@pytest.mark.parametrize("seed", range(10))
def test_alike_inputs_reach_the_same_fit_from_any_start(seed):
    rng = np.random.default_rng(seed)
    y, owners = rng.integers(2, size=3000), np.arange(20) % 2
    mix = rng.normal(size=(20, 4)) @ (rng.normal(size=(4, 3000)) + y * rng.normal(size=(4, 1)))
    batch = Batch(0.7 + 0.2 * np.tanh(mix / 2), y, np.ones(3000))

    def log_odds(start):
        fitted, intercepts = softmax_regression([batch], owners, start, np.zeros(2), 1)
        return (fitted * (2 * owners - 1)) @ batch.inputs + np.diff(intercepts)

    np.testing.assert_allclose(log_odds(4 * rng.random(20) ** 3), log_odds(np.zeros(20)), atol=0.15)
