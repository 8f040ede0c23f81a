import openpyxl
import pandas as pd
import pytest

from tests.export.cases import case, categories
from tests.export.engines import assert_scores_alike, edit, needs_libreoffice, paste, recalculate

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# One case for each kind of formula, since LibreOffice takes a while over every workbook.
CASES = [
    "minimum-winning-False",
    "lukasiewicz-additive-True",
    "awkward names",
    "awkward categories",
    "numbers among awkward categories",
    "numbers as booleans",
    "numbers as text",
    "many letters",
    "gaussians",
    "gaussian votes",
    "shifted curves",
    "many classes",
    "underflow",
    "ties on paper",
    "operating point",
    "no rules",
]
ROWS = pd.DataFrame({"a": [4, 9, 2], "b": [0.5, -1, 2], "kind": ["p", "q", "r"], "id": list("xyz")})
PASTES = {
    "other order": ROWS.assign(A=7, extra="?").iloc[:, ::-1],
    "absent column": ROWS.rename(columns={"b": "B"}),
    "repeated column": pd.concat([ROWS, ROWS[["b"]]], axis=1),
    "below the names": pd.DataFrame(
        [["b", "a", "kind", "id"], [1, 4, "p", "x"]], columns=list(ROWS)
    ),
    "too many rows": pd.concat([ROWS, ROWS]),
    "not numbers": ROWS.assign(a=[4, "1,5", "1-2"]),
    "unknown values": ROWS.assign(a=[None, 1, 1], b=[None, 1, 1], kind=["p", "new", "q"]),
    "empty row": ROWS.reindex([0, 7, 1]),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The sheet Scores after each paste. LibreOffice is slow to start, so it runs once."""
    folder, paths = tmp_path_factory.mktemp("workbooks"), {}
    for name in [*CASES, *PASTES]:
        paths[name] = path = folder / f"{len(paths)}.xlsx"
        if name in CASES:
            model, X = case(name)
            model.to_excel(path, n_rows=len(X))
            paste(path, X.assign(row_number=range(len(X))))
        else:
            case("product-additive-True")[0].to_excel(path, keep="id", n_rows=4)
            paste(path, PASTES[name])
    return dict(zip(paths, recalculate(list(paths.values()), folder), strict=True))


@needs_libreoffice
@pytest.mark.parametrize("name", CASES)
def test_the_formulas_score_as_the_library_does(results, name):
    assert_scores_alike(results[name], *case(name))


@needs_libreoffice
@pytest.mark.parametrize("name", ["other order", "unknown values", "empty row"])
def test_pasted_rows_are_scored_and_those_below_stay_blank(results, name):
    assert_scores_alike(results[name][:3], case("product-additive-True")[0], PASTES[name])
    assert results[name]["id"].tolist() == [*PASTES[name]["id"].fillna(""), ""]
    assert results[name]["prediction"][3] == ""


@needs_libreoffice
@pytest.mark.parametrize("name", ["absent column", "repeated column"])
def test_nothing_is_scored_without_a_column(results, name):
    assert set(results[name]["prediction"]) == {""}
    assert results[name]["note"][0].endswith("exactly one column named b.")


@needs_libreoffice
def test_notes_name_what_went_wrong(results):
    assert results["below the names"]["note"][1].endswith("Paste at A1.")
    assert set(results["below the names"]["prediction"]) == {""}
    assert results["too many rows"]["note"].str.startswith("Only the first 4 rows").all()
    assert results["not numbers"]["note"].tolist()[1:3] == ["Not scored, not a number: a."] * 2
    assert results["not numbers"]["prediction"].tolist()[1:3] == ["", ""]
    notes = ["Missing: a and 1 more.", "Not seen in training: kind.", "", ""]
    assert results["unknown values"]["note"].tolist() == notes


@needs_libreoffice
def test_a_table_is_scored_after_rows_were_deleted_and_the_file_saved(tmp_path):
    model = case("product-additive-True")[0]
    statements = {
        tmp_path / "first.xlsx": "sheet.Rows.removeByIndex(0, 1)",
        tmp_path / "rows.xlsx": "sheet.Rows.removeByIndex(0, sheet.Rows.Count)",
        tmp_path / "columns.xlsx": "sheet.Columns.removeByIndex(0, sheet.Columns.Count)",
    }
    for path in statements:
        model.to_excel(path, n_rows=len(ROWS))
    edit(statements, tmp_path)
    for path in statements:
        assert openpyxl.load_workbook(path)["Rows"]["A1"].value is None
        paste(path, ROWS)
    for result in recalculate(list(statements), tmp_path):
        assert_scores_alike(result, model, ROWS)


@pytest.mark.parametrize("name", ["awkward names", "awkward categories"])
def test_users_text_is_in_no_formula(name, tmp_path):
    case(name)[0].to_excel(tmp_path / "model.xlsx", keep="=1+1", n_rows=1)
    book = openpyxl.load_workbook(tmp_path / "model.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row if "1+1" in str(cell.value)]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_refusal_leaves_the_old_file(tmp_path):
    path = tmp_path / "model.xlsx"
    path.write_text("old")
    with pytest.raises(ValueError, match="characters of formulas for 1,000,000 rows"):
        case("chi")[0].to_excel(path, n_rows=1_000_000)
    with pytest.raises(ValueError, match="characters in one cell"):
        categories(["a" * 40_000, "b"], [])[0].to_excel(path)
    with pytest.raises(ValueError, match="Łukasiewicz"):
        case("lukasiewicz-winning-False")[0].to_excel(path)
    with pytest.raises(ValueError, match="n_rows must be"):
        case("chi")[0].to_excel(path, n_rows=0)
    assert path.read_text() == "old"
