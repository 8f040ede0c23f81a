"""Hold a fitted model, and predict with it."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.exceptions import NotFittedError

from pymoo_fuzzy._utils.threads import threads
from pymoo_fuzzy.data.tables import EncodedRows, encode_rows
from pymoo_fuzzy.data.unknown import Finding, find_unknown, row_notes, warn_of
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import OperatingPoint


class Predictor:
    """The part of `RuleClassifier` that holds what a fit left behind, and applies it to rows."""

    # A setting that is no parameter, like scikit-learn's `set_output`: `clone` and `fit` keep it.
    _operating_point: OperatingPoint | None = None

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
        """Return, in words, each row's gaps, unfamiliar categories and far-out values.

        A number is far out if it lies further outside the training range than that range is wide,
        or is -1 or less where none was negative.
        Where rules vote, the note also says if no rule fired.
        """
        values, findings = self._checked_rows(X)
        return row_notes(findings, self.knowledge_base_, values)

    def encode(self, X: Any, features: Iterable[int] | None = None) -> np.ndarray:
        """Return rows as the methods of `knowledge_base_` take them.

        Only the columns at the positions `features` are filled: by default, those that rules use.
        """
        return self._encode(X, features).values

    def set_fitted(self, fitted: Fitted) -> Self:
        """Become the classifier that a fit, or a model file, describes."""
        self.fitted_, self._operating_point = fitted, fitted.operating_point
        self.knowledge_base_ = fitted.model.knowledge_base
        self.classes_, self.runs_ = fitted.classes, fitted.runs
        names = self.knowledge_base_.feature_names
        self.n_features_in_ = len(names)
        if fitted.has_names:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_
        return self

    def _n_jobs(self) -> int | None:
        return getattr(self, "n_jobs", None)

    def _weight_kind(self) -> str:
        return getattr(self, "weight_kind", "auto")

    def _state(self) -> Fitted:
        if "fitted_" not in vars(self):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self.fitted_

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
