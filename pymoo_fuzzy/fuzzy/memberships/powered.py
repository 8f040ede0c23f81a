"""A matching degree raised to a power, as IVTURS's restricted equivalence with [1, 1] gives it."""

from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy.fuzzy.memberships.tabulated import Tabulated

# A small exponent would make a real degree of a rounding error at a label's foot.
_ROUNDING_ERROR = 1e-12


@dataclass(frozen=True)
class Powered(Tabulated):
    """An `exponent` above 1 narrows the label, and one below 1 broadens it."""

    exponent: float

    def degrees(self, values: np.ndarray) -> np.ndarray:
        degrees = super().degrees(values)
        return np.where(degrees > _ROUNDING_ERROR, degrees, 0) ** self.exponent
