from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pymoo_fuzzy.fuzzy.interval_sets import IntervalSet, tizhoosh, widen
from pymoo_fuzzy.fuzzy.sets import FuzzySet, gaussian, singleton, trapezoidal, triangular

X = np.linspace(0, 10, 101)


def bounds(interval_set):
    return [interval_set.lower, interval_set.upper]


def test_connectives_act_bound_by_bound():
    a = IntervalSet([0, 1], [0.1, 0.5], [0.4, 0.9])
    b = IntervalSet([0, 1], [0.2, 0.0], [0.3, 1.0])
    assert_allclose(bounds(a.complement()), [[0.6, 0.1], [0.9, 0.5]])
    assert_allclose(bounds(a.union(b)), [[0.2, 0.5], [0.4, 1]])
    assert_allclose(bounds(a.union(b, "lukasiewicz")), [[0.3, 0.5], [0.7, 1]])
    assert_allclose(bounds(a.intersection(b)), [[0.1, 0], [0.3, 0.9]])
    half = FuzzySet([0, 1], [0.5, 0.5])
    assert_allclose(bounds(a.intersection(half, "product")), [[0.05, 0.25], [0.2, 0.45]])


def test_centroid_spans_those_of_all_embedded_sets():
    rng = np.random.default_rng(0)
    grid = np.sort(rng.normal(size=7))
    lower, upper = np.sort(rng.random((2, 30, 7)), axis=0)
    corners = np.array(list(product([False, True], repeat=7)))[:, None]
    embedded = np.where(corners, upper, lower)
    centroids = embedded @ grid / embedded.sum(axis=-1)
    expected = centroids.min(axis=0), centroids.max(axis=0)
    assert_allclose(IntervalSet(grid, lower, upper).centroid(), expected)


def test_centroids_of_degenerate_sets():
    nothing, point = np.zeros_like(X), singleton(X, 3).degrees
    assert_allclose(IntervalSet(X, point, point).centroid(), [3, 3])
    assert_allclose(IntervalSet(X, nothing, triangular(X, 2, 3, 5).degrees).centroid(), [2.1, 4.9])
    assert IntervalSet(X, nothing, nothing).centroid() == (0, 10)
    assert IntervalSet(X, nothing, nothing).centroid().midpoint == 5


def test_widening_stretches_slopes_and_keeps_cores_and_shoulders():
    corners = np.array([[3, 5, 5, 6], [2, 4, 6, 8], [0, 0, 2, 4], [6, 8, 10, 10], [-1, 1, 1, 3]])
    wider = np.array([[2, 5, 5, 6.5], [1, 4, 6, 9], [0, 0, 2, 5], [5, 8, 10, 10], [-2, 1, 1, 4]])
    labels = trapezoidal(X, *corners.T)
    assert_array_equal(widen(labels).lower, labels.degrees)
    assert_allclose(widen(labels).upper, trapezoidal(X, *wider.T).degrees, atol=1e-12)
    assert_array_equal(widen(labels, 0).upper, labels.degrees)


def test_widening_a_gaussian_scales_its_spread():
    assert_allclose(widen(gaussian(X, 4, 1), 1).upper, gaussian(X, 4, 2).degrees, atol=2e-3)


def test_widening_keeps_a_peak_between_two_points_symmetric():
    upper = widen(triangular(X, 3.05, 5.05, 7.05)).upper[1:]
    assert_allclose(upper, upper[::-1], atol=1e-12)


def test_tizhoosh():
    built = tizhoosh(FuzzySet([0, 1, 2], [0, 0.25, 1]), 2)
    assert_allclose(bounds(built), [[0, 0.0625, 1], [0, 0.5, 1]])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: IntervalSet([0, 1], [0.5, 0], [0.4, 1]), "must not exceed"),
        (lambda: IntervalSet([0, 1], [0, 0], [0, 2]), "between 0 and 1"),
        (lambda: widen(singleton(X, 1), -0.1), "width"),
        (lambda: tizhoosh(singleton(X, 1), 0.5), "alpha"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(ValueError, match=message):
        build()
