"""Read a command's rows, and check the names that it was given."""

from argparse import Namespace
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.columns import encode_numbers, match_categories
from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.files.datasets import read_table


def reader_settings(options: Namespace) -> dict[str, Any]:
    """Return the keywords with which every reading of the command's file is done."""
    return {"encoding": options.encoding, "missing_values": options.missing_values}


def read_rows(
    model: RuleClassifier,
    options: Namespace,
    target: str | None = None,
    verbatim: Collection[str] = (),
) -> pd.DataFrame:
    """Read rows, with each column taken as the kind that it was in training."""
    base = model.knowledge_base_
    used = [base.partitions[feature] for feature in base.used_features]
    categories = {p.name: p.labels for p in used if not p.numeric}
    if target is not None:
        categories[target] = tuple(map(category_text, base.classes))
    needed = [*(partition.name for partition in used), *categories]
    settings = reader_settings(options)
    return numbered(read_table(options.data, categories, needed, verbatim=verbatim, **settings))


def read_weights(options: Namespace, X: pd.DataFrame) -> np.ndarray | None:
    """Return the column of --weights, else the weights that an ARFF file gave to `X`, if any."""
    # Taken out of the frame, which would copy them for every column that is read.
    weights, name = X.attrs.pop("sample_weight", None), options.weights
    if name is None:
        if weights is None and options.weight_kind:
            raise ValueError("--weight-kind needs weights; name their column with --weights.")
        return None if weights is None else np.asarray(weights)
    table = numbered(read_table(options.data, columns=[name], **reader_settings(options)))
    check_columns("--weights", [name], table.columns)
    weights = encode_numbers(table[name], name)
    if len(wrong := table.index[~np.isfinite(weights) | (weights < 0)]):
        raise ValueError(f"Column {name!r} needs a weight of 0 or more in row {wrong[0]}.")
    return weights


def numbered(table: Any) -> Any:
    """Number the rows from 1, since the library's messages name a row by its label."""
    table.index = pd.RangeIndex(1, len(table) + 1)
    return table


def as_classes(model: RuleClassifier, column: pd.Series) -> np.ndarray:
    """Return a file's class column as the model's own class labels."""
    texts = [category_text(label) for label in model.knowledge_base_.classes]
    codes, _ = match_categories(column, str(column.name), texts)
    if len(wrong := column[~(codes >= 0)]):
        cell = "nothing" if pd.isna(wrong.iloc[0]) else repr(wrong.iloc[0])
        raise ValueError(
            f"Column {column.name!r} holds {cell} in row {wrong.index[0]}, but the classes are "
            f"{texts}."
        )
    return model.classes_[codes.astype(np.int64)]


def find_class(option: str, text: str | None, classes: Iterable[Any]) -> Any:
    """Return the class that an option names, or None if it was not given."""
    if text is None:
        return None
    labels = list(classes)
    texts = [category_text(label) for label in labels]
    # The file may spell it TRUE or 1.0, and so may its user.
    (code,), _ = match_categories(pd.Series([text]), option, texts)
    if not code >= 0:
        raise ValueError(f"{option} names {text!r}, but the classes are {texts}.")
    return labels[int(code)]


def check_columns(option: str, names: Iterable[str], columns: Collection[str]) -> None:
    """Raise unless an option names columns that are there."""
    if absent := [name for name in names if name not in columns]:
        nearest = get_close_matches(absent[0], list(map(str, columns)), cutoff=0)
        raise ValueError(f"{option}: there is no column {absent[0]!r}; the nearest are {nearest}.")
