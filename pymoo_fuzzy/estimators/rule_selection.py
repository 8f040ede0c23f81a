"""Rule selection as a scikit-learn classifier."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

from pymoo.core.algorithm import Algorithm

from pymoo_fuzzy.choice import Choice, most_accurate
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.driver.miner import Miner
from pymoo_fuzzy.driver.rule_sets import RuleSetLearner, selection_problem
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.rule_sets import RuleSetClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.nsga2 import ArrayNSGA2
from pymoo_fuzzy.objectives import Objective, n_rules, penalised_error, weighted_error
from pymoo_fuzzy.search.scan_miner import ScanMiner


class RuleSelectionClassifier(RuleSetClassifier):
    """Select a few of many candidate rules, and offer the front that one run finds.

    Parameters
    ----------
    candidates : ScanMiner, Miner, one of our classifiers or KnowledgeBase, default ScanMiner()
        Given rules bring their own labels, and if they vote, their weights and reasoning. A
        classifier that is not fitted yet learns them from the same table. Of over 2,000
        candidates, each class keeps its best by support × confidence.
    max_rules : int, optional
        The most rules to select. By default 15, or six for each class up to 200.
    shifts : bool
        Whether the same search also shifts the candidates' labels. Ramps have none, so the default
        candidates are then `Miner()`'s.
    keep_intervals : bool
        Whether labels and weights become intervals that are kept until the decision. The search
        then also gives each feature an exponent. The candidates' votes must add up.
    objectives : sequence of functions of `Variants`, optional
        Each is minimised. By default `penalised_loss` and `n_conditions`, or for rules that vote
        `weighted_error`, `n_rules` and `n_conditions`.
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
    >>> RuleSelectionClassifier(max_rules=3, random_state=0).fit(X, y).score(X, y) > 0.9
    True
    """

    def __init__(
        self,
        candidates: ScanMiner | Miner | RuleClassifier | KnowledgeBase | None = None,
        *,
        max_rules: int | None = None,
        shifts: bool = False,
        keep_intervals: bool = False,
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
        self.candidates = candidates
        self.max_rules = max_rules
        self.shifts = shifts
        self.keep_intervals = keep_intervals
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

    @classmethod
    def farc_hd(cls, **parameters: Any) -> Self:
        """Return FARC-HD: mine and prescreen rules, then select them and shift labels together.

        Any parameter of the class can be given, such as `sampler`. Unlike in KEEL, the outer labels
        stay at 1 beyond their peaks, and their range leaves out gross outliers. Very rare
        categories are no conditions, and "is missing" can be one. A row that fires no rule gets the
        default class in training too. Covering sums in single precision, and of equal candidates
        takes the shorter. At most 200 rules are selected. Mining is limited to 16,000 rows, the 400
        best conditions and 1,000 candidates for each class; of each length and class, the best
        20 million / max(rows, conditions) antecedents grow.
        """
        method = {
            "candidates": Miner.farc_hd(),
            "max_rules": MAX_RULES_IN_A_SET,
            "shifts": True,
            "objectives": (penalised_error, n_rules),
            "choice": most_accurate,
            "algorithm": ArrayNSGA2(50),
            "termination": ("n_eval", 15_000),
            **parameters,
        }
        if isinstance(method["candidates"], Miner):
            method.setdefault("labels", Labels(spacing="uniform"))
        return cls(**method)

    @classmethod
    def ivturs(cls, **parameters: Any) -> Self:
        """Return IVTURS: FARC-HD's candidates as intervals, selected together with exponents.

        Any parameter of the class can be given, such as `class_weight`.
        """
        method = {
            "shifts": False,
            "keep_intervals": True,
            "objectives": (weighted_error, n_rules),
            "termination": ("n_eval", 20_000),
        }
        return cls.farc_hd(**method | parameters)

    def learner(self) -> RuleSetLearner:
        candidates = self._expanded("candidates")
        miner = candidates if isinstance(candidates, Miner | ScanMiner) else None
        problem = partial(
            selection_problem, miner=miner, shifts=self.shifts, keep_intervals=self.keep_intervals
        )
        given = None if miner else candidates
        return self._learner(problem, "candidates", given, isinstance(miner, ScanMiner))

    def _expanded(self, name: str) -> Any:
        if name == "candidates" and self.candidates is None:
            return Miner() if self.shifts else ScanMiner()
        return super()._expanded(name)
