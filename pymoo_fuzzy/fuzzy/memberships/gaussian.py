"""Gaussian labels."""

from dataclasses import dataclass, replace
from math import inf, log, sqrt
from typing import Any, Self

import numpy as np

from pymoo_fuzzy._utils.text import number_text
from pymoo_fuzzy.fuzzy.memberships.base import Membership

# With this many spreads between two peaks, neighbours cross at a degree of one half.
_SPREADS_BETWEEN_PEAKS = 2 * sqrt(2 * log(2))
# The degree is 0 beyond so many spreads, where it is 1.5e-8, so that no product underflows.
_REACH = 6.0


@dataclass(frozen=True)
class Gaussian(Membership):
    """exp(-z² / 2), where z is the distance from `peak` in spreads. An infinite one stays at 1."""

    peak: float
    spread_below: float = inf
    spread_above: float = inf

    def __post_init__(self) -> None:
        if not (abs(self.peak) < inf and self.spread_below > 0 and self.spread_above > 0):
            raise ValueError(f"A Gaussian needs a finite peak and spreads above 0; got {self}.")

    @property
    def direction(self) -> int:
        return int(self.spread_above == inf) - int(self.spread_below == inf)

    def degrees(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            below, above = self.peak - values, values - self.peak
            z = np.maximum(below / self.spread_below, above / self.spread_above).clip(max=_REACH)
        return np.exp(-0.5 * z * z) * (z < _REACH)

    @classmethod
    def between(cls, left: float, peak: float, right: float) -> Self:
        return cls(peak, *(gap / _SPREADS_BETWEEN_PEAKS for gap in (peak - left, right - peak)))

    def opened(self, side: int) -> Self:
        return replace(self, **{"spread_above" if side > 0 else "spread_below": inf})

    def shifted(self, move: float) -> Self:
        return replace(self, peak=self.peak + move)

    def meaning(self) -> str:
        below, above = (
            "stays full" if spread == inf else f"has a spread of {number_text(spread, 5)}"
            for spread in (self.spread_below, self.spread_above)
        )
        return f"a Gaussian at {number_text(self.peak, 7)}, which {below} below and {above} above"

    def formula(self, value: Any, language: Any) -> Any:
        call, branches = language.call, []
        for test, spread in (("<", -self.spread_below), (">", self.spread_above)):
            if abs(spread) < inf:
                z = call("/", call("-", value, self.peak), spread)
                branches += [
                    (call(f"{test}=", value, self.peak + _REACH * spread), 0.0),
                    # Closer to the peak the degree rounds to 1, and squaring could underflow.
                    (
                        call(test, value, self.peak + 1e-9 * spread),
                        call("EXP", call("*", z, z, -0.5)),
                    ),
                ]
        return language.Case(branches, 1.0)
