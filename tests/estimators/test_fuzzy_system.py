"""The t-norm and an expert's trapezoids, through learning, tuning, intervals and files."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import balanced_accuracy_score

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    PittsburghClassifier,
    RuleSelectionClassifier,
    Search,
    TrainingSet,
    Tuning,
    load_model,
)
from pymoo_fuzzy.fuzzy.matching import IntervalMatching
from pymoo_fuzzy.objectives import weighted_error
from pymoo_fuzzy.problems import LateralTuningProblem
from tests import reference, tables

AGES = {"young": (0, 0, 20, 30), "adult": (20, 30, 65, 65), "retired": (65, 65, 99, 99)}
LABELS = Labels(features={"age": AGES})
X = pd.DataFrame({"age": np.arange(600) / 6, "noise": np.random.default_rng(0).random(600)})
Y = X["age"] > 65
DATA = TrainingSet.from_table(X, Y, labels=LABELS)


def degrees(base, ages):
    return base.firing(np.column_stack([ages, np.zeros(len(ages))]))


def rules_on(*labels):
    return DATA.knowledge_base([f"IF age is {label} THEN True" for label in labels])


@pytest.mark.parametrize(
    "model",
    [
        FuzzyRuleClassifier(search=Search(t_norm="lukasiewicz"), random_state=0),
        ChiClassifier(t_norm="lukasiewicz", class_weight="balanced"),
        PittsburghClassifier(t_norm="lukasiewicz", termination=("n_gen", 10), random_state=0),
    ],
)
def test_the_lukasiewicz_t_norm_learns_predicts_and_is_saved(model, loans, tmp_path):
    X, y = loans
    model = clone(model).fit(X, y)
    base = model.knowledge_base_
    assert base.t_norm == "lukasiewicz"
    assert balanced_accuracy_score(y, model.predict(X)) > 0.85
    model.save(tmp_path / "model.json")
    np.testing.assert_allclose(
        load_model(tmp_path / "model.json").predict_proba(X),
        reference.probabilities(base, model.encode(X)),
        atol=1e-9,
    )


def test_trapezoids_have_the_degrees_worked_by_hand():
    base = rules_on("young", "adult", "retired", "at most adult", "at least adult")
    expected = [
        [1, 1, 0.6, 0, 0, 0, 0],
        [0, 0, 0.4, 1, 1, 0, 0],
        [0, 0, 0, 0, 1, 1, 1],
        [1, 1, 1, 1, 1, 0, 0],
        [0, 0, 0.4, 1, 1, 1, 1],
    ]
    found = degrees(base, [-5, 20, 24, 64.999999, 65, 65.000001, 120])
    np.testing.assert_allclose(found, expected, atol=1e-12)


def test_tuning_leaves_an_experts_sharp_limit_where_it_is():
    problem = LateralTuningProblem(rules_on("adult"), DATA)
    found = degrees(problem.knowledge_base([0.2]), [20, 25, 30, 65, 65.0001])
    np.testing.assert_allclose(found, [[0, 0.5, 1, 1, 0]], atol=1e-12)


@pytest.mark.parametrize("construction", ["stretch", "tizhoosh"])
def test_an_interval_of_no_width_leaves_trapezoids_as_they_are(construction):
    base, ages = rules_on(*AGES, "at least adult"), np.linspace(-5, 105, 441)
    widened = IntervalMatching(width=0, construction=construction).widen(base)
    np.testing.assert_allclose(degrees(widened, ages), degrees(base, ages), atol=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        FuzzyRuleClassifier(labels=LABELS),
        FuzzyRuleClassifier(labels=LABELS, tuning=Tuning(objectives=[weighted_error])),
        FuzzyRuleClassifier.mo_frbcs_irl_id(labels=LABELS),
        IntervalClassifier(FuzzyRuleClassifier(labels=LABELS)),
        IntervalClassifier(
            FuzzyRuleClassifier(labels=LABELS), construction="tizhoosh", tuning=True
        ),
        PittsburghClassifier(labels=LABELS, termination=("n_gen", 5)),
        RuleSelectionClassifier(labels=LABELS, termination=("n_gen", 5)),
    ],
)
def test_an_experts_labels_are_learned_with_and_saved(model, tmp_path):
    model = clone(model).set_params(random_state=0).fit(X, Y)
    assert model.score(X, Y) > 0.97
    assert any(f"age is {words}" in str(model.knowledge_base_) for words in ("retired", "at most"))
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert loaded.knowledge_base_ == model.knowledge_base_
    np.testing.assert_array_equal(loaded.predict_risk(X), model.predict_risk(X))


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        ({"a": (0, 2, 1, 3), "b": (2, 3, 4, 5)}, "four corners in order"),
        ({"a": (0, 1, 2), "b": (2, 3, 4, 5)}, "four corners in order"),
        ({"a": 1, "b": (2, 3, 4, 5)}, "all as peaks"),
        ({"a": (4, 5, 6, 7), "b": (0, 1, 2, 3)}, "increasing"),
    ],
)
def test_bad_trapezoids_are_refused(shapes, cause):
    with pytest.raises(ValueError, match=cause):
        TrainingSet.from_table(X, Y, labels=Labels(features={"age": shapes}))


@pytest.mark.parametrize("width", [0.25, 1])
def test_tizhooshs_construction_matches_at_the_midpoint_of_two_powers(width, tmp_path):
    X, y = tables.blobs(40, 60, gap=2)
    plain, alpha = ChiClassifier().fit(X, y).knowledge_base_.memberships(X), 1 + 2 * width
    IntervalClassifier(width=width, construction="tizhoosh").fit(X, y).save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert loaded.construction == "tizhoosh"
    # A root is too steep near 0 for the table's straight lines.
    away = (plain == 0) | (plain > 0.05)
    expected = (plain**alpha + plain ** (1 / alpha)) / 2
    found = loaded.knowledge_base_.memberships(X)
    np.testing.assert_allclose(found[away], expected[away], atol=1e-3)
