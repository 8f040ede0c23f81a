from dataclasses import replace

import numpy as np
import pandas as pd

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.fuzzy.degree_table import mean_degrees
from tests import reference


def test_means_equal_plain_numpy_to_three_digits(data):
    rng = np.random.default_rng(0)
    base = data.knowledge_base(reference.random_rules(data, 60, rng))
    counts, expected = rng.integers(1, 9, len(data.y)).astype(float), []
    for condition in base.conditions:
        counted = ~np.isnan(data.values[:, condition.feature]) | condition.asks_if_missing
        degrees = reference.degree(base, condition, data.values)
        expected.append(float(f"{np.average(degrees, weights=counts * counted):.3g}"))
    np.testing.assert_allclose(
        mean_degrees(base.untuned_keys, data.values, counts)[:, 0], expected, rtol=1e-12
    )


def test_a_moved_ramp_has_the_mean_worked_by_hand():
    data = TrainingSet.from_table(pd.DataFrame({"x": [0, 2, 4, 6, np.nan]}), [0, 0, 1, 1, 1])
    base = data.knowledge_base(["IF x is high (0 to 4) THEN 1"])
    means = mean_degrees(base.untuned_keys, data.values, data.counts, np.array([[[0], [2.0]]])).T
    assert means.tolist() == [[2.5 / 4], [1.5 / 4]]


def test_means_are_of_real_rows_whatever_the_class_weights_or_the_sampler(data, loans):
    rules = ["IF debt is high (0.5 to 0.9) THEN bad"]
    rare = data.y == 0
    sampled = replace(
        data, values=data.values[rare], y=data.y[rare], counts=data.counts[rare], source=data
    )
    expected = ((loans[0]["debt"] - 0.5) / 0.4).clip(0, 1).mean()
    for rows in (data, sampled):
        assert list(rows.knowledge_base(rules).means.values()) == [round(expected, 3)]
