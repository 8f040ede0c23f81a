"""What the classifiers share whose result is a front of whole rule bases."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import pandas as pd
from sklearn.base import clone

from pymoo_fuzzy import objectives as built_in
from pymoo_fuzzy._utils.checks import as_list
from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.driver.rule_sets import RuleSetLearner, column_names
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.parameters import preparation_of
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.objectives import Objective, weighted_error
from pymoo_fuzzy.objectives.base import name_of
from pymoo_fuzzy.objectives.constraints import score_each

_POP_SIZE = 30


class RuleSetClassifier(RuleClassifier):
    """The base of `RuleSelectionClassifier` and `PittsburghClassifier`.

    Attributes
    ----------
    objective_names_ : tuple of str
        The objectives, as `trade_off` names them.
    point_ : int
        The row of `trade_off` that predicts.
    """

    objectives: Sequence[Objective] | None
    constraints: Sequence[Objective]
    choice: Any
    archive: bool
    algorithm: Any
    termination: Any
    callback: Any
    max_rules: int | None
    labels: Any
    exclude: Any

    def trade_off(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Return every point of the front, best on the first objective first.

        Each objective, and the weighted error, has a column `train_<name>` for the training
        rows. Held-out rows add a column `<name>`, which follows `with_threshold`. A loaded model
        cannot add it for a function of one's own, since a model file holds no code. The search
        scores at most 16,000 rows, but constraints and the `train_` columns are those of all rows.
        """
        front = super().trade_off(X, y)
        if X is None:
            return front
        rows, state = self._held_out(X, y), self._state()
        rare_class = rarest_class(state.model.class_sizes)
        functions = self._objectives()
        named = zip(column_names(map(name_of, functions)), functions, strict=True)
        known = {name: f for name, f in named if name in state.objectives and callable(f)}
        known.setdefault("weighted_error", weighted_error)
        bases = [model.knowledge_base for model in state.models]
        scores = score_each(list(known.values()), bases, rows, rare_class)
        return front.join(pd.DataFrame(scores, index=front.index, columns=list(known)))

    def set_fitted(self, fitted: Fitted) -> Self:
        self.objective_names_ = (
            tuple(column_names(fitted.runs[0].objectives)) if fitted.runs else ()
        )
        self.point_ = fitted.point
        return super().set_fitted(fitted)

    def _expanded(self, name: str) -> Any:
        if name == "algorithm" and self.algorithm is None:
            return ArrayNSGA2(_POP_SIZE)
        return super()._expanded(name)

    def _objectives(self) -> Sequence[Any]:
        if self.objectives is not None:
            return self.objectives
        # The defaults depend on the kind of rules, and a model file may be from another version.
        return [vars(built_in).get(name) for name in self.objective_names_]

    def _learner(
        self, problem: Callable[..., Any], name: str, given: Any, starts_from_growth: bool
    ) -> RuleSetLearner:
        """Return the learner. `given` holds rules to build on, under that `name`."""
        if given is not None and self.labels is not None:
            raise ValueError(f"The rules in {name} bring their own labels; leave labels out.")
        return RuleSetLearner(
            problem=problem,
            starts_from_growth=starts_from_growth,
            preparation=preparation_of(self, self.labels),
            solver=Solver(
                algorithm=self.algorithm,
                termination=self.termination,
                callback=self.callback,
                scale_objectives=True,
                pop_size=_POP_SIZE,
            ),
            objectives=self.objectives,
            constraints=() if self.constraints is None else self.constraints,
            choice=self.choice,
            archive=self.archive,
            max_rules=self.max_rules,
            given=self._rules_or_learner(name, given),
        )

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
