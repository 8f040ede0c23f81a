"""Studies of a script's own membership, reasoning and t-norm functions."""

import subprocess
import sys

import pandas as pd
import pytest

from pymoo_fuzzy.study import run_study

SCRIPT = """
import numpy as np
from scipy.special import expit
from pymoo_fuzzy import ChiClassifier, Labels

WIDTH = 1.0

def large(x):
    return expit(x / WIDTH)

def vote(strengths):
    return strengths.sum(axis=0)

def both(*degrees):
    return np.minimum(*degrees)

labels = Labels(features={"a": {"small": lambda x: expit(-x), "large": large}})
methods = {
    "membership": ChiClassifier(labels),
    "reasoning": ChiClassifier(reasoning=vote),
    "t-norm": ChiClassifier(t_norm=both),
}
"""


@pytest.fixture
def data(tmp_path, write_dataset):
    write_dataset(tmp_path / "data" / "two.csv")
    return tmp_path / "data"


def study_of(script, data):
    namespace = {"__name__": "__main__"}
    exec(script, namespace)
    study = run_study(data, namespace["methods"], data.parent / "out", n_folds=2, n_jobs=1)
    assert study.results["error"].dropna().tolist() == []
    return study.results


def refitted(before, after):
    """A stored fit keeps its time."""
    return set(after["method"][(after["fit_seconds"] - before["fit_seconds"]).abs() > 1e-12])


@pytest.mark.parametrize(
    ("old", "new", "method"),
    [
        ("WIDTH = 1.0", "WIDTH = 0.2", "membership"),
        ("expit(-x)", "expit(1 - x)", "membership"),
        ("strengths.sum", "strengths.mean", "reasoning"),
        ("np.minimum", "np.multiply", "t-norm"),
    ],
)
def test_an_edit_refits_only_the_method_that_uses_it(data, old, new, method):
    assert refitted(study_of(SCRIPT, data), study_of(SCRIPT.replace(old, new), data)) == {method}


def test_workers_run_them_and_another_process_resumes(data):
    start = "from pymoo_fuzzy.study import run_study\n"
    start += "run_study('data', methods, 'out', n_folds=2, n_jobs=2)"
    subprocess.run([sys.executable, "-c", SCRIPT + start], cwd=data.parent, check=True)
    stored = pd.read_csv(data.parent / "out" / "results.csv")
    assert refitted(stored, study_of("# Lines have moved.\n" + SCRIPT, data)) == set()
