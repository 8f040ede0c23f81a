"""Run any pymoo algorithm on a problem, without changing the user's instance."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pymoo.core.algorithm import Algorithm
from pymoo.core.callback import Callback
from pymoo.core.problem import Problem
from pymoo.core.termination import Termination
from pymoo.termination.max_gen import MaximumGenerationTermination

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.driver import scaling, workarounds
from pymoo_fuzzy.driver.recording import record
from pymoo_fuzzy.driver.requirements import check_requirements
from pymoo_fuzzy.nsga2 import ArrayNSGA2, BestFirstSurvival
from pymoo_fuzzy.operators.arrays import inherits
from pymoo_fuzzy.operators.defaults import DefaultOperator


@dataclass(frozen=True, kw_only=True)
class Solver:
    """A template algorithm, and how to run copies of it.

    Duplicate elimination tries 3 times a generation, not 100, and spares the first population, so
    that a small space cannot stall it. Runs are also guarded against pymoo's failures on tiny
    fronts, its unseeded draws, and its changes to warnings and to NumPy's global generator. GDE3
    takes only the problem's sampling and repair, and MOPSO_CD only its sampling.

    Parameters
    ----------
    algorithm : pymoo Algorithm, default ArrayNSGA2(pop_size)
    termination : pymoo termination or tuple, optional
        By default the algorithm's own if it was given one, and otherwise `n_gen` generations.
    callback : function of the algorithm, optional
        Called after each generation, as is the algorithm's own callback.
    keep_operators : bool
        Whether to keep pymoo's stock sampling, SBX and PM. By default the problem's operators
        take their place, with their `eta` and `prob`. Other operators are always kept.
    scale_objectives : bool
        Whether MOEA/D, RVEA and C-TAEA divide each objective by its range in the first population,
        as they do in our estimators. Callbacks and results keep the objectives' own units.
    pop_size, n_gen : int
        The budget where no algorithm, or no termination, is given.
    """

    algorithm: Algorithm | None = None
    termination: Any = None
    callback: Callable[[Algorithm], Any] | None = None
    keep_operators: bool = False
    scale_objectives: bool = False
    pop_size: int = 64
    n_gen: int = 12

    def __post_init__(self) -> None:
        if self.algorithm is not None and not isinstance(self.algorithm, Algorithm):
            raise ValueError(f"algorithm must be a pymoo algorithm object; got {self.algorithm!r}.")
        if self.algorithm is not None and self.algorithm.problem is not None:
            raise ValueError("algorithm has already been set up on a problem; pass a new one.")
        if not isinstance(self.termination, Termination | tuple | None):
            raise ValueError(
                "termination must be a pymoo termination or a tuple such as ('n_gen', 20); "
                f"got {self.termination!r}."
            )

    @property
    def is_plain(self) -> bool:
        """Whether the algorithm is an `ArrayNSGA2` of any size, with nothing else set."""
        algorithm = self.algorithm
        if type(algorithm) is not ArrayNSGA2:
            return algorithm is None
        mating = algorithm.mating
        parts = algorithm.initialization.sampling, algorithm.repair
        return (
            type(algorithm.survival) is BestFirstSurvival
            and all(part is None for part in (*parts, getattr(mating, "selection", False)))
            and mating.crossover == mating.mutation == DefaultOperator()
        )

    def solve(
        self, problem: Problem, callback: Callback, seed: int, archive: Archive | None = None
    ) -> None:
        """Run a copy of the template to its end.

        Parameters
        ----------
        problem : FuzzyProblem or any pymoo Problem
        callback : pymoo Callback
            Called after the user's. A `ChoiceCallback` then holds the result in `runs`.
        seed : int
        archive : Archive, optional
            A new one, to be filled with all that the run evaluates. It does not change the run.

        Raises
        ------
        ValueError
            If the algorithm cannot handle the problem's genes, objectives or constraints.
        """
        algorithm = self._new_algorithm()
        own = None if type(algorithm.callback) is Callback else algorithm.callback
        callbacks = [own, None if self.callback is own else self.callback, callback]
        if isinstance(algorithm, ArrayNSGA2):
            self._set_up(algorithm, problem, callbacks, seed)
            _run(algorithm, archive)
            return
        check_requirements(algorithm, problem)
        if not self.keep_operators:
            workarounds.adopt_operators(algorithm, problem)
        workarounds.check_operators(algorithm, problem)
        if workarounds.has_built_in_termination(algorithm):
            algorithm.termination = None
        with workarounds.contained_warnings():
            self._set_up(algorithm, problem, [workarounds.patch_generation, *callbacks], seed)
            workarounds.patch(algorithm)
            if self.scale_objectives:
                scaling.scale_objectives(algorithm)
            _run(algorithm, archive)

    def _new_algorithm(self) -> Algorithm:
        if self.algorithm is None:
            return ArrayNSGA2(self.pop_size)
        # The user's callbacks are shared with the copy, so that the user can read what they saw.
        shared = self.algorithm.callback, self.algorithm.evaluator.callback
        return copy.deepcopy(self.algorithm, {id(callback): callback for callback in shared})

    def _set_up(
        self, algorithm: Algorithm, problem: Problem, callbacks: list[Any], seed: int
    ) -> None:
        termination = algorithm.termination or MaximumGenerationTermination(self.n_gen)
        if self.termination is not None:
            termination = copy.deepcopy(self.termination)
        algorithm.setup(
            problem,
            termination=termination,
            callback=partial(_call_each, [each for each in callbacks if each is not None]),
            seed=seed,
            verbose=algorithm.verbose,
        )
        workarounds.share_count(algorithm.evaluator)


def _run(algorithm: Algorithm, archive: Archive | None) -> None:
    """As `minimize` does, but without building a result that nobody reads."""
    if archive is not None:
        record(algorithm, archive)
    if not inherits(algorithm, Algorithm, "run"):
        algorithm.run()
        return
    while algorithm.has_next():
        algorithm.next()


def _call_each(callbacks: list[Callable[[Algorithm], Any]], algorithm: Algorithm) -> None:
    for callback in callbacks:
        callback(algorithm)
