"""Validate the classes and the weights of training rows."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from pymoo_fuzzy.limits import MAX_CLASSES

ClassWeight = str | Mapping[Any, float] | None

# Beyond this, sums in single precision lose the lighter class.
_MAX_COST_RATIO = 1e12


def learn_classes(y: Any, n_rows: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted class labels, and each row's index among them."""
    if y is None:
        raise ValueError("Fitting requires y to be passed, but the target y is None.")
    # As objects, so that NumPy does not turn a gap among strings into the class "nan".
    has_gaps = isinstance(y, list | tuple) and pd.isna(np.asarray(y, dtype=object)).any()
    labels = np.asarray(y, dtype=object if has_gaps else None)
    labels = labels.astype(object) if labels.dtype.kind == "T" else labels
    if labels.size and isinstance(labels.flat[0], bytes):  # as SciPy's ARFF reader gives them
        labels = pd.Series(labels.ravel(), dtype=object).str.decode("utf-8").to_numpy(object)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    if n_rows is not None and len(labels) != n_rows:
        raise ValueError(f"X has {n_rows} rows, but y has {len(labels)}.")
    codes, found = pd.factorize(labels)
    if np.ma.isMaskedArray(y):
        codes[np.ma.getmaskarray(y).ravel()] = -1
    if codes.min() < 0:
        row = codes.argmin()
        place = y.index[row] if isinstance(y, pd.Series) else f"{row} (counting from 0)"
        raise ValueError(f"{describe_target(y)} is missing (NaN) in row {place}.")
    if found.dtype == object and not all(isinstance(label, str) for label in found):
        if any(isinstance(label, str) for label in found):
            raise ValueError("Unknown label type: the target y mixes text and numbers.")
        found = np.array(found.tolist())
    if found.ndim != 1 or not (found.dtype.kind in "biuf" or isinstance(found[0], str)):
        kind = type(found[0]).__name__
        raise ValueError(f"Unknown label type: {kind}. Classes must be text, numbers or booleans.")
    if found.dtype.kind == "f" and not (np.isfinite(found) & (found == np.floor(found))).all():
        raise ValueError(
            f"Unknown label type. {describe_target(y)} is continuous or holds infinity, but a "
            "classifier needs classes."
        )
    if len(found) > MAX_CLASSES:
        raise ValueError(
            f"{describe_target(y)} has {len(found)} classes; the limit is {MAX_CLASSES}. Is it "
            "continuous, or an identifier?"
        )
    classes, order = np.unique(found, return_inverse=True)
    return classes.astype(labels.dtype if labels.dtype != object else found.dtype), order[codes]


def class_indices(classes: Sequence[Any], y: Any, n_rows: int) -> np.ndarray:
    """Return each row's index among a fitted model's classes."""
    if y is None:
        raise ValueError("Each row's class is needed, but y is None.")
    found, codes = learn_classes(y, n_rows)
    if unknown := [label for label in found.tolist() if label not in classes]:
        raise ValueError(f"y holds {unknown[0]!r}, but the classes are {list(classes)}.")
    return np.array([classes.index(label) for label in found.tolist()])[codes]


def class_index(parameter: str, label: Any, classes: Sequence[Any]) -> int:
    """Return the index of the class that a parameter names."""
    if label not in classes:
        raise ValueError(f"{parameter}={label!r} is not one of the classes {list(classes)}.")
    return classes.index(label)


def rarest_class(class_sizes: np.ndarray) -> int:
    """Return the smallest class's index: the last of equals, as 1 is the positive of 0 and 1."""
    # Sizes are sums of weights, so equal ones may differ by rounding.
    return int(np.flatnonzero(class_sizes <= class_sizes.min() * (1 + 1e-9))[-1])


def target_name(y: Any) -> str | None:
    """Return the name of a column of classes, if it has one."""
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else None


def class_order(y: Any, classes: np.ndarray) -> tuple[int, ...]:
    """Return the class indices in the order for tables and plots: an ordered target's own."""
    labels = classes.tolist()
    if not getattr(getattr(y, "dtype", None), "ordered", False):
        return tuple(range(len(labels)))
    return tuple(labels.index(label) for label in y.dtype.categories if label in labels)


def describe_target(y: Any) -> str:
    """Return what a message calls the classes."""
    return f"The target {name!r}" if (name := target_name(y)) else "The target y"


def class_factors(class_weight: ClassWeight, classes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the weight of one row of each class. Outside the largest class it averages 1."""
    if class_weight is None:
        factors = np.ones(len(classes))
    elif isinstance(class_weight, Mapping):
        labels = classes.tolist()
        unknown = [label for label in class_weight if label not in labels]
        if unknown and not all(label in class_weight for label in labels):
            raise ValueError(f"class_weight names {unknown}, but the classes are {labels}.")
        factors = np.array([class_weight.get(label, 1.0) for label in labels], float)
        if not np.isfinite(factors).all() or factors.min() <= 0:
            raise ValueError("Each class_weight must be a finite number above 0.")
        if factors.min() < factors.max() / _MAX_COST_RATIO:
            raise ValueError(f"No class_weight may be over {_MAX_COST_RATIO:g} times another.")
        factors /= factors.max()
    elif isinstance(class_weight, str) and class_weight == "balanced":
        factors = 1 / sizes
    else:
        raise ValueError(f"class_weight must be 'balanced', a dict or None; got {class_weight!r}.")
    smaller = np.arange(len(sizes)) != sizes.argmax()
    return factors * (sizes[smaller].sum() / (sizes * factors)[smaller].sum())
