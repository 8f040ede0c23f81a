"""The critical-difference diagram, in the layout of Demšar (JMLR 7, 2006)."""

import math
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pymoo_fuzzy.study.measures import find_measure
from pymoo_fuzzy.study.plots import INCHES_PER_LETTER, INCHES_PER_LINE, new_axes
from pymoo_fuzzy.study.ranks import friedman_ranks
from pymoo_fuzzy.study.statistics import ALPHA, dataset_means

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Heights are in lines of text, counted down from the axis of ranks.
_RULER_HEIGHT = -1.7
_BAR_SPACING = 0.4


def plot_critical_difference(
    results: pd.DataFrame,
    ax: "Axes | None" = None,
    *,
    measure: str = "balanced_accuracy",
    smaller_is_better: bool | None = None,
) -> "Axes":
    """Draw each method's mean rank on an axis, with the best on the right.

    A thick bar joins methods that Nemenyi's test cannot tell apart at the 5% level.

    Parameters
    ----------
    results : DataFrame
        The results of a study. Methods that lack a value are left out, and counted in the caption.
    ax : Axes, optional
        Where to draw; by default, a new figure that fits the names.
    measure : str
        The column to rank by.
    smaller_is_better : bool, optional
        By default true for sizes, times and the measures that `run_study` was told of.

    Returns
    -------
    Axes
    """
    shown = find_measure(results, measure, smaller_is_better)
    means = dataset_means(results, measure)
    ranks, _, difference = friedman_ranks(means, smaller_is_better=shown.smaller_is_better)
    groups = _indistinct_groups(ranks.to_numpy(), difference)
    first_line = 1 + _BAR_SPACING * len(groups)
    bottom = first_line + math.ceil(len(ranks) / 2) - 0.5
    ax = ax or new_axes(
        width=5.5 + 2 * INCHES_PER_LETTER * max(len(str(name)) for name in means.columns),
        height=1.3 + INCHES_PER_LINE * bottom,
    )

    caption = "Too few methods to compare"
    if len(ranks) > 1:
        _draw_axis(ax, len(ranks), difference, bottom)
        _draw_methods(ax, ranks, first_line)
        for number, ends in enumerate(groups, start=1):
            height = [_BAR_SPACING * number] * 2
            ax.plot(ends, height, color="black", linewidth=3, solid_capstyle="projecting")
        direction = "lower" if shown.smaller_is_better else "higher"
        datasets = f"{len(means)} data sets" if len(means) > 1 else "one data set"
        caption = (
            f"{shown.heading} ({direction} is better): mean ranks on {datasets}\n"
            f"Bars join methods that do not differ at {ALPHA:.0%} (Nemenyi)"
        )
    else:
        ax.spines[:].set_visible(False)
        ax.set(xticks=[], yticks=[])
    if n_left_out := means.shape[1] - len(ranks):
        caption += f"\nMethods left out for failed fits or no value: {n_left_out}"
    ax.set_xlabel(caption, fontsize="small", parse_math=False)
    return ax


def _indistinct_groups(ranks: np.ndarray, difference: float) -> list[tuple[float, float]]:
    """Return the ends of each longest run of sorted ranks that spans at most `difference`."""
    groups, reached = [], 0
    for first, rank in enumerate(ranks):
        last = np.count_nonzero(ranks <= rank + difference) - 1
        if last > max(first, reached):
            groups.append((rank, ranks[last]))
            reached = int(last)
    return groups


def _draw_axis(ax: "Axes", n_methods: int, difference: float, bottom: float) -> None:
    # With few data sets the critical difference is longer than the axis.
    overhang = max(difference - (n_methods - 1), 0) / 2 + 0.04 * (n_methods - 1)
    ax.set(xlim=(n_methods + overhang, 1 - overhang), ylim=(bottom, _RULER_HEIGHT - 1.2), yticks=[])
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.spines["top"].set_position(("data", 0))
    ax.spines["top"].set_bounds(1, n_methods)
    ax.xaxis.tick_top()
    ax.set_xticks(range(1, n_methods + 1, math.ceil(n_methods / 15)))

    start = n_methods + max(difference - (n_methods - 1), 0) / 2
    ruler = [start, start - difference]
    ax.plot(ruler, [_RULER_HEIGHT] * 2, color="black", linewidth=1, marker="|")
    label = f"CD = {difference:.2f}"
    ax.text(start - difference / 2, _RULER_HEIGHT - 0.2, label, ha="center", va="bottom")


def _draw_methods(ax: "Axes", ranks: pd.Series, first_line: float) -> None:
    """Lead the better half of the methods to the right, and the others to the left."""
    left, right = ax.get_xlim()
    for place, (method, rank) in enumerate(ranks.items()):
        is_right = place < len(ranks) / 2
        height = first_line + (place if is_right else len(ranks) - 1 - place)
        edge = right if is_right else left
        ax.plot([rank, rank, edge], [0, height, height], color="black", linewidth=0.8)
        ax.annotate(
            f"{method} ({rank:.2f})",
            xy=(edge, height),
            xytext=(4 if is_right else -4, 0),
            textcoords="offset points",
            ha="left" if is_right else "right",
            va="center",
            annotation_clip=False,
            parse_math=False,
        )
