from itertools import product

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


def test_the_worked_example_of_demsar(demsar):
    test = wilcoxon_tests(demsar, "m").loc["C4.5"]
    assert (test["r_plus"], test["r_minus"]) == (93, 12)

    ranking = friedman_ranks(demsar)
    np.testing.assert_allclose(ranking.ranks[demsar.columns], [3.143, 2, 2.893, 1.964], atol=5e-4)
    assert ranking.critical_difference == pytest.approx(1.25, abs=5e-3)
    statistic, p = iman_davenport_test(demsar)
    assert statistic == pytest.approx(3.69, abs=5e-3)
    assert p == pytest.approx(stats.f.sf(3.69, 3, 39), rel=0.01)

    tests = holm_tests(demsar, "C4.5").loc[["m+cf", "m", "cf"]]
    np.testing.assert_allclose(-tests["z"], [2.416, 2.342, 0.512], atol=1e-3)
    np.testing.assert_allclose(tests["p"], [0.016, 0.019, 0.607], atol=2e-3)
    assert list(tests["p_holm"] < 0.05) == [True, True, False]


def test_holm_over_all_pairs_and_where_smaller_is_better(demsar):
    pairs = holm_tests(demsar)
    assert len(pairs) == 6
    assert pairs.loc[("C4.5", "m+cf"), "p_holm"] == pytest.approx(6 * pairs["p"].min())
    pd.testing.assert_frame_equal(holm_tests(1 - demsar, smaller_is_better=True), pairs)
    with pytest.raises(ValueError, match="No method named 'm' has a value on every"):
        holm_tests(demsar.assign(m=np.nan), "m")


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
