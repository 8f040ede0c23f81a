import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pymoo_fuzzy.fuzzy.sets import (
    FuzzySet,
    exponential,
    gaussian,
    interpolate,
    singleton,
    trapezoidal,
    triangular,
)

X = np.arange(5.0)


@pytest.mark.parametrize(
    ("shape", "parameters", "expected"),
    [
        (triangular, (0, 1, 4), [0, 1, 2 / 3, 1 / 3, 0]),
        (triangular, (2, 2, 2), [0, 0, 1, 0, 0]),
        (trapezoidal, (0, 2, 3, 5), [0, 0.5, 1, 1, 0.5]),
        (trapezoidal, (1, 1, 2, 2), [0, 1, 1, 0, 0]),
        (gaussian, (2, 2), np.exp([-0.5, -0.125, 0, -0.125, -0.5])),
        (gaussian, (1e300, 1e-9), [0, 0, 0, 0, 0]),
        (exponential, (1, 2), np.exp([-0.5, 0, -0.5, -1, -1.5])),
        (singleton, (2.6,), [0, 0, 0, 1, 0]),
        (singleton, (0.5,), [1, 0, 0, 0, 0]),
        (singleton, (1e30,), [0, 0, 0, 0, 1]),
    ],
)
def test_shapes(shape, parameters, expected):
    assert_allclose(shape(X, *parameters).degrees, expected)


def test_parameters_broadcast_into_a_batch():
    batch = gaussian(X, [0, 1, 2], [[1], [2]])
    assert batch.degrees.shape == (2, 3, 5)
    assert_array_equal(batch.degrees[1, 2], gaussian(X, 2, 2).degrees)
    assert_array_equal(singleton(X, X).degrees, np.eye(5))
    assert_array_equal(triangular(X, X - 1, X, X + 1).degrees, np.eye(5))


def test_descriptions():
    sets = FuzzySet(X, [[0, 0.2, 0.5, 0.8, 0], [0, 0, 0, 0, 0]])
    assert_array_equal(sets.alpha_cut(0.5), [[0, 0, 1, 1, 0], [0] * 5])
    assert_array_equal(sets.support(), [[0, 1, 1, 1, 0], [0] * 5])
    assert_allclose(sets.height(), [0.8, 0])
    assert_allclose(sets.cardinality(), [1.5, 0])


def test_connectives():
    a, b = FuzzySet([0, 1], [0.2, 0.5]), FuzzySet([0, 1], [1, 0.4])
    assert_allclose(a.complement().degrees, [0.8, 0.5])
    assert_allclose(a.union(b).degrees, [1, 0.5])
    assert_allclose(a.union(b, "lukasiewicz").degrees, [1, 0.9])
    assert_allclose(a.intersection(b).degrees, [0.2, 0.4])
    assert_allclose(a.intersection(b, "product").degrees, [0.2, 0.2])


def test_a_set_never_changes():
    degrees = np.zeros(5)
    empty = FuzzySet(X, degrees)
    degrees[0] = 1
    assert empty.height() == 0
    with pytest.raises(ValueError, match="read-only"):
        empty.degrees[0] = 1


def test_interpolation_agrees_with_numpy_and_fades_outside():
    rng = np.random.default_rng(0)
    grid, degrees = np.array([0, 1, 3, 7.0]), rng.random((6, 4))
    points = rng.uniform(0, 7, (6, 4))
    expected = [np.interp(at, grid, row) for at, row in zip(points, degrees, strict=True)]
    assert_allclose(interpolate(grid, degrees, points), expected)
    assert_allclose(interpolate(grid, np.ones(4), np.array([-9, -0.5, 9, 99])), [0, 0.5, 0.5, 0])


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: FuzzySet([1, 0], [0, 0]), "increasing order"),
        (lambda: FuzzySet(X, [0, 1]), "do not fit"),
        (lambda: FuzzySet([0, 1], [0, 1.1]), "between 0 and 1"),
        (lambda: FuzzySet([0, 1], [0, np.nan]), "between 0 and 1"),
        (lambda: triangular(X, 2, 1, 3), "in order"),
        (lambda: gaussian(X, 1, 0), "spread must be above 0"),
        (lambda: singleton(X, np.nan), "value must be finite"),
        (lambda: singleton(X, 1).alpha_cut(2), "alpha"),
        (lambda: singleton(X, 1).union(singleton(X + 1, 1)), "same universe"),
    ],
)
def test_bad_input_names_its_cause(build, message):
    with pytest.raises(ValueError, match=message):
        build()
