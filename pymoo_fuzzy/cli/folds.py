"""Cross-validation for the command: at random, by group or by time."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold, TimeSeriesSplit

from pymoo_fuzzy.data.weights import RowWeights
from pymoo_fuzzy.estimators.base import RuleClassifier

#: The training rows and the test rows: their positions, or each row's weight among them.
Fold = tuple[np.ndarray, np.ndarray]
_MEASURES = {
    "balanced_accuracy": "balanced accuracy",
    "accuracy": "accuracy",
    "roc_auc": "ROC AUC",
    "average_precision": "average precision",
    "recall": "recall",
    "precision": "precision",
    "alert_rate": "alert rate",
}


def random_folds(y: pd.Series, weights: RowWeights, n_folds: int, seed: int) -> list[Fold]:
    """Return the weights of random folds, each with the classes' shares."""
    counts, n_rows = weights.counts, np.ceil(weights.n_rows).astype(int)
    if (sizes := pd.Series(n_rows, y.index).groupby(y).sum()).min() < n_folds:
        raise ValueError(f"--cv {n_folds} is more than the {sizes.min()} rows of {sizes.idxmin()}.")
    if (n_rows == 1).all():
        splitter = StratifiedKFold(n_folds, shuffle=True, random_state=seed)
        return as_weights(splitter.split(y, y), counts)
    # The rows behind a count are dealt out. Kept together, they would be missing from training.
    rng, left, folds = np.random.default_rng(seed), n_rows.copy(), []
    each = counts / n_rows.clip(1)
    for n_left in range(n_folds, 0, -1):
        test = np.zeros_like(left)
        for rows in y.groupby(y).indices.values():
            test[rows] = rng.multivariate_hypergeometric(left[rows], left[rows].sum() // n_left)
        left -= test
        folds.append(((n_rows - test) * each, test * each))
    return folds


def as_weights(folds: Iterable[Fold], counts: np.ndarray) -> list[Fold]:
    """Turn the positions of folds into weights, which are 0 for the other rows."""
    rows = np.arange(len(counts))
    return [(counts * np.isin(rows, train), counts * np.isin(rows, test)) for train, test in folds]


def group_folds(y: pd.Series, groups: pd.Series, n_folds: int, seed: int) -> list[Fold]:
    """Return folds that keep each group's rows together."""
    codes = _codes(groups, n_folds)
    splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed)
    return _with_every_class(splitter.split(y, y, codes), y)


def time_folds(y: pd.Series, times: pd.Series, n_folds: int) -> list[Fold]:
    """Return folds that learn from the past only. Rows of the same time stay together."""
    codes = _codes(_as_times(times), n_folds + 1)
    folds = (
        (np.flatnonzero(np.isin(codes, earlier)), np.flatnonzero(np.isin(codes, later)))
        for earlier, later in TimeSeriesSplit(n_folds).split(np.unique(codes))
    )
    return _with_every_class(folds, y)


def cross_validate(
    model: RuleClassifier,
    X: pd.DataFrame,
    y: pd.Series,
    folds: Iterable[Fold],
    weight_kind: str,
    pos_label: Any,
) -> pd.DataFrame:
    """Return each fold's scores. A clone sets the operating point on its own training rows."""
    # The whole table has settled what the weights mean, which a part of it may not show.
    settled = {name: weight_kind for name in model.get_params() if name.endswith("weight_kind")}
    model, rows = clone(model).set_params(**settled), []
    for learned, held_out in folds:
        train, test = learned > 0, held_out > 0
        fitted = clone(model).fit(X[train], y[train], sample_weight=learned[train])
        found = fitted.validate(X[test], y[test], pos_label=pos_label, sample_weight=held_out[test])
        scores = found.scores["value"].copy()
        scores["roc_auc"] = found.classes["roc_auc"].mean()
        rows.append({title: scores[measure] for measure, title in _MEASURES.items()})
    return pd.DataFrame(rows)


def _as_times(cells: pd.Series) -> pd.Series:
    """Take numbers or ISO dates only, since 03/04/2026 can be put in two orders."""
    if cells.dtype.kind in "fiu":
        return cells
    numbers = pd.to_numeric(cells, errors="coerce")
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    times = numbers if numbers.count() >= dates.count() else dates
    if len(wrong := cells[times.isna() & cells.notna()]):
        raise ValueError(
            f"Column {cells.name!r} holds {wrong.iloc[0]!r} in row {wrong.index[0]}, but times "
            "must be all numbers, or all dates such as 2026-03-31."
        )
    return times


def _codes(column: pd.Series, n_needed: int) -> np.ndarray:
    if column.isna().any():
        row = column.isna().idxmax()
        raise ValueError(f"Column {column.name!r} is empty in row {row}, so it gives no fold.")
    codes, values = pd.factorize(column, sort=True)
    if len(values) < n_needed:
        raise ValueError(
            f"These folds need {n_needed} different values of {column.name!r}, but there are "
            f"{len(values)}; lower --cv."
        )
    return codes


def _with_every_class(folds: Iterable[Fold], y: pd.Series) -> list[Fold]:
    folds, classes = list(folds), set(y.unique().tolist())
    for number, fold in enumerate(folds, 1):
        for part, rows in zip(("training", "test"), fold, strict=True):
            if absent := classes - set(y.iloc[rows].unique().tolist()):
                raise ValueError(
                    f"The {part} rows of fold {number} hold no {min(absent)!r}; lower --cv."
                )
    return folds
