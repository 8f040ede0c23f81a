import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, Labels, TrainingSet
from tests import reference


def test_statistics_count_real_rows_only(loans):
    X, y = loans
    model = FuzzyRuleClassifier(sampler=SMOTE(), random_state=0).fit(X, y)
    firing = reference.firing(model.knowledge_base_, model.encode(X))
    table = model.audit().rules
    own = table["class"].to_numpy()[:, None] == y.to_numpy()
    np.testing.assert_allclose(table["coverage"], firing.mean(axis=1))
    np.testing.assert_allclose(table["precision"], (firing * own).sum(axis=1) / firing.sum(axis=1))
    np.testing.assert_allclose(table["lift"], table["precision"] / own.mean(axis=1))


def test_labels_are_given_in_the_features_own_units():
    X, y = pd.DataFrame({"pay": [1e6, 1e6 + 9]}), [0, 1]
    labels = Labels(features={"pay": {"low": 1_000_000, "fair": 1_000_002.5, "high": 1_000_010}})
    rules = [f"IF pay is {label} THEN 1" for label in ("low", "fair", "at least fair")]
    base = TrainingSet.from_table(X, y, labels=labels).knowledge_base(rules)
    assert FuzzyRuleClassifier.from_knowledge_base(base, X, y).audit().labels[
        "meaning"
    ].tolist() == [
        "fully up to 1,000,000, not at all from 1,000,002.5",
        "fully at 1,000,002.5, not at all outside 1,000,000 to 1,000,010",
        "not at all up to 1,000,000, fully from 1,000,002.5",
    ]


def test_ramps_need_no_table_and_all_else_that_the_printed_model_says_is_there(loans):
    rules = ["IF debt is high (0.2 to 0.45) AND job is not temp THEN bad (weight 2)"]
    base = TrainingSet.from_table(*loans).knowledge_base(rules, log_odds=True)
    model = FuzzyRuleClassifier.from_knowledge_base(base, *loans).with_threshold(risk=0.25)
    audit = model.audit()
    assert audit.labels.iloc[0, :4].tolist() == ["debt", "high (0.2 to 0.45)", 0.2, 0.45]
    for text in (str(audit), audit.to_html(), audit.to_latex()):
        assert "meaning" not in text
        assert "loan is bad exactly if its risk is at least 0.25." in text
    assert set(str(model.knowledge_base_).splitlines()[1:]) < set(str(audit).splitlines())


@pytest.mark.parametrize(
    ("name", "latex", "html"),
    [
        ("a_b%", r"a\_\allowbreak{}b\%", "a_b%"),
        ("<b>", r"\textless{}b\textgreater{}", "&lt;b&gt;"),
        ("$x\\y$", r"\$x\textbackslash{}y\$", "$x\\y$"),
    ],
)
def test_names_stay_text(name, latex, html):
    X = pd.DataFrame({name: np.arange(30)})
    y = pd.Series(np.where(X[name] > 20, name, "other"), name=name)
    audit = FuzzyRuleClassifier(random_state=0).fit(X, y).audit()
    assert f"{name} is" in str(audit)
    assert f"{latex} is" in audit.to_latex()
    assert name not in audit.to_latex()
    assert f"{html} is" in audit._repr_html_()
    assert "<b>" not in audit.to_html()


def test_latex_needs_no_font_beyond_its_own():
    X = pd.DataFrame({"âge 中 ≥ £": np.arange(60.0)})
    latex = ChiClassifier().fit(X, np.arange(60) > 30).audit().to_latex()
    assert latex.isascii()
    assert r"\^{a}ge {[}U+4E2D] $\geq$ \pounds{} is" in latex
