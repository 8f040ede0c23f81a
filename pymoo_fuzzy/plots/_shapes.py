"""Draw and name the conditions and labels of a numeric feature."""

from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import label_bounds
from pymoo_fuzzy.fuzzy.memberships import Trapezoidal
from pymoo_fuzzy.fuzzy.memberships.tabulated import curve_scale
from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.fuzzy.rules import AnyCondition
from pymoo_fuzzy.plots import _inputs
from pymoo_fuzzy.plots._style import INK, MUTED, SMALL, Entry, wrapped

_MAX_LEVEL_NAMES = 7
_LINES: dict[str, dict[str, Any]] = {
    "used by a rule": {"color": INK, "linewidth": 1.8, "zorder": 4},
    "not used": {"color": "#999999", "linewidth": 0.8, "zorder": 3},
    "before tuning": {"color": INK, "linewidth": 1, "linestyle": "--", "zorder": 3},
    "matching degree": {"color": INK, "linewidth": 1.2, "linestyle": ":", "zorder": 4},
}
_BAND: dict[str, Any] = {"color": INK, "alpha": 0.12, "linewidth": 0}


def draw_shapes(
    ax: Axes, base: KnowledgeBase, feature: int, construction: str | None
) -> list[Entry]:
    """Draw each shape across `ax`, with a band if the intervals' construction is known."""
    partition = cast(NumericPartition, base.partitions[feature])
    (low, high), kinds = ax.get_xlim(), set[str]()
    for condition in _inputs.drawn_conditions(base, feature):
        shape, untuned = condition.membership(partition), condition.membership(partition, False)
        knots = [*shape.knots(partition.peaks), *untuned.knots(partition.peaks)]
        x = np.union1d(np.linspace(low, high, 400), np.clip(knots, low, high))
        shapes = {"used by a rule" if condition in base.conditions else "not used": shape}
        if condition.move(partition):
            shapes["before tuning"] = untuned
        if condition in base.curves:
            shapes["matching degree"] = base.key(condition)[1]
        for kind, drawn in shapes.items():
            ax.plot(x, drawn.degrees(x), label=kind, **_LINES[kind])
        kinds |= shapes.keys()
        if construction and isinstance(shape, Trapezoidal):  # no other shape can be widened
            ax.fill_between(x, *_interval_bounds(condition, partition, x, construction), **_BAND)
    legend: list[Entry] = [(Line2D([], [], **_LINES[k]), k) for k in _LINES if k in kinds]
    return legend + ([(Patch(**_BAND), "interval")] if construction else [])


def name_shapes(ax: Axes, base: KnowledgeBase, feature: int) -> list[str]:
    """Write each shape's words above where it holds fully. Return a note on those out of view."""
    partition = cast(NumericPartition, base.partitions[feature])
    low, high = ax.get_xlim()
    marks = sorted(
        (
            _full_at(condition, partition),
            condition.describe(partition),
            condition in base.conditions,
        )
        for condition in _inputs.drawn_conditions(base, feature)
    )
    shown = [mark for mark in marks if low <= mark[0] <= high]
    level = len(shown) <= _MAX_LEVEL_NAMES
    places = _spread(np.array([(peak - low) / (high - low) for peak, *_ in shown]))
    for (peak, name, is_used), place in zip(shown, places.tolist(), strict=True):
        x = low + place * (high - low)
        ax.plot([peak, x], [1.01, 1.07], color=MUTED, linewidth=0.5)
        ax.text(
            x,
            1.08,
            wrapped(name, 63 // max(len(shown), 3), 3) if level else wrapped(name, 16, 2),
            ha="center",
            va="bottom",
            rotation=0 if level else 90,
            fontsize=SMALL,
            fontweight="bold" if is_used else "normal",
            color=INK if is_used else MUTED,
        )
    ax.set(ylim=(0, 1.26 if level else 1.6), yticks=[0, 0.5, 1])
    ax.spines["left"].set_bounds(0, 1)
    far = [
        f"{name} at {number_text(peak, 4)}" for peak, name, _ in marks if not low <= peak <= high
    ]
    return [f"Peaks beyond the axis: {', '.join(far)}."] if far else []


def _interval_bounds(
    condition: AnyCondition, partition: NumericPartition, x: np.ndarray, construction: str
) -> tuple[np.ndarray, np.ndarray]:
    knots, core = curve_scale(condition.membership(partition, False), partition.peaks)
    positions = np.interp(x - condition.move(partition), knots, np.arange(len(knots)))
    width = partition.widths[condition.anchor(partition)]
    return label_bounds(positions, core, width, construction)


def _full_at(condition: AnyCondition, partition: NumericPartition) -> float:
    """Return the middle of where a condition holds best, or the inner end if that is endless."""
    knots = _inputs.slope_knots(condition, partition)
    degrees = condition.membership(partition).degrees(knots)
    # "Low or High" holds best in two places, and the first one gets the name.
    best = np.flatnonzero(degrees == degrees.max())
    return float(knots[best[best - best[0] == np.arange(len(best))]].mean())


def _spread(places: np.ndarray) -> np.ndarray:
    """Move increasing places from 0 to 1 apart, so that names at them do not collide."""
    gap = 1 / (len(places) + 1)
    offsets = gap * np.arange(len(places))
    slack = np.clip(places - offsets, gap / 2, 1.5 * gap)
    return offsets + np.maximum.accumulate(slack)
