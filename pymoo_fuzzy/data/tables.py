"""Validate arrays and frames, and encode them as one matrix of floats."""

from collections import Counter
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pymoo_fuzzy._utils.checks import as_list
from pymoo_fuzzy.data.columns import encode_numbers, learn_column, match_categories
from pymoo_fuzzy.data.extremes import column_extremes
from pymoo_fuzzy.data.identifiers import is_identifier_name
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.limits import MAX_FEATURES, MAX_MAGNITUDE


class Table(NamedTuple):
    """Encoded rows, the features' names, and the categories of each categorical feature."""

    values: np.ndarray
    names: list[str]
    categories: dict[int, tuple[str, ...]]
    #: The categorical features whose categories run from low to high.
    ordered: set[int]


class EncodedRows(NamedTuple):
    """Rows to predict, and what was seen in their columns."""

    values: np.ndarray
    #: By feature, the rows that were matched through case or padding.
    respelled: dict[int, np.ndarray]
    #: The `column_extremes` of the features that were asked for.
    extremes: np.ndarray


def learn_table(X: Any) -> Table:
    """Encode training rows. Numeric input is not copied."""
    table = as_table(X)
    if table.shape[1] > MAX_FEATURES:
        raise ValueError(f"X has {table.shape[1]} features; the limit is {MAX_FEATURES}.")
    names = _column_names_of(table)
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"Column names must differ, but {repeated[0]!r} is repeated.")
    categories, ordered = {}, set()
    if isinstance(table, np.ndarray):
        values = table
    elif all(dtype.kind in "fiu" for dtype in table.dtypes.tolist()) and not any(
        map(is_identifier_name, names)
    ):
        values = table.to_numpy(float, na_value=np.nan)
    else:
        values = np.empty(table.shape, order="F")
        for feature, (_, column) in enumerate(table.items()):
            values[:, feature], found = learn_column(column, names[feature])
            if found is not None:
                categories[feature] = found
            if getattr(column.dtype, "ordered", False) or found == ("False", "True"):
                ordered.add(feature)
    # fmax and fmin pass over missing values.
    if max(np.fmax.reduce(values, axis=None), -np.fmin.reduce(values, axis=None)) > MAX_MAGNITUDE:
        raise _infinity_error(values, names, table)
    values = values if values.flags.forc else np.ascontiguousarray(values)
    return Table(values, names, categories, ordered)


def feature_indices(parameter: str, given: Iterable[str | int], names: Sequence[str]) -> list[int]:
    """Return the positions of the columns that a parameter gives by name or position."""
    keys = as_list(given)
    places = {key: place for place, name in enumerate(names) for key in (place, name)}
    if unknown := [key for key in keys if key not in places]:
        raise ValueError(f"{parameter} names {unknown}, which are not columns of X.")
    return [places[key] for key in keys]


def encode(
    X: Any, knowledge_base: KnowledgeBase, features: Iterable[int] | None = None
) -> np.ndarray:
    """Return rows in the form that a knowledge base's methods take. See `encode_rows`."""
    return encode_rows(X, knowledge_base, features).values


def encode_rows(
    X: Any,
    knowledge_base: KnowledgeBase,
    features: Iterable[int] | None = None,
    *,
    by_name: bool = True,
    owner: str = "the model",
) -> EncodedRows:
    """Encode rows to predict.

    A frame's columns are matched by name, and only `features` are needed and encoded: by default
    those that the rules use. An array's, or with `by_name=False` a frame's, go by position.
    """
    table, partitions = as_table(X), knowledge_base.partitions
    expected = knowledge_base.feature_names
    names = _column_names_of(table) if by_name and hasattr(X, "columns") else expected
    if len(names) != table.shape[1]:
        raise ValueError(
            f"X has {table.shape[1]} features, but {owner} is expecting {len(expected)} features "
            "as input."
        )
    used = list(knowledge_base.used_features if features is None else features)
    is_plain = isinstance(table, np.ndarray) or all(
        isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in table.dtypes.tolist()
    )
    respelled: dict[int, np.ndarray] = {}
    if is_plain and names == expected and all(partition.numeric for partition in partitions):
        values = table if isinstance(table, np.ndarray) else table.to_numpy(float)
    else:
        frame = pd.DataFrame(table, copy=False)
        values, respelled = _encode_columns(frame, names, partitions, sorted(set(used)))
    lows, highs, _ = extremes = column_extremes(values, used)
    if np.maximum(highs, -lows).max(initial=0) > MAX_MAGNITUDE:
        raise _infinity_error(values[:, used], [expected[feature] for feature in used], table)
    return EncodedRows(values, respelled, extremes)


def as_table(X: Any) -> np.ndarray | pd.DataFrame:
    """Return a two-dimensional float array or a frame, with at least one row and column."""
    if sparse.issparse(X):
        raise TypeError("X is sparse, which is not supported: pass X.toarray().")
    if not isinstance(X, np.ndarray | pd.DataFrame) and hasattr(X, "columns"):
        # The frames of other libraries, such as polars and pyarrow.
        X = X.to_pandas() if hasattr(X, "to_pandas") else X
    if isinstance(X, np.ma.MaskedArray) and X.ndim == 2:
        X = pd.DataFrame(X).to_numpy()  # what is masked is missing
    if not isinstance(X, pd.DataFrame):
        X = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
        if X.ndim != 2:
            raise ValueError(
                f"X must be a table of rows and columns, but its shape is {X.shape}. Reshape your "
                "data with X.reshape(1, -1) for one row or X.reshape(-1, 1) for one feature."
            )
        X = X.astype(float, copy=False) if X.dtype.kind in "fiub" else pd.DataFrame(X)
    if X.shape[0] == 0:
        raise ValueError(f"X has no rows: 0 sample(s) (shape={X.shape}).")
    if X.shape[1] == 0:
        raise ValueError(f"X has 0 feature(s) (shape={X.shape}) while a minimum of 1 is required.")
    return X


def named_table(X: Any, names: Sequence[str], by_name: bool) -> pd.DataFrame:
    """Return X as a frame with its own column names, or with `names` if it goes by position."""
    table = pd.DataFrame(as_table(X), copy=False)
    is_named = by_name and hasattr(X, "columns")
    return table.set_axis(_column_names_of(table) if is_named else names, axis="columns")


def _encode_columns(
    frame: pd.DataFrame, names: Sequence[str], partitions: Sequence[Partition], used: list[int]
) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    places, counts = {name: place for place, name in enumerate(names)}, Counter(names)
    if absent := [partitions[f].name for f in used if partitions[f].name not in places]:
        raise ValueError(f"The model needs the columns {absent}, which are missing from X.")
    # The columns that stay zero are never touched, so they take no memory.
    values = np.zeros((len(frame), len(partitions)), order="F")
    respelled = {}
    for feature in used:
        partition, name = partitions[feature], partitions[feature].name
        if counts[name] > 1:
            raise ValueError(f"Column names must differ, but {name!r} is repeated.")
        column = frame[frame.columns[places[name]]]
        if partition.numeric:
            values[:, feature] = encode_numbers(column, name)
        else:
            values[:, feature], rows = match_categories(column, name, partition.labels)
            if rows.any():
                respelled[feature] = rows
    return values, respelled


def _column_names_of(table: np.ndarray | pd.DataFrame) -> list[str]:
    """Return what rules call each column."""
    keys = table.columns.tolist() if isinstance(table, pd.DataFrame) else range(table.shape[1])
    return [f"x{key}" if isinstance(key, int | Integral) else str(key) for key in keys]


def _infinity_error(values: np.ndarray, names: Sequence[str], table: Any) -> ValueError:
    row, feature = np.argwhere(np.abs(values) > MAX_MAGNITUDE)[0]
    place = table.index[row] if isinstance(table, pd.DataFrame) else f"{row} (counting from 0)"
    return ValueError(
        f"Column {names[feature]!r} holds infinity or a value too large, in row {place}. "
        "Replace it with a number, or with NaN if it is missing."
    )
