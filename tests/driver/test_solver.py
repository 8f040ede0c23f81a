import warnings

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from pymoo.algorithms.moo.age import AGEMOEA
from pymoo.algorithms.moo.age2 import AGEMOEA2
from pymoo.algorithms.moo.ctaea import CTAEA
from pymoo.algorithms.moo.gde3 import GDE32NN
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.mopso_cd import MOPSO_CD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.rnsga2 import RNSGA2
from pymoo.algorithms.moo.rvea import RVEA
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.moo.spea2 import SPEA2
from pymoo.algorithms.moo.unsga3 import UNSGA3
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.callback import Callback
from pymoo.core.mutation import Mutation
from pymoo.termination.default import DefaultMultiObjectiveTermination
from pymoo.util.ref_dirs import get_reference_directions
from sklearn.datasets import load_wine

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, Search, Tuning
from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.objectives import inaccuracy, length
from pymoo_fuzzy.operators import RowSampling

DIRECTIONS = get_reference_directions("das-dennis", 2, n_partitions=15)
ALGORITHMS = [
    ArrayNSGA2(16),
    *(kind(pop_size=16) for kind in (NSGA2, SMSEMOA, SPEA2, AGEMOEA, AGEMOEA2, GDE32NN)),
    *(kind(DIRECTIONS) for kind in (NSGA3, UNSGA3, RVEA, CTAEA)),
    MOEAD(DIRECTIONS, n_neighbors=5),
    RNSGA2(np.array([[-50.0, 1]]), pop_size=16),
    MOPSO_CD(pop_size=16, archive_size=12),
]
each_algorithm = pytest.mark.parametrize("algorithm", ALGORITHMS, ids=lambda a: type(a).__name__)


def fit(X, y, **parameters):
    parameters = {"max_rules": 3, "termination": ("n_gen", 5), "random_state": 0, **parameters}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        filters = list(warnings.filters)
        model = FuzzyRuleClassifier(**parameters).fit(X, y)
        assert warnings.filters == filters
    return model


@each_algorithm
def test_every_algorithm_runs_as_itself_and_repeats_from_one_seed(algorithm, loans):
    ran, before = set(), cloudpickle.dumps(algorithm)

    def watch(running):
        ran.add((type(running), type(running.problem).__name__))

    parts = {"algorithm": algorithm, "callback": watch}
    first, second = (
        fit(*loans, **parts, tuning=Tuning(algorithm, ("n_gen", 4), watch)) for _ in "ab"
    )
    kind = type(algorithm)
    assert ran == {(kind, "RuleGenerationProblem"), (kind, "LateralTuningProblem")}
    assert first.knowledge_base_ == second.knowledge_base_
    assert first.trade_off()["train_balanced_accuracy"].iloc[-1] > 0.75
    assert cloudpickle.dumps(algorithm) == before


@each_algorithm
def test_fewer_possible_rules_than_the_population_ends_with_the_best(algorithm):
    X, y = pd.DataFrame({"light": ["on", "off"] * 15}), [1, 0] * 15
    model = fit(X, y, algorithm=algorithm, termination=("n_gen", 12))
    assert model.score(X, y) == 1


@each_algorithm
def test_tuning_a_label_that_changes_nothing_is_no_trouble(algorithm):
    X, y = np.array([[0.0], [1]] * 15), [1, 0] * 15
    assert fit(X, y, max_rules=1, tuning=Tuning(algorithm, ("n_gen", 4))).score(X, y) == 1


@pytest.mark.parametrize("algorithm", [NSGA2(pop_size=20), MOPSO_CD(pop_size=20)])
def test_stock_operators_and_swarms_give_valid_rules(algorithm, loans):
    model = fit(*loans, algorithm=algorithm, search=Search(keep_operators=True), max_conditions=2)
    assert (model.runs_[0].X % 1).any()
    assert {len(rule.conditions) for run in model.runs_ for rule in run.rules} <= {1, 2}
    assert model.knowledge_base_.n_rules > 0


def test_stock_operators_are_replaced_by_default(loans):
    assert not (fit(*loans, algorithm=NSGA2(pop_size=20)).runs_[0].X % 1).any()


@pytest.mark.parametrize("kind", [NSGA2, ArrayNSGA2])
def test_a_users_own_operator_is_kept(kind, loans):
    calls = []

    class Counted(Mutation):
        def _do(self, problem, X, **kwargs):
            calls.append(len(X))
            return X

    fit(*loans, algorithm=kind(pop_size=10, mutation=Counted()))
    assert calls


class Counter(Callback):
    count = 0

    def notify(self, algorithm):
        self.count += 1


@pytest.mark.parametrize("kind", [NSGA2, ArrayNSGA2])
def test_both_of_the_users_callbacks_are_called_and_so_is_ours(kind, loans):
    inside, given = Counter(), Counter()
    model = fit(*loans, algorithm=kind(pop_size=10, callback=inside), callback=given, tuning=False)
    assert inside.count == given.count == 5 * len(model.runs_)
    assert model.knowledge_base_.n_rules == 3


def test_terminations_are_honoured(loans):
    def generations(**parameters):
        return len(fit(*loans, max_rules=1, **parameters).runs_[0].convergence)

    own = SMSEMOA(pop_size=10, termination=("n_gen", 3))
    assert generations(algorithm=own, termination=None) == 3
    assert generations(algorithm=own, termination=("n_gen", 7)) == 7
    adjusted = SMSEMOA(pop_size=10, termination=DefaultMultiObjectiveTermination(n_max_gen=2))
    assert generations(algorithm=adjusted, termination=None) == 2
    # A user's algorithm or operator gets room to search. Ours only chooses among the scan's rules.
    from_rows = ArrayNSGA2(10, sampling=RowSampling())
    for algorithm in (NSGA2(pop_size=10), from_rows):
        assert generations(algorithm=algorithm, termination=None) > 10
    for algorithm in (None, ArrayNSGA2(10)):
        assert generations(algorithm=algorithm, termination=None) == 1
    assert generations(algorithm=from_rows, termination=("n_eval", 40)) == 4
    assert generations(callback=lambda algorithm: algorithm.termination.terminate()) == 2


def test_a_third_objective_needs_matching_reference_directions(loans):
    search = Search(objectives=[inaccuracy, length, lambda c: -c.firing.mean(axis=1)])
    with pytest.raises(ValueError, match="references for 2 objectives, but the problem has 3"):
        fit(*loans, algorithm=MOEAD(DIRECTIONS), search=search)
    directions = get_reference_directions("das-dennis", 3, n_partitions=4)
    assert fit(*loans, algorithm=NSGA3(directions), search=search).runs_[0].F.shape[1] == 3


def test_an_objective_that_ignores_the_marks_still_learns_every_class():
    def confidence(candidates):
        firing = candidates.firing * candidates.data.weights
        right = firing * (candidates.data.y == candidates.classes[:, None])
        return -right.sum(axis=1) / (firing.sum(axis=1) + 1)

    X, y = load_wine(return_X_y=True)
    search = Search(HardMarking(), objectives=[confidence, length])
    assert fit(X, y, search=search, max_rules=None, random_state=2).score(X, y) > 0.9


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"algorithm": GA()}, "GA takes one objective, but the problem has 2"),
        ({"termination": 5}, "termination must"),
    ],
)
def test_what_cannot_run_is_named(parameters, cause, loans):
    with pytest.raises(ValueError, match=cause):
        fit(*loans, **parameters)
