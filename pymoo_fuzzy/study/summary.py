"""What a study's summary says, as sections that can be set in any format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from pymoo_fuzzy.study.statistics import (
    ALPHA,
    dataset_means,
    datasets_needed,
    friedman_ranks,
    wilcoxon_tests,
)

_METHODS_PER_TABLE = 6

# Each measure's heading and number format.
_SHOWN = {
    "balanced_accuracy": ("Balanced accuracy", ".3f"),
    "train_balanced_accuracy": ("On training rows", ".3f"),
    "g_mean": ("G-mean", ".3f"),
    "f1": ("F1", ".3f"),
    "accuracy": ("Accuracy", ".3f"),
    "roc_auc": ("ROC AUC", ".3f"),
    "rules": ("Rules", ".1f"),
    "conditions": ("Conditions", ".1f"),
    "fit_seconds": ("Fit (s)", ".3f"),
}
_TESTED = ("balanced_accuracy", "rules", "conditions")


@dataclass(frozen=True)
class Section:
    """A title, paragraphs, and tables as rows of text under a row of headings."""

    title: str
    notes: list[str]
    tables: list[list[list[str]]] = field(default_factory=list)


def summarise(results: pd.DataFrame, record: dict[str, Any]) -> Iterator[Section]:
    """The sections of the summary, in order."""
    means = {measure: dataset_means(results, measure) for measure in _SHOWN}
    failures = results[results["error"].notna()]
    yield _overview(means, results, record)
    if len(failures):
        yield _failures(failures)
    if results["method"].nunique() > 1:
        yield _friedman(means["balanced_accuracy"])
        for measure in _TESTED:
            if measure == "balanced_accuracy" or means[measure].notna().any().sum() > 1:
                yield _wilcoxon(means[measure], _SHOWN[measure][0].lower())
    yield _by_dataset(means["balanced_accuracy"], record["datasets"])


def _cell(value: float, style: str, missing: str = "–") -> str:
    return missing if pd.isna(value) else format(value, style)


def _overview(
    means: dict[str, pd.DataFrame], results: pd.DataFrame, record: dict[str, Any]
) -> Section:
    failed = results.groupby("method", sort=False)["error"].count()
    overall = {measure: table.mean(skipna=False) for measure, table in means.items()}
    rows = [
        [method, *(_cell(overall[m][method], style) for m, (_, style) in _SHOWN.items()), str(n)]
        for method, n in failed.items()
    ]
    notes = [
        f"Data sets: {len(record['datasets'])}. Seeds: {', '.join(map(str, record['seeds']))}. "
        f"Fits: {len(results)}, of which {failed.sum()} failed."
    ]
    lacking = [name for name, d in record["datasets"].items() if d["a test fold lacks a class"]]
    if lacking:
        notes.append(
            f"Some test folds lack a class, and are scored on the others: {', '.join(lacking)}."
        )
    headings = ["Method", *(heading for heading, _ in _SHOWN.values()), "Failed"]
    return Section("Means over data sets", notes, [[headings, *rows]])


def _failures(failures: pd.DataFrame) -> Section:
    notes = ["A method has no mean where a fit failed. results.csv holds every error."]
    for method, rows in failures.groupby("method", sort=False):
        notes.append(
            f"{method}: {len(rows)} failed, on {', '.join(rows['dataset'].unique())}. "
            f"First error: {rows['error'].iloc[0]}"
        )
    return Section("Failed fits", notes)


def _friedman(means: pd.DataFrame) -> Section:
    ranks, p, critical_difference = friedman_ranks(means)
    if pd.isna(p):
        notes = ["Too few for Friedman's test, which needs three methods and two data sets."]
    else:
        notes = [f"Friedman's test: p = {p:.3g}."]
    if len(ranks) > 1:
        notes.append(f"Nemenyi's critical difference at {ALPHA:.0%}: {critical_difference:.2f}.")
        if critical_difference > len(ranks) - 1:
            notes.append("There are too few data sets for any two ranks to differ by that much.")
    if len(ranks) < means.shape[1]:
        notes.append(f"Not ranked, as fits failed: {', '.join(means.columns.drop(ranks.index))}.")
    rows = [[method, f"{rank:.2f}"] for method, rank in ranks.items()]
    tables = [[["Method", "Mean rank"], *rows]] if rows else []
    return Section("Friedman ranks of balanced accuracy", notes, tables)


def _wilcoxon(means: pd.DataFrame, measure: str) -> Section:
    title = f"Wilcoxon tests of {measure}"
    measured = means.columns[means.notna().any()]
    if len(measured) < 2 or (tests := wilcoxon_tests(means, measured[0])).empty:
        return Section(title, ["No data set has results to compare."])
    notes = [
        f"{measured[0]} against each other method, on the data sets where both have a mean. "
        f"R+ sums the ranks where the value of {measured[0]} is the higher."
    ]
    needed = datasets_needed(len(tests))
    if tests["n"].max() < needed:
        notes.append(
            f"There are too few data sets to reach significance at {ALPHA:.0%}: "
            f"{tests['n'].max()}, where it takes at least {needed}."
        )
    rows = [["Against", "Data sets", "R+", "R−", "p", "p (Holm)", "Significant"]]
    for method, n, r_plus, r_minus, p, p_holm in tests.itertuples():
        verdict = "yes" if p_holm <= ALPHA else "no" if n >= needed else "too few data sets"
        numbers = [str(n), f"{r_plus:.1f}", f"{r_minus:.1f}", f"{p:.3g}", f"{p_holm:.3g}"]
        rows.append([method, *numbers, verdict])
    return Section(title, notes, [rows])


def _by_dataset(means: pd.DataFrame, datasets: dict[str, Any]) -> Section:
    tables = []
    for start in range(0, means.shape[1], _METHODS_PER_TABLE):
        part = means.iloc[:, start : start + _METHODS_PER_TABLE]
        rows = [
            [name, datasets[name]["folds"], *(_cell(value, ".3f", "failed") for value in values)]
            for name, *values in part.itertuples()
        ]
        tables.append([["Data set", "Folds", *part.columns], *rows])
    return Section("Balanced accuracy by data set", [], tables)
