"""Join the degrees of a rule's conditions by a t-norm."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy._utils.text import function_name
from pymoo_fuzzy.fuzzy import _firing_kernels as kernels

#: A name in `T_NORMS`, or a function of two arrays of degrees.
TNorm = str | Callable[[np.ndarray, np.ndarray], Any]

T_NORMS = {
    "product": kernels.PRODUCT,
    "minimum": kernels.MINIMUM,
    "lukasiewicz": kernels.LUKASIEWICZ,
}


def check_t_norm(t_norm: TNorm) -> None:
    """Raise unless it is a function or a known name."""
    if not callable(t_norm):
        check_option("t_norm", t_norm, T_NORMS)


def fire(degrees: np.ndarray, rules: np.ndarray, t_norm: TNorm) -> np.ndarray:
    """Return rules × rows, for rules that are rows of indices into `degrees`, padded with -1."""
    firing = np.empty((len(rules), degrees.shape[1]), degrees.dtype)
    if not callable(t_norm):
        kernels.fire(degrees, rules, T_NORMS[t_norm], firing)
        return firing
    firing[:] = 1
    for place, terms in enumerate(rules.T):
        so_far, degree = firing[terms >= 0], degrees[terms[terms >= 0]]
        joined = np.asarray(t_norm(so_far, degree)) if place else degree
        if joined.shape != degree.shape or not ((joined >= 0) & (joined <= 1 + 1e-6)).all():
            name = function_name(t_norm)
            raise ValueError(f"The t-norm {name} must give a degree from 0 to 1 for each pair.")
        firing[terms >= 0] = joined
    return firing


def padded(rules: Sequence[Sequence[int]]) -> np.ndarray:
    """Return rules of any length as the rows of one array, filled up with -1."""
    width = max(map(len, rules), default=0) or 1
    rows = [(*rule, *(-1,) * (width - len(rule))) for rule in rules]
    return np.array(rows, np.int64).reshape(-1, width)
