"""Rule weights: certainty factors, and log-odds by softmax regression."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dgesv
from scipy.optimize import nnls

from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy._logistic_kernel import newton_sums
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

_MAX_STEPS = 40
# A Newton step that promises less than this share of the loss is the last one.
_TOLERANCE = 1e-3
# Pins the intercepts, which softmax leaves free to move together.
_INTERCEPT_RIDGE = 1e-4


class Batch(NamedTuple):
    """Some rows of a regression: inputs × rows, class indices and row weights."""

    inputs: np.ndarray
    y: np.ndarray
    weights: np.ndarray


class Evidence(NamedTuple):
    """Each class's share of each rule's firing (classes × rules), and each rule's mean firing.

    A rule's share for its own class is its certainty factor `c`; the penalised one is `2c - 1`.
    """

    shares: np.ndarray
    coverage: np.ndarray

    def of(self, rules: Sequence[int] | np.ndarray) -> "Evidence":
        """Return the evidence of some of the rules."""
        return Evidence(self.shares[:, rules], self.coverage[rules])


def gather_evidence(
    knowledge_base: KnowledgeBase, values: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> Evidence:
    """Fire the rules on weighted rows."""
    engine = knowledge_base.engine
    totals, scale = engine.totals(values, y, len(knowledge_base.classes), weights)[0], 1.0
    if engine.logarithmic:
        best = np.nan_to_num(totals.max(axis=0), neginf=0)
        totals, scale = np.exp(totals - best), np.exp(best)
    overall = totals.sum(axis=0)
    return Evidence(totals / np.where(overall > 0, overall, 1), overall * scale / weights.sum())


def fit_log_odds(
    knowledge_base: KnowledgeBase,
    values: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    ridge: float,
) -> KnowledgeBase:
    """Return the rules with the weights and baseline of least log loss, starting from theirs."""

    def batch(rows: slice) -> Batch:
        return Batch(knowledge_base.firing(values[rows]).astype(np.float32), y[rows], weights[rows])

    fitted, baseline = softmax_regression(
        parallel_map(batch, row_chunks(len(values))),
        knowledge_base.consequents,
        knowledge_base.weights,
        np.array(knowledge_base.baseline),
        ridge,
    )
    return knowledge_base.with_weights(fitted, baseline - baseline.max())


def softmax_regression(
    batches: Sequence[Batch],
    owners: np.ndarray,
    start: np.ndarray,
    intercepts: np.ndarray,
    ridge: float,
    centre: float = 0.0,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit non-negative coefficients, each adding to one class's score, and the intercepts.

    Minimises weighted log loss + ridge / 2 × Σ(coefficient - centre)² by bounded Newton steps.
    """
    n_inputs, n_classes = len(start), len(intercepts)
    size = n_inputs + n_classes
    owners = np.concatenate([owners, np.arange(n_classes)])
    typed = [_typed(batch, n_inputs, n_classes) for batch in batches]
    is_input = np.arange(size) < n_inputs
    ridges = np.where(is_input, ridge, _INTERCEPT_RIDGE)
    floor = np.where(is_input, 0, -np.inf)
    best = point = np.concatenate([start, intercepts])
    least, centres, ridge_matrix = np.inf, centre * is_input, np.diag(ridges)

    def sums(batch: Batch) -> tuple[float, np.ndarray, np.ndarray]:
        gradient, hessian = np.zeros(size), np.zeros((size, size))
        loss = newton_sums(batch.inputs, owners, point, batch.y, batch.weights, gradient, hessian)
        return loss, gradient, hessian

    for _ in range(_MAX_STEPS):
        offset = point - centres
        loss, gradient, hessian = ridges @ offset**2 / 2, ridges * offset, ridge_matrix
        for part in parallel_map(sums, typed):
            loss, gradient, hessian = loss + part[0], gradient + part[1], hessian + part[2]
        if loss > least:
            point = (3 * best + point) / 4
            continue
        best, least = point, loss
        # The damping only matters where rounding would make the matrix singular.
        hessian.flat[:: size + 1] *= 1 + 1e-5
        step = dgesv(hessian, gradient)[2]  # NumPy's wrapper takes longer than the solving
        if (step > point - floor).any():
            step = _bounded_step(hessian, gradient, np.minimum(point - floor, 1e3))
        point = np.maximum(point - step / max(1, np.abs(step).max() / 8), floor)
        if gradient @ step < _TOLERANCE * loss:
            best = point
            break
    return best[:n_inputs], best[n_inputs:]


def _bounded_step(hessian: np.ndarray, gradient: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Return the best step of at most `room`. A Newton step merely cut off can go uphill."""
    scale = np.sqrt(hessian.diagonal())
    values, vectors = np.linalg.eigh(hessian / np.outer(scale, scale))
    roots = np.sqrt(np.maximum(values, 1e-9))
    factor = roots[:, None] * vectors.T
    target = factor @ (room * scale) - vectors.T @ (gradient / scale) / roots
    left = nnls(factor, target, maxiter=100 * len(room))[0]
    return room - left / scale


def _typed(batch: Batch, n_inputs: int, n_classes: int) -> Batch:
    inputs, y = (
        np.require(batch.inputs, np.float32, ["C", "W"]),
        np.require(batch.y, np.int64, ["C", "W"]),
    )
    weights = np.require(batch.weights, float, ["C", "W"])
    fits = inputs.shape == (n_inputs, len(y)) and weights.shape == y.shape
    if not fits or y.view(np.uint64).max() >= n_classes:
        raise ValueError("There must be one known class and one weight for each row.")
    return Batch(inputs, y, weights)
