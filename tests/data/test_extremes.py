import numpy as np
import pytest

from pymoo_fuzzy.data.extremes import column_extremes


@pytest.mark.parametrize("n_rows", [2, 150_000])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray, lambda X: X[::-1]])
def test_extremes_equal_plain_numpy(layout, n_rows):
    values = np.random.default_rng(0).normal(size=(n_rows, 5))
    values[0, 1] = values[-1, 4] = np.nan
    chosen = values[:, [4, 0, 1]]
    expected = [np.nanmin(chosen, axis=0), np.nanmax(chosen, axis=0), [1, 0, 1]]
    np.testing.assert_array_equal(column_extremes(layout(values), [4, 0, 1]), expected)


def test_a_blank_column_has_an_empty_range():
    assert column_extremes(np.full((3, 1), np.nan), [0]).tolist() == [[np.inf], [-np.inf], [1]]


@pytest.mark.parametrize("feature", [-1, 2])
def test_a_column_that_does_not_exist_is_refused(feature):
    with pytest.raises(ValueError, match="only 2 features"):
        column_extremes(np.zeros((3, 2)), [feature])
