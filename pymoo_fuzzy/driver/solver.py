"""Run any pymoo algorithm on our problems, without changing the user's instance."""

import copy
import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import joblib
import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.callback import Callback
from pymoo.core.duplicate import NoDuplicateElimination
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair
from pymoo.core.termination import Termination
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.lhs import LHS
from pymoo.operators.sampling.rnd import FloatRandomSampling
from pymoo.termination.default import DefaultMultiObjectiveTermination
from pymoo.util.archive import RandomTruncation

from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.operators import default_operators

# What pymoo's constructors put in when the user names nothing.
_STOCK_OPERATORS = (FloatRandomSampling, LHS, SBX, PM, NoRepair)
# pymoo tries 100 times for new children, which a small space of rules cannot give.
_MATING_TRIES = 3
_locks: dict[int, Any] = {}


@dataclass(frozen=True, kw_only=True)
class Solver:
    """A template algorithm, and how to run copies of it.

    Parameters
    ----------
    algorithm : pymoo Algorithm, default ArrayNSGA2(pop_size)
    termination : pymoo termination or tuple, optional
        By default the algorithm's own if it was given one, and otherwise `n_gen` generations.
    callback : function of the algorithm, optional
        Called after each generation, as is the algorithm's own callback.
    keep_operators : bool
        Whether to keep pymoo's stock sampling, SBX and PM. Other operators are always kept.
    pop_size, n_gen : int
        The budget where no algorithm, or no termination, is given.
    """

    algorithm: Algorithm | None = None
    termination: Any = None
    callback: Callable[[Algorithm], Any] | None = None
    keep_operators: bool = False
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

    def solve(self, problem: Problem, callback: Callback, seed: int) -> None:
        """Run a copy of the template to its end. `callback` is called after the user's."""
        callbacks = [self.callback, callback]
        if self.algorithm is None:
            algorithm = ArrayNSGA2(self.pop_size)
        else:
            # The user's callback is shared with the copy, so that the user can read what it saw.
            own = self.algorithm.callback
            algorithm = copy.deepcopy(self.algorithm, {id(own): own})
            callbacks.insert(0, None if type(own) is Callback or own is self.callback else own)
        termination = self.termination or algorithm.termination
        if termination is None or (not self.termination and _is_stock(termination)):
            termination = ("n_gen", self.n_gen)
        is_ours = isinstance(algorithm, ArrayNSGA2)
        if not is_ours:
            _check_dimensions(algorithm, problem)
            _adopt_operators(algorithm, problem, self.keep_operators)
            _tolerate_small_fronts(algorithm)
            callbacks.append(_seed_archive)
        with nullcontext() if is_ours else _contained_warnings():
            algorithm.setup(
                problem,
                termination=copy.deepcopy(termination),
                callback=_Chain([each for each in callbacks if each is not None]),
                seed=seed,
                verbose=algorithm.verbose,
            )
            # As `minimize` does, but without building a result that nobody reads.
            while algorithm.has_next():
                algorithm.next()


class _Chain(Callback):
    """Calls each callback in full; pymoo's CallbackCollection would skip their `notify`."""

    def __init__(self, callbacks: list[Any]) -> None:
        super().__init__()
        self.callbacks = callbacks

    def notify(self, algorithm: Algorithm) -> None:
        for callback in self.callbacks:
            callback(algorithm)


def _is_stock(termination: Any) -> bool:
    """Whether this is what pymoo's constructors put in, which would run for minutes."""
    return joblib.hash(termination) == joblib.hash(DefaultMultiObjectiveTermination())


def _check_dimensions(algorithm: Algorithm, problem: Problem) -> None:
    if type(algorithm).__module__.startswith("pymoo.algorithms.soo") and problem.n_obj > 1:
        raise ValueError(f"algorithm must be multi-objective; got {type(algorithm).__name__}.")
    points = getattr(algorithm, "ref_dirs", None)
    if points is None:
        points = getattr(getattr(algorithm, "survival", None), "ref_points", None)
    if points is not None and points.shape[1] != problem.n_obj:
        raise ValueError(
            f"{type(algorithm).__name__} has references for {points.shape[1]} objectives, "
            f"but the problem has {problem.n_obj}."
        )


def _adopt_operators(algorithm: Algorithm, problem: Problem, keep: bool) -> None:
    start, mating = getattr(algorithm, "initialization", None), getattr(algorithm, "mating", None)
    for name, ours in {} if keep else default_operators(problem).items():
        for holder in (algorithm, start, mating):
            if type(getattr(holder, name, None)) in _STOCK_OPERATORS:
                setattr(holder, name, ours)
    if start is not None:
        # A first population that has shrunk hangs C-TAEA.
        start.eliminate_duplicates = NoDuplicateElimination()
    if hasattr(mating, "n_max_iterations"):
        algorithm.mating.n_max_iterations = min(algorithm.mating.n_max_iterations, _MATING_TRIES)


def _tolerate_small_fronts(algorithm: Algorithm) -> None:
    """AGE-MOEA2 divides by zero when its whole front is one point, where any scores will do."""
    score = getattr(getattr(algorithm, "survival", None), "survival_score", None)
    if score is not None:
        algorithm.survival.survival_score = partial(_score_or_zeros, score)


def _score_or_zeros(score: Any, front: np.ndarray, ideal: np.ndarray) -> Any:
    try:
        return score(front, ideal)
    except ZeroDivisionError:
        return np.zeros(len(front)), 1, np.ones(front.shape[1])


def _seed_archive(algorithm: Algorithm) -> None:
    """MOPSO-CD makes a new archive each generation, which it would cut down without the seed."""
    if isinstance(getattr(algorithm.archive, "truncation", None), RandomTruncation):
        algorithm.archive.truncation = partial(
            RandomTruncation(), random_state=algorithm.random_state
        )


@contextmanager
def _contained_warnings() -> Iterator[None]:
    """Some algorithms switch all warnings off, and many divide by zero on a one-point front."""
    # The filters belong to the process, so only one thread at a time may save and restore them.
    # A forked child gets a lock of its own, since the parent's may have been held.
    lock = _locks.setdefault(os.getpid(), threading.RLock())
    with lock, warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"pymoo\.|numpy\.")
        yield
