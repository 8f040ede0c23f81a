import bz2
import gzip
import lzma
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pymoo_fuzzy.files import _sizes
from pymoo_fuzzy.files.datasets import read_dataset, read_table

NAN = np.nan


@pytest.fixture
def write(tmp_path):
    def write(text, name="data.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def loans(n_rows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": rng.integers(18, 90, n_rows),
            "income": rng.uniform(0, 9e4, n_rows).round(2),
            "city": np.resize(["NA", "None", "null", "Zürich; CH", 'Rome, "IT"'], n_rows).tolist(),
            "zip": np.resize(["01234", "99999"], n_rows).tolist(),
            "owner": rng.random(n_rows) < 0.5,
            "class": rng.integers(0, 2, n_rows),
        }
    )
    table.loc[2, ["income", "city"]] = NAN
    return table


def csv(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


FORMS = {
    "clean.csv": csv,
    "tabs.TSV": lambda t: csv(t, sep="\t"),
    "commas.data": csv,
    "spaces.data": lambda t: csv(t, sep=" ").replace("  ", ' "" ').replace("  ", ' "" '),
    "spss.dat": lambda t: csv(t, sep="\t"),
    "bars.txt": lambda t: csv(t, sep="|"),
    "european.csv": lambda t: csv(t, sep=";", decimal=","),
    "quoted-commas.csv": lambda t: csv(t, decimal=","),
    "windows.csv": lambda t: "\ufeff" + csv(t).replace("\n", "\r\n"),
    "mac.csv": lambda t: csv(t).replace("\n", "\r"),
    "stated.csv": lambda t: "sep=;\n" + csv(t, sep=";"),
    "title.csv": lambda t: 'Loans, by city\n\n"Two\nlines"\nYear,2024\n' + csv(t),
    "padded-title.csv": lambda t: "Loans,,,,,\n,,,,,\n" + csv(t),
    "blank-lines.csv": lambda t: csv(t).replace("\n", "\n\n,,,,,\n"),
    "ragged-blanks.csv": lambda t: csv(t).replace("\n", "\n \n,,\n"),
    "empty-columns.csv": lambda t: "".join(f",{line},,\n" for line in csv(t).splitlines()),
    "trailing-commas.csv": lambda t: csv(t).replace("0\n", "0,\n"),
    "spaces.csv": lambda t: csv(t, sep="\t").replace("\t", " , "),
    "quoted.csv": lambda t: csv(t, quoting=1),
    "thousands.csv": lambda t: csv(t, float_format="{:,.2f}".format),
    "currency.csv": lambda t: csv(t, float_format="${:,.2f}".format),
    "split-accents.csv": lambda t: csv(t).replace("ü", "u\u0308").replace("; ", ";\u00a0"),
}


@pytest.mark.parametrize("n_rows", [6, 300])
@pytest.mark.parametrize("name", FORMS)
def test_text_forms_give_the_same_frame(write, name, n_rows):
    table = loans(n_rows)
    X, y = read_dataset(write(FORMS[name](table), name))
    pd.testing.assert_frame_equal(X.join(y), table, check_exact=True)


def test_typed_forms_give_the_same_frame(tmp_path):
    table = loans(8)
    table.to_parquet(tmp_path / "plain.parquet")
    table.set_index("age").to_parquet(tmp_path / "index.parquet")
    table.to_excel(tmp_path / "plain.XLSX", index=False, engine="openpyxl")
    with pd.ExcelWriter(tmp_path / "dressed.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"Notes": ["By hand"]}).to_excel(book, sheet_name="notes", index=False)
        table.to_excel(book, sheet_name="data", index=False, startrow=3, startcol=2)
        book.sheets["data"]["A1"] = "Loans"
        book.sheets["data"].insert_rows(7)
    for path in tmp_path.iterdir():
        result = read_table(path)
        pd.testing.assert_frame_equal(result, table, check_exact=True, obj=path.name)
        result.loc[0] = table.loc[1]


@pytest.mark.parametrize("options", [{}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("n_rows", [50, 1000])
def test_floats_come_back_exactly(write, n_rows, options):
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(n_rows, 3)) * [1, 1e-30, 1e9], columns=["a", "b", "c"])
    result = read_table(write(csv(table, **options)))
    pd.testing.assert_frame_equal(result, table, check_exact=True)
    result.loc[0, "a"] = 0.0


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1|NA|None|null|?|N/A||#N/A|2", [1, *[NAN] * 7, 2]),
        ("1|.|2|.|.a|.Z|._|..|*|\\N|1", [1, NAN, 2, *[NAN] * 7, 1]),
        ("1,5| . |2,25", [1.5, NAN, 2.25]),
        ("a|.|b", ["a", ".", "b"]),
        ("-|+|1|2|-|+", ["-", "+", "1", "2", "-", "+"]),
        ("1.234,5|2.000|7", [1234.5, 2000, 7]),
        ("1,234.5|2,000|12,34,567", [1234.5, 2000, 1234567]),
        ("1 234,5|1'000|+3", [1234.5, 1000, 3]),
        ("0,123|1,234", [0.123, 1.234]),
        ("1,5 €|(2 €)|−3 €", [1.5, -2, -3]),
        ("12.3%|7 %", [0.123, 0.07]),
        ("1E3|.5|-inf", [1000, 0.5, -np.inf]),
        ("1|#DIV/0!|#VALUE!|#REF!|2.5", [1, NAN, NAN, NAN, 2.5]),
        ("１２|３．５|－7", [12, 3.5, -7]),
        ("TRUE|false|", [True, False, NAN]),
        ("None||NA", ["None", NAN, "NA"]),
        ("2|4|5more|4|5more", ["2", "4", "5more", "4", "5more"]),
        ("2024-01-02|03.04.2024", ["2024-01-02", "03.04.2024"]),
        ("12345678901234567891|1", ["12345678901234567891", "1"]),
    ],
)
def test_cells(write, cells, expected):
    table = read_table(write("a;b\n" + "".join(f"{cell};x\n" for cell in cells.split("|"))))
    pd.testing.assert_series_equal(table["a"], pd.Series(expected, name="a"), check_exact=True)


def test_identifiers_that_are_mostly_digits_stay_text(write):
    tickets = [f"PC {i}" if i % 4 == 0 else str(1000 + i) for i in range(100)]
    assert list(read_table(write("ticket\n" + "\n".join(tickets)))["ticket"]) == tickets


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a;b\n1.234;0,5", 1234), ("a;b\n1.234;0.5", 1.234), ('a,b\n"1,234",x', 1234)],
)
def test_the_rest_of_the_file_settles_the_decimal_mark(write, text, expected):
    assert read_table(write(text))["a"][0] == expected


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",a,b\n0,1,x\n1,2,y", ["column 1", "a", "b"]),
        ("Title\n,a\n0,x\n1,y", ["column 1", "a"]),
        ("0,1,2\n5,3,1\n2,2,0", ["0", "1", "2"]),
        ("Sales\n2019,2020,class\n5,3,x\n2,2,y", ["2019", "2020", "class"]),
        ("Title\nSubtitle\na,b\nx,y\nx,z", ["a", "b"]),
        ("Size, cm;Mass, kg\n1,5;2\n2,5;3", ["Size, cm", "Mass, kg"]),
        ('"a" "b"\n"1" 5 "x y"\n"2" 6 "z"', ["column 1", "a", "b"]),
        ("a  b\n1  x\n22 y", ["a", "b"]),
    ],
)
def test_headers(write, text, names):
    table = read_table(write(text, "data.txt"))
    assert (list(table), len(table)) == (names, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T\na,b\n1.5,x\n\n2.O,y\n3,x", "line 5: '2.O' in column 'a' is not a number"),
        ("a,b\n" + "1,x\n\n" * 300 + "l,y", "line 602: 'l' in column 'a' is not a number"),
        ("a,b\n" + '1,"x\ny"\n' * 300 + "l,y", "line 602: 'l' in column 'a' is not a number"),
        ("a,b\n" + "".join(f"{i},x\n-,y\n-,y\n" for i in range(20)), "line 3: '-' in column"),
        ("a,b\n" + "1,x\n2,y\n-,y\n" * 9, "line 4: '-' in column 'a' .* missing_values='-'"),
        ("a,b\n1,x\n2,.", "'.' in column 'b' marks a missing value"),
        ("a,b\n5%,x\n6%,y\n7,x", "line 4: '7' in column 'a'"),
        ("a,b\n$5,x\n$6,y\n€7,x", "line 4: '€7' in column 'a'"),
        ("a;b\n7;x\n1.234;y", "line 3: '1.234' in column 'a' could hold a decimal mark or"),
        ("a;b\n1,5;x\n2,5;x\n3.5;y", "line 4: '3.5' in column 'a' has another decimal mark"),
        ("a;b\n1.5;x\n2,5;y", "line 3: '2,5' in column 'a' has another decimal mark"),
        ("a,b,c\n1,2,x\n1,y\n3,4,x", "line 3: expected 3 values as in the header, found 2"),
        ("a,b\nx,y\np,q,r\nx,y", "line 3: expected 2 values as in the header, found 3"),
        ("a,b\n" + "1,x\n" * 300 + "1,5,x", "line 302: expected 2 values"),
        ('a,b\n1,x\n2,"y\n3,x\n', "line 3: a quote is never closed"),
        ('a,b,c\n1,x,u\n2,"y,v\n3,x,u\n4,12",v\n', "line 3: a quoted cell runs over lines"),
        ("a;b\r\n" + "1;x\r\n" * 300 + '2;"y\r\n\r\n3;x"', "line 302: a quoted cell runs over"),
        ("a,b\n" + "1,x\n" * 300 + '2,"y\n3,x\n', "line 302: a quote is never closed"),
        ('a,b,c\n1,"x",u\n2,"y,u\n3,"x",v\n', "line 3: a quote is never closed"),
        ("a,b\r\n" + '1,"x"\r\n' * 300 + '2,"y\r\n3,"x"', "line 302: a quote is never closed"),
        ('a,"b\n1,"x"\n2,"y"\n', "line 1: a quote is never closed"),
        ("a,b\n\n1,x,\n \n\n2,y\n3,x,4", "line 7: expected 2 values"),
        ("a\tb\n1\t5\tx\n2\t6\ty", "line 2: expected 2 values .* give each column one name"),
        ('"a","b"\n"x",1,5\n"y",2,5', "line 2: expected 2 values"),
        ("a,b\n1,x\n2," + "x" * 3_000_000, "a row is past the limit"),
        ("b,a\nx,1\ny,2\nTotal,3\n\n", "line 4 holds totals"),
        ("a,b\n1,x\n2,#REF!", "'#REF!' in column 'b' marks a missing value"),
        ("a,b,\n1,x,\n2,y,check\n3,x,", "line 3: 'check' stands to the right"),
        ("a,a,b\n1,2,x", "line 1: 2 columns are named 'a'"),
        ("a,b\nx,y\na,b\nx,y", "line 3 repeats the header"),
        ("5.1,3.5,x\n4.9,3.0,x", "line 1 looks like data"),
        ("a,b\n1,yes\n2,Yes", "'yes' and 'Yes' in column 'b' differ only in letter case"),
        ("a\n1\n2", "no feature column"),
        ("a,b\n,\n", "no rows"),
        ("\n", "empty"),
    ],
    ids=lambda text: text[:25],
)
def test_faults_are_named(write, text, message):
    with pytest.raises(ValueError, match=f"data.csv: .*{message}"):
        read_dataset(write(text))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "arff"])
def test_the_users_marks_are_gaps_in_any_column(tmp_path, suffix):
    table = pd.DataFrame({"a": [1.5, -99, 2], "b": ["refused", "3", "4"], "c": ["u", "v", "-99"]})
    table, path = (
        table.assign(d=pd.Categorical([7, -99, 7]), y=list("pqp")),
        tmp_path / f"t.{suffix}",
    )
    if suffix == "arff":
        kinds = zip(table, ["real", "integer", "{u,v}", "{7,-99}", "{p,q}"], strict=True)
        header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds)
        path.write_text(f"{header}@data\n{csv(table, header=False)}")
    else:
        getattr(table, {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))(path, index=False)
    X, _ = read_dataset(path, missing_values=["refused", -99])
    np.testing.assert_array_equal(X[["a", "b"]], [[1.5, NAN], [NAN, 3], [2, 4]])
    assert X[["c", "d"]].isna().to_numpy().tolist() == [[0, 0], [0, 1], [1, 0]]
    kept = read_table(path, columns=["a"], verbatim=["b"], missing_values="refused")
    assert (kept["a"][1], kept["b"][0]) == (-99, "refused")


def test_the_target_by_name(write):
    path = write("a,b,c\nx,1,2\ny,3,4")
    X, y = read_dataset(path, target="a")
    assert (list(X), list(y)) == (["b", "c"], ["x", "y"])
    with pytest.raises(ValueError, match="no column 'd'; the columns are 'a', 'b', 'c'"):
        read_dataset(path, target="d")


@pytest.mark.parametrize(
    ("name", "encoding", "message"),
    [
        ("a.csv", "latin-1", "not UTF-8 text; .* encoding='cp1252'"),
        ("a.dat", "utf-16", "encoding='utf-16'"),
        ("a.csv", "utf-16-le", "UTF-8"),
        ("a.csv.gz", "utf-8", "no .gz file, or is damaged"),
        ("a.csv.xz", "utf-8", "no .xz file, or is damaged"),
        ("a.xlsx", "utf-8", "not an Excel workbook"),
        ("a.parquet", "utf-8", "not a Parquet file"),
        ("a.xls", "utf-8", "'.xls' is not supported; save the table as one of .dat"),
    ],
)
def test_files_of_another_kind(tmp_path, name, encoding, message):
    (tmp_path / name).write_text("a,b\n1,é\n", encoding=encoding)
    with pytest.raises(ValueError, match=message):
        read_table(tmp_path / name)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "header"),
    [("a.csv", "größe,c\r\n"), ("a.arff", "@attribute größe real\n@attribute c {é,€}\n@data\n")],
)
def test_the_encoding_goes_to_the_decoder(tmp_path, name, header, encoding):
    (tmp_path / name).write_bytes(f"{header}1.5,é\n2,€\n".encode(encoding))
    X, y = read_dataset(tmp_path / name, encoding=encoding)
    assert (X.to_dict("list"), list(y)) == ({"größe": [1.5, 2]}, ["é", "€"])
    with pytest.raises(ValueError, match="there is no encoding 'klingon'"):
        read_dataset(tmp_path / name, encoding="klingon")


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("BZ2", bz2), ("xz", lzma)])
def test_compressed_text_is_read_up_to_the_limit(tmp_path, monkeypatch, suffix, module):
    monkeypatch.setattr(_sizes, "MAX_UNPACKED_BYTES", 10**5)
    table, path = loans(6), tmp_path / f"data.tsv.{suffix}"
    packed = module.compress(csv(table, sep="\t").encode())
    path.write_bytes(packed)
    pd.testing.assert_frame_equal(read_table(path), table)
    path.write_bytes(packed[:-20])
    with pytest.raises(ValueError, match="is damaged"):
        read_table(path)
    path.write_bytes(module.compress(b"a\n" * 10**6))
    with pytest.raises(ValueError, match="unpacks to over"):
        read_table(path)


def test_excel_cells_of_mixed_types(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "data.xlsx"
    day = pd.Timestamp("2024-01-02").to_pydatetime()
    for row in (["a", "day"], [1.234, day], ["NA", day], [" 2 ", None]):
        book.active.append(row)
    book.save(path)
    table = read_table(path)
    np.testing.assert_array_equal(table["a"], [1.234, NAN, 2])
    assert (table["day"].dtype.kind, table["day"][0]) == ("M", day)

    book.active.append(["x2", day])
    book.save(path)
    with pytest.raises(ValueError, match="row 5: 'x2' in column 'a'"):
        read_table(path)

    book.create_sheet("wider").append(["a", "b", "c"])
    book.save(path)
    with pytest.raises(ValueError, match="on sheet 'Sheet' or on sheet 'wider'"):
        read_table(path)


def test_parquet_keeps_empty_rows_and_reads_decimals(tmp_path):
    path = tmp_path / "data.parquet"
    pd.DataFrame({"a": [Decimal("1.5"), None], "b": [2.0, None]}).to_parquet(path)
    table = read_table(path, {"b": ["2"]})
    np.testing.assert_array_equal(table["a"], [1.5, NAN])
    assert list(table["b"].fillna("missing")) == ["2", "missing"]


@pytest.mark.parametrize("repeats", [1, 150])
def test_categories_are_read_as_the_model_knows_them(write, repeats):
    known = {"code": ["007", "A1"], "owner": ["True", "False"], "size": ["1", "2.5"]}
    path = write("code,owner,size\n" + "007,TRUE,1.0\n7,false,2.50\n" * repeats)
    assert read_table(path, known).to_dict("list") == {
        "code": ["007", "7"] * repeats,
        "owner": ["True", "False"] * repeats,
        "size": ["1", "2.5"] * repeats,
    }


def test_only_needed_columns_must_be_right(write):
    path = write("x,y,z,w\nAGE,b,b,c\n01,1,1,1\nNA,2,2,2\n03,3,3,3o")
    table = read_table(path, columns=["age"])
    assert list(table) == ["age", "b", "b 3", "c"]
    np.testing.assert_array_equal(table["age"], [1, NAN, 3])
    with pytest.raises(ValueError, match="line 5: '3o' in column 'c'"):
        read_table(path, columns=["age", "c"])


def test_a_single_row(write):
    table = read_table(write("Title\nBy me\nToday\na;b;c\n1,5;NA;NA"), {"c": ["NA"]}, "abc")
    pd.testing.assert_frame_equal(table, pd.DataFrame({"a": [1.5], "b": [NAN], "c": ["NA"]}))
    with pytest.raises(ValueError, match="line 2: '3o' in column 'a'"):
        read_table(write("a,b\n3o,1"), columns=["a"])


@pytest.mark.parametrize("repeats", [1, 150])
@pytest.mark.parametrize("columns", [None, ["a"]])
def test_a_single_column_keeps_its_missing_values(write, columns, repeats):
    table = read_table(write("a\n" + '\n1.5\n""\n2\n\n' * repeats), columns=columns)
    np.testing.assert_array_equal(table["a"], [NAN, 1.5, NAN, 2, NAN] * repeats)


def test_a_single_column_of_decimal_commas(write):
    assert list(read_table(write("a\n1,5\n2,5\n"), columns=["a"])["a"]) == [1.5, 2.5]


def test_quotes_that_are_sound_are_read(write):
    path = write('a,b\n12" pipe,1\n"two\nlines, ""q""",2\n"x, ""y""" , 3\n')
    assert read_table(path).to_dict("list") == {
        "a": ['12" pipe', 'two\nlines, "q"', 'x, "y"'],
        "b": [1, 2, 3],
    }


@pytest.mark.parametrize(
    ("late", "expected"), [("007", "007"), ("NA", NAN), ("2,5", 2.5), ("1" * 17, "1" * 17)]
)
def test_a_cell_far_down_counts_like_one_at_the_top(write, late, expected):
    column = read_table(write("a;b\n" + "1;2\n" * 500 + f"{late};3"))["a"]
    np.testing.assert_equal(column.iloc[-1], expected)


def test_a_last_row_that_only_says_total_is_a_row(write):
    assert len(read_table(write("loss,cost\npartial,1\nnone,2\ntotal,9"))) == 3


def test_each_column_of_a_wide_table_gets_its_own_type(write):
    table = pd.concat([loans(20).add_suffix(f" {i}") for i in range(100)], axis=1)
    pd.testing.assert_frame_equal(read_table(write(csv(table))), table, check_exact=True)


def test_too_many_columns_are_refused(write):
    with pytest.raises(ValueError, match="200000 columns; the limit is 20000 features"):
        read_dataset(write("a," * 199_999 + "a\n" + "1," * 199_999 + "1\n"))


def test_letter_case_is_left_for_the_model_to_match(write):
    table = read_table(write("a,b\nNo,x\nno,y"), {"a": ["no", "yes"], "b": [" x", " y"]})
    assert table.to_dict("list") == {"a": ["No", "no"], "b": [" x", " y"]}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_verbatim_and_categorical_columns(tmp_path, suffix):
    keys = ["007", "1.50", "12345678901234567891", "NA", None]
    table = pd.DataFrame({"key": keys, "site": [3, 1, 2, 3, 1], "class": list("ababa")})
    path = tmp_path / f"data.{suffix}"
    getattr(table, {"xlsx": "to_excel"}.get(suffix, f"to_{suffix}"))(path, index=False)
    result = read_table(
        path, columns=["class"], categories={"class": "ab"}, verbatim=["key", "site"]
    )
    assert list(result["key"].fillna("gap")) == [*keys[:4], "gap"]
    assert list(result["site"]) == list("31231")
    X, _ = read_dataset(path, drop=["key"], categorical=["site"])
    pd.testing.assert_series_equal(
        X["site"], pd.Series(list("31231"), dtype="category", name="site")
    )
    with pytest.raises(ValueError, match="no column 'ky'"):
        read_table(path, verbatim=["ky"])
    with pytest.raises(ValueError, match="no column 'sight'"):
        read_dataset(path, drop=["key"], categorical=["sight"])


def test_an_address_with_as_many_commas_as_a_row_is_one_cell(tmp_path):
    address = "12 High St, Flat 2\nLondon, UK"
    path = tmp_path / "addresses.csv"
    path.write_bytes(f'n,address,class\n1,"{address}",x\n2,none,y\n3,none,x\n'.encode())
    assert read_dataset(path)[0]["address"].tolist() == [address, "none", "none"]
