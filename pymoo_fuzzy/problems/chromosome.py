"""The meaning of a rule's genes."""

from collections.abc import Sequence

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map, shares
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, numeric_terms
from pymoo_fuzzy.problems import _scoring_kernels as kernels

# Far enough from every label, and from an unknown category, to match none.
_MISSING_POSITION = -3
# A longer list of categories no longer reads well.
_LARGEST_GROUP = 4


class Chromosome:
    """One gene for each feature that varies, then one for the class.

    A feature's gene is 0 for "don't care", or else 1 + the index of one of its terms. A term is
    a label, a range of labels, a category, a small group of like categories, or "is missing".

    Attributes
    ----------
    conditions : list of Condition
        Every term, gene after gene.
    genes, values : ndarray
        Each term's gene, and the value that stands for it there.
    upper : ndarray
        Each gene's largest value, the class gene's included.
    n_ordered : ndarray
        How many of each gene's values, from 1 up, run from low to high and so can blend.
    """

    def __init__(self, data: TrainingSet, max_conditions: int, ranges: bool, t_norm: str) -> None:
        def locate(feature: int) -> np.ndarray:
            return data.partitions[feature].positions(data.values[:, feature]).astype(np.float32)

        positions = np.array(parallel_map(locate, range(len(data.partitions))))
        gaps = np.isnan(positions)
        positions[gaps] = _MISSING_POSITION
        features = np.flatnonzero(positions.min(axis=1) < positions.max(axis=1)).tolist()
        features = [feature for feature in features if feature not in data.excluded]
        self._positions = positions[features]
        self._minimum, self.n_classes = t_norm == "minimum", len(data.classes)

        self.conditions: list[Condition] = []
        counts, n_ordered = [], []
        for feature, has_gaps in zip(features, gaps.any(axis=1)[features].tolist(), strict=True):
            partition = data.partitions[feature]
            terms = _terms(partition, ranges)
            n_ordered.append(len(terms) if isinstance(partition, NumericPartition) else 0)
            terms += [()] if has_gaps and feature in data.informative_gaps else []
            self.conditions += [Condition(feature, labels) for labels in terms]
            counts.append(len(terms))
        self.max_conditions = max(min(max_conditions, len(features)), 1)
        self.upper = np.array([*counts, self.n_classes - 1], np.int64)
        self.n_ordered = np.array([*n_ordered, 0], np.int64)
        self._offsets = np.cumsum([0, *counts], dtype=np.int64)
        self.genes = np.repeat(np.arange(len(counts)), self.upper[:-1])
        self.values = np.arange(len(self.genes)) - self._offsets[self.genes] + 1
        runs = [labels or (_MISSING_POSITION,) for _, labels in self.conditions]
        self._spans = np.array([(run[0] - 1, run[-1] + 1) for run in runs], np.float32)
        self._term_of = {condition: term for term, condition in enumerate(self.conditions)}

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms (padded with -1) and the class of each row of any real matrix."""
        X = np.require(X, float, ["C", "W"])
        if not self.conditions:
            raise ValueError("No feature varies, so there is no rule to find.")
        if X.ndim != 2 or X.shape[1] != len(self.upper):
            raise ValueError(f"A solution has {len(self.upper)} genes; got the shape {X.shape}.")
        terms = np.empty((len(X), self.max_conditions), np.int64)
        classes = np.empty(len(X), np.int64)
        kernels.decode(X, self._offsets, self.n_classes, terms, classes)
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
        return Rule(tuple(self.conditions[term] for term in terms if term >= 0), int(consequent))

    def terms_of(self, rules: Sequence[Rule]) -> np.ndarray:
        """Return the terms of those rules that a solution can stand for."""
        rows = [sorted(self._term_of.get(c, -1) for c in rule.conditions) for rule in rules]
        cap = self.max_conditions
        padded = [row + [-1] * (cap - len(row)) for row in rows if len(row) <= cap and row[0] >= 0]
        return np.array(padded, np.int64).reshape(-1, cap)

    def best_terms(self, rows: np.ndarray) -> np.ndarray:
        """Return rows × genes: the narrowest term that fits each of these training rows best."""
        labels = np.ceil(self._positions[:, rows] - 0.5).astype(np.int64).T
        single = np.flatnonzero(self._spans[:, 1] - self._spans[:, 0] == 2)
        centres = self._spans[single, 0].astype(np.int64) + 1
        lookup = np.full((len(self._positions), centres.max() + 1 - _MISSING_POSITION), -1)
        lookup[self.genes[single], centres - _MISSING_POSITION] = single
        return lookup[np.arange(labels.shape[1]), labels - _MISSING_POSITION]

    def sums(
        self, terms: np.ndarray, classes: np.ndarray, marks: np.ndarray, taken: np.ndarray
    ) -> np.ndarray:
        """Return 3 × candidates: the sums of the marks over each firing. See `Marking.marks`."""
        n_rows = self._positions.shape[1]
        if marks.shape != (2, self.n_classes, n_rows):
            raise ValueError(f"Marks must have the shape {(2, self.n_classes, n_rows)}.")
        if terms.max() >= len(self.genes) or classes.view(np.uint64).max() >= self.n_classes:
            raise ValueError("A candidate names a term or a class that does not exist.")

        def score(share: slice) -> np.ndarray:
            sums = np.zeros((3, share.stop - share.start))
            space = self._positions, self.genes, self._spans
            kernels.score(
                *space, terms[share], classes[share], marks[0], marks[1], taken, self._minimum, sums
            )
            return sums

        return np.concatenate(parallel_map(score, shares(len(terms), n_rows)), axis=1)


def _terms(partition: Partition, ranges: bool) -> list[tuple[int, ...]]:
    count = len(partition.labels)
    if isinstance(partition, NumericPartition):
        return numeric_terms(count, ranges)
    terms: list[tuple[int, ...]] = [(label,) for label in range(count)]
    if ranges and count >= 4:
        for size in range(2, min(_LARGEST_GROUP, count - 1) + 1):
            terms += [tuple(range(size)), tuple(range(count - size, count))]
    return terms
