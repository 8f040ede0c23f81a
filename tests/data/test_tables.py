import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier, TrainingSet
from pymoo_fuzzy.data.tables import learn_table
from pymoo_fuzzy.limits import MAX_CATEGORIES, MAX_FEATURES


@pytest.fixture
def model(loans):
    return FuzzyRuleClassifier(random_state=0).fit(*loans)


def test_each_kind_of_column_is_recognised():
    frame = pd.DataFrame(
        {
            "nullable": pd.array([1, None, 3], "Int64"),
            "objects": pd.Series([1.5, None, 2], dtype=object),
            "text": ["b", None, "NA"],
            "flag": pd.array([True, None, False], "boolean"),
            "codes": pd.Categorical([7, None, 3], categories=[3, 5, 7]),
        }
    )
    table = learn_table(frame)
    assert table.categories == {2: ("NA", "b"), 3: ("False", "True"), 4: ("3", "7")}
    np.testing.assert_array_equal(table.values, [[1, 1.5, 1, 1, 1], [np.nan] * 5, [3, 2, 0, 0, 0]])


def test_a_numeric_array_is_not_copied():
    X = np.random.default_rng(0).random((9, 3))
    assert np.shares_memory(learn_table(X).values, X)


def test_fitting_leaves_the_users_table_alone(loans):
    X, y = loans
    before = X.copy(deep=True)
    TrainingSet.from_table(X, y)
    pd.testing.assert_frame_equal(X, before)


def test_a_typo_in_a_numeric_column_is_named():
    column = [*map(str, range(100)), "12o"]
    with pytest.raises(ValueError, match=r"'income' is numeric, but row 100 holds '12o'"):
        learn_table(pd.DataFrame({"income": column}))
    with pytest.warns(UserWarning, match="read as numbers"):
        assert learn_table(pd.DataFrame({"income": column[:-1]})).categories == {}


DAYS = pd.date_range("2024-01-01", periods=60).repeat(5)


@pytest.mark.parametrize(
    ("column", "cause"),
    [
        (DAYS, "dates"),
        (DAYS.strftime("%Y-%m-%d"), "dates"),
        (DAYS.strftime("%d/%m/%Y"), "dates"),
        (DAYS.strftime("%b %d, %Y"), "dates"),
        ([f"C{i}" for i in range(300)], "identifier"),
        ([f"{i // 2:05}" for i in range(300)], "identifier"),
    ],
)
def test_dates_and_identifiers_are_left_out_with_a_warning(column, cause):
    X, y = pd.DataFrame({"odd": column, "x": np.arange(300) // 50}), np.arange(300) < 100
    with pytest.warns(UserWarning, match=f"'odd' is left out.*{cause}"):
        model = FuzzyRuleClassifier(random_state=0).fit(X, y)
    assert 0 not in model.knowledge_base_.used_features
    assert len(model.predict(X)) == 300


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [1, np.inf]}), "'b' holds infinity"),
        (pd.DataFrame({"a": ["x", "y"], "b": [np.nan, -np.inf]}), "'b' holds infinity"),
        (np.empty((0, 3)), "no rows"),
        (np.zeros(3), "Reshape"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "'a' is repeated"),
        (np.zeros((2, MAX_FEATURES + 1)), "limit"),
        (pd.DataFrame({"a": [f"c{i}" for i in range(MAX_CATEGORIES + 1)] * 9}), "limit"),
    ],
)
def test_bad_tables_name_the_cause(X, cause):
    with pytest.raises(ValueError, match=cause):
        learn_table(X)


def test_prediction_matches_columns_by_name_and_needs_only_those_in_use(model, loans):
    X, base = loans[0], model.knowledge_base_
    used = [base.partitions[feature].name for feature in base.used_features]
    assert "branch" not in used
    shuffled = X[used[::-1]].assign(extra="anything")
    np.testing.assert_array_equal(model.predict_proba(shuffled), model.predict_proba(X))
    np.testing.assert_array_equal(model.predict_proba(X.to_numpy()), model.predict_proba(X))
    with pytest.raises(ValueError, match="income"):
        model.predict(X.drop(columns="income"))
    with pytest.raises(ValueError, match="'income' holds infinity"):
        model.predict(X.assign(income=np.inf))
    with pytest.raises(ValueError, match="'income' is numeric, but row 0 holds 'lots'"):
        model.predict(X.assign(income="lots"))


def test_reordered_numbered_columns_are_not_misread():
    X = pd.DataFrame(np.random.default_rng(0).random((80, 3)))
    model = FuzzyRuleClassifier(random_state=0).fit(X, X[0] > 0.6)
    np.testing.assert_array_equal(model.predict_proba(X[[2, 0, 1]]), model.predict_proba(X))


def test_an_unseen_category_takes_each_conditions_mean_degree(data, loans):
    rules = [
        "IF job is clerk THEN good",
        "IF job is temp or clerk THEN bad",
        "IF job is missing THEN bad",
    ]
    model = FuzzyRuleClassifier.from_knowledge_base(data.knowledge_base(rules), *loans)
    firing = model.knowledge_base_.firing(model.encode(pd.DataFrame({"job": ["pilot"]})))
    job = loans[0]["job"]
    means = [job.dropna().isin(jobs).mean() for jobs in (["clerk"], ["temp", "clerk"])]
    np.testing.assert_allclose(firing[:, 0], [*means, job.isna().mean()], atol=5e-4)


def test_a_category_is_the_same_as_a_whole_number_a_float_or_text():
    X = pd.DataFrame({"grade": pd.Categorical([1, 2] * 20)})
    model = FuzzyRuleClassifier(random_state=0).fit(X, ["a", "b"] * 20)
    for column in ([2, 1], [2.0, 1.0], ["2", "1"]):
        assert model.predict(pd.DataFrame({"grade": column})).tolist() == ["b", "a"]


def test_booleans_and_numbers_find_one_another():
    model = FuzzyRuleClassifier(random_state=0).fit(
        pd.DataFrame({"own": [True, False] * 20}), ["a", "b"] * 20
    )
    for column in ([0, 1], [0.0, 1.0], ["0.0", "1"]):
        assert model.predict(pd.DataFrame({"own": column})).tolist() == ["b", "a"]


@pytest.mark.filterwarnings("ignore:.*read as numbers")
@pytest.mark.parametrize("extra", [["0512"], [None] * 900, ["", " "]])
def test_numbers_as_text_stay_numbers_despite_a_stray_zero_or_gaps(extra):
    assert (
        learn_table(pd.DataFrame({"n": [*map(str, range(100, 400)), *extra] * 5})).categories == {}
    )


def test_many_categories_are_never_silent():
    with pytest.warns(UserWarning, match="read as 80 categories, such as '0 kg'"):
        learn_table(pd.DataFrame({"load": [f"{n} kg" for n in range(80)] * 9}))


@pytest.mark.parametrize("name", ["id", "customer_ID", "CustomerId", "Unnamed: 0", "column 1"])
def test_a_row_number_cannot_give_the_class_away(name):
    X = pd.DataFrame({name: np.arange(50), "paid": np.arange(50)})
    with pytest.warns(UserWarning, match="identifier"):
        assert learn_table(X).categories == {0: ()}


def test_what_is_masked_is_missing():
    assert np.isnan(learn_table(np.ma.masked_equal([[1, 9], [2, 3]], 9)).values[0, 1])


@pytest.mark.parametrize("as_input", [np.asarray, pd.DataFrame, lambda X: X.tolist()])
def test_prediction_refuses_infinity_only_where_a_rule_reads_it(as_input):
    X = np.column_stack([np.zeros(80), np.arange(80.0)])
    model = FuzzyRuleClassifier(random_state=0).fit(X, X[:, 1] > 40)
    assert model.predict(as_input(np.array([[np.inf, 5], [0, 75]]))).tolist() == [False, True]
    with pytest.raises(ValueError, match=r"'x1' holds infinity .* in row 1"):
        model.predict(as_input(np.array([[np.inf, 5], [0, -np.inf]])))
