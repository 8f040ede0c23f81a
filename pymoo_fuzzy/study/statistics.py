"""Average over folds, and compare two methods over data sets, after Demšar (JMLR 7, 2006)."""

import numpy as np
import pandas as pd
from scipy import stats

ALPHA = 0.05

# Means that differ only by rounding error must tie.
DECIMALS = 12
# The exact distribution takes time that grows with the cube of the number of data sets.
_MAX_EXACT_DATASETS = 500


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
    return dataset_statistic(results, measure, "mean")


def dataset_statistic(results: pd.DataFrame, measure: str, statistic: str) -> pd.DataFrame:
    """Return the "mean" or "std" of a measure over folds and seeds: data sets by methods."""
    if measure not in results:
        raise ValueError(f"The results have no measure named {measure!r}.")
    cells = [results["dataset"], results["method"]]
    has_gap = results[measure].isna().groupby(cells).any()
    table = results[measure].groupby(cells).agg(statistic).mask(has_gap).unstack()
    return table.reindex(index=results["dataset"].unique(), columns=results["method"].unique())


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
        value is the higher and the lower, with ties split between them; `p`, which is exact,
        ties included, for up to 500 data sets; and `p_holm`, corrected for the number of rows.
    """
    if control not in means.columns:
        raise ValueError(f"There is no method named {control!r}.")
    rows = {}
    for method in means.columns.drop(control):
        differences = (means[control] - means[method]).dropna().to_numpy().round(DECIMALS)
        if len(differences):
            ranks = stats.rankdata(np.abs(differences))
            r_plus = ranks[differences > 0].sum() + ranks[differences == 0].sum() / 2
            p = _wilcoxon_p(differences, ranks)
            rows[method] = len(differences), r_plus, ranks.sum() - r_plus, p
    tests = pd.DataFrame(list(rows.values()), list(rows), ["n", "r_plus", "r_minus", "p"])
    return tests.assign(p_holm=holm_correction(tests["p"].astype(float)))


def rank_sum_tests(values: pd.DataFrame, control: str) -> pd.DataFrame:
    """Two-sided Wilcoxon rank-sum tests of each column of independent runs against the control.

    Returns
    -------
    DataFrame
        A row for each other column, unless it or the control has a gap: `is_higher`, whether its
        values rank above the control's; `p`; and `p_holm`, corrected for the number of rows.
    """
    complete = values.dropna(axis="columns").round(DECIMALS)
    rows = {}
    for name in complete.columns.drop(control) if control in complete else ():
        u, p = stats.mannwhitneyu(complete[name], complete[control])
        # SciPy gives no p if all values are equal.
        rows[name] = u > len(values) ** 2 / 2, 1.0 if np.isnan(p) else p
    tests = pd.DataFrame(list(rows.values()), list(rows), ["is_higher", "p"])
    return tests.assign(p_holm=holm_correction(tests["p"].astype(float)))


def holm_correction(p: pd.Series) -> pd.Series:
    """Return p-values adjusted by Holm's step-down procedure, in their order."""
    adjusted = (p.sort_values() * np.arange(len(p), 0, -1)).cummax().clip(upper=1)
    return adjusted.reindex(p.index)


def _wilcoxon_p(differences: np.ndarray, ranks: np.ndarray) -> float:
    """The chance of rank sums this uneven, if each difference other than 0 had a random sign."""
    if np.count_nonzero(differences) > _MAX_EXACT_DATASETS:
        return stats.wilcoxon(differences, zero_method="pratt").pvalue
    # SciPy's exact distribution allows no ties. Tied ranks end in a half, so count in halves.
    halves = np.rint(2 * ranks).astype(int)
    smaller_sum = min(halves[differences > 0].sum(), halves[differences < 0].sum())
    chance_of_sum = np.zeros(smaller_sum + 1)
    chance_of_sum[0] = 1
    for rank in halves[differences != 0]:
        chance_of_sum[rank:] += chance_of_sum[:-rank]
        chance_of_sum /= 2
    return min(2 * chance_of_sum.sum(), 1.0)


def datasets_needed(n_tests: int) -> int:
    """The fewest data sets on which winning them all is significant after Holm's correction."""
    return int(np.ceil(np.log2(2 * n_tests / ALPHA)))
