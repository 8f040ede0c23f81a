import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from pymoo_fuzzy.files import _parquet, _sizes
from pymoo_fuzzy.files.datasets import read_dataset, read_table


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data.parquet"


def test_declared_categories_keep_their_type_and_order(path):
    table = pd.DataFrame(
        {
            "site": pd.Categorical(["7", "12", None]),
            "code": pd.Categorical([7, 12, 7]),
            "size": pd.Categorical(["S", "L", "S"], ["S", "M", "L"], ordered=True),
            "class": pd.Categorical(["a", "b", "a"], ["a", "b", "unused"]),
        }
    )
    table.to_parquet(path)
    X, y = read_dataset(path)
    pd.testing.assert_frame_equal(X, table.drop(columns="class"))
    assert y.value_counts().to_dict() == {"a": 2, "b": 1}


@pytest.mark.parametrize(
    ("index", "names"),
    [(pd.RangeIndex(5, 7, name="key"), ["key", "a"]), (pd.Index([9, 5]), ["a"])],
)
def test_only_a_named_index_is_a_column(path, index, names):
    frame = pd.DataFrame({"a": [1, 2]}, index=index)
    frame.to_parquet(path)
    pd.testing.assert_frame_equal(read_table(path), frame.reset_index()[names])


def test_a_dropped_column_leaves_the_target_last(path):
    table = pd.DataFrame({"key": [7, 5], "a": [1, 2], "b": [3, 4], "class": ["x", "y"]})
    table.astype({"b": "category"}).set_index("key").to_parquet(path)
    X, y = read_dataset(path, drop=["b", "key"])
    assert (list(X), y.name) == (["a"], "class")


def test_a_text_that_repeats_is_held_once(path):
    notes = pa.DictionaryArray.from_arrays(np.zeros(5_000, np.int32), ["x" * 10_000])
    parquet.write_table(pa.table({"note": notes, "a": np.arange(5_000)}), path, store_schema=False)
    for table in (
        read_table(path),
        read_table(path, {"note": []}),
        read_table(path, verbatim=["note"]),
    ):
        assert table["note"][0] is table["note"][4_999]


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_texts_are_read_in_each_encoding_up_to_the_limit(path, monkeypatch, encoding):
    monkeypatch.setattr(_sizes, "MAX_UNPACKED_BYTES", 10**6)
    options = {"use_dictionary": False, "column_encoding": encoding, "compression": "zstd"}
    parquet.write_table(pa.table({"a": ["ab", None, "ac"]}), path, **options)
    assert list(read_table(path)["a"].fillna("gap")) == ["ab", "gap", "ac"]
    parquet.write_table(pa.table({"a": ["x" * 10_000] * 1_000}), path, **options)
    with pytest.raises(ValueError, match="unpacks to over"):
        read_table(path)


def test_the_limit_on_cells_counts_only_what_is_read(path, monkeypatch):
    monkeypatch.setattr(_parquet, "MAX_PARQUET_CELLS", 4)
    pd.DataFrame({"note": ["x", "y"], "a": [1, 2], "b": [0, 1]}).to_parquet(path)
    with pytest.raises(ValueError, match="6 cells; the limit is 4"):
        read_dataset(path)
    assert list(read_dataset(path, drop=["note"])[0]) == ["a"]


def test_far_dates_in_sparks_format_keep_their_value(path):
    days = np.array(["9999-12-31", "0001-01-01", "2024-02-29T12:30:01.5"], "datetime64[us]")
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False}
    parquet.write_table(pa.table({"day": days}), path, **options)
    assert read_table(path)["day"].to_numpy().tolist() == days.tolist()
    assert read_table(path, verbatim=["day"])["day"][0].startswith("9999-12-31")


def test_text_that_is_stored_as_bytes_is_text(path):
    columns = {"hash": [b"\xff", b"\xfe"], "a": ["né".encode(), None], "class": [b"yes", b"no"]}
    parquet.write_table(pa.table(columns), path)
    X, y = read_dataset(path)
    assert (list(y), X["a"][0], X["hash"][0]) == (["yes", "no"], "né", b"\xff")
