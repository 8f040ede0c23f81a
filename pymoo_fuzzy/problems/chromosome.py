"""The meaning of a rule's genes."""

import numpy as np

from pymoo_fuzzy.search.vocabulary import Vocabulary


class Chromosome:
    """One gene for each usable feature that varies, then one for the class.

    A feature's gene is 0 for "don't care", or else 1 + the index of one of its terms. A term is
    a ramp, a band, a label, a range of labels, a category, a group of them, or "is missing".

    Attributes
    ----------
    conditions : Vocabulary
        Every term, gene after gene.
    genes, values : ndarray of shape (n_terms,)
        Each term's gene, and the value that stands for it there.
    features : ndarray of shape (n_var - 1,)
        Each gene's feature.
    upper : ndarray of shape (n_var,)
        Each gene's largest value, the class gene's included.
    n_ordered : ndarray of shape (n_var,)
        How many of each gene's values, from 1 up, run from low to high and so can blend.
    """

    def __init__(self, conditions: Vocabulary, max_conditions: int) -> None:
        self.conditions = conditions
        self.features, self.genes = conditions.features, conditions.genes
        self.max_conditions = max(min(max_conditions, len(self.features)), 1)
        self.upper = np.append(np.diff(conditions.offsets), len(conditions.rows.classes) - 1)
        self.n_ordered = np.array([*(terms.n_ordered for terms in conditions.by_gene), 0])
        self.values = np.arange(len(conditions)) - conditions.offsets[self.genes] + 1

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the terms (padded with -1) and the class of each row of any real matrix.

        Genes are rounded and clipped. Of too many conditions, those whose genes are nearest to a
        whole number count. A vector with no condition means the first term.
        """
        X = np.asarray(X, float)
        if not len(self.conditions):
            raise ValueError("No feature varies, so there is no rule to find.")
        if X.ndim != 2 or X.shape[1] != len(self.upper):
            raise ValueError(f"A solution has {len(self.upper)} genes; got the shape {X.shape}.")
        rounded = (np.fmin(np.fmax(X, 0), self.upper) + 0.5).astype(np.int64)
        values = rounded[:, :-1]
        errors = np.where(values > 0, np.fmin(np.abs(X[:, :-1] - values), 1e300), np.inf)
        genes = errors.argsort(axis=1, kind="stable")[:, : self.max_conditions]
        values = values[np.arange(len(X))[:, None], genes]
        beyond = len(self.conditions)
        terms = np.sort(np.where(values > 0, self.conditions.offsets[genes] + values - 1, beyond))
        terms[:, 0] %= beyond
        terms[terms == beyond] = -1
        return terms, rounded[:, -1]

    def encode(self, terms: np.ndarray, classes: np.ndarray) -> np.ndarray:
        """Return the solutions for rows of terms. Of two terms on one feature, one is kept."""
        X = np.zeros((len(terms), len(self.upper)))
        rows, places = np.nonzero(terms >= 0)
        used = terms[rows, places]
        X[rows, self.genes[used]] = self.values[used]
        X[:, -1] = classes
        return X

    def best_terms(self, rows: np.ndarray) -> np.ndarray:
        """Return the narrowest term that fits each training row best: shape (n_rows, n_genes)."""
        terms, starts = np.arange(len(self.genes))[:, None], self.conditions.offsets[:-1]
        grid = self.conditions.tabulation
        breadths = np.add.reduceat(grid.degrees, grid.spans[:, 2]) / np.diff(grid.spans[:, :2]).T[0]
        fits = self.conditions.degrees_at(terms, rows) - 1e-4 * breadths[:, None]
        is_best = fits == np.maximum.reduceat(fits, starts)[self.genes]
        return np.minimum.reduceat(np.where(is_best, terms, len(terms)), starts).T
