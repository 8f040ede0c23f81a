import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pymoo_fuzzy
from pymoo_fuzzy import FuzzyRuleClassifier, load_model
from pymoo_fuzzy.cli.parser import DIALECTS, METHODS
from pymoo_fuzzy.estimators.presets import PRESETS
from pymoo_fuzzy.export import dialects


def test_the_parser_knows_every_preset():
    assert tuple(PRESETS) == METHODS
    assert tuple(dialects.DIALECTS) == DIALECTS


@pytest.mark.parametrize("method", METHODS)
def test_fit_show_predict_and_explain_agree_with_python(method, table, loans, run):
    printed = run(f"fit loans.csv --method {method} --seed 3 --out m.json")
    assert printed == run("show m.json")
    model = PRESETS[method]().set_params(random_state=3).fit(*loans)
    assert printed == f"{model.audit()}\n"
    predicted = pd.read_csv(io.StringIO(run("predict m.json loans.csv")))
    np.testing.assert_array_equal(predicted["prediction"], model.predict(loans[0]))
    np.testing.assert_allclose(predicted["risk_bad"], model.predict_risk(loans[0])[:, 0], atol=1e-6)
    assert run("explain m.json loans.csv --rows 5").startswith(
        f"Row 5: loan is {predicted.iloc[4, 0]}"
    )
    assert run("explain m.json loans.csv").count("Row ") == len(table)


def untidy(table, name):
    lines = table.to_csv(index=False).replace(",", " , ").splitlines()
    Path(name).write_text("\r\n".join(["Loans of 2026", "", *lines[:9], "", ",,,,,,", *lines[9:]]))


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("t.csv", lambda t, name: t.to_csv(name, index=False, sep=";", decimal=",")),
        ("t.CSV", lambda t, name: t.to_csv(name, index=False, encoding="utf-8-sig")),
        ("t.csv", untidy),
        ("t.tsv", lambda t, name: t.to_csv(name, index=False, sep="\t")),
        ("t.xlsx", lambda t, name: t.to_excel(name, index=False, startrow=2)),
        ("t.parquet", lambda t, name: t.to_parquet(name)),
    ],
)
def test_every_form_of_a_table_gives_the_same_predictions(name, save, table, run):
    save(table, name)
    assert run(f"fit {name} --out other.json") == run("fit loans.csv --out m.json")
    expected = run("predict m.json loans.csv")
    assert run(f"predict other.json {name}") == run(f"predict m.json {name}") == expected


def test_predict_reads_categories_as_fit_did_and_keeps_classes_as_text(table, run):
    Path("codes.csv").write_text("code,kind\n" + "007,=1+1\n7,+\nNA,-1\nx,+\n" * 9)
    Path("new.csv").write_text("code\n7\n007\n")
    run("fit codes.csv --out m.json")
    assert pd.read_csv(io.StringIO(run("predict m.json new.csv")))["prediction"].tolist() == [
        "+",
        "'=1+1",
    ]
    assert run("predict m.json codes.csv").splitlines()[3].startswith("-1,")


def test_fit_gives_scores_and_a_report_on_request(table, run):
    table.assign(debt=["oops", *table["debt"][1:]]).to_csv("loans.csv", index=False)
    assert "'oops'" in run("fit loans.csv --out m.json", code=1)
    out = run(
        "fit loans.csv --target loan --drop debt --max-rules 2 --cv 3 --report r.html --out m.json"
    )
    assert "balanced accuracy  0.7" in out
    assert "debt" not in load_model("m.json").feature_names_in_
    assert "data:image" in Path("r.html").read_text()
    assert r"\begin{tabular}" in run("show m.json --format latex")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit absent.csv --out m.json", "absent.csv: No such file"),
        ("fit loans.csv --target nope --out m.json", "no column 'nope'"),
        ("fit loans.csv --target branch --out m.json", "one class"),
        ("fit loans.csv --out loans.csv", "different files"),
        ("fit loans.csv --out nowhere/m.json", "folder that exists"),
        ("fit loans.csv --cv 500 --out m.json", "--cv 500"),
        ("fit loans.csv --method chi --max-rules 3 --out m.json", "--max-rules"),
        ("fit loans.csv --method chi --monotone debt=up --out m.json", "--monotone does not"),
        ("fit loans.csv --exclude dept --out m.json", "nearest are ['debt'"),
        ("fit loans.csv --cost ugly=2 --out m.json", "--cost names 'ugly'"),
        ("fit loans.csv --cv-group owner --out m.json", "5 different values of 'owner'"),
        ("fit loans.csv --cv-group job --out m.json", "'job' is empty in row 1,"),
        ("fit loans.csv --cv-time job --out m.json", "in row 2, but times"),
        ("predict m.json loans.csv --keep nope", "no column 'nope'"),
        ("explain m.json loans.csv --fixed nope", "--fixed"),
        ("validate m.json loans.csv --target nope", "--target"),
        ("validate m.json loans.csv --target income", "in row 1, but the classes"),
        ("validate m.json loans.csv --group nope", "--group"),
        ("validate m.json loans.csv --report loans.csv", "different files"),
        ("export m.json --out m.csv", ".sql or .xlsx"),
        ("export m.json --out m.fll --keep age", "--keep applies only"),
        ("export m.json --out m.fll --rows 3", "only to a .xlsx"),
        ("export m.json --out m.xlsx --dialect duckdb", "only to a .sql"),
        ("study . --rank-by magic --out results", "magic"),
        ("show loans.csv", "not a model file"),
        ("explain m.json loans.csv --rows 0", "--rows"),
        ("study . --methods magic --out results", "magic"),
    ],
)
def test_an_error_is_one_line_and_leaves_the_files_alone(line, cause, table, run):
    run("fit loans.csv --out m.json")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in run(line, code=1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_an_interrupt_leaves_the_model_whole(table, run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    Path("m.json").write_text("old")
    monkeypatch.setattr(FuzzyRuleClassifier, "fit", interrupt)
    assert "interrupted" in run("fit loans.csv --out m.json", code=130)
    assert Path("m.json").read_text() == "old"


def test_an_interrupt_inside_a_callback_from_c_ends_the_program_quietly():
    script = """
import ctypes, signal, sys
from pymoo_fuzzy import cli
cli.main = ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.exit(cli.run())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "pymoo-fuzzy: error: interrupted\n")


def test_study_writes_its_results(table, run):
    options = "--measures matthews_corrcoef --rank-by matthews_corrcoef --folds 2 --jobs 1"
    assert "chi" in run(f"study . --methods default,chi {options} --out results")
    assert len(pd.read_csv("results/results.csv").dropna(subset="matthews_corrcoef")) == 4


def test_help_imports_no_heavy_dependency():
    command = [sys.executable, "-X", "importtime", "-m", "pymoo_fuzzy", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--target" in done.stdout
    assert "numpy" not in done.stderr


def test_it_fits_where_no_cache_folder_can_be_written(table, tmp_path):
    copy = shutil.copytree(
        Path(pymoo_fuzzy.__file__).parent,
        "pymoo_fuzzy",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    # A file in each folder's place stops even root, whom permissions would not.
    for folder in [path.parent for path in Path(copy).rglob("__init__.py")]:
        (folder / "__pycache__").touch()
    nowhere = str(tmp_path / "loans.csv" / "home")
    environment = {
        **os.environ,
        **dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere),
    }
    command = [sys.executable, "-m", "pymoo_fuzzy", "fit", "loans.csv", "--out", "m.json"]
    subprocess.run(command, env=environment, capture_output=True, check=True)
    assert load_model("m.json").knowledge_base_.n_rules > 0
    assert not list(tmp_path.rglob("*.nbi"))


def test_only_a_model_is_overwritten(table, run):
    Path("notes.md").write_text("mine")
    assert "not overwritten" in run("fit loans.csv --out notes.md", code=1)
    assert run("fit loans.csv --out my.model") == run("fit loans.csv --out my.model")


@pytest.mark.parametrize(("label", "cause"), [("?", "missing value"), ("good.", "one spelling")])
def test_a_slip_in_the_class_column_is_no_class(label, cause, table, run):
    table.assign(loan=[label, *table["loan"][1:]]).to_csv("loans.csv", index=False)
    assert cause in run("fit loans.csv --out m.json", code=1)
