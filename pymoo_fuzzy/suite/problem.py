"""A problem of the suite, as pymoo sees it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from pymoo.core.problem import Problem

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.suite.catalogue import PROBLEMS, definition_of

FRONTS = Path(__file__).with_name("fronts")
SCALES = FRONTS / "scales.json"


class SuiteProblem(Problem):
    """A named problem whose objectives are scaled, so that the ideal is 0 and the nadir 1.

    Any real vector is a solution: genes are clipped to their bounds, and rounded if discrete.

    Triangles span a feature's 5th to 95th percentile. A rule is for the class on which its mean
    firing is highest, and weighs (best − second) / (best + second) of those means. A row without a
    vote gets the first class. In the Brier score, each class starts with a vote of 0.05, and all
    classes count alike. Features cost 1, 2, 3, 4, 5, 1, 2 and so on. The parity gap splits the
    range of ages in half.

    Attributes
    ----------
    is_exact : bool
        Whether `pareto_front()` comes from enumeration, or is the best known.
    raw_ideal, raw_nadir : ndarray of shape (n_obj,)
        The unscaled objectives that 0 and 1 stand for.
    held_out_nadir : ndarray of shape (n_obj,)
        The worst held-out objectives of the reference front, and at least 1.
    """

    def __init__(self, name: str) -> None:
        check_option("name", name, PROBLEMS)
        # The rows stay with the definition, so that a copy or a pickle holds little but the name.
        self._name = name
        genes, objectives, constraints, self.is_exact = definition_of(name)
        # What the operators ask for.
        self.n_bits, self.max_rules = genes.n_rules, genes.max_rules
        self.start: list[list[int]] = []
        # A new problem has no scale until its front is built.
        unscaled = {"ideal": 0, "nadir": 1, "held_out_nadir": 1}
        scale = json.loads(SCALES.read_bytes()).get(name, unscaled)
        self.raw_ideal, self.raw_nadir = np.array(scale["ideal"]), np.array(scale["nadir"])
        self.held_out_nadir = self._scaled(np.array(scale["held_out_nadir"])).clip(1)
        super().__init__(
            n_var=len(genes.xl),
            n_obj=len(objectives),
            n_ieq_constr=len(constraints),
            xl=genes.xl,
            xu=genes.xu,
            vtype=genes.vtype,
        )

    def name(self) -> str:
        """Return the name in `PROBLEMS`."""
        return self._name

    def operators(self) -> dict[str, Any]:
        """Return a new sampling, crossover and mutation, none of which looks at the rows."""
        return definition_of(self._name).genes.operators()

    def ideal_point(self, *args: Any, **kwargs: Any) -> np.ndarray:
        """Return 0 for each objective."""
        return np.zeros(self.n_obj)

    def nadir_point(self, *args: Any, **kwargs: Any) -> np.ndarray:
        """Return 1 for each objective."""
        return np.ones(self.n_obj)

    def pareto_front(self, *args: Any, **kwargs: Any) -> np.ndarray:
        """Return the scaled objectives of the reference front."""
        return self._scaled(self._stored("F"))

    def pareto_set(self, *args: Any, **kwargs: Any) -> np.ndarray:
        """Return a solution for each row of `pareto_front()`."""
        return self._stored("X").astype(self.vtype)

    def held_out(self, X: np.ndarray) -> np.ndarray:
        """Return solutions × scaled objectives on rows that no evaluation sees."""
        definition = definition_of(self._name)
        F, _ = definition.measure(self._bounded(X), definition.genes.table.held_out)
        return self._scaled(F)

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        definition = definition_of(self._name)
        F, G = definition.measure(self._bounded(X), definition.genes.table.training)
        out["F"] = self._scaled(F)
        if self.n_ieq_constr:
            out["G"] = G

    def _bounded(self, X: np.ndarray) -> np.ndarray:
        X = np.atleast_2d(np.asarray(X, float))
        if X.ndim != 2 or X.shape[1] != self.n_var:
            raise ValueError(f"A solution has {self.n_var} genes; got the shape {X.shape}.")
        if np.isnan(X).any():
            raise ValueError("A gene is NaN.")
        return X.clip(self.xl, self.xu)

    def _scaled(self, F: np.ndarray) -> np.ndarray:
        return (F - self.raw_ideal) / (self.raw_nadir - self.raw_ideal)

    def _stored(self, key: str) -> np.ndarray:
        with np.load(FRONTS / f"{self._name}.npz") as stored:
            return stored[key]


def get_problem(name: str) -> SuiteProblem:
    """Return the problem of one of the names in `PROBLEMS`."""
    return SuiteProblem(name)
