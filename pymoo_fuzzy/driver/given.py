"""Methods that search for nothing: given rules, and data of one class."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pymoo_fuzzy.data.targets import learn_classes
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.data.weights import checked_weights
from pymoo_fuzzy.driver.learner import Learned, Learner
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.search.monotonic import MonotonicCst, allowed_conditions


@dataclass(frozen=True)
class GivenRules(Learner):
    """Keep a knowledge base as it is. The rows give its risks, and any mean degrees it lacks."""

    knowledge_base: KnowledgeBase
    #: Nothing is searched, so these can only be checked.
    exclude: Iterable[str | int] = ()
    monotonic_cst: MonotonicCst = None
    weight_kind: str = "auto"

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        given = self.knowledge_base
        data = TrainingSet.from_table(
            X,
            y,
            labels=given,
            sample_weight=sample_weight,
            weight_kind=self.weight_kind,
            exclude=self.exclude,
        )
        data.refuse_excluded(given)
        allowed_conditions(self.monotonic_cst, given, ())
        means = {**data.with_means(given).means, **given.means}
        # A threshold is a risk, so it only keeps its meaning with the risks that it was set on.
        risk = given.risk if given.threshold else None
        return Learned([replace(given, means=means, risk=risk)], data)


class OneClass(Learner):
    """Predict the only class that has any weight, as a tree does in a bootstrap sample."""

    @staticmethod
    def applies(y: Any, sample_weight: Any) -> bool:
        """Whether `y` holds several classes, of which the weights leave one."""
        if np.ndim(np.asarray(sample_weight)) != 1 or np.asarray(sample_weight).all():
            return False
        codes = learn_classes(y)[1]
        weighted = np.unique(codes[checked_weights(sample_weight, len(codes)) > 0])
        return len(weighted) == 1 and codes.max() > 0

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        counts = np.asarray(sample_weight, float)
        # A trace of weight keeps the other classes among the classifier's classes.
        counts = np.maximum(counts, 1e-9 * counts.max())
        data = TrainingSet.from_table(
            X, y, class_weight=None, sample_weight=counts, weight_kind="relative"
        )
        return Learned([data.knowledge_base()], data)
