import json

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy.special import expit

from pymoo_fuzzy import (
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    TrainingSet,
    load_model,
    plots,
)
from pymoo_fuzzy.fuzzy.rules import Condition, Either, Hedged, Rule
from pymoo_fuzzy.genes.lateral import LateralGenes
from pymoo_fuzzy.problems import RuleSelectionProblem
from tests.export import engines

_rng = np.random.default_rng(0)
X = pd.DataFrame(_rng.uniform(0, 10, (400, 3)).round(2), columns=["x", "z", "w"])
Y = (_rng.random(400) < expit(abs(X.x - 5) + 0.6 * X.z - 0.5 * X.w - 3)).astype(int)
X = X.mask(_rng.random(X.shape) < 0.05).assign(job=_rng.choice(["clerk", "nurse"], 400))
VALUES = np.linspace(-1, 11, 97)

PEAKS = {"Low": 1, "Medium": 5, "High": 9}
CURVES = {"Low": lambda x: expit(3 - x), "Medium": lambda x: expit(2 - abs(x - 5))}
LABELS = {
    "triangles": Labels(3, features={"x": PEAKS}),
    "gaussians": Labels(3, shape="gaussian"),
    "functions": Labels(3, features={"x": CURVES | {"High": lambda x: expit(x - 7)}}),
}
RAMP = "high (2 to 8)"
PHRASES = {
    "not Low": lambda d: 1 - d("Low"),
    "very High": lambda d: d("High") ** 2,
    "somewhat Medium": lambda d: d("Medium") ** 0.5,
    "not very very High": lambda d: 1 - d("High") ** 4,
    "Low or High": lambda d: np.maximum(d("Low"), d("High")),
    "Low or somewhat Medium": lambda d: np.maximum(d("Low"), d("Medium") ** 0.5),
    "neither very Low nor High": lambda d: 1 - np.maximum(d("Low") ** 2, d("High")),
    f"not somewhat {RAMP}": lambda d: 1 - d(RAMP) ** 0.5,
    f"very Low or {RAMP}": lambda d: np.maximum(d("Low") ** 2, d(RAMP)),
}
RULES = [
    "IF x is Low or very High THEN 1",
    "IF x is neither Low nor High AND w is not Low THEN 0",
    "IF z is somewhat high (1 to 7) THEN 1",
    "IF z is not very at least Medium AND w is somewhat High THEN 0",
]


def knowledge_base(labels, *phrases):
    rules = [f"IF x is {phrase} THEN 1" for phrase in phrases]
    return TrainingSet.from_table(X, Y, labels=labels).knowledge_base(rules)


def degrees(base, values=VALUES):
    return base.firing(np.tile(values[:, None], 4))[0]


def fit(kind="triangles", rules=RULES, **settings):
    settings = {"max_rules": len(rules), "random_state": 0, **settings}
    return FuzzyRuleClassifier(labels=LABELS[kind], initial_rules=rules, **settings).fit(X, Y)


@pytest.fixture(scope="module", params=["triangles", "gaussians"])
def model(request):
    return fit(request.param)


@pytest.mark.parametrize("kind", LABELS)
@pytest.mark.parametrize("phrase", PHRASES)
def test_a_phrase_has_its_degrees_and_is_printed_as_it_was_written(kind, phrase):
    base = knowledge_base(LABELS[kind], phrase)
    expected = PHRASES[phrase](lambda label: degrees(knowledge_base(LABELS[kind], label)))
    np.testing.assert_allclose(degrees(base), expected, atol=1e-12)
    assert base.antecedent(base.rules[0]) == f"x is {phrase}"
    assert base.with_text(str(base)).rules == base.rules
    mean = degrees(base, X.x.dropna().to_numpy()).mean()
    assert degrees(base, np.array([np.nan])) == pytest.approx(mean, abs=1e-3)


@pytest.mark.parametrize("phrase", PHRASES)
def test_a_phrase_is_nearly_straight_between_its_knots_and_knows_its_direction(phrase):
    base = knowledge_base(LABELS["triangles"], phrase)
    shape = base.key(base.conditions[0])[1]
    knots, exact = np.array(shape.knots(base.partitions[0].peaks)), degrees(base)
    np.testing.assert_allclose(np.interp(VALUES, knots, shape.degrees(knots)), exact, atol=0.012)
    assert shape.direction == int((np.diff(exact) >= 0).all()) - int((np.diff(exact) <= 0).all())


NAMES = ["Very low", "Low", "not Low", "Low or High", "High", "very High and dry"]
LOW, HIGH = Condition(0, (1,)), Condition(0, (4,))


@pytest.mark.parametrize(
    ("written", "condition", "printed"),
    [
        *((name, Condition(0, (label,)), name) for label, name in enumerate(NAMES)),
        ("very Low", Condition(0, (0,)), "Very low"),
        ('very "Low"', Hedged(0, "very", LOW), 'very "Low"'),
        ('not "Low"', Hedged(0, "not", LOW), 'not "Low"'),
        ("NOT very low", Hedged(0, "not", Condition(0, (0,))), "not Very low"),
        ("not not Low", Hedged(0, "not", Condition(0, (2,))), "not not Low"),
        ('"Low" OR High', Either(0, (LOW, HIGH)), '"Low" or "High"'),
        ("not Low or High", Either(0, (Condition(0, (2,)), HIGH)), "not Low or High"),
        ("Low or High or Low", Either(0, (Condition(0, (3,)), LOW)), '"Low or High" or Low'),
        ("not High or Low", Hedged(0, "not", Either(0, (HIGH, LOW))), "neither High nor Low"),
    ],
)
def test_a_label_keeps_a_name_that_holds_these_words(written, condition, printed):
    base = knowledge_base(Labels(features={"x": NAMES}), written)
    assert base.conditions == (condition,)
    assert base.with_text(str(base)).rules == base.rules
    assert base.phrase(condition) == printed


@pytest.mark.parametrize(
    ("phrase", "cause"),
    [
        ("Low OR z is High", "write two rules"),
        ("Low AND job is clerk or z is not High", "write two rules"),
        ("Low or", "Cannot read"),
        ("very not Low", "'not' comes first"),
        ("Low or missing", "goes with 'missing'"),
        ("very very very very Low", "up to 3"),
        ("very Tall", "its labels are"),
    ],
)
def test_what_cannot_be_read_names_the_cause(phrase, cause):
    with pytest.raises(ValueError, match=cause):
        knowledge_base(LABELS["triangles"], phrase)


@pytest.mark.parametrize(
    "condition",
    [
        Hedged(0, "rather", LOW),
        Hedged(1, "not", LOW),
        Hedged(0, "not", Condition(0, ())),
        Hedged(3, "very", Condition(3, (0,))),
        Either(0, (LOW,)),
    ],
)
def test_a_condition_that_has_no_words_is_refused(condition):
    with pytest.raises(ValueError, match="'or'"):
        degrees(knowledge_base(Labels()).with_rules([Rule((condition,), 1)]))


@pytest.mark.parametrize("kind", LABELS)
def test_given_rules_are_kept_weighed_and_extended(kind):
    base = fit(kind, RULES[:1], max_rules=5, tuning=False).knowledge_base_
    assert base.antecedent(base.rules[0]) == "x is Low or very High"
    assert base.rules[0].weight > 0
    assert {1, 2} <= set(base.used_features)


@pytest.mark.parametrize("kind", LABELS)
def test_tuning_moves_hedged_labels_and_ramps_and_leaves_what_or_joins(kind):
    data = TrainingSet.from_table(X, Y, labels=LABELS[kind])
    base = data.knowledge_base([*RULES, "IF x is very High THEN 1", "IF x is not Medium THEN 1"])
    genes = LateralGenes(base, data)
    tuned = genes.knowledge_base(genes.high)
    rows = data.values[~np.isnan(data.values).any(axis=1)]
    has_moved = (tuned.firing(rows) != base.firing(rows)).any(axis=1)
    assert has_moved.tolist() == [False, True, True, True, False, True]
    scored = base.moved_probabilities(rows, genes.moves(genes.high[None]))
    np.testing.assert_allclose(scored[0].T, tuned.probabilities(rows), atol=1e-7)


def test_rule_selection_shifts_no_label_that_or_joins():
    data = TrainingSet.from_table(X, Y, labels=LABELS["triangles"])
    problem = RuleSelectionProblem(data.knowledge_base(RULES), data, shifts=True)
    assert {X.columns[feature] for feature, _ in problem.labels} == {"z", "w"}


def test_monotonic_cst_follows_the_direction_of_a_phrase():
    rules = ["IF z is not very Low THEN 1", "IF z is Low or somewhat low (8 to 2) THEN 0"]
    model = fit(rules=rules, max_rules=4, monotonic_cst={"z": 1})
    risks = model.predict_risk(X.iloc[[0] * 41].assign(z=np.linspace(0.5, 9.5, 41)))[:, 1]
    assert np.diff(risks).min() >= 0
    assert risks[-1] > risks[0]
    for phrase in ("not High", "Low or High", "very Medium"):
        with pytest.raises(ValueError, match="breaks monotonic_cst"):
            fit(rules=[f"IF z is {phrase} THEN 1"], monotonic_cst={"z": 1})


def test_interval_matching_refuses_them():
    wrapped = FuzzyRuleClassifier(labels=Labels(3), initial_rules=RULES, max_rules=4, tuning=False)
    with pytest.raises(ValueError, match="can be widened"):
        IntervalClassifier(wrapped).fit(X, Y)


def test_a_model_is_audited_and_explained_in_the_same_words(model):
    meanings = model.audit().labels.set_index("label")["meaning"]
    assert meanings["not Low"].startswith("1 minus (")
    assert "the square of (" in meanings["Low or very High"]
    assert "x is Low or very High" in str(model.explain(X.iloc[[0]].assign(x=1.0)))


def test_a_phrase_is_drawn_with_its_degrees_and_named_where_it_holds(model):
    base = model.knowledge_base_
    ax = plots.plot_labels(model, "x", X, Y, Figure().subplots())
    x, drawn = next(line for line in ax.lines if line.get_label() == "used by a rule").get_data()
    np.testing.assert_allclose(drawn, degrees(base, x))
    name = next(text for text in ax.texts if text.get_text().startswith("Low or"))
    assert name.get_position()[0] < 3


def test_a_model_is_saved_and_loaded(model, tmp_path):
    path = tmp_path / "model.json"
    model.save(path)
    loaded = load_model(path)
    assert loaded.knowledge_base_.rules == model.knowledge_base_.rules
    np.testing.assert_array_equal(loaded.predict_risk(X), model.predict_risk(X))
    either = ["x", {"or": [["x", "Low"], ["x", {"very": ["x", "High"]}]]}]
    assert json.loads(path.read_text())["rules"][0]["if"] == [either]
    path.write_text(path.read_text().replace('"very"', '"rather"'))
    with pytest.raises(ValueError, match="rather"):
        load_model(path)


@pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
def test_sql_gives_the_same_risks(model, dialect):
    engines.assert_scores_alike(engines.run_sql(model, X, dialect), model, X)


@engines.needs_libreoffice
def test_a_workbook_gives_the_same_risks(tmp_path):
    model, rows, path = fit(tuning=False), X[:40], tmp_path / "model.xlsx"
    model.to_excel(path, n_rows=len(rows))
    engines.paste(path, rows)
    engines.assert_scores_alike(engines.recalculate([path], tmp_path)[0], model, rows)
