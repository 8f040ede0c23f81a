import pickle
from math import inf

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from pymoo_fuzzy import PittsburghClassifier, TrainingSet, load_model
from pymoo_fuzzy.fuzzy.parsing import parse_rule
from pymoo_fuzzy.fuzzy.rules import Condition, Trapezoid
from pymoo_fuzzy.problems import PittsburghProblem
from pymoo_fuzzy.search.chosen import triangles

rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "a": np.linspace(0, 12, 200),
        "b": np.where(rng.random(200) < 0.1, np.nan, rng.normal(size=200)),
        "colour": rng.choice(["blue", "green", "red"], 200),
        "constant": 1.0,
    }
)
y = np.where((abs(X["a"] - 6) < 2) | (X["colour"] == "red") | (X["b"] > 1), "bad", "good")
WORDS = ["colour is not red", "a is medium (3 to 6; 9 to 6)", "b is missing", Trapezoid(1, 1, 1)]
OBJECTS = [Trapezoid(0, 3, 6, 6, 9), Condition(1, ()), Trapezoid(1, 1, 1), Condition(2, (0, 1))]
QUICK = {"termination": ("n_gen", 5), "random_state": 0}


def test_ishibuchis_triangles():
    problem = PittsburghProblem(TrainingSet.from_table(X, y), conditions="ishibuchi")
    assert np.bincount([c.feature for c in problem.conditions]).tolist() == [14, 14, 3]
    expected = [
        np.maximum(1 - abs(X["a"] - peak) * (count - 1) / 12, 0)
        for count in (2, 3, 4, 5)
        for peak in np.linspace(0, 12, count)
    ]
    firing = problem.conditions.firing(np.arange(14)[:, None])
    np.testing.assert_allclose(np.sort(firing.sum(axis=1)), np.sort(np.sum(expected, 1)), 1e-5)
    assert problem.conditions[0] == Trapezoid(0, -inf, -inf, 0, 3)


@pytest.mark.parametrize("conditions", [WORDS, "ishibuchi"])
@pytest.mark.parametrize(
    "settings", [{}, {"informed": False, "michigan": 0.5}, {"rule_weight": "penalised"}]
)
def test_rules_use_no_other_conditions_and_survive_text_and_files(conditions, settings, tmp_path):
    data = TrainingSet.from_table(X, y)
    allowed = OBJECTS if conditions is WORDS else triangles(data)
    assert list(PittsburghProblem(data, conditions=conditions, **settings).conditions) == allowed
    model = clone(PittsburghClassifier(conditions=conditions, **settings, **QUICK)).fit(X, y)
    assert model.score(X, y) > 0.7
    for point in model.trade_off().index:
        assert set(model.at(point).knowledge_base_.conditions) <= set(allowed)
    base = model.knowledge_base_
    lines = [line for line in str(base).splitlines() if " THEN " in line]
    parsed = [parse_rule(line, base.partitions, base.classes, base.target) for line in lines]
    assert {rule.conditions for rule in parsed} == {rule.conditions for rule in base.rules}
    model.save(tmp_path / "model.json")
    np.testing.assert_array_equal(load_model(tmp_path / "model.json").predict(X), model.predict(X))


def test_a_function_makes_the_conditions():
    model = PittsburghClassifier(conditions=lambda data: triangles(data, [3]), **QUICK)
    used = pickle.loads(pickle.dumps(model)).fit(X, y).knowledge_base_.conditions
    assert Trapezoid(0, 0, 6, 6, 12) in used


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"conditions": []}, "is empty"),
        ({"conditions": "a is Low"}, "ishibuchi"),
        ({"conditions": 3}, "must list"),
        ({"conditions": [3]}, "A condition is"),
        ({"conditions": ["c is Low"]}, "not in the data"),
        ({"conditions": ["a is Low and b is Low"]}, "on its own"),
        ({"conditions": [Trapezoid(2, 0, 1)]}, "holds categories"),
        ({"conditions": WORDS, "exclude": ["a"]}, "excluded"),
        ({"conditions": ["a is Low"], "start": PittsburghClassifier(**QUICK)}, "not among"),
    ],
)
def test_bad_conditions_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        PittsburghClassifier(**settings).fit(X, y)
