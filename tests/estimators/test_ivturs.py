"""Intervals that are kept until the decision, and IVTURS on top of them."""

import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import load_iris

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    RuleSelectionClassifier,
    TrainingSet,
    load_model,
    read_dataset,
)
from pymoo_fuzzy.driver.miner import Miner
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, with_interval_weights
from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.fuzzy.reasonings.intervals import Intervals
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.problems import IntervalSelectionProblem

X, Y = load_iris(return_X_y=True, as_frame=True)
GAPPY = X.mask(np.random.default_rng(0).random(X.shape) < 0.1).assign(pot=["a", "b", "c"] * 50)
QUICK = {"termination": ("n_gen", 10), "random_state": 0}


def interval_rules(peaks, classes, rules, exponents=None):
    """Each rule is a mapping from a feature's name to a label, a class and a weight's bounds."""
    names = list(peaks)
    partitions = [NumericPartition(n, tuple("ABCDE"[: len(p)]), p) for n, p in peaks.items()]
    weights = {}
    for labels, then, weight in rules:
        conditions = tuple(Condition(names.index(n), (label,)) for n, label in labels.items())
        weights[Rule(conditions, classes.index(then), sum(weight) / 2)] = tuple(weight)
    base = KnowledgeBase(partitions, classes, list(weights), intervals=Intervals({}, weights))
    powers = {names.index(name): exponent for name, exponent in (exponents or {}).items()}
    return replace(IntervalMatching(keep_intervals=True).widen(base), exponents=powers)


@pytest.fixture(scope="module", params=["ivturs", "chi"])
def model(request):
    if request.param == "chi":
        return IntervalClassifier(keep_intervals=True).fit(GAPPY, Y)
    return RuleSelectionClassifier.ivturs(**QUICK).fit(GAPPY, Y)


def test_keels_rules_give_keels_predictions_and_weights(shared_data):
    folder = shared_data / "chi-reference"
    runs = json.loads((folder / "ivturs.json").read_text())
    assert len(runs) == 11
    for name, run in runs.items():
        (train, y), (test, _) = (read_dataset(folder / f"{name}{p}.dat") for p in ("tra", "tst"))
        classes, codes = np.unique(y.astype(str), return_inverse=True)
        rules = [(rule["if"], rule["then"], rule["weight"]) for rule in run["rules"]]
        base = interval_rules(run["peaks"], classes.tolist(), rules, run["exponents"])
        base = replace(base, baseline=np.bincount(codes))
        predicted = classes[base.decide(base.probabilities(test.to_numpy(float)))]
        assert predicted.tolist() == run["test_predictions"], name
        rows = train.to_numpy(float), codes, np.ones(len(codes))
        ours = with_interval_weights(replace(base, exponents={}), *rows)
        for rule, (labels, _, weight) in zip(ours.rules, rules, strict=True):
            if len(labels) == 1:
                assert ours.intervals.weight(rule) == pytest.approx(weight, abs=1e-4), name


def test_scores_are_worked_out_bound_by_bound():
    rules = [({"x": 0, "z": 1}, "a", (0.5, 0.8)), ({"x": 2}, "b", (0.2, 1.0))]
    base = interval_rules({"x": (0, 1, 2), "z": (0, 1, 2)}, ["a", "b"], rules, {"x": 2})
    row = np.array([[0.75, 0.25]])
    lower, upper = (bound.scores(row)[0] for bound in base.bounds)
    assert lower == pytest.approx([0.25**2 * 0.25 * 0.5, 0])
    assert upper == pytest.approx([0.5**2 * 0.5 * 0.8, (1 / 6) ** 2])
    assert base.scores(row)[0] == pytest.approx((lower + upper) / 2)
    assert "(weight [0.5, 0.8])" in str(base)
    assert "raised to a power: x: 2." in str(base)


@pytest.mark.parametrize("narrower", ["a", "b"])
def test_the_narrower_of_two_equal_scores_wins(narrower):
    rules = [({"x": 0}, k, (0.375, 0.625) if k == narrower else (0.25, 0.75)) for k in "ab"]
    base = interval_rules({"x": (0, 1)}, ["a", "b"], rules)
    assert base.classes[base.decide(base.probabilities(np.zeros((1, 1))))[0]] == narrower


def test_long_rules_do_not_underflow():
    peaks = {f"x{i}": (0, 1) for i in range(400)}
    rules = [(dict.fromkeys(peaks, 0), k, (w, w)) for k, w in (("a", 0.25), ("b", 0.75))]
    base = interval_rules(peaks, ["a", "b"], rules)
    base = replace(base, partitions=[replace(p, widths=(0, 0)) for p in base.partitions])
    base = IntervalMatching(keep_intervals=True).tabulate(base)
    assert base.probabilities(np.full((1, 400), 0.9))[0] == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize("table", [X, GAPPY])
def test_the_search_scores_the_classifiers_that_it_hands_out(table):
    data = TrainingSet.from_table(table, Y, labels=Labels(spacing="uniform"))
    problem = IntervalSelectionProblem(Miner.farc_hd().mine(data), data)
    solutions = np.random.default_rng(0).uniform(problem.xl, problem.xu, (5, problem.n_var))
    batch = problem.batch(solutions)
    for place, base in enumerate(map(problem.knowledge_base, solutions)):
        assert batch.n_rules[place] == base.n_rules
        assert batch.n_conditions[place] == base.n_conditions
        expected = base.probabilities(data.values).T
        assert batch.probabilities[place] == pytest.approx(expected, abs=1e-3)


def test_explanations_show_bounds_that_add_up(model):
    why = model.explain(GAPPY)
    assert model.score(GAPPY, Y) > 0.85
    for side in ("lower", "upper"):
        sums = why.rules.pivot_table(f"contribution_{side}", "row", "class", "sum", fill_value=0)
        assert sums.to_numpy() == pytest.approx(why.score_bounds[side].to_numpy()[sums.index])
    lower, upper = why.score_bounds["lower"], why.score_bounds["upper"]
    assert (lower < upper).any(axis=None)
    assert why.scores.to_numpy() == pytest.approx((lower + upper).to_numpy() / 2)
    assert (why.membership_bounds["lower"] < why.membership_bounds["upper"]).any(axis=None)
    assert np.allclose(why.features.sum(axis=1), why.margins - why.average_margins)
    k = why.predictions[0]
    assert f"Scores: [{lower[k][0]:.4g}, {upper[k][0]:.4g}] for" in str(why)


def test_a_saved_model_is_the_same(model, tmp_path):
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    assert np.array_equal(loaded.predict_risk(GAPPY), model.predict_risk(GAPPY))
    assert str(loaded.audit()) == str(model.audit())
    assert loaded.trade_off(GAPPY, Y).equals(model.trade_off(GAPPY, Y))


def test_damaged_bounds_are_refused(model, tmp_path):
    model.save(path := tmp_path / "model.json")
    document = json.loads(path.read_text())
    document["weight_bounds"][0] = [0.9, 0.1]
    path.write_text(json.dumps(document))
    with pytest.raises(ValueError, match="midpoint of its bounds"):
        load_model(path)


@pytest.mark.parametrize("export", ["to_sql", "to_fll"])
def test_an_export_says_why_it_cannot_hold_intervals(model, export):
    with pytest.raises(ValueError, match="keeps intervals"):
        getattr(model, export)()


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (IntervalClassifier(FuzzyRuleClassifier(), keep_intervals=True), "rules that vote"),
        (IntervalClassifier(keep_intervals="yes"), "True or False"),
        (RuleSelectionClassifier.ivturs(shifts=True), "set only one"),
        (RuleSelectionClassifier.ivturs(candidates=ChiClassifier()), "votes add up"),
        (RuleSelectionClassifier(IntervalClassifier(keep_intervals=True)), "keep intervals"),
    ],
)
def test_what_cannot_keep_intervals_says_so(estimator, cause):
    with pytest.raises(ValueError, match=cause):
        estimator.fit(X, Y)
