"""NSGA-II on plain arrays: the default algorithm."""

import copy
import math
from typing import Any, Self

import numpy as np
from pymoo.algorithms.base.genetic import GeneticAlgorithm
from pymoo.algorithms.moo.nsga2 import NSGA2, binary_tournament
from pymoo.core.algorithm import Algorithm
from pymoo.core.crossover import Crossover
from pymoo.core.duplicate import NoDuplicateElimination
from pymoo.core.evaluator import Evaluator
from pymoo.core.individual import Individual
from pymoo.core.initialization import Initialization
from pymoo.core.mating import Mating
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair, Repair
from pymoo.core.sampling import Sampling
from pymoo.core.survival import Survival
from pymoo.operators.selection.tournament import TournamentSelection
from pymoo.util.display.multi import MultiObjectiveOutput
from pymoo.util.display.single import SingleObjectiveOutput

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.ranking import best_first
from pymoo_fuzzy.operators.arrays import apply, cross, inherits, mutate, works_on_arrays
from pymoo_fuzzy.operators.defaults import DefaultOperator, default_operators, with_settings

# How far pymoo lets an equality constraint be from 0.
_EQUALITY_TOLERANCE = 1e-4
# The steps of a generation. Whoever overrides one expects to find individuals there.
_HOOKS = (
    *("infill", "_initialize_infill", "_infill"),
    *("advance", "_initialize_advance", "_advance", "_post_advance", "_set_optimum"),
)


class BestFirstSurvival(Survival):
    """Survival by feasibility, rank and crowding, in which repeated objectives come last."""

    def __init__(self) -> None:
        super().__init__(filter_infeasible=False)

    def _do(self, problem: Problem, pop: Population, *_: Any, **kwargs: Any) -> Population:
        F, CV, is_feasible = pop.get("F", "CV", "FEAS")
        order, rank, crowding = best_first(F, np.where(is_feasible, 0, CV))
        return pop[order].set(rank=rank, crowding=crowding)[: kwargs["n_survive"]]


class ArrayNSGA2(NSGA2):
    """NSGA-II without pymoo's work for each individual.

    It keeps its population in `arrays`, best first, and builds `pop`, `opt` and `off` on demand.
    Solutions with equal objectives survive last, which takes the place of duplicate elimination.
    Parts that need individuals, such as an overridden hook, an `evaluator` or a `survival`, get
    them, at pymoo's usual cost.

    Parameters
    ----------
    pop_size : int
    sampling, crossover, mutation, repair : pymoo operators, optional
        By default, `default_operators(problem)`.
    **kwargs
        What pymoo's `NSGA2` takes.
    """

    is_initialized: bool
    _pop: Population | None
    _opt: Population | None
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
        # The population, until someone assigns to `pop`. From then on the individuals are.
        self._arrays: dict[str, np.ndarray] = {}
        kwargs.setdefault("survival", BestFirstSurvival())
        kwargs.setdefault("advance_after_initial_infill", True)
        kwargs.setdefault("eliminate_duplicates", False)
        # Not NSGA2's constructor, which would overwrite the termination.
        GeneticAlgorithm.__init__(
            self,
            pop_size,
            sampling=sampling,
            crossover=crossover or DefaultOperator(),
            mutation=mutation or DefaultOperator(),
            repair=repair,
            **kwargs,
        )
        # pymoo has put in a NoRepair, but None stands for the problem's repair.
        self.repair = repair
        self.tournament_type = "comp_by_rank_and_crowding"

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        """The population's `X`, `F` and, with constraints, `G` and `CV`, best first."""
        if self._arrays or self._pop is None:
            return self._arrays
        rank, crowding = np.array(self._pop.get("rank", "crowding"), float)
        ordered = self._pop[np.lexsort((-crowding, rank))]
        return {name: ordered.get(name) for name in ("X", "F", "G", "CV")}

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
        front = front_arrays(self)
        return front["X"], front["F"]

    @property
    def pop(self) -> Population | None:
        if self._pop is None and self._arrays:
            self._pop = _individuals(self._arrays)
        return self._pop

    @pop.setter
    def pop(self, population: Population | None) -> None:
        self._pop, self._arrays = population, {}

    @property
    def opt(self) -> Population | None:
        if self._opt is None and self._arrays:
            self._opt = _individuals(front_arrays(self))
        return self._opt

    @opt.setter
    def opt(self, population: Population | None) -> None:
        self._opt = population

    @property
    def off(self) -> Population | None:
        return _individuals(self._off) if isinstance(self._off, dict) else self._off

    @off.setter
    def off(self, offspring: Population | dict[str, np.ndarray] | None) -> None:
        self._off = offspring

    def setup(self, problem: Problem, verbose: bool = False, **kwargs: Any) -> Self:
        # Made only when it is printed, since pymoo copies it at some cost.
        if verbose and self.output is None:
            self.output = MultiObjectiveOutput() if problem.n_obj > 1 else SingleObjectiveOutput()
        # Not in `_setup`, which pymoo's wrappers of algorithms override and do not pass on.
        self._complete_operators(default_operators(problem))
        return super().setup(problem, verbose=verbose, **kwargs)

    def next(self) -> None:
        """Run one generation: on arrays if nothing would notice, or else through the hooks."""
        if self._arrays and self._pop is not None:
            # A callback has read the individuals, and may have changed them.
            self._arrays = {name: self._pop.get(name) for name in self._arrays}
        on_arrays = self._arrays if self.is_initialized else self._can_run_on_arrays()
        if not on_arrays or not vars(self).keys().isdisjoint(_HOOKS):
            super().next()
            return
        if self.is_initialized:
            self.off = off = self._evaluate(self._mate())
            merged = {name: np.concatenate([self._arrays[name], off[name]]) for name in off}
            self._survive(merged, self.pop_size)
        else:
            self._initialize()
            self.off = off = self._evaluate(self._sample())
            self._survive(off, len(off["X"]))
            self.is_initialized = True
        self._post_advance()
        if self.termination.has_terminated():
            self.finalize()

    def _can_run_on_arrays(self) -> bool:
        return (
            inherits(self, ArrayNSGA2, *_HOOKS)
            and self._samples_arrays()
            and self._mates_arrays()
            and self.archive is None
            and inherits(self.survival, BestFirstSurvival, "do", "_do")
            and inherits(self.evaluator, Evaluator, "eval", "_eval")
            and self.evaluator.callback is None
            and self.evaluator.evaluate_values_of == ["F", "G", "H"]
        )

    def _samples_arrays(self) -> bool:
        start = self.initialization
        return (
            inherits(start, Initialization, "do")
            and works_on_arrays(start.sampling, Sampling)
            and self._finishes_arrays(start)
        )

    def _mates_arrays(self) -> bool:
        mating = self.mating
        return (
            inherits(mating, Mating, "do", "_do")
            and inherits(mating.selection, TournamentSelection, "do", "_do")
            and (mating.selection.func_comp, mating.selection.pressure) == (binary_tournament, 2)
            and self.tournament_type == "comp_by_rank_and_crowding"
            and works_on_arrays(mating.crossover, Crossover)
            and works_on_arrays(mating.mutation, Mutation)
            and self._finishes_arrays(mating)
        )

    def _finishes_arrays(self, step: Initialization | Mating) -> bool:
        """Whether a step's repair and duplicate elimination can do without individuals."""
        return (
            works_on_arrays(step.repair, Repair)
            and type(step.eliminate_duplicates) is NoDuplicateElimination
            and not hasattr(self.problem, "vars")
        )

    def _complete_operators(self, defaults: dict[str, Any]) -> None:
        start = self.initialization
        if start.sampling is None:
            start.sampling = defaults["sampling"]
        if getattr(self.mating, "selection", False) is None:
            self.mating.selection = TournamentSelection(func_comp=binary_tournament)
        for name in ("crossover", "mutation"):
            held = getattr(self.mating, name, False)
            if not isinstance(held, DefaultOperator | None):
                continue
            if name == "crossover" and "mating" in defaults:
                defaults["mating"].selection = self.mating.selection
                self.mating = defaults["mating"]
            else:
                settings = vars(held or DefaultOperator())
                setattr(self.mating, name, with_settings(defaults[name], settings))
        if self.repair is None:
            self.repair = start.repair = defaults["repair"]
        if self.mating.repair is None or type(self.mating.repair) is NoRepair:
            self.mating.repair = self.repair

    def _initialize_infill(self) -> Population:
        if self._samples_arrays():
            return Population.new(X=self._sample())
        return super()._initialize_infill()

    def _infill(self) -> Population | None:
        if self._mates_arrays():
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

    def _set_optimum(self, **kwargs: Any) -> None:
        if self._arrays:
            self.opt = None  # built when it is asked for
            return
        pop: Any = self.pop
        if not pop[pop.get("feas")].has("rank"):
            # A survival of the user's has left out the ranks that the tournament and `opt` read.
            BestFirstSurvival().do(self.problem, pop)
        super()._set_optimum(**kwargs)

    def _sample(self) -> np.ndarray:
        start = self.initialization
        return apply(start.repair, self, apply(start.sampling, self, self.pop_size))

    def _mate(self) -> np.ndarray:
        mating, X = self.mating, self.X
        n_matings = math.ceil(self.n_offsprings / mating.crossover.n_offsprings)
        # The population is sorted, so the lower of two indices wins a binary tournament.
        rand = self.random_state.random((2, mating.crossover.n_parents, n_matings))
        winners = (np.minimum(rand[0], rand[1]) * len(X)).astype(np.intp)
        children = cross(mating.crossover, self, X.take(winners, axis=0))[: self.n_offsprings]
        return apply(mating.repair, self, mutate(mating.mutation, self, children))

    def _evaluate(self, X: np.ndarray) -> dict[str, np.ndarray]:
        # pymoo's wrappers of problems count on being asked for all three.
        out = self.problem.evaluate(
            X, return_values_of=["F", "G", "H"], return_as_dictionary=True, algorithm=self
        )
        arrays = {"X": X} | {name: array for name, array in out.items() if array.size}
        self.evaluator.n_eval += len(X)
        if self.problem.has_constraints():
            excess = [arrays["G"]] if "G" in arrays else []
            excess += [np.abs(arrays["H"]) - _EQUALITY_TOLERANCE] if "H" in arrays else []
            arrays["CV"] = np.maximum(np.hstack(excess), 0).sum(axis=1, keepdims=True)
        return arrays

    def _survive(self, arrays: dict[str, np.ndarray], size: int) -> None:
        order, rank, crowding = best_first(arrays["F"], arrays.get("CV"))
        survivors = {name: array.take(order[:size], axis=0) for name, array in arrays.items()}
        self._pop = None
        self._arrays = survivors | {"rank": rank[:size], "crowding": crowding[:size]}


def front_arrays(algorithm: Algorithm) -> dict[str, np.ndarray]:
    """Return `X`, `F` and any `G` and `CV` of the feasible front, or of the least infeasible."""
    if isinstance(algorithm, ArrayNSGA2) and algorithm._arrays:
        size = algorithm._arrays["rank"].searchsorted(1)
        return {name: array[:size] for name, array in algorithm._arrays.items()}
    arrays = {name: algorithm.opt.get(name) for name in ("X", "F", "G", "CV")}
    # Some algorithms report repeated, dominated or infeasible solutions as their optimum.
    order, rank, _ = best_first(arrays["F"], arrays["CV"])
    return {name: array[order[rank == 0]] for name, array in arrays.items()}


def _individuals(arrays: dict[str, np.ndarray]) -> Population:
    population = Population.new(**arrays)
    for individual in population:
        individual.evaluated.update(arrays, ["F", "G", "H"])
    return population
