"""Each feature's effect on risk: its partial dependence."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis

from pymoo_fuzzy._utils.text import counted, number_text
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.limits import MAX_CATEGORIES
from pymoo_fuzzy.model.operating_point import positive_class
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._inputs import Rows
from pymoo_fuzzy.plots._style import FAINT, INK, MUTED, SMALL, wrapped
from pymoo_fuzzy.review.what_if import bends, probabilities_with

_MAX_ROWS, _MAX_FEATURES, _MAX_BARS = 300, 20, 20
_DASHED: dict[str, Any] = {"color": MUTED, "linewidth": 0.8, "linestyle": "--"}
_PERCENTILES = np.linspace(1, 99, 21)


class _Effect(NamedTuple):
    """A feature's encoded values, their words, and the mean risk with each."""

    values: np.ndarray
    names: list[str]
    risks: np.ndarray
    is_ordered: bool


def plot_effects(
    model: RuleClassifier,
    X: Any,
    pos_label: Any = None,
    ax: Axes | None = None,
    *,
    sample_weight: Any = None,
) -> Axes:
    """Plot the least and the greatest mean risk that each feature can bring about, widest first.

    The feature is set to one value in all rows, and their risks are averaged. Numbers run from
    the 1st to the 99th percentile of `X`.

    Parameters
    ----------
    model : fitted classifier
    X : table
        The rows to average over; of more than 300, a sample.
    pos_label : optional
        The class whose risk is shown; by default the operating point's, or else the rarest.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.
    sample_weight : array-like of shape (n_samples,), optional
        The means and the percentiles follow these weights.
    """
    base = _inputs.knowledge_base(model)
    class_index = positive_class(model.fitted_.model, pos_label)
    rows = _inputs.rows(model, X, None, sample_weight)
    features = _inputs.ranked_features(base, _inputs.rule_strengths(model))[:_MAX_FEATURES]
    effects = {f: _effect(base, rows, f, class_index) for f in features}
    features.sort(key=lambda feature: -np.ptp(effects[feature].risks))
    names = [wrapped(base.partitions[feature].name, 28, 4) for feature in features]
    ax, places = _style.prepare_bars(ax, names)

    colour = _inputs.class_colours(model)[class_index]
    for feature, place in zip(features, places, strict=True):
        _draw_range(ax, effects[feature], place, colour)
    ax.axvline(_mean_risk(base, rows, class_index), **_DASHED)
    _name_risk_axis(ax.xaxis, base, class_index)
    # The words beside the ends need room, but a risk axis has no ticks outside 0% to 100%.
    ax.margins(x=0.36)
    ax.set_xticks([tick for tick in ax.get_xticks()[1:-1] if 0 <= tick <= 1])
    notes = [_averaging_note(rows), "Each bar names the values at its two ends."]
    if hidden := len(base.used_features) - len(features):
        notes.append(f"Not shown: {counted(hidden, 'more feature')}, in the weakest rules.")
    return _style.finish(ax, "Each feature's effect on risk", notes)


def plot_effect(
    model: RuleClassifier,
    feature: str | int,
    X: Any,
    pos_label: Any = None,
    ax: Axes | None = None,
    *,
    sample_weight: Any = None,
) -> Axes:
    """Plot the mean risk for each value of one feature.

    Parameters
    ----------
    model : fitted classifier
    feature : str or int
        A name, or a position.
    X, pos_label, ax, sample_weight
        As in `plot_effects`.
    """
    base = _inputs.knowledge_base(model)
    class_index = positive_class(model.fitted_.model, pos_label)
    index = _inputs.feature_index(base, feature)
    partition = base.partitions[index]
    rows = _inputs.rows(model, X, None, sample_weight, {index, *base.used_features})
    effect = _effect(base, rows, index, class_index, _MAX_BARS)
    colour = _inputs.class_colours(model)[class_index]
    usual, notes = _mean_risk(base, rows, class_index), [_averaging_note(rows)]
    if partition.numeric:
        ax = _style.prepare(ax, 6.8, 3.8)
        ax.plot(effect.values, effect.risks, color=colour, linewidth=1.8)
        if np.isnan(effect.values[-1]):
            notes.append(f"For a missing value it is {effect.risks[-1]:.1%}.")
        ax.axhline(usual, **_DASHED)
        ax.set_xlabel(wrapped(partition.name, 70, 3))
        ax.set_ylim(0, 1.1 * max(*effect.risks, usual) or 1)
        _name_risk_axis(ax.yaxis, base, class_index)
    else:
        order = np.arange(len(effect.risks)) if partition.ordered else np.argsort(-effect.risks)
        ax, places = _style.prepare_bars(ax, [wrapped(effect.names[k], 36, 2) for k in order])
        ax.barh(places, effect.risks[order], 1.5, color=colour)
        ax.axvline(usual, **_DASHED)
        _name_risk_axis(ax.xaxis, base, class_index)
        if len(partition.labels) > _MAX_BARS:
            notes.append(f"{_MAX_BARS} of {len(partition.labels):,} categories are shown.")
    return _style.finish(ax, f"The effect of {partition.name} on risk", notes)


def _sample(rows: Rows) -> Rows:
    """Return the rows, or of too many a sample in which each has a chance by its weight."""
    if len(rows.y) <= _MAX_ROWS:
        return rows
    order = np.random.default_rng(0).permutation(len(rows.y))
    mass = rows.weights[order].cumsum()
    drawn = order[mass.searchsorted((np.arange(_MAX_ROWS) + 0.5) / _MAX_ROWS * mass[-1])]
    return Rows(rows.values[drawn], rows.y[drawn], np.ones(_MAX_ROWS))


def _mean_risk(base: KnowledgeBase, rows: Rows, class_index: int) -> float:
    values, _, weights = _sample(rows)
    risks = base.risks(base.probabilities(values))
    return float(np.average(risks[:, class_index], weights=weights))


def _effect(
    base: KnowledgeBase,
    rows: Rows,
    feature: int,
    class_index: int,
    max_categories: int = MAX_CATEGORIES,
) -> _Effect:
    partition, column = base.partitions[feature], rows.values[:, feature]
    if partition.numeric:
        is_known = ~np.isnan(column)
        points = _usual_numbers(column[is_known], rows.weights[is_known], bends(base, feature))
        names = [number_text(point, max(len(f"{abs(point):.0f}"), 4)) for point in points]
    else:
        codes = _inputs.shown_categories(base, feature, rows, max_categories)
        points, names = [float(code) for code in codes], [partition.labels[code] for code in codes]
    if not points or _inputs.asks_if_missing(base, feature):
        points, names = [*points, np.nan], [*names, "(missing)"]
    settings, sample = np.array(points, float), _sample(rows)
    risks = base.risks(probabilities_with(base, sample.values, [feature], settings))
    means = np.average(risks[:, class_index].reshape(len(points), -1), 1, sample.weights)
    return _Effect(settings, names, means, partition.ordered)


def _usual_numbers(known: np.ndarray, weights: np.ndarray, corners: list[float]) -> list[float]:
    """Return percentiles of the known values, and the corners that lie among them."""
    if not len(known):
        return corners
    if not (known % 1).any():
        corners = [*np.floor(corners), *np.ceil(corners)]
    usual = np.percentile(known, _PERCENTILES, method="inverted_cdf", weights=weights).tolist()
    if usual[0] == usual[-1]:  # nearly all rows have one value, so the others are what matters
        usual = [known.min(), usual[0], known.max()]
    return sorted({*usual, *(corner for corner in corners if usual[0] < corner < usual[-1])})


def _draw_range(ax: Axes, effect: _Effect, place: float, colour: np.ndarray) -> None:
    risks = effect.risks.round(12)
    ends = risks.min(), risks.max()
    ax.plot(
        ends, [place] * 2, color=_style.tinted(colour, 0.55), linewidth=6, solid_capstyle="butt"
    )
    ax.plot(risks, [place] * len(risks), "|", color=colour, markersize=6)
    for risk, other_end, side in ((*ends, -1), (*ends[::-1], 1)):
        name = _plateau_name(effect, np.flatnonzero(risks == risk)) if risk != other_end else ""
        ax.annotate(
            wrapped(name, 22, 2),
            (risk, place),
            (5 * side, 0),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
            va="center",
            fontsize=SMALL - 1,
            color=INK,
        )


def _plateau_name(effect: _Effect, places: np.ndarray) -> str:
    """Name the values that share a risk, as stretches if they have an order."""
    names = [effect.names[place] for place in places]
    if effect.is_ordered:
        starts_anew = (np.diff(places) > 1) | np.isnan(effect.values[places[1:]])
        stretches = np.split(np.array(names), np.flatnonzero(starts_anew) + 1)
        names = [f"{each[0]} to {each[-1]}" if len(each) > 1 else each[0] for each in stretches]
    return " or ".join(names) if len(names) < 3 else f"{names[0]} and {len(names) - 1} more"


def _name_risk_axis(axis: Axis, base: KnowledgeBase, class_index: int) -> None:
    axis.set_major_formatter(lambda risk, _: f"{100 * risk:g}%")
    axis.set_label_text(wrapped(f"Mean risk of {base.classes[class_index]}", 50, 2))
    axis.grid(color=FAINT)


def _averaging_note(rows: Rows) -> str:
    averaged = rows.counted(min(len(rows.y), _MAX_ROWS))
    return f"The mean over {averaged}, if all had that value. Dashed: with their own values."
