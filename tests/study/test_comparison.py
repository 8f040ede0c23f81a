import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy.study import Comparison
from pymoo_fuzzy.study.comparison_plots import attainment_surfaces
from pymoo_fuzzy.study.comparison_tables import marks_against
from pymoo_fuzzy.study.statistics import rank_sum_tests

STEPS = np.arange(5) / 100


def comparison_of(**values):
    rows = [
        {"problem": "p", "algorithm": name, "seed": seed, "hypervolume": v, "igd_plus": v}
        for name, runs in values.items()
        for seed, v in enumerate(runs)
    ]
    results = pd.DataFrame(rows).assign(evaluations=10, error=None)
    return Comparison(results, results, pd.DataFrame(), {}, "control")


def test_marks_follow_the_direction_of_the_indicator():
    comparison = comparison_of(control=0.5 + STEPS, high=0.7 + STEPS, near=0.505 + STEPS)
    *_, row, counts = (line.split("|")[2:-1] for line in comparison.table().splitlines())
    cells = ["0.5200 ± 0.0158", "**0.7200 ± 0.0158 +**", "0.5250 ± 0.0158 ≈"]
    assert list(map(str.strip, row)) == cells
    assert list(map(str.strip, counts)) == ["control", "1/0/0", "0/0/1"]
    latex = comparison.table("igd_plus", markup="latex")
    assert r"0.7200 $\pm$ 0.0158 $-$ & 0.5250 $\pm$ 0.0158 $\approx$" in latex


def test_rank_sums_are_exact_and_corrected():
    values = pd.DataFrame({"control": STEPS, "high": 1 + STEPS, "same": STEPS, "gap": np.nan})
    tests = rank_sum_tests(values, "control")
    # Two of the 252 ways to split ten ranks in halves are this uneven.
    assert tests["p"].to_dict() == pytest.approx({"high": 2 / 252, "same": 1})
    assert tests["p_holm"]["high"] == pytest.approx(4 / 252)


def test_runs_that_all_reach_the_optimum_are_similar():
    values = pd.DataFrame({"control": [0.3] * 11, "other": [0.1 + 0.2] * 11})
    assert marks_against(values, "control") == {"other": "≈"}


def test_the_anytime_curve_is_the_median_between_the_quartiles():
    (ax,) = comparison_of(control=[0, 0.1, 0.2, 0.4, 0.9]).plot_anytime().axes
    assert ax.lines[0].get_xydata().tolist() == [[10, 0.2]]
    assert set(ax.collections[0].get_paths()[0].vertices[:, 1]) == {0.1, 0.4}


def test_attainment_counts_runs_that_found_nothing():
    runs = [np.array([[0.0, 2.0]]), np.array([[1.0, 1.0]]), np.empty((0, 2))]
    best, median, worst = attainment_surfaces(runs)
    assert best.tolist() == [[0, 2], [1, 1]]
    assert median.tolist() == [[1, 2]]
    assert worst.min() > 1000
