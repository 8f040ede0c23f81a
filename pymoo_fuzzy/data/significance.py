"""Whether the rows hold more evidence for a rule than noise would give the best of a search."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

# The share of noise's best score that a rule on telling features needs: for a class of up to 50
# rows, more for each doubling of them, and at most.
_MIN_SHARE, _SHARE_PER_DOUBLING, _MAX_SHARE = 0.03, 0.2, 0.8
# The share for features that tell nothing alone.
_DOUBTFUL_SHARE = 1.2
# That holds in full once the class has so many rows: fewer for the first rule, which says whether
# there is any signal at all.
_AMPLE_ROWS, _AMPLE_ROWS_AT_FIRST = 100, 30
# Among this many choices most features are noise, however few the rows.
_AMPLE_CHOICES = 500


class Proposals(NamedTuple):
    """The best rules of a search, of which one is about to be added.

    Attributes
    ----------
    firing : ndarray of shape (n_rules, n_samples)
    classes, n_conditions : ndarray of shape (n_rules,)
    n_doubtful : ndarray of shape (n_rules,)
        The conditions on features that tell nothing alone, and that no rule uses yet.
    chance : ndarray of shape (n_rules,)
        The squared z-score that noise would get from grouping categories by their classes.
    n_choices : float
        About how many independent conditions the rules were chosen from.
    """

    firing: np.ndarray
    classes: np.ndarray
    n_conditions: np.ndarray
    n_doubtful: np.ndarray
    chance: np.ndarray
    n_choices: float


def needed_scores(proposals: Proposals, learned: KnowledgeBase, data: TrainingSet) -> np.ndarray:
    """Return the squared z-score that each proposal must reach."""
    # The best of n candidates scores about 2 log n on noise alone.
    lengths = proposals.n_conditions
    log_candidates = lengths * np.log(proposals.n_choices) - gammaln(lengths + 1)
    on_noise = 2 * np.maximum(log_candidates, 1)
    # With few rows, a weak rule on telling features still helps more often than it harms.
    sizes = data.real.effective_sizes
    rows = np.minimum(sizes, sizes.sum() - sizes)[proposals.classes]
    doublings = np.log2(np.maximum(rows / 50, 1))
    share = np.minimum(_MIN_SHARE + _SHARE_PER_DOUBLING * doublings, _MAX_SHARE)
    ample = rows / (_AMPLE_ROWS if learned.rules else _AMPLE_ROWS_AT_FIRST)
    ample = np.clip(ample, min(proposals.n_choices / _AMPLE_CHOICES, 1), 1)
    share += proposals.n_doubtful / lengths * ample * (_DOUBTFUL_SHARE - share)
    return share * on_noise + proposals.chance


def squared_z_scores(
    proposals: Proposals, learned: KnowledgeBase, data: TrainingSet, marks: np.ndarray
) -> np.ndarray:
    """Return the score test of each proposal, for what the rules so far cannot express of it.

    `marks` are the log loss's gradients and hessians, of shape (2, n_classes, n_samples).
    """
    factors, scores = data.class_factors, np.zeros(len(proposals.classes))
    # With two classes, a rule against one is a rule for the other.
    shared = learned.firing(data.values) if len(factors) == 2 else None
    for k in np.unique(proposals.classes):
        gradients, hessians = marks[:, k].astype(float)
        own_rules = (rule for rule in learned.rules if rule.consequent == k)
        earlier = learned.with_rules(own_rules).firing(data.values) if shared is None else shared
        rest = _residuals(proposals.firing[proposals.classes == k], earlier, hessians)
        # Weights repeat rows without adding evidence, so they widen the gradient's variance.
        p = (data.y == k) - gradients / data.weights
        other_factor = (factors.sum() - factors[k]) / (len(factors) - 1)
        variances = hessians * (factors[k] * (1 - p) + other_factor * p) * data.units
        # Rules that are nearly always right err less than their modest probabilities say.
        dispersion = (gradients**2 * data.units / data.counts).sum() / (variances.sum() + 1e-12)
        variances *= min(max(dispersion, 0.25), 1)
        variances = np.maximum(
            variances, gradients**2 * (data.units > 2) * data.units / data.counts
        )
        slopes = np.maximum(rest @ gradients, 0)
        scores[proposals.classes == k] = slopes**2 / (rest**2 @ variances + 1e-3)
    return scores


def _residuals(firing: np.ndarray, earlier: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return what is left of each firing after a weighted regression on the earlier ones."""
    inputs = np.vstack([earlier, np.ones(len(weights))])
    weighted = inputs * weights
    gram = weighted @ inputs.T + 1e-9 * (1 + weights.sum()) * np.eye(len(inputs))
    return firing - np.linalg.solve(gram, weighted @ firing.T).T @ inputs
