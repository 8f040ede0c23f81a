"""The Pittsburgh approach as a scikit-learn classifier."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pymoo.core.algorithm import Algorithm

from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.driver.rule_sets import RuleSetLearner
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.rule_sets import RuleSetClassifier
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.problems import PittsburghProblem
from pymoo_fuzzy.search.chosen import Conditions


class PittsburghClassifier(RuleSetClassifier):
    """Evolve whole sets of rules, and offer the front that one run finds.

    Parameters
    ----------
    max_rules : int, optional
        The most rules in a set. By default 15, or six for each class up to 200.
    max_conditions : int
        The most conditions in a rule.
    conditions : "ishibuchi", list or function, optional
        The only conditions that rules may use: each a `Condition`, a `Trapezoid` or words such as
        "age is high (40 to 60)". A function makes the list from the `TrainingSet`. "ishibuchi" is
        the function `triangles`, which gives 14 on each numeric feature.
    start : one of our classifiers or KnowledgeBase, optional
        Rules for the first population, which bring their own labels. A classifier that is not
        fitted yet learns them from the same table.
    rule_weight : {"log_odds", "penalised"}
        Log-odds that are fitted to each set's rules together and add up; or each rule's penalised
        certainty factor, with the winning rule deciding.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    michigan : float
        The share of children whose least useful rules are replaced, in part by rules built from
        the rows that they get wrong.
    informed : bool
        Whether log-odds rules start from the default learner's growth, and mutate by its scan.
        Otherwise the start is random and the operators are blind, which tells algorithms apart.
    objectives : sequence of functions of `Variants`, optional
        Each is minimised. By default `penalised_loss` and `n_conditions`, or for rules that vote
        `weighted_error` and `n_rules`.
    constraints : sequence of functions of `Variants`
        A classifier is feasible if each gives 0 or less. `fit` raises if it finds none.
    choice : function from a front's objectives to an index, optional
        Picks the point that predicts. By default it has the least loss after a price for each
        condition. With other objectives, the weighted error takes the place of the loss.
    archive : bool
        Whether the front is that of all solutions that the run evaluated, or else that of its last
        population. Over 1,000 points are thinned to that many, and to fewer on a large table.
    algorithm : pymoo Algorithm, default ArrayNSGA2(30)
        A template, which is never changed.
    termination : pymoo termination or tuple, optional
        By default 100 generations, or 10 where growth has aimed at the same objectives.
    callback : pymoo Callback or function, optional
        Called after each generation.
    labels : int or Labels, optional
        The number of labels of each numeric feature, or their names and peaks.
    exclude : sequence of str or int
        Columns that objectives may read, but no rule may use.
    class_weight : "balanced", dict or None
        A dict gives the cost of misclassifying one row of each class.
    sampler : imbalanced-learn sampler, optional
        Resamples the training rows first.
    weight_kind : {"auto", "counts", "relative"}
        Whether a `sample_weight` of 3 is three observed rows, or one row that matters three times
        as much. "auto" tells from the table, and raises if it cannot.
    random_state : int, Generator or RandomState, optional

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> model = PittsburghClassifier(max_rules=2, random_state=0).fit(X, y)
    >>> int(model.trade_off()["rules"].max())
    2
    """

    def __init__(
        self,
        *,
        max_rules: int | None = None,
        max_conditions: int = 3,
        conditions: Conditions | None = None,
        start: RuleClassifier | KnowledgeBase | None = None,
        rule_weight: str = "log_odds",
        t_norm: TNorm = "product",
        michigan: float = 0.0,
        informed: bool = True,
        objectives: Sequence[Objective] | None = None,
        constraints: Sequence[Objective] = (),
        choice: Choice | None = None,
        archive: bool = True,
        algorithm: Algorithm | None = None,
        termination: Any = None,
        callback: Callable[[Algorithm], Any] | None = None,
        labels: int | Labels | None = None,
        exclude: Sequence[str | int] = (),
        class_weight: ClassWeight = "balanced",
        sampler: Any = None,
        weight_kind: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.conditions = conditions
        self.start = start
        self.rule_weight = rule_weight
        self.t_norm = t_norm
        self.michigan = michigan
        self.informed = informed
        self.objectives = objectives
        self.constraints = constraints
        self.choice = choice
        self.archive = archive
        self.algorithm = algorithm
        self.termination = termination
        self.callback = callback
        self.labels = labels
        self.exclude = exclude
        self.class_weight = class_weight
        self.sampler = sampler
        self.weight_kind = weight_kind
        self.random_state = random_state

    def learner(self) -> RuleSetLearner:
        problem = partial(
            PittsburghProblem,
            max_conditions=self.max_conditions,
            conditions=self.conditions,
            rule_weight=self.rule_weight,
            t_norm=self.t_norm,
            michigan=self.michigan,
            informed=self.informed,
        )
        return self._learner(problem, "start", self.start, starts_from_growth=self.informed)
