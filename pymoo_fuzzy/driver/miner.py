"""Mine candidate rules for rule selection."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer, check_number, check_option
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule
from pymoo_fuzzy.fuzzy.weights import gather_evidence
from pymoo_fuzzy.search.vocabulary import Vocabulary

RULE_WEIGHTS = ("log_odds", "confidence")
# Of more conditions than this, those that tell least on their own are left out.
_MAX_VOCABULARY = 400
# How many antecedents of each length are grown further, for each class.
_BEAM = 150
# FARC-HD grows them all, until their firing on the rows would fill an array of this size.
_MAX_CELLS = 20_000_000
# A rule must cover this much of an average row, however little its class weighs.
_MIN_ROWS = 0.1


@dataclass(frozen=True, kw_only=True)
class Miner:
    """Grow antecedents for each class, and keep those that cover its rows in different ways.

    Parameters
    ----------
    max_conditions : int
        The most conditions in a rule.
    n_singles : int
        How many of each class's best single conditions are candidates in any case.
    n_covering : int
        The most rules that are then taken for each class, one after another. Each is the best by
        weighted relative accuracy, where a row that has been covered i times weighs 1 / (i + 1).
    n_covers, threshold : int, float
        A row is done with once `n_covers` of these rules fire on it above `threshold`.
    min_support : float
        The least share of its class that a rule covers.
    min_confidence, max_confidence : float
        A rule must exceed the first, and grows no further once it exceeds the second.
    ranges : bool
        Whether conditions may say "at least", "at most" and "A or B".
    apriori : bool
        Whether to follow FARC-HD: an antecedent is the join of two that may both grow, a rule's
        measure is multiplied by its confidence, and covered rows of other classes lose weight too.
    rule_weight : {"log_odds", "confidence"}
        Whether rule selection fits log-odds for each solution, or adds up votes of confidences.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
        How the mined rules join their conditions. The search for them uses the product.
    """

    max_conditions: int = 2
    n_singles: int = 15
    n_covering: int = 10
    n_covers: int = 10
    threshold: float = 0.5
    min_support: float = 0.05
    min_confidence: float = 0.0
    max_confidence: float = 0.95
    ranges: bool = True
    apriori: bool = False
    rule_weight: str = "log_odds"
    t_norm: TNorm = "product"

    def __post_init__(self) -> None:
        for name in ("max_conditions", "n_covering", "n_covers"):
            check_integer(name, getattr(self, name), 1)
        check_integer("n_singles", self.n_singles, 0)
        for name in ("min_support", "min_confidence", "max_confidence", "threshold"):
            check_number(name, getattr(self, name), 0, 1)
        check_option("rule_weight", self.rule_weight, RULE_WEIGHTS)

    @classmethod
    def farc_hd(cls) -> Self:
        """Return the first two stages of FARC-HD, with KEEL's settings."""
        return cls(
            max_conditions=3,
            n_singles=0,
            n_covering=1000,
            n_covers=2,
            threshold=0.0,
            min_confidence=0.4,
            max_confidence=0.8,
            ranges=False,
            apriori=True,
            rule_weight="confidence",
        )

    def mine(self, data: TrainingSet) -> KnowledgeBase:
        """Return the candidates, each with its confidence as its weight."""
        rows = data.sample
        conditions = _informative_conditions(data, self.ranges)
        singles = data.knowledge_base(Rule((condition,), 0) for condition in conditions)
        degrees = singles.firing(rows.values).astype(np.float32)
        features = np.array([condition.feature for condition in conditions], np.int64)
        rules = []
        for k in range(len(data.classes) if conditions else 0):
            tree = _Tree(self, degrees, features, rows, k)
            found = [*tree.best_singles(), *islice(tree.covering(), self.n_covering)]
            for terms in dict.fromkeys(found):
                rules.append(Rule(tuple(conditions[term] for term in terms), k))
        log_odds = self.rule_weight == "log_odds"
        mined = data.knowledge_base(rules, t_norm=self.t_norm, log_odds=log_odds)
        shares, _ = gather_evidence(mined, rows.values, rows.y, rows.weights)
        return mined.with_weights(shares[mined.consequents, np.arange(len(rules))], mined.baseline)


def _informative_conditions(data: TrainingSet, ranges: bool) -> list[AnyCondition]:
    """Return the conditions on labels: all, or those that tell most alone."""
    rows = data.sample
    conditions = list(Vocabulary(rows, ranges, ramps=False))
    if len(conditions) <= _MAX_VOCABULARY:
        return conditions
    singles = data.knowledge_base(Rule((condition,), 0) for condition in conditions)
    shares, coverage = gather_evidence(singles, rows.values, rows.y, rows.weights)
    priors = np.bincount(rows.y, rows.weights) / rows.weights.sum()
    lift = (np.abs(shares - priors[:, None]) * coverage / priors[:, None]).sum(axis=0)
    return [conditions[i] for i in np.sort(np.argsort(-lift, kind="stable")[:_MAX_VOCABULARY])]


class _Tree:
    """One class's antecedents, as a grid of parents × one more condition.

    Their sums over the rows are then one matrix product, and no candidates × rows array exists.
    """

    def __init__(
        self, miner: Miner, degrees: np.ndarray, features: np.ndarray, rows: TrainingSet, k: int
    ) -> None:
        self.miner, self.degrees, self.in_class = miner, degrees, rows.y == k
        self.weights = (rows.weights / rows.weights.sum()).astype(np.float32)
        self.share = self.weights[self.in_class].sum()
        self.other_share = self.weights[~self.in_class].sum()
        least_support = max(miner.min_support * self.share, _MIN_ROWS / rows.counts.sum())
        beam = max(_MAX_CELLS // max(degrees.shape), _BEAM) if miner.apriori else _BEAM

        self.parents: list[tuple[int, ...]] = []
        parents, levels = [tuple[int, ...]()], []
        firing, allowed = np.ones_like(self.weights)[None], np.ones((1, len(degrees)), bool)
        for length in range(1, miner.max_conditions + 1):
            own = self._sums(firing, self.weights * self.in_class)
            others = self._sums(firing, self.weights * ~self.in_class)
            confidence = own / np.maximum(own + others, 1e-30)
            frequent = allowed & (own >= least_support)
            self.parents += parents
            levels.append((firing, own, others, frequent & (confidence > miner.min_confidence)))
            grows = frequent & (confidence <= miner.max_confidence)
            if length == miner.max_conditions or not grows.any():
                break
            children = _best_children(parents, own * confidence * grows, beam)
            parents, (grown, added) = list(children), np.array(list(children.values())).T
            firing = firing[grown] * degrees[added]
            if miner.apriori:
                # AB and AC join into ABC.
                allowed = grows[grown] & (features > features[added, None])
            else:
                allowed = allowed[grown] & (features != features[added, None])
        stacked = map(np.concatenate, zip(*levels, strict=True))
        self.firing, self.own, self.others, self.eligible = stacked

    def _sums(self, firing: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return the sum of firing × row weight, for each parent with each condition."""
        rows = np.flatnonzero(weights)
        return (firing.take(rows, axis=1) * weights[rows]) @ self.degrees.take(rows, axis=1).T

    def best_singles(self) -> list[tuple[int, ...]]:
        """Return the conditions that hold most in the class, compared with the other classes."""
        gain = (self.own[0] / self.share - self.others[0] / self.other_share) * self.eligible[0]
        best = np.argsort(-gain, kind="stable")[: self.miner.n_singles]
        return [(term,) for term in best.tolist() if gain[term] > 0]

    def covering(self) -> Iterator[tuple[int, ...]]:
        """Yield the best antecedent again and again, each time giving its rows less weight."""
        miner, cells, seen = self.miner, np.nonzero(self.eligible), set()
        covers, weights = np.zeros_like(self.weights), self.weights
        own, others, left = self.own[cells], self.others[cells], self.eligible[cells]
        factor = own / (own + others) if miner.apriori else 1
        # Below this, what is left of a sum is rounding noise.
        while (left := left & (own > 1e-6 * self.share)).any():
            # Weighted relative accuracy, in a form that stays precise under extreme costs.
            contrast = own / self.share - others / self.other_share
            gain = factor * contrast * own / np.maximum(own + others, 1e-30)
            best = np.where(left, gain, -np.inf).argmax()
            left[best], parent, term = False, cells[0][best], int(cells[1][best])
            if (terms := tuple(sorted((*self.parents[parent], term)))) in seen:
                continue
            seen.add(terms)
            yield terms
            fired = self.firing[parent] * self.degrees[term] > miner.threshold
            covers += fired & (self.in_class | miner.apriori)
            before, weights = weights, self.weights * (covers < miner.n_covers) / (covers + 1)
            own -= self._sums(self.firing, (before - weights) * self.in_class)[cells]
            others -= self._sums(self.firing, (before - weights) * ~self.in_class)[cells]


def _best_children(
    parents: list[tuple[int, ...]], gain: np.ndarray, beam: int
) -> dict[tuple[int, ...], tuple[int, int]]:
    """Return the best different antecedents in a grid, each with its parent and its last term."""
    children: dict[tuple[int, ...], tuple[int, int]] = {}
    for cell in np.argsort(-gain, axis=None, kind="stable")[: np.count_nonzero(gain)].tolist():
        parent, term = divmod(cell, gain.shape[1])
        children.setdefault(tuple(sorted((*parents[parent], term))), (parent, term))
        if len(children) == beam:
            break
    return children
