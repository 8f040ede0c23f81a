"""Conditions that either hold or do not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pymoo_fuzzy.fuzzy.memberships.base import Membership


@dataclass(frozen=True)
class Categories(Membership):
    """The value is one of some `codes`, out of `count` categories."""

    codes: tuple[int, ...]
    count: int

    @property
    def direction(self) -> int:
        steps = np.diff(self._holds)
        return int((steps >= 0).all()) - int((steps <= 0).all())

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return self._holds.take(values.astype(np.intp))

    def knots(self, peaks: Sequence[float]) -> list[float]:
        return []

    def meaning(self) -> str:
        return ""

    def formula(self, value: Any, language: Any) -> Any:
        return language.Case([(language.IsAmong(value, self.codes), 1.0)], 0.0)

    @cached_property
    def _holds(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=self.count).astype(float)


@dataclass(frozen=True)
class Missing(Categories):
    """No known value meets it. The degree table gives a gap 1, in place of the mean degree."""

    codes: tuple[int, ...] = ()
    count: int = 0

    def degrees(self, values: np.ndarray) -> np.ndarray:
        return np.zeros(len(values))

    def formula(self, value: Any, language: Any) -> Any:
        return 0.0
