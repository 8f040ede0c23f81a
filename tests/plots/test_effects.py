import numpy as np
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier
from pymoo_fuzzy.plots import plot_effect, plot_effects


def mean_risk(model, X, feature, value):
    return model.predict_risk(X.assign(**{feature: value}))[:, 1].mean()


@pytest.fixture
def rows(table):
    return table[0].dropna()


def test_a_curve_is_the_mean_risk_of_the_rare_class_at_each_value(written, rows, ax):
    model = written()
    x, risks = plot_effect(model, "a_b%", rows, ax=ax).lines[0].get_data()
    assert risks == pytest.approx([mean_risk(model, rows, "a_b%", value) for value in x])
    assert {5, 6} < set(x)  # where the conditions bend
    assert ax.get_ylabel() == "Mean risk of _bad"


def test_categories_get_bars_and_another_class_can_be_named(written, rows, ax):
    model = written()
    plot_effect(model, "<b>", rows, "$ok$", ax)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["_hidden", r"\$x\$"]
    expected = [1 - mean_risk(model, rows, "<b>", value) for value in ("_hidden", "$x$")]
    assert [bar.get_width() for bar in ax.containers[0]] == pytest.approx(expected)
    with pytest.raises(ValueError, match="is not one of the classes"):
        plot_effects(model, rows, "fine")


def test_the_widest_effect_comes_first_and_its_ends_are_named(written, rows, ax):
    rules = ["IF <b> is $x$ THEN _bad (weight 1)", "IF a_b% is high (6 to 9) THEN _bad (weight 4)"]
    model = written(rules)
    plot_effects(model, rows, ax=ax)
    assert [text.get_text() for text in ax.get_yticklabels()] == ["a_b%", "<b>"]
    ends = [mean_risk(model, rows, "a_b%", value) for value in (6, 9)]
    assert np.array(ax.lines[0].get_xdata()) == pytest.approx(ends)
    safest, riskiest, *categories = (text.get_text() for text in ax.texts[:4])
    assert (safest.endswith(" to 6"), riskiest.startswith("9 to ")) == (True, True)
    assert categories == ["_hidden", r"\$x\$"]


def test_both_sides_of_a_band_are_named(written, rows, ax):
    band = written(["IF a_b% is medium (2 to 4; 8 to 6) THEN _bad"]).knowledge_base_
    # A rule only moves the risk if the classes bear it out.
    y = np.where(rows["a_b%"].between(3, 7), "_bad", "$ok$")
    plot_effects(FuzzyRuleClassifier.from_knowledge_base(band, rows, y), rows, ax=ax)
    outside, inside = (" ".join(text.get_text().split()) for text in ax.texts[:2])
    assert " to 2 or 8 to " in outside
    assert inside == "4 to 6"
