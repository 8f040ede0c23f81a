"""What all three classifiers share: validation, prediction, explanation and saving."""

import os
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

import cloudpickle
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.threads import threads
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.tables import encode
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.estimators.audit import Audit
from pymoo_fuzzy.estimators.explanation import Explanation, explain
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.fuzzy.weights import Evidence
from pymoo_fuzzy.model.assessment import Assessment, assess
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.json_format import write_model
from pymoo_fuzzy.model.saved_settings import refuse_unsaved
from pymoo_fuzzy.settings import Tuning

_MOST_REPEATED_ROWS = 20_000
_PYMOO_PARTS = ("algorithm", "callback", "search", "tuning")


class Learned(NamedTuple):
    """What a learner hands over: its rules and runs, the real rows, and those it learned from."""

    knowledge_base: KnowledgeBase
    runs: list[Run]
    real: TrainingSet
    training: TrainingSet
    #: What the real rows say of each rule, if learning has already found that out.
    evidence: Evidence | None = None


class RuleClassifier(ClassifierMixin, BaseEstimator, ABC):
    """The base of all our classifiers.

    Attributes
    ----------
    knowledge_base_ : KnowledgeBase
        The rules. Print it to read them.
    classes_ : ndarray
    runs_ : tuple of Run
        Each evolutionary run's front, in order. Tuning comes last.
    n_features_in_ : int
    feature_names_in_ : ndarray
        Only after fitting on a frame whose column names are text.
    """

    random_state: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn rules from an array or frame, which may hold text, booleans and gaps.

        A row with a `sample_weight` of 3 counts as three rows.
        """
        refuse_unsaved(self)
        with threads(self._n_jobs()):
            learned = self._learn(X, y, sample_weight, generator(self.random_state))
            if not learned.knowledge_base.rules:
                message = "No rule was worth learning, so every row gets the default class."
                warnings.warn(message, UserWarning, stacklevel=2)
            return self._set_fitted(X, learned.real, self._assess(learned), learned.runs)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class. A frame needs only the columns that the rules use."""
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return class probabilities under the class weights. `predict` takes the largest."""
        with threads(self._n_jobs()):
            values = self.encode(X)
            return self.knowledge_base_.probabilities(values)

    def predict_risk(self, X: Any) -> np.ndarray:
        """Return class probabilities at the training data's real class rates."""
        return self._state().model.risk(self.predict_proba(X))

    def explain(self, X: Any) -> Explanation:
        """Return why each row gets its class. Print the result, or read its frames."""
        values = self.encode(X)
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(values))
        return explain(self._state().model, self.classes_, values, index)

    def audit(self) -> Audit:
        """Return the rules with their statistics, and what each label means."""
        return Audit(self._state().model)

    def encode(self, X: Any, features: Iterable[int] | None = None) -> np.ndarray:
        """Return rows as the methods of `knowledge_base_` take them.

        Only the columns at the positions `features` are filled: by default, those that rules use.
        """
        by_name = self._state().from_frame
        return encode(X, self.knowledge_base_, features, by_name=by_name, owner=type(self).__name__)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all. `load_model` reads it."""
        write_model(path, self, self._state())

    def __getstate__(self) -> dict[str, Any]:
        # Several of pymoo's algorithms hold local functions, which plain pickle refuses.
        state = dict(super().__getstate__())
        parts = {name: state.pop(name) for name in _PYMOO_PARTS if state.get(name)}
        return {**state, "_pymoo_parts": cloudpickle.dumps(parts)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        super().__setstate__({**cloudpickle.loads(state.pop("_pymoo_parts")), **state})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @abstractmethod
    def _learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned: ...

    def _assess(self, learned: Learned) -> list[Assessment]:
        """Return the smaller models on offer, and the fitted one last."""
        return [assess(learned.knowledge_base, learned.real, learned.evidence)]

    def _reweigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        """Fit the weights again after a wrapper has changed how rows match the labels."""
        return knowledge_base

    def _n_jobs(self) -> int | None:
        return None

    def _state(self) -> Fitted:
        if "_fitted" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self._fitted

    def _set_fitted(
        self, X: Any, real: TrainingSet, models: Sequence[Assessment], runs: Sequence[Run]
    ) -> Self:
        from_frame = hasattr(X, "columns")
        has_names = from_frame and all(isinstance(column, str) for column in X.columns)
        return self._restore(
            Fitted(tuple(models), real.classes, tuple(runs), from_frame, has_names)
        )

    def _restore(self, fitted: Fitted) -> Self:
        self._fitted = fitted
        self.knowledge_base_ = fitted.model.knowledge_base
        self.classes_, self.runs_ = fitted.classes, fitted.runs
        names = [partition.name for partition in self.knowledge_base_.partitions]
        self.n_features_in_ = len(names)
        self.__dict__.pop("feature_names_in_", None)
        if fitted.has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        return self


def resampled(real: TrainingSet, sampler: Any, rng: np.random.Generator) -> TrainingSet:
    """Return the rows to learn from: the real ones, or what the sampler makes of them."""
    if sampler is None:
        return real
    from pymoo_fuzzy.resampling.mixed import resample  # imbalanced-learn is slow to import

    # Samplers count rows, so merged rows are repeated again, as far as that stays small.
    unit = max(real.counts.sum() / _MOST_REPEATED_ROWS, 1)
    repeats = np.maximum(np.rint(real.counts / unit), 1).astype(np.int64)
    picks = np.repeat(np.arange(len(repeats)), repeats)
    categorical = np.array([isinstance(p, CategoricalPartition) for p in real.partitions])
    given = real.values[picks], real.y[picks], (real.counts / repeats)[picks]
    seed, classes = int(rng.integers(2**31)), real.classes.tolist()
    values, y, counts = resample(sampler, *given, categorical, seed, classes)
    if isinstance(real.class_weight, Mapping):
        # Costs are for real rows, so the sampler's balancing must not come on top of them.
        counts = counts * (real.class_sizes / np.bincount(y, counts))[y]
    return replace(real, values=values, y=y, counts=counts)


def tuning_settings(tuning: bool | Tuning | None) -> Tuning | None:
    """Return the settings that a `tuning` parameter stands for, or None for no tuning."""
    if tuning is None or isinstance(tuning, bool | np.bool_):
        return Tuning() if tuning else None
    if not isinstance(tuning, Tuning):
        raise ValueError(f"tuning must be True, False or a Tuning object; got {tuning!r}.")
    return tuning


def generator(random_state: Any) -> np.random.Generator:
    """Return a generator for a `random_state` parameter; never NumPy's global one."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    if random_state is not None and not isinstance(random_state, np.random.Generator):
        check_integer("random_state", random_state, 0)
    return np.random.default_rng(random_state)
