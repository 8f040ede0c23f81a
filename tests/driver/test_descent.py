import numpy as np
import pandas as pd
import pytest
from scipy.special import log_softmax, softmax

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.driver._descent_kernel import GAP, Rules, loss_and_slopes
from pymoo_fuzzy.driver.descent import Descent
from pymoo_fuzzy.objectives import Variants, log_loss
from pymoo_fuzzy.problems.tuning_genes import LateralGenes
from tests import reference

# A band, a rising ramp and a falling one; then four weights and three intercepts.
CORNERS = [0.1, 0.3, 0.5, 0.9, 0.2, 0.7, -GAP / 4, -GAP / 2, GAP / 2, GAP / 4, 0.4, 0.8]
PARAMETERS = np.array([*CORNERS, 1.5, 0.7, 2.0, 0.4, 0.0, -0.5, 0.3])


@pytest.fixture(scope="module")
def rules():
    """More rows than one block holds, with gaps, shared conditions and a crisp rule."""
    rng = np.random.default_rng(0)
    return Rules(
        values=np.where(rng.random((3, 700)) < 0.1, GAP, rng.random((3, 700))).astype(np.float32),
        means=np.array([0.4, 0.55, 0.6], np.float32),
        conditions=np.array([[0, 1], [1, -1], [2, 0], [-1, -1]]),
        crisp=(rng.random((4, 700)) < 0.8).astype(np.float32),
        consequents=np.array([0, 1, 2, 1]),
        y=rng.integers(3, size=700).astype(np.int32),
        sample_weight=rng.uniform(0.2, 3, 700).astype(np.float32),
    )


def plain_scores(rules, parameters):
    corners, weights, intercepts = np.split(parameters, [12, 16])
    degrees = [
        np.where(x == GAP, mean, np.interp(x, own, [0, 1, 1, 0]))
        for x, mean, own in zip(rules.values, rules.means, corners.reshape(3, 4), strict=True)
    ]
    firing = rules.crisp * np.array([*degrees, np.ones(700)])[rules.conditions].prod(axis=1)
    return np.eye(3)[rules.consequents].T @ (weights[:, None] * firing) + intercepts[:, None]


def plain_loss(rules, parameters):
    log_p = log_softmax(plain_scores(rules, parameters), axis=0)
    return -rules.sample_weight @ log_p[rules.y, np.arange(700)]


def differences(function):
    steps = 1e-6 * np.eye(len(PARAMETERS))
    return np.array([function(PARAMETERS + h) - function(PARAMETERS - h) for h in steps]) / 2e-6


def test_the_loss_equals_plain_numpy_and_its_gradient_finite_differences(rules):
    gradient = np.zeros(len(PARAMETERS))
    loss = loss_and_slopes(rules, PARAMETERS, False, gradient)
    assert loss == pytest.approx(plain_loss(rules, PARAMETERS), rel=1e-6)
    expected = differences(lambda parameters: plain_loss(rules, parameters))
    np.testing.assert_allclose(gradient, expected, rtol=1e-4, atol=1e-3)


def test_the_curvature_is_the_gauss_newton_diagonal_of_each_class(rules):
    curvature = np.zeros(len(PARAMETERS))
    loss_and_slopes(rules, PARAMETERS, True, curvature)
    p = softmax(plain_scores(rules, PARAMETERS), axis=0)
    jacobian = differences(lambda parameters: plain_scores(rules, parameters))
    expected = (jacobian**2 * p * (1 - p) * rules.sample_weight).sum(axis=(1, 2))
    np.testing.assert_allclose(curvature, expected, rtol=1e-4)


def test_descent_starts_from_the_loss_of_the_inference_path_and_lowers_it(data):
    rules = reference.random_rules(data, 12, np.random.default_rng(0))
    base = data.knowledge_base(rules, log_odds=True)
    _, tuned, losses = Descent(LateralGenes(base, data), data, ridge=1, price=4).run()
    before, after = (
        log_loss(Variants.of(data.with_means(b), data))[0] * data.weights.sum()
        for b in (base, tuned)
    )
    assert losses[0] == pytest.approx(before, rel=1e-4)
    assert after == pytest.approx(min(losses), rel=0.02)
    assert after < 0.9 * before


def test_descent_finds_a_planted_ramp():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 100, 8000)
    y = 6 * np.interp(x, [40, 70], [0, 1]) - 3 + rng.logistic(size=8000) > 0
    data = TrainingSet.from_table(pd.DataFrame({"x": x}), y, class_weight=None)
    start = ["IF x is high (30 to 80) THEN True (weight 4)"]
    base = data.knowledge_base(start, log_odds=True, baseline=(0, -2))
    (rule,) = Descent(LateralGenes(base, data), data, ridge=0.1, price=1).run()[1].rules
    np.testing.assert_allclose(rule.conditions[0].corners()[:2], [40, 70], atol=2)
    assert rule.weight == pytest.approx(6, abs=0.4)
