"""Whole numbers held as floats."""

import numpy as np

# From here on, a float cannot tell neighbouring integers apart.
EXACT_LIMIT = 2**53


def is_whole(values: np.ndarray) -> bool:
    """Tell whether every value is an exact integer."""
    return bool(np.all((np.abs(values) < EXACT_LIMIT) & (values == np.trunc(values))))


def narrow(values: np.ndarray) -> np.ndarray:
    """Turn floats into integers if all are whole, as a spreadsheet has only one kind of number."""
    if values.dtype.kind == "f" and is_whole(values):
        return values.astype(np.int64)
    # Arrow and pandas lend out read-only views.
    return np.require(values, requirements="W")
