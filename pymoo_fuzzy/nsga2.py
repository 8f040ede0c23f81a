"""NSGA-II on plain arrays: the default algorithm."""

import copy
from typing import Any, Self

import numpy as np
from pymoo.algorithms.base.genetic import GeneticAlgorithm
from pymoo.algorithms.moo.nsga2 import NSGA2, binary_tournament
from pymoo.core.crossover import Crossover
from pymoo.core.duplicate import NoDuplicateElimination
from pymoo.core.evaluator import Evaluator
from pymoo.core.mating import Mating
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair, Repair
from pymoo.core.sampling import Sampling
from pymoo.core.variable import get
from pymoo.operators.selection.tournament import TournamentSelection
from pymoo.util.display.multi import MultiObjectiveOutput

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy.operators import default_operators

# How far pymoo lets an equality constraint be from 0.
_EQUALITY_TOLERANCE = 1e-4


class ArrayNSGA2(NSGA2):
    """NSGA-II without pymoo's work for each individual.

    It keeps its population in `arrays`, best first, and builds `pop` and `opt` only when asked.
    Solutions with equal objectives survive last, which takes the place of duplicate elimination.
    Parts that need individuals, such as an `evaluator`, an `archive` or a `mating`, get them, at
    pymoo's usual cost.

    Parameters
    ----------
    pop_size : int
    sampling, crossover, mutation, repair : pymoo operators, optional
        By default, `default_operators(problem)`.
    **kwargs
        What pymoo's `NSGA2` takes, except `survival`.

    Attributes
    ----------
    arrays : dict of ndarray
        `X`, `F`, the problem's other outputs and, with constraints, the violation `CV`.
    """

    is_initialized: bool
    mating: Any
    output: Any
    repair: Any
    eliminate_duplicates: Any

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
        if "survival" in kwargs:
            raise TypeError("ArrayNSGA2 has a fixed survival; use pymoo's NSGA2 to set it.")
        self.arrays: dict[str, np.ndarray] = {}
        self._rank = self._crowding = np.empty(0)
        self._individuals: Population | None = None
        self._has_repair = repair is not None
        kwargs.setdefault("eliminate_duplicates", False)
        # Not NSGA2's constructor, which would overwrite the termination.
        GeneticAlgorithm.__init__(
            self,
            pop_size,
            sampling=sampling,
            crossover=crossover,
            mutation=mutation,
            repair=repair,
            **kwargs,
        )
        self.tournament_type = "comp_by_rank_and_crowding"

    @property
    def X(self) -> np.ndarray:
        """The population's genes, best first."""
        return self.arrays["X"]

    @property
    def F(self) -> np.ndarray:
        """The population's objectives, best first."""
        return self.arrays["F"]

    @property
    def front(self) -> tuple[np.ndarray, np.ndarray]:
        """`X` and `F` of the feasible solutions that none dominates, or of the least infeasible."""
        size = self._rank.searchsorted(1)
        return self.X[:size], self.F[:size]

    @property
    def pop(self) -> Population | None:
        if self._individuals is None and self.arrays:
            self._individuals = Population.new(**self.arrays)
            self._individuals.set(rank=self._rank, crowding=self._crowding)
            for individual in self._individuals:
                individual.evaluated.update(self.arrays, self.evaluator.evaluate_values_of)
        return self._individuals

    @pop.setter
    def pop(self, population: Population | None) -> None:
        if population is not None and len(population):
            order = self._survive({name: population.get(name) for name in ("X", "F", "G", "CV")})
            self._individuals = population[order].set(rank=self._rank, crowding=self._crowding)
            self._evaluates_arrays = False

    @property
    def opt(self) -> Population | None:
        return None if self.pop is None else self.pop[: self._rank.searchsorted(1)]

    @opt.setter
    def opt(self, population: Population | None) -> None:
        """`opt` is derived from `pop`."""

    def setup(self, problem: Problem, verbose: bool = False, **kwargs: Any) -> Self:
        # Made only when it is printed, since pymoo copies it at some cost.
        if verbose and self.output is None:
            self.output = MultiObjectiveOutput()
        return super().setup(problem, verbose=verbose, **kwargs)

    def next(self) -> None:
        if not self._evaluates_arrays:
            super().next()
            return
        if not self.is_initialized:
            self._initialize()
        X = self._mate() if self.is_initialized else self._sample()
        arrays = self._evaluate(X)
        if self.is_initialized:
            arrays = {name: np.concatenate([self.arrays[name], arrays[name]]) for name in arrays}
        self._survive(arrays)
        self.is_initialized = True
        self._post_advance()
        if self.termination.has_terminated():
            self.finalize()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Share the problem, so that `save_history` does not copy its data each generation."""
        memo[id(self.problem)] = self.problem
        twin = memo[id(self)] = copy.copy(self)
        twin.__dict__ = copy.deepcopy(self.__dict__, memo)
        return twin

    def _setup(self, problem: Problem, **kwargs: Any) -> None:
        self._complete_operators(default_operators(problem))
        start, mating = self.initialization, self.mating
        repairs_arrays = _works_on_arrays(self.repair, Repair)
        keeps_duplicates = isinstance(self.eliminate_duplicates, NoDuplicateElimination)
        plain = repairs_arrays and keeps_duplicates and not hasattr(problem, "vars")
        self._samples_arrays = plain and _works_on_arrays(start.sampling, Sampling)
        self._mates_arrays = (
            plain
            and type(mating) is Mating
            and mating.selection is None
            and _works_on_arrays(mating.crossover, Crossover)
            and _works_on_arrays(mating.mutation, Mutation)
        )
        self._evaluates_arrays = (
            self._samples_arrays
            and self._mates_arrays
            and self.archive is None
            and type(self.evaluator) is Evaluator
            and self.evaluator.callback is None
            and self.evaluator.evaluate_values_of == ["F", "G", "H"]
        )
        if not self._mates_arrays and getattr(mating, "selection", False) is None:
            mating.selection = TournamentSelection(func_comp=binary_tournament)

    def _complete_operators(self, defaults: dict[str, Any]) -> None:
        start = self.initialization
        if start.sampling is None:
            start.sampling = defaults["sampling"]
        if "mating" in defaults and getattr(self.mating, "crossover", False) is None:
            self.mating = defaults["mating"]
        for name in ("crossover", "mutation"):
            if getattr(self.mating, name, False) is None:
                setattr(self.mating, name, defaults[name])
        if not self._has_repair:
            self.repair = start.repair = defaults["repair"]
        if type(self.mating.repair) is NoRepair:
            self.mating.repair = self.repair

    def _initialize_infill(self) -> Population:
        if self._samples_arrays:
            return Population.new(X=self._sample())
        return super()._initialize_infill()

    def _infill(self) -> Population | None:
        return Population.new(X=self._mate()) if self._mates_arrays else super()._infill()

    def _advance(self, infills: Population | None = None, **kwargs: Any) -> None:
        self.pop = Population.merge(self.pop, infills)

    def _set_optimum(self, **kwargs: Any) -> None:
        """`opt` is derived when it is asked for."""

    def _sample(self) -> np.ndarray:
        X = self._apply(self.initialization.sampling, self.pop_size)
        return self._apply(self.initialization.repair, X)

    def _mate(self) -> np.ndarray:
        crossover, mutation = self.mating.crossover, self.mating.mutation
        rng, size = self.random_state, self.n_offsprings
        n_matings = -(-size // crossover.n_offsprings)
        # The population is sorted, so the lower of two indices wins a binary tournament.
        rand = rng.random((2, crossover.n_parents, n_matings))
        parents = self.X.take((np.minimum(rand[0], rand[1]) * len(self.X)).astype(np.intp), axis=0)
        X = self._apply(crossover, parents)
        skipped = rng.random((n_matings, 1)) >= get(crossover.prob)
        np.copyto(X[: len(parents)], parents[: len(X)], casting="unsafe", where=skipped)
        X = X.reshape(-1, X.shape[-1])[:size]
        if (prob := get(mutation.prob)) < 1:
            X = np.where(rng.random((size, 1)) < prob, self._apply(mutation, X.copy()), X)
        else:
            X = self._apply(mutation, X)
        return self._apply(self.mating.repair, X)

    def _apply(self, operator: Any, given: Any) -> np.ndarray:
        """Do on arrays what pymoo's `Operator.__call__` does on individuals."""
        if operator.vtype is not None and isinstance(given, np.ndarray):
            given = given.astype(operator.vtype)
        X = operator._do(self.problem, given, random_state=self.random_state, algorithm=self)
        X = np.asarray(X, operator.vtype)
        if operator.repair is not None:
            X = self._apply(operator.repair, X.reshape(-1, X.shape[-1])).reshape(X.shape)
        return X

    def _evaluate(self, X: np.ndarray) -> dict[str, np.ndarray]:
        arrays = {"X": X, **self.problem.evaluate(X, return_as_dictionary=True, algorithm=self)}
        self.evaluator.n_eval += len(X)
        if self.problem.has_constraints():
            excess = [arrays["G"]] if "G" in arrays else []
            excess += [np.abs(arrays["H"]) - _EQUALITY_TOLERANCE] if "H" in arrays else []
            arrays["CV"] = np.maximum(np.hstack(excess), 0).sum(axis=1, keepdims=True)
        return arrays

    def _survive(self, arrays: dict[str, np.ndarray]) -> np.ndarray:
        order, rank, crowding = best_first(arrays["F"], arrays.get("CV"))
        size = self.pop_size
        order, self._rank, self._crowding = order[:size], rank[:size], crowding[:size]
        self.arrays = {name: array.take(order, axis=0) for name, array in arrays.items()}
        self._individuals = None
        return order


def _works_on_arrays(operator: Any, kind: type[Any]) -> bool:
    """Whether an operator leaves `do` to pymoo, so that all of its own work is in `_do`."""
    return getattr(type(operator), "do", None) is kind.do


def best_first(
    F: np.ndarray, CV: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return NSGA-II's order of survival, and the ranks and crowding distances in that order.

    Infeasible solutions follow the feasible ones by their violation `CV`, each with a rank of its
    own. Repeats come last.
    """
    if CV is None or not CV.any():
        rank, crowding = rank_and_crowding(F)
        order = np.lexsort((-crowding, rank))
        return order, rank[order], crowding[order]
    violation = CV[:, 0]
    rank, crowding = np.zeros(len(F), np.int64), np.zeros(len(F))
    is_repeat, is_feasible = np.zeros(len(F), bool), violation <= 0
    for group, scores in ((is_feasible, F), (~is_feasible, np.hstack([CV, F]))):
        rank[group], crowding[group] = rank_and_crowding(scores[group])
        is_repeat[group] = rank[group] == group.sum()
    order = np.lexsort((-crowding, rank, violation, is_repeat))
    on_a_front = (is_feasible & ~is_repeat)[order]
    return order, np.where(on_a_front, rank[order], np.arange(len(F))), crowding[order]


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
