import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.colors import to_hex
from sklearn.exceptions import NotFittedError
from sklearn.tree import DecisionTreeClassifier

from pymoo_fuzzy import ChiClassifier, IntervalClassifier, load_model, plots
from pymoo_fuzzy.plots._style import BLUE, RED, class_colours, wrapped


@pytest.mark.parametrize("kind", ["loaded", "interval", "no rules"])
def test_new_figures_hold_all_their_text(kind, learned, written, table, tmp_path):
    X, y = table
    if kind == "loaded":
        learned.save(tmp_path / "model.json")
        model = load_model(tmp_path / "model.json")
    elif kind == "interval":
        X = X.add_suffix("_with_a_long_ending" * 5)
        model = IntervalClassifier().fit(X, y)
    else:
        model = written([])
    pyplot.switch_backend("agg")
    before = matplotlib.rcParams.copy()
    for ax in [
        plots.plot_rules(model),
        plots.plot_labels(model, 3, X, y),
        plots.plot_labels(model, 1),
        plots.plot_explanation(model, X.iloc[0]),
        plots.plot_surface(model, X, y),
        plots.plot_effects(model, X),
        plots.plot_effect(model, 0, X),
    ]:
        assert pyplot.fignum_exists(ax.figure.number)
        pyplot.close(ax.figure)
        ax.figure.draw_without_rendering()
        drawn, page = ax.figure.get_tightbbox(), ax.figure.bbox_inches.padded(0.05)
        assert page.count_contains(drawn.corners()) == 4
    assert matplotlib.rcParams == before


def test_a_given_axes_keeps_its_figure_and_opens_no_other(written, ax):
    figures = pyplot.get_fignums()
    assert plots.plot_rules(written(), ax) is ax
    assert ax.figure.get_size_inches().tolist() == [9, 5]
    assert pyplot.get_fignums() == figures


def test_only_our_fitted_classifiers_are_plotted():
    with pytest.raises(NotFittedError):
        plots.plot_rules(ChiClassifier())
    with pytest.raises(ValueError, match="one of our classifiers; got DecisionTreeClassifier"):
        plots.plot_rules(DecisionTreeClassifier())


def test_the_commonest_class_is_blue_and_the_rarest_red():
    rarest, commonest, _ = class_colours(np.array([5, 90, 20]))
    assert [to_hex(rarest), to_hex(commonest)] == [RED.lower(), BLUE.lower()]


def test_long_names_wrap_and_are_never_cut_in_the_middle():
    assert wrapped("balance_in_month_01", 11) == "balance_in…"
    assert wrapped("balance_in_month_01", 11, 2) == "balance_in_\nmonth_01"
    assert wrapped("Other-service (-5 to 9)", 9, 3) == "Other-\nservice\n(-5 to 9)"
    assert wrapped("cost\nin $ or $", 7, 2) == "cost in\n\\$ or \\$"
