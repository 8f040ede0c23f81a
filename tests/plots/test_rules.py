import numpy as np

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.plots import plot_rules


def test_each_condition_is_in_its_rule_and_feature(written, ax):
    plot_rules(written(), ax)
    rules = [text.get_text().split("\n") for text in ax.get_xticklabels()]
    assert rules == [["R3", r"\$ok\$", "0.5"], ["R1", "_bad", "3"], ["R2", "_bad", "2"]]
    features = [text.get_text() for text in ax.get_yticklabels()]
    cells = {
        (rules[text.get_position()[0]][0], features[round(text.get_position()[1])]): text.get_text()
        for text in ax.texts[:-1]
    }
    assert cells == {
        ("R1", "a_b%"): "High",
        ("R2", "<b>"): r"\$x\$",
        ("R2", "=1+1"): "High",
        ("R3", "a_b%"): "at most Medium",
    }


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
