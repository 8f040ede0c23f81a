"""Jurío's interval-valued reasoning, on the rules of any other method."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner
from pymoo_fuzzy.driver.tuning import polished, tune
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, with_interval_weights
from pymoo_fuzzy.model.assessment import balanced_accuracy
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.objectives.constraints import describe_excess, score_each
from pymoo_fuzzy.problems import WidthTuningProblem
from pymoo_fuzzy.settings import Tuning

_ADVICE = "The defaults work, and so do most measures with Gaussian inputs and spread=0.15."


@dataclass(frozen=True)
class IntervalLearner(Learner):
    """Learn rules with another method, widen their labels, and perhaps tune the widths."""

    inner: Learner
    matching: IntervalMatching
    tuning: Tuning | None

    @property
    def promises(self) -> Sequence[Objective]:
        return [*self.inner.promises, *(self.tuning.constraints if self.tuning else ())]

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        plain = self.inner.learn(X, y, sample_weight, rng)
        data, runs = plain.data, list(plain.runs)
        rules = data.with_means(self.matching.widen(plain.knowledge_base.with_risk(None)))
        if _is_flat(rules):
            raise ValueError(f"{self._pairing()} cannot tell labels apart. {_ADVICE}")
        if rules.intervals:
            rules = with_interval_weights(rules, data.values, data.y, data.weights)
        else:
            rules = self.inner.reweigh(rules, data)
        if self.tuning:
            problem = WidthTuningProblem(
                rules,
                data,
                self.tuning.objectives,
                constraints=self.tuning.constraints,
                matching=self.matching,
            )
            rules, tuning_runs = tune(problem, self.tuning, rng)
            rules, runs = polished(rules, data, self.tuning, self.inner), runs + tuning_runs
        promised = self.inner.promises
        if broken := describe_excess(promised, score_each(promised, [rules], data)[0]):
            raise ValueError(f"With wider labels, the estimator's rules exceed its {broken}.")
        self._warn_of_collapse(plain.knowledge_base, rules, data.sample)
        return Learned([rules], data, runs)

    def _warn_of_collapse(
        self, plain: KnowledgeBase, widened: KnowledgeBase, rows: TrainingSet
    ) -> None:
        if self.matching.is_plain:
            return  # no choice of measure is to blame
        before, after = (
            balanced_accuracy(base.probabilities(rows.values).argmax(axis=1), rows)
            for base in (plain, widened)
        )
        chance = 1 / len(rows.classes)
        if before - after > max((before - chance) / 2, 0.05):
            warnings.warn(
                f"{self._pairing()} can barely tell labels apart: it loses most of what the plain "
                f"rules gain over chance. {_ADVICE}",
                UserWarning,
                stacklevel=5,
            )

    def _pairing(self) -> str:
        return f"similarity={self.matching.similarity!r} with inputs={self.matching.inputs!r}"


def _is_flat(knowledge_base: KnowledgeBase) -> bool:
    """Whether every value matches every label alike."""
    # Without each curve's highest point: a singleton right on a peak is a quirk of the grid.
    curves = [sorted(curve) for curve in set(knowledge_base.curves.values())]
    return bool(curves) and all(curve[-2] - curve[0] < 1e-9 for curve in curves)
