"""What every learning method takes and gives."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.weights import Evidence
from pymoo_fuzzy.objectives import Objective


@dataclass(frozen=True)
class Learned:
    """What a learner hands over.

    Attributes
    ----------
    front : sequence of KnowledgeBase
        The classifiers on offer, each with its mean degrees.
    data : TrainingSet
        The rows that they were learned from.
    runs : sequence of Run
    point : int
        The position in `front` of the one that predicts.
    objectives : mapping
        Each objective's value at each point, if the front comes from one run.
    evidence : Evidence, optional
        What the real rows say of a single classifier's rules, if learning has found that out.
    """

    front: Sequence[KnowledgeBase]
    data: TrainingSet
    runs: Sequence[Run] = ()
    point: int = -1
    objectives: Mapping[str, Sequence[float]] = field(default_factory=dict)
    evidence: Evidence | None = None

    @property
    def knowledge_base(self) -> KnowledgeBase:
        """The classifier that predicts."""
        return self.front[self.point]


class Learner(ABC):
    """A learning method with its settings. An estimator's `learner()` makes one."""

    @abstractmethod
    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        """Learn rules from a table."""

    @property
    def promises(self) -> Sequence[Objective]:
        """The constraints that every classifier that is handed out must meet."""
        return ()

    def reweigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        """Fit the weights again, if the method needs that when rows match the labels otherwise."""
        return knowledge_base


@dataclass(frozen=True)
class Preparation:
    """How a table becomes the rows to learn from: encode, place the labels, resample."""

    labels: int | Labels | KnowledgeBase | None = None
    class_weight: ClassWeight = "balanced"
    sampler: Any = None
    exclude: Iterable[str | int] = ()
    weight_kind: str = "auto"

    def prepare(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> TrainingSet:
        """Return the rows to learn from. Their `real` are those before resampling."""
        real = TrainingSet.from_table(
            X,
            y,
            labels=self.labels,
            class_weight=self.class_weight,
            sample_weight=sample_weight,
            weight_kind=self.weight_kind,
            exclude=self.exclude,
        )
        if self.sampler is None:
            return real
        from pymoo_fuzzy.resampling.training import resampled  # imbalanced-learn is slow to import

        return resampled(real, self.sampler, rng)
