import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator
from numpy.testing import assert_allclose, assert_array_equal

from pymoo_fuzzy.resampling import SafeLevelSMOTE


@pytest.mark.parametrize(
    ("sampler", "check"), list(estimator_checks_generator(SafeLevelSMOTE(random_state=0)))
)
def test_imbalanced_learn_checks(sampler, check):
    check(sampler)


def new_rows(minority, majority, k):
    X = np.array([*minority, *majority], dtype=float).reshape(len(minority) + len(majority), -1)
    y = np.repeat([1, 0], [len(minority), len(majority)])
    sampler = SafeLevelSMOTE(sampling_strategy={1: 3000}, k_neighbors=k, random_state=0)
    resampled, _ = sampler.fit_resample(X, y)
    assert_array_equal(resampled[: len(X)], X)
    return resampled[len(X) :]


def test_equal_levels_draw_each_feature_from_the_whole_gap():
    rows = new_rows([[0, 0], [1, 1]], [[8, 8], [9, 9]], k=1)
    assert_allclose(np.quantile(rows, [0, 0.25, 0.5, 1]), [0, 0.25, 0.5, 1], atol=0.02)
    assert abs(np.corrcoef(rows.T)[0, 1]) < 0.1


def test_new_rows_stay_near_the_safer_parent():
    # With k = 2, the rows at 0 have level 2. The row at 1 has level 1, because of 1.1.
    rows = new_rows([0, 0, 1], [1.1, 9, 10], k=2)
    between = rows[rows > 0]
    assert_allclose(np.quantile(between, [0, 0.5, 1]), [0, 0.25, 0.5], atol=0.02)
    assert len(between) / len(rows) == pytest.approx(4 / 6, abs=0.03)


def test_a_row_of_level_zero_only_repeats_its_safe_partner():
    assert_array_equal(np.unique(new_rows([0, 1], [1.1, 9], k=1)), [0])


def test_two_rows_of_level_zero_make_nothing():
    assert len(new_rows([0, 5], [0.1, 5.1], k=1)) == 0
    assert new_rows([0, 1, 20, 25], [20.1, 25.1, 30, 31], k=1).max() <= 1


def test_a_class_smaller_than_k():
    assert len(new_rows([0, 1], [8, 9, 10], k=5)) == 2998
    assert len(new_rows([0], [8, 9, 10], k=5)) == 0


def test_a_bad_neighbour_count_is_refused():
    with pytest.raises(ValueError, match="k_neighbors"):
        new_rows([0, 1], [8, 9], k=0)
