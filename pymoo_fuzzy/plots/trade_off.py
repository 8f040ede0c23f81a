"""A model's front: any two of its objectives, on training rows and on held-out rows."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import BLUE, FAINT, RED, Entry, wrapped
from pymoo_fuzzy.plots.fronts import RING, frame_front

_SIZES = ("rules", "conditions")
_CAPTIONS = {"n_rules": "Rules", "n_conditions": "Conditions", "n_features": "Features"}


def plot_trade_off(
    model: RuleClassifier,
    X: Any = None,
    y: Any = None,
    ax: Axes | None = None,
    *,
    objectives: Sequence[str] | None = None,
) -> Axes:
    """Plot two columns of `model.trade_off`, with a ring on the point that predicts.

    Parameters
    ----------
    model : fitted classifier
    X, y : optional
        Held-out rows, scored beside the training rows.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.
    objectives : pair of str, optional
        What goes along the x and the y axis: any of `model.objective_names_`, "rules",
        "conditions" and "balanced_accuracy". By default the first objective is drawn against the
        second, or for a model without objectives, balanced accuracy against rules.
    """
    _inputs.knowledge_base(model)
    own, point = list(model.fitted_.objectives), model.fitted_.point
    if not own and len(model.runs_) == 0:
        raise ValueError(f"This {type(model).__name__} searched for nothing, so has no trade-off.")
    names = [*own, "rules"][1::-1] if own else ["rules", "balanced_accuracy"]
    names, known = list(objectives or names), [*own, *_SIZES, "balanced_accuracy"]
    if len(names) != 2 or not set(names) <= set(known):
        raise ValueError(f"objectives must be two of {known}; got {objectives!r}.")
    front = model.trade_off(X, y)
    if X is not None and (lost := [name for name in names if name not in front]):
        raise ValueError(f"The model file did not hold {lost[0]}; give objectives with set_params.")
    trained = front[[n if n in _SIZES else f"train_{n}" for n in names]].to_numpy(float).T
    # A line would suggest a front where these two objectives alone make none.
    is_front = len(own) <= 2 and not objectives
    order, ax = trained[0].argsort(kind="stable"), _style.prepare(ax)
    (line,) = ax.plot(*trained[:, order], "o-" if is_front else "o", color=BLUE, ms=5)
    legend: list[Entry] = [(line, "training rows")]
    if X is not None:
        given = front[names].to_numpy(float).T
        (line,) = ax.plot(*given[:, order], "s--" if is_front else "s", color=RED, ms=5)
        legend.append((line, "given rows"))
        if not is_front:
            ax.plot([trained[0], given[0]], [trained[1], given[1]], color=FAINT, zorder=1)
    legend.append((ax.plot(*trained[:, point], **RING)[0], "fitted model"))
    x_name, y_name = (_CAPTIONS.get(n, n.replace("_", " ").capitalize()) for n in names)
    ax.set(xlabel=wrapped(x_name, 40), ylabel=wrapped(y_name, 40))
    frame_front(ax, trained[0])
    title = f"{y_name} against {x_name.lower()}" if own or objectives else "Accuracy against size"
    return _style.finish(ax, title, legend=legend)
