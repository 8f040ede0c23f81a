"""What a study's summary says, as sections that can be set in any format."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pymoo_fuzzy.study.fronts import REFERENCE
from pymoo_fuzzy.study.markup import Section
from pymoo_fuzzy.study.measures import BUILT_IN, Measure, find_measure
from pymoo_fuzzy.study.ranks import friedman_ranks, holm_tests, iman_davenport_test
from pymoo_fuzzy.study.statistics import ALPHA, dataset_means, datasets_needed, wilcoxon_tests
from pymoo_fuzzy.study.tables import dataset_table, mean_cells


def summarise(results: pd.DataFrame, record: dict[str, Any]) -> Iterator[Section]:
    """The sections of the summary, in order."""
    yield _overview(results, record)
    if results["error"].notna().any():
        yield _failures(results.dropna(subset="error"))
    for name in record["rank by"]:
        measure, means = find_measure(results, name), dataset_means(results, name)
        if means.shape[1] > 1:
            yield _friedman(means, measure)
            yield _wilcoxon(means, measure)
        note = "Mean ± standard deviation over folds and seeds."
        yield Section(f"{measure.heading} by data set", [note], [dataset_table(results, measure)])
    for name in ("rules", "conditions"):
        means = dataset_means(results, name)
        if name not in record["rank by"] and means.notna().any().sum() > 1:
            yield _wilcoxon(means, BUILT_IN[name])


def _overview(results: pd.DataFrame, record: dict[str, Any]) -> Section:
    failed = results.groupby("method", sort=False)["error"].count()
    columns = [["Method", *failed.index]]
    for name in [*BUILT_IN, *record["measures"]]:
        if results[name].notna().any():
            measure, means = find_measure(results, name), dataset_means(results, name)
            columns.append([measure.heading, *mean_cells(means.mean(skipna=False), measure)])
    columns.append(["Failed", *map(str, failed)])
    notes = [
        f"Data sets: {len(record['datasets'])}. Seeds: {', '.join(map(str, record['seeds']))}. "
        f"Fits: {len(results)}, of which {failed.sum()} failed. The best means are in bold.",
        *_fold_notes(record["datasets"]),
    ]
    if bounds := record["hypervolume bounds"]:
        objectives = " against ".join(next(iter(bounds.values())))
        notes.append(
            f"Hypervolume is of {objectives}, scaled on each data set from the best (0) to the "
            f"worst (1) value of all fits, with the reference point at {REFERENCE}."
        )
    return Section("Means over data sets", notes, [list(map(list, zip(*columns, strict=True)))])


def _fold_notes(datasets: dict[str, Any]) -> Iterator[str]:
    names_by_folds = defaultdict(list)
    for name, dataset in datasets.items():
        names_by_folds[dataset["folds"]].append(name)
    for folds, names in names_by_folds.items():
        yield f"Folds: {folds}" + (f", for {', '.join(names)}." if len(names_by_folds) > 1 else ".")
    if lacking := [name for name, data in datasets.items() if data["a test fold lacks a class"]]:
        yield f"Some test folds lack a class, and are scored on the others: {', '.join(lacking)}."


def _failures(failures: pd.DataFrame) -> Section:
    notes = ["A method has no mean where a fit failed. results.csv holds every error."]
    for method, rows in failures.groupby("method", sort=False):
        notes.append(
            f"{method}: {len(rows)} failed, on {', '.join(rows['dataset'].unique())}. "
            f"First error: {rows['error'].iloc[0]}"
        )
    return Section("Failed fits", notes)


def _friedman(means: pd.DataFrame, measure: Measure) -> Section:
    title = f"Friedman ranks of {_in_a_sentence(measure)}"
    ranks, p, difference = friedman_ranks(means, smaller_is_better=measure.smaller_is_better)
    if pd.isna(p):
        notes = ["Too few for Friedman's test, which needs three methods and two data sets."]
    else:
        f_test = iman_davenport_test(means)
        notes = [
            f"Friedman's test: p = {p:.3g}. "
            f"Iman–Davenport: F = {f_test.statistic:.2f}, p = {f_test.p:.3g}."
        ]
    if len(unranked := means.columns.drop(ranks.index)):
        notes.append(f"Not ranked, as fits failed or gave no value: {', '.join(unranked)}.")
    if len(ranks) < 2:
        return Section(title, notes)

    notes.append(f"Nemenyi's critical difference at {ALPHA:.0%}: {difference:.2f}.")
    if difference > len(ranks) - 1:
        notes.append("There are too few data sets for any two ranks to differ by that much.")
    control = means.columns.drop(unranked)[0]
    notes.append(f"Holm's tests compare {control} with the rest; z is positive where it leads.")
    tests = holm_tests(means, control, smaller_is_better=measure.smaller_is_better)
    cells = {
        method: [f"{z:z.2f}".replace("-", "−"), *_p_cells(p, p_holm)]
        for method, z, p, p_holm in tests.itertuples()
    }
    rows = [
        [method, f"{rank:.2f}", *cells.get(method, ["–"] * 4)] for method, rank in ranks.items()
    ]
    headings = ["Method", "Mean rank", "z", "p", "p (Holm)", "Significant"]
    return Section(title, notes, [[headings, *rows]])


def _wilcoxon(means: pd.DataFrame, measure: Measure) -> Section:
    title = f"Wilcoxon tests of {_in_a_sentence(measure)}"
    measured = means.columns[means.notna().any()]
    if len(measured) < 2 or (tests := wilcoxon_tests(means, measured[0])).empty:
        return Section(title, ["No data set has results to compare."])
    notes = [
        f"{measured[0]} against each other method, on the data sets where both have a mean. "
        f"R+ sums the ranks where the value of {measured[0]} is the higher, "
        f"and so the {'worse' if measure.smaller_is_better else 'better'}."
    ]
    needed = datasets_needed(len(tests))
    if tests["n"].max() < needed:
        notes.append(
            f"There are too few data sets to reach significance at {ALPHA:.0%}: "
            f"{tests['n'].max()}, where it takes at least {needed}."
        )
    rows = [["Against", "Data sets", "R+", "R−", "p", "p (Holm)", "Significant"]]
    for method, n, r_plus, r_minus, p, p_holm in tests.itertuples():
        p_cells = _p_cells(p, p_holm, otherwise="no" if n >= needed else "too few data sets")
        rows.append([method, str(n), f"{r_plus:.1f}", f"{r_minus:.1f}", *p_cells])
    return Section(title, notes, [rows])


def _p_cells(p: float, p_holm: float, otherwise: str = "no") -> list[str]:
    return [f"{p:.3g}", f"{p_holm:.3g}", "yes" if p_holm <= ALPHA else otherwise]


def _in_a_sentence(measure: Measure) -> str:
    """The heading in lower case, unless it is an abbreviation or the user's own name."""
    is_plain = measure.name in BUILT_IN and measure.heading[1].islower()
    return measure.heading.lower() if is_plain else measure.heading
