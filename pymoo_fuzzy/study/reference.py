"""A problem's fixed scale and Pareto front, by which any algorithm's front is scored."""

from typing import NamedTuple, Self

import moocore
import numpy as np
from pymoo.core.problem import Problem

from pymoo_fuzzy.study.fronts import REFERENCE


class Reference(NamedTuple):
    """The ideal point, the nadir point and any Pareto front, in the problem's own units."""

    ideal: np.ndarray
    nadir: np.ndarray
    front: np.ndarray | None

    @classmethod
    def of(cls, problem: Problem, name: str) -> Self:
        """Ask the problem, and raise a ValueError if its answers fix no scale."""
        if problem.n_obj < 2:
            raise ValueError(f"The problem {name!r} has one objective, but needs two or more.")
        try:
            front = problem.pareto_front()
            ideal, nadir = problem.ideal_point(), problem.nadir_point()
        except Exception as error:  # pymoo raises a bare Exception, and downloads some fronts.
            raise ValueError(
                f"The problem {name!r} could not give its Pareto front: {error}. "
                "Override its _calc_pareto_front() to return the front, or None."
            ) from error
        if ideal is None or nadir is None:
            raise ValueError(
                f"The problem {name!r} has no Pareto front to fix the scale of its hypervolume. "
                "Give it a _calc_pareto_front() method, or ideal_point() and nadir_point()."
            )
        ideal, nadir = np.asarray(ideal, float), np.asarray(nadir, float)
        has_shape = ideal.shape == nadir.shape == (problem.n_obj,)
        if not (has_shape and np.isfinite([ideal, nadir]).all() and (ideal < nadir).all()):
            raise ValueError(
                f"The problem {name!r} needs a finite ideal point below its nadir point in each "
                f"of its {problem.n_obj} objectives, but they are {ideal} and {nadir}."
            )
        return cls(ideal, nadir, None if front is None else np.asarray(front, float))

    def scale(self, F: np.ndarray) -> np.ndarray:
        """Move the ideal point to 0, and the nadir point to 1."""
        return (F - self.ideal) / (self.nadir - self.ideal)

    def hypervolume(self, F: np.ndarray) -> float:
        """Return the share of the box from the ideal to the reference point that F dominates."""
        if not len(F):
            return 0.0
        return moocore.hypervolume(self.scale(F) / REFERENCE, ref=np.ones(len(self.ideal)))

    def igd_plus(self, F: np.ndarray) -> float:
        """Return the mean distance by which F falls short of a point of the Pareto front."""
        if self.front is None:
            return np.nan
        return moocore.igd_plus(self.scale(F), ref=self.scale(self.front)) if len(F) else np.inf
