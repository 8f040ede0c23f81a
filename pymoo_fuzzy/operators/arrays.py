"""Apply any pymoo operator to an array of genes, with no `Individual` for each row."""

from typing import Any

import numpy as np
from pymoo.core.algorithm import Algorithm
from pymoo.core.repair import Repair
from pymoo.core.variable import get


def inherits(part: Any, kind: type[Any], *methods: str) -> bool:
    """Whether these methods are those of `kind`: neither a subclass's nor set on the instance."""
    return all(
        getattr(getattr(part, name, None), "__func__", None) is getattr(kind, name)
        for name in methods
    )


def works_on_arrays(operator: Any, kind: type[Any]) -> bool:
    """Whether all of an operator's own work, and of its repair's, is in `_do`."""
    return inherits(operator, kind, "do", "__call__") and (
        operator.repair is None or works_on_arrays(operator.repair, Repair)
    )


def apply(operator: Any, algorithm: Algorithm, given: np.ndarray | int) -> np.ndarray:
    """Return an operator's result for genes, or a sampling's for a count.

    As in pymoo's `Operator.__call__`, the operator's own `vtype` and `repair` are applied.
    """
    if operator.vtype is not None and isinstance(given, np.ndarray):
        given = given.astype(operator.vtype)
    rng = algorithm.random_state
    X = operator._do(algorithm.problem, given, random_state=rng, algorithm=algorithm)
    X = np.asarray(X, operator.vtype)
    if operator.repair is not None:
        X = apply(operator.repair, algorithm, X.reshape(-1, X.shape[-1])).reshape(X.shape)
    return X


def cross(crossover: Any, algorithm: Algorithm, parents: np.ndarray) -> np.ndarray:
    """Return children × genes for parents × matings × genes. Some matings only copy."""
    children = apply(crossover, algorithm, parents)
    copies = algorithm.random_state.random((parents.shape[1], 1)) >= get(crossover.prob)
    np.copyto(children[: len(parents)], parents[: len(children)], casting="unsafe", where=copies)
    return children.reshape(-1, children.shape[-1])


def mutate(mutation: Any, algorithm: Algorithm, X: np.ndarray) -> np.ndarray:
    """Return the solutions, each mutated with the mutation's `prob`."""
    prob = get(mutation.prob)
    if prob >= 1:
        return apply(mutation, algorithm, X)
    mutants = apply(mutation, algorithm, X.copy())
    return np.where(algorithm.random_state.random((len(X), 1)) < prob, mutants, X)
