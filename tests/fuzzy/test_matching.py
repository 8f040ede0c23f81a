import numpy as np
import pytest

from pymoo_fuzzy import KnowledgeBase
from pymoo_fuzzy.fuzzy.interval_sets import IntervalSet
from pymoo_fuzzy.fuzzy.matching import IntervalMatching
from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.fuzzy.sets import gaussian, triangular
from pymoo_fuzzy.fuzzy.similarity import MEASURES

X = np.random.default_rng(0).uniform(-10, 110, (300, 1))


def middle_label(peaks):
    partition = NumericPartition("x", tuple("abcde"), peaks)
    return KnowledgeBase((partition,), (0, 1)).with_rules(["IF x is c THEN 1"])


@pytest.mark.parametrize("similarity", [None, "gorzalczany"])
def test_singletons_give_the_midpoint_of_the_bounds(similarity):
    base = IntervalMatching(similarity, width=0.25).widen(middle_label((0, 33, 40, 61, 100)))
    lower = np.interp(X[:, 0], [33, 40, 61], [0, 1, 0])
    upper = np.interp(X[:, 0], [33 - 33 / 4, 33, 40, 61, 61 + 39 / 4], [0, 0.2, 1, 0.2, 0])
    np.testing.assert_allclose(base.firing(X)[0], (lower + upper) / 2, atol=1e-9)
    assert base.firing(np.array([[np.nan]])) == 0


@pytest.mark.parametrize("name", MEASURES)
def test_tables_agree_with_the_measure_on_a_fine_grid(name):
    base = IntervalMatching(name, "gaussian").widen(middle_label((0, 25, 50, 75, 100)))
    grid = np.linspace(0, 100, 801)
    bounds = triangular(grid, 25, 50, 75).degrees, triangular(grid, 12.5, 50, 87.5).degrees
    direct = MEASURES[name](gaussian(grid, X[:20, 0].clip(0, 100), 15), IntervalSet(grid, *bounds))
    expected = getattr(direct, "midpoint", direct)
    np.testing.assert_allclose(base.firing(X[:20])[0], expected, atol=0.015)


def test_a_measure_outside_0_to_1_is_refused():
    matching = IntervalMatching(lambda inputs, label: inputs.upper.sum(axis=-1), "gaussian")
    with pytest.raises(ValueError, match="from 0 to 1"):
        matching.widen(middle_label((0, 25, 50, 75, 100)))
