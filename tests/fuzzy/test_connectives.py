import numpy as np
import pytest
from numpy.testing import assert_allclose

from pymoo_fuzzy.fuzzy.connectives import conjunction, disjunction

DUALS = [("minimum", "maximum"), ("product", "probabilistic_sum"), ("lukasiewicz", "lukasiewicz")]


def test_known_values():
    assert_allclose([conjunction(0.6, 0.7, name) for name, _ in DUALS], [0.6, 0.42, 0.3])
    assert_allclose([disjunction(0.2, 0.7, name) for _, name in DUALS], [0.7, 0.76, 0.9])


@pytest.mark.parametrize(("t_norm", "t_conorm"), DUALS)
def test_axioms_and_de_morgan(t_norm, t_conorm):
    a, b, c = np.random.default_rng(0).random((3, 500))
    for join, name, neutral in (conjunction, t_norm, 1), (disjunction, t_conorm, 0):
        assert_allclose(join(a, neutral, name), a)
        assert_allclose(join(a, b, name), join(b, a, name))
        assert_allclose(join(join(a, b, name), c, name), join(a, join(b, c, name), name))
        assert np.all(join(a * c, b, name) <= join(a, b, name))
    assert_allclose(1 - conjunction(a, b, t_norm), disjunction(1 - a, 1 - b, t_conorm))


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="t_norm must be one of 'minimum', 'product'"):
        conjunction(0, 1, "maximum")
