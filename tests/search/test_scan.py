"""The compiled scan, against plain NumPy."""

import numpy as np
import pytest

from pymoo_fuzzy.fuzzy.firing import padded
from pymoo_fuzzy.fuzzy.rules import Trapezoid
from pymoo_fuzzy.marking import SoftMarking
from pymoo_fuzzy.search.class_scores import Move
from pymoo_fuzzy.search.growth import Growth
from pymoo_fuzzy.search.residuals import MAX_COMPARED, Residuals
from pymoo_fuzzy.search.vocabulary import Vocabulary
from tests import reference

each_vocabulary = pytest.mark.parametrize(
    ("ranges", "ramps"), [(False, False), (True, False), (True, True)]
)
# Vertical edges, at ages that some rows have.
CRISP = [Trapezoid(4, 40, 40), Trapezoid(4, full_to=30, ends=30), Trapezoid(4, 25, 25, 60, 60)]


def plain_degrees(vocabulary):
    """Return terms × rows, and a last row of ones for the padding. A gap takes the mean degree."""
    data, degrees = vocabulary.rows, []
    for condition in vocabulary:
        x = data.values[:, condition.feature]
        if condition in CRISP:
            degree = (condition.full_from <= x) & (x <= condition.full_to)
        else:
            degree = reference.degree(data.knowledge_base(), condition, data.values)
        is_gap = np.isnan(x) & (not condition.asks_if_missing)
        degrees.append(np.where(is_gap, degree[~is_gap].mean(), degree))
    return np.array([*degrees, np.ones(len(data.y))])


@pytest.mark.parametrize("t_norm", ["product", "minimum", "lukasiewicz"])
@each_vocabulary
def test_firing_equals_plain_numpy(every_kind, t_norm, ranges, ramps):
    vocabulary = Vocabulary(every_kind, ranges, ramps, given=CRISP)
    terms = np.random.default_rng(0).integers(len(vocabulary), size=(300, 3))
    terms[:100, 1:] = terms[:200, 2] = -1
    degrees = plain_degrees(vocabulary)[terms]
    expected = {
        "product": degrees.prod(axis=1),
        "minimum": degrees.min(axis=1),
        "lukasiewicz": np.maximum(degrees.sum(axis=1) - 2, 0),
    }
    errors = np.abs(vocabulary.firing(terms, t_norm) - expected[t_norm])
    assert errors[:, ~np.isnan(every_kind.values).any(axis=1)].max() < 1e-5
    # A gap takes the mean degree as it is printed, with three digits.
    assert errors.max() < 1.5e-3


@each_vocabulary
def test_degrees_between_knots_equal_plain_numpy(every_kind, ranges, ramps):
    vocabulary = Vocabulary(every_kind, ranges, ramps, given=CRISP)
    found = vocabulary.degrees_at(np.arange(len(vocabulary))[:, None], np.arange(600))
    np.testing.assert_allclose(found, plain_degrees(vocabulary)[:-1], atol=1e-5)


@pytest.mark.parametrize("n_earlier", [0, 3, MAX_COMPARED])
@each_vocabulary
def test_sums_equal_plain_numpy_for_every_term_and_parent(every_kind, ranges, ramps, n_earlier):
    vocabulary, rng = Vocabulary(every_kind, ranges, ramps, given=CRISP), np.random.default_rng(0)
    assert any(condition.asks_if_missing for condition in vocabulary)
    degrees, ridge = plain_degrees(vocabulary), 0.7
    g, h, weights = rng.normal(size=600), rng.random(600), rng.normal(size=n_earlier)
    earlier = degrees[rng.integers(len(vocabulary), size=(n_earlier, 2))].prod(axis=1)
    parents = degrees[[-1, -1, *rng.integers(len(vocabulary), size=4)]].astype(np.float32)
    replaced = [-1, n_earlier - 1, -1, -1, min(n_earlier - 1, 0), min(n_earlier - 1, 1)]
    residuals = Residuals(vocabulary, 0, np.array([g, h]), earlier, weights, ridge)
    g = reference.gradient_after_refit(g, h, earlier, weights, ridge)
    found = residuals.scan(parents, replaced)

    for place, (parent, old) in enumerate(zip(parents, replaced, strict=True)):
        firing, is_kept = parent * degrees[:-1], np.arange(n_earlier) != old
        inputs = np.vstack([np.ones(600), earlier[is_kept]])
        hessian = inputs * h @ inputs.T + np.diag([0] + [ridge] * is_kept.sum())
        # What the rules that stay cannot express of the replaced one is missed again.
        lost = weights[~is_kept] @ earlier[~is_kept]
        lost -= np.linalg.solve(hessian, inputs @ (h * lost)) @ inputs
        shared = inputs * h @ firing.T
        explained = (shared * np.linalg.solve(hessian, shared)).sum(axis=0)
        expected = [
            firing @ (g + h * lost),
            firing @ h,
            firing**2 @ h - explained + (firing @ h) ** 2 / h.sum(),
            firing @ ((every_kind.y == 0) - (every_kind.y == 0).mean()),
        ]
        np.testing.assert_allclose(found[:, place], expected, rtol=1e-4, atol=0.02)
        one_by_one = residuals.of(firing.astype(np.float32), [old] * len(firing))
        np.testing.assert_allclose(one_by_one, expected, rtol=1e-4, atol=0.02)


def test_the_scan_promises_the_gain_that_the_rule_then_scores(every_kind):
    vocabulary, frame = Vocabulary(every_kind, True, True), every_kind.knowledge_base(log_odds=True)
    step = Growth.start(vocabulary, SoftMarking(), frame, 3).step
    first = int(step.scores(1).singles[0].argmax())
    (gains,), (classes,) = step.scores(1).extensions([Move(0.0, (first,), 1)])
    assert np.isneginf(gains[vocabulary.genes == vocabulary.genes[first]]).all()
    terms = np.flatnonzero(gains > 0)
    moves = step.moves(padded([tuple(sorted((first, term))) for term in terms]), classes[terms])
    assert len(moves) > 50
    np.testing.assert_allclose([move.gain for move in moves], gains[terms], rtol=1e-3, atol=1e-3)


def test_a_terms_opposite_holds_wherever_it_does_not(every_kind):
    vocabulary = Vocabulary(every_kind, ranges=True, ramps=True)
    degrees, terms = plain_degrees(vocabulary), np.arange(len(vocabulary))
    opposites = vocabulary.opposites
    has_one = opposites >= 0
    assert 0.5 < has_one.mean() < 1
    np.testing.assert_allclose(degrees[terms[has_one]] + degrees[opposites[has_one]], 1)
