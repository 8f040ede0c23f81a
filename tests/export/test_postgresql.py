"""The query on a PostgreSQL server of the tests' own."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy.fuzzy.rules import Rule, Trapezoid
from tests.export.cases import CASES, case, categories, given
from tests.export.engines import assert_scores_alike

# Debian keeps the server's programs off the path.
_PATH = os.pathsep.join([*map(str, Path("/usr/lib/postgresql").glob("*/bin")), *os.get_exec_path()])
PG_CTL = shutil.which("pg_ctl", path=_PATH)
TYPES = {"f": "float8", "i": "bigint", "b": "boolean"}

pytestmark = [
    pytest.mark.skipif(not PG_CTL, reason="needs PostgreSQL"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]


@pytest.fixture(scope="module")
def score():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # The server does not run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run = partial(subprocess.run, check=True, user=user, cwd=folder, timeout=120)
        control = [PG_CTL, "--silent", "-D", "data"]
        run([*control, "init", "-o", "-A trust -U tests -E UTF8 --no-locale --no-sync"])
        run([*control, "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k '' -c jit=off"])
        try:
            yield partial(_score, f"postgresql://tests@127.0.0.1:{port}/postgres")
        finally:
            run([*control, "stop", "-m", "immediate"])


def _score(address, model, X, column_type=None):
    columns = ", ".join(
        _quoted(name, '"') + f" {column_type or TYPES.get(cells.dtype.kind, 'text')}"
        for name, cells in X.items()
    )
    rows = ", ".join(
        f"({', '.join('NULL' if pd.isna(cell) else _quoted(cell) for cell in row)})"
        for row in X.astype(object).to_numpy()
    )
    script = (
        f"CREATE TEMP TABLE applicants ({columns}); INSERT INTO applicants VALUES {rows};"
        f"SELECT JSON_AGG(scores) FROM ({model.to_sql(dialect='postgresql')}) AS scores;"
    )
    command = [shutil.which("psql", path=_PATH), "-XqAt", "-v", "ON_ERROR_STOP=1", address]
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return pd.DataFrame(json.loads(done.stdout))


def _quoted(value, mark="'"):
    return mark + str(value).replace(mark, mark * 2) + mark


@pytest.mark.parametrize("name", CASES)
def test_the_query_scores_as_the_library_does(score, name):
    model, X = case(name)
    assert_scores_alike(score(model, X), model, X)


@pytest.mark.parametrize("t_norm", ["product", "minimum"])
@pytest.mark.parametrize("log_odds", [True, False])
def test_tiny_values_are_scored(score, t_norm, log_odds):
    X = pd.DataFrame({"a": [0, 1, 900, 1.0], "b": [0, 1, 0, 1.0]})
    both, ramp = (Trapezoid(0, 0, 1000), Trapezoid(1, 0, 1)), (Trapezoid(1, 0, 1),)
    rules = [Rule(both, 1, 1e-30), Rule(both, 1, 1e9), Rule(ramp, 0, 1e9 if log_odds else 1e3)]
    model = given(X, [0, 1, 0, 1], rules, t_norm=t_norm, log_odds=log_odds)
    tiny = [0, 5e-324, 1e-318, 1e-300, 1e-170, 1e-100, 0.5]
    X = pd.DataFrame(
        [(a, b) for a in tiny for b in tiny if b == 0 or b > 1e-310], columns=list("ab")
    )
    assert_scores_alike(score(model, X), model, X)
    X = pd.DataFrame({"a": ["1e-400", "2"], "b": ["0.5", "-1e-400"]})
    assert_scores_alike(score(model, X, "numeric"), model, X)


def test_a_real_column_holds_the_numbers_that_it_shows(score):
    X = pd.DataFrame({"a": np.arange(11) / 10})
    at_most, at_least = Trapezoid(0, full_to=0.3, ends=0.3), Trapezoid(0, 0.7, 0.7)
    model = given(X, X["a"] > 0.3, [Rule((at_most,), 0), Rule((at_least,), 1)], log_odds=True)
    assert_scores_alike(score(model, X, "real"), model, X)
    model, X = categories([0.1, 0.3, 1e7], [0.3, 0.1, 1e7])
    assert_scores_alike(score(model, X, "real"), model, X)
