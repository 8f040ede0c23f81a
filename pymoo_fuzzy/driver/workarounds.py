"""All that reaches into the internals of pymoo's algorithms, as they are in pymoo 0.6."""

import copy
import inspect
import os
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from pymoo.constraints.adaptive import AttachConfigEvaluator
from pymoo.core.algorithm import Algorithm
from pymoo.core.duplicate import NoDuplicateElimination
from pymoo.core.evaluator import Evaluator
from pymoo.core.operator import Operator
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair
from pymoo.core.termination import NoTermination
from pymoo.core.variable import Variable, get
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.mutation.pm import PM
from pymoo.operators.sampling.lhs import LHS, LatinHypercubeSampling
from pymoo.operators.sampling.rnd import FloatRandomSampling
from pymoo.termination.default import (
    DefaultMultiObjectiveTermination,
    DefaultSingleObjectiveTermination,
)
from pymoo.termination.ftol import SingleObjectiveSpaceTermination
from pymoo.termination.robust import RobustTermination
from pymoo.util.archive import RandomTruncation

from pymoo_fuzzy._utils.checks import check_integer, check_number
from pymoo_fuzzy._utils.parameters import parameters_of, with_parameters
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.operators.defaults import default_operators, gene_kind, with_settings

# The real-valued operators that pymoo's constructors put in when the user names none.
_STOCK_SAMPLINGS = (FloatRandomSampling, LHS, LatinHypercubeSampling)
_STOCK_VARIATIONS = (SBX, PM)
# The classes whose constructors set a termination, whatever they are given.
_BUILT_IN_TERMINATIONS: dict[tuple[str, ...], Callable[[], Any]] = {
    ("NSGA2", "SPEA2", "MOPSO_CD", "PINSGA2", "OmniOptimizer"): DefaultMultiObjectiveTermination,
    ("GA", "BRKGA", "DE", "ES", "EPPSO"): DefaultSingleObjectiveTermination,
    ("CMAES", "SimpleCMAES"): NoTermination,
    ("LocalSearch",): lambda: RobustTermination(SingleObjectiveSpaceTermination(1e-8), period=10),
}
# Arguments that a constructor derives other state from, so that they cannot be set afterwards.
_FIXED_ARGUMENTS = {
    "Algorithm": {"seed", "advance_after_initial_infill"},
    "Operator": {"name", "n_parents", "n_offsprings"},
    "MOEAD": {"pop_size", "n_offsprings"},
    "CTAEA": {"pop_size"},
    "RNSGA3": {"pop_size"},
    "BRKGA": {"pop_size", "n_offsprings", "n_elites", "n_mutants", "bias"},
}
_OPERATOR_NAMES = ("sampling", "crossover", "mutation", "repair")
_OBJECT_ARGUMENTS = {*_OPERATOR_NAMES, "termination", "F"}
# pymoo tries 100 times for new children, which a small space of rules cannot give.
_MATING_TRIES = 3
_locks: dict[int, Any] = {}


def class_names(algorithm: Algorithm | Operator) -> set[str]:
    """Return the names of pymoo's classes that it is an instance of, without importing them all."""
    return {kind.__name__ for kind in type(algorithm).__mro__ if _is_pymoos(kind)}


def has_built_in_termination(algorithm: Algorithm) -> bool:
    """Whether its termination is what its constructor put in, which would run for minutes."""
    return not isinstance(algorithm, ArrayNSGA2) and any(
        class_names(algorithm).intersection(names)
        and _settings(algorithm.termination) == _settings(built_in())
        for names, built_in in _BUILT_IN_TERMINATIONS.items()
    )


def adopt_operators(algorithm: Algorithm, problem: Problem) -> None:
    """Put the problem's operators in place of pymoo's stock ones, wherever those are held."""
    ours, defaults = default_operators(problem), _constructor_defaults(type(algorithm))
    mating = getattr(algorithm, "mating", None)
    if "mating" in ours and type(getattr(mating, "crossover", None)) is SBX:
        ours["mating"].selection = algorithm.mating.selection
        ours["mating"].repair = algorithm.repair
        algorithm.mating = ours["mating"]
        algorithm.eliminate_duplicates = ours["eliminate_duplicates"]
    for holder in _operator_holders(algorithm):
        for name in _OPERATOR_NAMES:
            held: Any = getattr(holder, name, None)
            if name in ours and _gives_way(held, ours[name], defaults.get(name)):
                setattr(holder, name, _with_settings_of(held, ours[name]))


def check_operators(algorithm: Algorithm, problem: Problem) -> None:
    """Raise if a stock operator would give real values to genes that are not real."""
    if gene_kind(problem) == "real":
        return
    for holder in _operator_holders(algorithm):
        for name in _OPERATOR_NAMES:
            held: Any = getattr(holder, name, None)
            if type(held) in _STOCK_SAMPLINGS + _STOCK_VARIATIONS and held.repair is None:
                raise ValueError(
                    f"The {name} {type(held).__name__} is for real genes, but {problem.name()} has "
                    f"{gene_kind(problem)} genes. Leave it out, or pass one that suits them."
                )


def patch(algorithm: Algorithm) -> None:
    """Make an algorithm that has been set up safe on tiny fronts, and true to its seed."""
    rng, kinds = algorithm.random_state, class_names(algorithm)
    survival: Any = getattr(algorithm, "survival", None)
    mating: Any = getattr(algorithm, "mating", None)
    if hasattr(algorithm, "initialization"):
        # A first population that has shrunk hangs C-TAEA.
        algorithm.initialization.eliminate_duplicates = NoDuplicateElimination()
    if hasattr(mating, "n_max_iterations"):
        mating.n_max_iterations = min(mating.n_max_iterations, _MATING_TRIES)
    if hasattr(survival, "survival_score"):
        survival.survival_score = partial(_score_or_zeros, survival.survival_score)
    crowding: Any = getattr(getattr(survival, "ranking", survival), "crowding_func", None)
    if getattr(crowding, "filter_out_duplicates", False):
        crowding.function = partial(_crowding_or_infinite, crowding.function)
    if kinds & {"NSGA3", "NicheGA"} and hasattr(mating.selection, "func_comp"):
        mating.selection.func_comp = partial(_without_violation_ties, mating.selection.func_comp)
    if "CMOPSO" in kinds:
        # It would cut its elites down without the seed.
        cut = partial(algorithm.elites.truncation.survival.do, algorithm.problem, random_state=rng)
        algorithm.elites.truncation = lambda elites, size: cut(elites, n_survive=size)
    if kinds & {"CMAES", "SimpleCMAES"}:
        # Given a seed, the cma package would reseed NumPy's global generator and draw from it.
        options = algorithm.options if hasattr(algorithm, "options") else algorithm.opts
        options.update(seed=np.nan, randn=lambda *shape: rng.standard_normal(shape))


def share_count(evaluator: Evaluator) -> None:
    """Adaptive constraint handling counts in an inner evaluator, which no termination reads."""
    if isinstance(evaluator, AttachConfigEvaluator):
        vars(evaluator.wrapped).update(vars(evaluator))
        evaluator.__dict__ = vars(evaluator.wrapped)


def patch_generation(algorithm: Algorithm) -> None:
    """Undo what a generation broke. It is called before the callbacks."""
    # MOPSO-CD makes a new archive each generation, which it would cut down without the seed.
    if isinstance(getattr(algorithm.archive, "truncation", None), RandomTruncation):
        algorithm.archive.truncation = partial(
            RandomTruncation(), random_state=algorithm.random_state
        )
    # CMA-ES overwrites an infeasible solution's objective with infinity.
    if "CMAES" in class_names(algorithm) and not algorithm.opt[0].feas:
        best = algorithm.opt[0]
        best.F = algorithm.problem.evaluate(best.X, return_values_of=["F"])


@parameters_of.register(Algorithm)
@parameters_of.register(Operator)
def _parameters_of(part: Algorithm | Operator) -> dict[str, Any]:
    """Read back the constructor's numbers and operators, which pymoo spreads over the holders."""
    kinds, parameters = class_names(part), {}
    fixed = set().union(*(_FIXED_ARGUMENTS.get(kind, ()) for kind in kinds))
    # DE takes its CR and F through **kwargs.
    for name in sorted({*_constructor_defaults(type(part)), "CR", "F"} - fixed):
        if holders := _holders_of(part, name):
            value = get(vars(holders[0])[name])
            if isinstance(value, Real | str) or name in _OBJECT_ARGUMENTS:
                parameters[name] = value
    if "CMAES" in kinds:
        parameters["pop_size"] = part.options.get("popsize")
    if isinstance(part, Algorithm) and has_built_in_termination(part):
        parameters["termination"] = None  # the solver's runs in its place
    return parameters


@with_parameters.register(Algorithm)
@with_parameters.register(Operator)
def _with_parameters(part: Algorithm | Operator, changes: dict[str, Any]) -> Any:
    old, callback = _parameters_of(part), getattr(part, "callback", None)
    changed = copy.deepcopy(part, {id(callback): callback})
    if type(part) in _STOCK_VARIATIONS:
        # This decides whether it gives way, so that a sweep runs one operator at all its values.
        changed.as_built = getattr(part, "as_built", part)
    if "pop_size" in changes and changes["pop_size"] != old["pop_size"]:
        check_integer("pop_size", changes["pop_size"], 2)
        if "CMAES" in class_names(part):
            changed.options["popsize"] = changes["pop_size"]
        elif old.get("n_offsprings") == old["pop_size"]:
            changes = {"n_offsprings": changes["pop_size"], **changes}
    for name, value in changes.items():
        for holder in _holders_of(changed, name):
            held = vars(holder)[name]
            if hasattr(held, "strict"):
                low, high = held.strict
                check_number(name, value, low, np.inf if high is None else high)
            if isinstance(held, Variable):
                held.set(value)
            else:
                setattr(holder, name, value)
    return changed


@contextmanager
def contained_warnings() -> Iterator[None]:
    """Some algorithms switch all warnings off, and many divide by zero on a one-point front."""
    # The filters belong to the process, so only one thread at a time may save and restore them.
    # A forked child gets a lock of its own, since the parent's may have been held.
    lock = _locks.setdefault(os.getpid(), threading.RLock())
    with lock, warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.filterwarnings("ignore", category=RuntimeWarning, module=r"pymoo\.|numpy\.")
        warnings.filterwarnings("ignore", module=r"cma\.")
        yield


def _is_pymoos(kind: type) -> bool:
    return kind.__module__.startswith("pymoo.")


def _operator_holders(algorithm: Algorithm) -> tuple[Any, ...]:
    return algorithm, getattr(algorithm, "initialization", None), getattr(algorithm, "mating", None)


def _holders_of(part: Algorithm | Operator, name: str) -> list[Any]:
    return [holder for holder in _operator_holders(part) if holder and name in vars(holder)]


def _constructor_defaults(kind: type) -> dict[str, Any]:
    """Return the default of each argument of a class's constructor and of its bases'."""
    return {
        name: argument.default
        for base in reversed(kind.__mro__)
        if "__init__" in vars(base)
        for name, argument in inspect.signature(vars(base)["__init__"]).parameters.items()
    }


def _gives_way(held: Any, ours: Any, default: Any) -> bool:
    """Whether `held` is a stock operator with no setting of the user's that `ours` would lose.

    It is compared by value, since scikit-learn's `clone` copies the algorithm.
    """
    if type(held) in _STOCK_SAMPLINGS:
        return _settings(held) == _settings(type(held)() if default is None else default)
    if type(held) in _STOCK_VARIATIONS:
        skip = (*_shared_settings(ours), "n_offsprings")
        built = _settings(getattr(held, "as_built", held), skip)
        return built in (_settings(type(held)(), skip), _settings(default, skip))
    return type(held) is NoRepair


def _with_settings_of(stock: Any, ours: Any) -> Any:
    """Take over what `set_params` changed, and η and `prob` even at pymoo's defaults."""
    if type(stock) not in _STOCK_VARIATIONS:
        return ours
    settings = {name: get(getattr(stock, name)) for name in _shared_settings(ours)}
    for name, built in vars(getattr(stock, "as_built", stock)).items():
        if (value := get(getattr(stock, name))) != get(built):
            settings[name] = value
    return with_settings(ours, settings)


def _shared_settings(ours: Any) -> list[str]:
    return [name for name in ("eta", "prob") if hasattr(ours, name)]


def _settings(value: Any, skip: tuple[str, ...] = ()) -> Any:
    """Return an object as nested plain values, since pymoo's objects compare by identity."""
    if isinstance(value, list | tuple | np.ndarray):
        return [_settings(item) for item in value]
    if not _is_pymoos(type(value)):
        return value
    return type(value), {k: _settings(v) for k, v in vars(value).items() if k not in skip}


def _score_or_zeros(score: Any, front: np.ndarray, ideal: np.ndarray) -> Any:
    """AGE-MOEA2 divides by zero when its whole front is one point, where any scores will do."""
    try:
        return score(front, ideal)
    except ZeroDivisionError:
        return np.zeros(len(front)), 1, np.ones(front.shape[1])


def _crowding_or_infinite(crowding: Any, F: np.ndarray, **kwargs: Any) -> np.ndarray:
    """Nearest-neighbour crowding fails when too few points are left once repeats are dropped."""
    return crowding(F, **kwargs) if len(F) > max(F.shape[1], 2) else np.full(len(F), np.inf)


def _without_violation_ties(compare: Any, pop: Any, pairs: np.ndarray, **kwargs: Any) -> np.ndarray:
    """NSGA-III would settle these without the seed. Pairs are shuffled, so the first can win."""
    violation = pop.get("CV")[pairs, 0]
    is_tie = (violation[:, :1] > 0) & (violation == violation[:, :1])
    return compare(pop, np.where(is_tie, pairs[:, :1], pairs), **kwargs)
