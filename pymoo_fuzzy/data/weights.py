"""How many rows a weighted table is worth.

Every row has a `count`, which is its weight, and a `unit`, the weight of one real row behind it.
A table of counts has units of 1, and under relative weights each row is its own unit. A sum of
count × value then has the variance of a sum of count × unit × value², and that is all that any
test, price or interval needs to know.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.data.tables import as_table

WEIGHT_KINDS = ("auto", "counts", "relative")

# Sums of larger counts would lose the precision that learning needs.
_MAX_MEAN_COUNT = 1e6
# Taken as counts, weights may multiply the evidence by this much before it matters which they are.
_HARMLESS_FACTOR = 1.5
# In a table this small, whole numbers up to this size are repeats, as in scikit-learn's checks.
_FEW_ROWS, _FEW_REPEATS = 50, 10
# In a table of counts, rows that occur under several classes hold this share of the weight or more.
_MIXED_SHARE = 0.25
# No row is really seen this many times where the columns allow this many times more rows.
_MANY_REPEATS, _SPARSE = 20, 100


class RowWeights(NamedTuple):
    """Checked weights. `counts` add up to the number of rows that the table is worth."""

    counts: np.ndarray
    #: "counts" or "relative".
    kind: str = "counts"

    @property
    def units(self) -> np.ndarray:
        """The weight of one real row behind each row."""
        return self.counts if self.kind == "relative" else np.ones(len(self.counts))

    @property
    def n_rows(self) -> np.ndarray:
        """How many real rows each row is, for wherever a number is called "rows"."""
        return (self.counts > 0) * 1.0 if self.kind == "relative" else self.counts


def effective_rows(counts: np.ndarray, units: np.ndarray) -> float:
    """Return how many unweighted rows give a mean as precisely: Kish's (Σw)² / Σw².

    Class weights, or any other factors, multiply both `counts` and `units`.
    """
    squares = counts @ units
    return float(counts.sum() * (counts.sum() / squares)) if squares > 0 else 0.0


def weigh_rows(X: Any, y: np.ndarray, sample_weight: Any, weight_kind: str = "auto") -> RowWeights:
    """Check the weights of a table whose class indices are `y`, and settle what they mean."""
    check_option("weight_kind", weight_kind, WEIGHT_KINDS)
    weights = checked_weights(sample_weight, len(y))
    if sample_weight is None or np.isin(weights, (0, 1)).all():
        return RowWeights(weights)
    kind = _recognise(X, y, weights) if weight_kind == "auto" else weight_kind
    shares = weights / weights.max()
    if kind == "relative":
        return RowWeights(shares * (shares.sum() / (shares @ shares)), kind)
    largest = _MAX_MEAN_COUNT / shares[shares > 0].mean()
    return RowWeights(weights if weights.max() <= largest else shares * largest)


def checked_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    """Return one finite weight of 0 or more for each row."""
    if sample_weight is None:
        return np.ones(n_rows)
    if np.ma.isMaskedArray(sample_weight):
        sample_weight = np.ma.filled(sample_weight.astype(float), np.nan)
    weights = np.array(np.asarray(sample_weight), dtype=float)
    weights = np.full(n_rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight must have the shape {(n_rows,)}; got {weights.shape}.")
    if not np.isfinite(weights).all() or weights.min() < 0:
        raise ValueError("sample_weight must be finite and not negative.")
    if weights.max() == 0:
        raise ValueError("sample_weight is zero for every row.")
    return weights


def _recognise(X: Any, y: np.ndarray, weights: np.ndarray) -> str:
    """Return the kind of the weights, or raise if they could be of either."""
    if (weights % 1).any():
        return "relative"
    is_weighted = weights > 0
    is_resample = weights.max() < len(y) and weights.sum() <= len(y)
    is_tiny = is_weighted.sum() <= _FEW_ROWS and weights.max() <= _FEW_REPEATS
    shares = weights / weights.max()
    if is_resample or is_tiny or weights @ (shares / shares.sum()) <= _HARMLESS_FACTOR:
        return "counts"
    table = pd.DataFrame(as_table(X))
    codes = pd.DataFrame([pd.factorize(column)[0] for _, column in table.items()]).T[is_weighted]
    cells = codes.groupby(list(codes)).ngroup().to_numpy()
    y, weights = y[is_weighted], weights[is_weighted]
    rows = pd.DataFrame({"cell": cells, "y": y, "weight": weights})
    is_mixed = rows.groupby("cell")["y"].transform("nunique").to_numpy() > 1
    if np.average(is_mixed, weights=shares[is_weighted]) >= _MIXED_SHARE:
        if not rows.duplicated(["cell", "y"]).any():
            return "counts"
    elif np.log(codes.nunique()).sum() > np.log(_SPARSE * len(rows)):
        follows_class = rows.groupby("y")["weight"].nunique().max() == 1
        if follows_class or np.median(weights.clip(max=_MANY_REPEATS)) >= _MANY_REPEATS:
            return "relative"
    raise ValueError(
        "The weights are whole numbers that could count rows or be relative. Set "
        "weight_kind='counts' if a weight of 3 means three observed rows, or "
        "weight_kind='relative' for survey weights, amounts and costs."
    )
