"""What the classifiers share whose result is a front of whole rule bases."""

from collections.abc import Sequence
from typing import Any, ClassVar, Self

import pandas as pd
from sklearn.base import clone

from pymoo_fuzzy._utils.checks import as_list
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.driver.learner import Learner, Preparation
from pymoo_fuzzy.driver.rule_sets import column_names
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.objectives.base import name_of
from pymoo_fuzzy.objectives.constraints import score_each


class RuleSetClassifier(RuleClassifier):
    """The base of `RuleSelectionClassifier` and `PittsburghClassifier`.

    Attributes
    ----------
    objective_names_ : tuple of str
        The objectives, as `trade_off` names them.
    point_ : int
        The row of `trade_off` that predicts.
    """

    _default_objectives: ClassVar[Sequence[Objective]]
    _pop_size: ClassVar[int]

    objectives: Sequence[Objective] | None
    constraints: Sequence[Objective]
    choice: Any
    algorithm: Any
    termination: Any
    callback: Any
    max_rules: int | None
    labels: Any
    exclude: Any
    class_weight: Any
    sampler: Any
    weight_kind: str

    def trade_off(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Return every point of the front, best on the first objective first.

        Each objective has a column `train_<name>` of what the search found. Held-out rows add a
        column `<name>`, which follows `with_threshold`. A loaded model cannot add it for a function
        of one's own, since a model file holds no code.
        """
        front = super().trade_off(X, y)
        if X is None:
            return front
        rows, state = self._held_out(X, y), self._state()
        rare_class = rarest_class(state.model.class_sizes)
        functions = self._objectives()
        named = zip(column_names(map(name_of, functions)), functions, strict=True)
        known = {name: f for name, f in named if name in state.objectives and callable(f)}
        bases = [model.knowledge_base for model in state.models]
        scores = score_each(list(known.values()), bases, rows, rare_class)
        return front.join(pd.DataFrame(scores, index=front.index, columns=list(known)))

    def set_fitted(self, fitted: Fitted) -> Self:
        self.objective_names_, self.point_ = tuple(fitted.objectives), fitted.point
        return super().set_fitted(fitted)

    def _expanded(self, name: str) -> Any:
        if name == "labels" and self.labels is None:
            return Labels()
        if name == "algorithm" and self.algorithm is None:
            return ArrayNSGA2(self._pop_size)
        return super()._expanded(name)

    def _objectives(self) -> Sequence[Objective]:
        return self._default_objectives if self.objectives is None else self.objectives

    def _shared_settings(self, name: str, given: Any) -> dict[str, Any]:
        """Return what both learners take. `given` holds rules to build on, under that `name`."""
        if given is not None and self.labels is not None:
            raise ValueError(f"The rules in {name} bring their own labels; leave labels out.")
        labels = 5 if self.labels is None else self.labels
        return {
            "preparation": Preparation(
                labels, self.class_weight, self.sampler, self.exclude, self.weight_kind
            ),
            "solver": Solver(
                algorithm=self.algorithm,
                termination=self.termination,
                callback=self.callback,
                pop_size=self._pop_size,
                n_gen=100,
            ),
            "objectives": self._objectives(),
            "constraints": () if self.constraints is None else self.constraints,
            "choice": self.choice,
            "max_rules": self.max_rules,
            "given": self._rules_or_learner(name, given),
        }

    def _rules_or_learner(self, name: str, given: Any) -> KnowledgeBase | Learner | None:
        if given is None or isinstance(given, KnowledgeBase):
            return given
        if not isinstance(given, RuleClassifier):
            raise ValueError(
                f"{name} must be one of our classifiers or a knowledge base; got {given!r}."
            )
        if hasattr(given, "knowledge_base_"):
            return given.knowledge_base_
        excluding = {
            parameter: [*as_list(self.exclude), *as_list(theirs)]
            for parameter, theirs in given.get_params().items()
            if parameter.endswith("exclude")
        }
        return clone(given).set_params(**excluding).learner()
