"""The one loss of all rules that add up as log-odds, and its constants.

    loss = deviance + RIDGE × Σ weight² + the cost of each condition

Of several models, the one with the least loss + a price for each condition is chosen. Costs and
price grow with √m, where m is the number of rows outside the largest class.
"""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

#: Keeps the weight of a rule on a few pure rows finite, and its gain modest.
RIDGE = 0.4
# The largest class is weighed down to this many times √m rows for each row of the smallest, so that
# a handful of rare rows still count. Any further, and the highest risks would be neglected.
_RATIO_PER_ROOT = 4.0
# The share of its full cost that a condition bears: all from √m = 15 on, and never less than this.
# On few rows, a weak rule helps more often than it harms.
_FULL_COST_ROOT, _MIN_COST_SHARE = 15, 0.3
# A condition's price is √m × the first less the second, and at least the third. With many rows, a
# gain can be real and still not worth reading.
_PRICE = 0.24, 0.7, 0.2


@dataclass(frozen=True, eq=False)
class Likelihood:
    """How much each class counts in the deviance, and what a condition must gain.

    Parameters
    ----------
    class_sizes, effective_sizes : ndarray of shape (n_classes,)
        Each class's total weight, and the number of unweighted rows that it is worth.
    class_factors : ndarray of shape (n_classes,)
        The user's class weights. They move the baseline, and leave the rules alone.
    """

    class_sizes: np.ndarray
    effective_sizes: np.ndarray
    class_factors: np.ndarray

    @cached_property
    def root(self) -> float:
        """√m."""
        return sqrt(self.effective_sizes.sum() - self.effective_sizes.max())

    @cached_property
    def factors(self) -> np.ndarray:
        """The weight in the deviance of one row of each class."""
        present = self.class_sizes > 0
        sizes, effective = self.class_sizes[present], self.effective_sizes[present]
        totals = np.minimum(sizes, max(_RATIO_PER_ROOT * self.root, 1) * sizes.min())
        totals *= effective[sizes.argmin()] / totals.min()
        # Weights are no evidence, so a gradient must not vary more than the curvature says.
        rates = totals / totals.sum()
        variance = totals**2 / effective @ (1 - 2 * rates + rates @ rates)
        factors = np.ones(len(present))
        factors[present] = totals / sizes * min(totals @ (1 - rates) / (variance + 1e-300), 1)
        return factors

    @cached_property
    def shifts(self) -> np.ndarray:
        """What turns fitted intercepts into the baseline under the user's class weights."""
        return np.log(self.class_factors / self.factors)

    @property
    def cost_share(self) -> float:
        """The share of its full cost that a condition bears."""
        return min(max(self.root / _FULL_COST_ROOT, _MIN_COST_SHARE), 1)

    @property
    def price(self) -> float:
        """The fall in loss that makes one more condition worth reading."""
        slope, discount, least = _PRICE
        return max(slope * self.root - discount, least)
