"""Crossover, mutation and repair. They handle rules' genes and real genes alike."""

from typing import Any

import numpy as np
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.problem import Problem
from pymoo.core.repair import Repair

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.operators import _kernels as kernels
from pymoo_fuzzy.operators.sampling import draw_terms
from pymoo_fuzzy.problems import RuleGenerationProblem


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
        check_number("eta", eta, 0, 1000)
        super().__init__(n_parents=2, n_offsprings=2, prob=prob)
        self.eta = float(eta)

    def _do(self, problem: Problem, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        children = _own_copy(X, problem, (2, X.shape[1]))
        if isinstance(problem, RuleGenerationProblem):
            n_ordered = problem.chromosome.n_ordered
        else:
            n_ordered = np.full(problem.n_var, kernels.REAL)
        luck = random_state.random(children.shape)
        kernels.cross(children, _bounds(problem), n_ordered, self.eta, luck)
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
        check_number("eta", eta, 0, 1000)
        super().__init__(prob=prob)
        self.eta = float(eta)

    def _do(self, problem: Problem, X: np.ndarray, *, random_state: Any, **_: Any) -> np.ndarray:
        X = _own_copy(X, problem, (len(X),))
        if isinstance(problem, RuleGenerationProblem):
            code, luck = problem.chromosome, random_state.random((4, len(X)))
            new = draw_terms(problem, np.rint(X[:, -1]), luck[3])
            additions = code.genes[new], code.values[new]
            kernels.mutate_rules(X, code.upper, code.n_ordered, *additions, self.eta, luck)
        else:
            rate, luck = 1 / problem.n_var, random_state.random(X.shape)
            kernels.mutate_reals(X, _bounds(problem), rate, self.eta, luck)
        return X


class LengthRepair(Repair):
    """Drop conditions at random from rules that are longer than the problem allows."""

    def _do(
        self, problem: RuleGenerationProblem, X: np.ndarray, random_state: Any = None, **_: Any
    ) -> np.ndarray:
        X, cap = _own_copy(X, problem, (len(X),)), problem.chromosome.max_conditions
        # pymoo passes no generator to a repair that is attached to another operator.
        rng = random_state or np.random.default_rng(0)
        kernels.trim(X, cap, rng.random((len(X), cap)))
        return X


def _own_copy(X: np.ndarray, problem: Problem, leading: tuple[int, ...]) -> np.ndarray:
    if X.shape != (*leading, problem.n_var):
        raise ValueError(f"A solution has {problem.n_var} genes; got the shape {X.shape}.")
    return np.array(X, float, order="C")


def _bounds(problem: Problem) -> np.ndarray:
    return np.array([problem.xl, problem.xu], float).reshape(2, problem.n_var)
