"""One self-contained HTML page about a fitted classifier."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pymoo_fuzzy import plots
from pymoo_fuzzy.data.tables import as_table
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.plots import _inputs
from pymoo_fuzzy.plots._style import ElasticFigure, counted

_MOST_LABEL_PICTURES = 6
_DPI, _SCREEN_DPI = 150, 100
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 62rem;
  margin: 0 auto; padding: 1rem 1rem 3rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.25 }
h2 { font-size: 1.2rem; margin-top: 2.2rem; border-bottom: 2px solid #0072b2 }
table { display: block; overflow: auto; margin: 1rem 0; border: 0;
  border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; border-bottom: 1px solid #e6e6e6; text-align: left;
  vertical-align: top; max-width: min(26rem, 60vw) }
table:has(tr:nth-child(50)) { max-height: 40rem }
thead th { position: sticky; top: 0; background: #f3f3f3 }
#rules table:first-of-type td:nth-child(2) { min-width: 14rem }
#rules table:first-of-type :is(th, td):nth-child(3) { max-width: 11rem }
#rules table:last-of-type td:first-child { max-width: min(26rem, 28vw) }
figure { margin: 1.5rem 0; overflow-x: auto; break-inside: avoid }
img { display: block; max-width: 100% }
@media screen and (max-width: 40rem) { img { max-width: none; zoom: .75 } }
@media print { table { display: table; max-height: none !important } }
"""
_READING = (
    "On the training rows, coverage is the share of rows on which a rule fires, precision is the "
    "share of those in the rule's class, and lift is precision over that class's rate."
)


def html_report(model: RuleClassifier, X: Any, y: Any, scores: pd.DataFrame | None = None) -> str:
    """Return a page with the rules, their evidence and the pictures that apply to the model.

    The page has no script and loads nothing. Save it as UTF-8.

    Parameters
    ----------
    model : fitted classifier
    X, y
        The rows for the histograms and the decision surface, which shows some of them as points.
    scores : DataFrame, optional
        Cross-validated scores: one row for each fold, one column for each measure.

    Returns
    -------
    str
    """
    base = _inputs.knowledge_base(model)
    if y is None:
        raise ValueError("The report needs each row's class, but y is None.")
    sizes = np.bincount(
        _inputs.class_indices(base, y, len(as_table(X))), minlength=len(base.classes)
    )
    sections = {"Classes": [_class_table(base.classes, sizes)]}
    if scores is not None:
        sections["Cross-validated scores"] = [_score_table(scores)]
    sections["Rules"] = [
        f'<p>{_READING}</p>\n<div id="rules">\n{model.audit().to_html()}\n</div>',
        *([_picture(plots.plot_rules, model)] if base.rules else []),
    ]
    ranked = _inputs.ranked_features(base, _inputs.rule_strengths(model))
    features = [feature for feature in ranked if base.partitions[feature].labels]
    shown = features[:_MOST_LABEL_PICTURES]
    sections["Labels"] = [_picture(plots.plot_labels, model, feature, X, y) for feature in shown]
    if len(shown) < len(features):
        note = f"<p>The {len(shown)} of {len(features):,} features with the strongest rules.</p>"
        sections["Labels"].insert(0, note)
    if len(features) > 1:
        sections["Decision surface"] = [_picture(plots.plot_surface, model, X, y)]
    sections["Learning"] = _learning_pictures(model)

    title = escape(f"Fuzzy rules for {base.target}")
    summary = (
        f"{type(model).__name__} with {counted(base.n_rules, 'rule')} and "
        f"{counted(base.n_conditions, 'condition')}, on {len(ranked):,} of "
        f"{counted(len(base.partitions), 'feature')}."
    )
    lines = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{title}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
        f"<h1>{title}</h1>\n<p>{escape(summary)}</p>",
    ]
    for heading, parts in sections.items():
        lines += [f"<h2>{heading}</h2>", *parts] if parts else []
    return "\n".join([*lines, "</body>\n</html>\n"])


def _class_table(classes: tuple[Any, ...], sizes: np.ndarray) -> str:
    rows = [
        (str(name), f"{n:,}", f"{n / sizes.sum():.1%}")
        for name, n in zip(classes, sizes, strict=True)
    ]
    return _table(pd.DataFrame(rows, columns=["class", "rows", "share"]))


def _score_table(scores: pd.DataFrame) -> str:
    is_frame = isinstance(scores, pd.DataFrame) and not scores.empty
    if not is_frame or not all(dtype.kind in "fiu" for dtype in scores.dtypes):
        raise ValueError("scores must be a DataFrame of numbers, with one row for each fold.")
    folds = scores.astype(float)
    # A fold without a score must not be passed over in silence.
    summary = {
        "mean": folds.mean(skipna=False),
        "standard deviation": folds.std(skipna=False),
        "lowest": folds.min(skipna=False),
        "highest": folds.max(skipna=False),
    }
    table = pd.DataFrame({"measure": folds.columns} | {k: v.to_numpy() for k, v in summary.items()})
    return f"<p>On the held-out rows of {counted(len(folds), 'fold')}.</p>\n{_table(table)}"


def _table(frame: pd.DataFrame) -> str:
    return frame.to_html(index=False, border=0, na_rep="–", float_format="{:.3f}".format)


def _learning_pictures(model: RuleClassifier) -> list[str]:
    pictures = []
    if len(model.trade_off()) > 1:
        pictures.append(_picture(plots.plot_trade_off, model))
    # The first rule search stands for the others; a run without rules is tuning.
    runs = [number for number, run in enumerate(model.runs_) if number == 0 or not run.rules]
    pictures += [_picture(plots.plot_front, model, number) for number in runs]
    return [*pictures, _picture(plots.plot_convergence, model)] if runs else pictures


def _picture(plot: Callable[..., Axes], *arguments: Any) -> str:
    figure, content = ElasticFigure(layout="constrained"), BytesIO()
    ax = plot(*arguments, ax=figure.add_subplot())
    figure.savefig(content, format="png", dpi=_DPI, metadata={"Software": None})
    words = escape(ax.get_title("left").replace("\n", " ").replace(r"\$", "$"))
    width = round(figure.get_figwidth() * _SCREEN_DPI)
    source = f"data:image/png;base64,{b64encode(content.getvalue()).decode()}"
    return f'<figure><img alt="{words}" width="{width}" src="{source}"></figure>'
