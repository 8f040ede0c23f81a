"""How a model was found: each run's front and progress."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.text import counted
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.plots import _inputs, _style
from pymoo_fuzzy.plots._style import BLUE, FAINT, INK, RED, Entry, wrapped

RING: dict[str, Any] = {"marker": "o", "ms": 13, "mfc": "none", "mec": INK, "ls": "none"}
_MAX_RUN_NUMBERS = 20

Runs = RuleClassifier | Run | Sequence[Run]


def plot_front(model: Runs, run: int = 0, ax: Axes | None = None) -> Axes:
    """Plot a run's Pareto front in its first two objectives, with a ring on the chosen point.

    A run with one objective has no front, so its best value is drawn against the evaluations.

    Parameters
    ----------
    model : fitted classifier, Run or sequence of Run
        A callback keeps its runs in `runs`.
    run : int
        A position among the runs. In `model.runs_`, tuning is the last, -1.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.
    """
    runs = _runs(model)
    check_integer("run", run, -len(runs), len(runs) - 1)
    found = runs[run]
    ax = _style.prepare(ax)
    names = [
        f"{wrapped(name.replace('_', ' '), 30)} (lower is better)" for name in found.objectives
    ]
    if len(names) == 1:
        x, y = found.convergence.T
        (line,) = ax.plot(x, y, "o-", color=BLUE, ms=5, drawstyle="steps-post")
        subject, x_name, ringed = "best", "Evaluations", -1
    else:
        y, x = found.F[:, :2].T
        style = "o-" if len(names) == 2 else "o"
        (line,) = ax.plot(x, y, style, color=BLUE, ms=5, drawstyle="steps-pre")
        subject, x_name, ringed = "front", names[1], found.chosen or 0
    legend: list[Entry] = [(line, subject)]
    if found.chosen is not None:
        legend.append((ax.plot(x[ringed], y[ringed], **RING)[0], "chosen"))
    ax.set(xlabel=x_name, ylabel=names[0])
    frame_front(ax, x)
    title = (
        f"{subject.title()} of run {run % len(runs)}: {_stage(found, runs)} by {found.algorithm}"
    )
    return _style.finish(ax, title, _notes(found, model), legend)


def plot_convergence(model: Runs, ax: Axes | None = None) -> Axes:
    """Plot how each run's first objective improved, with the runs one after another.

    Runs differ in scale, so each goes from 0 at its worst generation to 100% at its best.

    Parameters
    ----------
    model : fitted classifier, Run or sequence of Run
        A callback keeps its runs in `runs`.
    ax : Axes, optional
        Where to draw; by default, a new pyplot figure.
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
        (line,) = ax.plot(spent + evaluations, reached, color=colour, lw=1.3, **ends)
        lines[_stage(run, runs)] = line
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
    return _style.finish(ax, f"Convergence of {counted(len(runs), 'run')}", [note], legend)


def _runs(model: Any) -> Sequence[Run]:
    if isinstance(model, Run):
        return [model]
    if isinstance(model, list | tuple):
        if not model:
            raise ValueError("There are no runs to plot.")
        return model
    _inputs.knowledge_base(model)
    if not model.runs_:
        raise ValueError(f"This {type(model).__name__} made no evolutionary runs to plot.")
    return model.runs_


def _stage(run: Run, runs: Sequence[Run]) -> str:
    if run.rules:
        return "rule search"
    return "tuning" if runs[0].rules else "search"


def _notes(run: Run, model: Runs) -> list[str]:
    notes = []
    if len(run.objectives) > 2:
        notes.append(f"The first two of {len(run.objectives)} objectives are shown.")
    if run.G is not None and (run.G > 0).any():
        notes.append("No point met the constraints; this one came nearest.")
    elif run.chosen is None:
        notes.append("No point was worth taking.")
    elif run.rules and isinstance(model, RuleClassifier):
        rule, base = run.rules[run.chosen], model.knowledge_base_
        notes.append(f"Chosen: IF {base.antecedent(rule)} THEN {base.classes[rule.consequent]}")
    return notes


def frame_front(ax: Axes, x: np.ndarray) -> None:
    """Give a front its margins and grid, and whole ticks if `x` is a count."""
    ax.margins(0.08)
    ax.grid(color=FAINT)
    ax.ticklabel_format(useOffset=False)
    if (x == np.rint(x)).all():
        ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
