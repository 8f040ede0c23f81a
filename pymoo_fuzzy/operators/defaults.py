"""Which operators suit which genes."""

import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from pymoo.core.mixed import (
    MixedVariableDuplicateElimination,
    MixedVariableMating,
    MixedVariableSampling,
)
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair
from pymoo.core.variable import Variable
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.mutation.pm import PM
from pymoo.operators.repair.rounding import RoundingRepair
from pymoo.operators.sampling.rnd import (
    BinaryRandomSampling,
    FloatRandomSampling,
    IntegerRandomSampling,
)

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX

_NAMES = frozenset({"sampling", "crossover", "mutation", "repair"})


@dataclass(frozen=True)
class DefaultOperator:
    """Stands for the problem's crossover or mutation, whose own settings hold where None."""

    prob: float | None = None
    eta: float | None = None

    def __post_init__(self) -> None:
        if self.prob is not None:
            check_number("prob", self.prob, 0, 1)
        if self.eta is not None:
            check_number("eta", self.eta, 0, 1000)


def with_settings(operator: Any, settings: dict[str, Any]) -> Any:
    """Return one of the problem's operators, as a changed copy if any setting is not None."""
    given = {name: value for name, value in settings.items() if value is not None}
    changed = copy.deepcopy(operator) if given else operator
    for name, value in given.items():
        if not hasattr(changed, name):
            raise ValueError(
                f"{name}={value!r} was set, but this problem runs {type(operator).__name__}, which "
                f"has no {name}. Give the algorithm an operator that has."
            )
        if isinstance(getattr(changed, name), Variable):
            getattr(changed, name).set(value)
        else:
            setattr(changed, name, value)
    return changed


def default_operators(problem: Problem) -> dict[str, Any]:
    """Return new operators for a problem, under the names that pymoo's constructors use.

    Those that `problem.operators()` does not name follow from the kind of gene, as do all of a
    plain pymoo problem's. Mixed genes, which pymoo describes by `vars`, get a `mating` in place of
    a crossover and a mutation.
    """
    own = problem.operators() if hasattr(problem, "operators") else {}
    if own.keys() >= _NAMES:
        return own
    return {"repair": NoRepair(), **_operators_for(gene_kind(problem)), **own}


def gene_kind(problem: Problem) -> str:
    """Return "real", "integer", "boolean" or "mixed", from the problem's `vtype` or `vars`."""
    if hasattr(problem, "vars"):
        return "mixed"
    return {"b": "boolean", "i": "integer", "u": "integer"}.get(
        np.dtype(problem.vtype).kind, "real"
    )


def _operators_for(kind: str) -> dict[str, Any]:
    if kind == "real":
        return {"sampling": FloatRandomSampling(), "crossover": FuzzySBX(), "mutation": FuzzyPM()}
    if kind == "integer":
        # A small eta, since rounding would undo small steps.
        return {
            "sampling": IntegerRandomSampling(),
            "crossover": SBX(eta=3, vtype=float, repair=RoundingRepair()),
            "mutation": PM(eta=3, vtype=float, repair=RoundingRepair()),
        }
    if kind == "boolean":
        return {
            "sampling": BinaryRandomSampling(),
            "crossover": UniformCrossover(),
            "mutation": BitflipMutation(),
        }
    duplicates = MixedVariableDuplicateElimination()
    return {
        "sampling": MixedVariableSampling(),
        "mating": MixedVariableMating(eliminate_duplicates=duplicates),
        "eliminate_duplicates": duplicates,
    }
