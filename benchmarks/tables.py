"""Whether the default's rules are few, real and steady, on real tables and on hard cases."""

from dataclasses import replace
from importlib.util import find_spec
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from benchmarks.accuracy import balanced_boosting
from benchmarks.generated import halves, many_classes
from benchmarks.measure import SEEDS, against, balanced_accuracy, cross_validate, number, table
from benchmarks.scale import million_rows
from benchmarks.suites import folds, table_folds
from examples.peers import nominal_columns
from pymoo_fuzzy import FuzzyRuleClassifier

# The least balanced accuracy and the most rules.
SUITE_TARGETS = {
    "imbalanced-high": (0.867, 7),
    "imbalanced-low": (0.888, 8),
    "standard": (0.779, 11),
}


def boosting():
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(
        make_column_transformer((one_hot, nominal_columns), remainder="passthrough"),
        HistGradientBoostingClassifier(early_stopping=True, learning_rate=0.05, max_iter=400),
    )


def real_tables(data):
    """The default over three seeds, beside each peer with one."""
    peers = {"Boosting": boosting()}
    if find_spec("interpret"):
        from interpret.glassbox import ExplainableBoostingClassifier

        peers["Explainable boosting"] = ExplainableBoostingClassifier(outer_bags=2, n_jobs=1)

    def rows():
        for part in (_scores(data, peers), _suites(data), _soundness(data)):
            for name, cells, of_peers in part:
                yield name, *cells, *of_peers, *["–"] * (len(peers) - len(of_peers))

    table(["Measure", "Default", "Target", "Result", *peers], rows())
    table(["Hard case", "Balanced accuracy", "Rules", "Classes predicted"], _hard_cases())
    table(["Random labels", "Rules", "New rows with a risk over 0.8"], _random_labels())


def _scores(data, peers):
    splits = table_folds(data)
    ours = cross_validate(FuzzyRuleClassifier(), splits, SEEDS)
    theirs = [cross_validate(peer, splits) for peer in peers.values()]
    for name, measure, spec, target in [
        ("ROC AUC", "roc_auc", ".3f", {"at_least": 0.855}),
        ("average precision", "average_precision", ".3f", None),
        ("rules", "rules", ".1f", {"at_most": 9}),
        ("conditions", "conditions", ".1f", {"at_most": 18}),
        ("calibration slope", "calibration_slope", ".2f", {"at_least": 0.95, "at_most": 1.05}),
        (f"seconds for {len(splits)} fits", "seconds", ".1f", None),
    ]:
        value = ours[measure]
        cells = against(value, spec, **target) if target else (number(value, spec), "–", "–")
        yield f"tables: {name}", cells, [number(peer[measure], spec) for peer in theirs]


def _suites(data):
    for suite, (min_accuracy, max_rules) in SUITE_TARGETS.items():
        ours = cross_validate(FuzzyRuleClassifier(), folds(data / suite), SEEDS)
        peer = cross_validate(balanced_boosting(), folds(data / suite))
        accuracy = against(ours.accuracy, ".3f", at_least=min_accuracy)
        yield f"{suite}: balanced accuracy", accuracy, [f"{peer.accuracy:.3f}"]
        yield f"{suite}: rules", against(ours.rules, ".1f", at_most=max_rules), []
    scores = million_rows().pivot(index="informative", columns="model", values="accuracy")
    gap = (scores["boosting"] - scores["default"]).max()
    yield "A million rows: behind boosting by up to", against(gap, ".3f", at_most=0.03), []


def _soundness(data):
    splits, rng = table_folds(data), np.random.default_rng(0)
    shuffled = [replace(f, y=rng.permutation(f.y), scores_risks=False) for f in splits]
    rules = cross_validate(FuzzyRuleClassifier(), shuffled, SEEDS).rules
    yield "tables: rules from shuffled classes", against(rules, ".1f", at_most=2), []

    flips, lifts, factors = [], [], {}
    for fold in splits:
        models = _fit_each_seed(FuzzyRuleClassifier, fold)
        decisions = [model.predict(fold.X_test) for model in models]
        flips += [np.mean(one != other) for one, other in combinations(decisions, 2)]
        lifts += [lift for model in models for lift in model.audit().rules["lift"]]
        factors.setdefault(fold.dataset, []).extend(_blanking(m, fold.X_test) for m in models)
    blanking = np.median([np.mean(of_table) for of_table in factors.values()])
    for name, value, spec, limit in [
        ("held-out decisions that another seed flips", np.mean(flips), ".1%", 0.03),
        ("rules with a lift below 1", np.mean(np.less(lifts, 1)), ".1%", 0.02),
        ("factor on mean risk of the worst blank column, median table", blanking, ".2f", 1.3),
    ]:
        yield f"tables: {name}", against(value, spec, at_most=limit), []


def _blanking(model, X):
    """The largest factor, up or down, by which blanking one used column moves the mean risk."""
    before = model.predict_risk(X)[:, 1].mean()
    used = X.columns[list(model.knowledge_base_.used_features)]
    after = [model.predict_risk(X.assign(**{name: np.nan}))[:, 1].mean() for name in used]
    return max((max(risk / before, before / risk) for risk in after), default=1.0)


def _hard_cases():
    rng = np.random.default_rng(0)
    category, is_risky = rng.integers(1000, size=40_000), rng.random(1000) < 0.4
    y = (rng.random(40_000) < np.where(is_risky[category], 0.83, 0.17)).astype(int)
    X = pd.DataFrame({"category": pd.Categorical(category), "noise": rng.random(40_000)})
    categories = halves("categories", X, y)
    true_rule = balanced_accuracy(categories.y_test, is_risky[category[20_000:]].astype(int))
    numbers = pd.DataFrame(rng.random((20_000, 4)))
    steps = halves("steps", numbers, (50 * numbers[0]).to_numpy(int))
    default, preset = FuzzyRuleClassifier, FuzzyRuleClassifier.mo_frbcs_irl_id
    for name, kind, fold in [
        (f"1,000 categories, where the true rule scores {true_rule:.3f}", default, categories),
        ("50 classes that one number separates", default, steps),
        ("mo-frbcs-irl-id on 100 classes", preset, many_classes(100)),
    ]:
        models = _fit_each_seed(kind, fold)
        predictions = [model.predict(fold.X_test) for model in models]
        accuracy = np.mean([balanced_accuracy(fold.y_test, p) for p in predictions])
        n_predicted = np.mean([len(np.unique(p)) for p in predictions])
        classes = f"{n_predicted:.1f} of {len(np.unique(fold.y))}"
        yield name, f"{accuracy:.3f}", _mean_rules(models), classes


def _random_labels():
    for n_rows, n_features in ((500, 200), (100, 10), (10_000, 20)):
        models, shares = [], []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            X, y = rng.normal(size=(n_rows, n_features)), rng.integers(2, size=n_rows)
            models.append(FuzzyRuleClassifier(random_state=seed).fit(X, y))
            risks = models[-1].predict_risk(rng.normal(size=(5000, n_features)))
            shares.append(np.mean(risks.max(axis=1) > 0.8))
        yield f"{n_rows:,} × {n_features}", _mean_rules(models), f"{np.mean(shares):.1%}"


def _fit_each_seed(kind, fold):
    return [kind(random_state=seed).fit(fold.X, fold.y) for seed in SEEDS]


def _mean_rules(models):
    return f"{np.mean([model.knowledge_base_.n_rules for model in models]):.1f}"
