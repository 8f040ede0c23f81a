import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from pymoo_fuzzy.fuzzy.interval_sets import IntervalSet, widen
from pymoo_fuzzy.fuzzy.sets import FuzzySet, gaussian, singleton, trapezoidal, triangular
from pymoo_fuzzy.fuzzy.similarity import (
    MEASURES,
    bustince,
    gorzalczany,
    jaccard,
    mitchell,
    wu_mendel,
    zeng_li,
)

X = np.linspace(0, 1, 129)
FINE = np.linspace(0, 10, 20001)


def word(upper, lower, lower_height):
    lower_degrees = lower_height * trapezoidal(FINE, *lower).degrees
    return IntervalSet(FINE, lower_degrees, trapezoidal(FINE, *upper).degrees)


def random_sets(seed, grid=X):
    """Two hundred widened trapezoids, with lower bounds of any height."""
    rng = np.random.default_rng(seed)
    sets = widen(trapezoidal(grid, *np.sort(rng.random((4, 200)), axis=0)))
    return IntervalSet(grid, sets.lower * rng.uniform(0.2, 1, (200, 1)), sets.upper)


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        (
            ((0.59, 1.5, 2, 3.41), (0.79, 1.68, 1.68, 2.21), 0.74),
            [1.425, 2.084, 0.107, 0.091, 0, 0.504, 0, 0, 0.855],
        ),
        (
            ((0.59, 2, 3.25, 4.41), (2.29, 2.7, 2.7, 3.21), 0.42),
            [1.758, 3.431, 0.076, 0.041, 0, 0.426, 0, 0, 0.822],
        ),
        (
            ((0, 0, 0.64, 2.47), (0, 0, 0.10, 1.16), 1),
            [0.383, 0.922, 0.645, 0.470, 1, 1, 0.528, 0.727, 0.961],
        ),
    ],
)
def test_known_values(other, expected):
    a, b = word((0, 0, 0.14, 1.97), (0, 0, 0.05, 0.66), 1), word(*other)
    assert_allclose(a.centroid(), [0.218, 0.721], atol=1e-3)
    measures = jaccard, wu_mendel, gorzalczany, bustince, zeng_li
    found = np.hstack([b.centroid(), *(measure(a, b) for measure in measures)])
    assert_allclose(found, expected, atol=1e-3)


def test_bustince_is_the_minimum_of_both_inclusions():
    def inclusion(a, b):
        p, q = 1 - a.lower + b.lower, 1 - a.upper + b.upper
        return np.minimum(1, [np.minimum(p, q), np.maximum(p, q)]).min(axis=-1)

    rng = np.random.default_rng(0)
    a, b = (IntervalSet(X[:2], *np.sort(rng.random((2, 300, 2)), axis=0)) for _ in range(2))
    assert_allclose(bustince(a, b), np.minimum(inclusion(a, b), inclusion(b, a)))


def test_mitchell_estimates_the_distance_between_embedded_sets():
    unknown = IntervalSet(X, np.zeros_like(X), np.ones_like(X))
    # Two uniform numbers lie 1/3 apart on average.
    assert mitchell(unknown, unknown, n_embedded=100) == pytest.approx(2 / 3, abs=0.005)
    assert mitchell(unknown, unknown) == mitchell(unknown, unknown)
    assert mitchell(unknown, unknown) != mitchell(unknown, unknown, seed=1)
    a, b = gaussian(X, X, 0.1), triangular(X, 0, 0.5, 1)
    assert_allclose(mitchell(a, b), zeng_li(a, b))
    with pytest.raises(ValueError, match="n_embedded"):
        mitchell(a, b, n_embedded=0)


@pytest.mark.parametrize("measure", MEASURES.values())
@pytest.mark.parametrize("grid", [X, X**3], ids=["even", "uneven"])
def test_results_are_degrees(measure, grid):
    a, b = random_sets(0, grid), random_sets(1, grid)
    awkward = np.vstack([0 * X, 1 + 0 * X, np.eye(129)[[0, 7, 128]], gaussian(X, 0, 0.01).degrees])
    lower, upper = np.vstack([awkward, 0 * awkward]), np.vstack([awkward, awkward])
    every_pair = IntervalSet(grid, lower[:, None], upper[:, None]), IntervalSet(grid, lower, upper)
    for result in np.asarray(measure(a, b)), np.asarray(measure(*every_pair)):
        assert np.all((result >= 0) & (result <= 1))


@pytest.mark.parametrize("measure", [gorzalczany, bustince, zeng_li, wu_mendel, jaccard])
def test_a_set_is_fully_similar_to_itself(measure):
    for sets in random_sets(0), singleton(X, X), FuzzySet(X, 0 * X):
        assert_allclose(measure(sets, sets), 1)


@pytest.mark.parametrize("measure", [mitchell, bustince, zeng_li, wu_mendel, jaccard])
def test_different_sets_are_less_than_fully_similar(measure):
    assert np.max(measure(random_sets(0), random_sets(1))) < 1


@pytest.mark.parametrize(
    ("measure", "tolerance"),
    [(bustince, 0), (zeng_li, 0), (jaccard, 0), (wu_mendel, 0.01), (mitchell, 0.01)],
)
def test_symmetry(measure, tolerance):
    a, b = random_sets(0), random_sets(1)
    assert_allclose(measure(a, b), measure(b, a), atol=tolerance)


@pytest.mark.parametrize("measure", [bustince, zeng_li, jaccard])
def test_nested_sets_are_less_similar_the_further_apart(measure):
    middle = random_sets(0)
    inner, outer = middle.intersection(random_sets(1)), middle.union(random_sets(2))
    ends = np.asarray(measure(inner, outer))
    assert np.all(ends <= np.minimum(measure(inner, middle), measure(middle, outer)) + 1e-12)


@pytest.mark.parametrize("measure", [bustince, zeng_li])
def test_complements_are_as_similar_as_their_sets(measure):
    a, b = random_sets(0), random_sets(1)
    assert_allclose(measure(a.complement(), b.complement()), measure(a, b), atol=1e-12)


@pytest.mark.parametrize("measure", [mitchell, gorzalczany, bustince, zeng_li, jaccard])
def test_a_crisp_set_is_unlike_its_complement(measure):
    crisp = FuzzySet(X, np.random.default_rng(0).random((20, 129)) < 0.5)
    assert_allclose(measure(crisp, crisp.complement()), 0)


@pytest.mark.parametrize("measure", [gorzalczany, wu_mendel, jaccard])
def test_the_empty_set_overlaps_nothing(measure):
    empty = FuzzySet(X, 0 * X)
    assert_array_equal(measure(empty, random_sets(0)), 0)
    assert_array_equal(measure(random_sets(0), empty), 0)


def test_gorzalczany_is_not_symmetric():
    tall = triangular(X, 0, 0.5, 1)
    short = FuzzySet(X, tall.degrees / 2)
    assert gorzalczany(short, tall) == (1, 1)
    assert gorzalczany(tall, short) == (0.5, 0.5)


def test_singleton_inputs():
    inputs, label = singleton(X, X), widen(triangular(X, 0.25, 0.5, 0.75))
    assert_allclose(gorzalczany(inputs, label), [label.lower, label.upper])
    assert bustince(inputs, label).midpoint.max() < 0.05
    assert wu_mendel(inputs, label).argmax() == 64
    assert_allclose(wu_mendel(inputs, singleton(X, 0.5)), X == 0.5)


@pytest.mark.parametrize("measure", MEASURES.values())
def test_a_batch_gives_the_results_of_its_sets(measure):
    means, label = [0.1, 0.4, 0.9], widen(triangular(X, 0, 0.5, 1))
    one_by_one = np.transpose([measure(gaussian(X, mean, 0.15), label) for mean in means])
    assert_allclose(measure(gaussian(X, means, 0.15), label), one_by_one)


@pytest.mark.parametrize("measure", MEASURES.values())
def test_universes_must_match(measure):
    with pytest.raises(ValueError, match="same universe"):
        measure(singleton(X, 0), singleton(2 * X, 0))
