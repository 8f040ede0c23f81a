import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.data.rows import SAMPLE_ROWS
from pymoo_fuzzy.data.weights import effective_rows, weigh_rows
from tests import tables

rng = np.random.default_rng(0)
X, Y = rng.normal(size=(400, 3)), (rng.random(400) < 0.2).astype(int)
CELLS = pd.MultiIndex.from_product([range(8), list("abcde"), (0, 1)]).to_frame(index=False)


def test_effective_rows_are_kishs():
    assert effective_rows(np.array([1.0, 1, 4]), np.array([1.0, 1, 4])) == pytest.approx(2)
    assert effective_rows(np.array([1.0, 1, 4]), np.ones(3)) == pytest.approx(6)


@pytest.mark.parametrize(
    ("weights", "kind"),
    [
        (rng.lognormal(0, 1.5, 400), "relative"),
        (rng.integers(300, 9000, 400), "relative"),
        (np.where(Y, 10, 1), "relative"),
        (np.full(400, 7), "relative"),
        (np.bincount(rng.integers(400, size=400), minlength=400), "counts"),
        (1 + (rng.random(400) < 0.05), "counts"),
    ],
    ids=["fractions", "survey", "by class", "constant", "bootstrap", "a few repeats"],
)
def test_the_kind_of_weights_is_recognised(weights, kind):
    assert weigh_rows(X, Y, weights).kind == kind


def test_a_table_that_repeats_rows_under_both_classes_holds_counts():
    counts = rng.integers(300, 9000, len(CELLS))
    found = weigh_rows(CELLS[[0, 1]], CELLS[2].to_numpy(), counts)
    assert found.kind == "counts"
    np.testing.assert_array_equal(found.n_rows, counts)


@pytest.mark.parametrize(
    ("X", "y", "weights"),
    [
        (X, Y, rng.integers(1, 9, 400)),
        ([[0, 0], [0, 1], [1, 0], [1, 1]], np.array([0, 1, 1, 0]), [900, 800, 700, 950]),
        (X > 0, Y, rng.integers(300, 9000, 400)),
    ],
    ids=["small numbers", "pure cells", "a survey of few answers"],
)
def test_weights_of_either_kind_are_refused_until_the_kind_is_given(X, y, weights):
    with pytest.raises(ValueError, match="weight_kind='counts'"):
        weigh_rows(X, y, weights)
    assert weigh_rows(X, y, weights, "counts").counts.sum() == np.sum(weights)
    assert weigh_rows(X, y, weights, "relative").counts.sum() < len(y)


def test_a_class_is_worth_its_own_effective_rows_whatever_its_weight():
    data = TrainingSet.from_table(X, Y, sample_weight=np.where(Y, 10, 1))
    np.testing.assert_allclose(data.effective_sizes, np.bincount(Y))
    np.testing.assert_array_equal(data.class_rows, np.bincount(Y))


def test_a_sample_is_worth_the_rows_that_it_holds():
    sample = TrainingSet.from_table(*tables.blobs(900, 5 * SAMPLE_ROWS)).sample
    assert sample.class_sizes[0] == pytest.approx(5 * SAMPLE_ROWS)
    np.testing.assert_allclose(sample.effective_sizes, np.bincount(sample.y), rtol=0.1)
