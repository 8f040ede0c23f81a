"""The report's pictures, drawn without pyplot and embedded in the page."""

from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.ticker import PercentFormatter

from pymoo_fuzzy import plots
from pymoo_fuzzy._utils.text import class_text
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.validation import Validation
from pymoo_fuzzy.plots import _style

_DPI, _SCREEN_DPI = 150, 100


class Picture(NamedTuple):
    """A PNG image as a data address, with its title and its width on a screen."""

    source: str
    title: str
    width: int


def draw(plot: Callable[..., Axes], *arguments: Any, **options: Any) -> Picture:
    """Return what a plot function draws."""
    figure, content = _style.ElasticFigure(dpi=_DPI, layout="constrained"), BytesIO()
    ax = plot(*arguments, ax=figure.add_subplot(), **options)
    # `savefig` would draw the figure twice.
    FigureCanvasAgg(figure).print_png(content, metadata={"Software": None})
    return Picture(
        source=f"data:image/png;base64,{b64encode(content.getvalue()).decode()}",
        title=ax.get_title("left").replace("\n", " ").replace(r"\$", "$"),
        width=round(figure.get_figwidth() * _SCREEN_DPI),
    )


def search_pictures(model: RuleClassifier) -> list[Picture]:
    """Return the trade-off, and the optimiser's fronts and convergence."""
    pictures = [draw(plots.plot_trade_off, model)] if len(model.trade_off()) > 1 else []
    # The first rule search stands for the others; a run without rules is tuning.
    runs = [number for number, run in enumerate(model.runs_) if number == 0 or not run.rules]
    pictures += [draw(plots.plot_front, model, number) for number in runs]
    return [*pictures, draw(plots.plot_convergence, model)] if runs else pictures


def plot_calibration(validation: Validation, ax: Axes) -> Axes:
    """Plot each band's observed rate, with its interval, against its mean risk."""
    bands, ax = validation.calibration, _style.prepare(ax, 4.6, 3.8)
    risks, lows, highs = bands["mean_risk"], bands["observed_rate_low"], bands["observed_rate_high"]
    top = 1.04 * max(risks.max(), highs.max())
    ax.plot([0, top], [0, top], "--", color=_style.MUTED, linewidth=1)
    ax.vlines(risks, lows, highs, color=_style.INK, linewidth=1)
    ax.plot(risks, bands["observed_rate"], "o", color=_style.INK, markersize=4, clip_on=False)
    ax.set(xlabel="Mean risk", ylabel="Observed rate", xlim=(0, top), ylim=(0, top))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    return _style.finish(ax, f"Calibration of the risk of {class_text(validation.pos_label)}")
