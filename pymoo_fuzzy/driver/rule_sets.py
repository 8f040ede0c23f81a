"""Learn a front of whole rule bases in one run: by rule selection, or in the Pittsburgh way."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pymoo_fuzzy.archive import Archive
from pymoo_fuzzy.callbacks import ChoiceCallback
from pymoo_fuzzy.choice import Choice
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner, Preparation
from pymoo_fuzzy.driver.miner import Miner
from pymoo_fuzzy.driver.solver import Solver
from pymoo_fuzzy.driver.thinning import thinned
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.marking import SoftMarking
from pymoo_fuzzy.objectives import Objective, weighted_error
from pymoo_fuzzy.objectives.constraints import describe_excess, score_each
from pymoo_fuzzy.problems import IntervalSelectionProblem, RuleSelectionProblem
from pymoo_fuzzy.problems.rule_sets import RuleSetProblem
from pymoo_fuzzy.search.scan_miner import ScanMiner
from pymoo_fuzzy.search.step import without_idle_rules
from pymoo_fuzzy.settings import check_functions

# What `trade_off` lists in any case, so that no objective may go by these names.
_TAKEN_NAMES = ("rules", "conditions", "balanced_accuracy")
# The most rules in a solution, where the user sets no limit.
_MIN_RULES, _RULES_PER_CLASS = 15, 6
# Growth leaves little to find, if it aims at what is asked for.
_N_GEN, _N_GEN_AFTER_GROWTH = 100, 10


@dataclass(frozen=True, kw_only=True)
class RuleSetLearner(Learner):
    """Run one algorithm on a problem whose solutions are classifiers, and offer its whole front.

    Attributes
    ----------
    problem : function
        Makes the problem from the data, `objectives`, `constraints`, `max_rules` and `start`.
    given : KnowledgeBase or Learner, optional
        The `start` to build on, or a learner that makes one from the same table.
    starts_from_growth : bool
        Whether the first population holds what the scan grows.
    archive : bool
        Whether the front is that of all evaluations, or else that of the last population.
    """

    problem: Callable[..., RuleSetProblem]
    starts_from_growth: bool
    preparation: Preparation
    solver: Solver
    objectives: Sequence[Objective] | None
    constraints: Sequence[Objective] = ()
    choice: Choice | None = None
    max_rules: int | None = None
    given: KnowledgeBase | Learner | None = None
    archive: bool = True

    def __post_init__(self) -> None:
        check_functions(self.objectives, self.constraints, self.choice)
        if self.archive not in (True, False):
            raise ValueError(f"archive must be True or False; got {self.archive!r}.")

    @property
    def promises(self) -> Sequence[Objective]:
        return self.constraints

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        given, preparation = self.given, self.preparation
        if isinstance(given, Learner):
            given = given.learn(X, y, sample_weight, rng).knowledge_base
        if given is not None:
            preparation = replace(preparation, labels=given)
        data = preparation.prepare(X, y, sample_weight, rng)
        usual = min(max(_MIN_RULES, _RULES_PER_CLASS * len(data.classes)), MAX_RULES_IN_A_SET)
        problem = self.problem(
            data,
            objectives=self.objectives,
            constraints=self.constraints,
            max_rules=usual if self.max_rules is None else self.max_rules,
            start=given,
        )
        is_head_start = self.starts_from_growth and problem.trades_loss_for_size
        n_gen = _N_GEN_AFTER_GROWTH if is_head_start and not self.constraints else _N_GEN
        archive = Archive() if self.archive else None
        chooser, solver = ChoiceCallback(self.choice, archive), replace(self.solver, n_gen=n_gen)
        solver.solve(problem, chooser, int(rng.integers(2**32)), archive)
        run = chooser.runs[-1]
        if run.chosen is None:
            raise ValueError(
                f"No feasible classifier was found in {run.convergence[-1, 0]:,.0f} evaluations. "
                f"The nearest exceeds {describe_excess(self.constraints, np.asarray(run.G)[0])}. "
                "Loosen the constraints, or search for longer."
            )
        if self.archive:
            run = thinned(run, run.chosen, len(data.y))
        is_offered = np.isfinite(problem.merit(run.X))
        front, F = [problem.knowledge_base(x) for x in run.X[is_offered]], run.F[is_offered]
        if not data.is_own_sample:
            front = [self._on_all_rows(base, problem, data) for base in front]
            F = score_each(problem.objectives, front, data)
        scores = dict(zip(column_names(run.objectives), F.T, strict=True))
        if "weighted_error" not in scores:
            scores["weighted_error"] = score_each([weighted_error], front, data)[:, 0]
        return Learned(
            front=front,
            data=data,
            runs=[run],
            point=int(is_offered[: run.chosen].sum()),
            objectives=scores,
        )

    def _on_all_rows(
        self, base: KnowledgeBase, problem: RuleSetProblem, data: TrainingSet
    ) -> KnowledgeBase:
        """Fit log-odds again, unless that would undo what the search has set or has promised."""
        if not (base.log_odds and base.rules) or problem.n_offsets:
            return base
        refitted = without_idle_rules(SoftMarking().conclude(base, data), n_kept=0)
        return refitted if (score_each(self.constraints, [refitted], data) <= 0).all() else base


def selection_problem(
    data: TrainingSet,
    *,
    start: KnowledgeBase,
    miner: Miner | ScanMiner | None,
    max_rules: int,
    shifts: bool,
    keep_intervals: bool,
    **settings: Any,
) -> RuleSelectionProblem:
    """Return the problem of selecting among the miner's rules, or else among those of `start`."""
    if keep_intervals not in (True, False):
        raise ValueError(f"keep_intervals must be True or False; got {keep_intervals!r}.")
    if keep_intervals and shifts:
        raise ValueError("keep_intervals searches exponents in place of shifts; set only one.")
    stages: Sequence[KnowledgeBase] = ()
    if miner is None:
        candidates = start
    elif isinstance(miner, ScanMiner):
        candidates, stages = miner.grow(data, max_rules)
    else:
        candidates = miner.mine(data)
    if keep_intervals:
        return IntervalSelectionProblem(candidates, data, max_rules=max_rules, **settings)
    return RuleSelectionProblem(
        candidates, data, max_rules=max_rules, shifts=shifts, start=stages, **settings
    )


def column_names(objectives: Iterable[str]) -> list[str]:
    """Return a different name for each objective. A lambda or a repeat gets its position."""
    names: list[str] = []
    for position, name in enumerate(objectives, 1):
        if name == "<lambda>":
            name = f"objective_{position}"
        while name in (*_TAKEN_NAMES, *names):
            name = f"{name}_{position}"
        names.append(name)
    return names
