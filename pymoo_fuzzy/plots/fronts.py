"""How the model was found: each run's front and progress."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import BLUE, FAINT, INK, RED, Entry, wrapped

RING: dict[str, Any] = {"marker": "o", "ms": 13, "mfc": "none", "mec": INK, "ls": "none"}
_MAX_RUN_NUMBERS = 20


def plot_front(model: RuleClassifier, run: int = 0, ax: Axes | None = None) -> Axes:
    """Plot a run's Pareto front in its first two objectives, with a ring on the chosen point.

    Parameters
    ----------
    model : fitted classifier
    run : int
        A position in `model.runs_`. Tuning is the last, -1.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.

    Returns
    -------
    Axes
    """
    runs, base = _runs(model), model.knowledge_base_
    check_integer("run", run, -len(runs), len(runs) - 1)
    found = runs[run]
    ax = _style.prepare(ax)
    y, x = found.F[:, :2].T
    flat = len(found.objectives) == 2
    (line,) = ax.plot(x, y, "o-" if flat else "o", color=BLUE, ms=5, drawstyle="steps-pre")
    legend: list[Entry] = [(line, "front")]
    notes = [] if flat else [f"The first two of {len(found.objectives)} objectives are shown."]
    if found.chosen is None:
        notes.append("No point was worth taking.")
    else:
        legend.append((ax.plot(x[found.chosen], y[found.chosen], **RING)[0], "chosen"))
        if found.rules:
            rule = found.rules[found.chosen]
            notes.append(f"Chosen: IF {base.antecedent(rule)} THEN {base.classes[rule.consequent]}")
    y_name, x_name = (wrapped(name.replace("_", " "), 30) for name in found.objectives[:2])
    ax.set(xlabel=f"{x_name} (lower is better)", ylabel=f"{y_name} (lower is better)")
    frame_front(ax, x)
    title = f"Front of run {run % len(runs)}: {_stage(found)} by {found.algorithm}"
    return _style.finish(ax, title, notes, legend)


def plot_convergence(model: RuleClassifier, ax: Axes | None = None) -> Axes:
    """Plot how each run's first objective improved, with the runs one after another.

    Runs differ in scale, so each goes from 0 at its worst generation to 100% at its best.

    Parameters
    ----------
    model : fitted classifier
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.

    Returns
    -------
    Axes
    """
    runs = _runs(model)
    ax = _style.prepare(ax, height=3.8)
    spent, lines = 0.0, {}
    for number, run in enumerate(runs):
        evaluations, best = run.convergence.T
        gain = np.ptp(best)
        reached = (best.max() - best) / gain if gain else np.ones(len(best))
        colour = BLUE if run.rules else RED
        ends: dict[str, Any] = {"marker": "o" if run.rules else "s", "ms": 3.5, "markevery": [-1]}
        (lines[_stage(run)],) = ax.plot(spent + evaluations, reached, color=colour, lw=1.3, **ends)
        spent += evaluations[-1]
        if run.rules and number % -(-len(runs) // _MAX_RUN_NUMBERS) == 0:
            ax.text(spent, 1.03, str(number), ha="center", fontsize=_style.SMALL, color=colour)
    ax.set(xlabel="Evaluations", ylabel="Share of the run's improvement")
    ax.set(xlim=(0, 1.03 * spent), ylim=(-0.03, 1.1))
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", color=FAINT)
    note = "Each line is a run. One that still climbs at its end may gain from more "
    note += "generations; one that is flat throughout never improved on its first."
    legend = [(line, stage) for stage, line in lines.items()]
    return _style.finish(ax, f"Convergence of {_style.counted(len(runs), 'run')}", [note], legend)


def _runs(model: RuleClassifier) -> tuple[Run, ...]:
    _inputs.knowledge_base(model)
    if not model.runs_:
        raise ValueError(f"This {type(model).__name__} made no evolutionary runs to plot.")
    return model.runs_


def _stage(run: Run) -> str:
    return "rule search" if run.rules else "tuning"


def frame_front(ax: Axes, x: np.ndarray) -> None:
    """Give a front its margins and grid, and whole ticks if `x` is a count."""
    ax.margins(0.08)
    ax.grid(color=FAINT)
    ax.ticklabel_format(useOffset=False)
    if (x == np.rint(x)).all():
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
