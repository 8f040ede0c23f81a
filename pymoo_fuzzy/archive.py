"""The best solutions among all that a run evaluates, whatever its algorithm keeps."""

from typing import NamedTuple

import moocore
import numpy as np

from pymoo_fuzzy._utils.checks import check_integer

# Dominated solutions are only sifted out beyond so many genes and objectives, since that is slow.
_MAX_NUMBERS = 2**21


class _Solutions(NamedTuple):
    X: np.ndarray
    F: np.ndarray
    #: The run's `evaluator.n_eval` once each had been evaluated.
    n_eval: np.ndarray

    def take(self, rows: np.ndarray) -> "_Solutions":
        return _Solutions(self.X[rows], self.F[rows], self.n_eval[rows])


class Archive:
    """The feasible non-dominated solutions of one run, at any moment of it.

    Pass it to `Solver.solve`. A long run forgets those that an earlier one dominates or equals.
    """

    def __init__(self) -> None:
        self._batches: list[_Solutions] = []
        self._n_numbers, self._limit = 0, _MAX_NUMBERS
        # The front that was last asked for, and when: a later one only has to look at what is new.
        self._latest: tuple[int, _Solutions] | None = None
        #: The run's `evaluator.n_eval` after the last batch.
        self.n_evaluations = 0

    def add(self, X: np.ndarray, F: np.ndarray, is_feasible: np.ndarray, n_eval: int) -> None:
        """Record a batch, after which the run had made `n_eval` evaluations."""
        if n_eval < self.n_evaluations:
            raise ValueError("This archive holds an earlier run; give each run a new one.")
        if n_eval - len(X) < self.n_evaluations:  # some were not counted, so they look old
            self._latest = None
        self.n_evaluations = n_eval
        batch = _Solutions(X, F, np.arange(n_eval - len(X) + 1, n_eval + 1))
        self._batches.append(batch.take(is_feasible & np.isfinite(F).all(axis=1)))
        self._n_numbers += X.size + F.size
        if self._n_numbers > self._limit:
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
        end = self.n_evaluations
        if n_evaluations is not None:
            check_integer("n_evaluations", n_evaluations, 0)
            end = min(n_evaluations, end)
        if not self._batches:
            return np.empty((0, 0)), np.empty((0, 0))
        found = self._joined_batches()
        start, earlier = self._latest if self._latest and self._latest[0] <= end else (0, None)
        new = found.take((found.n_eval > start) & (found.n_eval <= end))
        rivals = new if earlier is None else _joined([earlier, new])
        front = rivals.take(_is_non_dominated(rivals.F))
        self._latest = end, front
        front = front.take(np.lexsort(front.F.T[::-1]))
        return front.X, front.F

    def _joined_batches(self) -> _Solutions:
        if len(self._batches) > 1:
            self._batches = [_joined(self._batches)]
        return self._batches[0]

    def _sift(self) -> None:
        found = self._joined_batches()
        # With time as one more objective, only an earlier solution can dominate.
        kept = found.take(_is_non_dominated(np.column_stack([found.F, found.n_eval])))
        self._batches, self._n_numbers = [kept], kept.X.size + kept.F.size
        self._limit = 2 * self._n_numbers + _MAX_NUMBERS


def _joined(parts: list[_Solutions]) -> _Solutions:
    return _Solutions(*map(np.concatenate, zip(*parts, strict=True)))


def _is_non_dominated(F: np.ndarray) -> np.ndarray:
    return moocore.is_nondominated(F) if len(F) else np.zeros(0, bool)
