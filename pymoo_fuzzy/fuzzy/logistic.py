"""Logistic regression in which each input adds to the score of one class, and never subtracts."""

from typing import NamedTuple

import numpy as np

from pymoo_fuzzy._utils.checks import check_indices
from pymoo_fuzzy.fuzzy import _logistic_kernels as kernels


class Regression(NamedTuple):
    """The rows of a regression, and its penalty: ridge × Σ(weight - centre)²."""

    y: np.ndarray
    sample_weight: np.ndarray
    ridge: float
    centre: float = 0.0
    #: With two classes, a part of each row's log-odds that is not fitted.
    offset: np.ndarray | float = 0.0

    def fit(
        self, inputs: np.ndarray, classes: np.ndarray, weights: np.ndarray, intercepts: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, float]:
        """Return the weights, the intercepts and the penalised deviance, from a first guess."""
        places = np.arange(len(inputs))[None]
        fitted = self.fit_each(inputs, places, classes[None], weights[None], intercepts[None])
        return fitted[0][0], fitted[1][0], float(fitted[2][0])

    def fit_each(
        self,
        inputs: np.ndarray,
        places: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
        intercepts: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Fit several models, each on the inputs at its row of `places`, which -1 pads."""
        if inputs.shape[1:] != self.y.shape or not places.shape == classes.shape == weights.shape:
            raise ValueError("Each input needs a value for each row, a class and a weight.")
        check_indices(self.y, intercepts.shape[1])
        weights, intercepts = np.array(weights, float), np.array(intercepts, float)
        rows, losses = np.zeros((3, len(self.y)), np.float32), np.empty(len(places))
        rows[1], rows[2] = self.sample_weight, self.offset
        kernels.fit_population(
            np.require(inputs, np.float32, ["C", "W"]),
            np.array(places, np.int64, order="C"),
            np.array(classes, np.int64, order="C"),
            np.array(self.y, np.int64),
            rows,
            float(self.ridge),
            float(self.centre),
            weights,
            intercepts,
            losses,
        )
        return weights, intercepts, losses
