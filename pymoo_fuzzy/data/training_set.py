"""Validated, encoded and weighted training rows, with their partitions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.data.labels import Labels, order_categories
from pymoo_fuzzy.data.tables import Table, encode, learn_table
from pymoo_fuzzy.data.targets import (
    ClassWeight,
    class_factors,
    describe_target,
    learn_classes,
    row_counts,
    target_name,
)
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Rule

# Search and tuning use at most this many rows, which fit the processor's cache.
SAMPLE_ROWS = 16_000
# With fewer categories than this, a group of them says nothing that one does not.
FEWEST_GROUPED = 4


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """What every problem learns from. Make one with `from_table`.

    Attributes
    ----------
    values : ndarray, rows × features
        Numbers as given and categories as indices into their partition; NaN is missing.
    y : ndarray
        Each row's index into `classes`.
    counts : ndarray
        How many real rows each row stands for.
    partitions : tuple
        The labels of each feature.
    classes : ndarray
        The class labels, sorted.
    class_weight : "balanced", mapping or None
    target : str
        The name of the class column.
    seed : int
        Seeds the choice of `sample`.
    """

    values: np.ndarray
    y: np.ndarray
    counts: np.ndarray
    partitions: tuple[Partition, ...]
    classes: np.ndarray
    class_weight: ClassWeight = "balanced"
    target: str = "class"
    seed: int = 0

    @classmethod
    def from_table(
        cls,
        X: Any,
        y: Any,
        *,
        labels: int | Labels | KnowledgeBase = 5,
        class_weight: ClassWeight = "balanced",
        sample_weight: Any = None,
        seed: int = 0,
    ) -> "TrainingSet":
        """Validate and encode an array or frame and its classes.

        `labels` is a number of labels, a `Labels`, or a knowledge base whose partitions are to be
        used as they are.
        """
        if isinstance(labels, KnowledgeBase):
            table = Table(encode(X, labels, range(len(labels.partitions))), [], {})
        else:
            table = learn_table(X)
        classes, codes = learn_classes(y, len(table.values))
        values, counts = table.values, row_counts(sample_weight, len(codes))
        if counts.min() == 0:
            values, codes, counts = values[counts > 0], codes[counts > 0], counts[counts > 0]
            present, codes = np.unique(codes, return_inverse=True)
            classes = classes[present]
        if len(classes) < 2:
            raise ValueError(f"{describe_target(y)} holds only one class: {classes[0]}.")
        if len(values) <= SAMPLE_ROWS:
            values, codes, counts = _merge_equal_rows(values, codes, counts)
        target = target_name(y) or "class"
        data = cls(values, codes, counts, (), classes, class_weight, target, seed)
        if isinstance(labels, KnowledgeBase):
            if labels.classes != tuple(classes.tolist()):
                raise ValueError(f"The rules are for {labels.classes}, but y holds {classes}.")
            partitions: Sequence[Partition] = labels.partitions
        else:
            partitions = data._place(
                table, labels if isinstance(labels, Labels) else Labels(labels)
            )
        placed = replace(data, partitions=tuple(partitions))
        # The weights and the sampled rows, which take a pass to find, are still the same.
        vars(placed).update({name: vars(data)[name] for name in vars(data).keys() - vars(placed)})
        return placed

    @cached_property
    def class_sizes(self) -> np.ndarray:
        """The number of real rows in each class."""
        return np.bincount(self.y, self.counts, len(self.classes))

    @property
    def abundance(self) -> float:
        """How often the rows outside the largest class double from 50; budgets follow it."""
        scarce = self.class_sizes.sum() - self.class_sizes.max()
        return float(np.clip(np.log2(scarce / 50), 0, 9))

    @cached_property
    def weights(self) -> np.ndarray:
        """Each row's weight in learning: its count times its class's weight."""
        return (
            self.counts * class_factors(self.class_weight, self.classes, self.class_sizes)[self.y]
        )

    @cached_property
    def sample(self) -> "TrainingSet":
        """At most 16,000 rows that stand for all of them, with as many of each class as exist."""
        if len(self.y) <= SAMPLE_ROWS:
            return replace(self)
        rows, counts = self._sampled_rows
        return replace(self, values=self.values[rows], y=self.y[rows], counts=counts)

    def knowledge_base(self, rules: Iterable[Rule | str] = (), **options: Any) -> KnowledgeBase:
        """Return a knowledge base on these partitions and classes, with rules as objects or words.

        `options` are further parameters of `KnowledgeBase`, such as `t_norm` and `reasoning`.
        """
        # Balanced weights make all classes equal, and then the commonest is the default class.
        sizes = np.bincount(
            self.y, self.counts if self.class_weight == "balanced" else self.weights
        )
        shares = sizes / sizes.sum()
        options = {"baseline": () if options.get("log_odds") else shares, **options}
        empty = KnowledgeBase(self.partitions, self.classes.tolist(), target=self.target, **options)
        return empty.with_rules(rules)

    @cached_property
    def _sampled_rows(self) -> tuple[np.ndarray, np.ndarray]:
        if len(self.y) <= SAMPLE_ROWS:
            return np.arange(len(self.y)), self.counts
        rng, sizes = np.random.default_rng(self.seed), np.bincount(self.y)
        room, drawn, counts = SAMPLE_ROWS, [], []
        for done, k in enumerate(np.argsort(sizes, kind="stable")):
            rows, share = np.flatnonzero(self.y == k), room // (len(sizes) - done)
            own = self.counts[rows]
            if len(rows) > share:
                # Evenly spaced in weight, so that a heavy row cannot be missed.
                mass = own.cumsum()
                marks = (np.arange(share) + rng.random(share)) * (mass[-1] / share)
                places, hits = np.unique(mass[:-1].searchsorted(marks), return_counts=True)
                rows, own = rows[places], hits * (mass[-1] / share)
            room -= len(rows)
            drawn.append(rows)
            counts.append(own)
        return np.concatenate(drawn), np.concatenate(counts)

    def _place(self, table: Table, labels: Labels) -> list[Partition]:
        numeric = {name for f, name in enumerate(table.names) if f not in table.categories}
        if unknown := [name for name in labels.features if name not in numeric]:
            raise ValueError(f"labels names {unknown}, which are not numeric columns of X.")
        domains, (rows, counts) = labels.domains_of(table.names), self._sampled_rows
        if labels.spacing == "uniform":
            rows, weights = np.arange(len(self.y)), self.counts
        else:
            weights = counts * self.weights[rows] / self.counts[rows]

        def place(feature: int) -> Partition:
            name, column = table.names[feature], self.values[:, feature]
            if feature in table.categories:
                return self._place_categories(name, column, table.categories[feature])
            return labels.partition(name, column[rows], weights, domains[feature])

        return parallel_map(place, range(len(table.names)))

    def _place_categories(
        self, name: str, column: np.ndarray, categories: tuple[str, ...]
    ) -> CategoricalPartition:
        """Order the categories, and recode `column`, which is never the user's own memory."""
        known = column >= 0
        # A category that only rows without weight had is gone.
        order, column[known] = np.unique(column[known].astype(np.int64), return_inverse=True)
        if len(order) >= FEWEST_GROUPED:
            ranking = order_categories(column, len(order), self.y, self.weights, len(self.classes))
            order, column[known] = order[ranking], np.argsort(ranking)[column[known].astype(int)]
        return CategoricalPartition(name, tuple(categories[code] for code in order))


def _merge_equal_rows(
    values: np.ndarray, y: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sort rows and merge equal ones, so that neither their order nor repeats change a model."""
    keys = np.column_stack([y, values + 0.0])  # adding 0 makes -0 and 0 the same
    keys[np.isnan(keys)] = np.inf
    bits = np.ascontiguousarray(keys).view(np.int64)
    # With the sign flipped and big-endian, floats sort as their bytes do.
    ordered = (bits ^ ((bits >> 63) | np.int64(-(2**63)))).astype(">i8")
    rows = ordered.view(f"V{8 * keys.shape[1]}").ravel()
    _, first, group = np.unique(rows, return_index=True, return_inverse=True)
    return values[first], y[first], np.bincount(group, counts)
