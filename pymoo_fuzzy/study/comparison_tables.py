"""The tables of a comparison, with +, − and ≈ against a control."""

from collections.abc import Iterator
from math import comb

import pandas as pd

from pymoo_fuzzy.study.anytime import CANNOT_RUN
from pymoo_fuzzy.study.fronts import REFERENCE
from pymoo_fuzzy.study.markup import Section, Table
from pymoo_fuzzy.study.measures import Measure
from pymoo_fuzzy.study.statistics import ALPHA, rank_sum_tests
from pymoo_fuzzy.study.tables import mean_cells

INDICATORS = {
    measure.name: measure
    for measure in (
        Measure("hypervolume", "Hypervolume", number_format=".4f"),
        Measure("igd_plus", "IGD+", smaller_is_better=True, number_format=".4f"),
        Measure("held_out_hypervolume", "Held-out hypervolume", number_format=".4f"),
    )
}
_BETTER, _WORSE, _SIMILAR = _MARKS = "+", "−", "≈"


def summarise(results: pd.DataFrame, control: str) -> Iterator[Section]:
    """The sections of the summary, in order."""
    yield Section("Comparison", list(_notes(results, control)))
    for name, measure in INDICATORS.items():
        if results[name].notna().any():
            note = f"{'Lower' if measure.smaller_is_better else 'Higher'} is better."
            yield Section(measure.heading, [note], [marked_table(results, measure, control)])
    if results["error"].notna().any():
        yield _runs_without_a_result(results.dropna(subset="error"))


def marked_table(results: pd.DataFrame, measure: Measure, control: str) -> Table:
    """Return each mean ± its deviation and its mark, and how often each algorithm has each mark."""
    algorithms = list(results["algorithm"].unique())
    rows = []
    all_marks: list[tuple[str, str]] = []
    for problem, runs in results.groupby("problem", sort=False):
        values = runs.pivot(index="seed", columns="algorithm", values=measure.name)[algorithms]
        marks = marks_against(values, control, measure.smaller_is_better)
        # A run that found nothing feasible has an infinite IGD+, and so no deviation.
        deviations = values.replace(float("inf"), float("nan")).std(skipna=False)
        numbers = mean_cells(values.mean(skipna=False), measure, deviations)
        cells = dict(zip(algorithms, numbers, strict=True))
        for algorithm, mark in marks.items():
            cells[algorithm] = type(cells[algorithm])(f"{cells[algorithm]} {mark}")  # Bold stays.
        for algorithm, error in runs.dropna(subset="error")[["algorithm", "error"]].to_numpy():
            cells[algorithm] = "cannot run" if error.startswith(CANNOT_RUN) else "failed"
        rows.append([str(problem), *cells.values()])
        all_marks += marks.items()
    counts = [
        "control" if name == control else "/".join(str(all_marks.count((name, m))) for m in _MARKS)
        for name in algorithms
    ]
    return [["Problem", *algorithms], *rows, ["/".join(_MARKS), *counts]]


def marks_against(
    values: pd.DataFrame, control: str, smaller_is_better: bool = False
) -> dict[str, str]:
    """Mark each column of seeds × algorithms as better than the control, worse or similar."""
    marks = {}
    for algorithm, is_higher, _, p_holm in rank_sum_tests(values, control).itertuples():
        direction = _WORSE if is_higher == smaller_is_better else _BETTER
        marks[algorithm] = direction if p_holm <= ALPHA else _SIMILAR
    return marks


def _notes(results: pd.DataFrame, control: str) -> Iterator[str]:
    n_seeds, n_tests = results["seed"].nunique(), results["algorithm"].nunique() - 1
    n_evaluations = results["evaluations"].fillna(0).max()
    yield (
        f"Seeds: {n_seeds}. Evaluations in a run: up to {n_evaluations:,.0f}. "
        "A run is scored by all the feasible non-dominated solutions that it evaluated."
    )
    yield (
        "Objectives are scaled from each problem's ideal point (0) to its nadir point (1). "
        f"Hypervolume is the share of the box from 0 to {REFERENCE} that is dominated."
    )
    yield (
        "A cell holds the mean ± the standard deviation, and the best mean is in bold. "
        f"The mark {_BETTER} means better than {control}, {_WORSE} worse and {_SIMILAR} no "
        f"significant difference, by Wilcoxon's rank-sum test at {ALPHA:.0%} with Holm's "
        "correction in each row."
    )
    smallest_p = 2 / comb(2 * n_seeds, n_seeds)
    if n_tests * smallest_p > ALPHA:
        yield "There are too few seeds for these tests to tell algorithms apart."


def _runs_without_a_result(failures: pd.DataFrame) -> Section:
    notes = []
    for algorithm, runs in failures.groupby("algorithm", sort=False):
        for _, group in runs.groupby(runs["error"].str.startswith(CANNOT_RUN)):
            problems = ", ".join(group["problem"].unique())
            notes.append(f"{algorithm} on {problems}. {group['error'].iloc[0]}")
    return Section("Runs without a result", [*notes, "results.csv holds the error of every run."])
