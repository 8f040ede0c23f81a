import numpy as np
import pytest

from pymoo_fuzzy.fuzzy.rounding import decimals_for, printed, roundest


@pytest.mark.parametrize(
    ("value", "tolerance", "whole", "expected"),
    [
        (98, 3, False, 100),
        (43_871, 900, False, 44_000),
        (43_871, 1500, False, 45_000),
        (-0.2637, 0.02, False, -0.25),
        (0.1 + 0.2, 1e-6, False, 0.3),
        (1.075, 0.01, True, 1),
        (1.075, 0, True, 1),
        (1.075, 0, False, 1.075),
        (3.21e-9, 3e-10, False, 3e-9),
    ],
)
def test_known_values(value, tolerance, whole, expected):
    assert roundest(value, tolerance, whole) == expected


def test_roundest_equals_trying_every_step_from_the_coarsest():
    rng = np.random.default_rng(0)
    steps = [step for power in range(12, -14, -1) for step in (10.0**power, 10.0**power / 2)]
    for scale in 10.0 ** rng.uniform(-6, 6, 500):
        value, tolerance = float(scale * rng.normal()), float(scale * 10 ** rng.uniform(-4, 0))
        near = (round(value / step) * step for step in steps)
        expected = next(number for number in near if abs(number - value) <= tolerance)
        assert roundest(value, tolerance) == pytest.approx(expected, rel=1e-12, abs=0)


def test_no_minus_sign_is_left_on_zero():
    assert str(roundest(-0.01, 0.1)) == str(printed(-0.001, 2)) == "0.0"


def test_a_weight_keeps_the_digits_that_are_printed():
    assert [printed(number, 2) for number in (1.2345, 123.456, 0.004)] == [1.23, 123.5, 0]


def test_decimals_for_a_step():
    assert [decimals_for(step) for step in (0.001, 0.05, 0.1, 1, 250)] == [3, 2, 1, 0, -2]
