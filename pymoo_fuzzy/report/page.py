"""One self-contained HTML page about a fitted classifier."""

import re
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from sklearn.base import BaseEstimator

from pymoo_fuzzy import plots
from pymoo_fuzzy._utils.sections import Section, figure_text
from pymoo_fuzzy._utils.text import class_text, counted
from pymoo_fuzzy.data.tables import as_table
from pymoo_fuzzy.data.targets import class_indices
from pymoo_fuzzy.estimators.audit import is_weighted
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.constraint_text import constraint_sections
from pymoo_fuzzy.estimators.stability import Stability
from pymoo_fuzzy.estimators.validation import Validation
from pymoo_fuzzy.plots import _inputs
from pymoo_fuzzy.report.pictures import draw, plot_calibration, search_pictures
from pymoo_fuzzy.review.validation_text import CALIBRATION, decision_in_words

_MAX_FEATURES_DRAWN = 6
_MAX_SETTINGS_LETTERS = 5_000
# Python's words for a function or an object, whose address differs from run to run.
_ADDRESSED = re.compile(
    r"<(?:function )?(?:(?:\w+|<locals>)\.)*(\w+)(?: object)? at 0x[0-9a-fA-F]+>"
)
_templates = Environment(
    loader=PackageLoader("pymoo_fuzzy.report", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(class_text=class_text, counted=counted)


def html_report(
    model: RuleClassifier,
    X: Any,
    y: Any,
    scores: pd.DataFrame | None = None,
    *,
    validation: Validation | None = None,
    stability: Stability | None = None,
    scores_note: str = "",
    sample_weight: Any = None,
) -> str:
    """Return a page for a reviewer: the rules, the held-out evidence and each feature's effect.

    The page has no script and loads nothing. Save it as UTF-8.

    Parameters
    ----------
    model : fitted classifier
    X, y
        The rows for the pictures, one of which shows some of them as points. They may be the
        training rows, so only the model's constraints are measured on them.
    scores : DataFrame, optional
        Cross-validated scores: one row for each fold, one column for each measure.
    validation : Validation, optional
        What `model.validate` returned.
    stability : Stability, optional
        What `model.stability` returned.
    scores_note : str, optional
        A sentence on `scores`, such as how the folds were made.
    sample_weight : array-like of shape (n_samples,), optional
        The weights of `X`.
    """
    base = _inputs.knowledge_base(model)
    class_indices(base.classes, y, len(as_table(X)))  # the plots would do without y
    rows = _inputs.rows(model, X, y, sample_weight)
    draw_rows = partial(draw, sample_weight=sample_weight)
    for name, result, kind in [
        ("validation", validation, Validation),
        ("stability", stability, Stability),
    ]:
        if result is not None and not (isinstance(result, kind) and result.knowledge_base == base):
            raise ValueError(f"{name} must be a {kind.__name__} of this model at this threshold.")
    ranked = _inputs.ranked_features(base, _inputs.rule_strengths(model))
    features = [feature for feature in ranked if base.partitions[feature].labels]
    drawn = features[:_MAX_FEATURES_DRAWN]
    sections = validation.sections() if validation else []
    # The scores and the calibration come before the features' effects, and the longer tables after.
    n_leading = [section.title for section in sections].index(CALIBRATION) + 1 if sections else 0
    pos_label, assessed = validation and validation.pos_label, model.fitted_.model
    shares = assessed.class_sizes / assessed.class_sizes.sum()
    return _templates.get_template("page.html").render(
        base=base,
        settings=_settings(model),
        seed=_seed(model),
        version=model.fitted_.fitted_by,
        n_training=assessed.class_rows.sum(),
        class_sizes=[
            (base.classes[k], assessed.class_rows[k], figure_text(shares[k]))
            for k in model.fitted_.class_order
        ],
        is_weighted=is_weighted(assessed),
        decision=decision_in_words(model.fitted_),
        audit=model.audit().to_html(),
        constraints=[] if validation else constraint_sections(model, X, y, sample_weight),
        held_out=validation and validation.held_out,
        leading=sections[:n_leading],
        details=sections[n_leading:],
        calibration=validation and draw(plot_calibration, validation),
        folds=None if scores is None else _fold_scores(scores, scores_note),
        stability=stability,
        rows=rows.counted(len(rows.y)),
        n_features=len(features),
        effects=drawn and draw_rows(plots.plot_effects, model, X, pos_label),
        curves=[draw_rows(plots.plot_effect, model, feature, X, pos_label) for feature in drawn],
        rules=base.rules and draw(plots.plot_rules, model),
        labels=[draw_rows(plots.plot_labels, model, feature, X, y) for feature in drawn],
        surface=len(features) > 1 and draw_rows(plots.plot_surface, model, X, y),
        search=search_pictures(model),
    )


def _settings(model: RuleClassifier) -> str:
    """Return the parameters, with functions and objects by name."""
    text = " ".join(BaseEstimator.__repr__(model, N_CHAR_MAX=_MAX_SETTINGS_LETTERS).split())
    return _ADDRESSED.sub(r"\1", text.replace("<lambda>", "lambda"))


def _seed(model: RuleClassifier) -> int | None:
    """Return the seed that the fit can be repeated from, if there is one."""
    seed = model.random_state
    seed = model.get_params().get("estimator__random_state") if seed is None else seed
    return int(seed) if isinstance(seed, Integral) else None


def _fold_scores(scores: pd.DataFrame, note: str) -> Section:
    is_frame = isinstance(scores, pd.DataFrame) and not scores.empty
    if not is_frame or not all(dtype.kind in "fiu" for dtype in scores.dtypes):
        raise ValueError("scores must be a DataFrame of numbers, with one row for each fold.")
    cells = [["measure", "mean", "standard deviation", "lowest", "highest"]]
    for name, folds in scores.astype(float).items():
        # A fold without a score must not be passed over in silence.
        figures = folds.agg(["mean", "std", "min", "max"], skipna=False)
        cells.append([str(name), *(figure_text(figure, ".3f") for figure in figures)])
    source = f"On the held-out rows of {counted(len(scores), 'fold')}, each with its own model."
    return Section("Cross-validated scores", f"{source} {note}".strip(), cells)
