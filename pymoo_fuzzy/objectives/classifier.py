"""Objectives of a whole classifier."""

from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet


@dataclass
class Variants:
    """A population of tuned knowledge bases, as an objective of tuning sees it.

    Attributes
    ----------
    changes : ndarray, variants × genes
        How far each label is from the untuned one, from -0.5 to 0.5.
    probabilities : ndarray, variants × classes × rows
        What each variant predicts on `data`.
    data : TrainingSet
    """

    changes: np.ndarray
    probabilities: np.ndarray
    data: TrainingSet


def log_loss(variants: Variants) -> np.ndarray:
    """The log loss, summed with the rows' weights."""
    data, flat = variants.data, variants.probabilities.reshape(len(variants.changes), -1)
    truth = flat.take(data.y * len(data.y) + np.arange(len(data.y)), axis=1)
    return -(np.log(truth + 1e-300) * data.weights).sum(axis=1)


def weighted_error(variants: Variants) -> np.ndarray:
    """The weighted share of wrong rows: 1 - balanced accuracy, under balanced class weights."""
    wrong = variants.probabilities.argmax(axis=1) != variants.data.y
    return (wrong * variants.data.weights).sum(axis=1) / variants.data.weights.sum()


def displacement(variants: Variants) -> np.ndarray:
    """The sum of the squared changes."""
    return (variants.changes**2).sum(axis=1)


def interpretability_loss(variants: Variants) -> np.ndarray:
    """1 - GM3M, which for pure shifts is 1 - (1 - 2 × the largest shift) ** (1/3)."""
    return 1 - np.cbrt(1 - 2 * np.abs(variants.changes).max(axis=1))
