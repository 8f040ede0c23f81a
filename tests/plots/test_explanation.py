import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex

from pymoo_fuzzy import ChiClassifier
from pymoo_fuzzy.plots import plot_explanation
from pymoo_fuzzy.plots._style import BLUE, RED

ROW = {"a_b%": 8.5, "<b>": "$x$", "=1+1": 10.0}


def bars(ax):
    names = [text.get_text() for text in ax.get_yticklabels()]
    return dict(zip(names, (bar.get_width() for bar in ax.containers[0]), strict=True))


@pytest.mark.parametrize("row", [ROW, pd.Series(ROW), pd.DataFrame([ROW])])
def test_bars_are_the_features_shares(written, row, ax, words):
    shares = written().explain(pd.DataFrame([ROW])).features.iloc[0]
    assert bars(plot_explanation(written(), row, ax)) == {
        "a_b% = 8.5": shares["a_b%"],
        r"<b> = \$x\$": shares["<b>"],
        "=1+1 = 10": shares["=1+1"],
    }
    assert ax.get_title("left") == "Why class is _bad"
    assert "Log-odds of _bad over \\$ok\\$: 2.35," in words(ax)


def test_a_feature_against_has_the_rivals_colour_and_the_title_follows_the_operating_point(
    written, ax, words
):
    plot_explanation(written().with_threshold(risk=0.001), ROW | {"a_b%": 1}, ax)
    assert ax.get_title("left") == "Why class is _bad"
    assert "reaches the operating point of 0.1%" in words(ax)
    colours = [to_hex(bar.get_facecolor()).upper() for bar in ax.containers[0]]
    assert colours == [RED, RED, BLUE]
    assert list(bars(ax))[-1] == "a_b% = 1"


def test_the_only_percentages_are_the_risks(learned, table, ax, words):
    row = table[0].iloc[[7]]
    shown = re.findall(r"([\d.]+)% for", words(plot_explanation(learned, row, ax)))
    assert "Risk" in words(ax)
    assert "probability" not in words(ax)
    assert len(shown) == 2


def test_many_features_are_summed_and_counted(ax):
    X = np.random.default_rng(0).uniform(size=(300, 30))
    model = ChiClassifier().fit(X, (X[:, 0] * 4).round())
    found, why = bars(plot_explanation(model, X[0].tolist(), ax)), model.explain(X[:1])
    assert list(found)[7].endswith("other features")
    assert sum(found.values()) == pytest.approx(
        why.margins[0] - why.average_margins[0], rel=1e-9, abs=0
    )


def test_a_row_that_fires_nothing_says_so(written, ax, words):
    plot_explanation(written(["IF a_b% is Low THEN _bad"]), ROW, ax)
    assert "No rule fired" in words(ax)


def test_several_rows_are_refused(written, table):
    with pytest.raises(ValueError, match="one row to explain; got 300"):
        plot_explanation(written(), table[0])
