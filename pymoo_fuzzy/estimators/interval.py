"""Jurío's interval-valued reasoning, around any of our learners."""

import warnings
from typing import Any

import numpy as np

from pymoo_fuzzy.driver import tune
from pymoo_fuzzy.estimators.base import Learned, RuleClassifier, generator, tuning_settings
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, Measure
from pymoo_fuzzy.problems import WidthTuningProblem
from pymoo_fuzzy.settings import Tuning

# A matching degree that varies less than this over a feature's range barely sees the value.
_FAINT = 0.1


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
        self._check_contrast(rules)
        rules = learner._reweigh(rules, data)
        if tuning:
            rules, tuning_runs = tune(
                WidthTuningProblem(rules, data, matching=matching), tuning, rng
            )
            rules, runs = learner._reweigh(rules, data), runs + tuning_runs
        return Learned(rules, runs, real, data)

    def _learner(self) -> RuleClassifier:
        if self.estimator is not None and not isinstance(self.estimator, RuleClassifier):
            raise ValueError(f"estimator must be one of our classifiers; got {self.estimator!r}.")
        return ChiClassifier() if self.estimator is None else self.estimator

    def _check_contrast(self, knowledge_base: KnowledgeBase) -> None:
        # Without each curve's highest knot: a singleton right on a peak is a quirk of the grid.
        curves = [sorted(curve)[:-1] for curve in knowledge_base.curves.values()]
        # Relative, since degrees that are all small still keep their proportions.
        contrast = max((1 - c[0] / c[-1] if c[-1] > 1e-6 else 0 for c in curves), default=1)
        what = f"similarity={self.similarity!r} with inputs={self.inputs!r}"
        advice = "Use inputs='gaussian' with a spread near 0.15."
        if contrast < 1e-9:
            raise ValueError(
                f"{what} cannot tell labels apart: every value matches alike. {advice}"
            )
        if contrast < _FAINT:
            warnings.warn(
                f"{what} can barely tell labels apart. {advice}", UserWarning, stacklevel=4
            )

    def _n_jobs(self) -> int | None:
        return self._learner()._n_jobs()
