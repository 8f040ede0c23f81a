import numpy as np
import pytest

from pymoo_fuzzy import Labels, TrainingSet


def peaks(values, **options):
    values = np.array(values, float)
    return Labels(**options).partition("x", values, np.ones(len(values))).peaks


def test_even_values_get_even_labels():
    values = np.arange(1001)
    np.testing.assert_allclose(peaks(values), np.linspace(40, 960, 5), atol=1)
    assert peaks(values, count=3, spacing="uniform") == (0, 500, 1000)


@pytest.mark.parametrize("spacing", ["adaptive", "uniform"])
def test_one_huge_income_leaves_the_labels_on_ordinary_incomes(spacing):
    assert peaks([*range(20, 80), 50_000], spacing=spacing)[-1] < 80


def test_an_outlier_in_a_tiny_class_does_not_stretch_the_labels():
    X, y = np.array([[*range(200), 90_000.0]]).T, np.arange(201) >= 196
    assert TrainingSet.from_table(X, y).partitions[0].peaks[-1] < 200


def test_few_values_get_a_label_each_and_a_constant_none():
    assert peaks([0, 1, 1, 0]) == (0, 1)
    assert peaks([4, 4, np.nan]) == peaks([np.nan]) == peaks([0.3, 0.1 + 0.2]) == ()


def test_the_range_is_used_where_the_quantiles_coincide():
    assert peaks([0] * 999 + [3, 8], features={"x": 5}) == (0, 2, 4, 6, 8)


def test_a_very_common_value_takes_one_peak_and_leaves_the_rest_to_the_others():
    # The zeros count as a quarter of the weight. Inner peaks then move towards even spacing.
    quantiles = np.maximum(np.linspace(0.04, 0.96, 5) - 0.25, 0) / 0.75 * 1000
    expected = 0.85 * quantiles + 0.15 * np.linspace(0, quantiles[-1], 5)
    np.testing.assert_allclose(peaks([0] * 9000 + [*range(1, 1001)]), expected, atol=2)


def test_counts_names_and_breakpoints_can_be_set_for_each_feature(loans):
    wishes = {"age": {"young": 25, "old": 65}, "debt": ["light", "fair", "heavy"]}
    income, debt, _, _, age, _ = TrainingSet.from_table(*loans, labels=Labels(7, wishes)).partitions
    assert (age.labels, age.peaks) == (("young", "old"), (25, 65))
    assert debt.labels == ("light", "fair", "heavy")
    assert len(income.peaks) == 7
    with pytest.raises(ValueError, match="'job'"):
        TrainingSet.from_table(*loans, labels=Labels(features={"job": 3}))


def test_like_categories_become_neighbours(data):
    jobs = data.partitions[2].labels
    assert {"student", "temp"} in (set(jobs[:2]), set(jobs[-2:]))


@pytest.mark.parametrize("code", [999_999, -1e12])
def test_a_code_for_unknown_does_not_drag_the_inner_peaks(code):
    assert all(-50 < peak < 150 for peak in peaks([*range(100), *[code] * 6])[1:4])


def test_a_heavy_tail_leaves_labels_for_the_small_values():
    values = np.random.default_rng(0).lognormal(0, 3, 2000)
    assert peaks(values)[1] < np.median(values)
