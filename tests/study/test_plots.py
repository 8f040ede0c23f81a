import numpy as np
import pytest
from matplotlib.figure import Figure

from pymoo_fuzzy.study import plot_accuracy_against_size, plot_critical_difference

SCORES = {"b": [0.7] * 8, r"_$\a$": [0.9] * 8, "c": [0.6] * 8, "failed": [np.nan] + [1] * 7}


def test_critical_difference_draws_ranks_and_bars(results_of):
    ax = Figure().add_subplot()
    assert plot_critical_difference(results_of(SCORES), ax) is ax
    ax.figure.draw_without_rendering()
    assert [label.get_text() for label in ax.get_yticklabels()] == [r"_$\a$", "b", "c"]
    ends = [bar[:, 0] for bar in ax.collections[0].get_segments()]
    np.testing.assert_allclose(ends, np.add.outer([1, 2, 3], [-0.586, 0.586]), atol=1e-3)
    assert ax.get_title().endswith("failed fits: 1")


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
