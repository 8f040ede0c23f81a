"""Crossover, mutation and repair. They handle rules' genes and real genes alike."""

from typing import Any

import numpy as np
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.core.repair import Repair
from pymoo.core.variable import Real, get

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.operators import _kernels as kernels


class FuzzySBX(Crossover):
    """Simulated binary crossover in which only ordered values blend.

    Labels of one feature and real genes blend. "Don't care", categories, "is missing" and the
    class have no order, so they swap.

    Parameters
    ----------
    eta : float
        The distribution index. The larger it is, the closer children stay to their parents.
    prob : float
        The share of matings that cross.
    """

    def __init__(self, eta: float = 5.0, prob: float = 0.9) -> None:
        super().__init__(n_parents=2, n_offsprings=2, prob=prob)
        self.eta = _as_parameter(eta)

    def _do(self, problem: Problem, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        children = _own_copy(X, problem, (2, X.shape[1]))
        genes = getattr(problem, "rule_genes", None)
        n_ordered = genes.n_ordered if genes else np.full(problem.n_var, kernels.REAL)
        rand = random_state.random(children.shape)
        kernels.cross(children, _bounds(problem), n_ordered, float(get(self.eta)), rand)
        return children


class FuzzyPM(Mutation):
    """Bounded polynomial mutation in which only ordered values take a polynomial step.

    A real gene mutates with probability 1 / genes. A rule gets one change, however many features
    there are: a condition is added, altered or dropped, or the class is drawn again.

    Parameters
    ----------
    eta : float
        The distribution index. The larger it is, the smaller the steps.
    prob : float
        The share of children that mutate.
    """

    def __init__(self, eta: float = 10.0, prob: float = 1.0) -> None:
        super().__init__(prob=prob)
        self.eta = _as_parameter(eta)

    def _do(self, problem: Problem, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        X = _own_copy(X, problem, (len(X),))
        eta = float(get(self.eta))
        if genes := getattr(problem, "rule_genes", None):
            rand = random_state.random((4, len(X)))
            new_genes, new_values = genes.propose(np.rint(X[:, -1]), rand[3])
            kernels.mutate_rules(X, problem.xu, genes.n_ordered, new_genes, new_values, eta, rand)
        else:
            rand = random_state.random(X.shape)
            kernels.mutate_reals(X, _bounds(problem), 1 / problem.n_var, eta, rand)
        return X


class LengthRepair(Repair):
    """Drop conditions at random from rules that are longer than the problem allows."""

    def _do(
        self, problem: Problem, X: np.ndarray, random_state: Any = None, **_: Any
    ) -> np.ndarray:
        genes = getattr(problem, "rule_genes", None)
        if genes is None:
            raise ValueError(f"LengthRepair is for rules; {problem.name()} has other genes.")
        X = _own_copy(X, problem, (len(X),))
        # pymoo passes no generator to a repair that is attached to another operator.
        rng = random_state or np.random.default_rng(0)
        kernels.trim(X, genes.max_conditions, rng.random((len(X), genes.max_conditions)))
        return X


def _as_parameter(eta: float) -> Real:
    """Return η in the form that pymoo's hyper-parameter tools find and vary."""
    check_number("eta", eta, 0, 1000)
    return Real(float(eta), bounds=(0.0, 30.0), strict=(0.0, 1000.0))


def _own_copy(X: np.ndarray, problem: Problem, leading: tuple[int, ...]) -> np.ndarray:
    if X.shape != (*leading, problem.n_var):
        raise ValueError(f"A solution has {problem.n_var} genes; got the shape {X.shape}.")
    return np.array(X, float, order="C")


def _bounds(problem: Problem) -> np.ndarray:
    return np.array([problem.xl, problem.xu], float).reshape(2, problem.n_var)
