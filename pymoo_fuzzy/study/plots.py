"""The two figures of a study."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pymoo_fuzzy.study.statistics import dataset_means, friedman_ranks

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_INCHES_PER_METHOD = 0.22
_INCHES_PER_LETTER = 0.085


def plot_critical_difference(results: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Plot each method's mean rank by balanced accuracy, best at the top.

    Each bar is one critical difference long, so two methods differ at the 5% level of Nemenyi's
    test when their bars do not overlap. Those that overlap the best method's are blue.

    Parameters
    ----------
    results : DataFrame
        The results of a study. Methods with a failed fit are left out, and counted in the title.
    ax : Axes, optional
        Where to draw; by default, a new figure that fits the names.

    Returns
    -------
    Axes
    """
    ax = ax or _new_axes(results, least_height=2.2)
    ranks, _, difference = friedman_ranks(dataset_means(results))
    rows = np.arange(len(ranks))
    title = "Too few methods to compare"
    colours = ["C0"] * len(ranks)
    if len(ranks) > 1:
        title = f"Critical difference {difference:.2f}: methods differ if their bars do not overlap"
        colours = ["C0" if rank - ranks.min() <= difference else "0.55" for rank in ranks]
        ax.hlines(rows, ranks - difference / 2, ranks + difference / 2, colors=colours)
        ax.axvline(ranks.min() + difference / 2, color="C0", linestyle=":", linewidth=1)
        ax.set_ylim(len(ranks) - 0.4, -0.6)
    ax.scatter(ranks, rows, c=colours, zorder=3)
    ax.set_yticks(rows, labels=ranks.index, parse_math=False)
    ax.set_xlabel("Mean rank by balanced accuracy (1 is best)")
    ax.grid(axis="y", color="0.93")
    ax.set_axisbelow(True)
    _set_title(ax, title, results)
    return ax


def plot_accuracy_against_size(results: pd.DataFrame, ax: "Axes | None" = None) -> "Axes":
    """Plot each method's mean balanced accuracy against its mean number of conditions.

    Methods are numbered from the most accurate. One without rules is a dashed line.

    Parameters
    ----------
    results : DataFrame
        The results of a study. Methods with a failed fit are left out, and counted in the title.
    ax : Axes, optional
        Where to draw; by default, a new figure that fits the names.

    Returns
    -------
    Axes
    """
    ax = ax or _new_axes(results, least_height=4.5)
    accuracies = dataset_means(results).mean(skipna=False).dropna()
    sizes = dataset_means(results, "conditions").mean(skipna=False)
    ranked = accuracies.sort_values(ascending=False, kind="stable")
    for number, (method, accuracy) in enumerate(ranked.items(), start=1):
        colour, label = f"C{number - 1}", f"{number}  {method}"
        if pd.isna(sizes[method]):
            ax.axhline(accuracy, color=colour, linestyle="--", linewidth=1, label=label)
            line = ax.get_yaxis_transform()
            ax.text(0.005, accuracy, str(number), transform=line, va="bottom", fontsize="small")
        else:
            point = (sizes[method], accuracy)
            ax.plot(*point, "o", color=colour, label=label)
            ax.annotate(str(number), point, (4, 3), textcoords="offset points", fontsize="small")
    if sizes.max() > 30 * max(sizes.min(), 1):
        ax.set_xscale("symlog", linthresh=1)
        ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.margins(0.08)
    ax.autoscale()
    ax.set(xlabel="Conditions in the model", ylabel="Balanced accuracy")
    if len(ranked):
        legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
        for text in legend.get_texts():
            text.set_parse_math(False)
    _set_title(ax, "Means over data sets", results)
    return ax


def _new_axes(results: pd.DataFrame, least_height: float) -> "Axes":
    # Imported here because every worker imports this package, and none draws.
    from matplotlib.figure import Figure

    names = results["method"].unique()
    width = 6.5 + _INCHES_PER_LETTER * max(map(len, names))
    height = max(least_height, 1.2 + _INCHES_PER_METHOD * len(names))
    return Figure((width, height), layout="constrained").add_subplot()


def _set_title(ax: "Axes", title: str, results: pd.DataFrame) -> None:
    n_failed = results.loc[results["balanced_accuracy"].isna(), "method"].nunique()
    note = f"\nMethods left out for failed fits: {n_failed}" if n_failed else ""
    ax.set_title(title + note, fontsize="medium")
