"""Scale the objectives for the algorithms that compare one objective with another.

Only their decomposition or survival sees the scaled values. Callbacks and results do not.
"""

from typing import Any

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.population import Population
from pymoo.core.problem import Problem

from pymoo_fuzzy.driver.workarounds import class_names


def scale_objectives(algorithm: Algorithm) -> None:
    """Make an algorithm that has been set up measure each objective by its first range."""
    kinds = class_names(algorithm)
    if "MOEAD" in kinds:
        algorithm.decomposition.do = _ScaledDecomposition(algorithm)
    if kinds & {"RVEA", "CTAEA"}:
        algorithm.survival.do = _ScaledSurvival(algorithm.survival)


class _ScaledDecomposition:
    def __init__(self, algorithm: Algorithm) -> None:
        self.algorithm, self.do = algorithm, algorithm.decomposition.do
        self.ranges: np.ndarray | None = None

    def __call__(self, F: np.ndarray, *args: Any, **kwargs: Any) -> np.ndarray:
        if self.ranges is None:
            self.ranges = _ranges(self.algorithm.pop.get("F"))
        for name in ("ideal_point", "utopian_point", "nadir_point"):
            if kwargs.get(name) is not None:
                kwargs[name] = kwargs[name] / self.ranges
        return self.do(F / self.ranges, *args, **kwargs)


class _ScaledSurvival:
    def __init__(self, survival: Any) -> None:
        self.do = survival.do
        self.ranges: np.ndarray | None = None

    def __call__(self, problem: Problem, pop: Population, *args: Any, **kwargs: Any) -> Any:
        # C-TAEA also passes its second population.
        everyone = np.concatenate([pop, *(arg for arg in args if isinstance(arg, Population))])
        F = np.array([individual.F for individual in everyone])
        if self.ranges is None:
            self.ranges = _ranges(F)
        for individual, scaled in zip(everyone, F / self.ranges, strict=True):
            individual.F = scaled
        survivors = self.do(problem, pop, *args, **kwargs)
        for individual, own in zip(everyone, F, strict=True):
            individual.F = own
        return survivors


def _ranges(F: np.ndarray) -> np.ndarray:
    """Return each objective's range, or its size if it does not vary."""
    ranges, sizes = np.ptp(F, axis=0), np.abs(F[0])
    return np.select([ranges > 0, sizes > 0], [ranges, sizes], 1.0)
