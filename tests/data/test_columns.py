import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy.data.columns import learn_column, match_categories
from pymoo_fuzzy.fuzzy.partitions import UNKNOWN_CATEGORY

pytestmark = pytest.mark.filterwarnings("error")

NAN, UNKNOWN = np.nan, UNKNOWN_CATEGORY


@pytest.mark.parametrize(
    ("cells", "categories", "codes", "respelled"),
    [
        (["no", "No", "no ", "YES"], ["no", "yes"], [0, 0, 0, 1], [0, 1, 1, 1]),
        (["maybe", None, "", " "], ["no", "yes"], [UNKNOWN, NAN, NAN, NAN], [0, 0, 0, 0]),
        (["AA", "Aa", "aa"], ["AA", "Aa"], [0, 1, UNKNOWN], [0, 0, 0]),
        (["", "Private"], ["", " Private"], [0, 1], [0, 1]),
        ([b"yes", b"no", "no"], ["no", "yes"], [1, 0, 0], [0, 0, 0]),
        ([b"yes", b"maybe"], ["b'no'", "b'yes'"], [1, UNKNOWN], [0, 0]),
        ([1.0, 0.0], ["False", "True"], [1, 0], [0, 0]),
        ([True, "2.50", "2,5", "01"], ["1", "2.5"], [0, 1, 1, UNKNOWN], [0, 0, 0, 0]),
    ],
)
def test_cells_find_their_categories(cells, categories, codes, respelled):
    result = match_categories(pd.Series(cells), "a", categories)
    np.testing.assert_array_equal(result[0], codes)
    np.testing.assert_array_equal(result[1], respelled)


def test_an_ordered_categorical_keeps_its_order():
    column = pd.Series(pd.Categorical(["high", "low"], ["low", "middle", "high"], ordered=True))
    codes, categories = learn_column(column, "a")
    assert (list(codes), categories) == ([1, 0], ("low", "high"))


def test_two_spellings_in_training_stay_apart_and_are_named():
    with pytest.warns(UserWarning, match="both 'No' and 'no'"):
        assert learn_column(pd.Series(["no", "No", "yes"]), "a")[1] == ("No", "no", "yes")


IDENTIFIERS = "row.names|rownames|Row Names|ROW_NUMBER|rowNum|loan_number|LoanNo|loannumber|Case #"
IDENTIFIERS += "|SK_ID_CURR|id_client|customerid|PassengerID|No.|index|__index_level_0__"
IDENTIFIERS += "|...1|_c0|N°|Nº dossier|№"


@pytest.mark.parametrize("name", IDENTIFIERS.split("|"))
@pytest.mark.parametrize("column", [range(8), np.arange(50.0), [*map(str, range(50))]])
def test_identifiers_are_left_out_under_any_spelling(name, column):
    with pytest.warns(UserWarning, match="identifier"):
        assert learn_column(pd.Series(column), name)[1] == ()


@pytest.mark.parametrize(
    "name",
    ["income", "paid", "lipid", "number_of_loans", "price_index", "width", "rows_sold", "min°C"],
)
def test_amounts_that_all_differ_stay(name):
    assert learn_column(pd.Series(range(50)), name)[1] is None


def test_only_whole_numbers_that_all_differ_are_identifiers():
    assert learn_column(pd.Series([1, 2, 2]), "id")[1] is None
    assert learn_column(pd.Series([1, 2, 2.5]), "id")[1] is None
    assert len(learn_column(pd.Series(range(50), dtype="category"), "id")[1]) == 50


def test_a_mark_for_a_gap_leaves_counts_numbers():
    values, categories = learn_column(pd.Series(["2", ".", "10", "2", ".a"]), "visits")
    np.testing.assert_array_equal(values, [2, NAN, 10, 2, NAN])
    assert categories is None
    for cells in (["1", "2"], ["01", "02", "."], ["1", "many", "."], ["NA", "None"]):
        assert learn_column(pd.Series(cells), "code")[1] == tuple(sorted(cells))


@pytest.mark.parametrize("dtype", [object, "S9", "category"])
def test_categories_as_bytes_are_their_text(dtype):
    column = pd.Series([b"yes", "né".encode(), b"yes"]).astype(dtype)
    values, categories = learn_column(column, "a")
    assert (values.tolist(), categories) == ([1, 0, 1], ("né", "yes"))
