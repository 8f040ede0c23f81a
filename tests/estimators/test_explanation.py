import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, Labels, TrainingSet
from tests import tables

X = pd.DataFrame({"x": [0, 4, 10], "c": ["u", "v", "v"]}, index=["ann", "bob", "cy"])
Y = ["no", "no", "yes"]


def model(reasoning):
    rules = ["IF x is High THEN yes (weight 2)", "IF x is High AND c is v THEN yes (weight 0.5)"]
    data = TrainingSet.from_table(X, Y, labels=Labels(2, spacing="uniform"))
    base = data.knowledge_base(rules, reasoning=reasoning)
    return FuzzyRuleClassifier.from_knowledge_base(base, X, Y)


@pytest.mark.parametrize(
    ("reasoning", "parts", "words"),
    [
        ("additive", [0.8, 0.2], "adds 0.8 to"),
        ("winning", [0.8, 0], "votes 0.8 for"),
        ("choquet", [0.4, 0.1], "votes 0.8 for"),  # a power of 1 gives the mean, 0.5
        (lambda votes: votes.min(axis=0), [0.16, 0.04], "votes 0.8 for"),
    ],
)
def test_contributions_have_the_values_worked_by_hand(reasoning, parts, words):
    why = model(reasoning).explain(X.loc[["bob"]])
    assert why.values.loc["bob"].tolist() == [4, "v"]
    assert why.memberships.loc["bob"].to_dict() == {"x is High": 0.4, "c is v": 1}
    assert why.rules["contribution"].tolist() == pytest.approx(parts)
    assert why.scores.loc["bob", "yes"] == pytest.approx(sum(parts))
    assert f"R1 {words} yes: x is High [0.4]" in str(why)


def test_rules_that_fire_and_score_nothing_are_not_called_silent():
    text = str(model(lambda votes: votes.min(axis=0)).explain(X.loc[["bob"]].assign(c="u")))
    assert "The rules that fired give no class a score" in text
    assert "No rule fired" not in text


def test_it_says_so_when_no_rule_fired():
    first, second, _ = model("additive").explain(X).paragraphs()
    assert first.startswith("Row ann: class is no\n")
    assert first.endswith("No rule fired, so this is the default class.")
    assert "No rule fired" not in second


def test_it_lists_a_rows_gaps():
    assert "Note: x is missing.\n" in str(model("additive").explain(X[:1].assign(x=None)))


@pytest.fixture
def credit(loans):
    rules = [
        "IF job is nurse THEN good (weight 3)",
        "IF debt is high (0.5 to 0.9) AND income is low (40000 to 20000) THEN bad (weight 2)",
    ]
    base = TrainingSet.from_table(*loans).knowledge_base(rules, log_odds=True)
    return FuzzyRuleClassifier.from_knowledge_base(base, *loans)


APPLICANT = pd.DataFrame({"income": [30_000.0], "debt": 0.9, "job": "temp"}, ["dee"])


def test_a_favourable_rule_that_a_row_fails_is_its_main_reason(credit, loans):
    low_income, high_debt, nurse = (
        credit.knowledge_base_.means[c] for c in credit.knowledge_base_.conditions
    )
    expected = {
        "income": 2 * (0.5 - low_income) * (1 + high_debt) / 2,
        "debt": 2 * (1 - high_debt) * (0.5 + low_income) / 2,
        "job": 3 * nurse,
    }
    why = credit.explain(APPLICANT)
    assert why.features.columns.tolist() == loans[0].columns.tolist()
    assert why.features.loc["dee"].to_dict() == pytest.approx(dict.fromkeys(loans[0], 0) | expected)
    first, second, third = sorted(expected, key=expected.get, reverse=True)
    reasons = why.reasons(4).loc["dee"]
    assert reasons[["reason_1", "reason_2", "reason_3"]].tolist() == [first, second, third]
    assert reasons["share_1"] == pytest.approx(expected[first])
    assert reasons[["reason_4", "share_4"]].isna().all()
    assert str(why).startswith("Row dee: loan is bad\n  For bad:\n")
    assert "job = temp\n" in str(why)
    assert "income = 30,000\n" in str(why)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", [ChiClassifier(), IntervalClassifier()])
@pytest.mark.parametrize("seed", range(12))
def test_shares_add_up_to_the_margin_of_the_predicted_class(estimator, seed):
    X, y = tables.random_table(seed)
    fitted = estimator.fit(X, y)
    fitted = fitted.with_threshold(risk=0.2, pos_label=y[0]) if seed % 2 else fitted
    why = fitted.explain(X)
    assert why.predictions.tolist() == fitted.predict(X).tolist()
    assert (why.predictions != why.rivals).all()
    margins = [
        why.scores.at[i, why.predictions[i]] - why.scores.at[i, why.rivals[i]] for i in X.index
    ]
    np.testing.assert_allclose(why.features.sum(axis=1) + why.average_margins, margins, atol=1e-12)
    np.testing.assert_allclose(why.margins, margins)


def test_the_text_shows_which_side_of_the_operating_point_a_close_risk_is(credit):
    risk = credit.predict_risk(APPLICANT)[0, 0]
    text = str(credit.with_threshold(risk=risk + 1e-6).explain(APPLICANT))
    assert text.startswith("Row dee: loan is good")
    shown, cut = re.search(
        r"is ([\d.]+)%, which is below the operating point of ([\d.]+)%", text
    ).groups()
    assert float(shown) < float(cut)


@pytest.mark.parametrize(
    ("income", "text"),
    [(123456789.0, "123,456,789"), (0.1 + 0.2, "0.3"), (np.float32(0.1), "0.1"), (2026, "2026")],
)
def test_values_can_be_recognised(credit, income, text):
    assert f"income = {text}\n" in str(credit.explain(APPLICANT.assign(income=income)))


def test_printing_is_short_for_any_model_and_any_number_of_rows():
    rows = np.random.default_rng(0).uniform(size=(1000, 30))
    fitted = ChiClassifier(reasoning="additive").fit(rows[:300], rows[:300, 0] > 0.8)
    rows[0] = np.nan  # every rule fires
    why = fitted.explain(rows)
    text = str(why)
    assert max(map(len, text.split("\n\n"))) < 1500
    assert "980 more rows" in text
    assert "297 weaker rules" in text
    assert "Shares add up to the row's lead in votes" in text
    assert not {"features", "rules", "memberships"} & vars(why).keys()


def test_later_changes_to_the_rows_do_not_reach_the_explanation():
    rows = np.array([[0.0], [1.0]])
    why = ChiClassifier().fit(rows, [0, 1]).explain(rows)
    rows[:] = 0
    assert why.predictions.tolist() == [0, 1]


def test_a_model_without_mean_degrees_says_what_its_shares_start_from(credit):
    old = replace(credit.fitted_.model, knowledge_base=replace(credit.knowledge_base_, means={}))
    why = credit.at(0).set_fitted(credit.fitted_._replace(models=(old,))).explain(APPLICANT)
    assert "holds no mean degrees" in str(why)
    with pytest.warns(UserWarning, match="no mean degrees"):
        assert why.features.loc["dee", ["income", "debt", "job"]].tolist() == [0.5, 0.5, 0]
    with pytest.warns(UserWarning, match="no mean degrees"):
        why.reasons()


def test_below_the_operating_point_the_likeliest_class_is_the_rival():
    rows = np.linspace(0, 1, 30)[:, None]
    fitted = ChiClassifier().fit(rows, np.repeat(["a", "b", "c"], 10))
    why = fitted.with_threshold(risk=1, pos_label="b").explain([[0.6]])
    assert (why.predictions[0], why.rivals[0]) == ("c", "b")
    assert "is below the operating point of 100%.\n  So the likeliest other class" in str(why)


def test_a_numeric_class_is_not_read_as_a_figure():
    rows, y = tables.blobs(20, 30)
    fitted = FuzzyRuleClassifier(random_state=0).fit(rows, y)
    assert "Training rows: 30 of class 0, 20 of class 1." in str(fitted.audit())
    text = str(fitted.with_threshold(risk=0.5).explain(rows[:1]))
    for words in ("For class 1:", "Log-odds of class 1 over class 0:", "The risk of class 1 is"):
        assert words in text
