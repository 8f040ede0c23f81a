from itertools import product
from math import erfc

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pymoo_fuzzy.study import (
    dataset_means,
    friedman_ranks,
    holm_tests,
    iman_davenport_test,
    wilcoxon_tests,
)
from pymoo_fuzzy.study.statistics import datasets_needed


def wilcoxon_of(differences):
    return wilcoxon_tests(pd.DataFrame({"a": differences, "b": 0.0}), "a").loc["b"]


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


@pytest.mark.parametrize("seed", range(5))
def test_wilcoxon_with_ties_and_zeros_equals_a_count_of_all_signs(seed):
    differences = np.random.default_rng(seed).integers(-2, 5, size=15)
    ranks = stats.rankdata(np.abs(differences)) * (differences != 0)
    sums = np.array(list(product([-1, 1], repeat=15))) @ ranks
    expected = np.mean(np.abs(sums) >= abs(np.sign(differences) @ ranks))
    assert wilcoxon_of(differences)["p"] == pytest.approx(expected)


def test_wilcoxon_of_ten_wins_and_thirty_ties():
    assert wilcoxon_of([*range(1, 11), *[0] * 30])["p"] == pytest.approx(2 / 2**10)


@pytest.mark.parametrize(("n", "method"), [(40, "exact"), (600, "auto")])
def test_wilcoxon_without_ties_equals_scipy(n, method):
    differences = np.random.default_rng(0).normal(0.1, size=n)
    expected = stats.wilcoxon(differences, method=method).pvalue
    assert wilcoxon_of(differences)["p"] == pytest.approx(expected)


# Ranks on the four data sets: a has 1, 1, 1, 2; b has 2, 2, 3, 1; c has 3, 3, 2, 3.
SMALL = pd.DataFrame({"a": [9, 9, 9, 5], "b": [8, 7, 5, 8], "c": [1, 2, 6, 3]}) / 10
# The standard error of a difference of mean ranks, √(k (k + 1) / 6n).
ERROR = np.sqrt(3 * 4 / (6 * 4))


def test_ranks_and_tests_of_a_table_worked_by_hand():
    # a − b is 0.1, 0.2, 0.4 and −0.3. Five of the 16 sets of ranks 1 to 4 sum to at most 3.
    test = wilcoxon_tests(SMALL, "a").loc["b"]
    assert list(test[["r_plus", "r_minus", "p"]]) == pytest.approx([7, 3, 2 * 5 / 16])

    ranking = friedman_ranks(SMALL)
    assert ranking.ranks.to_dict() == {"a": 1.25, "b": 2, "c": 2.75}
    # χ² = 12n / (k (k + 1)) × (0.75² + 0.75²) = 4.5, whose tail with two degrees is exp(−χ² / 2).
    assert ranking.p == pytest.approx(np.exp(-4.5 / 2))
    assert ranking.critical_difference == pytest.approx(2.343 * ERROR, abs=1e-3)
    # F = (n − 1) χ² / (n (k − 1) − χ²) = 27 / 7, whose tail with 2 and 6 degrees is (1 + F / 3)⁻³.
    assert iman_davenport_test(SMALL) == pytest.approx((27 / 7, (7 / 16) ** 3))

    # z is 0.75 √2 and 1.5 √2, and a two-sided p is erfc(z / √2).
    expected = [[0.75 / ERROR, erfc(0.75), erfc(0.75)], [1.5 / ERROR, erfc(1.5), 2 * erfc(1.5)]]
    np.testing.assert_allclose(holm_tests(SMALL, "a").loc[["b", "c"]], expected)


def test_holm_over_all_pairs_and_where_smaller_is_better():
    pairs = holm_tests(SMALL)
    expected = {("a", "b"): 2 * erfc(0.75), ("a", "c"): 3 * erfc(1.5), ("b", "c"): 2 * erfc(0.75)}
    assert pairs["p_holm"].to_dict() == pytest.approx(expected)
    pd.testing.assert_frame_equal(holm_tests(1 - SMALL, smaller_is_better=True), pairs)
    with pytest.raises(ValueError, match="No method named 'b' has a value on every"):
        holm_tests(SMALL.assign(b=np.nan), "b")


def test_iman_davenport_gives_a_unanimous_order_its_exact_chance():
    means = pd.DataFrame({"a": [1, 1], "b": 2, "c": 3})
    assert iman_davenport_test(means) == pytest.approx((np.inf, 1 / 6))


def test_iman_davenports_p_never_falls_as_agreement_falls():
    last_rows = [[1, 2, 3, 4], [1, 1, 3, 4], [2, 1, 3, 4], [2, 1, 4, 3], [4, 3, 2, 1]]
    p = [iman_davenport_test(pd.DataFrame([[1, 2, 3, 4]] * 2 + [row])).p for row in last_rows]
    assert p == sorted(p)
    assert p[0] < p[-1]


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
