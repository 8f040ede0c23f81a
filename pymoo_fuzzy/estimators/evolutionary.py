"""The evolutionary rule learner as a scikit-learn classifier."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from pymoo.core.algorithm import Algorithm

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.driver.given import GivenRules
from pymoo_fuzzy.driver.iterative import IterativeLearner
from pymoo_fuzzy.driver.learner import Learner
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.parameters import preparation_of, tuning_settings
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.fuzzy.wording import rule_lines
from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.saved_settings import Unsaved
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.settings import Search, Tuning


class FuzzyRuleClassifier(RuleClassifier):
    """Learn a few fuzzy rules, one for each run of a multi-objective algorithm, then tune them.

    Parameters
    ----------
    max_rules : int, optional
        The most rules, `initial_rules` included. By default the rows decide.
    max_conditions : int
        The most conditions in a learned rule.
    labels : int or Labels, optional
        The number of labels of each numeric feature, or their names and peaks.
    initial_rules : sequence of str or Rule, or KnowledgeBase
        An expert's rules, such as "IF age is Low AND debt is at least High THEN bad". They are
        always kept, and weighed from the data. To only tune them, set `max_rules` to their number.
        A whole knowledge base is used exactly as it is, and nothing is learned.
    monotonic_cst : mapping or sequence of {-1, 0, 1}, optional
        By column name or for each feature: 1 if the risk of the second of two classes may only
        rise with the feature, and -1 if it may only fall.
    exclude : sequence of str or int
        Columns that no rule may use. Objectives can still read them.
    algorithm : pymoo Algorithm, default ArrayNSGA2(32)
        The template for rule search. It is never changed.
    termination : pymoo termination or tuple, optional
        When each run of rule search ends, such as `("n_gen", 20)`.
    callback : pymoo Callback or function, optional
        Called after each generation of rule search.
    search : Search, optional
        The marking, objectives and Pareto choice.
    tuning : "auto", bool or Tuning
        Whether, and how, to shift the labels at the end. "auto" tunes rules that vote, and
        `initial_rules`. Ramps that were learned gain nothing from it.
    sampler : imbalanced-learn sampler, optional
        Resamples the training rows first.
    class_weight : "balanced", dict or None
        A dict gives the cost of misclassifying one row of each class.
    n_jobs : int, optional
        Threads for large data. The model does not depend on it.
    progress : bool
        Whether to show a progress bar.
    weight_kind : {"auto", "counts", "relative"}
        Whether a `sample_weight` of 3 is three observed rows, or one row that matters three times
        as much. "auto" tells from the table, and raises if it cannot.
    random_state : int, Generator or RandomState, optional

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> FuzzyRuleClassifier(max_rules=3, random_state=0).fit(X, y).knowledge_base_.n_rules
    3
    """

    def __init__(
        self,
        *,
        max_rules: int | None = None,
        max_conditions: int = 3,
        labels: int | Labels | None = None,
        initial_rules: Sequence[str | Rule] | KnowledgeBase = (),
        monotonic_cst: Mapping[str | int, int] | Sequence[int] | None = None,
        exclude: Sequence[str | int] = (),
        algorithm: Algorithm | None = None,
        termination: Any = None,
        callback: Callable[[Algorithm], Any] | None = None,
        search: Search | None = None,
        tuning: bool | str | Tuning = "auto",
        sampler: Any = None,
        class_weight: ClassWeight = "balanced",
        n_jobs: int | None = None,
        progress: bool = False,
        weight_kind: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.labels = labels
        self.initial_rules = initial_rules
        self.monotonic_cst = monotonic_cst
        self.exclude = exclude
        self.algorithm = algorithm
        self.termination = termination
        self.callback = callback
        self.search = search
        self.tuning = tuning
        self.sampler = sampler
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.progress = progress
        self.weight_kind = weight_kind
        self.random_state = random_state

    @classmethod
    def mo_frbcs_irl_id(cls, **parameters: Any) -> Self:
        """Return Hinojosa's method: resample, learn with hard marking, tune for balanced accuracy.

        Any parameter of the class can be given, such as `sampler` or `tuning=False`.
        """
        from imblearn.over_sampling import SMOTE  # slow to import

        method = {
            "labels": Labels(spacing="uniform"),
            "search": Search(HardMarking(), ranges=False),
            "sampler": SMOTE(),
        }
        return cls(**{**method, **parameters})

    @classmethod
    def from_knowledge_base(cls, knowledge_base: KnowledgeBase, X: Any, y: Any) -> Self:
        """Return a fitted classifier that predicts with exactly this knowledge base.

        The rows only give the rules' statistics, the risks, and any mean degrees that it lacks.
        """
        return cls(initial_rules=knowledge_base).fit(X, y)

    def learner(self) -> Learner:
        if isinstance(self.initial_rules, KnowledgeBase):
            return GivenRules(
                self.initial_rules, self.exclude, self.monotonic_cst, self.weight_kind
            )
        given = self.initial_rules or ()
        given = rule_lines(given) if isinstance(given, str) else given
        if self.max_rules is not None:
            check_integer("max_rules", self.max_rules, max(len(given), 1))
        if self.search is not None and not isinstance(self.search, Search):
            raise ValueError(f"search must be a Search object; got {self.search!r}.")
        search = self.search or Search()
        return IterativeLearner(
            preparation=preparation_of(self, self.labels),
            solver=Solver(
                algorithm=self.algorithm,
                termination=self.termination,
                callback=self.callback,
                keep_operators=search.keep_operators,
            ),
            search=search,
            tuning=tuning_settings(self.tuning, auto=bool(given) or not search.marking.log_odds),
            max_rules=self.max_rules,
            max_conditions=self.max_conditions,
            initial_rules=given,
            monotonic_cst=self.monotonic_cst,
            progress=self.progress,
        )

    def at(self, point: int) -> Self:
        """Return a point of `trade_off` as a fitted classifier, without learning again.

        Each point is an earlier stage of learning, weighed on its own.
        The last point is always the fitted model.
        """
        smaller = super().at(point)
        state = smaller.fitted_
        if state.point < len(state.models) - 1:
            smaller.max_rules = smaller.knowledge_base_.n_rules
        return smaller.set_fitted(state._replace(models=state.models[: state.point + 1]))

    def set_fitted(self, fitted: Fitted) -> Self:
        # A model file holds given rules once, as the fitted ones.
        if isinstance(self.initial_rules, Unsaved) and self.initial_rules.kind == "KnowledgeBase":
            self.initial_rules = fitted.model.knowledge_base
        return super().set_fitted(fitted)

    def _expanded(self, name: str) -> Any:
        search = Search() if self.search is None else self.search
        if name == "algorithm" and self.algorithm is None and isinstance(search, Search):
            return ArrayNSGA2(search.pop_size)
        return search if name == "search" else super()._expanded(name)
