import cloudpickle
import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.cmaes import CMAES
from pymoo.algorithms.soo.nonconvex.de import DE
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.variable import get
from pymoo.operators.crossover.sbx import SBX
from pymoo.operators.crossover.ux import UniformCrossover
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from pymoo_fuzzy import (
    ArrayNSGA2,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    PittsburghClassifier,
    RuleSelectionClassifier,
    Search,
    Tuning,
)
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.objectives import inaccuracy, n_rules, weighted_error
from pymoo_fuzzy.operators import (
    FuzzyPM,
    FuzzySBX,
    InformedMutation,
    RuleSetCrossover,
    RuleSetMutation,
    SelectionMutation,
)
from tests.methods import ESTIMATORS
from tests.tables import blobs

CHANGES = {
    "search__marking__ridge": 7.0,
    "labels__count": 3,
    "tuning__termination": ("n_gen", 2),
    "tuning__algorithm__pop_size": 6,
    "algorithm__pop_size": 10,
}


def test_parts_at_their_defaults_are_set_and_take_effect(loans):
    model = FuzzyRuleClassifier(max_rules=2, termination=("n_gen", 3), random_state=0)
    assert model.get_params()["labels__count"] is None
    model.set_params(**CHANGES).fit(*loans)
    assert {name: model.get_params()[name] for name in CHANGES} == CHANGES
    assert model.search.marking.ridge == 7
    assert len(model.knowledge_base_.partitions[0].labels) == 3
    assert np.diff(model.runs_[0].convergence[:, 0]).tolist() == [10, 10]
    assert np.diff(model.runs_[-1].convergence[:, 0]).tolist() == [6]


def test_the_users_objects_stay_as_they_were():
    parts = {
        "search": Search(SoftMarking(), ranges=False),
        "labels": Labels(spacing="uniform"),
        "tuning": Tuning(NSGA2()),
        "algorithm": NSGA2(),
        "sampler": SMOTE(),
    }
    inner = FuzzyRuleClassifier(**parts)
    before = cloudpickle.dumps(parts)
    changes = {**CHANGES, "sampler__k_neighbors": 2, "algorithm__crossover__eta": 3}
    model = IntervalClassifier(inner).set_params(
        **{f"estimator__{k}": v for k, v in changes.items()}
    )
    assert cloudpickle.dumps(parts) == before
    assert all(getattr(inner, name) is part for name, part in parts.items())
    assert {name: model.estimator.get_params()[name] for name in changes} == changes
    assert (model.estimator.search.ranges, model.estimator.labels.spacing) == (False, "uniform")


def test_a_part_and_its_parameter_can_be_set_together():
    assert IntervalClassifier().set_params(estimator__n_labels=5).estimator.n_labels == 5
    model = IntervalClassifier().set_params(estimator__labels=3, estimator=FuzzyRuleClassifier())
    assert model.estimator.labels == 3
    model = FuzzyRuleClassifier().set_params(labels=7, labels__spacing="uniform")
    assert model.labels == Labels(7, spacing="uniform")


@pytest.mark.parametrize(
    "model",
    [
        FuzzyRuleClassifier(),
        FuzzyRuleClassifier.mo_frbcs_irl_id(algorithm=GDE3(), tuning=Tuning(NSGA2())),
        IntervalClassifier(tuning=True),
        RuleSelectionClassifier(),
    ],
)
def test_setting_what_was_got_changes_nothing(model):
    before = model.get_params(deep=False)
    model.set_params(**model.get_params())
    assert all(getattr(model, name) is value for name, value in before.items())


@pytest.mark.parametrize(
    ("changes", "built", "expected"),
    [
        ({"pop_size": 12}, NSGA2(), NSGA2(12)),
        ({"pop_size": 12}, NSGA2(n_offsprings=4), NSGA2(12, n_offsprings=4)),
        ({"pop_size": 12}, CMAES(), CMAES(pop_size=12)),
        ({"pop_size": 12, "w": 0.1, "adaptive": False}, PSO(), PSO(12, w=0.1, adaptive=False)),
        ({"pop_size": 12, "CR": 0.9}, DE(), DE(12, CR=0.9)),
        ({"pop_size": 12, "F": 0.9}, GDE3(), GDE3(12, F=0.9)),
        ({"crossover__eta": 1}, NSGA2(12), NSGA2(12, crossover=SBX(eta=1))),
        ({"crossover": FuzzySBX(0)}, ArrayNSGA2(12), ArrayNSGA2(12, crossover=FuzzySBX(0))),
    ],
)
def test_a_changed_algorithm_runs_as_one_built_so(changes, built, expected, loans):
    def solutions(algorithm, **parameters):
        seen = []
        model = FuzzyRuleClassifier(
            max_rules=1,
            algorithm=algorithm,
            termination=("n_gen", 3),
            callback=lambda running: seen.extend(running.off.get("X")),
            search=Search(objectives=[inaccuracy]),
            tuning=False,
            random_state=0,
        )
        model.set_params(**parameters).fit(*loans)
        return seen

    changed = solutions(built, **{f"algorithm__{name}": value for name, value in changes.items()})
    np.testing.assert_array_equal(changed, solutions(expected))


def test_a_grid_search_varies_them_through_a_pipeline(loans):
    pipeline = make_pipeline(FuzzyRuleClassifier(max_rules=2, tuning=False, random_state=0))
    grid = {"fuzzyruleclassifier__search__marking__ridge": [1.0, 20.0]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="neg_log_loss").fit(*loans)
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert pipeline[0].search is None


@pytest.mark.parametrize(
    ("given", "changes", "cause"),
    [
        ({}, {"search__marking__rigde": 1}, "Invalid parameter 'rigde'"),
        ({}, {"search__marking__ridge": -1}, "ridge must be a number"),
        ({}, {"algorithm__pop_size": 1}, "pop_size must be a whole number"),
        ({}, {"algorithm__crossover__prob": 2}, "prob must be a number"),
        ({}, {"sampler__k_neighbors": 3}, "since sampler is None"),
        ({"tuning": False}, {"tuning__choice": min}, "since tuning is False"),
        ({"algorithm": NSGA2()}, {"algorithm__mutation__prob": 2}, "prob must be a number"),
        ({"algorithm": MOEAD(np.eye(2))}, {"algorithm__pop_size": 9}, "'pop_size' for MOEAD"),
    ],
)
def test_a_bad_change_is_named_and_nothing_is_set(given, changes, cause):
    model = FuzzyRuleClassifier(**given)
    with pytest.raises(ValueError, match=cause):
        model.set_params(max_rules=2, **changes)
    assert model.max_rules is None


@pytest.mark.parametrize(
    "model",
    [
        *ESTIMATORS.values(),
        FuzzyRuleClassifier(algorithm=NSGA2(), tuning=Tuning(GDE3())),
        PittsburghClassifier(start=FuzzyRuleClassifier(), algorithm=NSGA2()),
    ],
)
def test_restating_any_one_parameter_changes_nothing(model):
    model = clone(model)
    before = model.get_params(deep=False)
    for key, value in model.get_params().items():
        model.set_params(**{key: value})
        assert all(getattr(model, name) is part for name, part in before.items()), key


def test_the_default_algorithm_runs_the_same_when_it_is_given(loans):
    for search in (None, Search(HardMarking())):
        model = FuzzyRuleClassifier(max_rules=2, search=search, tuning=False, random_state=0)
        size = model.get_params()["algorithm__pop_size"]
        given = clone(model).set_params(algorithm=ArrayNSGA2(size)).fit(*loans)
        assert model.fit(*loans).knowledge_base_ == given.knowledge_base_
        np.testing.assert_array_equal(model.runs_[0].convergence, given.runs_[0].convergence)
        assert model.runs_[0].convergence[0, 0] == size


@pytest.mark.parametrize("size", [32, 64])
@pytest.mark.parametrize("marking", [SoftMarking(), HardMarking()])
def test_a_size_holds_when_the_default_changes_with_it(marking, size):
    model = FuzzyRuleClassifier().set_params(algorithm__pop_size=size, search__marking=marking)
    assert model.get_params()["algorithm__pop_size"] == size


def test_offspring_that_are_set_do_not_follow_the_population():
    model = PittsburghClassifier().set_params(algorithm__pop_size=10, algorithm__n_offsprings=60)
    assert (model.algorithm.pop_size, model.algorithm.n_offsprings) == (10, 60)


def operator_that_runs(model, part, name, setting, value, table):
    """Fit with one setting changed, and return the operator's class and that setting."""
    ran = []
    changes = {
        f"{part}algorithm__{name}__{setting}": value,
        f"{part}callback": lambda running: ran.append(getattr(running.mating, name)),
        f"{part}termination": ("n_gen", 2),
    }
    clone(clone(model).set_params(**changes)).fit(*table)
    return type(ran[0]), get(getattr(ran[0], setting))


SWEPT = {
    "pittsburgh": (PittsburghClassifier(), "", RuleSetCrossover, InformedMutation),
    "blind": (PittsburghClassifier(informed=False), "", RuleSetCrossover, RuleSetMutation),
    "selection": (
        RuleSelectionClassifier(objectives=[weighted_error, n_rules]),
        "",
        UniformCrossover,
        SelectionMutation,
    ),
    "farc-hd": (RuleSelectionClassifier.farc_hd(), "", UniformCrossover, SelectionMutation),
    "search": (FuzzyRuleClassifier(max_rules=1, tuning=False), "", FuzzySBX, FuzzyPM),
    "tuning": (FuzzyRuleClassifier(max_rules=1), "tuning__", FuzzySBX, FuzzyPM),
}


@pytest.mark.parametrize("algorithm", [None, NSGA2(6), MOEAD(np.eye(2), n_neighbors=2)])
@pytest.mark.parametrize("method", SWEPT)
def test_a_sweep_runs_one_operator_at_each_value(method, algorithm):
    model, part, *kinds = SWEPT[method]
    model = clone(model).set_params(random_state=0, **{f"{part}algorithm": algorithm})
    sweep = [("prob", 0.8), ("prob", 0.9), ("prob", 1)]
    sweep += [("eta", 2), ("eta", 20)] if FuzzySBX in kinds else []
    for name, kind in zip(("crossover", "mutation"), kinds, strict=True):
        for setting, value in sweep:
            ran = operator_that_runs(model, part, name, setting, value, blobs(20, 20, gap=2))
            assert ran == (kind, value)


def test_a_kept_operator_stays_when_a_sweep_passes_pymoos_default():
    model = PittsburghClassifier(algorithm=NSGA2(6, crossover=SBX(eta=30)))
    assert operator_that_runs(model, "", "crossover", "eta", 15, blobs(20, 20)) == (SBX, 15)


@pytest.mark.parametrize("algorithm", [None, NSGA2(6)])
def test_a_setting_that_the_running_operator_lacks_is_named(algorithm, loans):
    model = PittsburghClassifier(algorithm=algorithm).set_params(algorithm__crossover__eta=3)
    with pytest.raises(ValueError, match="runs RuleSetCrossover, which has no eta"):
        model.fit(*loans)


@pytest.mark.parametrize("make", [PittsburghClassifier, RuleSelectionClassifier])
def test_the_default_parts_of_whole_rule_bases_are_shown_and_set(make, loans):
    sizes = []
    model = make(termination=("n_gen", 1), callback=lambda run: sizes.append(run.pop_size))
    model.set_params(labels__count=3, random_state=0).fit(*loans)
    assert len(model.knowledge_base_.partitions[0].labels) == 3
    assert sizes == [model.get_params()["algorithm__pop_size"]]


def test_the_default_miner_is_set(loans):
    model = RuleSelectionClassifier(termination=("n_gen", 1), random_state=0)
    base = model.set_params(candidates__max_conditions=1).fit(*loans).knowledge_base_
    assert base.n_conditions == base.n_rules > 0


def test_dask_tells_apart_two_models_with_equal_parameters(loans):
    tokenize = pytest.importorskip("dask.base").tokenize
    X, y = loans
    first, second = (FuzzyRuleClassifier(random_state=0).fit(X[:n], y[:n]) for n in (300, 600))
    assert tokenize(first) != tokenize(second)
