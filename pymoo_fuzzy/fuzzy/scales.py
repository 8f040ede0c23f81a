"""What class scores are: votes, or log-odds. That settles how they become probabilities."""

from collections.abc import Sequence

import numpy as np


class Votes:
    """A class's probability is its share of the scores. The baseline holds where all are 0."""

    #: What a margin between two classes is called, and what risks are worked out from.
    margin_name, risk_input_name = "lead in votes", "share of the votes"

    def starts(self, baseline: Sequence[float]) -> np.ndarray:
        """Return each class's score before any rule."""
        return np.zeros(len(baseline))

    def baseline_of(self, shares: np.ndarray) -> np.ndarray:
        """Return the baseline that gives a row these probabilities if no rule fires."""
        return shares

    def probabilities(
        self, totals: np.ndarray, baseline: Sequence[float], logarithmic: bool = False
    ) -> np.ndarray:
        """Turn what rules give each class, of shape (..., n_classes, n_samples), in place."""
        best = totals.max(axis=-2, keepdims=True)
        is_silent = best == (-np.inf if logarithmic else 0)
        if logarithmic:
            totals = np.exp(totals - np.where(is_silent, 0, best))
        totals += is_silent * np.array(baseline)[:, None]
        return totals / totals.sum(axis=-2, keepdims=True)

    def risk_inputs(self, probabilities: np.ndarray) -> np.ndarray:
        """Return classes × rows of what a `RiskMap` multiplies by its slopes."""
        return probabilities.T  # too often exactly 0 or 1 to take logarithms


class LogOdds(Votes):
    """Rules add to the baseline, and probabilities are the softmax."""

    margin_name, risk_input_name = "log-odds", "score"

    def starts(self, baseline: Sequence[float]) -> np.ndarray:
        return np.array(baseline)

    def baseline_of(self, shares: np.ndarray) -> np.ndarray:
        return np.log(shares / shares.max())

    def probabilities(
        self, totals: np.ndarray, baseline: Sequence[float], logarithmic: bool = False
    ) -> np.ndarray:
        totals = np.exp(totals) if logarithmic else totals
        totals += np.array(baseline)[:, None]
        return softmax(totals)

    def risk_inputs(self, probabilities: np.ndarray) -> np.ndarray:
        return np.log(probabilities.T + 1e-300)


def softmax(scores: np.ndarray) -> np.ndarray:
    """Turn log-odds of shape (..., n_classes, n_samples) into probabilities, in place."""
    scores -= scores.max(axis=-2, keepdims=True)
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=-2, keepdims=True)
    return scores
