import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pymoo_fuzzy.study import dataset_means, friedman_ranks, wilcoxon_tests
from pymoo_fuzzy.study.statistics import datasets_needed


def test_one_failed_fit_leaves_no_mean():
    results = pd.DataFrame({"dataset": "d", "method": list("zzaa"), "f1": [0.2, 0.4, 0.9, np.nan]})
    means = dataset_means(results, "f1")
    assert list(means.columns) == ["z", "a"]
    np.testing.assert_allclose(means, [[0.3, np.nan]])


def test_wilcoxon_and_holm_against_counted_values():
    gaps = np.arange(1.0, 7.0)
    means = pd.DataFrame({"us": 0.0, "loses": -gaps, "wins one": -gaps * [-1, 1, 1, 1, 1, 1]})
    means = means.assign(gap=means["loses"].mask(gaps == 1), same=0.0, failed=np.nan)
    tests = wilcoxon_tests(means, "us")
    assert list(tests.index) == ["loses", "wins one", "gap", "same"]
    expected = [
        [6, 21, 0, 2 / 64, 4 * 2 / 64],
        [6, 20, 1, 4 / 64, 3 * 4 / 64],
        [5, 15, 0, 2 / 32, 3 * 4 / 64],
        [6, 10.5, 10.5, 1, 1],
    ]
    np.testing.assert_allclose(tests, expected)
    with pytest.raises(ValueError, match="no method named 'them'"):
        wilcoxon_tests(means, "them")


@pytest.mark.parametrize("n", [8, 22])
def test_wilcoxon_with_ties_and_zeros_equals_scipy(n):
    gaps = np.resize([0.0, 1, 1, -2, 3, 3, 4, 5], n)
    method = stats.PermutationMethod() if n == 8 else "auto"
    expected = stats.wilcoxon(gaps, zero_method="zsplit", method=method)
    test = wilcoxon_tests(pd.DataFrame({"a": gaps, "b": 0.0}), "a").loc["b"]
    assert (test["r_minus"], test["p"]) == pytest.approx((expected.statistic, expected.pvalue))


def test_rounding_error_is_a_tie():
    means = pd.DataFrame({"a": [0.1 + 0.2] * 8, "b": 0.3, "c": 0.3})
    assert list(wilcoxon_tests(means, "a")["p"]) == [1, 1]
    ranking = friedman_ranks(means)
    assert (list(ranking.ranks), ranking.p) == ([2, 2, 2], 1)


def test_datasets_needed():
    assert [datasets_needed(n) for n in (1, 2, 3, 4, 10)] == [6, 7, 7, 8, 9]


def test_friedman_with_a_unanimous_order():
    ranking = friedman_ranks(pd.DataFrame({"c": [1] * 8, "a": 3, "b": 2, "failed": np.nan}))
    assert list(ranking.ranks.items()) == [("a", 1), ("b", 2), ("c", 3)]
    # The statistic is 2n, with two degrees of freedom; Nemenyi's q for three methods is 2.343.
    assert ranking.p == pytest.approx(np.exp(-8))
    assert ranking.critical_difference == pytest.approx(2.343 * np.sqrt(12 / 48), abs=1e-3)
