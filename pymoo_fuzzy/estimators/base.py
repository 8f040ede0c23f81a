"""The base of all our classifiers: fit a learner, and choose among the models that it offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import deepcopy
from numbers import Integral
from typing import Any, Self

import cloudpickle
import pandas as pd
from sklearn.base import ClassifierMixin

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.parameters import NestedParameters
from pymoo_fuzzy._utils.threads import threads
from pymoo_fuzzy.data.held_out import HeldOutRows
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.tables import named_table
from pymoo_fuzzy.data.targets import class_indices
from pymoo_fuzzy.data.weights import checked_weights, weigh_rows
from pymoo_fuzzy.driver import fitting
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.estimators.exporting import ExportMixin
from pymoo_fuzzy.estimators.parameters import generator, tuning_settings
from pymoo_fuzzy.estimators.review import ReviewMixin
from pymoo_fuzzy.fuzzy.front import predictions
from pymoo_fuzzy.model.feasibility import feasible_points
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import OperatingPoint, Rows
from pymoo_fuzzy.model.saved_settings import refuse_unsaved, unsaved_parameters
from pymoo_fuzzy.objectives import Objective

# Parameters that may hold local functions, as several of pymoo's algorithms do.
_PYMOO_PARAMETERS = (
    "algorithm",
    "callback",
    "choice",
    "conditions",
    "constraints",
    "objectives",
    "search",
    "termination",
    "tuning",
)


class RuleClassifier(ReviewMixin, ExportMixin, ClassifierMixin, NestedParameters, ABC):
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
    _metadata_request: Any

    @abstractmethod
    def learner(self) -> Learner:
        """Return the learning method that the parameters stand for."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Learn rules from an array or frame, which may hold text, booleans and gaps.

        The parameter `weight_kind` says what `sample_weight` means. Counts give the model of the
        repeated rows. Relative weights, which fractions are by default, are worth (Σw)² / Σw² rows.
        """
        refuse_unsaved(self)
        learner, rng = self.learner(), generator(self._seed())
        with threads(self._n_jobs()):
            fitted = fitting.fit(learner, X, y, sample_weight, rng)
        if point := self._operating_point:
            fitted = self._copy_with(fitted)._fitted_at(point, X, y, sample_weight)
        return self.set_fitted(fitted)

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
            codes = class_indices(self.knowledge_base_.classes, y, len(values))
            bases = [model.knowledge_base for model in state.models]
            front["balanced_accuracy"] = [
                balanced_accuracy_score(codes, each) for each in predictions(bases, values)
            ]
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
        fitting the copy or its clone sets the threshold anew on the training rows. Constraints
        are checked on the rows given: a point that now breaks one is left out, and if that is the
        point that predicts, a `ValueError` names the constraint. Rows that tie at the cut all get
        the class, except under `alert_rate`, where none does.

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

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        parts = {name: state.pop(name) for name in _PYMOO_PARAMETERS if state.get(name) is not None}
        return {**state, "_pymoo_parameters": cloudpickle.dumps(parts)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        super().__setstate__({**cloudpickle.loads(state.pop("_pymoo_parameters")), **state})

    def __sklearn_clone__(self) -> Self:
        twin = super().__sklearn_clone__()
        if self._operating_point:
            twin._operating_point = self._operating_point
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _expanded(self, name: str) -> Any:
        value = getattr(self, name)
        if name == "labels" and isinstance(value, Integral | None):
            return Labels(getattr(self, name))
        if name == "tuning":
            return tuning_settings(value) or value
        return value

    def _seed(self) -> Any:
        return self.random_state

    def _copy_with(self, fitted: Fitted) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = dict(self.__dict__)  # also what is no parameter, such as metadata requests
        if hasattr(self, "_metadata_request"):
            twin._metadata_request = deepcopy(self._metadata_request)
        return twin.set_fitted(fitted)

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
            rows = Rows(values, codes, checked_weights(sample_weight, len(values)))
        models = point.apply(state.models, state.point, rows)
        moved = state._replace(models=tuple(models), operating_point=point)
        if not (constraints := self._promises()):
            return moved
        known = None if X is None or y is None else self._held_out(X, y, sample_weight)
        return feasible_points(moved, constraints, known)

    def _promises(self) -> Sequence[Objective]:
        """Return the constraints on whole classifiers that this one was fitted under."""
        if not unsaved_parameters(self):
            return self.learner().promises
        if names := [name for run in self.runs_ if not run.rules for name in run.constraints]:
            raise ValueError(
                f"The model was fitted under the constraints {names}, which a threshold could "
                f"break. Its file did not hold {unsaved_parameters(self)}; give them with "
                "set_params, so that the constraints can be checked."
            )
        return ()

    def _held_out(
        self, X: Any, y: Any, sample_weight: Any = None, kind: str | None = None
    ) -> HeldOutRows:
        names = self.knowledge_base_.feature_names
        table = named_table(X, names, by_name=self._state().from_frame)
        places = {name: place for place, name in enumerate(table.columns)}
        columns = {f: table.iloc[:, places[name]] for f, name in enumerate(names) if name in places}
        codes = class_indices(self.knowledge_base_.classes, y, len(table))
        weights = weigh_rows(X, codes, sample_weight, kind or self._weight_kind())
        return HeldOutRows(
            self.encode(X, columns),
            codes,
            weights.counts,
            self.knowledge_base_.partitions,
            self.classes_,
            getattr(getattr(self, "estimator", self), "class_weight", None),
            units=weights.units,
            columns=columns,
        )
