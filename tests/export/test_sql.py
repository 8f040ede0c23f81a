import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier
from pymoo_fuzzy.fuzzy.rules import Rule, Trapezoid
from tests.export.cases import CASES, case, categories, chi, given
from tests.export.engines import assert_scores_alike, run_sql
from tests.tables import random_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
each_dialect = pytest.mark.parametrize("dialect", ["sqlite", "duckdb"])
DATABASE_ERRORS = (sqlite3.Error, duckdb.Error)


def ramps(*names, classes=("no", "yes")):
    X = pd.DataFrame(dict.fromkeys(names, np.arange(4.0)))
    rules = [Rule((Trapezoid(f, 0, 3 + f),), 1) for f in range(len(names))]
    return given(X, np.repeat(classes, 2), rules, log_odds=True), X


@each_dialect
@pytest.mark.parametrize("name", CASES)
def test_the_query_scores_as_the_library_does(name, dialect):
    model, X = case(name)
    assert_scores_alike(run_sql(model, X, dialect), model, X)


@each_dialect
@pytest.mark.parametrize("seed", range(6))
def test_random_tables(seed, dialect):
    X, y = random_table(seed)
    model = ChiClassifier(reasoning="additive").fit(X, y)
    assert_scores_alike(run_sql(model, X, dialect), model, X)


def test_real_tables(shared_data):
    paths = sorted((shared_data / "tables").glob("*.parquet"))
    assert paths
    for path in paths:
        X = pd.read_parquet(path).sample(1500, random_state=0)
        y = X.pop(X.columns[-1])
        model = FuzzyRuleClassifier(random_state=0).fit(X[:1000], y[:1000])
        for dialect in ("sqlite", "duckdb"):
            assert_scores_alike(run_sql(model, X, dialect), model, X)


@each_dialect
def test_kept_columns_come_first_and_unchanged(dialect):
    model, X = ramps("a")
    X['the "id"'] = ["007", "x", "=1", "08"]
    result = run_sql(model, X, dialect, keep=['the "id"', "a"])
    assert list(result) == ['the "id"', "a", "prediction", "risk_no", "risk_yes"]
    assert result.iloc[:, :2].to_numpy().tolist() == X.iloc[:, ::-1].to_numpy().tolist()


@each_dialect
@pytest.mark.parametrize("table", ["cells", "Rules", "t", 'my "table"; --'])
def test_any_name_can_be_the_tables(table, dialect):
    model, X = ramps("a")
    assert_scores_alike(run_sql(model, X, dialect, table), model, X)


@each_dialect
def test_a_missing_column_is_an_error(dialect):
    model, X = ramps("a", "income")
    with pytest.raises(DATABASE_ERRORS, match="income"):
        run_sql(model, X[["a"]], dialect)


@each_dialect
@pytest.mark.parametrize("cell", ["12 000", "abc", "1,5", np.inf])
def test_what_is_no_number_stops_the_query(cell, dialect):
    model, _ = ramps("income")
    with pytest.raises(DATABASE_ERRORS, match="Column income must hold finite numbers"):
        run_sql(model, pd.DataFrame({"income": [cell]}), dialect)


@pytest.mark.parametrize("connect", [sqlite3.connect, duckdb.connect], ids=["sqlite", "duckdb"])
def test_a_columns_collation_does_not_merge_categories(connect, request):
    model, X = categories(["AA", "Aa"], ["AA", "Aa", "aa"])
    query = model.to_sql(("main", "people"), request.node.callspec.id)
    with closing(connect(":memory:")) as connection:
        connection.execute("CREATE TABLE people (c TEXT COLLATE NOCASE)")
        connection.execute("INSERT INTO people VALUES ('AA'), ('Aa'), ('aa')")
        rows = connection.execute(query).fetchall()
    assert_scores_alike(pd.DataFrame(rows, columns=["prediction", "risk_0", "risk_1"]), model, X)


def test_a_stored_nan_is_a_gap():
    for model, X in (ramps("c"), categories([1, 2], [1.0])):
        with duckdb.connect() as connection:
            connection.execute("CREATE TABLE applicants AS SELECT 'NaN'::DOUBLE AS c")
            result = connection.execute(model.to_sql(dialect="duckdb")).df()
        assert_scores_alike(result, model, X[:1] * np.nan)


@each_dialect
def test_names_that_differ_only_in_case_need_other_columns(dialect):
    model, X = ramps("age", "Age")
    X["Age"] = X["Age"][::-1].to_numpy()
    with pytest.raises(ValueError, match="'age' and 'Age' for one"):
        model.to_sql(dialect=dialect)
    renamed = {"Age": "age_2"}
    result = run_sql(model, X.rename(columns=renamed), dialect, columns=renamed)
    assert_scores_alike(result, model, X)


def test_postgresql_tells_case_apart_but_cuts_long_names():
    assert 't."Age"' in ramps("age", "Age")[0].to_sql(dialect="postgresql")
    with pytest.raises(ValueError, match="for one"):
        ramps("a" * 63 + "1", "a" * 63 + "2")[0].to_sql(dialect="postgresql")
    with pytest.raises(ValueError, match="would cut the name"):
        ramps("a", classes=["b" * 60, "c"])[0].to_sql(dialect="postgresql")


def test_the_query_grows_in_proportion_to_the_model():
    small, large = (chi(n_rows, 12, rule_weight="none")[0] for n_rows in (400, 1600))
    assert len(large.to_sql()) < 4 * len(small.to_sql())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dialect": "oracle"}, "dialect must be one of"),
        ({"table": ""}, "cannot be the name"),
        ({"table": None}, "table must be a name"),
        ({"keep": "Prediction"}, "a result has that name"),
        ({"keep": [3]}, "keep must hold names"),
        ({"columns": {"b": "c"}}, "not features of the model"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ramps("a")[0].to_sql(**options)


def test_what_cannot_be_written_is_refused():
    with pytest.raises(NotFittedError):
        ChiClassifier().to_sql()
    with pytest.raises(ValueError, match="a rule has 460 conditions"):
        chi(9, 460)[0].to_sql()
    with pytest.raises(ValueError, match="too large for PostgreSQL"):
        ramps(*(f"f{n}" for n in range(600)))[0].to_sql(dialect="postgresql")
    with pytest.raises(ValueError, match="NUL"):
        categories(["a\0b", "c"], [])[0].to_sql()
