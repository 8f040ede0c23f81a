"""Which operators suit which genes."""

from typing import Any

import numpy as np
from pymoo.core.mixed import (
    MixedVariableDuplicateElimination,
    MixedVariableMating,
    MixedVariableSampling,
)
from pymoo.core.problem import Problem
from pymoo.core.repair import NoRepair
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

from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX

_NAMES = frozenset({"sampling", "crossover", "mutation", "repair"})


def default_operators(problem: Problem) -> dict[str, Any]:
    """Return new operators for a problem, under the names that pymoo's constructors use.

    Those that `problem.operators()` does not name follow from the kind of gene, as do all of a
    plain pymoo problem's. Mixed genes, which pymoo describes by `vars`, get a `mating` in place of
    a crossover and a mutation.
    """
    own = problem.operators() if hasattr(problem, "operators") else {}
    if own.keys() >= _NAMES:
        return own
    return {"repair": NoRepair(), **_BY_GENE_KIND[gene_kind(problem)](), **own}


def gene_kind(problem: Problem) -> str:
    """Return "real", "integer", "boolean" or "mixed", from the problem's `vtype` or `vars`."""
    if hasattr(problem, "vars"):
        return "mixed"
    return {"b": "boolean", "i": "integer", "u": "integer"}.get(
        np.dtype(problem.vtype).kind, "real"
    )


def _real_operators() -> dict[str, Any]:
    return {"sampling": FloatRandomSampling(), "crossover": FuzzySBX(), "mutation": FuzzyPM()}


def _integer_operators() -> dict[str, Any]:
    # A small eta, since rounding would undo small steps.
    return {
        "sampling": IntegerRandomSampling(),
        "crossover": SBX(eta=3, vtype=float, repair=RoundingRepair()),
        "mutation": PM(eta=3, vtype=float, repair=RoundingRepair()),
    }


def _boolean_operators() -> dict[str, Any]:
    return {
        "sampling": BinaryRandomSampling(),
        "crossover": UniformCrossover(),
        "mutation": BitflipMutation(),
    }


def _mixed_operators() -> dict[str, Any]:
    duplicates = MixedVariableDuplicateElimination()
    return {
        "sampling": MixedVariableSampling(),
        "mating": MixedVariableMating(eliminate_duplicates=duplicates),
        "eliminate_duplicates": duplicates,
    }


_BY_GENE_KIND = {
    "real": _real_operators,
    "integer": _integer_operators,
    "boolean": _boolean_operators,
    "mixed": _mixed_operators,
}
