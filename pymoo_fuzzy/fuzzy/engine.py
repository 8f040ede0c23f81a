"""Rules compiled to arrays: the one inference path."""

from collections.abc import Mapping, Sequence

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import _inference_kernels as kernels
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule, in_order
from pymoo_fuzzy.fuzzy.terms import Curve, Terms

CONJUNCTIONS = {
    "product": kernels.PRODUCT,
    "minimum": kernels.MINIMUM,
    "lukasiewicz": kernels.LUKASIEWICZ,
}
# Products switch to logarithms when a rule's could fall below 10 to the minus this.
_SAFE_DIGITS = 290


class Engine:
    """Fires rules on encoded rows. It checks every index that the kernel will follow."""

    def __init__(
        self,
        partitions: Sequence[Partition],
        rules: Sequence[Rule],
        t_norm: str,
        curves: Mapping[AnyCondition, Curve],
        means: Mapping[AnyCondition, float],
    ) -> None:
        self.n_features, self.n_rules = len(partitions), len(rules)
        self.conditions = list(in_order({c for rule in rules for c in rule.conditions}))
        self.terms = Terms(self.conditions, partitions, curves, means)
        self._compile_paths(rules)
        longest = self._paths.shape[1] - kernels.TERMS
        self.logarithmic = t_norm == "product" and longest * self.terms.digits > _SAFE_DIGITS
        self._conjunction = kernels.LOG_PRODUCT if self.logarithmic else CONJUNCTIONS[t_norm]

    def scores(
        self,
        values: np.ndarray,
        groups: np.ndarray,
        n_groups: int,
        weights: np.ndarray,
        *,
        winning: bool = False,
        shapes: np.ndarray | None = None,
    ) -> np.ndarray:
        """Sum or take the largest firing × weight in each group of rules.

        `shapes` are variants of the conditions, from `terms.varied`. The result has the shape
        (n_variants, n_groups, n_samples), and is in logarithms if `logarithmic` is set.
        """
        collect = kernels.MAXIMUM if winning else kernels.SUM
        parts = self._run(values, collect, groups, n_groups, weights, shapes)
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=2)

    def winners(
        self, values: np.ndarray, groups: np.ndarray, n_groups: int, weights: np.ndarray
    ) -> np.ndarray:
        """Return each group's strongest rule, or -1 if none fires: (n_groups, n_samples)."""
        parts = self._run(values, kernels.WINNER, groups, 2 * n_groups, weights, None)
        numbers = np.concatenate([part[0, n_groups:] for part in parts], axis=1)
        return np.maximum(numbers, 0).astype(np.int64) - 1

    def firing(self, values: np.ndarray) -> np.ndarray:
        """Return rules × rows, in logarithms if `logarithmic` is set."""
        return self.scores(values, np.arange(self.n_rules), self.n_rules, np.ones(self.n_rules))[0]

    def totals(
        self,
        values: np.ndarray,
        y: np.ndarray,
        n_classes: int,
        weights: np.ndarray,
        shapes: np.ndarray | None = None,
    ) -> np.ndarray:
        """Sum firing × row weight, with the shape (n_variants, n_classes, n_rules).

        The sums are logarithms if `logarithmic` is set.
        """
        parts = self._run(values, kernels.TOTALS, y, n_classes, weights, shapes)
        if len(parts) == 1:
            return parts[0]
        return (np.logaddexp if self.logarithmic else np.add).reduce(parts)

    def _run(
        self,
        values: np.ndarray,
        collect: int,
        groups: np.ndarray,
        n_groups: int,
        weights: np.ndarray,
        shapes: np.ndarray | None,
    ) -> list[np.ndarray]:
        if np.ndim(values) != 2 or np.shape(values)[1] != self.n_features:
            raise ValueError(
                f"Expected rows of {self.n_features} features; got {np.shape(values)}."
            )
        flat, strides = flatten(values)
        by_row = collect == kernels.TOTALS
        groups, weights = np.array(groups, np.int64), np.array(weights, float)
        shapes = self.terms.shapes if shapes is None else np.array(shapes, float, order="C")
        if not groups.shape == weights.shape == (len(values) if by_row else self.n_rules,):
            raise ValueError("There must be one class and one weight for each row or rule.")
        if len(groups) and groups.view(np.uint64).max() >= n_groups:
            raise ValueError(f"Class indices must be from 0 to {n_groups - 1}.")
        if shapes.shape[1:] != self.terms.shapes.shape[1:]:
            raise ValueError("There must be one shape for each condition.")
        if self.logarithmic:
            with np.errstate(divide="ignore"):
                weights = np.log(weights)

        def run(rows: slice) -> np.ndarray:
            shape = len(shapes), n_groups, self.n_rules if by_row else rows.stop - rows.start
            out = np.full(shape, -np.inf) if self.logarithmic else np.zeros(shape)
            terms = self.terms.kinds, shapes, self.terms.tables
            rules = self._paths, self._conjunction, collect, groups, weights
            kernels.infer(flat, *strides, rows.start, rows.stop, *terms, *rules, out)
            return out

        return parallel_map(run, row_chunks(len(values)) or [slice(0, 0)])

    def _compile_paths(self, rules: Sequence[Rule]) -> None:
        term_of = {condition: term for term, condition in enumerate(self.conditions)}
        routes = [[term_of[condition] for condition in rule.conditions] for rule in rules]
        longest = max(map(len, routes), default=0)
        rows = [
            [index, 0, len(route), *route, *[-1] * (longest - len(route))]
            for route, index in sorted(zip(routes, range(len(routes)), strict=True))
        ]
        paths = np.array(rows, np.int64).reshape(-1, kernels.TERMS + longest)
        terms = paths[:, kernels.TERMS :]
        same = (terms[1:] == terms[:-1]) & (terms[1:] >= 0)
        paths[1:, kernels.SHARED] = np.logical_and.accumulate(same, axis=1).sum(axis=1)
        self._paths = paths


def flatten(values: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
    """Return a matrix as a vector and its strides, so that kernels compile for one layout only."""
    values = np.asarray(values, float)
    if not values.flags.forc:
        values = np.ascontiguousarray(values)
    flat = values.ravel("K")
    flat.flags.writeable = False
    return flat, (values.shape[1], 1) if values.flags.c_contiguous else (1, len(values))
