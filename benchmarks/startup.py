"""Whole commands in new processes, and single rows."""

import os
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression

from benchmarks.measure import seconds, table
from pymoo_fuzzy import FuzzyRuleClassifier

IMPORTS = "import numba, pandas, pymoo.algorithms.moo.nsga2, sklearn"


def python(*arguments, **variables):
    command = [sys.executable, *map(str, arguments)]
    subprocess.run(command, env={**os.environ, **variables}, check=True, capture_output=True)


@cache
def command_times():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    with tempfile.TemporaryDirectory() as folder:
        X.assign(target=y).to_csv(data := Path(folder, "data.csv"), index=False)
        fit = ["-m", "pymoo_fuzzy", "fit", data, "--out", Path(folder, "model.json")]
        fit = partial(python, *fit, NUMBA_CACHE_DIR=folder)
        return {
            "`--help`": seconds(partial(python, "-m", "pymoo_fuzzy", "--help"), 5),
            "Importing numba, pandas, pymoo and scikit-learn": seconds(
                partial(python, "-c", IMPORTS), 5
            ),
            "The first `fit`, which compiles": seconds(fit, 1),
            "A later `fit`": seconds(fit, 5),
        }


def start_up():
    table(["Command", "Seconds"], ([name, f"{took:.2f}"] for name, took in command_times().items()))
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)

    def one_row():
        for kind, rows in {"array": (X / X.std()).to_numpy(), "frame": X / X.std()}.items():
            models = FuzzyRuleClassifier(random_state=0), LogisticRegression(max_iter=1000)
            calls = (partial(model.fit(rows, y).predict, rows[:1]) for model in models)
            yield kind, *(f"{1e6 * seconds(call, 2000):.0f}" for call in calls)

    table(["Predicting one row", "Default, µs", "LogisticRegression, µs"], one_row())
