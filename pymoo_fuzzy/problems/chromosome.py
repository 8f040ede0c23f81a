"""The meaning of a rule's genes."""

from collections.abc import Sequence
from functools import cached_property
from math import inf, isfinite

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy._utils.threads import parallel_map, shares
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.engine import CONJUNCTIONS
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.problems import _scoring_kernels as kernels
from pymoo_fuzzy.problems.histograms import Histograms
from pymoo_fuzzy.problems.vocabulary import Term, Vocabulary, vocabulary

# Scaled values lie between -1 and 1, so these corners hold for none of them.
_NEVER = (3.0, 4.0, inf, inf)
# A vertical edge leans by this share of its place, which single precision can just tell.
_EDGE = 1e-6


class Chromosome:
    """One gene for each usable feature that varies, then one for the class.

    A feature's gene is 0 for "don't care", or else 1 + the index of one of its terms. A term is
    a ramp, a band, a label, a range of labels, a category, a group of them, or "is missing".

    Attributes
    ----------
    conditions : list of Condition or Trapezoid
        Every term, gene after gene.
    genes, values : ndarray of shape (n_terms,)
        Each term's gene, and the value that stands for it there.
    features : ndarray of shape (n_var - 1,)
        Each gene's feature.
    upper : ndarray of shape (n_var,)
        Each gene's largest value, the class gene's included.
    n_ordered : ndarray of shape (n_var,)
        How many of each gene's values, from 1 up, run from low to high and so can blend.
    worth, chance : ndarray of shape (n_terms,)
        As in `Term`.
    """

    def __init__(
        self, data: TrainingSet, max_conditions: int, ranges: bool, t_norm: str, ramps: bool = False
    ) -> None:
        check_option("t_norm", t_norm, CONJUNCTIONS)
        found = [
            _with_gaps(data, f, vocabulary(data, f, ranges, ramps)) for f in data.usable_features
        ]
        found = [each for each in found if each.terms]
        terms, counts = (
            [t for each in found for t in each.terms],
            [len(each.terms) for each in found],
        )
        self.conditions = [term.condition for term in terms]
        self.features = np.array([each.terms[0].condition.feature for each in found], np.int64)
        self.worth = np.array([term.worth for term in terms])
        self.chance = np.array([term.chance for term in terms])
        self.n_classes = len(data.classes)
        self.max_conditions = max(min(max_conditions, len(found)), 1)
        self.upper = np.array([*counts, self.n_classes - 1], np.int64)
        self.n_ordered = np.array([*(each.n_ordered for each in found), 0], np.int64)
        self.offsets = np.cumsum([0, *counts], dtype=np.int64)
        self.genes = np.repeat(np.arange(len(counts)), self.upper[:-1])
        self.values = np.arange(len(self.genes)) - self.offsets[self.genes] + 1
        self._term_of = {condition: term for term, condition in enumerate(self.conditions)}
        self._compile(found, data.counts, t_norm)

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms (padded with -1) and the class of each row of any real matrix."""
        X = np.array(X, float, order="C")
        if not self.conditions:
            raise ValueError("No feature varies, so there is no rule to find.")
        if X.ndim != 2 or X.shape[1] != len(self.upper):
            raise ValueError(f"A solution has {len(self.upper)} genes; got the shape {X.shape}.")
        terms = np.empty((len(X), self.max_conditions), np.int64)
        classes = np.empty(len(X), np.int64)
        kernels.decode(X, self.offsets, self.n_classes, terms, classes)
        return terms, classes

    def encode(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return the solutions for rows of terms. Of two terms on one feature, one is kept."""
        X = np.zeros((len(terms), len(self.upper)))
        rows, places = np.nonzero(terms >= 0)
        used = terms[rows, places]
        X[rows, self.genes[used]] = self.values[used]
        X[:, -1] = classes
        return X

    def rule(self, terms: np.ndarray, consequent: int) -> Rule:
        """Return the rule for one row of terms, with a weight of 1."""
        return Rule(tuple(self.conditions[t] for t in terms.tolist() if t >= 0), int(consequent))

    def terms_of(self, rules: Sequence[Rule]) -> np.ndarray:
        """Return the terms of those rules that a solution can stand for."""
        rows = [sorted(self._term_of.get(c, -1) for c in rule.conditions) for rule in rules]
        cap = self.max_conditions
        padded = [row + [-1] * (cap - len(row)) for row in rows if len(row) <= cap and row[0] >= 0]
        return np.array(padded, np.int64).reshape(-1, cap)

    def best_terms(self, rows: np.ndarray) -> np.ndarray:
        """Return the narrowest term that fits each training row best: shape (n_rows, n_genes)."""
        singles = np.arange(len(self.genes))[:, None]
        degrees = self.firing(singles, rows) - 1e-4 * self._breadth[:, None]
        is_best = degrees == np.maximum.reduceat(degrees, self.offsets[:-1])[self.genes]
        return np.minimum.reduceat(np.where(is_best, singles, len(singles)), self.offsets[:-1]).T

    def firing(self, terms: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """Return how strongly rows of terms fire on the training rows, or on some of them."""
        arrays = self._arrays
        if rows is not None:
            arrays = arrays._replace(values=arrays.values.take(rows, axis=1))
        firing = np.empty((len(terms), arrays.values.shape[1]), np.float32)
        kernels.fire(arrays, self._checked(terms), firing)
        return firing

    def sums(self, terms: np.ndarray, classes: np.ndarray, marks: np.ndarray) -> np.ndarray:
        """Return Σaf, Σbf, Σbf² and Σcf for each rule, from three marks for each class and row."""
        terms, n_rows = self._checked(terms), self._arrays.values.shape[1]
        if (
            marks.shape != (3, self.n_classes, n_rows)
            or classes.view(np.uint64).max() >= self.n_classes
        ):
            raise ValueError("Each class that a candidate names needs marks for each row.")

        def score(share: slice) -> np.ndarray:
            sums = np.zeros((4, share.stop - share.start))
            kernels.score(self._arrays, terms[share], classes[share], marks, sums)
            return sums

        parts = parallel_map(score, shares(len(terms), n_rows))
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=1)

    @cached_property
    def histograms(self) -> Histograms:
        """The rows binned at the terms' corners."""
        by_gene = np.split(self._corners.astype(np.float32), self.offsets[1:-1])
        knots = [np.unique(np.append(each[np.abs(each) <= 1], 0)) for each in by_gene]
        return Histograms(self._arrays, knots)

    def _checked(self, terms: np.ndarray) -> np.ndarray:
        if terms.max(initial=0) >= len(self.genes):
            raise ValueError("A candidate names a term that does not exist.")
        return np.array(terms, np.int64, order="C")

    def _compile(self, found: Sequence[Vocabulary], counts: np.ndarray, t_norm: str) -> None:
        """Scale each feature and its terms, so that single precision will do."""
        values = np.empty((len(found), len(counts)), np.float32)
        corners = np.array([t.corners for each in found for t in each.terms]).reshape(-1, 4)
        for gene, each in enumerate(found):
            own = corners[self.offsets[gene] : self.offsets[gene + 1]]
            knots = sorted(set(filter(isfinite, own.ravel().tolist()))) or [0.0]
            centre, span = knots[len(knots) // 2], 2 * (knots[-1] - knots[0]) or 1.0
            own[:] = (own - centre) / span
            values[gene] = (each.values.clip(centre - span, centre + span) - centre) / span
        asks_if_missing = np.array([c.asks_if_missing for c in self.conditions], bool)
        corners[asks_if_missing] = _NEVER
        gaps = np.isnan(values)
        values[gaps] = kernels.GAP

        self._corners = corners
        a, b, c, d = (np.clip(corners, -4, 4) + [-1, 0, 0, 1] * np.isinf(corners)).T
        rises = np.maximum(b - a, _EDGE * np.abs(b) + 1e-20)
        falls = np.maximum(d - c, _EDGE * np.abs(c) + 1e-20)
        shapes = np.column_stack([b - rises, 1 / rises, c + falls, 1 / falls, asks_if_missing])
        self._breadth = c - b
        self._arrays = kernels.Arrays(
            values, self.genes, shapes.astype(np.float32), CONJUNCTIONS[t_norm]
        )
        for gene in np.flatnonzero(gaps.any(axis=1)).tolist():
            terms = np.flatnonzero((self.genes == gene) & ~asks_if_missing)
            known = counts * ~gaps[gene]
            self._arrays.shapes[terms, 4] = (
                self.firing(terms[:, None]) @ known / max(known.sum(), 1e-9)
            )


def _with_gaps(data: TrainingSet, feature: int, found: Vocabulary) -> Vocabulary:
    """Add "is missing" where gaps are evidence, and drop the terms of a constant feature."""
    varies = np.fmin.reduce(found.values) < np.fmax.reduce(found.values)
    found = found if varies else found._replace(terms=[], n_ordered=0)
    if feature in data.informative_gaps:
        found.terms.append(Term(Condition(feature, ()), (-inf, -inf, inf, inf)))
    return found
