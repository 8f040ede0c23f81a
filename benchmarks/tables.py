"""Whether the rules are accurate, few, real and steady, on real tables and on hard cases."""

from dataclasses import replace
from importlib.util import find_spec
from itertools import chain, combinations

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from benchmarks.accuracy import balanced_boosting
from benchmarks.generated import halves, many_classes
from benchmarks.measure import SEEDS, SIZES, balanced_accuracy, cross_validate, number, table
from benchmarks.suites import SUITES, TABLE_SUITES, folds, table_folds
from examples.peers import as_numbers, nominal_columns
from pymoo_fuzzy import FuzzyRuleClassifier, PittsburghClassifier, RuleSelectionClassifier

# Each heading's measure and format.
SCORES = {
    "ROC AUC": ("roc_auc", ".3f"),
    "Average precision": ("average_precision", ".3f"),
    "Log loss": ("log_loss", ".3f"),
    "Calibration slope": ("calibration_slope", ".2f"),
    "Rules": ("rules", ".1f"),
    "Conditions": ("conditions", ".1f"),
    "Seconds": ("seconds", ".1f"),
}


def boosting():
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(
        make_column_transformer((one_hot, nominal_columns), remainder="passthrough"),
        HistGradientBoostingClassifier(early_stopping=True, learning_rate=0.05, max_iter=400),
    )


def logistic():
    return make_pipeline(as_numbers(), StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))


def real_tables(data):
    """Our learners over three seeds, beside each peer with one."""
    ours = {
        "Default": FuzzyRuleClassifier(),
        "Pittsburgh": PittsburghClassifier(),
        "Rule selection": RuleSelectionClassifier(),
    }
    peers = {"Boosting": boosting(), "Logistic regression": logistic()}
    if find_spec("interpret"):
        from interpret.glassbox import ExplainableBoostingClassifier

        peers["Explainable boosting"] = ExplainableBoostingClassifier(outer_bags=2, n_jobs=1)

    by_size = {f"{size} conditions": (f"log_loss_{size}", ".3f") for size in SIZES}
    suites = {suite: table_folds(data / suite) for suite in TABLE_SUITES}
    for suite, splits in suites.items():
        rows = chain(_scores(ours, splits, SEEDS, SCORES), _scores(peers, splits, (0,), SCORES))
        table([suite, *SCORES], rows)
        table([f"{suite}: log loss within", *by_size], _scores(ours, splits, SEEDS, by_size))
    table(["Suite", "Balanced accuracy", "Rules", "Conditions", "Boosting"], _keel_suites(data))
    table(["Measure", "Default"], _soundness(suites))
    table(["Hard case", "Balanced accuracy", "Rules", "Classes predicted"], _hard_cases())
    table(
        ["Random labels", "Tables with a rule", "Rules", "New rows with a risk over 0.8"],
        _random_labels(),
    )


def _scores(methods, splits, seeds, columns):
    for name, estimator in methods.items():
        result = cross_validate(estimator, splits, seeds)
        yield name, *(number(result[measure], spec) for measure, spec in columns.values())


def _keel_suites(data):
    for suite in SUITES:
        ours = cross_validate(FuzzyRuleClassifier(), folds(data / suite), SEEDS)
        peer = cross_validate(balanced_boosting(), folds(data / suite))
        sizes = f"{ours.rules:.1f}", f"{ours.conditions:.1f}"
        yield suite, f"{ours.accuracy:.3f}", *sizes, f"{peer.accuracy:.3f}"


def _soundness(suites):
    rng = np.random.default_rng(0)
    for suite, splits in suites.items():
        shuffled = [replace(f, y=rng.permutation(f.y), scores_risks=False) for f in splits]
        rules = cross_validate(FuzzyRuleClassifier(), shuffled, SEEDS).rules
        yield f"{suite}: rules from shuffled classes", f"{rules:.1f}"

    flips, lifts, factors = [], [], {}
    for fold in suites["tables"]:
        models = _fit_each_seed(FuzzyRuleClassifier, fold)
        decisions = [model.predict(fold.X_test) for model in models]
        flips += [np.mean(one != other) for one, other in combinations(decisions, 2)]
        lifts += [lift for model in models for lift in model.audit().rules["lift"]]
        factors.setdefault(fold.dataset, []).extend(_blanking(m, fold.X_test) for m in models)
    blanking = np.median([np.mean(of_table) for of_table in factors.values()])
    yield "tables: held-out decisions that another seed flips", f"{np.mean(flips):.1%}"
    yield "tables: rules with a lift below 1", f"{np.mean(np.less(lifts, 1)):.1%}"
    yield "tables: factor on mean risk of the worst blank column, median table", f"{blanking:.2f}"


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
        for seed in range(30):
            rng = np.random.default_rng(seed)
            X, y = rng.normal(size=(n_rows, n_features)), rng.integers(2, size=n_rows)
            models.append(FuzzyRuleClassifier(random_state=seed).fit(X, y))
            risks = models[-1].predict_risk(rng.normal(size=(5000, n_features)))
            shares.append(np.mean(risks.max(axis=1) > 0.8))
        any_rule = np.mean([model.knowledge_base_.n_rules > 0 for model in models])
        yield (
            f"{n_rows:,} × {n_features}",
            f"{any_rule:.0%}",
            _mean_rules(models),
            f"{np.mean(shares):.1%}",
        )


def _fit_each_seed(kind, fold):
    return [kind(random_state=seed).fit(fold.X, fold.y) for seed in SEEDS]


def _mean_rules(models):
    return f"{np.mean([model.knowledge_base_.n_rules for model in models]):.1f}"
