from dataclasses import dataclass
from math import exp, inf

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from pymoo_fuzzy import Labels, TrainingSet
from pymoo_fuzzy.fuzzy.degree_table import Tabulator
from pymoo_fuzzy.fuzzy.memberships import Categories, Gaussian, Membership, Trapezoidal

X = pd.DataFrame({"x": np.append(np.linspace(0, 8, 41), np.nan)})
Y = np.arange(42) % 2
SHAPES = [
    Trapezoidal(1, 3, 4, 6),
    Trapezoidal(2, 2, 5, 5),
    Trapezoidal(starts=1, full_from=2),
    Gaussian(3, 1, 2),
    Gaussian(3, spread_above=1),
]


def knowledge_base(labels, *rules):
    return TrainingSet.from_table(X, Y, labels=labels).knowledge_base(rules)


def test_a_trapezoid_has_the_degrees_worked_by_hand():
    values = np.array([-1e300, 1, 2, 3, 4, 4.5, 6, 1e300])
    assert Trapezoidal(1, 3, 4, 6).degrees(values).tolist() == [0, 0, 0.5, 1, 1, 0.75, 0, 0]
    assert Trapezoidal(2, 2, 4, 4).degrees(values).tolist() == [0, 0, 1, 1, 1, 0, 0, 0]


def test_a_gaussian_has_a_spread_on_each_side_and_ends_at_six():
    degrees = Gaussian(3, 1, 2).degrees(np.array([-1e300, -3, 2, 3, 7]))
    np.testing.assert_allclose(degrees, [0, 0, exp(-0.5), 1, exp(-2)])


def test_gaussian_labels_cross_at_a_half_and_the_outer_ones_stay_full():
    labels = Labels(3, spacing="uniform", shape="gaussian")
    rules = [f"IF x is {label} THEN 1" for label in ("Low", "Medium", "at least Medium")]
    firing = knowledge_base(labels, *rules).firing(np.array([[-9.0], [2], [6], [99]]))
    np.testing.assert_allclose(firing, [[1, 0.5, 2**-9, 0], [0, 0.5, 0.5, 0], [0, 0.5, 1, 1]])


@pytest.mark.parametrize("shape", SHAPES)
def test_moving_a_shape_is_moving_the_values_back(shape):
    values, moves = np.linspace(-2, 9, 45), np.array([[0.0] * 4, [1.5] * 4])
    expected = [shape.degrees(values), shape.degrees(values - 1.5)]
    table = Tabulator([(0, shape)]).degrees(values[:, None], np.zeros((1, 2)), moves[None])
    np.testing.assert_allclose(table[0], expected, atol=1e-12)
    np.testing.assert_allclose(shape.shifted(1.5).degrees(values), expected[1], atol=1e-12)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_is_nearly_straight_between_its_knots_and_knows_its_direction(shape):
    knots, values = np.array(shape.knots([0, 3, 6])), np.linspace(-2.95, 8.95, 120)
    degrees = shape.degrees(values)
    np.testing.assert_allclose(np.interp(values, knots, shape.degrees(knots)), degrees, atol=0.02)
    steps = np.diff(degrees)
    assert shape.direction == int((steps >= 0).all()) - int((steps <= 0).all())


def test_ordered_categories_have_a_direction():
    directions = [Categories(codes, 4).direction for codes in [(0, 1), (2, 3), (1,)]]
    assert directions == [-1, 1, 0]


def test_a_function_never_sees_a_gap_which_takes_its_mean_degree():
    def large(values):
        assert not np.isnan(values).any()
        return expit(values - 4)

    labels = Labels(features={"x": {"small": lambda x: 1 - large(x), "large": large}})
    base = knowledge_base(labels, "IF x is large THEN 1")
    np.testing.assert_allclose(base.firing(np.array([[5.0], [np.nan]])), [[expit(1), 0.5]])
    assert "x is large: as large says." in str(base)


def test_a_function_that_gives_no_degrees_is_named():
    def doubled(values):
        return 2 * values

    with pytest.raises(ValueError, match="doubled must give one degree from 0 to 1"):
        knowledge_base(Labels(features={"x": {"small": expit, "large": doubled}}))


def test_a_short_class_is_placed_like_a_built_in_shape():
    @dataclass(frozen=True)
    class Bell(Membership):
        peak: float
        width: float

        @classmethod
        def between(cls, left, peak, right):
            return cls(peak, min(peak - left, right - peak) / 2)

        def degrees(self, values):
            return 1 / (1 + ((values - self.peak) / self.width) ** 2)

    base = knowledge_base(Labels(3, spacing="uniform", shape=Bell), "IF x is Medium THEN 1")
    assert base.firing(np.array([[4.0], [6]])).tolist() == [[1, 0.5]]
    with pytest.raises(ValueError, match="Cannot read"):
        base.with_rules(["IF x is at least Medium THEN 1"])


def test_a_gaussian_needs_spreads_above_zero():
    with pytest.raises(ValueError, match="spreads above 0"):
        Gaussian(1, 0, inf)
