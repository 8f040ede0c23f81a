"""Jurío's interval-valued reasoning, around any of our learners."""

import warnings
from typing import Any

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.iterative import tune
from pymoo_fuzzy.estimators.base import Learned, RuleClassifier, generator, tuning_settings
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, Measure
from pymoo_fuzzy.model.assessment import balanced_accuracy
from pymoo_fuzzy.problems import WidthTuningProblem
from pymoo_fuzzy.settings import Tuning

_ADVICE = "The defaults work, and so do most measures with Gaussian inputs and spread=0.15."


class IntervalClassifier(RuleClassifier):
    """Learn rules with another classifier, then match inputs with interval-valued labels.

    Certainty factors stay as learned. Log-odds are fitted again to the new matching degrees.

    Parameters
    ----------
    estimator : ChiClassifier or FuzzyRuleClassifier, default ChiClassifier()
        It is never changed.
    similarity : str, function or None
        "gorzalczany", "mitchell", "bustince", "zeng_li", "wu_mendel" or "jaccard"; a function as
        `IntervalMatching` describes; or None for plain interval matching.
    inputs : {"singleton", "gaussian", "interval_gaussian"}
        The set that a value becomes. Mitchell, Zeng–Li and Bustince need a Gaussian kind.
    spread : float
        A Gaussian input's standard deviation, as a share of the feature's range.
    width : float
        How much wider each label's upper bound is than the label, from 0 to 1.
    tuning : bool or Tuning
        Whether, and how, to tune each label's width.
    random_state : int, Generator or RandomState, optional
        Seeds the tuning and the estimator. By default the estimator's own is used.
    """

    def __init__(
        self,
        estimator: RuleClassifier | None = None,
        similarity: str | Measure | None = "gorzalczany",
        inputs: str = "singleton",
        *,
        spread: float = 0.15,
        width: float = 0.5,
        tuning: bool | Tuning = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.similarity = similarity
        self.inputs = inputs
        self.spread = spread
        self.width = width
        self.tuning = tuning
        self.random_state = random_state

    def _learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        matching = IntervalMatching(self.similarity, self.inputs, self.spread, self.width)
        learner, tuning = self._learner(), tuning_settings(self.tuning)
        rng = generator(learner.random_state) if self.random_state is None else rng
        plain, runs, real, data, _ = learner._learn(X, y, sample_weight, rng)
        rules = matching.widen(plain)
        if _is_flat(rules):
            raise ValueError(f"{self._pairing()} cannot tell labels apart. {_ADVICE}")
        rules = learner._reweigh(rules, data)
        if tuning:
            problem = WidthTuningProblem(
                rules, data, tuning.objectives, constraints=tuning.constraints, matching=matching
            )
            rules, tuning_runs = tune(problem, tuning, rng)
            rules, runs = learner._reweigh(rules, data), runs + tuning_runs
        self._warn_of_collapse(plain, rules, data.sample)
        return Learned(rules, runs, real, data)

    def _learner(self) -> RuleClassifier:
        learner = ChiClassifier() if self.estimator is None else self.estimator
        if not isinstance(learner, RuleClassifier) or isinstance(learner, IntervalClassifier):
            raise ValueError(
                f"estimator must be a ChiClassifier or a FuzzyRuleClassifier; got {learner!r}."
            )
        return learner

    def _warn_of_collapse(
        self, plain: KnowledgeBase, widened: KnowledgeBase, rows: TrainingSet
    ) -> None:
        if self.similarity in (None, "gorzalczany") and self.inputs == "singleton":
            return  # plain interval matching: no choice of measure is to blame
        before, after = (
            balanced_accuracy(b.probabilities(rows.values), rows) for b in (plain, widened)
        )
        chance = 1 / len(rows.classes)
        if before - after > max((before - chance) / 2, 0.05):
            warnings.warn(
                f"{self._pairing()} can barely tell labels apart: it loses most of what the plain "
                f"rules gain over chance. {_ADVICE}",
                UserWarning,
                stacklevel=4,
            )

    def _pairing(self) -> str:
        return f"similarity={self.similarity!r} with inputs={self.inputs!r}"

    def _n_jobs(self) -> int | None:
        return self._learner()._n_jobs()


def _is_flat(knowledge_base: KnowledgeBase) -> bool:
    """Whether every value matches every label alike."""
    # Without each curve's highest point: a singleton right on a peak is a quirk of the grid.
    curves = [sorted(curve) for curve in set(knowledge_base.curves.values())]
    return bool(curves) and all(curve[-2] - curve[0] < 1e-9 for curve in curves)
