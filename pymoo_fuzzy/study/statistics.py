"""Compare methods over data sets, after Demšar (JMLR 7, 2006)."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05

# Means that differ only by rounding error must tie.
_DECIMALS = 12
# permutation_test is exact while all 2**n sign patterns fit in its 9,999 resamples.
_MOST_TO_ENUMERATE = 13


def dataset_means(results: pd.DataFrame, measure: str = "balanced_accuracy") -> pd.DataFrame:
    """Average one measure over folds and seeds.

    Parameters
    ----------
    results : DataFrame
        The results of a study.
    measure : str
        One of its columns.

    Returns
    -------
    DataFrame
        A row for each data set and a column for each method. A mean is NaN if any of its fits
        failed or has no such measure.
    """
    cells = [results["dataset"], results["method"]]
    means = (
        results[measure].groupby(cells).mean().mask(results[measure].isna().groupby(cells).any())
    )
    return means.unstack().reindex(
        index=results["dataset"].unique(), columns=results["method"].unique()
    )


def wilcoxon_tests(means: pd.DataFrame, control: str) -> pd.DataFrame:
    """Two-sided Wilcoxon signed-rank tests of one method against each of the others.

    Parameters
    ----------
    means : DataFrame
        Data sets by methods, as from `dataset_means`.
    control : str
        The method that the others are compared with.

    Returns
    -------
    DataFrame
        A row for each other method that shares a data set with the control: `n`, the data sets
        on which both have a value; `r_plus` and `r_minus`, the rank sums where the control's
        value is the higher and the lower, with ties split between them; `p`; and `p_holm`, which
        is corrected for the number of rows.
    """
    if control not in means.columns:
        raise ValueError(f"There is no method named {control!r}.")
    rows = {}
    for method in means.columns.drop(control):
        gaps = (means[control] - means[method]).dropna().to_numpy().round(_DECIMALS)
        if len(gaps):
            ranks = stats.rankdata(np.abs(gaps))
            r_plus = ranks[gaps > 0].sum() + ranks[gaps == 0].sum() / 2
            rows[method] = (len(gaps), r_plus, ranks.sum() - r_plus, _wilcoxon_p(gaps, ranks))
    tests = pd.DataFrame(list(rows.values()), list(rows), ["n", "r_plus", "r_minus", "p"])
    ascending = tests["p"].astype(float).sort_values()
    return tests.assign(p_holm=(ascending * np.arange(len(tests), 0, -1)).cummax().clip(upper=1))


def _wilcoxon_p(gaps: np.ndarray, ranks: np.ndarray) -> float:
    if len(gaps) < 2 or not gaps.any():
        return 1.0
    if len(gaps) <= _MOST_TO_ENUMERATE:
        # The p-value of stats.wilcoxon, which with ties takes seconds to rank every sign pattern.
        signed = (np.sign(gaps) * ranks,)
        return stats.permutation_test(signed, np.sum, permutation_type="samples").pvalue
    return stats.wilcoxon(gaps, zero_method="zsplit").pvalue


def datasets_needed(n_tests: int) -> int:
    """The fewest data sets on which winning them all is significant after Holm's correction."""
    return int(np.ceil(np.log2(2 * n_tests / ALPHA)))


class Ranking(NamedTuple):
    """Mean ranks, best first, with Friedman's p-value and Nemenyi's critical difference."""

    ranks: pd.Series
    p: float
    critical_difference: float


def friedman_ranks(means: pd.DataFrame) -> Ranking:
    """Rank the methods that have a value on every data set; the highest value has rank 1.

    Parameters
    ----------
    means : DataFrame
        Data sets by methods, as from `dataset_means`.

    Returns
    -------
    Ranking
        `ranks`; `p`, NaN for fewer than three methods or two data sets; and
        `critical_difference` at the 5% level, NaN for fewer than two methods.
    """
    ranks = means.dropna(axis="columns").round(_DECIMALS).rank(axis="columns", ascending=False)
    n, k = ranks.shape
    p = critical_difference = np.nan
    if k >= 3 and n >= 2:
        all_tied = np.ptp(ranks.to_numpy()) == 0
        p = 1.0 if all_tied else stats.friedmanchisquare(*ranks.to_numpy().T).pvalue
    if k >= 2:
        spread = np.sqrt(k * (k + 1) / (12 * n))
        critical_difference = stats.studentized_range.ppf(1 - ALPHA, k, np.inf) * spread
    return Ranking(ranks.mean().sort_values(kind="stable"), float(p), float(critical_difference))
