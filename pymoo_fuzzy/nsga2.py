"""NSGA-II on plain arrays: the default algorithm."""

import copy
import math
from typing import Any, Self

import numpy as np
from pymoo.algorithms.base.genetic import GeneticAlgorithm
from pymoo.algorithms.moo.nsga2 import NSGA2, binary_tournament
from pymoo.core.crossover import Crossover
from pymoo.core.duplicate import NoDuplicateElimination
from pymoo.core.evaluator import Evaluator
from pymoo.core.individual import Individual
from pymoo.core.mating import Mating
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair, Repair
from pymoo.core.sampling import Sampling
from pymoo.operators.selection.tournament import TournamentSelection
from pymoo.util.display.multi import MultiObjectiveOutput
from pymoo.util.display.single import SingleObjectiveOutput

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.ranking import best_first
from pymoo_fuzzy.operators import default_operators
from pymoo_fuzzy.operators.arrays import apply, cross, mutate, works_on_arrays

# How far pymoo lets an equality constraint be from 0.
_EQUALITY_TOLERANCE = 1e-4


class ArrayNSGA2(NSGA2):
    """NSGA-II without pymoo's work for each individual.

    It keeps its population in `arrays`, best first, and builds `pop`, `opt` and `off` on demand.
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
        # pymoo has put in a NoRepair, but None stands for the problem's repair.
        self.repair = repair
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
        return self.arrays["X"][:size], self.arrays["F"][:size]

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

    @property
    def off(self) -> Population | None:
        return Population.new(**self._off) if isinstance(self._off, dict) else self._off

    @off.setter
    def off(self, offspring: Population | dict[str, np.ndarray] | None) -> None:
        self._off = offspring

    def setup(self, problem: Problem, verbose: bool = False, **kwargs: Any) -> Self:
        # Made only when it is printed, since pymoo copies it at some cost.
        if verbose and self.output is None:
            self.output = MultiObjectiveOutput() if problem.n_obj > 1 else SingleObjectiveOutput()
        return super().setup(problem, verbose=verbose, **kwargs)

    def next(self) -> None:
        if not self._evaluates_arrays:
            super().next()
            return
        if not self.is_initialized:
            self._initialize()
        X = self._mate() if self.is_initialized else self._sample()
        self.off = arrays = self._evaluate(X)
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
        repairs_arrays = works_on_arrays(self.repair, Repair)
        keeps_duplicates = isinstance(self.eliminate_duplicates, NoDuplicateElimination)
        plain = repairs_arrays and keeps_duplicates and not hasattr(problem, "vars")
        self._samples_arrays = plain and works_on_arrays(start.sampling, Sampling)
        self._mates_arrays = (
            plain
            and type(mating) is Mating
            and mating.selection is None
            and works_on_arrays(mating.crossover, Crossover)
            and works_on_arrays(mating.mutation, Mutation)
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
            defaults["mating"].selection = self.mating.selection
            self.mating = defaults["mating"]
        for name in ("crossover", "mutation"):
            if getattr(self.mating, name, False) is None:
                setattr(self.mating, name, defaults[name])
        if self.repair is None:
            self.repair = start.repair = defaults["repair"]
        if self.mating.repair is None or type(self.mating.repair) is NoRepair:
            self.mating.repair = self.repair

    def _initialize_infill(self) -> Population:
        if self._samples_arrays:
            return Population.new(X=self._sample())
        return super()._initialize_infill()

    def _infill(self) -> Population | None:
        if self._mates_arrays:
            return Population.new(X=self._mate())
        # NoCrossover hands on the parents themselves, which a mutation changes under old scores.
        parents, rng = copy.deepcopy(self.pop), self.random_state
        children = self.mating.do(
            self.problem, parents, self.n_offsprings, algorithm=self, random_state=rng
        )
        if not len(children):
            self.termination.terminate()
            return None
        return Population(
            [Individual(X=child.X) if child.evaluated else child for child in children]
        )

    def _advance(self, infills: Population | None = None, **kwargs: Any) -> None:
        self.pop = Population.merge(self.pop, infills)

    def _set_optimum(self, **kwargs: Any) -> None:
        """`opt` is derived when it is asked for."""

    def _sample(self) -> np.ndarray:
        start = self.initialization
        return apply(start.repair, self, apply(start.sampling, self, self.pop_size))

    def _mate(self) -> np.ndarray:
        mating, X = self.mating, self.arrays["X"]
        n_matings = math.ceil(self.n_offsprings / mating.crossover.n_offsprings)
        # The population is sorted, so the lower of two indices wins a binary tournament.
        rand = self.random_state.random((2, mating.crossover.n_parents, n_matings))
        winners = (np.minimum(rand[0], rand[1]) * len(X)).astype(np.intp)
        children = cross(mating.crossover, self, X.take(winners, axis=0))[: self.n_offsprings]
        return apply(mating.repair, self, mutate(mating.mutation, self, children))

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
