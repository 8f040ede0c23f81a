import random

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy.files.datasets import read_dataset, read_table

CLEAN = """@relation loans
@attribute rate real [0.0, 9.5]
@attribute age integer [18, 90]
@attribute home {own, rent}
@attribute class {positive, negative}
@inputs rate, age, home
@outputs class
@data
0.28, 30, own, positive
?, 41, rent, positive
9.5, 65, ?, negative
"""
FEATURES = pd.DataFrame(
    {"rate": [0.28, np.nan, 9.5], "age": [30, 41, 65], "home": ["own", "rent", np.nan]}
).astype({"home": "category"})


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.dat"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("@inputs", "@input"),
        ("@outputs", "@output"),
        ("@inputs rate, age, home\n@outputs class\n", ""),
        ("home\n@outputs class\n", "home, class\n"),
        ("home\n@outputs", "home, class\n@outputs"),
        ("integer [18, 90]", "INTEGER[18,90]"),
        ("home {own, rent}", "home{own,rent}"),
        ("rate real", "'rate'\treal"),
        ("@attribute", "@ATTRIBUTE"),
        ("?", "<null>"),
        ("own, positive", "'own', positive  "),
        ("negative}", "negative, unused}"),
        ("0.28", ".28"),
        ("0.28, 30, own, positive", "0.28\t30\t'own'\tpositive"),
        ("0.28, 30, own, positive", "0.28 30 own  positive"),
        ("0.28, 30, own, positive", "0.28, 30, own, positive, {1}"),
        ("own, positive", "own, positive% a comment, with a comma"),
        ("\n", "\r\n"),
        ("positive\n", "positive\r\r\n"),
        ("@relation", "\ufeff% it's a comment\n\n@relation"),
        ("own, positive", "own, positive % the first, and it's good"),
    ],
)
def test_dialects_give_the_same_data(write, old, new):
    assert old in CLEAN
    X, y = read_dataset(write(CLEAN.replace(old, new)))
    pd.testing.assert_frame_equal(X, FEATURES)
    pd.testing.assert_series_equal(y, pd.Series(["positive", "positive", "negative"], name="class"))
    assert X.attrs["domains"] == {"rate": (0.0, 9.5), "age": (18.0, 90.0)}


@pytest.mark.parametrize("role", ["@outputs class", "@inputs a"])
def test_the_class_may_come_first_and_stays_text(write, role):
    X, y = read_dataset(write(f"@attribute class {{0, 1}}\n@attribute a real\n{role}\n@data\n1,2"))
    assert (X.to_dict("list"), list(y), X.attrs["domains"]) == ({"a": [2.0]}, ["1"], {})


def test_arff(write):
    text = r"""@RELATION 'a b'
@ATTRIBUTE "loan size" NUMERIC
@ATTRIBUTE note string
@ATTRIBUTE day date "yyyy-MM-dd"
@ATTRIBUTE share {'5 %, or so', 50%, '?'}
@DATA
1.5, 'it\'s, here', 2020-01-02, '5 %, or so'
,O'Neil,?,50%
2,"x",?,'?'
"""
    X, y = read_dataset(write(text, "data.ARFF"))
    np.testing.assert_array_equal(X["loan size"], [1.5, np.nan, 2])
    assert list(X["note"]) == ["it's, here", "O'Neil", "x"]
    assert X["day"][0] == "2020-01-02"
    assert list(y) == ["5 %, or so", "50%", "?"]


def test_declared_categories_keep_their_order_even_if_they_are_numbers(write):
    X, _ = read_dataset(write("@attribute a {30, 4, 1}\n@attribute b {x, y}\n@data\n1,x\n30,y"))
    assert (list(X["a"]), list(X["a"].cat.categories)) == (["1", "30"], ["30", "4", "1"])


def test_the_weights_of_rows_are_kept(write):
    with pytest.warns(UserWarning, match="the rows have weights"):
        X, _ = read_dataset(write(CLEAN.replace("rent, positive", "rent, positive, {2.5}")))
    pd.testing.assert_frame_equal(X, FEATURES)
    assert list(X.attrs["sample_weight"]) == [1, 2.5, 1]


def test_only_inputs_are_features_and_one_output_does_not_leak_another(write):
    path = write(CLEAN.replace("age, home\n@outputs class", "\n@outputs home, class"))
    assert list(read_dataset(path, "class")[0]) == ["rate"]
    with pytest.raises(ValueError, match="several outputs; name the target: 'home', 'class'"):
        read_dataset(path)


def test_an_integer_target_is_a_class_if_it_has_few_values(write):
    X, y = read_dataset(write(CLEAN), target="age")
    assert (list(X), list(y)) == (["rate", "home", "class"], [30, 41, 65])
    many = CLEAN + "".join(f"1, {age}, own, positive\n" for age in range(18, 90))
    with pytest.raises(ValueError, match=r"line 3: the target 'age' is numeric"):
        read_dataset(write(many), target="age")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("negative\n", "negative\n" + CLEAN, "line 12: a second header"),
        ("real [", "interval [", "line 2: 'rate' is of type interval"),
        ("@outputs class", "@outputs rate", "line 2: the target 'rate' is numeric"),
        ("41, rent, ", "41, ", "line 10: expected 4 values, found 3"),
        ("41", "4l", "line 10: '4l' in column 'age' is not a number"),
        ("41", "4_1", "line 10: '4_1' in column 'age' is not a number"),
        ("?, negative", "?, negatve", "line 11: 'negatve' in column 'class' is not one of"),
        ("0.28, 30, own, positive", "{0 1}", "line 9: sparse rows"),
        ("@attribute age", "@attribute rate", "line 3: attribute 'rate' is declared twice"),
        ("[18, 90]", "[90, 18]", "line 3: expected a range"),
        ("integer", "whole", "line 3: expected a name and then"),
        ("@outputs class", "@outputs klass", "line 7: 'klass' is not one of the attributes"),
        ("@data\n", "", "line 8: expected @relation"),
        (CLEAN.partition("@data")[2], "", "no rows"),
        (CLEAN, "", "the file is empty"),
        (CLEAN[CLEAN.index("@data") :], "", "no @data line"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_named(write, old, new, message):
    with pytest.raises(ValueError, match=f"data.dat: .*{message}"):
        read_dataset(write(CLEAN.replace(old, new)))


def test_a_long_file_keeps_its_rows_and_line_numbers(write):
    text = CLEAN + "".join(f"{i}, 20, own, negative\n" for i in range(60_000))
    np.testing.assert_array_equal(read_dataset(write(text))[0]["rate"][3:], np.arange(60_000))
    with pytest.raises(ValueError, match="line 60012: 'x'"):
        read_dataset(write(text + "x, 20, own, negative"))


def test_a_table_for_a_model_may_hold_new_categories_and_unused_faults(write):
    path = write(CLEAN.replace("41, rent", "4l, boat"))
    table = read_table(path, {"home": ["own"]}, ["rate", "home"])
    assert list(table["home"][:2]) == ["own", "boat"]
    assert list(table) == ["rate", "age", "home", "class"]


def test_fuzzed_files_give_data_or_our_own_message(write):
    rng = random.Random(0)
    pieces = [*"@,{}[]'\"\\%?\n\r\t\0 .-é", "@data", "@attribute ", "1e999", "nan", "real", "date"]
    loaded = refused = 0
    for _ in range(2000):
        text = CLEAN
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            piece = rng.choice([rng.choice(pieces), "", CLEAN[rng.randrange(len(CLEAN)) :][:30]])
            text = text[:at] + piece + text[at + rng.choice([0, 1, 5, 40]) :]
        try:
            X, y = read_dataset(write(text))
        except ValueError as error:
            refused += 1
            cause = str(error).partition("data.dat: ")[2]
            assert cause.startswith(("line ", "there ", "the file ")), (text, cause)
            assert len(cause.splitlines()) == 1
        else:
            loaded += 1
            assert len(X) == len(y) > 0
    assert min(loaded, refused) > 50


@pytest.mark.parametrize("piece", [" ", "'", "\\'", "a ", "{", " {", "[", ",", "' ", "real ", "%"])
@pytest.mark.parametrize("place", ["@attribute age", "@inputs rate", "0.28, 30"])
def test_long_repetitive_lines_do_not_hang(write, place, piece):
    with pytest.raises(ValueError, match="line"):
        read_dataset(write(CLEAN.replace(place, place + piece * 20_000 + "x%, [")))


REFUSED = {
    "basketball.dat": "line 6: the target .* is numeric",
    "ecoli-10dobscv-10tra.dat": "line 318: a second header",
    "long-4-10-10tra.dat": "line 2: .* interval",
}


def test_every_public_file_loads_or_gets_its_message(shared_data):
    paths = list(shared_data.rglob("*.dat"))
    assert {path.name for path in paths} > set(REFUSED)
    for path in paths:
        if path.name in REFUSED:
            with pytest.raises(ValueError, match=REFUSED[path.name]):
                read_dataset(path)
            continue
        X, y = read_dataset(path)
        lines = [line for line in path.read_text().splitlines() if line.strip()]
        rows = [line for line in lines if not line.startswith("@")]
        assert X.shape == (len(rows), rows[0].count(",")), path
        assert X.isna().sum().sum() == sum(row.count("?") + row.count("<null>") for row in rows)
        position = 0 if path.name.startswith("monk-2") else -1
        assert list(map(str, y)) == [row.split(",")[position].strip() for row in rows], path
