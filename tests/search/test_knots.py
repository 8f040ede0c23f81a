import numpy as np
import pytest

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.search.knots import class_bands, knots_at_peaks, quantile_knots


def knots_of(x, y=None):
    y = np.arange(len(x)) % 2 if y is None else y
    return np.array(quantile_knots(TrainingSet.from_table(x[:, None], y), 0))


@pytest.mark.parametrize("scale", [1e-7, 0.37, 1, 4200, 3e9])
def test_knots_are_round_and_span_the_values(scale):
    x = np.random.default_rng(0).lognormal(0, 0.5, 2000) * scale
    knots = knots_of(x)
    assert all(float(f"{knot:.3g}") == knot for knot in knots)
    shares = np.diff([0, *(x[:, None] < knots).mean(axis=0), 1])
    assert 0 < shares.min() <= shares.max() < 0.3
    assert shares[[0, -1]].max() < 0.06


def test_a_knot_is_the_roundest_number_near_its_peak():
    assert knots_at_peaks([0.987, 2.013, 4.96], whole=False) == [1, 2, 5]
    assert knots_at_peaks([1000.11, 1000.52, 1000.89], whole=False) == [1000.1, 1000.5, 1000.9]


def test_counts_get_whole_knots_and_a_few_values_one_each():
    counts = np.random.default_rng(0).poisson(9, 2000) * 1.0
    assert not (knots_of(counts) % 1).any()
    assert knots_of(counts % 3).tolist() == [0, 1, 2]


def test_more_rare_rows_give_more_knots():
    x = np.random.default_rng(0).random(4000)
    assert len(knots_of(x, np.arange(4000) < 12)) < len(knots_of(x))


def test_a_rare_class_in_the_tail_gets_knots():
    x = np.random.default_rng(0).normal(size=5000)
    assert (knots_of(x, x > 2.33) > 2.3).sum() >= 2


def test_a_very_common_value_leaves_knots_for_the_others():
    x = np.random.default_rng(0).random(3000) * (np.arange(3000) < 150)
    assert (knots_of(x) > 0).sum() >= 5


def test_each_of_many_classes_gets_a_band():
    x = np.random.default_rng(0).uniform(0, 20, 2000)
    many, two = (TrainingSet.from_table(x[:, None], y) for y in (x.astype(int), x > 10))
    bands = np.array(class_bands(many, many.values[:, 0]))
    middles = np.arange(20) + 0.5
    holds = (bands[:, 1:2] < middles) & (middles < bands[:, 2:3])
    np.testing.assert_array_equal(holds, np.eye(20))
    assert not class_bands(two, two.values[:, 0])
