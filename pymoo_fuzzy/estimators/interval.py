"""Jurío's interval-valued reasoning, around any of our learners."""

from typing import Any

from pymoo_fuzzy.driver.interval import IntervalLearner
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.estimators.parameters import tuning_settings
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, Measure
from pymoo_fuzzy.settings import Tuning


class IntervalClassifier(RuleClassifier):
    """Learn rules with another classifier, then match inputs with interval-valued labels.

    Certainty factors stay as learned. Log-odds are fitted again to the new matching degrees.
    Categories stay crisp. Set an operating point on this classifier, not on the one that it wraps.

    Parameters
    ----------
    estimator : another of our classifiers, default ChiClassifier()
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
    construction : {"stretch", "tizhoosh"}
        How a label μ becomes an interval: with longer slopes for its upper bound, or as Tizhoosh's
        [μ^α, μ^(1/α)], with α = 1 + 2 × `width`.
    keep_intervals : bool
        Whether both bounds are kept through firing, weights and scores, so that an order on
        intervals decides. The rules must vote, and each weight becomes an interval of confidence.
        Probabilities, coverage, precision and plots use midpoints. Only plain matching, Gorzalczany
        and Bustince give intervals; other measures give both bounds the same degree.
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
        construction: str = "stretch",
        keep_intervals: bool = False,
        tuning: bool | Tuning = False,
        random_state: Any = None,
    ) -> None:
        self.estimator = estimator
        self.similarity = similarity
        self.inputs = inputs
        self.spread = spread
        self.width = width
        self.construction = construction
        self.keep_intervals = keep_intervals
        self.tuning = tuning
        self.random_state = random_state

    def learner(self) -> IntervalLearner:
        matching = IntervalMatching(
            self.similarity,
            self.inputs,
            self.spread,
            self.width,
            self.construction,
            self.keep_intervals,
        )
        wrapped = self._wrapped()
        if getattr(wrapped, "monotonic_cst", None) is not None and not matching.is_plain:
            raise ValueError(
                "monotonic_cst only holds with the default similarity and singleton inputs: by "
                "other measures, a value's match can fall while its membership rises."
            )
        given = getattr(wrapped, "initial_rules", None)
        if wrapped._operating_point or (isinstance(given, KnowledgeBase) and given.threshold):
            raise ValueError(
                "estimator has a threshold, but wider labels give other risks. Wrap one without "
                "it, and call with_threshold on the fitted IntervalClassifier."
            )
        return IntervalLearner(wrapped.learner(), matching, tuning_settings(self.tuning))

    def _wrapped(self) -> RuleClassifier:
        wrapped = ChiClassifier() if self.estimator is None else self.estimator
        if not isinstance(wrapped, RuleClassifier) or isinstance(wrapped, IntervalClassifier):
            raise ValueError(
                f"estimator must be a ChiClassifier or another of our learners; got {wrapped!r}."
            )
        return wrapped

    def _expanded(self, name: str) -> Any:
        return self._wrapped() if name == "estimator" else super()._expanded(name)

    def _seed(self) -> Any:
        return self._wrapped().random_state if self.random_state is None else self.random_state

    def _weight_kind(self) -> str:
        return self._wrapped()._weight_kind()

    def _n_jobs(self) -> int | None:
        return getattr(self.estimator, "n_jobs", None)
