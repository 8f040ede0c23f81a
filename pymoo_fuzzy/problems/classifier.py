"""What the problems share whose solution is a whole classifier."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.objectives import Objective, Variants, evaluate
from pymoo_fuzzy.problems.base import FuzzyProblem


class ClassifierProblem(FuzzyProblem):
    """Objectives see `rows`, the sample of large data. Constraints see all rows of `training`."""

    training: TrainingSet
    rows: TrainingSet
    # How many probabilities one batch may hold, and what runs through the batches.
    _batch_numbers = 2_000_000
    _map: Callable[..., Iterable[np.ndarray]] = map

    def score(self, X: np.ndarray, functions: Sequence[Objective]) -> np.ndarray:
        X = np.atleast_2d(X)
        size = max(self._batch_numbers // (len(self.rows.y) * len(self.rows.classes)), 1)
        batches = [X[start : start + size] for start in range(0, len(X), size)]
        return np.concatenate([*self._map(partial(super().score, functions=functions), batches)])

    def _evaluate(self, X: np.ndarray, out: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        if self.training.is_own_sample or not self.constraints:
            super()._evaluate(X, out)
            return
        # A search would find the solutions that only look feasible on the sample.
        out["F"] = self.score(X, self.objectives)
        out["G"] = np.vstack([evaluate(self.constraints, self._on_all_rows(x), 1) for x in X])

    def _on_all_rows(self, x: np.ndarray) -> Variants:
        return Variants.of(self.knowledge_base(x), self.training)

    def _bounded(self, X: Any) -> np.ndarray:
        X = np.atleast_2d(np.asarray(X, float))
        if X.ndim != 2 or X.shape[1] != self.n_var:
            raise ValueError(f"A solution has {self.n_var} genes; got the shape {X.shape}.")
        return np.fmin(np.fmax(X, self.xl), self.xu)
