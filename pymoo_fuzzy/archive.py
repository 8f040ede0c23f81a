"""The best solutions among all that a run evaluates, whatever its algorithm keeps."""

from typing import NamedTuple

import moocore
import numpy as np

from pymoo_fuzzy._utils.checks import check_integer

# Solutions wait until there are so many, since sifting each batch would slow a run.
_BUFFER_SIZE = 1000


class _Solutions(NamedTuple):
    X: np.ndarray
    F: np.ndarray
    #: The run's `evaluator.n_eval` once each had been evaluated.
    n_eval: np.ndarray

    def take(self, rows: np.ndarray) -> "_Solutions":
        return _Solutions(self.X[rows], self.F[rows], self.n_eval[rows])


class Archive:
    """The feasible non-dominated solutions of one run, at any moment of it.

    Pass it to `Solver.solve`. It keeps only the solutions that no earlier one dominates or equals.
    """

    def __init__(self) -> None:
        self._front = _Solutions(np.empty((0, 0)), np.empty((0, 0)), np.empty(0, int))
        self._kept: list[_Solutions] = []
        self._buffer: list[_Solutions] = []
        self._n_buffered = 0
        #: The run's `evaluator.n_eval` after the last batch.
        self.n_evaluations = 0

    def add(self, X: np.ndarray, F: np.ndarray, is_feasible: np.ndarray, n_eval: int) -> None:
        """Record a batch, after which the run had made `n_eval` evaluations."""
        if n_eval < self.n_evaluations:
            raise ValueError("This archive holds an earlier run; give each run a new one.")
        self.n_evaluations = n_eval
        batch = _Solutions(X, F, np.arange(n_eval - len(X), n_eval) + 1)
        self._buffer.append(batch.take(is_feasible))
        self._n_buffered += len(X)
        if self._n_buffered >= max(_BUFFER_SIZE, len(self._front.F)):
            self._sift()

    def front(self, n_evaluations: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return `X` and `F` of the front, best on the first objective first.

        Of solutions with equal objectives, it holds the first that was found. It has no rows if
        none was feasible.

        Parameters
        ----------
        n_evaluations : int, optional
            Look only at the first so many evaluations, as `evaluator.n_eval` counts them.
        """
        self._sift()
        front = self._front
        if n_evaluations is not None:
            check_integer("n_evaluations", n_evaluations, 0)
            found = _joined(self._kept or [front])
            front = _non_dominated(found.take(found.n_eval <= n_evaluations))
        if len(front.F):
            front = front.take(np.lexsort(front.F.T[::-1]))
        return front.X, front.F

    def _sift(self) -> None:
        if not self._buffer:
            return
        new = _joined(self._buffer)
        new = new.take(np.isfinite(new.F).all(axis=1))
        rivals = _joined([self._front, new]) if self._kept else new
        if len(new.F):
            # With time as one more objective, only an earlier solution can dominate.
            is_kept = moocore.is_nondominated(np.column_stack([rivals.F, rivals.n_eval]))
            new, rivals = new.take(is_kept[-len(new.F) :]), rivals.take(is_kept)
        self._kept = [_joined([*self._kept, new])]
        self._front, self._buffer, self._n_buffered = _non_dominated(rivals), [], 0


def _joined(parts: list[_Solutions]) -> _Solutions:
    return _Solutions(*map(np.concatenate, zip(*parts, strict=True)))


def _non_dominated(solutions: _Solutions) -> _Solutions:
    return solutions.take(moocore.is_nondominated(solutions.F)) if len(solutions.F) else solutions
