"""Rules compiled to arrays: from rows to degrees, firings and class scores."""

import copy
from collections.abc import Callable, Sequence
from functools import cached_property
from math import log10

import numpy as np

from pymoo_fuzzy._utils.checks import check_indices
from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import _firing_kernels as kernels
from pymoo_fuzzy.fuzzy.degree_table import Key, Tabulator
from pymoo_fuzzy.fuzzy.firing import T_NORMS, TNorm, fire
from pymoo_fuzzy.fuzzy.reasonings import Reasoning

# Products switch to logarithms when a rule's could fall below 10 to the minus this.
_SAFE_DIGITS = 290
# Rules this short fire on so many rows that it is quicker to skip none.
_SHORT_RULE = 3
# How many degrees and firings a chunk of rows may have, so that they stay in the cache.
CHUNK_NUMBERS = 2**18


class Engine:
    """Fires rules on encoded rows, a chunk at a time.

    Parameters
    ----------
    keys : sequence of (feature, membership)
        The conditions, by feature.
    means : ndarray of shape (n_conditions,)
    rules : ndarray of shape (n_rules, max_conditions)
        Indices into `keys`, padded with -1.
    t_norm : str or function
    n_features : int
    """

    def __init__(
        self,
        keys: Sequence[Key],
        means: np.ndarray,
        rules: np.ndarray,
        t_norm: TNorm,
        n_features: int,
    ) -> None:
        self.keys, self.means, self.rules = keys, means, rules
        self.t_norm, self.n_features = t_norm, n_features
        self._tabulator = Tabulator(keys)
        smallest = min((shape.smallest_degree for _, shape in keys), default=1)
        self.logarithmic = t_norm == "product" and -rules.shape[1] * log10(smallest) > _SAFE_DIGITS
        self._walks = self.logarithmic or (rules.shape[1] > _SHORT_RULE and not callable(t_norm))

    def reading(self, places: Sequence[int]) -> "Engine":
        """Return a copy whose `scores_of` finds each condition at its place in a larger table."""
        twin = copy.copy(self)
        twin.rules, twin._order = np.array([*places, -1])[self.rules], self._order
        return twin

    def degrees(self, values: np.ndarray) -> np.ndarray:
        """Return conditions × rows."""
        return self._by_chunk(values, lambda degrees, _: degrees)

    def firing(self, values: np.ndarray) -> np.ndarray:
        """Return rules × rows, in logarithms if `logarithmic` is set."""
        return self._by_chunk(values, lambda degrees, _: self._firing(degrees))

    def scores(
        self,
        values: np.ndarray,
        classes: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
        reasoning: Reasoning,
    ) -> np.ndarray:
        """Return classes × rows of aggregated firing × weight, in logarithms if `logarithmic`."""
        rules = classes, n_classes, weights, reasoning
        holds_firing = reasoning.collect is None or callable(self.t_norm)
        return self._by_chunk(values, lambda table, _: self.scores_of(table, *rules), holds_firing)

    def scores_of(
        self,
        degrees: np.ndarray,
        classes: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
        reasoning: Reasoning,
    ) -> np.ndarray:
        """Return the same from a table of degrees."""
        if self._walks and reasoning.collect is not None:
            return self._walk(degrees, reasoning.collect, classes, n_classes, weights)
        if reasoning.collect is not None and not callable(self.t_norm):
            return self._dense_scores(degrees, reasoning.collect, classes, n_classes, weights)
        strengths = fire(degrees, self.rules, self.t_norm)
        strengths *= weights[:, None]
        return self._as_stored(reasoning.class_scores(strengths, classes, n_classes))

    def winners(
        self, values: np.ndarray, groups: np.ndarray, n_groups: int, weights: np.ndarray
    ) -> np.ndarray:
        """Return each group's strongest rule, or -1 if none fires: (n_groups, n_samples)."""

        def strongest(degrees: np.ndarray, _: slice) -> np.ndarray:
            numbers = self._walk(degrees, kernels.WINNER, groups, 2 * n_groups, weights)[n_groups:]
            return np.maximum(numbers, 0).astype(np.int64) - 1

        return self._by_chunk(values, strongest, holds_firing=callable(self.t_norm))

    def totals(
        self, values: np.ndarray, y: np.ndarray, n_classes: int, weights: np.ndarray
    ) -> np.ndarray:
        """Return classes × rules of summed firing × row weight, in logarithms if `logarithmic`."""

        def total(degrees: np.ndarray, rows: slice) -> np.ndarray:
            if self._walks:
                return self._walk(degrees, kernels.TOTALS, y[rows], n_classes, weights[rows])[
                    ..., None
                ]
            members = (y[rows] == np.arange(n_classes)[:, None]) * weights[rows]
            return (members @ self._firing(degrees).T)[..., None]

        parts = self._by_chunk(values, total, holds_firing=not self._walks)
        return (np.logaddexp if self.logarithmic else np.add).reduce(parts, axis=-1)

    def _by_chunk(
        self,
        values: np.ndarray,
        function: Callable[[np.ndarray, slice], np.ndarray],
        holds_firing: bool = True,
    ) -> np.ndarray:
        """Apply a function to the degrees of each chunk of rows, and join the last axes."""
        values = np.asarray(values, float)
        if values.ndim != 2 or values.shape[1] != self.n_features:
            raise ValueError(f"Expected rows of {self.n_features} features; got {values.shape}.")

        def apply(rows: slice) -> np.ndarray:
            return function(self._tabulator.degrees(values[rows], self.means[:, None])[:, 0], rows)

        size = max(CHUNK_NUMBERS // (len(self.keys) + len(self.rules) * holds_firing + 1), 512)
        parts = parallel_map(apply, row_chunks(len(values), size) or [slice(0, 0)])
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    def _firing(self, degrees: np.ndarray) -> np.ndarray:
        if not self.logarithmic:
            return fire(degrees, self.rules, self.t_norm)
        count = len(self.rules)
        return self._walk(degrees, kernels.SUM, np.arange(count), count, np.ones(count))

    def _dense_scores(
        self,
        degrees: np.ndarray,
        collect: int,
        classes: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
    ) -> np.ndarray:
        """Score the rules as a population of one."""
        order, n_rows = self._order[0], degrees.shape[1]
        rules = self.rules[None, order], classes[None, order], weights[None, order]
        check_indices(classes, n_classes)
        scores, starts = np.empty((1, n_classes, n_rows)), np.zeros((1, n_classes))
        codes, predictions = (T_NORMS[str(self.t_norm)], collect), np.empty((1, n_rows), np.int8)
        kernels.score_population(degrees, *rules, starts, *codes, predictions, scores)
        return scores[0]

    def _as_stored(self, numbers: np.ndarray) -> np.ndarray:
        if not self.logarithmic:
            return numbers
        with np.errstate(divide="ignore"):
            return np.log(numbers)

    def _walk(
        self,
        degrees: np.ndarray,
        collect: int,
        groups: np.ndarray,
        n_groups: int,
        weights: np.ndarray,
    ) -> np.ndarray:
        by_row, rules, (order, n_shared) = collect == kernels.TOTALS, self.rules, self._order
        groups, weights = np.array(groups, np.int64), np.array(weights, float)
        if not groups.shape == weights.shape == (degrees.shape[1] if by_row else len(rules),):
            raise ValueError("There must be one class and one weight for each row or rule.")
        check_indices(groups, n_groups)
        t_norm = kernels.PRODUCT
        if callable(self.t_norm):  # each rule then has one condition: its firing
            degrees, rules = self._firing(degrees), np.arange(len(rules))[:, None]
            n_shared = np.zeros_like(n_shared)
        else:
            t_norm = kernels.LOG_PRODUCT if self.logarithmic else T_NORMS[self.t_norm]
        shape = n_groups, len(rules) if by_row else degrees.shape[1]
        out = np.full(shape, -np.inf if self.logarithmic else 0.0)
        degrees, weights = self._as_stored(degrees), self._as_stored(weights)
        kernels.walk(degrees, rules, order, n_shared, t_norm, collect, groups, weights, out)
        return out

    @cached_property
    def _order(self) -> tuple[np.ndarray, np.ndarray]:
        """The rules sorted by their conditions, and how many each shares with the one before."""
        order = np.lexsort(self.rules.T[::-1])
        rules, n_shared = self.rules[order], np.zeros(len(order), np.int64)
        same = (rules[1:] == rules[:-1]) & (rules[1:] >= 0)
        n_shared[1:] = np.logical_and.accumulate(same, axis=1).sum(axis=1)
        return order, n_shared
