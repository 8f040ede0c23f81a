"""Weigh and score a population of rule sets, whose rules are rows of term indices."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.loss import RIDGE
from pymoo_fuzzy.data.rows import distinct_rows
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy import _firing_kernels as kernels
from pymoo_fuzzy.fuzzy.firing import T_NORMS, fire
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.logistic import Regression
from pymoo_fuzzy.fuzzy.rules import AnyCondition
from pymoo_fuzzy.limits import MAX_TABULATED_DEGREES
from pymoo_fuzzy.search.vocabulary import Vocabulary


class RuleArrays(NamedTuple):
    """A population of rule sets. A rule whose first term is -1 is absent.

    Attributes
    ----------
    terms : ndarray of shape (n_solutions, max_rules, max_terms)
        Indices into a `TermTable`, padded at the end with -1.
    classes, weights : ndarray of shape (n_solutions, max_rules)
    baselines : ndarray of shape (n_solutions, n_classes)
    deviances : ndarray of shape (n_solutions,), optional
        Where fitting the weights has found them.
    """

    terms: np.ndarray
    classes: np.ndarray
    weights: np.ndarray
    baselines: np.ndarray
    deviances: np.ndarray | None = None

    @property
    def present(self) -> np.ndarray:
        """Which places hold a rule."""
        return self.terms[:, :, 0] >= 0

    def keeping(self, kept: np.ndarray) -> "RuleArrays":
        """Return the population with only the `kept` (solutions × places) of its rules."""
        return self._replace(terms=np.where(kept[:, :, None], self.terms, -1))


class TermTable(ABC):
    """How far each row meets each term: a condition, or a whole antecedent.

    Attributes
    ----------
    frame : KnowledgeBase
        Says how rules combine.
    lengths, costs, features : ndarray
        Each term's number of conditions, their cost, and their features, padded with -1. Each has
        a last entry for the padding of rules.
    """

    lengths: np.ndarray
    costs: np.ndarray
    features: np.ndarray

    def __init__(self, frame: KnowledgeBase, rows: TrainingSet) -> None:
        self.frame, self.rows = frame, rows
        self.log_odds, self.winning = frame.log_odds, frame.aggregation.collect == kernels.MAXIMUM

    @abstractmethod
    def antecedent(self, term: int) -> tuple[AnyCondition, ...]:
        """Return a term's conditions."""

    @abstractmethod
    def locate(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a matrix of degrees, and the row of it that holds each term."""

    @abstractmethod
    def on(self, rows: TrainingSet) -> "TermTable":
        """Return the same terms on other rows."""

    @cached_property
    def on_real_rows(self) -> "TermTable":
        """The same terms on the rows before resampling."""
        return self.on(self.rows.real)

    def predictions(self, rules: RuleArrays, votes_only: bool = False) -> np.ndarray:
        """Return solutions × rows of class indices, with -1 where no class has a score.

        With `votes_only`, log-odds count without their baseline.
        """
        return self._predict(rules, self.log_odds and not votes_only, n_scored=0)[0]

    def scores(self, rules: RuleArrays) -> np.ndarray:
        """Return solutions × classes × rows of votes, or of log-odds."""
        return self._predict(rules, self.log_odds, n_scored=len(rules.terms))[1]

    def class_totals(self, terms: np.ndarray) -> np.ndarray:
        """Return each rule's weighted sum of firing in each class: solutions × rules × classes."""
        firing, places = self._distinct_firing(terms)
        return self._by_class(firing, self.rows.weights)[places] * (places >= 0)[:, :, None]

    def with_log_odds(self, terms: np.ndarray, classes: np.ndarray) -> RuleArrays:
        """Return the rules with weights fitted together, less those that get no weight.

        A rule whose entry in `classes` is negative is for the class in which its lift is highest.
        """
        rows, (firing, places) = self.rows, self._distinct_firing(terms)
        if (classes < 0).any():
            by_lift = self._by_class(firing, rows.balanced_counts).argmax(axis=1)[places]
            classes = np.where(classes < 0, by_lift, classes)
        priors = np.tile(np.log(rows.class_sizes * rows.likelihood.factors), (len(terms), 1))
        weights, intercepts, losses = Regression(rows.y, rows.loss_weights, RIDGE).fit_each(
            firing, places, classes, np.zeros(places.shape), priors - priors.max()
        )
        # As they are printed, so that the model that is handed out is the one that was scored.
        baselines, weights = intercepts + rows.likelihood.shifts, weights.round(2)
        deviances = losses - RIDGE * (weights**2).sum(axis=1)
        return RuleArrays(terms, classes, weights, baselines, deviances).keeping(weights > 0)

    def wins(self, rules: RuleArrays) -> np.ndarray:
        """Return the number of rows on which each rule has the largest firing × weight."""
        wins = np.zeros(rules.weights.shape)
        degrees, terms, t_norm = self._for_kernels(rules.terms)
        kernels.count_wins(degrees, terms, rules.weights, t_norm, wins)
        return wins

    def _for_kernels(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
        """Return degrees, rules and a t-norm's code. A function's firings stand for conditions."""
        if callable(self.frame.t_norm):
            firing, places = self._distinct_firing(terms)
            return firing, places[:, :, None], kernels.PRODUCT
        return *self.locate(terms), T_NORMS[self.frame.t_norm]

    def _distinct_firing(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Fire each rule of a population once. Return that, and each rule's row in it or -1."""
        rules = terms.reshape(-1, terms.shape[2])
        first, places = distinct_rows(rules)
        firing = fire(*self.locate(rules[first]), self.frame.t_norm)
        return firing, np.where(rules[:, 0] < 0, -1, places).reshape(terms.shape[:2])

    def _by_class(self, firing: np.ndarray, weights: np.ndarray) -> np.ndarray:
        members = (self.rows.y[:, None] == np.arange(len(self.rows.classes))) * weights[:, None]
        # One product for each rule, so that its rounding does not depend on the others.
        return (firing[:, None] @ members.astype(np.float32))[:, 0].astype(float)

    def _predict(
        self, rules: RuleArrays, from_baseline: bool, n_scored: int
    ) -> tuple[np.ndarray, np.ndarray]:
        n_rows = len(self.rows.y)
        # With the largest baseline at 1, log-odds always name a class.
        starts = (rules.baselines - rules.baselines.max(axis=1, keepdims=True) + 1) * from_baseline
        reasoning, n_classes = self.frame.aggregation, len(self.rows.classes)
        if reasoning.collect is None:
            firing, places = self._distinct_firing(rules.terms)
            scores = np.empty((len(places), n_classes, n_rows))
            for out, own, classes, weights in zip(scores, places, *rules[1:3], strict=True):
                strengths = firing[own[own >= 0]] * weights[own >= 0, None]
                out[:] = reasoning.class_scores(strengths, classes[own >= 0], n_classes)
            scores += starts[:, :, None]
            return np.where(scores.any(axis=1), scores.argmax(axis=1), -1).astype(np.int8), scores
        predictions = np.empty((len(rules.terms), n_rows), np.int8)
        scores = np.empty((n_scored, n_classes, n_rows))
        degrees, terms, t_norm = self._for_kernels(rules.terms)
        kernels.score_population(
            degrees, terms, *rules[1:3], starts, t_norm, reasoning.collect, predictions, scores
        )
        return predictions, scores


class VocabularyTable(TermTable):
    """Each term is a condition of a vocabulary. Its degrees are worked out on first use."""

    def __init__(self, vocabulary: Vocabulary, frame: KnowledgeBase, rows: TrainingSet) -> None:
        super().__init__(frame, rows)
        self.vocabulary, self.costs = vocabulary, vocabulary.costs
        self.lengths = np.append(np.ones(len(vocabulary), np.int64), 0)
        self.features = np.append(vocabulary.features[vocabulary.genes], -1)[:, None]

    def antecedent(self, term: int) -> tuple[AnyCondition, ...]:
        return (self.vocabulary[term],)

    def locate(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places = self.vocabulary.places(terms, self.rows)
        return self.rows.degree_table.degrees, places

    def on(self, rows: TrainingSet) -> TermTable:
        return VocabularyTable(self.vocabulary, self.frame, rows)


class CandidateTable(TermTable):
    """Each term is the antecedent of a rule of one of the `sources`, the first being the frame."""

    def __init__(self, sources: Sequence[KnowledgeBase], rows: TrainingSet) -> None:
        super().__init__(sources[0], rows)
        self.sources = sources
        self._antecedents = [rule.conditions for source in sources for rule in source.rules]
        if len(self._antecedents) * len(rows.y) > MAX_TABULATED_DEGREES:
            raise ValueError(
                f"{len(self._antecedents):,} conditions and their shifts on {len(rows.y):,} rows "
                f"exceed {MAX_TABULATED_DEGREES:,} degrees. Use fewer features, or neither "
                "shifts nor keep_intervals."
            )
        filled = map(rows.with_means, sources) if rows.has_unknown else sources
        self._degrees = np.concatenate([base.firing(rows.values) for base in filled], dtype="f")
        self.lengths = np.array([*map(len, self._antecedents), 0])
        self.features = np.full((len(self.lengths), max(self.lengths.max(), 1)), -1)
        for term, antecedent in enumerate(self._antecedents):
            self.features[term, : len(antecedent)] = [c.feature for c in antecedent]

    @cached_property
    def costs(self) -> np.ndarray:  # type: ignore[override]
        # A condition from elsewhere costs as much as the average one.
        vocabulary = Vocabulary(self.rows, ranges=True, ramps=True)
        costs = np.append(vocabulary.costs[:-1], vocabulary.costs.mean())
        return np.array(
            [*(costs[list(map(vocabulary.term_of, a))].sum() for a in self._antecedents), 0]
        )

    def antecedent(self, term: int) -> tuple[AnyCondition, ...]:
        return self._antecedents[term]

    def locate(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._degrees, terms

    def on(self, rows: TrainingSet) -> TermTable:
        return CandidateTable(self.sources, rows)
