import pandas as pd
import pytest

from pymoo_fuzzy.files.datasets import read_dataset, read_table

ANSWERS = pd.DataFrame(
    {
        "Q1": ["Agree", "Disagree", "Neutral"] * 4,
        "Q2": ["Red", None] * 6,
        "Q3": ["Yes", "No", "No", "Yes"] * 3,
    }
)
QUESTIONS = ["Is it good, on the whole?", "Which colours\ndo you like?", "Would you return?"]
IMPORT_IDS = [f'{{"ImportId":"QID{number}"}}' for number in (1, 2, 3)]


@pytest.fixture(params=["csv", "xlsx"])
def write(tmp_path, request):
    def write(top_rows, answers):
        table = pd.concat([pd.DataFrame(top_rows, columns=answers.columns), answers])
        path = tmp_path / f"survey.{request.param}"
        (table.to_csv if request.param == "csv" else table.to_excel)(path, index=False)
        return path

    return write


@pytest.mark.parametrize("answers", [ANSWERS, ANSWERS.assign(Q2=range(12))], ids=["words", "ages"])
def test_the_rows_that_qualtrics_marks_are_skipped(write, answers):
    X, y = read_dataset(write([QUESTIONS, IMPORT_IDS], answers))
    pd.testing.assert_frame_equal(X.join(y), answers)
    assert len(read_table(write([QUESTIONS, IMPORT_IDS], answers[:1]), {"Q1": []}, ["Q1"])) == 1


def test_a_fault_below_skipped_rows_keeps_its_place(write):
    path = write([QUESTIONS[:1] * 3, IMPORT_IDS], ANSWERS.assign(Q2=["2.O", *range(11)]))
    with pytest.raises(ValueError, match=r"(line|row) 4: '2\.O'"):
        read_dataset(path)


@pytest.mark.parametrize("answers", [ANSWERS, ANSWERS.assign(Q2=range(12))], ids=["words", "ages"])
@pytest.mark.parametrize(
    "top_rows", [[QUESTIONS], [QUESTIONS, ["V1", "V2", "V3"]], [["Response", "Red", "Response"]]]
)
def test_any_other_second_header_is_named(write, top_rows, answers):
    with pytest.raises(ValueError, match=r"(line|row) 2 looks like a second header"):
        read_dataset(write(top_rows, answers))


@pytest.mark.parametrize(
    ("first_row", "answers"),
    [
        (["Unsure", "Blue", "Yes"], ANSWERS),
        (["Unsure", 40, "Maybe"], ANSWERS.assign(Q2=range(12))),
        (["Ann", "Oslo", None], ANSWERS.assign(Q1=list("abcdefghijkl"), Q2=list("mnopqrstuvwx"))),
    ],
)
def test_a_first_row_of_rare_answers_is_a_row(write, first_row, answers):
    assert len(read_table(write([first_row], answers))) == 13
