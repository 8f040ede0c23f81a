"""Long and wide data."""

import multiprocessing
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.generated import MILLION, rare_class
from benchmarks.measure import SEEDS, balanced_accuracy, number, seconds, table
from benchmarks.suites import folds
from examples.peers import as_numbers
from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier
from pymoo_fuzzy.fuzzy.similarity import MEASURES
from pymoo_fuzzy.study.methods import seeded
from pymoo_fuzzy.study.size import model_size

ours = partial(FuzzyRuleClassifier, random_state=0)
boosting = partial(HistGradientBoostingClassifier, class_weight="balanced", random_state=0)


def alone(model, X, y):
    """Seconds and peak GiB of a fit in a new process, imports and data included. Needs Linux."""
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "rows.npz"), X=X, y=y)
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(_fit_saved, (model, path))


def _fit_saved(model, path):
    X, y = np.load(path).values()
    model.fit(X[:2000], y[:2000])
    took = seconds(lambda: model.fit(X, y), repeats=1)
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return took, int(peak) / 2**20


def large_and_wide():
    headings = ["Balanced accuracy", "Rules", "Fit, s", "Predict, s"]
    rows = (
        [
            f"{r.informative} informative",
            r.model,
            f"{r.accuracy:.3f}",
            number(r.rules, ".1f"),
            f"{r.fit:.2f}",
            f"{r.predict:.3f}",
        ]
        for r in million_rows().itertuples()
    )
    table(["A million rows", "Model", *headings], rows)
    sizes = ([f"{n:,}", *alone(ours(), *rare_class(n)[:2])] for n in (MILLION, 10 * MILLION))
    table(["Rows", "Fit, s", "Peak GiB"], ([n, f"{t:.2f}", f"{m:.2f}"] for n, t, m in sizes))
    table(["2,000 × 1,000", "Balanced accuracy", "Informative used", "Others", "Fit, s"], _wide())


@cache
def million_rows():
    """Scores and seconds on four data sets: ours over three seeds, and boosting with one."""
    models = {"boosting": boosting(), "default": ours(), "n_jobs=2": ours(n_jobs=2)}
    rows = []
    for n_informative, data_seed in ((2, 0), (5, 1), (8, 0), (12, 2)):
        X, y, X_test, y_test = rare_class(MILLION, n_informative, data_seed)
        for name, estimator in models.items():
            for seed in (0,) if name == "boosting" else SEEDS:
                model = seeded(estimator, seed)
                fit = seconds(partial(model.fit, X, y), repeats=1)
                accuracy = balanced_accuracy(y_test, model.predict(X_test))
                predict = seconds(partial(model.predict, X), repeats=1)
                rows.append((n_informative, name, accuracy, model_size(model)[0], fit, predict))
    columns = ["informative", "model", "accuracy", "rules", "fit", "predict"]
    return pd.DataFrame(rows, columns=columns).groupby(columns[:2], as_index=False).mean()


def _wide():
    rng = np.random.default_rng(0)
    X, informative = rng.normal(size=(6000, 1000)), set(rng.choice(1000, 5, replace=False))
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
        SMOTE(k_neighbors=min(5, np.bincount(fold.y).min() - 1), random_state=0).fit_resample(
            as_numbers().fit_transform(fold.X), fold.y
        )
        for fold in folds(data / "imbalanced-high")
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
