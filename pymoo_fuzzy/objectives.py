"""Objectives: functions from a batch of solutions to one number each, to be minimised."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.rules import Rule

Objective = Callable[[Any], np.ndarray]


@dataclass
class Candidates:
    """A population of rules, as an objective of rule search sees it.

    Attributes
    ----------
    accuracy : ndarray
        The marking's score of each rule. Higher is better.
    n_conditions : ndarray
    classes : ndarray
        Each rule's index into `data.classes`.
    data : TrainingSet
        The rows that are searched.
    marks : ndarray, 2 × classes × rows
        What the rules so far leave to explain. See `Marking.marks`.
    """

    accuracy: np.ndarray
    n_conditions: np.ndarray
    classes: np.ndarray
    data: TrainingSet
    marks: np.ndarray
    _rules: Callable[[], list[Rule]]
    _t_norm: str

    @property
    def rules(self) -> list[Rule]:
        """The rules themselves."""
        return self._rules()

    @property
    def firing(self) -> np.ndarray:
        """How strongly each rule fires on each row of `data`: rules × rows."""
        return self.data.knowledge_base(self.rules, t_norm=self._t_norm).firing(self.data.values)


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


def inaccuracy(candidates: Candidates) -> np.ndarray:
    """Minus each rule's accuracy, as the marking defines it."""
    return -candidates.accuracy


def length(candidates: Candidates) -> np.ndarray:
    """Each rule's number of conditions."""
    return candidates.n_conditions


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


def evaluate(objectives: Sequence[Objective], population: Any, size: int) -> np.ndarray:
    """Return solutions × objectives, or name the objective that gave something else."""
    F = np.empty((size, len(objectives)))
    for column, objective in enumerate(objectives):
        values = np.asarray(objective(population), float)
        if values.shape != (size,) or not np.isfinite(values).all():
            name = getattr(objective, "__name__", objective)
            raise ValueError(f"The objective {name} must give one finite number per solution.")
        F[:, column] = values
    return F
