"""Learn rules from a file."""

import sys
import warnings
from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.atomic import PathName, write_together
from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.sections import figure_text
from pymoo_fuzzy._utils.text import class_text
from pymoo_fuzzy.cli.inputs import (
    check_columns,
    find_class,
    numbered,
    read_weights,
    reader_settings,
)
from pymoo_fuzzy.cli.outputs import check_output, is_model, is_page
from pymoo_fuzzy.data.targets import learn_classes, rarest_class
from pymoo_fuzzy.data.weights import RowWeights, weigh_rows
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.estimators.interval import IntervalClassifier
from pymoo_fuzzy.estimators.presets import PRESETS
from pymoo_fuzzy.files.datasets import read_dataset, read_table
from pymoo_fuzzy.model.json_format import model_json

_DEFAULT_FOLDS = 5


def run(options: Namespace) -> None:
    """Learn, then write the files, then print: a failure leaves the old files as they were."""
    check_output(options.out, is_model, [options.data])
    if options.report:
        check_output(options.report, is_page, [options.data, options.out])
    if options.stability is not None:
        check_integer("--stability", options.stability, 2)
    X, y = _read(options)
    weights = read_weights(options, X)
    classes, codes = learn_classes(y)
    weighed = weigh_rows(X, codes, weights, options.weight_kind or "auto")
    labels = classes.tolist()
    positive = labels[rarest_class(np.bincount(codes, weighed.counts))]
    if options.positive is not None:
        positive = find_class("--positive", options.positive, labels)
    folds, split = _folds(options, y, weighed)

    model = _classifier(options, X.columns, labels, positive).fit(X, y, sample_weight=weights)
    point = {name: vars(options)[name] for name in ("recall", "alert_rate", "risk")}
    if any(value is not None for value in point.values()):
        model = model.with_threshold(X, y, **point, pos_label=positive, sample_weight=weights)
    scores = stability = None
    note = f"{split} The last four scores are those of {class_text(positive)}."
    if folds:
        from pymoo_fuzzy.cli.folds import cross_validate  # slow to import

        scores = cross_validate(model, X, y, folds, weighed.kind, positive)
    if options.stability:
        stability = model.stability(
            X,
            y,
            n_resamples=options.stability,
            pos_label=positive,
            sample_weight=weights,
            random_state=options.seed,
        )

    files: dict[PathName, str | bytes] = {options.out: model_json(model, model.fitted_)}
    if options.report:
        from pymoo_fuzzy.report import html_report

        files[options.report] = html_report(
            model, X, y, scores, stability=stability, scores_note=note, sample_weight=weights
        )
    write_together(files)
    print(model.audit())
    if scores is not None:
        _print_scores(scores, note)
    if stability is not None:
        print(f"\n{stability}")


def _read(options: Namespace) -> tuple[pd.DataFrame, pd.Series]:
    # A rule on a customer's number or on the date would say nothing of new customers or later days.
    named = [*options.drop, options.cv_group, options.cv_time, options.weights]
    dropped = [name for name in named if name is not None]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*the rows have weights")  # we do pass them on
        X, y = read_dataset(
            options.data,
            options.target,
            drop=dropped,
            categorical=options.categorical,
            **reader_settings(options),
        )
    check_columns("--exclude", options.exclude, [*X.columns, *dropped])
    check_columns("--monotone", dict(options.monotone), X.columns)
    return numbered(X), numbered(y)


def _folds(options: Namespace, y: pd.Series, weights: RowWeights) -> tuple[list[Any], str]:
    """Return the folds that the options ask for, if any, and how they were split, in words."""
    name = options.cv_time if options.cv_group is None else options.cv_group
    if options.cv is None and name is None:
        return [], ""
    from pymoo_fuzzy.cli import folds

    n_folds = _DEFAULT_FOLDS if options.cv is None else options.cv
    check_integer("--cv", n_folds, 2)
    if name is None:
        return folds.random_folds(y, weights, n_folds, options.seed), "Folds are random."
    table = read_table(options.data, columns=[name], verbatim=[name], **reader_settings(options))
    column = numbered(table)[name]
    if options.cv_time is not None:
        rows = folds.time_folds(y, column, n_folds)
        return folds.as_weights(rows, weights.counts), f"Each fold learns from an earlier {name}."
    rows = folds.group_folds(y, column, n_folds, options.seed)
    return folds.as_weights(rows, weights.counts), f"No {name} is in two folds."


def _classifier(
    options: Namespace, columns: pd.Index, classes: list[Any], positive: Any
) -> RuleClassifier:
    model = learner = PRESETS[options.method]().set_params(random_state=options.seed)
    if isinstance(model, IntervalClassifier):
        model.estimator = learner = ChiClassifier()
    if "progress" in learner.get_params():
        learner.set_params(progress=sys.stderr.isatty())
    if options.monotone and len(classes) != 2:
        raise ValueError(f"--monotone needs two classes, but there are {len(classes)}.")
    # The signs of `monotonic_cst` speak of the second class, and the option of the positive one.
    flip = 1 if positive == classes[-1] else -1
    signs = {name: sign * flip for name, sign in options.monotone}
    costs = {find_class("--cost", name, classes): cost for name, cost in options.cost}
    for option, parameter, value in [
        ("--max-rules", "max_rules", options.max_rules),
        ("--exclude", "exclude", [name for name in options.exclude if name in columns] or None),
        ("--monotone", "monotonic_cst", signs or None),
        ("--cost", "class_weight", costs or None),
        ("--weight-kind", "weight_kind", options.weight_kind),
    ]:
        if value is not None:
            if parameter not in learner.get_params():
                raise ValueError(f"{option} does not apply to the method {options.method}.")
            learner.set_params(**{parameter: value})
    return model


def _print_scores(scores: pd.DataFrame, note: str) -> None:
    print(f"\nCross-validated scores, mean ± standard deviation over {len(scores)} folds")
    for name, column in scores.items():
        figures = column.mean(skipna=False), column.std(skipna=False)
        print(f"  {name:18} {' ± '.join(figure_text(figure, '.3f') for figure in figures)}")
    print(note)
