"""A study's plot of accuracy against size, and what its figures share."""

from typing import TYPE_CHECKING

import pandas as pd

from pymoo_fuzzy.study.statistics import dataset_means

if TYPE_CHECKING:
    from matplotlib.axes import Axes

INCHES_PER_LINE = 0.22
INCHES_PER_LETTER = 0.085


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
    ax = ax or new_axes(
        width=6.5 + INCHES_PER_LETTER * results["method"].astype(str).str.len().max(),
        height=max(4.5, 1.2 + INCHES_PER_LINE * results["method"].nunique()),
    )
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
    n_failed = results["method"].nunique() - len(ranked)
    note = f"\nMethods left out for failed fits: {n_failed}" if n_failed else ""
    ax.set_title("Means over data sets" + note, fontsize="medium")
    return ax


def new_axes(width: float, height: float) -> "Axes":
    """Return the axes of a new figure of this many inches, which pyplot does not track."""
    # Imported here because every worker imports this package, and none draws.
    from matplotlib.figure import Figure

    return Figure((width, height), layout="constrained").add_subplot()
