"""Any two objectives of a front."""

import numpy as np
import pytest

from pymoo_fuzzy import PittsburghClassifier
from pymoo_fuzzy.objectives import false_negative_rate, false_positive_rate, n_rules
from pymoo_fuzzy.plots import plot_trade_off
from tests import tables


@pytest.mark.parametrize(
    ("objectives", "columns"),
    [
        (None, ["false_positive_rate", "false_negative_rate"]),
        (("n_rules", "balanced_accuracy"), ["n_rules", "balanced_accuracy"]),
    ],
)
def test_both_kinds_of_rows_are_drawn_with_a_ring_on_the_fitted_model(objectives, columns):
    aims = [false_negative_rate, false_positive_rate, n_rules]
    model = PittsburghClassifier(objectives=aims, termination=("n_gen", 3), random_state=0)
    model.fit(*tables.blobs(30, 90, gap=1))
    X, y = tables.blobs(30, 90, gap=1, seed=1)
    front, lines = model.trade_off(X, y), plot_trade_off(model, X, y, objectives=objectives).lines
    trained = front[[f"train_{name}" for name in columns]].to_numpy()
    for line, expected in [(lines[0], trained), (lines[1], front[columns].to_numpy())]:
        assert sorted(line.get_xydata().tolist()) == sorted(expected.tolist())
    np.testing.assert_array_equal(lines[-1].get_xydata(), [trained[model.point_]])
    with pytest.raises(ValueError, match="must be two of"):
        plot_trade_off(model, objectives=("n_rules", "speed"))
