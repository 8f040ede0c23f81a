"""Anytime curves and attainment surfaces, in a panel for each problem."""

from collections.abc import Collection
from itertools import cycle
from math import ceil
from typing import TYPE_CHECKING, Any

import moocore
import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.escaping import plot_text
from pymoo_fuzzy.study.fronts import REFERENCE
from pymoo_fuzzy.study.measures import Measure
from pymoo_fuzzy.study.reference import Reference

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_BAND: dict[str, Any] = {"alpha": 0.15, "linewidth": 0}
# A scaled objective that lies outside any plot.
_FAR = 1e9


def plot_anytime(results: pd.DataFrame, curves: pd.DataFrame, measure: Measure) -> "Figure":
    """Plot the median and quartiles of each algorithm's runs against evaluations."""
    styles = _styles(results)
    figure, panels = _panels(results["problem"].unique(), styles)
    figure.suptitle(f"{measure.heading}: the median run, between the quartiles")
    for (problem, algorithm), runs in curves.groupby(["problem", "algorithm"], sort=False):
        values = runs.pivot(index="seed", columns="evaluations", values=measure.name)
        # Interpolation would fail on the infinite IGD+ of a run with nothing feasible.
        low, high = np.percentile(values, [25, 75], axis=0, method="inverted_cdf")
        ax, style = panels[problem], styles[algorithm]
        ax.plot(values.columns, values.median(), marker=".", markersize=3, **style)
        ax.fill_between(values.columns, low, high, color=style["color"], **_BAND)
    for ax in panels.values():
        ax.set(xlabel="Evaluations", ylabel=measure.heading, xlim=(0, None))
    return figure


def plot_attainment(
    results: pd.DataFrame,
    fronts: pd.DataFrame,
    references: dict[str, Reference],
    objectives: tuple[int, int],
) -> "Figure":
    """Plot the surfaces that 25%, 50% and 75% of each algorithm's runs attain."""
    pair = list(objectives)
    n_objectives = {name: len(reference.ideal) for name, reference in references.items()}
    problems = [name for name, n_obj in n_objectives.items() if set(pair) <= set(range(n_obj))]
    if len(pair) != 2 or pair[0] == pair[1] or not problems:
        raise ValueError(f"objectives must be two of a problem's, from 0; got {objectives!r}.")
    styles = _styles(results)
    figure, panels = _panels(problems, styles)
    figure.suptitle("Median attainment, between the quartiles; dots: the reference front")
    for problem, ax in panels.items():
        reference, points = references[problem], fronts[fronts["problem"] == problem]
        columns = [f"f{index + 1}" for index in range(n_objectives[problem])]
        F = reference.scale(points.reindex(columns=columns).to_numpy(float))[:, pair]
        finished = results[(results["problem"] == problem) & results["error"].isna()]
        limit = REFERENCE
        for algorithm, seeds in finished.groupby("algorithm", sort=False)["seed"]:
            is_own = points["algorithm"] == algorithm
            runs = [F[is_own & (points["seed"] == seed)] for seed in seeds]
            median = _draw_surfaces(ax, runs, styles[algorithm])
            # Widen the view until it holds a part of each median surface.
            if (nearest := median.max(axis=1).min()) < _FAR:
                limit = max(limit, REFERENCE * nearest)
        if reference.front is not None:
            front = moocore.filter_dominated(reference.scale(reference.front)[:, pair])
            ax.plot(*front.T, ".", color="black", markersize=2.5)
        view = (F.min(initial=0) - 0.04 * limit, limit)
        x, y = (f"{columns[index]} of {len(columns)}, scaled" for index in pair)
        ax.set(xlim=view, ylim=view, xlabel=x, ylabel=y)
    return figure


def attainment_surfaces(runs: list[np.ndarray]) -> list[np.ndarray]:
    """Return the corners of the surfaces that 25%, 50% and 75% of two-objective fronts attain."""
    # The far point makes a run that found nothing count too.
    fronts = [np.vstack([F, [_FAR, _FAR]]) for F in runs]
    sets = np.repeat(np.arange(len(fronts)), [len(F) for F in fronts])
    corners = (moocore.eaf(np.vstack(fronts), sets, percentiles=[p]) for p in (25, 50, 75))
    return [surface[np.argsort(surface[:, 0]), :2] for surface in corners]


def _draw_surfaces(ax: "Axes", runs: list[np.ndarray], style: dict[str, Any]) -> np.ndarray:
    """Draw the median surface in its band, and return its corners."""
    best, median, worst = attainment_surfaces(runs)
    ax.plot(*_staircase(median).T, **style)
    outline = np.vstack([_staircase(best), [_FAR, _FAR], _staircase(worst)[::-1], [_FAR, _FAR]])
    ax.fill(*outline.T, color=style["color"], **_BAND)
    return median


def _staircase(corners: np.ndarray) -> np.ndarray:
    """The edge of all that the corners dominate, from far above to far right."""
    x, y = np.repeat(corners, 2, axis=0).T
    return np.column_stack([[*x, _FAR], [_FAR, *y]])


def _styles(results: pd.DataFrame) -> dict[str, dict[str, Any]]:
    """Colours come round after ten algorithms, so the lines differ too."""
    dashes = cycle(["-", "--", "-.", ":"])
    return {
        algorithm: {"color": f"C{index}", "linestyle": next(dashes), "linewidth": 1.3}
        for index, algorithm in enumerate(results["algorithm"].unique())
    }


def _panels(
    problems: Collection[str], styles: dict[str, dict[str, Any]]
) -> tuple["Figure", dict[str, "Axes"]]:
    # Imported here because every worker imports this package, and none draws.
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D

    n_rows = ceil(len(problems) / 4)
    n_columns = ceil(len(problems) / n_rows)
    figure = Figure((max(6.4, 3.4 * n_columns), 1.2 + 2.9 * n_rows), layout="constrained")
    panels = {}
    for number, problem in enumerate(problems, start=1):
        panels[problem] = figure.add_subplot(n_rows, n_columns, number)
        panels[problem].set_title(plot_text(problem), fontsize="medium")
    lines = [Line2D([], [], **style) for style in styles.values()]
    names = [plot_text(name) for name in styles]
    figure.legend(lines, names, loc="outside lower center", ncols=n_columns + 2, frameon=False)
    return figure, panels
