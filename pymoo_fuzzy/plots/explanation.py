"""One row's scores, built up rule by rule."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pymoo_fuzzy._utils.escaping import plot_text
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.explanation import Explanation
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import SMALL, counted, shortened

_MOST_CLASSES, _MOST_RULES, _MOST_LINES = 3, 5, 3
_LINE_INCHES = 0.145


class _Bar(NamedTuple):
    words: str
    start: float
    length: float
    class_index: int
    is_score: bool = False


def plot_explanation(model: RuleClassifier, row: Any, ax: Axes | None = None) -> Axes:
    """Plot how the baseline and the rules add up to the scores of a row's likeliest classes.

    Parameters
    ----------
    model : fitted classifier
    row : Series, mapping, sequence, or a table of one row
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure that fits the bars.

    Returns
    -------
    Axes
    """
    base = _inputs.knowledge_base(model)
    why = model.explain(_one_row(row))
    probabilities, risks = why.probabilities.to_numpy()[0], why.risks.to_numpy()[0]
    classes = np.argsort(-probabilities, kind="stable")[:_MOST_CLASSES].tolist()
    bars = [bar for class_index in classes for bar in _bars(why, class_index)]
    # Each bar gets the room that its words need, and each class some more after it.
    room = np.array([bar.words.count("\n") + 1.7 for bar in bars])
    gaps = np.array([0.9 * bar.is_score for bar in bars])
    places = np.cumsum(room + gaps) - gaps - room / 2
    longest = max(len(line) for bar in bars for line in bar.words.split("\n"))
    ax = _style.prepare(ax, 5 + 0.066 * longest, 1.5 + _LINE_INCHES * places[-1])

    colours = _inputs.class_colours(model)
    fills = [_style.tinted(colours[b.class_index], 1 if b.is_score else 0.5) for b in bars]
    lengths, starts = [bar.length for bar in bars], [bar.start for bar in bars]
    ax.use_sticky_edges = False
    ax.barh(places, lengths, 1.15, starts, color=fills)
    ax.set_yticks(places, [plot_text(bar.words) for bar in bars])
    for bar, place, name in zip(bars, places, ax.get_yticklabels(), strict=True):
        name.set_fontweight("bold" if bar.is_score else "normal")
        figure = f"{bar.length:.3g}" if bar.is_score else f"{bar.length:+.3g}"
        end = (max(bar.start, bar.start + bar.length), place)
        ax.annotate(figure, end, (3, 0), textcoords="offset points", va="center", fontsize=SMALL)
    ax.axvline(0, color=_style.MUTED, linewidth=0.8)
    ax.margins(x=0.14)
    ax.set(ylim=(places[-1] + 1.2, -0.3), xlabel="Score (log-odds)" if base.log_odds else "Score")
    ax.spines["left"].set_visible(False)
    ax.tick_params(axis="y", length=0)

    best = classes[0]
    notes = [f"Probability {probabilities[best]:.3f}; risk at the real rate {risks[best]:.1%}."]
    if why.rules.empty:
        notes.append("No rule fired, so this is the default class.")
    elif base.reasoning == "winning":
        notes.append("Only each class's strongest rule counts.")
    if len(classes) < len(base.classes):
        notes.append(f"The likeliest {len(classes)} of {len(base.classes)} classes are shown.")
    title = f"Why {shortened(base.target, 40)} is {shortened(base.classes[best], 40)}"
    return _style.finish(ax, title, notes)


def _one_row(row: Any) -> Any:
    if isinstance(row, pd.Series | Mapping):
        return pd.DataFrame([dict(row)])
    if not hasattr(row, "columns"):
        row = np.atleast_2d(np.asarray(row, dtype=getattr(row, "dtype", object)))
    if len(row) != 1:
        raise ValueError(f"Give one row to explain; got {len(row)}.")
    return row


def _bars(why: Explanation, class_index: int) -> list[_Bar]:
    base = why.knowledge_base
    owned = base.consequents[why.rules["rule"].to_numpy() - 1] == class_index
    fired = why.rules[owned & (why.rules["contribution"] > 0)]
    steps = [("Baseline", why.baseline.iloc[class_index])] * base.log_odds
    top, rest = fired.iloc[:_MOST_RULES], fired.iloc[_MOST_RULES:]
    steps += [(_words(why, rule.rule), rule.contribution) for rule in top.itertuples()]
    if len(rest):
        steps.append((counted(len(rest), "other rule"), rest["contribution"].sum()))
    bars, total = [], 0.0
    for words, length in steps:
        bars.append(_Bar(words, total, length, class_index))
        total += length
    name = f"Score of {shortened(base.classes[class_index], 30)}"
    return [*bars, _Bar(name, 0, why.scores.iloc[0, class_index], class_index, is_score=True)]


def _words(why: Explanation, number: int) -> str:
    """Return a rule's conditions, one on a line, each with the row's value."""
    base, lines = why.knowledge_base, []
    for condition in base.rules[number - 1].conditions:
        partition = base.partitions[condition.feature]
        value, meaning = why.values[partition.name].iloc[0], condition.describe(partition)
        shown = f"{value:.6g}" if isinstance(value, float) else shortened(value, 14)
        detail = f" ({shown})" if not condition.asks_if_missing and value != meaning else ""
        lines.append(f"{shortened(partition.name, 26)} is {shortened(meaning, 40)}{detail}")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"and {len(lines) - _MOST_LINES + 1} more conditions"]
    return f"R{number}: " + "\n".join(lines)
