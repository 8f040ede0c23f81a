import numpy as np

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.data.rows import SAMPLE_ROWS
from tests.tables import blobs


def test_equal_rows_are_merged():
    X = np.array([[2, np.nan], [-1, 0.0], [2, np.nan], [-1, -0.0], [-3, 5], [-1, 0]])
    data = TrainingSet.from_table(X, [0, 0, 0, 0, 0, 1])
    np.testing.assert_array_equal(data.values, [[2, np.nan], [-1, 0], [-3, 5], [-1, 0]])
    assert data.counts.tolist() == [2, 2, 1, 1]


def test_the_sample_keeps_the_minority_and_stands_for_all_rows():
    X, y = blobs(900, 3 * SAMPLE_ROWS)
    weights = np.ones(len(y))
    weights[-1] = 5000
    data = TrainingSet.from_table(X, y, sample_weight=weights)
    sample = data.sample
    assert len(sample.y) <= SAMPLE_ROWS
    assert (sample.y == 1).sum() == 900
    np.testing.assert_allclose(sample.class_sizes, data.class_sizes)
    np.testing.assert_allclose(sample.counts @ sample.values, weights @ X, atol=0.02 * len(y))


def test_a_row_without_weight_leaves_no_category_behind():
    data = TrainingSet.from_table([["a"], ["b"], ["c"]], [0, 0, 1], sample_weight=[1, 0, 1])
    assert data.partitions[0].labels == ("a", "c")
    assert data.values.tolist() == [[0], [1]]
