"""A knowledge base with what the real training rows say of it."""

from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase, softmax
from pymoo_fuzzy.fuzzy.weights import Batch, Evidence, gather_evidence, softmax_regression

# Log-odds already have the right scale, so only their intercepts may move.
_FIXED = 1e12


@dataclass(frozen=True, eq=False)
class Assessment:
    """Everything that a fitted classifier needs; it holds sums, and no rows.

    Attributes
    ----------
    knowledge_base : KnowledgeBase
    class_sizes : ndarray
        The real rows of each class.
    evidence : Evidence
    risk_slopes, risk_intercepts : ndarray
        The map from probabilities to risks, for each class.
    balanced_accuracy : float
        On the training rows, or on their sample if they are many.
    """

    knowledge_base: KnowledgeBase
    class_sizes: np.ndarray
    evidence: Evidence
    risk_slopes: np.ndarray
    risk_intercepts: np.ndarray
    balanced_accuracy: float

    def risk(self, probabilities: np.ndarray) -> np.ndarray:
        """Turn rows × classes of probabilities into those at the real class rates."""
        inputs = _risk_inputs(self.knowledge_base, probabilities)
        return softmax(inputs * self.risk_slopes[:, None] + self.risk_intercepts[:, None]).T


def assess(
    knowledge_base: KnowledgeBase, real: TrainingSet, evidence: Evidence | None = None
) -> Assessment:
    """Measure rules on real rows. Giving the `evidence` saves a pass over them."""
    evidence = evidence or gather_evidence(knowledge_base, real.values, real.y, real.counts)
    rows, sizes, classes = real.sample, real.class_sizes, np.arange(len(real.classes))
    probabilities = knowledge_base.probabilities(rows.values)
    batch = Batch(_risk_inputs(knowledge_base, probabilities), rows.y, rows.counts)
    ridge = _FIXED if knowledge_base.log_odds else 0.1
    start = np.log(sizes / sizes.max()) if real.class_weight == "balanced" else np.zeros(len(sizes))
    risk = softmax_regression([batch], classes, np.ones(len(sizes)), start, ridge, centre=1.0)
    score = balanced_accuracy(probabilities, rows)
    return Assessment(knowledge_base, sizes, evidence, *risk, score)


def balanced_accuracy(probabilities: np.ndarray, rows: TrainingSet) -> float:
    """Return the mean recall of the classes; scikit-learn's checks would outlast a quick fit."""
    right = np.bincount(rows.y, rows.counts * (probabilities.argmax(axis=1) == rows.y))
    return float(np.mean(right / rows.class_sizes))


def _risk_inputs(knowledge_base: KnowledgeBase, probabilities: np.ndarray) -> np.ndarray:
    # Shares of votes are often exactly 0 or 1, which their logarithms would take for certainty.
    return np.log(probabilities.T + 1e-300) if knowledge_base.log_odds else probabilities.T
