"""A feature's labels, over each class's rows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pymoo_fuzzy._utils.text import counted
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.plots import _inputs, _shapes, _style
from pymoo_fuzzy.plots._style import INK, MUTED, Entry, wrapped

_MAX_CATEGORIES = 20
_TALLEST_BIN = 0.8

# Each group of rows has a name, a colour and its values of the feature.
_Groups = list[tuple[object, Any, np.ndarray]]


def plot_labels(
    model: RuleClassifier,
    feature: str | int,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a feature's conditions or labels, before and after tuning, with any interval bands.

    A categorical feature shows each class's share of rows in each category. What the rules name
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
    groups = _groups(model, column, classes, by_class=y is not None)
    partition = base.partitions[index]
    asks_if_missing = any(c.asks_if_missing for c in _inputs.conditions_on(base, index))
    legend: list[Entry] = [(Patch(color=colour, alpha=0.7), name) for name, colour, _ in groups]
    if not partition.numeric:
        height = 1.6 + 0.3 * min(len(partition.labels), _MAX_CATEGORIES)
        ax = _style.prepare(ax, 8, max(height, 1.8 + 0.17 * min(len(groups), 17)))
        notes = _draw_categories(ax, base, index, column, groups, asks_if_missing)
    else:
        ax = _style.prepare(ax, 7.6, 4.2 if len(groups) < 10 else 4.8)
        ax.set_xlim(_inputs.numeric_view(base, index, column, classes))
        notes = _draw_histograms(ax, groups)
        construction = model.get_params(deep=False).get("construction")
        legend = _shapes.draw_shapes(ax, base, index, construction) + legend
        notes += _shapes.name_shapes(ax, base, index)
        notes += ["A rule asks whether the value is missing."] if asks_if_missing else []
        ax.set(xlabel=wrapped(partition.name, 70, 3), ylabel="Membership")
    return _style.finish(ax, f"Labels of {partition.name}", notes, legend)


def _groups(model: RuleClassifier, column: np.ndarray, y: np.ndarray, by_class: bool) -> _Groups:
    if not by_class:
        return [("rows", MUTED, column)] if len(column) else []
    colours = _inputs.class_colours(model)
    return [(model.knowledge_base_.classes[k], colours[k], column[y == k]) for k in np.unique(y)]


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


def _draw_categories(
    ax: Axes,
    base: KnowledgeBase,
    feature: int,
    column: np.ndarray,
    groups: _Groups,
    asks_if_missing: bool,
) -> list[str]:
    labels, named = base.partitions[feature].labels, _inputs.named_categories(base, feature)
    count, kept = len(labels), _inputs.shown_categories(base, feature, column, _MAX_CATEGORIES)
    rows = [(labels[code], code, code in named) for code in kept]
    if asks_if_missing or np.isnan(column).any():
        rows.append(("(missing)", count, asks_if_missing))
    if (column < 0).any():
        rows.append(("(not seen in training)", count + 1, False))
    places, thickness = np.arange(len(rows)), 0.8 / max(len(groups), 1)
    for position, (_, colour, values) in enumerate(groups):
        codes = np.where(values < 0, count + 1, np.nan_to_num(values, nan=count)).astype(np.int64)
        shares = np.bincount(codes, minlength=count + 2)[[row[1] for row in rows]] / len(values)
        ax.barh(places - 0.4 + position * thickness, shares, thickness, align="edge", color=colour)
    ax.set_yticks(places, [wrapped(name, 36, 2) for name, *_ in rows])
    for text, (*_, is_used) in zip(ax.get_yticklabels(), rows, strict=True):
        text.set(fontweight="bold" if is_used else "normal", color=INK if is_used else MUTED)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    if groups:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        ax.set_xlabel("Share of the class's rows" if len(groups) > 1 else "Share of the rows")
        ax.grid(axis="x", color=_style.FAINT)
    else:
        ax.barh(places, [float(is_used) for *_, is_used in rows], 0.6, color=MUTED)
        ax.set_xticks([0, 1], ["not named", "named by a rule"])
    cut = f" {len(kept)} of {count:,} categories are shown."
    return ["Rules single out the categories in bold." + cut * (len(kept) < count)]
