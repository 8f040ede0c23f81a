"""Run exported models in the engines that they are written for."""

import shutil
import sqlite3
import subprocess
import warnings
from contextlib import closing

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import pytest

needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")


def run_sql(model, X, dialect, table="applicants", **options):
    query = model.to_sql(table, dialect, **options)
    if dialect == "duckdb":
        with duckdb.connect(config={"threads": 1}) as connection:
            connection.register(table, X)
            return _frame(connection.execute(query))
    with closing(sqlite3.connect(":memory:")) as connection:
        # Columns without a type store each cell as it is given.
        names = ", ".join(map(_quoted, X))
        connection.execute(f"CREATE TABLE {_quoted(table)} ({names})")
        marks = ", ".join("?" * X.shape[1])
        connection.executemany(f"INSERT INTO {_quoted(table)} VALUES ({marks})", cells(X))
        return _frame(connection.execute(query))


def cells(X):
    rows = X.astype(object).where(X.notna(), None).to_numpy().tolist()
    return [[x.item() if isinstance(x, np.generic) else x for x in row] for row in rows]


def paste(path, X):
    book = openpyxl.load_workbook(path)
    sheet = book["Rows"]
    sheet.delete_rows(1)
    for row, values in enumerate([list(X), *cells(X)], 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
                cell.data_type = "s"
    book.save(path)


def edit(statements, folder):
    """Open each workbook in LibreOffice, run a Basic statement on its sheet Rows, and save it."""
    steps = "".join(
        f'''book = StarDesktop.loadComponentFromURL("{path.as_uri()}", "_blank", 0, Array())
        sheet = book.Sheets.getByName("Rows")
        {statement}
        book.store()
        book.close(True)
        '''
        for path, statement in statements.items()
    )
    _libreoffice(folder, "--terminate_after_init")
    module = folder / "profile/user/basic/Standard/Module1.xba"
    module.write_text(module.read_text().replace("End Sub", f"{steps}End Sub"))
    _libreoffice(folder, "macro:///Standard.Module1.Main")


def recalculate(paths, folder):
    """Return each workbook's sheet Scores, as LibreOffice works it out."""
    _libreoffice(folder, "--convert-to", "xlsx", "--outdir", folder / "out", *paths)
    converted = (folder / "out" / path.name for path in paths)
    as_stored = {"engine": "calamine", "dtype": object, "na_filter": False}
    return [pd.read_excel(path, "Scores", **as_stored) for path in converted]


def assert_scores_alike(result, model, X):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        predictions, risks = model.predict(X), model.predict_risk(X)
    found = result[[f"risk_{label}" for label in model.classes_]].to_numpy(float)
    np.testing.assert_allclose(found, risks, rtol=0, atol=1e-9)
    assert result["prediction"].tolist() == predictions.tolist()
    return np.abs(found - risks).max()


def _libreoffice(folder, *arguments):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *arguments]
    subprocess.run(command, check=True, capture_output=True, timeout=600)


def _quoted(name):
    return '"' + name.replace('"', '""') + '"'


def _frame(cursor):
    names = [column[0] for column in cursor.description]
    return pd.DataFrame(cursor.fetchall(), columns=names)
