import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.plots import plot_explanation

ROW = {"a_b%": 8.5, "<b>": "$x$", "=1+1": 10.0}


def bars(ax):
    names = [text.get_text() for text in ax.get_yticklabels()]
    return names, np.array([(bar.get_x(), bar.get_width()) for bar in ax.containers[0]])


@pytest.mark.parametrize("row", [ROW, pd.Series(ROW), pd.DataFrame([ROW])])
def test_bars_add_up_to_each_score(written, row, ax, words):
    names, spans = bars(plot_explanation(written(), row, ax))
    assert names[:4] == [
        "Baseline",
        "R2: <b> is \\$x\\$\n=1+1 is High (10)",
        "R1: a_b% is High (8.5)",
        "Score of _bad",
    ]
    assert ax.get_title("left") == "Why class is _bad"
    expected = [(0, -1), (-1, 2), (1, 1.5), (0, 2.5), (0, 0), (0, 0.15), (0, 0.15)]
    assert spans == pytest.approx(np.array(expected))
    assert f"Probability {1 / (1 + np.exp(0.15 - 2.5)):.3f}" in words(ax)


def test_many_rules_and_classes_are_summed_and_counted(ax, words):
    X = np.random.default_rng(0).uniform(size=(900, 5))
    model = ChiClassifier(reasoning="additive", rule_weight="none").fit(X, (X[:, 0] * 4).round())
    names, spans = bars(plot_explanation(model, X[0].tolist(), ax))
    assert names[0].endswith("and 3 more conditions")
    assert names[5].endswith("other rules")
    assert spans[:6, 1].sum() == pytest.approx(model.knowledge_base_.scores(X[:1]).max())
    assert "likeliest 3 of 5 classes" in words(ax)


def test_a_row_that_fires_nothing_says_so(written, ax, words):
    plot_explanation(written(["IF a_b% is Low THEN _bad"]), ROW, ax)
    assert "No rule fired" in words(ax)


def test_several_rows_are_refused(written, table):
    with pytest.raises(ValueError, match="one row to explain; got 300"):
        plot_explanation(written(), table[0])
