"""Print one CSV row for each row of a file."""

import csv
import sys
import warnings
from argparse import Namespace

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.escaping import spreadsheet_text
from pymoo_fuzzy.cli.inputs import read_rows
from pymoo_fuzzy.data.unknown import warn_of
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.explanation import Explanation
from pymoo_fuzzy.files.models import load_model
from pymoo_fuzzy.fuzzy.decisions import Threshold

_DECIMALS = 6


def run(options: Namespace) -> None:
    """Print the kept columns, the decision, the risks, any reasons, and notes on the values."""
    model = load_model(options.model)
    if options.reasons is not None:
        check_integer("--reasons", options.reasons, 1)
    explanation = model.explain(read_rows(model, options))
    warn_of(explanation.findings, model.knowledge_base_)
    table = _decisions(explanation)
    if options.reasons:
        table = table.join(explanation.reasons(options.reasons).round(_DECIMALS))
    table["data_notes"] = pd.Categorical(explanation.notes)
    for name in table.select_dtypes("category"):
        table[name] = table[name].map(spreadsheet_text, na_action="ignore")
    if options.keep:
        table = _kept(model, options, taken=table.columns).join(table)
    _print_csv(table)


def _decisions(explanation: Explanation) -> pd.DataFrame:
    base, predictions = explanation.knowledge_base, explanation.predictions
    risks = _rounded(explanation.risks.to_numpy(), base.threshold)
    table = pd.DataFrame(risks, predictions.index, [f"risk_{label}" for label in base.classes])
    table.insert(0, "prediction", pd.Categorical(predictions).rename_categories(str))
    return table


def _rounded(risks: np.ndarray, threshold: Threshold | None) -> np.ndarray:
    """Round the risks, except where that would carry one across the threshold."""
    rounded = risks.round(_DECIMALS)
    if threshold:
        column, limit = threshold
        crosses = (rounded[:, column] >= limit) != (risks[:, column] >= limit)
        rounded[crosses] = risks[crosses]
    return rounded


def _kept(model: RuleClassifier, options: Namespace, taken: pd.Index) -> pd.DataFrame:
    if clashes := [name for name in options.keep if name in taken]:
        raise ValueError(f"Cannot keep {clashes[0]!r}: the output has a column of that name.")
    # Read again, because the model may need the same column as numbers.
    kept = read_rows(model, options, verbatim=options.keep)[list(dict.fromkeys(options.keep))]
    for name, column in kept.items():
        texts = [name, *column.dropna().tolist()]
        if formula := next((text for text in texts if spreadsheet_text(text) != text), None):
            warnings.warn(
                f"Column {name!r} is kept unchanged, but a spreadsheet would take {formula!r} for "
                "a formula. Import the column as text.",
                stacklevel=1,
            )
    return kept


def _print_csv(table: pd.DataFrame) -> None:
    # Python's writer quotes a line feed, but not a carriage return, which also ends a row.
    texts = table.select_dtypes(exclude="number")
    parts = [table.columns, *(column.dropna().unique().tolist() for _, column in texts.items())]
    has_return = any("\r" in "".join(part) for part in parts)
    quoting = csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL
    table.to_csv(sys.stdout, index=False, lineterminator="\n", quoting=quoting)
