"""Timing, folds and printing."""

from functools import cache
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score
from sklearn.pipeline import Pipeline

from pymoo_fuzzy.study.folds import read_folds
from pymoo_fuzzy.study.methods import seeded
from pymoo_fuzzy.study.size import model_size
from pymoo_fuzzy.study.sources import find_sources


def seconds(action, repeats=3):
    """The median time of a call."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        action()
        times.append(perf_counter() - start)
    return float(np.median(times))


def table(headings, rows):
    """Print each row as soon as it is measured."""
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


@cache
def folds(suite):
    """KEEL's five folds of each data set, or else five seeded stratified ones."""
    found = (fold for source in find_sources(suite) for fold in read_folds(source, [0], 5, None))
    return [_with_class_codes(*fold.train.take(), *fold.test.take()) for fold in found]


def _with_class_codes(X, y, X_test, y_test):
    # scikit-learn's forests cannot balance classes whose names are digits, such as "1".
    codes = np.unique(np.concatenate([y, y_test]), return_inverse=True)[1]
    return X, codes[: len(y)], X_test, codes[len(y) :]


def balanced_accuracy(truth, predicted):
    """The mean recall over the classes that the test rows hold."""
    return recall_score(truth, predicted, labels=np.unique(truth), average="macro")


def cross_validate(estimator, splits, seeds=(0,)):
    """Mean balanced accuracy, rules and conditions, and the seconds that one seed's fits take."""
    seeded(estimator, 0).fit(*splits[0][:2])  # compiling and importing are timed elsewhere
    rows = []
    for seed in seeds:
        for X, y, X_test, y_test in splits:
            model = last = seeded(estimator, seed)
            if isinstance(model, Pipeline):  # a peer's encoding and scaling are not in its time
                X, last = model[:-1].fit_transform(X, y), model[-1]
            start = perf_counter()
            last.fit(X, y)
            took = getattr(last, "fit_seconds_", perf_counter() - start)
            score = balanced_accuracy(y_test, model.predict(X_test))
            rows.append((score, *model_size(model), took * len(splits)))
    return pd.DataFrame(rows, columns=["accuracy", "rules", "conditions", "seconds"]).mean()
