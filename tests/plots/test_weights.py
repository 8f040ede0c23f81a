import numpy as np
import pytest
from matplotlib.figure import Figure

from pymoo_fuzzy import plots

DRAWN = {
    "effects": lambda m, X, y, **k: [
        line.get_xdata()[0] for line in plots.plot_effects(m, X, **k).lines
    ],
    "effect": lambda m, X, y, **k: plots.plot_effect(m, "a_b%", X, **k).lines[0].get_xydata(),
    "categories": lambda m, X, y, **k: [
        bar.get_width() for bar in plots.plot_labels(m, "<b>", X, y, **k).patches
    ],
    "held values": lambda m, X, y, **k: float(
        plots.plot_surface(m, X, None, ["<b>", "=1+1"], **k).texts[0].get_text().split()[-1][:-1]
    ),
}


@pytest.mark.parametrize("drawn", DRAWN.values(), ids=DRAWN)
def test_a_weight_is_drawn_as_so_many_rows(written, table, drawn):
    X, y = (part[:80] for part in table)
    counts = (X["a_b%"] // 2).astype(int)
    rows = X.index.repeat(counts)
    weighted = drawn(written(), X, y, sample_weight=counts, ax=Figure().add_subplot())
    expanded = drawn(written(), X.loc[rows], y[rows], ax=Figure().add_subplot())
    np.testing.assert_allclose(weighted, expanded)


def test_a_sample_of_many_rows_follows_the_weights(written, table, ax):
    X = table[0].sample(3000, replace=True, random_state=0)
    model, weights = written(), np.exp(X["a_b%"])
    usual = plots.plot_effect(model, "=1+1", X, ax=ax, sample_weight=weights).lines[1].get_ydata()
    risk = np.average(model.predict_risk(X)[:, 1], weights=weights)
    assert usual[0] == pytest.approx(risk, abs=0.03)
