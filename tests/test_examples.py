"""Every example runs, and uses public names only."""

import ast
import runpy
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from tests import tables

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTS = {
    "compare_algorithms": "MOEAD        hypervolume",
    "credit_analyst": "BY SEX",
    "custom_mutation": "move a condition   accuracy 0.9",
    "expert_rules": "petal length is long",
    "fairness": "train_equal_opportunity_gap",
    "interval_reasoning": "wu_mendel, Gaussian inputs     accuracy 0.9",
    "loop_by_hand": "R5: IF",
    "missed_against_false_alarms": "miss at most 1% in training",
    "peers": "balanced-forest",
    "prune_chi": "no loss",
    "quickstart": "balanced accuracy 0.9",
    "third_objective": "cost",
}
EXPERIMENTS = {"hinojosa_experiment": "irl sbc untuned", "jurio_experiment": "wu_mendel gaussian"}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


def test_every_example_is_run():
    assert {path.stem for path in EXAMPLES.glob("*.py")} == {*PRINTS, *EXPERIMENTS, "compare_moeas"}


@pytest.mark.parametrize("name", PRINTS)
def test_an_example_prints_its_result(name, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert PRINTS[name] in capsys.readouterr().out


def write_folds(folds):
    Path("data").mkdir()
    for part, seed in (("tra", 0), ("tst", 1)):
        X, y = tables.blobs(10, 30, gap=3, seed=seed)
        header = "".join(f"@attribute x{i} real\n" for i in range(3)) + "@attribute y {0, 1}\n"
        rows = pd.DataFrame(X).assign(y=y).to_csv(header=False, index=False)
        for fold in folds:
            Path(f"data/blobs-2-{fold}{part}.dat").write_text(f"@relation b\n{header}@data\n{rows}")


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_an_experiment_runs_on_a_small_folder(name):
    write_folds([1, 2])
    command = [sys.executable, EXAMPLES / f"{name}.py", "data", "out"]
    assert EXPERIMENTS[name] in subprocess.check_output(command, encoding="utf-8")
    failed = pd.read_csv("out/results.csv").dropna(subset="error")["method"]
    assert all(method.startswith("bustince singleton") for method in failed)


def test_thirty_lines_compare_a_variant_and_draw_both_plots(capsys):
    example = EXAMPLES / "compare_moeas.py"
    runpy.run_path(str(example), run_name="__main__")
    assert "+/−/≈" in capsys.readouterr().out
    assert pd.read_csv("comparison/results.csv")["error"].isna().all()
    assert {path.stem for path in Path("comparison").glob("*.png")} == {"anytime", "attainment"}
    assert len(example.read_text(encoding="utf-8").splitlines()) <= 30


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_an_example_uses_no_private_name(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names += node.module.split(".")
        elif isinstance(node, ast.alias):
            names += node.name.split(".")
        elif isinstance(node, ast.Attribute):
            names.append(node.attr)
    assert not [name for name in names if name.startswith("_")]
