"""What all our classifiers share: scikit-learn's interface around a learner and its result."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import cloudpickle
import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.exceptions import NotFittedError

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.parameters import NestedParameters
from pymoo_fuzzy._utils.threads import threads
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.tables import EncodedRows, encode_rows
from pymoo_fuzzy.data.targets import class_indices, row_counts
from pymoo_fuzzy.data.unknown import Finding, find_unknown, row_notes, warn_of
from pymoo_fuzzy.driver import fitting
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.estimators.audit import Audit
from pymoo_fuzzy.estimators.counterfactuals import Counterfactuals
from pymoo_fuzzy.estimators.explanation import Explanation
from pymoo_fuzzy.estimators.stability import Stability
from pymoo_fuzzy.export.sql import to_sql
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.json_format import write_model
from pymoo_fuzzy.model.operating_point import OperatingPoint, Rows
from pymoo_fuzzy.model.saved_settings import refuse_unsaved
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.settings import Tuning

if TYPE_CHECKING:
    from pymoo_fuzzy.estimators.validation import Validation

# Parameters that may hold local functions, as several of pymoo's algorithms do.
_PYMOO_PARAMETERS = (
    "algorithm",
    "callback",
    "choice",
    "constraints",
    "objectives",
    "search",
    "termination",
    "tuning",
)


class RuleClassifier(ClassifierMixin, NestedParameters, ABC):
    """The base of all our classifiers.

    Attributes
    ----------
    knowledge_base_ : KnowledgeBase
        The rules. Print it to read them.
    classes_ : ndarray of shape (n_classes,)
    runs_ : tuple of Run
        Each evolutionary run's front, in order. Tuning comes last.
    fitted_ : Fitted
        All that fitting left behind, which is what a model file holds.
    n_features_in_ : int
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Only after fitting on a frame whose column names are text.
    """

    random_state: Any
    # A setting that is no parameter, like scikit-learn's `set_output`: `clone` and `fit` keep it.
    _operating_point: OperatingPoint | None = None

    @abstractmethod
    def learner(self) -> Learner:
        """Return the learning method that the parameters stand for."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn rules from an array or frame, which may hold text, booleans and gaps.

        A row with a `sample_weight` of 3 counts as three rows.
        """
        refuse_unsaved(self)
        learner, rng = self.learner(), generator(self._seed())
        with threads(self._n_jobs()):
            fitted = fitting.fit(learner, X, y, sample_weight, rng)
        if point := self._operating_point:
            fitted = self._copy_with(fitted)._fitted_at(point, X, y, sample_weight)
        return self.set_fitted(fitted)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's class. A frame needs only the columns that the rules use."""
        probabilities = self._probabilities(X)
        return self.classes_[self.knowledge_base_.decide(probabilities)]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return class probabilities under the class weights.

        `predict` takes the largest, unless the model has an operating point.
        """
        return self._probabilities(X)

    def predict_risk(self, X: Any) -> np.ndarray:
        """Return class probabilities at the training data's real class rates."""
        probabilities = self._probabilities(X)
        return self.knowledge_base_.risks(probabilities)

    def notes(self, X: Any) -> np.ndarray:
        """Return, in words, each row's gaps, unfamiliar categories and far-out values."""
        values, findings = self._checked_rows(X)
        return row_notes(findings, len(values))

    def explain(self, X: Any) -> Explanation:
        """Return why each row gets its class. Print the result, or read its frames."""
        values, findings = self._checked_rows(X)
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(values))
        # Most of the frames are made later, by when the caller may have changed X.
        return Explanation(self.knowledge_base_, self.classes_, values.copy("K"), index, findings)

    def counterfactuals(
        self,
        X: Any,
        *,
        fixed: str | Iterable[str | int] = (),
        to: Any = None,
        max_features: int = 2,
    ) -> Counterfactuals:
        """Return the smallest change to each row that turns its decision. Print the result.

        Parameters
        ----------
        X : table
        fixed : names or positions of features
            Those that cannot change.
        to : class label, optional
            The class to reach; by default, any other.
        max_features : {1, 2}
            How many features may change together.
        """
        values = self.encode(X)
        index = X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(len(values))
        return Counterfactuals(self.fitted_, values, index, fixed, to, max_features)

    def audit(self) -> Audit:
        """Return the rules with their statistics, and what each label means."""
        return Audit(self._state().model)

    def trade_off(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Return the front of classifiers on offer, scored on held-out rows if they are given."""
        state = self._state()
        if (X is None) != (y is None):
            raise ValueError("Give both X and y, or neither.")
        front = pd.DataFrame(
            {
                "rules": [model.knowledge_base.n_rules for model in state.models],
                "conditions": [model.knowledge_base.n_conditions for model in state.models],
                "train_balanced_accuracy": [model.balanced_accuracy for model in state.models],
                **{f"train_{name}": values for name, values in state.objectives.items()},
            }
        ).rename_axis("point")
        if X is not None:
            from sklearn.metrics import balanced_accuracy_score  # slow to import

            values = self.encode(X, state.used_features)
            bases = [model.knowledge_base for model in state.models]
            predictions = (self.classes_[b.decide(b.probabilities(values))] for b in bases)
            front["balanced_accuracy"] = [balanced_accuracy_score(y, p) for p in predictions]
        return front

    def at(self, point: int) -> Self:
        """Return a point of `trade_off` as a fitted classifier, without learning again."""
        state = self._state()
        check_integer("point", point, -len(state.models), len(state.models) - 1)
        return self._copy_with(state._replace(point=int(point) % len(state.models)))

    def with_threshold(
        self,
        X: Any = None,
        y: Any = None,
        *,
        recall: float | None = None,
        alert_rate: float | None = None,
        risk: float | None = None,
        pos_label: Any = None,
        sample_weight: Any = None,
    ) -> Self:
        """Return a fitted copy that predicts one class exactly where its risk reaches a threshold.

        Nothing is learned again. Every point of `trade_off` gets a threshold of its own, and
        fitting the copy or its clone sets the threshold anew on the training rows.

        Parameters
        ----------
        X, y : optional
            The rows to set it on. `alert_rate` needs no `y`, and `risk` needs neither.
        recall : float, optional
            The least share of the class's rows to find.
        alert_rate : float, optional
            The largest share of all rows to give the class.
        risk : float, optional
            The threshold itself, on the scale of `predict_risk`.
        pos_label : optional
            The class. By default that of the present threshold, else the rarest in training.
        sample_weight : array-like of shape (n_samples,), optional
        """
        if pos_label is None and self._operating_point:
            pos_label = self._operating_point.pos_label
        point = OperatingPoint(recall, alert_rate, risk, pos_label)
        return self._copy_with(self._fitted_at(point, X, y, sample_weight))

    def validate(
        self,
        X: Any,
        y: Any,
        *,
        groups: Any = None,
        pos_label: Any = None,
        sample_weight: Any = None,
    ) -> "Validation":
        """Measure the model on rows that it did not learn from.

        Parameters
        ----------
        X, y
            The held-out rows and their classes.
        groups : str, list of str, array-like or DataFrame, optional
            Also give results for each group: names of columns of `X`, or the columns themselves.
        pos_label : optional
            The class of interest. By default that of the threshold, else the rarest in training.
        sample_weight : array-like of shape (n_samples,), optional
        """
        from pymoo_fuzzy.estimators.validation import Validation, group_columns  # slow to import

        with threads(self._n_jobs()):
            values = self.encode(X)
            codes = class_indices(self.knowledge_base_.classes, y, len(values))
            counts = row_counts(sample_weight, len(values))
            columns = group_columns(groups, X, len(values))
            return Validation(self.fitted_, values, codes, counts, columns, pos_label)

    def stability(
        self,
        X: Any,
        y: Any,
        *,
        n_resamples: int = 20,
        pos_label: Any = None,
        sample_weight: Any = None,
        random_state: Any = 0,
    ) -> Stability:
        """Fit clones on random halves of the training rows, and compare them with this model."""
        rng = generator(random_state)
        return Stability(self, X, y, sample_weight, n_resamples, pos_label, rng)

    def encode(self, X: Any, features: Iterable[int] | None = None) -> np.ndarray:
        """Return rows as the methods of `knowledge_base_` take them.

        Only the columns at the positions `features` are filled: by default, those that rules use.
        """
        return self._encode(X, features).values

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all. `load_model` reads it."""
        write_model(path, self, self._state())

    def to_sql(
        self,
        table: str | tuple[str, ...] = "applicants",
        dialect: str = "sqlite",
        *,
        keep: str | Iterable[str] = (),
        columns: Mapping[str, str] | None = None,
    ) -> str:
        """Return one SELECT that gives each row's `prediction` and `risk_<class>`.

        Parameters
        ----------
        table : str or tuple of str
            The table or view to score, or its schema and its name.
        dialect : {"sqlite", "duckdb", "postgresql"}
        keep : str or iterable of str
            Columns to pass through, such as identifiers. They come first.
        columns : mapping of str to str, optional
            The table's name for each feature that it calls otherwise.
        """
        base = self._state().model.knowledge_base
        return to_sql(base, table, dialect, keep=keep, columns=columns)

    def to_excel(
        self,
        path: str | os.PathLike[str],
        *,
        keep: str | Iterable[str] = (),
        n_rows: int | None = None,
    ) -> None:
        """Write a workbook whose formulas score the rows that are pasted into it.

        Parameters
        ----------
        path : str or path
        keep : str or iterable of str
            Columns to show beside the results, such as identifiers.
        n_rows : int, optional
            How many rows get formulas: by default 1,000, or fewer for a very large model.
        """
        from pymoo_fuzzy.export.workbook import write_workbook  # openpyxl is slow to import

        write_workbook(path, self._state().model.knowledge_base, keep=keep, n_rows=n_rows)

    def set_fitted(self, fitted: Fitted) -> Self:
        """Become the classifier that a fit, or a model file, describes."""
        self.fitted_, self._operating_point = fitted, fitted.operating_point
        self.knowledge_base_ = fitted.model.knowledge_base
        self.classes_, self.runs_ = fitted.classes, fitted.runs
        names = [partition.name for partition in self.knowledge_base_.partitions]
        self.n_features_in_ = len(names)
        if fitted.has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        parts = {name: state.pop(name) for name in _PYMOO_PARAMETERS if state.get(name)}
        return {**state, "_pymoo_parameters": cloudpickle.dumps(parts)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        super().__setstate__({**cloudpickle.loads(state.pop("_pymoo_parameters")), **state})

    def __sklearn_clone__(self) -> Self:
        copy = super().__sklearn_clone__()
        if self._operating_point:
            copy._operating_point = self._operating_point
        return copy

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _expanded(self, name: str) -> Any:
        value = getattr(self, name)
        if name == "labels" and isinstance(value, Integral):
            return Labels(int(value))
        if name == "algorithm" and value is None:
            return ArrayNSGA2()
        if name == "tuning":
            return tuning_settings(value) or value
        return value

    def _seed(self) -> Any:
        return self.random_state

    def _n_jobs(self) -> int | None:
        return getattr(self, "n_jobs", None)

    def _state(self) -> Fitted:
        if "fitted_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self.fitted_

    def _copy_with(self, fitted: Fitted) -> Self:
        return type(self)(**self.get_params(deep=False)).set_fitted(fitted)

    def _fitted_at(self, point: OperatingPoint, X: Any, y: Any, sample_weight: Any) -> Fitted:
        state, rows = self._state(), None
        if point.risk is None:
            if X is None:
                raise ValueError(
                    "A recall or an alert rate needs rows to set it on, but X is None."
                )
            values = self.encode(X, state.used_features)
            classes = self.knowledge_base_.classes
            codes = None if point.recall is None else class_indices(classes, y, len(values))
            rows = Rows(values, codes, row_counts(sample_weight, len(values)))
        models = (point.apply(model, rows, warn=model is state.model) for model in state.models)
        return state._replace(models=tuple(models), operating_point=point)

    def _encode(self, X: Any, features: Iterable[int] | None = None) -> EncodedRows:
        by_name, owner = self._state().from_frame, type(self).__name__
        return encode_rows(X, self.knowledge_base_, features, by_name=by_name, owner=owner)

    def _checked_rows(self, X: Any) -> tuple[np.ndarray, list[Finding]]:
        encoded = self._encode(X)
        return encoded.values, find_unknown(encoded, self.knowledge_base_, self.fitted_.profiles)

    def _probabilities(self, X: Any) -> np.ndarray:
        with threads(self._n_jobs()):
            values, findings = self._checked_rows(X)
            warn_of(findings, self.knowledge_base_)
            return self.knowledge_base_.probabilities(values)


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
