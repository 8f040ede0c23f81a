"""Long and wide data."""

import multiprocessing
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import balanced_accuracy, folds, seconds, table
from examples.peers import as_numbers
from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier
from pymoo_fuzzy.fuzzy.similarity import MEASURES

MILLION = 1_000_000
ours = partial(FuzzyRuleClassifier, random_state=0)
boosting = partial(HistGradientBoostingClassifier, class_weight="balanced", random_state=0)


def rare_class(n_rows, n_informative=8, seed=0):
    """Rows of 20 features with a 3% minority, and 200,000 more to test on."""
    options = {"n_informative": n_informative, "weights": [0.97], "random_state": seed}
    X, y = make_classification(n_rows + 200_000, 20, **options)
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def alone(model, X, y):
    """Seconds and peak GiB of a fit in a new process, imports and data included. Needs Linux."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "rows.npz"), X=X, y=y)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(_fit_saved, (model, path))


def _fit_saved(model, path):
    X, y = np.load(path).values()
    model.fit(X[:2000], y[:2000])
    took = seconds(lambda: model.fit(X, y))
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return took, int(peak) / 2**20


def large_and_wide():
    headings = ["Balanced accuracy", "Rules", "Fit, s", "Predict, s"]
    table(["A million rows", "Model", *headings], _million_rows())
    sizes = ([f"{n:,}", *alone(ours(), *rare_class(n)[:2])] for n in (MILLION, 10 * MILLION))
    table(["Rows", "Fit, s", "Peak GiB"], ([n, f"{t:.2f}", f"{m:.2f}"] for n, t, m in sizes))
    table(["2,000 × 2,000", "Balanced accuracy", "Informative used", "Others", "Fit, s"], _wide())


def _million_rows():
    for n_informative, seed in ((2, 0), (5, 1), (8, 0), (12, 2)):
        X, y, X_test, y_test = rare_class(MILLION, n_informative, seed)
        models = {
            "boosting": boosting(),
            "default": ours(),
            "n_jobs=2": ours(n_jobs=2),
            "no tuning": ours(tuning=False),
        }
        for name, model in models.items():
            repeats = 1 if name == "boosting" else 5
            fit = seconds(partial(model.fit, X, y), repeats)
            predict = seconds(partial(model.predict, X), repeats)
            score = balanced_accuracy(y_test, model.predict(X_test))
            size = "–" if name == "boosting" else model.knowledge_base_.n_rules
            yield (
                f"{n_informative} informative",
                name,
                f"{score:.3f}",
                size,
                f"{fit:.2f}",
                f"{predict:.3f}",
            )


def _wide():
    rng = np.random.default_rng(0)
    X, informative = rng.normal(size=(6000, 2000)), set(rng.choice(2000, 5, replace=False))
    y = X[:, sorted(informative)].sum(axis=1) + rng.normal(0, 0.5, 6000) > 2.5
    for name, model in {"boosting": boosting(), "default": ours()}.items():
        fit = seconds(partial(model.fit, X[:2000], y[:2000]), 1)
        found = ["–", "–"]
        if name == "default":
            used = set(model.knowledge_base_.used_features)
            found = [f"{len(used & informative)} of 5", len(used - informative)]
        yield (
            name,
            f"{balanced_accuracy(y[2000:], model.predict(X[2000:])):.3f}",
            *found,
            f"{fit:.2f}",
        )


def chi_and_interval(data):
    balanced = [
        SMOTE(k_neighbors=min(5, np.bincount(y).min() - 1), random_state=0).fit_resample(
            as_numbers().fit_transform(X), y
        )
        for X, y, _, _ in folds(data / "imbalanced-high")
    ]
    bell = make_classification(100_000, 10, n_informative=5, random_state=0)
    flat = np.random.default_rng(0).random((100_000, 10))
    sets = {
        "110 SMOTE-balanced folds": balanced,
        "100,000 × 10, bell-shaped": [bell],
        "100,000 × 10, uniform": [(flat, flat[:, :5].sum(axis=1) > 2.5)],
    }

    def fits():
        for name, parts in sets.items():
            chi, tree = (
                seconds(lambda m=model, p=parts: [m.fit(X, y) for X, y in p])
                for model in (ChiClassifier(), DecisionTreeClassifier(random_state=0))
            )
            peak = f"{alone(ChiClassifier(), *parts[0])[1]:.2f}" if len(parts) == 1 else "–"
            yield name, f"{chi:.2f}", f"{tree:.2f}", f"{chi / tree:.2f}", peak

    table(["Data", "Chi, s", "Unpruned tree, s", "Ratio", "Chi's peak GiB"], fits())

    X, y, _, _ = rare_class(100_000)
    models = {"plain": ours(), **{m: IntervalClassifier(ours(), m, "gaussian") for m in MEASURES}}
    times = {name: seconds(partial(m.fit(X, y).predict, X), 15) for name, m in models.items()}
    rows = ([name, f"{1000 * t:.1f}", f"{t / times['plain']:.2f}"] for name, t in times.items())
    table(["Predicting 100,000 rows", "ms", "Ratio"], rows)
