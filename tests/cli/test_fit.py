from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import recall_score
from sklearn.model_selection import StratifiedKFold

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, load_model, read_dataset
from pymoo_fuzzy.cli import folds, main


def test_options_become_the_estimators_settings(table, run):
    options = "--exclude job --categorical age --monotone debt=up --cost bad=5 --recall 90%"
    run(f"fit loans.csv {options} --out m.json")
    model = load_model("m.json")
    # "good" is the second class, so its risk falls where that of "bad" goes up.
    expected = {"exclude": ["job"], "monotonic_cst": {"debt": -1}, "class_weight": {"bad": 5}}
    assert {name: model.get_params()[name] for name in expected} == expected
    assert not model.knowledge_base_.partitions[table.columns.get_loc("age")].numeric
    assert 0.9 <= recall_score(table["loan"], model.predict(table), pos_label="bad") < 1


def test_the_interval_method_passes_settings_to_its_learner(table, run):
    options = "--exclude job --positive good --risk 0.8"
    run(f"fit loans.csv --method interval-chi {options} --out m.json")
    base = load_model("m.json").knowledge_base_
    assert table.columns.get_loc("job") not in base.used_features
    assert base.threshold == (1, 0.8)


def test_the_operating_point_is_set_inside_each_training_fold(table, loans, run):
    (X, y), recalls = loans, []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y):
        model = FuzzyRuleClassifier(max_rules=3, random_state=0).fit(X.iloc[train], y[train])
        model = model.with_threshold(X.iloc[train], y[train], recall=0.6)
        recalls.append(recall_score(y[test], model.predict(X.iloc[test]), pos_label="bad"))
    out = run("fit loans.csv --max-rules 3 --recall 0.6 --cv 3 --stability 2 --out m.json")
    assert f"recall             {np.mean(recalls):.3f} ± {np.std(recalls, ddof=1):.3f}" in out
    assert "2 random halves" in out


@pytest.mark.parametrize("spell", [str, lambda day: f"2026-03-{day:02}"])
def test_folds_by_time_learn_from_the_past_only(spell):
    days, y = np.random.default_rng(0).integers(1, 13, 200), pd.Series(np.arange(200) % 2)
    found = folds.time_folds(y, pd.Series(days).map(spell), 3)
    assert [(days[a].max(), days[b].min()) for a, b in found] == [(3, 4), (6, 7), (9, 10)]


def test_folds_by_group_expose_a_model_that_only_remembers(tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    patients = pd.DataFrame(rng.random((40, 8))).add_prefix("x").assign(ill=np.arange(40) % 2)
    patients.loc[patients.index.repeat(6)].to_csv("visits.csv", index_label="patient")

    def accuracy(options):
        out = run(f"fit visits.csv --method chi {options} --out m.json")
        assert "patient" not in load_model("m.json").feature_names_in_
        return float(out.split("balanced accuracy")[1].split()[0])

    assert accuracy("--drop patient --cv 5") > 0.9
    assert accuracy("--cv-group patient --exclude patient") < 0.7


def test_a_fold_without_a_class_is_refused():
    with pytest.raises(ValueError, match="test rows of fold 1 hold no 1"):
        folds.time_folds(pd.Series([0, 1, 0, 0, 0, 1]), pd.Series(range(6)), 2)


def test_the_weights_in_a_file_count(table, run, capsys):
    header = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"
    Path("w.arff").write_text(header + "0,a,{5}\n1,a\n9,b,{2}\n10,b\n")
    assert main(["fit", "w.arff", "--method", "chi", "--out", "m.json"]) == 0
    out, err = capsys.readouterr()
    assert "Training rows: 6 of a, 3 of b" in out
    assert not err
    assert "9 rows, of which 3 are b" in " ".join(run("validate m.json w.arff").split())


def test_a_report_that_cannot_be_written_leaves_the_model(table, run, monkeypatch):
    monkeypatch.setattr("pymoo_fuzzy.report.html_report", lambda *_, **__: "new")
    ChiClassifier().fit([[0], [1]], [0, 1]).save("m.json")
    Path("r.html").touch(0o444)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "read-only" in run("fit loans.csv --report r.html --out m.json", code=1)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(("column", "cell"), [("loan", None), ("income", np.inf)])
def test_rows_in_messages_count_from_1(column, cell, table, run):
    run("fit loans.csv --out m.json")
    table.loc[2, column] = cell
    table.to_parquet("t.parquet")
    commands = ["fit t.parquet --out m.json", "validate m.json t.parquet"]
    if column != "loan":
        commands += ["predict m.json t.parquet", "explain m.json t.parquet"]
    for command in commands:
        assert "row 3" in run(command, code=1)


@pytest.mark.parametrize(("no", "yes", "label"), [("FALSE", "TRUE", True), ("0.0", "1.0", 1)])
def test_options_name_a_class_as_the_file_spells_it(no, yes, label, table, run):
    Path("t.csv").write_text("x,y\n" + f"1,{no}\n5,{yes}\n6,{yes}\n" * 15)
    run(f"fit t.csv --out m.json --positive {yes} --cost {yes}=3 --risk 0.5")
    model = load_model("m.json")
    assert (model.class_weight, model.fitted_.operating_point.pos_label) == ({label: 3}, label)


def test_every_command_takes_an_encoding(table, run):
    table.assign(branch=np.arange(len(table)) % 9).to_csv("t.csv", index=False, encoding="utf-16")
    fit = "fit t.csv --target loan --cv-group branch --cv 2 --method chi --out m.json"
    for line in [fit, *(f"{name} m.json t.csv" for name in ("predict", "validate", "explain"))]:
        assert "--encoding 'utf-16'" in run(line, code=1)
        assert "bad" in run(f"{line} --encoding utf-16")


def test_marks_for_gaps_reach_the_reader(table, run):
    gaps = table.assign(income=table["income"].mask(table.index % 5 == 0))
    gaps.to_csv("gaps.csv", index=False)
    gaps.to_csv("marks.csv", index=False, na_rep="-")
    assert "--missing-values '-'" in run("fit marks.csv --out m.json", code=1)
    for line in ("fit {} --out m.json", "predict m.json {}", "validate m.json {}"):
        assert run(line.format("marks.csv --missing-values -")) == run(line.format("gaps.csv"))


@pytest.mark.parametrize("method", ["default", "interval-chi"])
def test_a_column_of_weights_is_used_and_is_no_feature(method, table, run):
    weights = np.random.default_rng(0).integers(2, 9, len(table)) * (1 + (table["loan"] == "bad"))
    table.assign(w=weights).to_csv("w.csv", index=False)
    fit = f"fit w.csv --target loan --weights w --method {method} --cv 2 --out m.json"
    assert "--weight-kind 'counts'" in run(fit, code=1)
    assert "Cross-validated" in run(f"{fit} --weight-kind relative --report r.html")
    model = load_model("m.json")
    assert "w" not in model.feature_names_in_
    X, y = read_dataset("loans.csv")
    for sample_weight, is_same in [(weights, True), (None, False)]:
        refitted = clone(model).fit(X, y, sample_weight=sample_weight)
        assert np.allclose(refitted.predict_risk(X), model.predict_risk(X)) == is_same
    for option, kind in [("", "relative"), (" --weight-kind counts", "counts")]:
        expected = model.validate(X, y, sample_weight=weights, weight_kind=kind)
        assert run(f"validate m.json w.csv --weights w{option}") == f"{expected}\n"


def test_folds_deal_out_the_rows_behind_a_count(table, run):
    cells = "n,x,y\n800,low,no\n200,low,yes\n200,high,no\n800,high,yes\n"
    Path("cells.csv").write_text(cells)
    out = run("fit cells.csv --weights n --cv 5 --out m.json")
    assert "balanced accuracy  0.800" in out
    assert "2,000 rows" in run("validate m.json cells.csv --weights n")


@pytest.mark.parametrize(
    ("cell", "message"),
    [("", "0 or more in row 2"), ("-1", "0 or more in row 2"), ("x", "line 3: 'x' in column 'w'")],
)
def test_a_bad_weight_is_named(cell, message, table, run):
    Path("w.csv").write_text(f"w,x,y\n1,1,a\n{cell},2,b\n")
    assert message in run("fit w.csv --weights w --out m.json", code=1)
    assert "needs weights" in run("fit loans.csv --weight-kind counts --out m.json", code=1)


def test_the_report_gets_the_weights(table, run, monkeypatch):
    monkeypatch.setattr("pymoo_fuzzy.report.html_report", lambda *_, **k: str(k["sample_weight"]))
    Path("w.csv").write_text("w,x,y\n0.5,1,a\n1.5,2,b\n")
    for number, line in enumerate(["fit w.csv --out m.json", "validate m.json w.csv"]):
        run(f"{line} --weights w --report {number}.html")
        assert Path(f"{number}.html").read_text() == "[0.5 1.5]"
