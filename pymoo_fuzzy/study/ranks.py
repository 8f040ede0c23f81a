"""Compare several methods by their ranks on each data set, after Demšar (JMLR 7, 2006)."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from pymoo_fuzzy.study.statistics import ALPHA, DECIMALS, holm_correction


class Ranking(NamedTuple):
    """Mean ranks, best first, with Friedman's p-value and Nemenyi's critical difference."""

    ranks: pd.Series
    p: float
    critical_difference: float


class FTest(NamedTuple):
    """An F statistic and its p-value."""

    statistic: float
    p: float


def friedman_ranks(means: pd.DataFrame, *, smaller_is_better: bool = False) -> Ranking:
    """Rank the methods that have a value on every data set; the best has rank 1.

    Parameters
    ----------
    means : DataFrame
        Data sets by methods, as from `dataset_means`.
    smaller_is_better : bool
        Whether the lowest value is the best, rather than the highest.

    Returns
    -------
    Ranking
        `ranks`; `p`, corrected for ties, and NaN for fewer than three methods or two data sets;
        and `critical_difference` at the 5% level, NaN for fewer than two methods.
    """
    ranks = _ranks(means, smaller_is_better)
    n_datasets, n_methods = ranks.shape
    p = critical_difference = np.nan
    if n_methods >= 3 and n_datasets >= 2:
        all_tied = np.ptp(ranks.to_numpy()) == 0
        p = 1.0 if all_tied else stats.friedmanchisquare(*ranks.to_numpy().T).pvalue
    if n_methods >= 2:
        q = stats.studentized_range.ppf(1 - ALPHA, n_methods, np.inf) / math.sqrt(2)
        critical_difference = q * _standard_error(ranks)
    return Ranking(ranks.mean().sort_values(kind="stable"), float(p), float(critical_difference))


def iman_davenport_test(means: pd.DataFrame) -> FTest:
    """Test whether any methods differ, with Iman and Davenport's form of Friedman's test.

    Parameters
    ----------
    means : DataFrame
        Data sets by methods, as from `dataset_means`. Methods with a gap are left out.

    Returns
    -------
    FTest
        `statistic`, without a correction for ties as in Demšar's paper, and `p`. Both are NaN
        for fewer than three methods or two data sets.
    """
    ranks = _ranks(means)
    n, k = ranks.shape
    if k < 3 or n < 2:
        return FTest(np.nan, np.nan)
    chi_square = 12 * n / (k * (k + 1)) * ((ranks.mean() - (k + 1) / 2) ** 2).sum()
    # No result is rarer than one order on every data set, though F's tail goes on to zero.
    least_p = math.exp(-(n - 1) * math.lgamma(k + 1))
    if math.isclose(chi_square, n * (k - 1)):
        return FTest(np.inf, least_p)
    statistic = (n - 1) * chi_square / (n * (k - 1) - chi_square)
    p = stats.f.sf(statistic, k - 1, (k - 1) * (n - 1))
    return FTest(float(statistic), max(float(p), least_p))


def holm_tests(
    means: pd.DataFrame, control: str | None = None, *, smaller_is_better: bool = False
) -> pd.DataFrame:
    """Two-sided tests of the differences between Friedman ranks, with Holm's correction.

    Parameters
    ----------
    means : DataFrame
        Data sets by methods, as from `dataset_means`. Methods with a gap are left out.
    control : str, optional
        The method that the others are compared with. Without one, all pairs are compared.
    smaller_is_better : bool
        Whether the lowest value is the best, rather than the highest.

    Returns
    -------
    DataFrame
        A row for each other method, or for each pair: `z`, which is positive where the control,
        or the first of the pair, ranks better; `p`; and `p_holm`.
    """
    ranks = _ranks(means, smaller_is_better)
    mean_ranks = ranks.mean()
    if control is None:
        pairs = combinations(mean_ranks.index, 2)
        leads = pd.Series({(a, b): mean_ranks[b] - mean_ranks[a] for a, b in pairs}, dtype=float)
    elif control in mean_ranks:
        leads = mean_ranks.drop(control) - mean_ranks[control]
    else:
        raise ValueError(f"No method named {control!r} has a value on every data set.")
    z = leads / _standard_error(ranks)
    p = pd.Series(2 * stats.norm.sf(z.abs()), index=z.index)
    return pd.DataFrame({"z": z, "p": p, "p_holm": holm_correction(p)})


def _ranks(means: pd.DataFrame, smaller_is_better: bool = False) -> pd.DataFrame:
    complete = means.dropna(axis="columns").round(DECIMALS)
    return complete.rank(axis="columns", ascending=smaller_is_better)


def _standard_error(ranks: pd.DataFrame) -> float:
    """The standard error of the difference between two mean ranks."""
    n_datasets, n_methods = ranks.shape
    return math.sqrt(n_methods * (n_methods + 1) / (6 * n_datasets))
