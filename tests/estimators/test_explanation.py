import pandas as pd
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier, Labels, TrainingSet

X = pd.DataFrame({"x": [0, 4, 10], "c": ["u", "v", "v"]}, index=["ann", "bob", "cy"])
Y = ["no", "no", "yes"]


def model(reasoning):
    rules = ["IF x is High THEN yes (weight 2)", "IF x is High AND c is v THEN yes (weight 0.5)"]
    data = TrainingSet.from_table(X, Y, labels=Labels(2, spacing="uniform"))
    base = data.knowledge_base(rules, reasoning=reasoning)
    return FuzzyRuleClassifier.from_knowledge_base(base, X, Y)


@pytest.mark.parametrize(("reasoning", "parts"), [("additive", [0.8, 0.2]), ("winning", [0.8, 0])])
def test_contributions_have_the_values_worked_by_hand(reasoning, parts):
    why = model(reasoning).explain(X.loc[["bob"]])
    assert why.values.loc["bob"].tolist() == [4, "v"]
    assert why.memberships.loc["bob"].to_dict() == {"x is High": 0.4, "c is v": 1}
    assert why.rules["contribution"].tolist() == parts
    assert why.scores.loc["bob", "yes"] == sum(parts)
    assert "R1 adds 0.8 to yes" in str(why)
    assert "x is High: 0.4 (value 4)" in str(why)


def test_it_says_so_when_no_rule_fired():
    first, second, _ = model("additive").explain(X).paragraphs()
    assert first.startswith("Row ann: class is no\n  No rule fired")
    assert "No rule fired" not in second


def test_it_lists_a_rows_gaps():
    assert "Note: x is missing.\n" in str(model("additive").explain(X[:1].assign(x=None)))
