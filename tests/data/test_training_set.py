import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.data.rows import SAMPLE_ROWS
from pymoo_fuzzy.driver.learner import Preparation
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
    data = TrainingSet.from_table(X, y, sample_weight=weights, weight_kind="counts")
    sample = data.sample
    assert len(sample.y) <= SAMPLE_ROWS
    assert (sample.y == 1).sum() == 900
    np.testing.assert_allclose(sample.class_sizes, data.class_sizes)
    np.testing.assert_allclose(sample.counts @ sample.values, weights @ X, atol=0.02 * len(y))


def test_a_row_without_weight_leaves_no_category_behind():
    data = TrainingSet.from_table([["a"], ["b"], ["c"]], [0, 0, 1], sample_weight=[1, 0, 1])
    assert data.partitions[0].labels == ("a", "c")
    assert data.values.tolist() == [[0], [1]]


def test_a_column_stays_with_its_rows_through_sorting_merging_and_sampling():
    rng = np.random.default_rng(0)
    for n_rows in (300, 2 * SAMPLE_ROWS):
        x = rng.integers(50, size=n_rows)
        X = pd.DataFrame({"x": x, "group": np.where(x % 2, "odd", "even"), "twice": 2 * x})
        rows = TrainingSet.from_table(X, x < 10, exclude=["group", 2]).sample
        assert len(rows.y) < n_rows
        assert rows.usable_features == [0]
        np.testing.assert_array_equal(rows.column("group") == "odd", rows.values[:, 0] % 2)
        np.testing.assert_array_equal(rows.column(2), 2 * rows.values[:, 0])


def test_the_real_rows_keep_their_column_when_a_sampler_adds_rows(loans):
    X, y = loans
    data = Preparation(sampler=SMOTE(), exclude=["job"]).prepare(
        X, y, None, np.random.default_rng(0)
    )
    assert data.excluded == {2}
    assert len(data.column("job")) == len(data.y) > len(y)
    counts = pd.Series(data.real.counts).groupby(data.real.column("job")).sum()
    assert counts.to_dict() == X["job"].value_counts().to_dict()
    with pytest.raises(ValueError, match="'jobs'"):
        data.column("jobs")
