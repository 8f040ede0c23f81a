"""NSGA-II on plain arrays: the default algorithm."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.variable import get

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy.operators import default_operators


class ArrayNSGA2(NSGA2):
    """NSGA-II without pymoo's work for each individual, for problems without constraints.

    It keeps `X` and `F` as arrays, best first, and builds `pop` and `opt` only when asked.
    Solutions with equal objectives survive last, which takes the place of duplicate elimination.

    Parameters
    ----------
    pop_size : int
    sampling, crossover, mutation, repair : pymoo operators, optional
        By default, ours for the problem.
    **kwargs
        What any pymoo `Algorithm` takes, such as `termination`, `callback` and `seed`.
    """

    archive: Any
    is_initialized: bool
    termination: Any

    def __init__(
        self,
        pop_size: int = 64,
        sampling: Any = None,
        crossover: Any = None,
        mutation: Any = None,
        repair: Any = None,
        **kwargs: Any,
    ) -> None:
        check_integer("pop_size", pop_size, 2)
        if ignored := kwargs.keys() & {"selection", "survival", "mating", "eliminate_duplicates"}:
            raise TypeError(f"ArrayNSGA2 has a fixed {ignored.pop()}; use pymoo's NSGA2 to set it.")
        self.X = self.F = self._rank = self._crowding = np.empty(0)
        self._built: dict[str, Population | None] = {}
        fixed = {"selection": None, "survival": None, "eliminate_duplicates": False}
        super().__init__(pop_size, None, crossover=None, mutation=None, **fixed, **kwargs)
        self.operators = [sampling, crossover, mutation, repair]
        self.termination = kwargs.get("termination")

    @property
    def front(self) -> tuple[np.ndarray, np.ndarray]:
        """`X` and `F` of the solutions that none dominates."""
        size = self._rank.searchsorted(1)
        return self.X[:size], self.F[:size]

    @property
    def pop(self) -> Population | None:
        return self._population("pop", len(self.X))

    @pop.setter
    def pop(self, population: Population | None) -> None:
        if population is not None and len(population):
            self._survive(*population.get("X", "F"))

    @property
    def opt(self) -> Population | None:
        return self._population("opt", len(self.front[0]))

    @opt.setter
    def opt(self, population: Population | None) -> None:
        self._built["opt"] = population

    def next(self) -> None:
        X = self._offspring()
        self.evaluator.n_eval += len(X)
        self._accept(X, self.problem.evaluate(X))

    def infill(self) -> Population:
        return Population.new(X=self._offspring())

    def advance(self, infills: Any = None, **kwargs: Any) -> Any:
        self._accept(*infills.get("X", "F"))
        return self.opt if self.has_next() else self.result()

    def _setup(self, problem: Problem, **kwargs: Any) -> None:
        if problem.has_constraints():
            raise ValueError("ArrayNSGA2 takes no constraints; use pymoo's NSGA2.")
        pairs = zip(self.operators, default_operators(problem).values(), strict=True)
        self.operators = [ours if own is None else own for own, ours in pairs]
        for operator, kind in zip(self.operators[1:3], (Crossover, Mutation), strict=True):
            if type(operator).do is not kind.do:
                raise ValueError(
                    f"{type(operator).__name__} works on individuals; use pymoo's NSGA2."
                )

    def _offspring(self) -> np.ndarray:
        sampling, crossover, mutation, repair = self.operators
        rng, size = self.random_state, self.n_offsprings
        if not self.is_initialized:
            self._initialize()
            given = sampling.get("X") if isinstance(sampling, Population) else sampling
            X = given if isinstance(given, np.ndarray) else self._apply(sampling, self.pop_size)
            return self._apply(repair, np.atleast_2d(X))
        # The population is sorted, so the lower of two indices wins a binary tournament.
        shape = crossover.n_parents, -(-size // crossover.n_offsprings)
        draws = (rng.random((2, *shape)) * len(self.X)).astype(np.int64)
        parents = self.X[np.minimum(draws[0], draws[1])]
        X = self._apply(crossover, parents)
        skipped = rng.random(shape[1]) >= get(crossover.prob)
        X[: len(parents), skipped] = parents[: len(X), skipped]
        X = X.reshape(-1, X.shape[-1])[:size]
        mutants = self._apply(mutation, X.copy())
        if (rate := get(mutation.prob)) < 1:
            mutants = np.where(rng.random((size, 1)) < rate, mutants, X)
        return self._apply(repair, mutants)

    def _apply(self, operator: Any, given: Any) -> np.ndarray:
        X = operator._do(self.problem, given, random_state=self.random_state, algorithm=self)
        if operator.repair is not None:
            X = self._apply(operator.repair, X.reshape(-1, X.shape[-1])).reshape(X.shape)
        return np.asarray(X if operator.vtype is None else X.astype(operator.vtype), float)

    def _accept(self, X: np.ndarray, F: np.ndarray) -> None:
        if self.archive is not None:
            self.archive = self.archive.add(Population.new(X=X, F=F))
        if self.is_initialized:
            X, F = np.concatenate([self.X, X]), np.concatenate([self.F, F])
        self._survive(X, F)
        self.is_initialized = True
        self._post_advance()
        if self.termination.has_terminated():
            self.finalize()

    def _survive(self, X: np.ndarray, F: np.ndarray) -> None:
        rank, crowding = rank_and_crowding(F)
        order = np.lexsort((-crowding, rank))[: self.pop_size]
        self.X, self.F, self._rank, self._crowding = (
            X[order],
            F[order],
            rank[order],
            crowding[order],
        )
        self._built = {}

    def _set_optimum(self, **kwargs: Any) -> None:
        """`opt` is derived when it is asked for."""

    def _population(self, name: str, size: int) -> Population | None:
        if self._built.get(name) is None and size:
            arrays = {"X": self.X, "F": self.F, "rank": self._rank, "crowding": self._crowding}
            self._built[name] = Population.new(**{k: array[:size] for k, array in arrays.items()})
        return self._built.get(name)


def rank_and_crowding(F: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each solution's front and crowding distance. Repeats go behind all fronts."""
    columns = np.array(F.T, float, order="C")
    rank, crowding = np.zeros(len(F), np.int64), np.zeros(len(F))
    _sort(columns, np.lexsort(columns[::-1]), columns.argsort(kind="stable"), rank, crowding)
    return rank, crowding


@kernel()
def _sort(
    F: np.ndarray, order: np.ndarray, orders: np.ndarray, rank: np.ndarray, crowding: np.ndarray
) -> None:
    n_objectives, n = F.shape
    # In lexicographic order, only an earlier solution can dominate a later one.
    for place in range(n):
        i, repeat, front = order[place], place > 0, 0
        for m in range(n_objectives):
            repeat &= F[m, i] == F[m, order[place - 1]]
        for earlier in range(0 if repeat else place):
            j = order[earlier]
            dominates = rank[j] < n
            for m in range(1, n_objectives):
                dominates &= F[m, j] <= F[m, i]
            front = max(front, (rank[j] + 1) * dominates)
        rank[i] = n if repeat else front

    first, last = np.empty(n + 1, np.int64), np.empty(n + 1, np.int64)
    before = np.empty(n, np.int64)
    for m in range(n_objectives):
        for front in range(n + 1):
            last[front] = -1
        for i in orders[m]:
            before[i], last[rank[i]] = last[rank[i]], i
            if before[i] < 0:
                first[rank[i]] = i
        for i in range(n):
            low, high, j = first[rank[i]], last[rank[i]], before[i]
            if j >= 0 and F[m, high] > F[m, low]:
                gap = (F[m, i] - F[m, j]) / (F[m, high] - F[m, low])
                crowding[i] += gap
                crowding[j] += gap
            if j < 0 or i == high:
                crowding[i] = np.inf
