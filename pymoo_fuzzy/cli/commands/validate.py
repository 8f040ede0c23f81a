"""Measure a model on a file of held-out rows."""

from argparse import Namespace

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy.cli.inputs import as_classes, check_columns, find_class, read_rows, read_weights
from pymoo_fuzzy.cli.outputs import check_output, is_page
from pymoo_fuzzy.files.models import load_model


def run(options: Namespace) -> None:
    """Print the validation, and write the report if one is asked for."""
    if options.report:
        check_output(options.report, is_page, [options.model, options.data])
    model = load_model(options.model)
    base = model.knowledge_base_
    positive = find_class("--positive", options.positive, base.classes)
    target = base.target if options.target is None else options.target
    X = read_rows(model, options, target)
    weights = read_weights(options, X)
    check_columns("--target", [target], X.columns)
    check_columns("--group", options.group, X.columns)
    groups = X[list(dict.fromkeys(options.group))]
    y = as_classes(model, X.pop(target))
    if options.weights is not None and options.weights not in base.feature_names:
        del X[options.weights]  # it would tell apart the equal rows that show a table of counts
    validation = model.validate(
        X,
        y,
        groups=groups,
        pos_label=positive,
        sample_weight=weights,
        weight_kind=options.weight_kind,
    )
    if options.report:
        from pymoo_fuzzy.report import html_report

        page = html_report(model, X, y, validation=validation, sample_weight=weights)
        write_atomically(options.report, page)
    print(validation)
