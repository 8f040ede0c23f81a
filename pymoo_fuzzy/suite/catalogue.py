"""The suite's problems. A published one never changes: give a changed one a new name."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes, load_digits, load_wine

from pymoo_fuzzy.suite.genes import Bits, BitsAndShifts, Genes, RuleSets, Shifts, Weights
from pymoo_fuzzy.suite.planted import make_planted
from pymoo_fuzzy.suite.table import Rows, Table
from pymoo_fuzzy.suite.votes import (
    Measure,
    at_most,
    brier_score,
    class_error,
    displacement,
    feature_cost,
    mistaken,
    n_conditions,
    parity_gap,
    rejected,
)

# So many solutions are scored at once, so that their numbers stay in the cache.
_BATCH_SIZE = 128


class Definition(NamedTuple):
    """A problem before it is scaled. `is_exact` says that its front comes from enumeration."""

    genes: Genes
    objectives: Sequence[Measure]
    constraints: Sequence[Measure] = ()
    is_exact: bool = False

    def measure(self, X: np.ndarray, rows: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Return the objectives and the constraints of solutions within the bounds."""
        X, measures = np.ascontiguousarray(X, float), [*self.objectives, *self.constraints]
        values = np.empty((len(X), len(measures)))
        for start in range(0, len(X), _BATCH_SIZE):
            votes = self.genes.votes(X[start : start + _BATCH_SIZE], rows)
            for column, measure in enumerate(measures):
                values[start : start + _BATCH_SIZE, column] = measure(votes)
        return values[:, : len(self.objectives)], values[:, len(self.objectives) :]


def _cancer(*n_labels: int) -> Table:
    X, is_benign = load_breast_cancer(return_X_y=True)
    return Table(X, 1 - is_benign, n_labels)


def _diabetes(*n_labels: int) -> Table:
    X, progression = load_diabetes(return_X_y=True, scaled=False)
    return Table(X, progression > 200, n_labels)


def _digits(*digits: int) -> Table:
    X, y = load_digits(return_X_y=True)
    return Table(X[np.isin(y, digits)], y[np.isin(y, digits)], (2, 3))


def _wine(*n_labels: int) -> Table:
    X, y = load_wine(return_X_y=True)
    return Table(X, y, n_labels)


def _planted(n_features: int, n_rules: int, minority_share: float, seed: int) -> Table:
    X, y, _ = make_planted(
        600,
        n_features,
        n_rules=n_rules,
        n_conditions=2,
        minority_share=minority_share,
        noise=0.1,
        random_state=seed,
    )
    return Table(X, y, (2, 3, 4))


def _errors(n_classes: int) -> list[Measure]:
    return [class_error(k) for k in range(n_classes)]


_DEFINITIONS: dict[str, Callable[[], Definition]] = {
    "wine_bits": lambda: Definition(
        Bits(_wine(2, 3, 4, 5), 60, 5), [brier_score, feature_cost], is_exact=True
    ),
    "planted_bits": lambda: Definition(
        Bits(_planted(10, 4, 0.3, seed=1), 100, 4), [*_errors(2), n_conditions], is_exact=True
    ),
    "digits_bits": lambda: Definition(
        Bits(_digits(3, 5, 8, 9), 120, 40), [brier_score, n_conditions]
    ),
    "diabetes_bits": lambda: Definition(
        Bits(_diabetes(2, 3, 4, 5), 100, 20), _errors(2), [at_most(parity_gap, 0.05)]
    ),
    "diabetes_rules": lambda: Definition(RuleSets(_diabetes(2), 3, 2), _errors(2), is_exact=True),
    "planted_rules": lambda: Definition(
        RuleSets(_planted(12, 5, 0.15, seed=2), 8, 3), [brier_score, n_conditions]
    ),
    "cancer_rules": lambda: Definition(
        RuleSets(_cancer(4, 5), 6, 3), [mistaken, rejected, feature_cost]
    ),
    "digits_rules": lambda: Definition(
        RuleSets(_digits(3, 5, 8, 9), 8, 2), [*_errors(4), feature_cost]
    ),
    "cancer_reals": lambda: Definition(Shifts(_cancer(3, 4, 5), 12), [brier_score, displacement]),
    "digits_reals": lambda: Definition(
        Weights(_digits(1, 3, 8, 9), 32),
        [class_error(k) for k in (1, 2, 3)],
        [at_most(class_error(0), 0.1)],
    ),
    "diabetes_mixed": lambda: Definition(
        BitsAndShifts(_diabetes(2, 3, 4, 5), 30), [*_errors(2), parity_gap, n_conditions]
    ),
    "planted_mixed": lambda: Definition(
        BitsAndShifts(_planted(12, 6, 0.1, seed=3), 30),
        [brier_score, n_conditions],
        [at_most(class_error(0), 0.2), at_most(class_error(1), 0.4)],
    ),
}

#: The names that `get_problem` takes.
PROBLEMS = tuple(_DEFINITIONS)


@cache
def definition_of(name: str) -> Definition:
    """Return a problem's definition, which is built once in a process."""
    return _DEFINITIONS[name]()
