"""Memberships: the shapes of conditions. Each answers for its degrees, words, JSON and formula."""

from typing import Any

from pymoo_fuzzy.fuzzy.memberships.base import Function, Membership
from pymoo_fuzzy.fuzzy.memberships.crisp import Categories, Missing
from pymoo_fuzzy.fuzzy.memberships.gaussian import Gaussian
from pymoo_fuzzy.fuzzy.memberships.trapezoid import Trapezoidal, checked_trapezoid

#: The shapes that `Labels(shape=...)` and model files know by name.
SHAPES: dict[str, type[Membership]] = {
    "trapezoid": Trapezoidal,
    "gaussian": Gaussian,
}


def as_membership(shape: Any, feature: str) -> Membership:
    """Return the checked shape that a membership, a function or four corners stand for."""
    if isinstance(shape, Membership) and type(shape) is not Trapezoidal:
        return shape
    return (
        Function(shape)
        if callable(shape)
        else checked_trapezoid(getattr(shape, "corners", shape), feature)
    )


__all__ = ["SHAPES", "Categories", "Gaussian", "Membership", "Missing", "Trapezoidal"]
