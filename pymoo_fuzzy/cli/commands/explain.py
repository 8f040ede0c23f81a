"""Print why each row gets its class."""

from argparse import Namespace

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.cli.inputs import check_columns, find_class, read_rows
from pymoo_fuzzy.files.models import load_model

_ROWS_AT_ONCE = 2_000


def run(options: Namespace) -> None:
    """Print each row's reasons and, on request, what would have to change."""
    model = load_model(options.model)
    base = model.knowledge_base_
    check_columns("--fixed", options.fixed, base.feature_names)
    to = find_class("--to", options.to, base.classes)
    X = read_rows(model, options)
    for row in options.rows or ():
        check_integer("Each of --rows", row, 1, len(X))
    X = X.loc[options.rows] if options.rows else X
    model.encode(X)  # a bad row stops the command before anything is printed
    for start in range(0, len(X), _ROWS_AT_ONCE):
        rows = X.iloc[start : start + _ROWS_AT_ONCE]
        parts = [model.explain(rows).paragraphs()]
        if options.changes or options.fixed or to is not None:
            parts.append(model.counterfactuals(rows, fixed=options.fixed, to=to).paragraphs())
        for paragraphs in zip(*parts, strict=True):
            print(*paragraphs, sep="\n", end="\n\n")
