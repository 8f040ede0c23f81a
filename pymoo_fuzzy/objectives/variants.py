"""The batch that every objective of a whole classifier takes."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from pymoo_fuzzy._utils.compile import kernel
from pymoo_fuzzy.data.loss import RIDGE
from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition


class Variants:
    """A population of classifiers, as an objective or a constraint sees it.

    Each attribute is worked out when it is first read.

    Parameters
    ----------
    changes : ndarray of shape (n_variants, n_labels)
        How far each tuned label is from the untuned one, from -0.5 to 0.5.
    probabilities : ndarray of shape (n_variants, n_classes, n_rows), or function
        What each variant predicts on `data`; or a function that gives that for any `TrainingSet`,
        which lets `real` leave a sampler's rows out.
    data : TrainingSet
        The rows that are searched.
    knowledge_base : KnowledgeBase, optional
        The rules that all variants share, from which their sizes come.
    rare_class : int, optional
        The index of the class whose rates count. By default the one with the fewest real rows.
    """

    def __init__(
        self,
        changes: np.ndarray,
        probabilities: np.ndarray | Callable[[TrainingSet], np.ndarray],
        data: TrainingSet,
        knowledge_base: KnowledgeBase | None = None,
        *,
        rare_class: int | None = None,
    ) -> None:
        self.changes, self.data = changes, data
        self._probabilities, self._knowledge_base = probabilities, knowledge_base
        self._rare_class = rare_class

    @staticmethod
    def of(
        knowledge_base: KnowledgeBase, data: TrainingSet, *, rare_class: int | None = None
    ) -> "Variants":
        """Return one classifier as a batch of one, so that any objective can score it on `data`."""
        numeric = (p for p in knowledge_base.partitions if p.numeric)
        shifts = [shift for partition in numeric for shift in partition.shifts]

        def probabilities(rows: TrainingSet) -> np.ndarray:
            return knowledge_base.probabilities(rows.values).T[None]

        changes = np.array([shifts], float)
        return Variants(changes, probabilities, data, knowledge_base, rare_class=rare_class)

    @property
    def partitions(self) -> tuple[Partition, ...]:
        """The labels of each feature."""
        return (self._knowledge_base or self.data).partitions

    def __len__(self) -> int:
        return len(self.changes)

    @cached_property
    def probabilities(self) -> np.ndarray:
        """Each class's probability on `data`: variants × classes × rows."""
        given = self._probabilities
        return given(self.data) if callable(given) else given

    @cached_property
    def predictions(self) -> np.ndarray:
        """The index of the class that is predicted on `data`: variants × rows."""
        shared = self._knowledge_base
        if shared is None or shared.threshold is None:
            return self.probabilities.argmax(axis=1)
        return np.array([shared.decide(probabilities.T) for probabilities in self.probabilities])

    @cached_property
    def errors(self) -> np.ndarray:
        """How many rows of each class are predicted wrongly: variants × classes."""
        wrong = self.predictions != self.data.y.astype(self.predictions.dtype)
        return self.count(wrong, self.data.y, len(self.data.classes))

    @cached_property
    def deviance(self) -> np.ndarray:
        """Twice the summed log loss, with the classes weighed as in learning log-odds."""
        data = self.data
        odds = self.probabilities * np.exp(-data.likelihood.shifts)[:, None]
        # Without a rule, the baseline names the commonest class, whatever the class weights.
        odds[self.n_rules == 0] = (data.class_sizes * data.likelihood.factors)[:, None]
        truth = odds[:, data.y, np.arange(len(data.y))] / odds.sum(axis=1)
        return -2 * (np.log(truth + 1e-300) * data.loss_weights).sum(axis=1)

    @cached_property
    def penalty(self) -> np.ndarray:
        """The ridge on the weights and, while rule sets are searched, their conditions' costs."""
        return np.full(len(self), RIDGE * (self._shared_rules.weights**2).sum())

    @cached_property
    def uncovered(self) -> np.ndarray:
        """Where the rules add nothing to the baseline: variants × rows."""
        shared = self._shared_rules
        silent = shared.with_rules(()).probabilities(self.data.values[:1]).T
        return (self.probabilities == silent).all(axis=1)

    @cached_property
    def rules_per_class(self) -> np.ndarray:
        """How many rules speak for each class: variants × classes."""
        counts = np.bincount(
            self._shared_rules.consequents, minlength=len(self._shared_rules.classes)
        )
        return np.tile(counts, (len(self), 1))

    @cached_property
    def n_rules(self) -> np.ndarray:
        """Each variant's number of rules."""
        return self.rules_per_class.sum(axis=1)

    @cached_property
    def n_conditions(self) -> np.ndarray:
        """Each variant's number of conditions, summed over its rules."""
        return np.full(len(self), self._shared_rules.n_conditions)

    @cached_property
    def features(self) -> np.ndarray:
        """Whether each variant has a rule that uses each feature: variants × features."""
        used = np.zeros((len(self), len(self._shared_rules.partitions)), bool)
        used[:, self._shared_rules.used_features] = True
        return used

    @property
    def real(self) -> "Variants":
        """The same variants on the real rows, without those that a sampler made or dropped."""
        return self if self.data.real is self.data else self._on_real_rows

    @property
    def rare_class(self) -> int:
        """The index of the class with the fewest real rows."""
        if self._rare_class is not None:
            return self._rare_class
        return rarest_class(self.data.real.class_sizes)

    def on(self, rows: TrainingSet) -> "Variants":
        """Return the same variants on other rows."""
        shared, rare = self._knowledge_base, self._rare_class
        return Variants(self.changes, self._probabilities, rows, shared, rare_class=rare)

    def count(self, selected: np.ndarray, groups: np.ndarray, n_groups: int) -> np.ndarray:
        """Count the `selected` (variants × rows) in each group of rows: variants × groups.

        `groups` gives each row's group. A row that stands for several counts as several.
        """
        members = (groups == np.arange(n_groups)[:, None]) * self.data.counts
        if selected.ndim != 2 or selected.shape[1] != members.shape[1]:
            raise ValueError(f"Expected variants × {members.shape[1]} rows; got {selected.shape}.")
        return _sum_selected(np.ascontiguousarray(selected, bool), members)

    @cached_property
    def _on_real_rows(self) -> "Variants":
        return self.on(self.data.real) if callable(self._probabilities) else self

    @property
    def _shared_rules(self) -> KnowledgeBase:
        if self._knowledge_base is None:
            raise ValueError("Give Variants the knowledge_base, so that they know their sizes.")
        return self._knowledge_base


@kernel(fastmath=True)
def _sum_selected(selected: np.ndarray, members: np.ndarray) -> np.ndarray:
    """A matrix product whose rounding, unlike BLAS's, does not depend on a variant's place."""
    sums = np.empty((len(selected), len(members)))
    for variant in range(len(selected)):
        for group in range(len(members)):
            total = 0.0
            for row in range(selected.shape[1]):
                total += selected[variant, row] * members[group, row]
            sums[variant, group] = total
    return sums
