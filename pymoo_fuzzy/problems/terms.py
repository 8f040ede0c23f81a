"""The degrees that rule sets are scored from, tabulated once by the inference path."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.fuzzy.weights import gather_evidence
from pymoo_fuzzy.limits import MAX_TABULATED_DEGREES
from pymoo_fuzzy.problems import _rule_set_kernels as kernels
from pymoo_fuzzy.problems._discriminant_kernels import fit_discriminants
from pymoo_fuzzy.problems.chromosome import Chromosome

# What is added to each firing's variance: a floor, and more where the effective rows are few.
_RIDGE, _RIDGE_FOR_ONE_ROW = 0.01, 4.0


class RuleArrays(NamedTuple):
    """A population of rule sets. A rule whose first term is -1 is absent.

    Attributes
    ----------
    terms : ndarray of shape (n_solutions, max_rules, max_terms)
        Indices into a `TermTable`, padded at the end with -1.
    classes, weights : ndarray of shape (n_solutions, max_rules)
    baselines : ndarray of shape (n_solutions, n_classes)
    """

    terms: np.ndarray
    classes: np.ndarray
    weights: np.ndarray
    baselines: np.ndarray

    @property
    def present(self) -> np.ndarray:
        """Which places hold a rule."""
        return self.terms[:, :, 0] >= 0

    def keeping(self, kept: np.ndarray) -> "RuleArrays":
        """Return the population with only the `kept` (solutions × places) of its rules."""
        return self._replace(terms=np.where(kept[:, :, None], self.terms, -1))


class TermTable:
    """How far each row meets each term: a condition, or a whole antecedent.

    Parameters
    ----------
    sources : sequence of KnowledgeBase
        The antecedent of each of their rules is one term. The first also says how rules combine.
    rows : TrainingSet
    """

    def __init__(self, sources: Sequence[KnowledgeBase], rows: TrainingSet) -> None:
        self.sources, self.rows = sources, rows
        self.antecedents = [rule.conditions for source in sources for rule in source.rules]
        if len(self.antecedents) * len(rows.y) > MAX_TABULATED_DEGREES:
            raise ValueError(
                f"{len(self.antecedents):,} conditions and their shifts on {len(rows.y):,} rows "
                f"exceed {MAX_TABULATED_DEGREES:,} degrees. Use fewer features or no shifts."
            )
        if any(p.unknown(rows.values[:, f]).any() for f, p in enumerate(rows.partitions)):
            sources = [rows.with_means(source) for source in sources]
        self.degrees = np.concatenate([source.firing(rows.values) for source in sources])
        self.log_odds, self.winning = sources[0].log_odds, sources[0].reasoning == "winning"
        self._t_norm = kernels.T_NORMS[sources[0].t_norm]
        self._class_weights = np.bincount(rows.y, rows.weights, len(rows.classes))

    @cached_property
    def on_real_rows(self) -> "TermTable":
        """The same terms on the rows before resampling."""
        return TermTable(self.sources, self.rows.real)

    @cached_property
    def effective_rows(self) -> float:
        """How many real rows of equal weight would measure the weighted error as precisely."""
        shares = self._class_weights / self._class_weights.sum()
        return float(1 / (shares**2 / self.rows.real.effective_sizes).sum())

    @cached_property
    def lengths(self) -> np.ndarray:
        """Each term's number of conditions, and a last 0 for the padding."""
        return np.array([*map(len, self.antecedents), 0])

    @cached_property
    def features(self) -> np.ndarray:
        """The features of each term's conditions, padded with -1, and a last row of padding."""
        features = np.full((len(self.lengths), max(self.lengths.max(), 1)), -1)
        for term, antecedent in enumerate(self.antecedents):
            features[term, : len(antecedent)] = [condition.feature for condition in antecedent]
        return features

    def predictions(self, rules: RuleArrays, votes_only: bool = False) -> np.ndarray:
        """Return solutions × rows of class indices, with -1 where no class has a score.

        With `votes_only`, log-odds count without their baseline.
        """
        return self._predict(rules, self.log_odds and not votes_only, n_scored=0)[0]

    def scores(self, rules: RuleArrays) -> np.ndarray:
        """Return solutions × classes × rows of votes, or of log-odds."""
        return self._predict(rules, self.log_odds, n_scored=len(rules.terms))[1]

    def moments(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each rule's weighted sum of firing in each class, and each pair's over all."""
        y, n_rules = self.rows.y, terms.shape[1]
        starts = np.flatnonzero(np.diff(y, prepend=-1))
        stretches = np.column_stack([starts, [*starts[1:], len(y)], y[starts]])
        totals = np.zeros((len(terms), n_rules, len(self._class_weights)))
        products = np.zeros((len(terms), n_rules, n_rules))
        kernels.moments(
            self.degrees, terms, self._t_norm, stretches, self.rows.weights, totals, products
        )
        return totals, products

    def with_log_odds(self, terms: np.ndarray, classes: np.ndarray | None = None) -> RuleArrays:
        """Return the rules with weights fitted together, less those that get no weight.

        Without `classes`, each rule is for the class on whose rows it fires most.
        """
        totals, products = self.moments(terms)
        means, total = totals / self._class_weights, self._class_weights.sum()
        classes = means.argmax(axis=2) if classes is None else classes
        ridge = _RIDGE + _RIDGE_FOR_ONE_ROW / self.effective_rows
        weights, baselines = np.zeros(classes.shape), np.empty((len(terms), means.shape[2]))
        priors = self._class_weights / total
        fit_discriminants(means, products / total, classes, priors, ridge, weights, baselines)
        return RuleArrays(terms, classes, weights, baselines).keeping(weights > 0)

    def wins(self, rules: RuleArrays) -> np.ndarray:
        """Return the number of rows on which each rule has the largest firing × weight."""
        wins = np.zeros(rules.weights.shape)
        kernels.count_wins(self.degrees, rules.terms, rules.weights, self._t_norm, wins)
        return wins

    def _predict(
        self, rules: RuleArrays, from_baseline: bool, n_scored: int
    ) -> tuple[np.ndarray, np.ndarray]:
        n_rows = len(self.rows.y)
        # With the largest baseline at 1, log-odds always name a class.
        starts = (rules.baselines - rules.baselines.max(axis=1, keepdims=True) + 1) * from_baseline
        predictions = np.empty((len(rules.terms), n_rows), np.int8)
        scores = np.empty((n_scored, len(self.rows.classes), n_rows))
        kernels.predict(
            self.degrees,
            rules.terms,
            rules.classes,
            rules.weights,
            starts,
            self._t_norm,
            self.winning,
            predictions,
            scores,
        )
        return predictions, scores


def telling_conditions(data: TrainingSet, limit: int, ranges: bool = True) -> list[Condition]:
    """Return the conditions that rules may use: all, or the `limit` that tell most alone."""
    rows = data.sample
    terms = Chromosome(rows, 1, ranges, "product").conditions
    conditions = [term for term in terms if isinstance(term, Condition)]
    if len(conditions) <= limit:
        return conditions
    singles = data.knowledge_base(Rule((condition,), 0) for condition in conditions)
    shares, coverage = gather_evidence(singles, rows.values, rows.y, rows.weights)
    priors = np.bincount(rows.y, rows.weights) / rows.weights.sum()
    lift = (np.abs(shares - priors[:, None]) * coverage / priors[:, None]).sum(axis=0)
    return [conditions[index] for index in np.sort(np.argsort(-lift, kind="stable")[:limit])]
