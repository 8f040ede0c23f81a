"""The commands that use a saved model."""

import io
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier
from pymoo_fuzzy.cli import main
from tests import tables


@pytest.fixture
def model(table, loans):
    model = FuzzyRuleClassifier(random_state=0).fit(*loans).with_threshold(*loans, recall=0.9)
    model.save("m.json")
    return model


def as_text(out):
    return pd.read_csv(io.StringIO(out), dtype=str, keep_default_na=False)


def test_predict_keeps_columns_and_marks_odd_rows(model, capsys):
    rows = ["007,0.50,30000,temp", "NA,,30000,clerk", "=1+1,1e-1,-999,pilot"]
    Path("new.csv").write_text(
        "\n".join(["id,debt,income,job,age,owner", *(f"{row},40,True" for row in rows)])
    )
    assert main(["predict", "m.json", "new.csv", "--keep", "id", "--keep", "debt"]) == 0
    out, err = capsys.readouterr()
    found = as_text(out)
    assert list(found) == ["id", "debt", "prediction", "risk_bad", "risk_good", "data_notes"]
    assert found[["id", "debt"]].to_numpy().tolist() == [row.split(",")[:2] for row in rows]
    assert found["data_notes"].tolist() == [
        "",
        "debt is missing",
        "income is far outside the training range; job is a category not seen in training",
    ]
    assert "'=1+1' for a formula" in err


def test_predict_gives_the_librarys_decisions_and_reasons(model, table, run):
    found = pd.read_csv(io.StringIO(run("predict m.json loans.csv --reasons 2")))
    expected = model.explain(table).reasons(2)
    np.testing.assert_array_equal(found["prediction"], model.predict(table))
    assert (
        found["reason_1"].fillna("").tolist()
        == expected["reason_1"].astype(object).fillna("").tolist()
    )
    np.testing.assert_allclose(found["share_2"], expected["share_2"], atol=1e-6)


@pytest.mark.parametrize("side", [-1, 1])
def test_no_printed_risk_contradicts_its_decision(side, model, table, run):
    risks = model.predict_risk(table)[:, 0]
    row = np.argmax(side * (risks.round(6) - risks))
    threshold = (risks[row] + risks[row].round(6)) / 2
    model.with_threshold(risk=threshold).save("m.json")
    found = pd.read_csv(io.StringIO(run("predict m.json loans.csv")))
    assert ((found["risk_bad"] >= threshold) == (found["prediction"] == "bad")).all()


def test_line_ends_and_formulas_in_names_stay_text(table, run):
    X, y = pd.DataFrame({"=x": [0, 1, 2.0]}), ["a\rb", "c\nd", 'e,"f']
    ChiClassifier().fit(X, y).save("m.json")
    X.to_csv("new.csv", index=False)
    found = as_text(run("predict m.json new.csv --reasons 1"))
    assert found["prediction"].tolist() == y
    assert set(found["reason_1"]) == {"'=x"}


def test_explain_says_what_would_have_to_change(model, table, run):
    row = int(np.argmax(model.predict(table) == "bad"))
    rows = table.set_axis(table.index + 1).iloc[[row]]
    out = run(f"explain m.json loans.csv --rows {row + 1} --fixed job")
    assert out.endswith(f"{model.counterfactuals(rows, fixed='job')}\n\n")
    assert "It would be good if" in out


@pytest.mark.parametrize("classes", [("bad", "good"), (True, False), (1.0, 2.0), ("007", "7")])
def test_validate_prints_what_the_library_finds(classes, table, run):
    (X, y), (X_test, y_test) = tables.loans(), tables.loans(200, seed=1)
    names = dict(zip(["bad", "good"], classes, strict=True))
    model = ChiClassifier().fit(X, y.map(names))
    model.save("m.json")
    X_test.assign(loan=y_test.map(names)).to_csv("test.csv", index=False)
    expected = model.validate(X_test, y_test.map(names), groups="owner")
    assert run("validate m.json test.csv --group owner") == f"{expected}\n"


def test_a_report_on_the_training_file_claims_no_held_out_evidence(table, run):
    ChiClassifier().fit(table[["job"]], table["loan"]).save("m.json")
    assert "TRAINING ROWS" in run("validate m.json loans.csv --report r.html")
    assert "There is none in this report" in Path("r.html").read_text()


def test_exported_sql_honours_the_operating_point(model, table, run):
    run("export m.json --out m.sql --table loans --schema main --keep age")
    with closing(sqlite3.connect(":memory:")) as database:
        table.to_sql("loans", database)
        found = pd.read_sql(Path("m.sql").read_text(), database)
    assert found.columns[0] == "age"
    np.testing.assert_array_equal(found["prediction"], model.predict(table))


def test_fll_is_written_unless_it_cannot_hold_the_model(model, run):
    run("export m.json --out m.fll")
    assert Path("m.fll").read_text("utf-8") == model.to_fll()
    ChiClassifier(t_norm="lukasiewicz").fit([[0], [1], [2], [3]], [0, 0, 1, 1]).save("chi.json")
    assert "FLL cannot hold" in run("export chi.json --out chi.fll", code=1)
    assert not Path("chi.fll").exists()


def test_a_workbook_is_replaced_only_on_request(model, run):
    Path("mine.xlsx").write_text("my data")
    assert "--overwrite" in run("export m.json --out mine.xlsx", code=1)
    assert Path("mine.xlsx").read_text() == "my data"
    run("export m.json --out mine.xlsx --rows 3 --overwrite")
    sheets = pd.read_excel("mine.xlsx", sheet_name=None, header=None).values()
    assert any("prediction" in sheet.to_numpy() for sheet in sheets)


@pytest.mark.parametrize(("name", "place"), [("new.csv", "line 4"), ("new.xlsx", "row 4")])
def test_predict_says_that_an_empty_row_shifts_the_answers(name, place, model, table, capsys):
    rows = table.reindex([1, 2, -1, 3, -2])
    (rows.to_csv if name.endswith("csv") else rows.to_excel)(name, index=False)
    assert main(["predict", "m.json", name]) == 0
    out, err = capsys.readouterr()
    assert len(as_text(out)) == 3
    assert f"Skipped 1 empty row within the table, from {place} on" in err
