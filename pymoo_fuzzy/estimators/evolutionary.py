"""The evolutionary rule learner as a scikit-learn classifier."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pymoo.core.algorithm import Algorithm
from tqdm import tqdm

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.iterative import learn_rules, tune
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.estimators.base import Learned, RuleClassifier, resampled, tuning_settings
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.model.assessment import Assessment, assess
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem
from pymoo_fuzzy.problems.rule_generation import without_idle_rules
from pymoo_fuzzy.settings import Search, Tuning


class FuzzyRuleClassifier(RuleClassifier):
    """Learn a few fuzzy rules, one for each run of a multi-objective algorithm, then tune them.

    Parameters
    ----------
    max_rules : int, optional
        The most rules, `initial_rules` included. By default it grows with the classes and rows.
    max_conditions : int
        The most conditions in a learned rule.
    labels : int or Labels
        The number of labels of each numeric feature, or their names and peaks.
    initial_rules : sequence of str or Rule
        An expert's rules, such as "IF age is Low AND debt is at least High THEN bad". They are
        always kept, and weighed from the data. To only tune them, set `max_rules` to their number.
    algorithm : pymoo Algorithm, default ArrayNSGA2()
        The template for rule search. It is never changed.
    termination : pymoo termination or tuple, optional
        When each run of rule search ends, such as `("n_gen", 20)`.
    callback : pymoo Callback or function, optional
        Called after each generation of rule search.
    search : Search, optional
        The marking, objectives and Pareto choice.
    tuning : bool or Tuning
        Whether, and how, to shift the labels at the end.
    sampler : imbalanced-learn sampler, optional
        Resamples the training rows first.
    class_weight : "balanced", dict or None
        A dict gives the cost of misclassifying one row of each class.
    n_jobs : int, optional
        Threads for large data. The model does not depend on it.
    progress : bool
        Whether to show a progress bar.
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
        labels: int | Labels = 5,
        initial_rules: Sequence[str | Rule] = (),
        algorithm: Algorithm | None = None,
        termination: Any = None,
        callback: Callable[[Algorithm], Any] | None = None,
        search: Search | None = None,
        tuning: bool | Tuning = True,
        sampler: Any = None,
        class_weight: ClassWeight = "balanced",
        n_jobs: int | None = None,
        progress: bool = False,
        random_state: Any = None,
    ) -> None:
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.labels = labels
        self.initial_rules = initial_rules
        self.algorithm = algorithm
        self.termination = termination
        self.callback = callback
        self.search = search
        self.tuning = tuning
        self.sampler = sampler
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.progress = progress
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

        The rows only give the rules' statistics and the risks.
        """
        real = TrainingSet.from_table(X, y, labels=knowledge_base)
        return cls()._set_fitted(X, real, [assess(knowledge_base, real)], ())

    def trade_off(self, X: Any = None, y: Any = None) -> pd.DataFrame:
        """Return the accuracy-against-size front, scored on held-out rows if they are given.

        Each point is the first few rules, weighed on their own, and is more accurate on the
        training rows than any smaller point. The last point is always the fitted model.
        """
        models = self._state().models
        front = pd.DataFrame(
            {
                "rules": [model.knowledge_base.n_rules for model in models],
                "conditions": [model.knowledge_base.n_conditions for model in models],
                "train_balanced_accuracy": [model.balanced_accuracy for model in models],
            }
        ).rename_axis("point")
        if (X is None) != (y is None):
            raise ValueError("Give both X and y, or neither.")
        if X is not None:
            from sklearn.metrics import balanced_accuracy_score  # slow to import

            predictions = (self.at(point).predict(X) for point in front.index)
            front["balanced_accuracy"] = [balanced_accuracy_score(y, p) for p in predictions]
        return front

    def at(self, point: int) -> Self:
        """Return a point of `trade_off` as a fitted classifier, without learning again."""
        state = self._state()
        check_integer("point", point, -len(state.models), len(state.models) - 1)
        models = state.models[: point % len(state.models) + 1]
        smaller = type(self)(**self.get_params(deep=False))._restore(state._replace(models=models))
        if len(models) < len(state.models):
            smaller.max_rules = smaller.knowledge_base_.n_rules
        return smaller

    def _learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        search, tuning = self._search(), tuning_settings(self.tuning)
        if self.max_rules is not None:
            check_integer("max_rules", self.max_rules, max(len(self._given_rules()), 1))
        real = TrainingSet.from_table(
            X,
            y,
            labels=self.labels,
            class_weight=self.class_weight,
            sample_weight=sample_weight,
            seed=int(rng.integers(2**32)),
        )
        data = resampled(real, self.sampler, rng)
        problem = RuleGenerationProblem(
            data,
            search.marking,
            search.objectives,
            constraints=search.constraints,
            max_conditions=self.max_conditions,
            ranges=search.ranges,
            t_norm=search.t_norm,
            rules=self._given_rules(),
        )
        solver = Solver(
            algorithm=self.algorithm,
            termination=self.termination,
            callback=self.callback,
            keep_operators=search.keep_operators,
            n_gen=round(12 + 2 * real.abundance),
        )
        budget = self.max_rules or problem.n_given + search.marking.budget(real)
        steps = learn_rules(problem, solver, search.choice, budget, rng)
        runs = _with_bar(steps, problem, budget) if self.progress else list(steps)
        rules = problem.learned
        if tuning:
            rules, tuning_runs = tune(
                LateralTuningProblem(
                    rules, data, tuning.objectives, constraints=tuning.constraints
                ),
                tuning,
                rng,
            )
            runs += tuning_runs
        return Learned(self._finished(rules, data), runs, real, data)

    def _assess(self, learned: Learned) -> list[Assessment]:
        rules, real = learned.knowledge_base, learned.real
        whole, front = assess(rules, real), list[Assessment]()
        antecedents = [rule.conditions for rule in rules.rules]
        sizes = range(max(len(self._given_rules()), 1), rules.n_rules)

        def assess_first(size: int) -> Assessment:
            first = replace(rules, rules=rules.rules[:size])
            first = self._finished(first, learned.training.sample)
            evidence = whole.evidence.of([antecedents.index(r.conditions) for r in first.rules])
            return assess(first, real, evidence)

        # Past ten rules the points thin out, since one rule more then changes little.
        for point in parallel_map(assess_first, [n for n in sizes if n <= 10 or n % (n // 5) == 0]):
            if not front or point.balanced_accuracy > front[-1].balanced_accuracy:
                n_rules = point.knowledge_base.n_rules
                front = [*(p for p in front if p.knowledge_base.n_rules < n_rules), point]
        return [*front, whole]

    def _finished(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        concluded = self._search().marking.conclude(knowledge_base, data)
        return without_idle_rules(concluded, len(self._given_rules()))

    def _reweigh(self, knowledge_base: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
        # Log-odds only mean something for the degrees that they were fitted to.
        return self._finished(knowledge_base, data) if knowledge_base.log_odds else knowledge_base

    def _given_rules(self) -> Sequence[str | Rule]:
        given = self.initial_rules or ()
        return given.strip().splitlines() if isinstance(given, str) else given

    def _search(self) -> Search:
        if self.search is not None and not isinstance(self.search, Search):
            raise ValueError(f"search must be a Search object; got {self.search!r}.")
        return self.search or Search()

    def _n_jobs(self) -> int | None:
        return self.n_jobs


def _with_bar(steps: Iterable[Run], problem: RuleGenerationProblem, budget: int) -> list[Run]:
    runs = []
    with tqdm(desc="Learning rules", total=budget, unit="rule") as bar:
        for run in steps:
            runs.append(run)
            bar.update(problem.learned.n_rules - bar.n)
        bar.total = bar.n  # learning often ends before its budget
    return runs
