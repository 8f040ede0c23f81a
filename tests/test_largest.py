import numpy as np
import pytest

from pymoo_fuzzy._utils.largest import largest_positive


@pytest.mark.parametrize("n", [1, 3, 9])
def test_it_equals_a_stable_sort(n):
    matrix = np.random.default_rng(0).integers(-3, 4, (6, 200)).astype(float)
    padded = np.vstack([matrix, np.zeros((n, 200))])
    order = np.argsort(-padded, axis=0, kind="stable")[:n]
    expected = np.take_along_axis(padded, order, axis=0)
    places, sizes = largest_positive(matrix, n)
    np.testing.assert_array_equal(places, np.where(expected > 0, order, -1))
    np.testing.assert_array_equal(sizes, np.where(expected > 0, expected, np.nan))
