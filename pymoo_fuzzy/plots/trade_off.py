"""A model's accuracy against its size."""

from typing import Any

from matplotlib.axes import Axes

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.evolutionary import FuzzyRuleClassifier
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import BLUE, RED, Entry
from pymoo_fuzzy.plots.fronts import RING, frame_front


def plot_trade_off(
    model: RuleClassifier, X: Any = None, y: Any = None, ax: Axes | None = None
) -> Axes:
    """Plot balanced accuracy against the number of rules, as `model.trade_off` gives them.

    Parameters
    ----------
    model : fitted FuzzyRuleClassifier
    X, y : optional
        Held-out rows, scored beside the training rows.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.

    Returns
    -------
    Axes
    """
    _inputs.knowledge_base(model)
    if not isinstance(model, FuzzyRuleClassifier):
        raise ValueError(f"Only FuzzyRuleClassifier has a trade-off; got {type(model).__name__}.")
    front = model.trade_off(X, y)
    ax = _style.prepare(ax)
    sizes, trained = front["rules"].to_numpy(), front["train_balanced_accuracy"].to_numpy()
    legend: list[Entry] = [(ax.plot(sizes, trained, "o-", color=BLUE, ms=5)[0], "training rows")]
    if X is not None:
        (line,) = ax.plot(sizes, front["balanced_accuracy"], "s--", color=RED, ms=5)
        legend.append((line, "given rows"))
    legend.append((ax.plot(sizes[-1], trained[-1], **RING)[0], "fitted model"))
    ax.set(xlabel="Rules", ylabel="Balanced accuracy")
    frame_front(ax, sizes)
    return _style.finish(ax, "Accuracy against size", legend=legend)
