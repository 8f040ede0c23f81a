"""What is unknown is no evidence, and is said."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from pymoo_fuzzy import FuzzyRuleClassifier, load_model, read_dataset
from pymoo_fuzzy.data.unknown import UnknownValueWarning
from tests import tables
from tests.methods import ESTIMATORS

X, Y = tables.loans(1200)
COMPLETE = X.dropna()


@pytest.fixture(scope="module", params=ESTIMATORS)
def model(request):
    """Fitted on rows of which a few have gaps in debt and job, and none in income."""
    fitted = clone(ESTIMATORS[request.param]).fit(X[["income", "debt", "job"]], Y)
    assert fitted.knowledge_base_.used_features == [0, 1, 2]
    return fitted


def warnings_of(model, rows):
    with pytest.warns(UnknownValueWarning) as caught:
        model.predict(rows)
    return [str(warning.message) for warning in caught]


@pytest.mark.parametrize("column", ["income", "debt", "job"])
def test_a_blank_column_gives_each_condition_its_mean_degree(model, column):
    base = model.knowledge_base_
    on_column = [base.partitions[c.feature].name == column for c in base.conditions]
    usual = base.memberships(model.encode(X.dropna(subset=column)))[on_column].mean(axis=1)
    blank = base.memberships(model.encode(X[:1].assign(**{column: None})))[on_column, 0]
    np.testing.assert_allclose(blank, usual, rtol=5e-3)


@pytest.mark.parametrize("column", ["income", "job"])
def test_a_blank_column_hardly_moves_the_defaults_mean_risk(column):
    model = FuzzyRuleClassifier(random_state=0).fit(X, Y)
    whole, blank = (model.predict_risk(rows)[:, 0] for rows in (X, X.assign(**{column: None})))
    assert not np.allclose(whole, blank)
    assert 1 / 1.5 < blank.mean() / whole.mean() < 1.5


def test_a_few_gaps_in_training_are_no_evidence_even_if_all_are_of_one_class(model):
    rows = X.assign(income=X["income"].mask(X.index.isin(Y.index[Y == "bad"][:4])))
    assert "is missing" not in str(clone(model).fit(rows, Y).knowledge_base_)


def test_many_gaps_that_tell_the_class_are_evidence():
    rows = X.assign(age=X["age"].mask(Y == "bad"))
    rules = FuzzyRuleClassifier(random_state=0).fit(rows, Y).audit().rules
    assert "age is missing" in rules["rule"].iloc[0]


@pytest.mark.parametrize("respell", [str.upper, str.title, "{} ".format])
def test_another_spelling_finds_the_category(model, respell):
    rows = COMPLETE.assign(job=COMPLETE["job"].map(respell))
    np.testing.assert_array_equal(model.predict_risk(rows), model.predict_risk(COMPLETE))
    assert "'job' is spelled otherwise" in warnings_of(model, rows)[0]


def test_an_unseen_category_is_a_gap(model):
    unseen, blank = (model.predict_risk(COMPLETE.assign(job=job)) for job in ("pilot", None))
    np.testing.assert_array_equal(unseen, blank)


def odd_rows():
    rows = COMPLETE[:8].reset_index(drop=True)
    rows.loc[:2, "debt"] = np.nan
    rows.loc[2:3, "job"] = "pilot"
    rows.loc[4, "income"] = -999
    rows.loc[5, "job"] = "NURSE"
    return rows


def test_one_warning_counts_what_is_odd_in_each_column(model):
    (message,) = warnings_of(model, odd_rows())
    assert message.startswith(
        "Of 8 rows: 'debt' is missing in 3; 'job' is a category not seen in training in 2; "
        "'income' is far outside the training range in 1; "
        "'job' is spelled otherwise than in training in 1."
    )


def test_each_rows_note_and_explanation_name_what_is_odd_in_it(model):
    notes = model.notes(odd_rows()).tolist()
    assert notes == [
        *["debt is missing"] * 2,
        "debt is missing; job is a category not seen in training",
        "job is a category not seen in training",
        "income is far outside the training range",
        "job is spelled otherwise than in training",
        *[""] * 2,
    ]
    for note, paragraph in zip(notes, model.explain(odd_rows()).paragraphs(), strict=True):
        assert all(part in paragraph for part in note.split("; "))


@pytest.mark.filterwarnings("error")
def test_ordinary_rows_and_unused_columns_give_no_warning(model):
    assert len(model.predict(COMPLETE.assign(age=None))) == len(COMPLETE)


def test_a_saved_model_treats_a_files_rows_as_the_fitted_one_treats_a_frames(model, tmp_path):
    rows = odd_rows()
    model.save(tmp_path / "model.json")
    rows.assign(loan=["good", "bad"] * 4).to_csv(tmp_path / "rows.csv", index=False)
    loaded, read = load_model(tmp_path / "model.json"), read_dataset(tmp_path / "rows.csv")[0]
    np.testing.assert_array_equal(loaded.predict_risk(read), model.predict_risk(rows))
    assert warnings_of(loaded, read) == warnings_of(model, rows)


def test_two_known_spellings_stay_apart():
    rows = pd.DataFrame({"grade": ["AA", "Aa"] * 20})
    with pytest.warns(UserWarning, match="both 'AA' and 'Aa'"):
        model = FuzzyRuleClassifier(random_state=0).fit(rows, [0, 1] * 20)
    assert model.predict(rows[:2]).tolist() == [0, 1]
    assert "not seen in training" in model.notes(pd.DataFrame({"grade": ["aa"]}))[0]
