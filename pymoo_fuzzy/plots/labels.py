"""A feature's labels, over each class's rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import label_bounds
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import INK, MUTED, SMALL, Entry, counted, shortened, wrapped

_MOST_CATEGORIES = 20
_MOST_LEVEL_NAMES = 7
_TALLEST_BIN = 0.8
_LINES: dict[str, dict[str, Any]] = {
    "used by a rule": {"color": INK, "linewidth": 1.8, "zorder": 4},
    "not used": {"color": "#999999", "linewidth": 0.8, "zorder": 3},
    "before tuning": {"color": INK, "linewidth": 1, "linestyle": "--", "zorder": 3},
}
_BAND: dict[str, Any] = {"color": INK, "alpha": 0.12, "linewidth": 0}

# Each group of rows has a name, a colour and its values of the feature.
_Groups = list[tuple[object, Any, np.ndarray]]


def plot_labels(
    model: RuleClassifier,
    feature: str | int,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a feature's labels before and after tuning, with interval bands where they exist.

    A categorical feature shows each class's share of rows in each category. What the rules use
    is bold.

    Parameters
    ----------
    model : fitted classifier
    feature : str or int
        A name, or a position.
    X, y : optional
        Rows to draw as histograms; with `y`, one for each class.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.

    Returns
    -------
    Axes
    """
    base = _inputs.knowledge_base(model)
    index = _inputs.feature_index(base, feature)
    if X is None and y is not None:
        raise ValueError("y was given without X.")
    column = np.empty(0) if X is None else model.encode(X, [index])[:, index]
    classes = _inputs.class_indices(base, y, len(column))
    groups = _groups(base, column, classes, by_class=y is not None)
    partition = base.partitions[index]
    terms = _inputs.used_labels(base, index)
    legend: list[Entry] = [(Patch(color=colour, alpha=0.7), name) for name, colour, _ in groups]
    if isinstance(partition, CategoricalPartition):
        height = 1.6 + 0.3 * min(len(partition.labels), _MOST_CATEGORIES)
        ax = _style.prepare(ax, 8, max(height, 1.8 + 0.17 * min(len(groups), 17)))
        codes = _inputs.shown_categories(base, index, column, _MOST_CATEGORIES)
        notes = _draw_categories(ax, partition, terms, codes, column, groups)
    else:
        ax = _style.prepare(ax, 7.6, 4.2 if len(groups) < 10 else 4.8)
        ax.set_xlim(_inputs.numeric_view(partition, column, classes))
        notes = _draw_histograms(ax, groups)
        legend = _draw_shapes(ax, partition, terms, interval=bool(base.curves)) + legend
        notes += _name_labels(ax, partition, terms)
        notes += ["A rule asks whether the value is missing."] * (() in terms)
        ax.set(xlabel=wrapped(partition.name, 70), ylabel="Membership")
    return _style.finish(ax, f"Labels of {shortened(partition.name, 40)}", notes, legend)


def _groups(base: KnowledgeBase, column: np.ndarray, y: np.ndarray, by_class: bool) -> _Groups:
    if not by_class:
        return [("rows", MUTED, column)] if len(column) else []
    colours = _style.class_colours(len(base.classes))
    return [(base.classes[k], colours[k], column[y == k]) for k in np.unique(y)]


def _draw_histograms(ax: Axes, groups: _Groups) -> list[str]:
    if not groups:
        return []
    n_rows = sum(len(values) for *_, values in groups)
    (low, high), n_bins = ax.get_xlim(), int(np.clip(1.5 * n_rows**0.5, 12, 50))
    step = (high - low) / n_bins
    # Bins that split whole numbers unevenly would show gaps and spikes that are not there.
    if not any((values % 1 > 0).any() for *_, values in groups):
        low, step = np.ceil(low) - 0.5, np.ceil(step)
    edges = low + step * np.arange(np.ceil((high - low) / step) + 1)
    counts = [np.histogram(values[~np.isnan(values)], edges)[0] for *_, values in groups]
    for (_, colour, _), count in zip(groups, counts, strict=True):
        heights = _TALLEST_BIN * count / max(count.max(), 1)
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.5 / max(len(groups), 2))
        ax.stairs(heights, edges, color=colour, linewidth=0.9)
    missing = sum(int(np.isnan(values).sum()) for *_, values in groups)
    beyond = n_rows - missing - int(np.sum(counts))
    hidden = {"beyond the axis": beyond, "with no value": missing}
    parts = [f"{counted(number, 'row')} {why}" for why, number in hidden.items() if number]
    scale = "Each histogram is scaled to the same height."
    return [scale + (f" Not shown: {', '.join(parts)}." if parts else "")]


def _draw_shapes(
    ax: Axes, partition: NumericPartition, terms: list[tuple[int, ...]], interval: bool
) -> list[Entry]:
    used = [labels for labels in terms if labels]
    anchors = {partition.anchor(labels) for labels in used}
    unused = [(label,) for label in range(len(partition.labels)) if label not in anchors]
    untuned, (low, high), kinds = replace(partition, shifts=()), ax.get_xlim(), set[str]()
    for labels in [*used, *unused]:
        corners, before = partition.corners(labels), untuned.corners(labels)
        x = np.unique(np.clip([*np.linspace(low, high, 400), *corners, *before], low, high))
        positions = partition.positions(x - partition.move(labels))
        lower, upper = label_bounds(positions, labels, partition.widths[partition.anchor(labels)])
        curves = {"used by a rule" if labels in used else "not used": lower}
        if corners != before:
            curves["before tuning"] = label_bounds(partition.positions(x), labels, 0)[0]
        for kind, degrees in curves.items():
            ax.plot(x, degrees, label=kind, **_LINES[kind])
        kinds |= curves.keys()
        if interval:
            ax.fill_between(x, lower, upper, **_BAND)
    legend: list[Entry] = [(Line2D([], [], **_LINES[k]), k) for k in _LINES if k in kinds]
    return legend + [(Patch(**_BAND), "interval")] * interval


def _name_labels(ax: Axes, partition: NumericPartition, terms: list[tuple[int, ...]]) -> list[str]:
    low, high = ax.get_xlim()
    anchors = {partition.anchor(labels) for labels in terms if labels}
    peaks = _inputs.tuned_peaks(partition)
    shown = [label for label, peak in enumerate(peaks) if low <= peak <= high]
    level = len(shown) <= _MOST_LEVEL_NAMES
    places = _spread(np.array([(peaks[label] - low) / (high - low) for label in shown]))
    for label, place in zip(shown, places.tolist(), strict=True):
        x, name = low + place * (high - low), partition.labels[label]
        ax.plot([peaks[label], x], [1.01, 1.07], color=MUTED, linewidth=0.5)
        ax.text(
            x,
            1.08,
            wrapped(name, 63 // max(len(shown), 3), 2) if level else wrapped(name, 12),
            ha="center",
            va="bottom",
            rotation=0 if level else 90,
            fontsize=SMALL,
            fontweight="bold" if label in anchors else "normal",
            color=INK if label in anchors else MUTED,
        )
    ax.set(ylim=(0, 1.22 if level else 1.5), yticks=[0, 0.5, 1])
    ax.spines["left"].set_bounds(0, 1)
    far = [f"{partition.labels[k]} at {peak:.4g}" for k, peak in enumerate(peaks) if k not in shown]
    return [f"Peaks beyond the axis: {', '.join(far)}."] if far else []


def _spread(places: np.ndarray) -> np.ndarray:
    """Move increasing places from 0 to 1 apart, so that names at them do not collide."""
    gap = 1 / (len(places) + 1)
    offsets = gap * np.arange(len(places))
    slack = np.clip(places - offsets, gap / 2, 1.5 * gap)
    return offsets + np.maximum.accumulate(slack)


def _draw_categories(
    ax: Axes,
    partition: CategoricalPartition,
    terms: list[tuple[int, ...]],
    kept: list[int],
    column: np.ndarray,
    groups: _Groups,
) -> list[str]:
    count, used = len(partition.labels), {label for labels in terms for label in labels}
    rows = [(partition.labels[code], code, code in used) for code in kept]
    if () in terms or np.isnan(column).any():
        rows.append(("(missing)", count, () in terms))
    if (column < 0).any():
        rows.append(("(not seen in training)", count + 1, False))
    places, thickness = np.arange(len(rows)), 0.8 / max(len(groups), 1)
    for position, (_, colour, values) in enumerate(groups):
        codes = np.where(values < 0, count + 1, np.nan_to_num(values, nan=count)).astype(np.int64)
        shares = np.bincount(codes, minlength=count + 2)[[row[1] for row in rows]] / len(values)
        ax.barh(places - 0.4 + position * thickness, shares, thickness, align="edge", color=colour)
    ax.set_yticks(places, [wrapped(name, 26) for name, *_ in rows])
    for text, (*_, is_used) in zip(ax.get_yticklabels(), rows, strict=True):
        text.set(fontweight="bold" if is_used else "normal", color=INK if is_used else MUTED)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    if groups:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        ax.set_xlabel("Share of the class's rows" if len(groups) > 1 else "Share of the rows")
        ax.grid(axis="x", color=_style.FAINT)
    else:
        ax.barh(places, [float(is_used) for *_, is_used in rows], 0.6, color=MUTED)
        ax.set_xticks([0, 1], ["not used", "used by a rule"])
    cut = f" {len(kept)} of {count:,} categories are shown."
    return ["Rules use the categories in bold." + cut * (len(kept) < count)]
