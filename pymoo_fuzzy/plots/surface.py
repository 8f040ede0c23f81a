"""The predicted class over two features."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.lines import Line2D
from scipy.ndimage import distance_transform_edt

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._inputs import Rows
from pymoo_fuzzy.plots._style import INK, SMALL, Entry, shortened, wrapped
from pymoo_fuzzy.review.what_if import probabilities_with

_CELLS, _MAX_CATEGORIES, _MAX_POINTS, _MAX_HELD_NAMES = 200, 15, 1500, 6
# The default axes are sought among so many features, with about so many cells along each.
_MAX_CANDIDATES, _COARSE_CELLS = 8, 10
_MARKERS = "o^sDvP<X>"


class _Side(NamedTuple):
    """One axis: its cells' edges, their encoded values, each row's place, and category names."""

    edges: np.ndarray
    cells: np.ndarray
    places: np.ndarray
    names: list[str]


def plot_surface(
    model: RuleClassifier,
    X: Any,
    y: Any = None,
    features: Sequence[str | int] | None = None,
    ax: Axes | None = None,
    *,
    sample_weight: Any = None,
) -> Axes:
    """Plot the predicted class over two features, deeper in colour where it is more probable.

    Each other feature is held at its median or commonest category in `X`, or is missing if most
    of its values are.

    Parameters
    ----------
    model : fitted classifier
    X, y
        The rows that set the axes and the held values. With `y`, up to 1,500 of them are drawn.
    features : two names or positions, optional
        By default, the two over which the decision changes most.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.
    sample_weight : array-like of shape (n_samples,), optional
        The held values and the points' sizes follow these weights.
    """
    base = _inputs.knowledge_base(model)
    ranked = _inputs.ranked_features(base, _inputs.rule_strengths(model))
    candidates = _candidates(base, ranked, features)
    rows = _inputs.rows(model, X, y, sample_weight, {*candidates, *ranked})
    typical = np.zeros(len(base.partitions))
    typical[ranked] = [_typical(base, feature, rows) for feature in ranked]
    rng = np.random.default_rng(0)
    sides = {feature: _side(base, feature, rows, rng) for feature in candidates}
    pair = max(combinations(sides, 2), key=lambda pair: _change(base, typical, pair, sides))
    across, up = (sides[feature] for feature in pair)
    probabilities = _probabilities(base, typical, pair, across.cells, up.cells)

    ax = _style.prepare(ax, 7.4 + 1.2 * bool(up.names), 5.6 + 0.6 * bool(across.names))
    colours = _inputs.class_colours(model)
    best = base.decide(probabilities).reshape(len(up.cells), len(across.cells))
    chance = 1 / len(base.classes)
    lead = probabilities[np.arange(best.size), best.ravel()].reshape(*best.shape, 1) - chance
    depth = 0.14 + 0.32 * np.maximum(lead, 0) / (1 - chance)
    ax.pcolormesh(across.edges, up.edges, _style.tinted(colours[best], depth), rasterized=True)
    if len(base.classes) > len(_style.PALETTE):
        _name_regions(ax, base, best, across, up)
    notes = [_held_note(base, {f: typical[f] for f in ranked if f not in pair})]
    if y is not None:
        notes.append(_draw_rows(ax, across, up, rows, colours, rng))
    for axis, side, feature in ((ax.xaxis, across, pair[0]), (ax.yaxis, up, pair[1])):
        _name_axis(axis, side, base.partitions[feature])
    for text in ax.get_xticklabels() if across.names else ():
        text.set(rotation=35, ha="right")
    ax.set(xlim=across.edges[[0, -1]], ylim=up.edges[[0, -1]])
    legend: list[Entry] = [
        (Line2D([], [], color=colours[k], marker=_marker(k), ls="none"), base.classes[k])
        for k in model.fitted_.class_order
    ]
    return _style.finish(ax, f"Predicted {base.target}", notes, legend)


def _candidates(
    base: KnowledgeBase, ranked: list[int], features: Sequence[str | int] | None
) -> list[int]:
    """Return the features that the axes are chosen from: the given two, or the strongest."""
    if features is None:
        by_strength = dict.fromkeys([*ranked, *range(len(base.partitions))])
        labelled = [feature for feature in by_strength if base.partitions[feature].labels]
        if len(labelled) < 2:
            raise ValueError("A surface needs two features with labels; use plot_labels for one.")
        return labelled[: np.clip(len(ranked), 2, _MAX_CANDIDATES)]
    pair = [_inputs.feature_index(base, f) for f in features] if np.ndim(features) == 1 else []
    if len(pair) != 2 or pair[0] == pair[1]:
        raise ValueError(f"features must be two different features; got {features!r}.")
    return pair


def _typical(base: KnowledgeBase, feature: int, rows: Rows) -> float:
    is_known = ~np.isnan(rows.values[:, feature])
    known, weights = rows.values[is_known, feature], rows.weights[is_known]
    if 2 * weights.sum() < rows.weights.sum():
        return np.nan
    if base.partitions[feature].numeric:
        return float(np.quantile(known, 0.5, method="inverted_cdf", weights=weights))
    return float(pd.Series(weights).groupby(known).sum().idxmax())


def _side(base: KnowledgeBase, feature: int, rows: Rows, rng: np.random.Generator) -> _Side:
    partition, column = base.partitions[feature], rows.values[:, feature]
    if partition.numeric:
        edges = np.linspace(*_inputs.numeric_view(base, feature, rows), _CELLS + 1)
        return _Side(edges, (edges[1:] + edges[:-1]) / 2, column, [])
    codes = _inputs.shown_categories(base, feature, rows, _MAX_CATEGORIES)
    names, cells = [partition.labels[code] for code in codes], np.array(codes, float)
    if np.isnan(column).any():
        names, cells = [*names, "(missing)"], np.append(cells, np.nan)
    # A row of another category gets -1, which is off the axis. Jitter keeps the rest apart.
    places = pd.Index(cells).get_indexer(column) + rng.uniform(-0.35, 0.35, len(column))
    return _Side(np.arange(len(cells) + 1) - 0.5, cells, places, names)


def _probabilities(
    base: KnowledgeBase, row: np.ndarray, pair: Sequence[int], across: np.ndarray, up: np.ndarray
) -> np.ndarray:
    """Return cells × classes, for a row whose pair of features runs over a grid."""
    return probabilities_with(base, row[None], list(pair), np.dstack(np.meshgrid(across, up)))


def _change(
    base: KnowledgeBase, row: np.ndarray, pair: Sequence[int], sides: dict[int, _Side]
) -> tuple[float, float]:
    """Return the share of cells outside the commonest decision, and how far probabilities vary."""
    cells = (sides[feature].cells for feature in pair)
    coarse = (values[:: max(len(values) // _COARSE_CELLS, 1)] for values in cells)
    probabilities = _probabilities(base, row, pair, *coarse)
    shares = np.bincount(base.decide(probabilities)) / len(probabilities)
    return 1 - shares.max(), probabilities.std(axis=0).sum()


def _draw_rows(
    ax: Axes,
    across: _Side,
    up: _Side,
    rows: Rows,
    colours: np.ndarray,
    rng: np.random.Generator,
) -> str:
    inside = [(s.places >= s.edges[0]) & (s.places <= s.edges[-1]) for s in (across, up)]
    visible, sizes = inside[0] & inside[1], np.bincount(rows.y)
    areas = 14 * np.clip(rows.weights / rows.weights.mean(), 0.25, 8)
    present = np.flatnonzero(sizes)
    quota = _MAX_POINTS if visible.sum() <= _MAX_POINTS else _MAX_POINTS // len(present)
    drawn = 0
    # The rarest class goes on top.
    for k in present[np.argsort(-sizes[present], kind="stable")]:
        own = np.flatnonzero(visible & (rows.y == k))
        own = rng.choice(own, min(quota, len(own)), replace=False)
        look = {"color": colours[k], "edgecolors": "white", "linewidths": 0.3}
        ax.scatter(across.places[own], up.places[own], areas[own], marker=_marker(k), **look)
        drawn += len(own)
    note = f"Points are {drawn:,} of {rows.counted(len(rows.y))}"
    note += ", the heavier drawn larger" * rows.is_weighted
    note += f", at most {quota:,} of each class" * bool(drawn < visible.sum())
    hidden = len(rows.y) - int(visible.sum())
    return note + f"; outside the picture: {hidden:,}" * bool(hidden) + "."


def _name_regions(
    ax: Axes, base: KnowledgeBase, best: np.ndarray, across: _Side, up: _Side
) -> None:
    """Write each class in the middle of its region, since many colours are hard to tell apart."""
    for k in np.unique(best):
        depth = distance_transform_edt(np.pad(best == k, 1))[1:-1, 1:-1]
        if (best == k).mean() > 0.01:
            row, column = np.unravel_index(depth.argmax(), depth.shape)
            place = across.edges[column : column + 2].mean(), up.edges[row : row + 2].mean()
            box = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
            name = wrapped(base.classes[k], 14, 3)
            ax.text(*place, name, ha="center", va="center", fontsize=SMALL, color=INK, bbox=box)


def _name_axis(axis: Axis, side: _Side, partition: Partition) -> None:
    name = partition.name
    if side.names:
        axis.set_ticks(range(len(side.names)), [wrapped(text, 22, 2) for text in side.names])
        if len(partition.labels) > _MAX_CATEGORIES:
            name += f" ({_MAX_CATEGORIES} of {len(partition.labels):,} categories)"
    axis.set_label_text(wrapped(name, 55, 3))


def _held_note(base: KnowledgeBase, held: dict[int, float]) -> str:
    parts = []
    for feature, value in list(held.items())[:_MAX_HELD_NAMES]:
        partition = base.partitions[feature]
        shown = partition.cell_text(value)
        parts.append(f"{shortened(partition.name, 100)} = {shortened(shown, 40)}")
    if more := len(held) - len(parts):
        parts.append(f"and {more:,} more at their median or commonest value")
    return f"Held at typical values: {', '.join(parts)}." if parts else ""


def _marker(class_index: int) -> str:
    return _MARKERS[class_index % len(_MARKERS)]
