"""The features that speak for and against one row's class."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import SMALL, wrapped
from pymoo_fuzzy.review import explanation_text
from pymoo_fuzzy.review.validation_text import decision_in_words

_MAX_FOR, _MAX_AGAINST = 7, 5


def plot_explanation(model: RuleClassifier, row: Any, ax: Axes | None = None) -> Axes:
    """Plot each feature's share of a row's decision, for and against, as `model.explain` gives it.

    Parameters
    ----------
    model : fitted classifier
    row : Series, mapping, sequence, or a table of one row
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure that fits the bars.
    """
    base, row = _inputs.knowledge_base(model), _one_row(row)
    why, values = model.explain(row), model.encode(row)[0]
    predicted, rival = why.predictions.iloc[0], why.rivals.iloc[0]
    shares = why.features.to_numpy()[0, base.used_features].tolist()
    bars = [
        *explanation_text.ranked_facts(base, values, shares, 1, _MAX_FOR),
        *explanation_text.ranked_facts(base, values, shares, -1, _MAX_AGAINST)[::-1],
    ]
    names, lengths = [wrapped(fact, 38, 4) for fact, _ in bars], [share for _, share in bars]
    ax, places = _style.prepare_bars(ax, names)

    colours = dict(zip(model.classes_, _inputs.class_colours(model), strict=True))
    fills = [colours[predicted if length > 0 else rival] for length in lengths]
    ax.use_sticky_edges = False
    drawn = ax.barh(places, lengths, 1.15, color=fills)
    ax.bar_label(drawn, [f"{length:+.3g}" for length in lengths], padding=3, fontsize=SMALL)
    ax.axvline(0, color=_style.MUTED, linewidth=0.8)
    ax.margins(x=0.2)
    ax.set_xlabel(f"Share of the {base.scale.margin_name}, from the average row's")

    margins = why.margins.iloc[0], why.average_margins.iloc[0]
    lines = explanation_text.decision_lines(
        base, why.probabilities.iloc[0].tolist(), why.risks.iloc[0].tolist()
    )
    # A class-weighted probability beside the risk would give one class two percentages.
    risk = lines[:1] if base.threshold else [lines[-1], decision_in_words(model.fitted_)]
    notes = [
        explanation_text.margin_line(base, predicted, rival, *margins),
        *risk,
        *explanation_text.note_lines(why.notes.iloc[0]),
    ]
    if why.rules.empty:
        notes.append(explanation_text.NO_RULE)
    legend = [(Patch(color=colours[label]), f"for {label}") for label in (predicted, rival)]
    return _style.finish(ax, f"Why {base.target} is {predicted}", notes, legend)


def _one_row(row: Any) -> Any:
    if isinstance(row, pd.Series | Mapping):
        return pd.DataFrame([dict(row)])
    if not hasattr(row, "columns"):
        row = np.atleast_2d(np.asarray(row, dtype=getattr(row, "dtype", object)))
    if len(row) != 1:
        raise ValueError(f"Give one row to explain; got {len(row)}.")
    return row
