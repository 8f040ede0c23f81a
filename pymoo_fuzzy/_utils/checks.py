"""Checks of parameters, with one wording for their errors."""

from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np


def as_list(given: str | Iterable[Any] | None) -> list[Any]:
    """Return a parameter that holds names as a list, also if it is one name or None."""
    return [given] if isinstance(given, str) else [] if given is None else list(given)


def check_option(name: str, value: object, options: Collection[str]) -> None:
    """Raise unless `value` is one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def check_integer(name: str, value: object, low: int, high: int | None = None) -> None:
    """Raise unless `value` is a whole number from `low` to `high`."""
    if (
        not isinstance(value, Integral)
        or int(value) < low
        or (high is not None and int(value) > high)
    ):
        bounds = f"from {low} to {high}" if high is not None else f"of at least {low}"
        raise ValueError(f"{name} must be a whole number {bounds}; got {value!r}.")


def check_number(name: str, value: object, low: float, high: float) -> None:
    """Raise unless `value` is a number from `low` to `high`."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}; got {value!r}.")


def check_indices(indices: np.ndarray, count: int) -> None:
    """Raise unless each index is from 0 to `count` - 1. Kernels check no bounds themselves."""
    if indices.size and not 0 <= indices.min() <= indices.max() < count:
        raise ValueError(f"Indices must be from 0 to {count - 1}.")
