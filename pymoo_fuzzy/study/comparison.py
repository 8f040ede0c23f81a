"""What a comparison of algorithms found, and its files."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.study import store
from pymoo_fuzzy.study.comparison_plots import plot_anytime, plot_attainment
from pymoo_fuzzy.study.comparison_tables import INDICATORS, marked_table, summarise
from pymoo_fuzzy.study.markup import as_latex, as_markdown, latex_table, markdown_table
from pymoo_fuzzy.study.outputs import as_csv, as_png, write_files
from pymoo_fuzzy.study.reference import Reference

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Comparison:
    """What `compare_algorithms` found.

    Attributes
    ----------
    results : DataFrame
        One row for each problem, algorithm and seed, as in results.csv.
    curves : DataFrame
        The indicators of each run at each checkpoint, as in curves.csv.
    fronts : DataFrame
        The objectives `f1`, `f2`, ... of each run's final archive, as in fronts.csv.
    references : dict
        Each problem's `ideal` point, `nadir` point and Pareto `front`.
    control : str
        The algorithm that the others are tested against.
    """

    results: pd.DataFrame = field(repr=False)
    curves: pd.DataFrame = field(repr=False)
    fronts: pd.DataFrame = field(repr=False)
    references: dict[str, Reference] = field(repr=False)
    control: str

    @property
    def summary(self) -> str:
        """A table for each indicator, and why any runs have no result, as in summary.md."""
        return as_markdown(summarise(self.results, self.control))

    def table(self, indicator: str = "hypervolume", *, markup: str = "markdown") -> str:
        """Tabulate means and deviations, marked +, − or ≈ against the control.

        Parameters
        ----------
        indicator : {"hypervolume", "igd_plus", "held_out_hypervolume"}
        markup : {"markdown", "latex"}
        """
        check_option("indicator", indicator, tuple(INDICATORS))
        check_option("markup", markup, ("latex", "markdown"))
        table = marked_table(self.results, INDICATORS[indicator], self.control)
        return latex_table(table) if markup == "latex" else markdown_table(table)

    def plot_anytime(self, indicator: str = "hypervolume") -> "Figure":
        """Plot an indicator against evaluations: the median of the seeds, between its quartiles."""
        check_option("indicator", indicator, tuple(INDICATORS))
        return plot_anytime(self.results, self.curves, INDICATORS[indicator])

    def plot_attainment(self, objectives: tuple[int, int] = (0, 1)) -> "Figure":
        """Plot what half of the runs attain in two objectives, between the quartiles' surfaces.

        Objectives are counted from 0, and a problem that lacks one of them is left out.
        """
        return plot_attainment(self.results, self.fronts, self.references, objectives)


def write_comparison(out: Path, comparison: Comparison, record: dict[str, Any]) -> None:
    """Write the results, record, summaries and plots."""
    sections = list(summarise(comparison.results, comparison.control))
    names = ("problem", "algorithm")
    files: dict[str, str | bytes] = {
        store.RESULTS: as_csv(comparison.results, names),
        store.CURVES: as_csv(comparison.curves, names),
        store.FRONTS: as_csv(comparison.fronts, names),
        store.COMPARISON_RECORD: json.dumps(record, indent=2) + "\n",
        store.MARKDOWN: as_markdown(sections),
        store.LATEX: as_latex(sections),
        store.ANYTIME_PLOT: as_png(comparison.plot_anytime()),
        store.ATTAINMENT_PLOT: as_png(comparison.plot_attainment()),
    }
    write_files(out, files, store.COMPARISON_RECORD, record["software"])
