import numpy as np
from matplotlib.colors import to_hex

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.plots import plot_rules
from pymoo_fuzzy.plots._style import RED


def test_each_condition_is_in_its_rule_and_feature(written, ax):
    plot_rules(written(), ax)
    rules = [text.get_text().split("\n") for text in ax.get_xticklabels()]
    assert rules == [["R3", r"\$ok\$", "0.5"], ["R1", "_bad", "3"], ["R2", "_bad", "2"]]
    features = {text.get_position()[1]: text.get_text() for text in ax.get_yticklabels()}
    cells = {
        (rules[x][0], features[min(features, key=lambda middle: abs(middle - y))]): text.get_text()
        for text in ax.texts[:-1]
        for x, y in [text.get_position()]
    }
    assert cells == {
        ("R1", "a_b%"): "High",
        ("R2", "<b>"): r"\$x\$",
        ("R2", "=1+1"): "High",
        ("R3", "a_b%"): "at most Medium",
    }


def test_a_ramp_keeps_its_numbers_and_its_strip_marks_where_it_holds(written, ax, words):
    plot_rules(written(["IF a_b% is low (8 to 6) THEN _bad"]), ax)
    assert ax.texts[0].get_text() == "low (8 to 6)"
    assert "(a to b) means" in words(ax)
    is_full = [to_hex(colour) == RED.lower() for colour in ax.collections[0].get_facecolors()]
    assert is_full == [True, True, True, False, False]  # at 0, 5, 6, 8 and 10


def test_thousands_of_rules_show_the_strongest_of_each_class(ax, words):
    X = np.random.default_rng(0).uniform(size=(2000, 26))
    model = ChiClassifier(rule_weight="none").fit(X, np.arange(2000) < 30)
    plot_rules(model, ax)
    assert "strongest 16 of 2,000 rules" in words(ax)
    assert "2 more features are not shown" in words(ax)
    best = model.audit().rules.groupby("class")["coverage"].nlargest(8)
    shown = {text.get_text().split("\n")[0] for text in ax.get_xticklabels()}
    assert shown == {f"R{number}" for _, number in best.index}


def test_no_rules_names_the_default_class(written, ax, words):
    assert words(plot_rules(written([]), ax)) == r"No rules: class is always \$ok\$"
