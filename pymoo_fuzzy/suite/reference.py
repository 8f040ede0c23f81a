"""Find a problem's reference front, by enumeration or by a long seeded search."""

import moocore
import numpy as np
from scipy.spatial.distance import cdist

from pymoo_fuzzy.suite.catalogue import Definition, definition_of
from pymoo_fuzzy.suite.problem import SuiteProblem

_POP_SIZE = 400
_N_RESTARTS = 4
_MAX_POINTS = 1000
# Genes are stored in this type, so the search scores nothing finer.
_STORED = np.float16


def reference_front(name: str, budget: int) -> tuple[np.ndarray, np.ndarray]:
    """Return solutions and their unscaled objectives. `budget` limits a search's evaluations."""
    definition = definition_of(name)
    X = _enumerate(definition) if definition.is_exact else _search(SuiteProblem(name), budget)
    F = _penalised(definition, X)
    best = np.flatnonzero(moocore.is_nondominated(F))
    if len(best) > _MAX_POINTS:
        best = best[_spread(F[best])]
    best = best[np.lexsort(F[best].T[::-1])]
    return X[best].astype(_STORED), F[best]


def _enumerate(definition: Definition) -> np.ndarray:
    kept = []
    for X in definition.genes.all_solutions(2**14):
        kept.append(X[moocore.is_nondominated(_penalised(definition, X))])
    return np.vstack(kept)


def _search(problem: SuiteProblem, budget: int) -> np.ndarray:
    """Spend half of the budget on separate runs, and half on going on from all that they found."""
    rng, sampling = np.random.default_rng(0), problem.operators()["sampling"]
    starts = [sampling._do(problem, _POP_SIZE, random_state=rng) for _ in range(_N_RESTARTS)]
    found = [_evolve(problem, X, budget // (2 * _N_RESTARTS), rng) for X in starts]
    return _evolve(problem, np.vstack(found), budget // 2, rng)


def _evolve(
    problem: SuiteProblem, X: np.ndarray, budget: int, rng: np.random.Generator
) -> np.ndarray:
    """Breed from all non-dominated solutions, and from the next ranks while those are few."""
    definition, operators = definition_of(problem.name()), problem.operators()
    X = X.astype(_STORED)
    F, spent = _penalised(definition, X), 0
    while spent < budget:
        parents = X[rng.integers(len(X), size=(2, max(len(X), _POP_SIZE) // 2))].astype(float)
        crossed = operators["crossover"]._do(problem, parents, random_state=rng)
        children = np.where(rng.random((parents.shape[1], 1)) < 0.5, crossed, parents)
        children = children.reshape(-1, problem.n_var)
        children = operators["mutation"]._do(problem, children, random_state=rng)
        children, spent = children.astype(_STORED), spent + len(children)
        # A child replaces an equal parent, which lets the search drift across plateaus.
        X, F = np.vstack([children, X]), np.vstack([_penalised(definition, children), F])
        F, distinct = np.unique(F, axis=0, return_index=True)
        kept = np.flatnonzero(moocore.is_nondominated(F))
        if len(kept) < _POP_SIZE // 2:
            kept = np.argsort(moocore.pareto_rank(F), kind="stable")[: _POP_SIZE // 2]
        X, F = X[distinct[kept]], F[kept]
    return X


def _spread(F: np.ndarray) -> list[int]:
    """Choose each objective's extremes, and then again and again the furthest point."""
    F = F / np.ptp(F, axis=0)
    chosen = np.union1d(F.argmin(axis=0), F.argmax(axis=0)).tolist()
    distances = cdist(F, F[chosen]).min(axis=1)
    while len(chosen) < _MAX_POINTS:
        chosen.append(distances.argmax())
        distances = np.minimum(distances, cdist(F, F[chosen[-1:]])[:, 0])
    return chosen


def _penalised(definition: Definition, X: np.ndarray) -> np.ndarray:
    """Return objectives by which any feasible solution dominates any other."""
    F, G = definition.measure(X, definition.genes.table.training)
    violation = G.clip(0).sum(axis=1, keepdims=True)
    return np.where(violation > 0, 1e6 + violation, F)
