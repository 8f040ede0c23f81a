"""A feature's labels, over each class's rows."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.plots import _inputs, _shapes, _style
from pymoo_fuzzy.plots._inputs import Rows
from pymoo_fuzzy.plots._style import INK, MUTED, Entry, wrapped

_MAX_CATEGORIES = 20
_TALLEST_BIN = 0.8

# Each group of rows has a name, a colour, and a mask of its rows.
_Groups = list[tuple[object, Any, np.ndarray]]


def plot_labels(
    model: RuleClassifier,
    feature: str | int,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
    *,
    sample_weight: Any = None,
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
    sample_weight : array-like of shape (n_samples,), optional
        The histograms and the shares follow these weights.
    """
    base = _inputs.knowledge_base(model)
    index = _inputs.feature_index(base, feature)
    if X is not None:
        rows = _inputs.rows(model, X, y, sample_weight, [index])
    elif y is None and sample_weight is None:
        rows = Rows(np.empty((0, len(base.partitions))), np.empty(0, np.int64), np.empty(0))
    else:
        raise ValueError(f"{'sample_weight' if y is None else 'y'} was given without X.")
    groups = _groups(model, rows.y, by_class=y is not None)
    partition = base.partitions[index]
    legend: list[Entry] = [(Patch(color=colour, alpha=0.7), name) for name, colour, _ in groups]
    if not partition.numeric:
        height = 1.6 + 0.3 * min(len(partition.labels), _MAX_CATEGORIES)
        ax = _style.prepare(ax, 8, max(height, 1.8 + 0.17 * min(len(groups), 17)))
        notes = _draw_categories(ax, base, index, rows, groups)
    else:
        ax = _style.prepare(ax, 7.6, 4.2 if len(groups) < 10 else 4.8)
        ax.set_xlim(_inputs.numeric_view(base, index, rows))
        notes = _draw_histograms(ax, index, rows, groups)
        construction = model.get_params(deep=False).get("construction")
        legend = _shapes.draw_shapes(ax, base, index, construction) + legend
        notes += _shapes.name_shapes(ax, base, index)
        if _inputs.asks_if_missing(base, index):
            notes.append("A rule asks whether the value is missing.")
        ax.set(xlabel=wrapped(partition.name, 70, 3), ylabel="Membership")
    notes += ["Each row counts by its weight."] if rows.is_weighted else []
    return _style.finish(ax, f"Labels of {partition.name}", notes, legend)


def _groups(model: RuleClassifier, y: np.ndarray, by_class: bool) -> _Groups:
    if not by_class:
        return [("rows", MUTED, y == 0)] if len(y) else []
    names, colours = model.knowledge_base_.classes, _inputs.class_colours(model)
    return [(names[k], colours[k], y == k) for k in _inputs.in_class_order(model, y)]


def _draw_histograms(ax: Axes, feature: int, rows: Rows, groups: _Groups) -> list[str]:
    if not groups:
        return []
    column = rows.values[:, feature]
    (low, high), n_bins = ax.get_xlim(), int(np.clip(1.5 * len(column) ** 0.5, 12, 50))
    step = (high - low) / n_bins
    # Bins that split whole numbers unevenly would show gaps and spikes that are not there.
    if not (column % 1 > 0).any():
        low, step = np.ceil(low) - 0.5, np.ceil(step)
    edges = low + step * np.arange(np.ceil((high - low) / step) + 1)
    is_shown = (column >= edges[0]) & (column <= edges[-1])
    for _, colour, members in groups:
        mass = np.histogram(column[is_shown], edges, weights=(rows.weights * members)[is_shown])[0]
        heights = _TALLEST_BIN * mass / (mass.max() or 1)
        ax.stairs(heights, edges, fill=True, color=colour, alpha=0.5 / max(len(groups), 2))
        ax.stairs(heights, edges, color=colour, linewidth=0.9)
    missing = int(np.isnan(column).sum())
    beyond = int((~is_shown).sum()) - missing
    hidden = {"beyond the axis": beyond, "with no value": missing}
    parts = [f"{rows.counted(number)} {why}" for why, number in hidden.items() if number]
    scale = "Each histogram is scaled to the same height."
    return [scale + (f" Not shown: {', '.join(parts)}." if parts else "")]


def _draw_categories(
    ax: Axes, base: KnowledgeBase, feature: int, rows: Rows, groups: _Groups
) -> list[str]:
    labels, named = base.partitions[feature].labels, _inputs.named_categories(base, feature)
    count, kept = len(labels), _inputs.shown_categories(base, feature, rows, _MAX_CATEGORIES)
    column, asks_if_missing = rows.values[:, feature], _inputs.asks_if_missing(base, feature)
    bars = [(labels[code], code, code in named) for code in kept]
    if asks_if_missing or np.isnan(column).any():
        bars.append(("(missing)", count, asks_if_missing))
    if (column < 0).any():
        bars.append(("(not seen in training)", count + 1, False))
    places, thickness = np.arange(len(bars)), 0.8 / max(len(groups), 1)
    codes = np.where(column < 0, count + 1, np.nan_to_num(column, nan=count)).astype(np.int64)
    for position, (_, colour, members) in enumerate(groups):
        mass = np.bincount(codes, rows.weights * members, count + 2)
        shares = mass[[code for _, code, _ in bars]] / mass.sum()
        ax.barh(places - 0.4 + position * thickness, shares, thickness, align="edge", color=colour)
    ax.set_yticks(places, [wrapped(name, 36, 2) for name, *_ in bars])
    for text, (*_, is_used) in zip(ax.get_yticklabels(), bars, strict=True):
        text.set(fontweight="bold" if is_used else "normal", color=INK if is_used else MUTED)
    ax.set_ylim(len(bars) - 0.4, -0.6)
    if groups:
        ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        ax.set_xlabel("Share of the class's rows" if len(groups) > 1 else "Share of the rows")
        ax.grid(axis="x", color=_style.FAINT)
    else:
        ax.barh(places, [float(is_used) for *_, is_used in bars], 0.6, color=MUTED)
        ax.set_xticks([0, 1], ["not named", "named by a rule"])
    cut = f" {len(kept)} of {count:,} categories are shown."
    return ["Rules single out the categories in bold." + cut * (len(kept) < count)]
