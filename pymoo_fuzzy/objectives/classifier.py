"""Objectives of a whole classifier: how well it fits, and how far its labels have moved."""

import numpy as np

from pymoo_fuzzy.objectives.variants import Variants


def log_loss(variants: Variants) -> np.ndarray:
    """The mean log loss, under the rows' and the classes' weights."""
    data, flat = variants.data, variants.probabilities.reshape(len(variants), -1)
    truth = flat.take(data.y * len(data.y) + np.arange(len(data.y)), axis=1)
    return -(np.log(truth + 1e-300) * data.weights).sum(axis=1) / data.weights.sum()


def penalised_loss(variants: Variants) -> np.ndarray:
    """The loss by which log-odds rules are learned, on the scale of a mean log loss."""
    total = 2 * variants.data.loss_weights.sum(dtype=float)
    return (variants.deviance + variants.penalty) / total


def weighted_error(variants: Variants) -> np.ndarray:
    """The weighted share of wrong rows: 1 - balanced accuracy, under balanced class weights."""
    data = variants.data
    class_weights = np.bincount(data.y, data.weights, len(data.classes))
    error_rates = variants.errors / np.where(data.class_sizes > 0, data.class_sizes, 1)
    # Rounded, or else noise would keep a larger classifier with the same error on the front.
    return ((error_rates * class_weights).sum(axis=1) / class_weights.sum()).round(14)


def penalised_error(variants: Variants) -> np.ndarray:
    """FARC-HD's loss: the error in percent, and 5 for each row or class that has no rule.

    We add 10 × `displacement`, without which shifts fit a sampler's rows too closely.
    """
    data = variants.data
    n_uncovered = variants.count(variants.uncovered, np.zeros_like(data.y), 1)[:, 0]
    n_silent_classes = (variants.rules_per_class == 0).sum(axis=1)
    penalties = 5 * (n_uncovered + n_silent_classes) + 10 * displacement(variants)
    return (100 * weighted_error(variants) + penalties).round(10)


def displacement(variants: Variants) -> np.ndarray:
    """The sum of the squared changes."""
    return (variants.changes**2).sum(axis=1)


def interpretability_loss(variants: Variants) -> np.ndarray:
    """1 - GM3M, which for pure shifts is 1 - (1 - 2 × the largest shift) ** (1/3)."""
    return 1 - np.cbrt(1 - 2 * np.abs(variants.changes).max(axis=1, initial=0))
