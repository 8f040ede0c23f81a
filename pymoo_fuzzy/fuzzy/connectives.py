"""The fuzzy "and" (t-norms) and "or" (t-conorms) on arrays of degrees."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from pymoo_fuzzy._utils.checks import check_option

_Connective = Callable[[np.ndarray, np.ndarray], np.ndarray]

# Each formula stays monotone after rounding, so it keeps the bounds of an interval in order.
_T_NORMS: dict[str, _Connective] = {
    "minimum": np.minimum,
    "product": np.multiply,
    "lukasiewicz": lambda a, b: np.maximum(a + b - 1, 0),
}
_T_CONORMS: dict[str, _Connective] = {
    "maximum": np.maximum,
    "probabilistic_sum": lambda a, b: 1 - (1 - a) * (1 - b),
    "lukasiewicz": lambda a, b: np.minimum(a + b, 1),
}


def conjunction(a: ArrayLike, b: ArrayLike, t_norm: str = "minimum") -> np.ndarray:
    """Return the degree of "a and b".

    Parameters
    ----------
    a, b : array-like
        Degrees in [0, 1]. They broadcast.
    t_norm : {"minimum", "product", "lukasiewicz"}
        min(a, b), a·b or max(a + b − 1, 0).
    """
    return _apply(_T_NORMS, "t_norm", t_norm, a, b)


def disjunction(a: ArrayLike, b: ArrayLike, t_conorm: str = "maximum") -> np.ndarray:
    """Return the degree of "a or b".

    Parameters
    ----------
    a, b : array-like
        Degrees in [0, 1]. They broadcast.
    t_conorm : {"maximum", "probabilistic_sum", "lukasiewicz"}
        max(a, b), a + b − a·b or min(a + b, 1): the duals of the three t-norms.
    """
    return _apply(_T_CONORMS, "t_conorm", t_conorm, a, b)


def _apply(
    choices: dict[str, _Connective], parameter: str, name: str, a: ArrayLike, b: ArrayLike
) -> np.ndarray:
    check_option(parameter, name, choices)
    return choices[name](np.asarray(a, dtype=float), np.asarray(b, dtype=float))
