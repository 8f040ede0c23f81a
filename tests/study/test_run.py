import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from pymoo_fuzzy.study import plot_critical_difference, run, run_study

TREE = {"tree": DecisionTreeClassifier(max_depth=2)}


def study(folder, methods=TREE, out=None, **settings):
    return run_study(folder, methods, out or folder.parent / "out", **{"n_jobs": 1} | settings)


@pytest.fixture
def count_fits(monkeypatch):
    """Run a study without writing its outputs, and count the fits that really ran."""
    calls, run_fit = [], run.run_fit
    monkeypatch.setattr(run, "run_fit", lambda *task: calls.append(task) or run_fit(*task))
    monkeypatch.setattr(run, "write_outputs", lambda *_: "")

    def count(*arguments, **settings):
        calls.clear()
        study(*arguments, **settings)
        return len(calls)

    return count


def test_outputs_hold_the_results_and_the_record(folder, capsys):
    result = study(folder, TREE | {"=1+1": GaussianNB()}, seeds=np.arange(2), progress=True)
    out = folder.parent / "out"
    written = pd.read_csv(out / "results.csv")
    assert len(written) == (5 + 5 + 2) * 2 * 2
    assert list(written["method"].unique()) == ["tree", "'=1+1"]
    np.testing.assert_allclose(written["balanced_accuracy"], result.results["balanced_accuracy"])
    assert (out / "summary.md").read_text(encoding="utf-8") == result.summary
    assert r"\begin{tabular}" in (out / "summary.tex").read_text(encoding="utf-8")
    for plot in ("critical-difference.png", "accuracy-size.png"):
        assert (out / plot).read_bytes().startswith(b"\x89PNG")
    record = json.loads((out / "study.json").read_text())
    assert record["seeds"] == [0, 1]
    assert record["software"]["numpy"] == np.__version__
    assert record["methods"]["tree"]["state"]["max_depth"] == 2
    assert "48/48" in capsys.readouterr().err


def test_only_what_changed_is_fitted_again(folder, count_fits, write_dataset, monkeypatch):
    assert count_fits(folder) == 12
    assert count_fits(folder) == 0
    assert count_fits(folder, {"renamed": TREE["tree"]}) == 0
    assert count_fits(folder, {"tree": DecisionTreeClassifier(max_depth=3)}) == 12
    assert count_fits(folder, seeds=(0, 1)) == 12
    assert count_fits(folder, n_folds=3) == 6
    assert count_fits(folder, rank_by="rules") == 0
    assert count_fits(folder, measures=["matthews_corrcoef"]) == 12
    write_dataset(folder / "two.csv", seed=9)
    write_dataset(folder / "keel" / "keel-2-1tst.dat", seed=9)
    assert count_fits(folder) == 5 + 1
    upgraded = run.software() | {"numpy": "99"}
    monkeypatch.setattr(run, "software", lambda: upgraded)
    assert count_fits(folder) == 12


def test_own_measures_are_scored_on_the_test_rows_and_ranked(folder):
    methods = {"deep": DecisionTreeClassifier(), "stump": DecisionTreeClassifier(max_depth=1)}
    measures = {"hits": "accuracy", "depth": lambda model, X, y: model.get_depth()}
    result = study(folder, methods, measures=measures, smaller_is_better="depth", rank_by="depth")
    np.testing.assert_allclose(result.results["hits"], result.results["accuracy"])
    assert "| stump  |      1.00 |" in result.summary.partition("Friedman ranks of depth")[2]
    diagram = plot_critical_difference(result.results, measure="depth")
    assert diagram.texts[1].get_text() == "stump (1.00)"


def test_a_measure_that_fails_is_named(folder):
    errors = study(folder, measures={"own": lambda model, X, y: 1 / 0}).results["error"]
    assert set(errors) == {"ZeroDivisionError: division by zero (in the measure 'own')"}


def test_a_folder_of_an_earlier_version_loses_nothing(folder):
    out = folder.parent / "out"
    out.mkdir()
    earlier = {
        "pymoo-fuzzy-fits.jsonl": '\n["0a", {"balanced_accuracy": 0.5}]',
        "study.json": '{"software": {"pymoo-fuzzy": "0.1.0"}}',
        "results.csv": "dataset,method,fold,seed,balanced_accuracy\ntwo,tree,1,0,0.5\n",
        "fronts.csv": "the user's own",
    }
    for name, text in earlier.items():
        (out / name).write_text(text)
    with pytest.raises(ValueError, match=r"fronts\.csv is not from a study"):
        study(folder)
    (out / "fronts.csv").unlink()

    assert study(folder).n_failed == study(folder).n_failed == 0
    (copy,) = out.glob("earlier-*")
    for name in ("study.json", "results.csv"):
        assert (copy / name).read_text() == earlier[name]
    journal = "pymoo-fuzzy-fits.jsonl"
    assert (out / journal).read_text().startswith(earlier[journal])


def test_a_line_cut_short_costs_one_fit(folder, count_fits):
    count_fits(folder)
    journal = folder.parent / "out" / "pymoo-fuzzy-fits.jsonl"
    journal.write_bytes(journal.read_bytes()[:-20])
    assert [count_fits(folder), count_fits(folder)] == [1, 0]


def test_failures_are_rows_and_are_tried_again(folder, count_fits):
    methods = {"binary only": GaussianNB(priors=[0.5, 0.5])}
    result = study(folder, methods)
    failed = result.results.dropna(subset="error")
    assert (len(result.results), result.n_failed) == (12, 5)
    assert set(failed["dataset"]) == {"three"}
    assert failed["error"].str.startswith("ValueError: Number of priors").all()
    assert failed["balanced_accuracy"].isna().all()
    assert count_fits(folder, methods) == 5


def test_a_study_in_which_everything_fails_still_reports(folder):
    result = study(folder, {name: GaussianNB(priors=[2]) for name in "ab"})
    assert "Fits: 24, of which 24 failed." in result.summary


def test_outputs_inside_the_data_folder_are_not_data_and_other_files_survive(folder):
    out = folder / "results"
    first = study(folder, out=out)
    (out / "notes.csv").write_text("mine")
    second = study(folder, out=out)
    pd.testing.assert_frame_equal(first.results, second.results)
    assert (out / "notes.csv").read_text() == "mine"


def test_folders_with_files_of_others_are_refused(folder, tmp_path):
    (tmp_path / "summary.md").write_text("mine")
    with pytest.raises(ValueError, match=r"summary\.md is not from a study"):
        study(folder, out=tmp_path)
    with pytest.raises(ValueError, match="is a file"):
        study(folder, out=tmp_path / "summary.md")
    assert (tmp_path / "summary.md").read_text() == "mine"
    for out in (folder, folder / "keel"):
        with pytest.raises(ValueError, match="holds data files"):
            study(folder, out=out)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seeds": []}, "seeds"),
        ({"seeds": 3}, "seeds"),
        ({"seeds": [1, 1]}, "seeds"),
        ({"seeds": [-1]}, "seeds"),
        ({"n_folds": 1}, "n_folds"),
        ({"n_folds": 80}, r"Cannot divide .*three\.csv"),
        ({"n_jobs": 0}, "n_jobs"),
        ({"measures": ["mcc"]}, "not a valid scoring value"),
        ({"measures": ["f1"]}, "already have columns"),
        ({"measures": [len]}, "need names"),
        ({"measures": {"own": lambda y_true, y_pred: 0}}, "make_scorer"),
        ({"smaller_is_better": "accuracy"}, "smaller_is_better names"),
        ({"rank_by": "auc"}, "rank_by names"),
        ({"target": "absent"}, "absent"),
        ({"methods": []}, "at least one method"),
        ({"methods": [GaussianNB()]}, "need names"),
        ({"methods": {"class": GaussianNB}}, "classifier instance"),
        ({"methods": {"line": LinearRegression()}}, "classifier instance"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(folder, settings, message):
    with pytest.raises(ValueError, match=message):
        study(folder, **settings)
    assert not (folder.parent / "out").exists()


def test_the_summary_names_data_sets_whose_test_folds_lack_a_class(folder, write_dataset):
    write_dataset(folder / "tiny.csv", n_rows=30, weights=(0.9, 0.1))
    with pytest.warns(UserWarning, match="least populated class"):
        assert "scored on the others: tiny." in study(folder).summary


def test_importing_loads_neither_matplotlib_nor_dask():
    code = "import sys, pymoo_fuzzy.study; print({'matplotlib', 'dask'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
