"""Explain a fitted classifier, and examine it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.threads import threads
from pymoo_fuzzy.data.tables import named_table
from pymoo_fuzzy.data.targets import class_indices
from pymoo_fuzzy.data.weights import weigh_rows
from pymoo_fuzzy.estimators.audit import Audit
from pymoo_fuzzy.estimators.counterfactuals import Counterfactuals
from pymoo_fuzzy.estimators.explanation import Explanation
from pymoo_fuzzy.estimators.parameters import generator
from pymoo_fuzzy.estimators.predictor import Predictor
from pymoo_fuzzy.estimators.stability import Stability

if TYPE_CHECKING:
    from pymoo_fuzzy.estimators.validation import Validation


class ReviewMixin(Predictor):
    """The methods of `RuleClassifier` that give reasons for its decisions, and evidence for it."""

    def explain(self, X: Any) -> Explanation:
        """Return why each row gets its class. Print the result, or read its frames."""
        values, findings = self._checked_rows(X)
        index = _row_index(X, len(values))
        # Most of the frames are made later, by when the caller may have changed X.
        return Explanation(self.knowledge_base_, self.classes_, values.copy("K"), index, findings)

    def counterfactuals(
        self,
        X: Any,
        *,
        fixed: str | Iterable[str | int] = (),
        limits: Mapping[Any, Any] | None = None,
        to: Any = None,
        max_features: int = 2,
    ) -> Counterfactuals:
        """Return the smallest change to each row that turns its decision. Print the result.

        Parameters
        ----------
        X : table
        fixed : names or positions of features
            Those that cannot change. One column of a one-hot group, or its name, fixes the group.
        limits : mapping, optional
            For a feature's name or position: "up", "down", or the (low, high) of its new values,
            with None for an open end.
        to : class label, optional
            The class to reach; by default, any other.
        max_features : {1, 2}
            How many features may change together.
        """
        fitted, base = self._state(), self.knowledge_base_
        # A one-hot group's unused columns only name a row's category, so X need not have them.
        names = base.feature_names
        columns = named_table(X, names, fitted.from_frame).columns if fitted.one_hot else ()
        unused = {f for group in fitted.one_hot for f in group.features} - set(base.used_features)
        absent = [feature for feature in unused if names[feature] not in columns]
        values = self.encode(X, [*base.used_features, *unused.difference(absent)]).copy()
        values[:, absent] = np.nan
        index = _row_index(X, len(values))
        return Counterfactuals(fitted, values, index, fixed, limits, to, max_features)

    def audit(self) -> Audit:
        """Return the rules with their statistics, and what each label means."""
        return Audit(self._state().model, self.fitted_.class_order)

    def validate(
        self,
        X: Any,
        y: Any,
        *,
        groups: Any = None,
        pos_label: Any = None,
        sample_weight: Any = None,
        weight_kind: str | None = None,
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
        weight_kind : {"auto", "counts", "relative"}, optional
            What the weights mean. By default the model's own parameter says.
        """
        from pymoo_fuzzy.estimators.constraint_text import constraint_sections
        from pymoo_fuzzy.estimators.validation import Validation, group_columns  # slow to import

        with threads(self._n_jobs()):
            values = self.encode(X)
            codes = class_indices(self.knowledge_base_.classes, y, len(values))
            weights = weigh_rows(X, codes, sample_weight, weight_kind or self._weight_kind())
            columns = group_columns(groups, X, len(values))
            constraints = constraint_sections(self, X, y, sample_weight, weights.kind)
            return Validation(self.fitted_, values, codes, weights, columns, pos_label, constraints)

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


def _row_index(X: Any, n_rows: int) -> pd.Index:
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n_rows)
