"""Studies in real processes: local ones, a Dask cluster on loopback, and ones that are killed."""

import importlib
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import FunctionTransformer

from pymoo_fuzzy.files.datasets import read_dataset
from pymoo_fuzzy.study import run_study, workers

KEYS = ["dataset", "method", "fold", "seed"]
SEEDS = (0, 1)


def pipeline(seed=None, first_step=None):
    trees = ExtraTreesClassifier(3, max_depth=3, random_state=seed)
    return make_pipeline(FunctionTransformer(first_step), SMOTE(random_state=seed), trees)


def splits(folder, seed):
    for fold in (1, 2):
        files = (folder / "keel" / f"keel-2-{fold}{part}.dat" for part in ("tra", "tst"))
        yield "keel", fold, *map(read_dataset, files)
    for name in ("two", "three"):
        X, y = read_dataset(folder / f"{name}.csv")
        folds = StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y)
        for fold, parts in enumerate(folds, start=1):
            yield name, fold, *((X.iloc[rows], y.iloc[rows]) for rows in parts)


def by_hand(folder):
    rows = {}
    for seed in SEEDS:
        for name, fold, (X_train, y_train), (X, y) in splits(folder, seed):
            model = pipeline(seed).fit(X_train, y_train)
            predicted, chances = model.predict(X), model.predict_proba(X)
            if name == "three":
                f1 = metrics.f1_score(y, predicted, average="macro")
                auc = metrics.roc_auc_score(y, chances, multi_class="ovr")
                precision = metrics.average_precision_score(y, chances)
            else:
                f1 = metrics.f1_score(y, predicted, pos_label="rare")
                auc = metrics.roc_auc_score(y == "rare", chances[:, 0])
                precision = metrics.average_precision_score(y == "rare", chances[:, 0])
            rows[name, "trees", fold, seed] = {
                "balanced_accuracy": metrics.balanced_accuracy_score(y, predicted),
                "train_balanced_accuracy": metrics.balanced_accuracy_score(
                    y_train, model.predict(X_train)
                ),
                "g_mean": geometric_mean_score(np.asarray(y), predicted),
                "f1": f1,
                "accuracy": metrics.accuracy_score(y, predicted),
                "roc_auc": auc,
                "average_precision": precision,
                "rules": sum(tree.get_n_leaves() for tree in model[-1].estimators_),
            }
    return pd.DataFrame.from_dict(rows, orient="index").sort_index()


def assert_equals_loop(results, folder):
    expected = by_hand(folder)
    found = results.set_index(KEYS).sort_index()
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found[expected.columns], expected, atol=1e-12)


def stored_keys(out):
    journal = out / "pymoo-fuzzy-fits.jsonl"
    return [json.loads(line)[0] for line in journal.read_text().splitlines() if line]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_local_runs_equal_a_loop_by_hand(folder, tmp_path, n_jobs):
    study = run_study(folder, {"trees": pipeline()}, tmp_path / "out", seeds=SEEDS, n_jobs=n_jobs)
    assert_equals_loop(study.results, folder)


def test_a_dask_run_equals_a_loop_by_hand(folder, tmp_path, cluster):
    def on_a_worker(X):
        from distributed import get_worker

        get_worker()
        return X

    methods = {"trees": pipeline(first_step=on_a_worker)}
    address = cluster.scheduler_address
    study = run_study(folder, methods, tmp_path / "out", seeds=SEEDS, scheduler=address)
    assert_equals_loop(study.results, folder)


def test_a_study_outlives_a_dask_worker(folder, tmp_path, cluster):
    out, victim = tmp_path / "out", tmp_path / "victim"

    def die_once_midway(X):
        journal = out / "pymoo-fuzzy-fits.jsonl"
        if journal.read_text().count("\n") >= 5:
            try:
                victim.touch(exist_ok=False)
            except FileExistsError:
                return X
            os.kill(os.getpid(), 9)
        return X

    methods = {"trees": pipeline(first_step=die_once_midway)}
    study = run_study(folder, methods, out, seeds=SEEDS, scheduler=cluster.scheduler_address)
    assert victim.exists()
    assert_equals_loop(study.results, folder)
    assert len(stored_keys(out)) == len(set(stored_keys(out))) == 24


def test_a_fit_that_crashes_every_worker_stops_the_study(folder, tmp_path, start_cluster):
    distributed = pytest.importorskip("distributed")
    methods = {"trees": pipeline(first_step=lambda X: os._exit(1))}
    with start_cluster(n_workers=1) as local:
        local.scheduler.allowed_failures = 0
        with pytest.raises(distributed.KilledWorker):
            run_study(folder, methods, tmp_path / "out", scheduler=local.scheduler_address)


def test_a_module_that_workers_lack_is_named_and_they_live_on(folder, tmp_path, cluster):
    class Unloadable:
        def __reduce__(self):
            return load, (os.getpid(),)

    def load(home):
        if os.getpid() != home:
            raise ImportError("not installed here")
        return Unloadable()

    methods = {"trees": pipeline().set_params(functiontransformer__kw_args={"x": Unloadable()})}
    before = set(cluster.scheduler.workers)
    thread = ThreadPoolExecutor(1)
    address = cluster.scheduler_address
    running = thread.submit(run_study, folder, methods, tmp_path / "out", scheduler=address)
    assert "not installed here" in str(running.exception(timeout=60))
    assert before <= set(cluster.scheduler.workers)


def test_a_worker_with_other_versions_is_refused():
    versions = workers.library_versions() | {"numpy": "0.1"}
    with pytest.raises(ValueError, match=r"worker w1 has numpy 0\.1"):
        workers._check_versions({"w1": versions})


def test_missing_dask_names_the_install_command(folder, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[dask\]"'):
        run_study(folder, {"trees": pipeline()}, tmp_path / "out", scheduler="inproc://unused")


SCRIPT = """
import time
from pathlib import Path
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from sklearn.ensemble import ExtraTreesClassifier
from pymoo_fuzzy.study import run_study

class Trees(ExtraTreesClassifier):
    def fit(self, X, y):
        with open("started", "a") as log:
            log.write("x")
        if Path("started").read_text() == "x" * 10:
            time.sleep(60)
        return super().fit(X, y)

method = make_pipeline(SMOTE(), Trees(3, max_depth=3))
run_study("data", {"trees": method}, "out", seeds=(0, 1), n_jobs=1)
"""


def test_a_killed_study_resumes_where_it_stopped(folder, tmp_path):
    command, started = [sys.executable, "-c", SCRIPT], tmp_path / "started"
    with subprocess.Popen(command, cwd=tmp_path) as process:
        try:
            wait_until(lambda: started.exists() and len(started.read_text()) == 10)
        finally:
            process.kill()
    out = tmp_path / "out"
    assert len(stored_keys(out)) == 9
    assert not (out / "results.csv").exists()

    subprocess.run(command, cwd=tmp_path, check=True)
    assert len(started.read_text()) == 24 + 1
    assert len(stored_keys(out)) == len(set(stored_keys(out))) == 24
    assert_equals_loop(pd.read_csv(out / "results.csv"), folder)


STUCK_SCRIPT = """
import os, time
from sklearn.dummy import DummyClassifier
from pymoo_fuzzy.study import run_study

class Stuck(DummyClassifier):
    def fit(self, X, y):
        os.write(1, b"%d\\n" % os.getpid())  # in one piece, as two workers share the pipe
        time.sleep(120)

run_study("data", {"stuck": Stuck()}, "out", n_jobs=2)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_workers_end_with_a_terminated_study(folder, tmp_path):
    command = [sys.executable, "-c", STUCK_SCRIPT]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as process:
        worker_ids = {int(process.stdout.readline()) for _ in range(2)}
        assert len(worker_ids - {process.pid}) == 2
        process.terminate()
        # The pipe closes only once every worker that holds it has ended.
        assert process.communicate(timeout=60)[0] == b""


def test_workers_do_not_keep_running_a_module_that_was_edited(folder, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for value in (1, 22):
        (tmp_path / "edited_scorer.py").write_text(f"def score(model, X, y): return {value}")
        measures = {"own": importlib.reload(importlib.import_module("edited_scorer")).score}
        study = run_study(folder, {"a": pipeline()}, tmp_path / "out", measures=measures, n_jobs=2)
        assert set(study.results["own"]) == {value}
