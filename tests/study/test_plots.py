import numpy as np
import pytest
from matplotlib.figure import Figure

from pymoo_fuzzy.study import plot_accuracy_against_size, plot_critical_difference

SCORES = {"b": [0.7] * 8, r"_$\a$": [0.9] * 8, "c": [0.6] * 8, "failed": [np.nan] + [1] * 7}


def sides(ax):
    names = {"left": [], "right": []}
    for text in ax.texts[1:]:
        names["right" if text.get_ha() == "left" else "left"].append(text.get_text())
    return names["left"], names["right"]


def test_critical_difference_joins_the_methods_that_do_not_differ(results_of):
    ax = Figure().add_subplot()
    assert plot_critical_difference(results_of(SCORES), ax) is ax
    ax.figure.draw_without_rendering()
    assert ax.xaxis_inverted()
    assert ax.texts[0].get_text() == "CD = 1.17"
    assert sides(ax) == (["c (3.00)"], [r"_$\a$ (1.00)", "b (2.00)"])
    bars = [list(line.get_xdata()) for line in ax.lines if line.get_linewidth() == 3]
    assert bars == [[1, 2], [2, 3]]
    assert ax.get_xlabel().endswith("no value: 1")


def test_critical_difference_knows_when_smaller_is_better(results_of):
    results = results_of({"big": [0.9] * 8, "small": [0.6] * 8}, {"big": 50, "small": 3})
    by_size = plot_critical_difference(results, measure="conditions")
    assert sides(by_size) == (["big (2.00)"], ["small (1.00)"])
    overruled = plot_critical_difference(results, measure="conditions", smaller_is_better=False)
    assert sides(overruled) == (["small (2.00)"], ["big (1.00)"])


def test_accuracy_against_size_draws_points_and_a_line_for_no_size(results_of):
    ax = plot_accuracy_against_size(results_of(SCORES, {r"_$\a$": 4, "c": 900}))
    ax.figure.draw_without_rendering()
    best, sizeless, worst = (line.get_xydata() for line in ax.lines)
    np.testing.assert_allclose([*best, *worst], [[4, 0.9], [900, 0.6]])
    np.testing.assert_allclose(sizeless[:, 1], 0.7)
    assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == [r"1  _$\a$", "2  b"]


@pytest.mark.parametrize("plot", [plot_critical_difference, plot_accuracy_against_size])
def test_sixty_long_names_stay_inside_the_figure(results_of, plot):
    names = [f"gorzalczany interval_gaussian, minimum additive {n}" for n in range(60)]
    scores = dict(zip(names, np.random.default_rng(0).random((60, 4)), strict=True))
    figure = plot(results_of(scores, dict.fromkeys(names, 5))).figure
    figure.draw_without_rendering()
    assert all(figure.bbox_inches.contains(*corner) for corner in figure.get_tightbbox().corners())
