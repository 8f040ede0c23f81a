"""Validated, encoded and weighted training rows, with their partitions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import chdtrc

from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.data.association import chi_squared, class_table
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.loss import Likelihood
from pymoo_fuzzy.data.placement import place_labels
from pymoo_fuzzy.data.rows import SAMPLE_ROWS, equal_rows, sample_rows
from pymoo_fuzzy.data.tables import Table, encode, feature_indices, learn_table
from pymoo_fuzzy.data.targets import (
    ClassWeight,
    class_factors,
    describe_target,
    learn_classes,
    target_name,
)
from pymoo_fuzzy.data.weights import effective_rows, weigh_rows
from pymoo_fuzzy.fuzzy.degree_table import DegreeTable, Key, mean_degrees
from pymoo_fuzzy.fuzzy.firing import fire, padded
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.rules import Rule

# Gaps are evidence if their classes differ at this level, and they are more than a few: 2% of the
# rows, but no fewer than the first number and never more than the second.
_GAP_LEVEL, _GAP_SHARE, _GAP_ROWS = 1e-3, 0.02, (10, 100)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """What every problem learns from. Make one with `from_table`.

    Its rows are sorted, merged, sampled and perhaps resampled, so an outside vector does not line
    up with them. Put it in the table, name it in `exclude`, and read it with `column`.

    Attributes
    ----------
    values : ndarray of shape (n_samples, n_features)
        Numbers as given and categories as indices into their partition; NaN is missing.
    y : ndarray of shape (n_samples,)
        Each row's index into `classes`.
    counts : ndarray of shape (n_samples,)
        Each row's weight. Those of a whole table add up to the number of rows that it is worth.
    partitions : tuple
        The labels of each feature.
    classes : ndarray of shape (n_classes,)
        The class labels, sorted.
    class_weight : "balanced", mapping or None
    target : str
        The name of the class column.
    seed : int
        Seeds the choice of `sample`.
    excluded : frozenset of int
        The features that no rule may use.
    source : TrainingSet, optional
        The rows from which a sampler made these.
    units : ndarray of shape (n_samples,) or float
        The weight of one real row behind each row, which says how much evidence it holds.
    class_rows : ndarray of shape (n_classes,), optional
        The number of real rows in each class, where the weights do not count them.
    labels : Labels, optional
        What the partitions were placed by.
    """

    values: np.ndarray
    y: np.ndarray
    counts: np.ndarray
    partitions: tuple[Partition, ...]
    classes: np.ndarray
    class_weight: ClassWeight = "balanced"
    target: str = "class"
    seed: int = 0
    excluded: frozenset[int] = frozenset()
    source: "TrainingSet | None" = field(default=None, repr=False)
    units: Any = field(default=1.0, repr=False)
    class_rows: np.ndarray | None = None
    labels: Labels | None = field(default=None, repr=False)

    @classmethod
    def from_table(
        cls,
        X: Any,
        y: Any,
        *,
        labels: int | Labels | KnowledgeBase | None = None,
        class_weight: ClassWeight = "balanced",
        sample_weight: Any = None,
        weight_kind: str = "auto",
        seed: int = 0,
        exclude: Iterable[str | int] = (),
    ) -> "TrainingSet":
        """Validate and encode an array or frame and its classes.

        `labels` is a number of labels, a `Labels`, or a knowledge base whose partitions are to be
        used as they are. `exclude` names columns that objectives may read but no rule may use.
        """
        if isinstance(labels, KnowledgeBase):
            names = labels.feature_names
            table = Table(encode(X, labels, range(len(names))), names, {}, set())
        else:
            table = learn_table(X)
        classes, codes = learn_classes(y, len(table.values))
        weights = weigh_rows(X, codes, sample_weight, weight_kind)
        class_rows = np.bincount(codes, weights.n_rows)
        values, counts, units = table.values, weights.counts, weights.units
        if not counts.all():
            values, codes, units, counts = (a[counts > 0] for a in (values, codes, units, counts))
            present, codes = np.unique(codes, return_inverse=True)
            classes, class_rows = classes[present], class_rows[present]
        if len(classes) < 2:
            raise ValueError(f"{describe_target(y)} holds only one class: {classes[0]}.")
        if len(values) <= SAMPLE_ROWS:
            first, group = equal_rows(values, codes)
            squares, counts = np.bincount(group, counts * units), np.bincount(group, counts)
            codes, units = codes[first], squares / counts
            values = np.asfortranarray(values[first])  # search reads column by column

        if isinstance(labels, KnowledgeBase):
            if labels.classes != tuple(classes.tolist()):
                raise ValueError(f"The rules are for {labels.classes}, but y holds {classes}.")
            partitions: Sequence[Partition] = labels.partitions
        else:
            labels = labels if isinstance(labels, Labels) else Labels(labels)
            partitions = place_labels(
                table._replace(values=values),
                codes,
                counts,
                class_factors(class_weight, classes, np.bincount(codes, counts)),
                labels,
                seed,
            )
        return cls(
            values,
            codes,
            counts,
            tuple(partitions),
            classes,
            class_weight,
            target=target_name(y) or "class",
            seed=seed,
            excluded=frozenset(feature_indices("exclude", exclude, table.names)),
            units=units,
            labels=labels if isinstance(labels, Labels) else None,
            class_rows=class_rows if weights.kind == "relative" else None,
        )

    @cached_property
    def class_sizes(self) -> np.ndarray:
        """The sum of each class's counts."""
        return np.bincount(self.y, self.counts, len(self.classes))

    @cached_property
    def effective_sizes(self) -> np.ndarray:
        """How many unweighted rows each class is worth."""
        units = np.broadcast_to(self.units, self.y.shape)
        members = (self.y == k for k in range(len(self.classes)))
        return np.array([effective_rows(self.counts[rows], units[rows]) for rows in members])

    @cached_property
    def class_factors(self) -> np.ndarray:
        """The weight of one row of each class."""
        return class_factors(self.class_weight, self.classes, self.class_sizes)

    @cached_property
    def weights(self) -> np.ndarray:
        """Each row's weight in learning: its count times its class's weight."""
        return self.counts * self.class_factors[self.y]

    @cached_property
    def likelihood(self) -> Likelihood:
        """How the classes count in the loss of log-odds rules."""
        return Likelihood(self.class_sizes, self.effective_sizes, self.class_factors)

    @cached_property
    def loss_weights(self) -> np.ndarray:
        """Each row's weight in that loss."""
        return (self.counts * self.likelihood.factors[self.y]).astype(np.float32)

    @cached_property
    def balanced_counts(self) -> np.ndarray:
        """Each row's share of its class."""
        return self.counts / self.class_sizes[self.y]

    @cached_property
    def is_weighted(self) -> bool:
        """Whether some real rows weigh more than others of their class."""
        return bool(
            np.ptp(self.units * self.effective_sizes[self.y] / self.class_sizes[self.y]) > 1e-9
        )

    def surplus(self, k: int) -> np.ndarray:
        """Return marks whose sum over a rule is positive if its lift for a class is over 1."""
        return self.counts * ((self.y == k) - self.class_sizes[k] / self.class_sizes.sum())

    @cached_property
    def degree_table(self) -> DegreeTable:
        """The rows' degrees in the conditions that have been asked for."""
        if not self.has_unknown:
            return DegreeTable(self.values, lambda keys: np.zeros(len(keys)))
        return DegreeTable(self.values, self.real.sample.mean_degrees)

    def mean_degrees(self, keys: list[Key]) -> np.ndarray:
        """Return each condition's mean degree over the rows whose value is known."""
        if new := [key for key in keys if key not in self._means]:
            self._means.update(
                zip(new, mean_degrees(new, self.values, self.counts)[:, 0], strict=True)
            )
        return np.array([self._means[key] for key in keys])

    @cached_property
    def _means(self) -> dict[Key, float]:
        return {}

    def firing(
        self, knowledge_base: KnowledgeBase, rules: Sequence[Rule] | None = None
    ) -> np.ndarray:
        """Return rules × rows in single precision, for a knowledge base or some of its rules."""
        rules = knowledge_base.rules if rules is None else rules
        if not self.is_own_sample:  # too many rows to keep their degrees
            firing = np.empty((len(rules), len(self.y)), np.float32)
            base = self.with_means(knowledge_base.with_rules(rules))

            def fill(rows: slice) -> None:
                firing[:, rows] = base.firing(self.values[rows])

            parallel_map(fill, row_chunks(len(self.y)))
            return firing
        # A step of growth asks for the same rules' firing again and again.
        base, antecedents = knowledge_base, [rule.conditions for rule in rules]
        asked = antecedents, base.t_norm, base.partitions, base.curves, base.exponents
        latest, firing = vars(self).get("_latest_firing", (None, None))
        if asked != latest:
            keys = [base.key(condition) for conditions in antecedents for condition in conditions]
            places = iter(self.degree_table.places(keys))
            terms = padded([[next(places) for _ in conditions] for conditions in antecedents])
            firing = fire(self.degree_table.degrees, terms, base.t_norm)
            vars(self)["_latest_firing"] = asked, firing
        return firing.copy()

    @property
    def sample(self) -> "TrainingSet":
        """At most 16,000 rows that stand for all of them, with as many of each class as exist."""
        return self if self.is_own_sample else self._sample

    @cached_property
    def _sample(self) -> "TrainingSet":
        rows, counts = sample_rows(self.y, self.counts, self.seed)
        units = (self.units / self.counts)[rows] * counts
        return replace(
            self,
            values=np.asfortranarray(self.values[rows]),
            y=self.y[rows],
            counts=counts,
            units=units,
            source=self.source and self.source.sample,
        )

    @property
    def is_own_sample(self) -> bool:
        """Whether the rows are so few that search sees all of them."""
        return max(len(self.y), len(self.real.y)) <= SAMPLE_ROWS

    @cached_property
    def evidence_counts(self) -> np.ndarray:
        """The counts, scaled so that each class's add up to the rows that it is worth."""
        return self.counts * (self.effective_sizes / self.class_sizes)[self.y]

    @property
    def real(self) -> "TrainingSet":
        """The rows before any resampling."""
        return self.source or self

    @property
    def usable_features(self) -> list[int]:
        """The features that rules may use."""
        return [feature for feature in range(len(self.partitions)) if feature not in self.excluded]

    @cached_property
    def informative_gaps(self) -> frozenset[int]:
        """The features whose gaps are common enough, and telling enough, for "is missing"."""
        rows, found = self.real.sample, set()
        gaps, n_classes = np.isnan(rows.values), len(rows.classes)
        fewest = np.clip(_GAP_SHARE * rows.evidence_counts.sum(), *_GAP_ROWS)
        for feature in np.flatnonzero(gaps.any(axis=0)).tolist():
            table = class_table(gaps[:, feature], 2, rows.y, n_classes, rows.evidence_counts)
            if table[1].sum() >= fewest and chdtrc(n_classes - 1, chi_squared(table)) < _GAP_LEVEL:
                found.add(feature)
        return frozenset(found)

    @cached_property
    def has_unknown(self) -> bool:
        """Whether any row has a gap or an unknown category, so that mean degrees matter."""
        coded = [f for f, p in enumerate(self.partitions) if p.labels and not p.numeric]
        return bool(np.isnan(self.values).any() or (self.values[:, coded] < 0).any())

    def column(self, name: str | int) -> np.ndarray:
        """Return a feature's numbers or categories, one for each row of `values`."""
        names = [partition.name for partition in self.partitions]
        (feature,) = feature_indices("column", [name], names)
        return self.partitions[feature].decode(self.values[:, feature])

    def knowledge_base(self, rules: Iterable[Rule | str] = (), **options: Any) -> KnowledgeBase:
        """Return a knowledge base on these partitions and classes, with rules as objects or words.

        `options` are further parameters of `KnowledgeBase`, such as `t_norm` and `reasoning`.
        """
        options = {"baseline": () if options.get("log_odds") else self.default_shares, **options}
        empty = KnowledgeBase(self.partitions, self.classes.tolist(), target=self.target, **options)
        return self.with_means(empty.with_rules(rules))

    @property
    def default_shares(self) -> np.ndarray:
        """Each class's share of a row of which nothing is known, under the user's costs."""
        # Balanced weights make all classes equal, and then the commonest is the default class.
        real = self.real
        sizes = real.class_sizes * (1 if real.class_weight == "balanced" else real.class_factors)
        return sizes / sizes.sum()

    def refuse_excluded(self, given: KnowledgeBase) -> None:
        """Raise if a given rule uses a column that no rule may use."""
        if used := sorted(self.excluded.intersection(given.used_features)):
            name = self.partitions[used[0]].name
            raise ValueError(f"A given rule uses {name!r}, which is excluded.")

    def with_means(self, knowledge_base: KnowledgeBase) -> KnowledgeBase:
        """Return the knowledge base with each condition's mean degree over the real rows."""
        if not knowledge_base.rules:
            return knowledge_base
        keys = list(map(knowledge_base.key, knowledge_base.conditions))
        means = self.real.sample.mean_degrees(keys).tolist()
        return replace(
            knowledge_base, means=dict(zip(knowledge_base.conditions, means, strict=True))
        )
