import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator
from numpy.testing import assert_array_equal

from pymoo_fuzzy.resampling import ClusterBasedUnderSampler


@pytest.mark.parametrize(
    ("sampler", "check"), list(estimator_checks_generator(ClusterBasedUnderSampler(random_state=0)))
)
def test_imbalanced_learn_checks(sampler, check):
    check(sampler)


def kept_per_cluster(counts, **settings):
    """Resample far-apart clusters, given as rows per class; return what is left of each."""
    cluster, y = np.repeat(np.indices(np.shape(counts)).reshape(2, -1), np.ravel(counts), axis=1)
    X = 100 * cluster[:, None] + np.random.default_rng(0).normal(size=(len(y), 2))
    sampler = ClusterBasedUnderSampler(random_state=0, **settings)
    resampled, _ = sampler.fit_resample(X, y)
    kept = sampler.sample_indices_
    assert_array_equal(resampled, X[kept])
    left = np.zeros_like(counts)
    np.add.at(left, (cluster[kept], y[kept]), 1)
    return left.tolist()


def test_known_quotas():
    assert kept_per_cluster([[500, 10], [300, 50], [200, 40]]) == [[82, 10], [10, 50], [8, 40]]


def test_what_a_cluster_cannot_supply_comes_from_the_others():
    assert kept_per_cluster([[30, 0], [300, 50], [200, 50]]) == [[30, 0], [42, 50], [28, 50]]


def test_each_class_is_weighed_against_the_smallest():
    left = kept_per_cluster([[90, 30, 10], [30, 60, 10]], n_clusters=2, sampling_strategy="auto")
    assert left == [[15, 7, 10], [5, 13, 10]]


@pytest.mark.filterwarnings("error")
def test_fewer_distinct_rows_than_clusters():
    y = np.repeat([0, 1], [8, 2])
    _, labels = ClusterBasedUnderSampler(random_state=0).fit_resample(y[:, None], y)
    assert_array_equal(labels, [0, 0, 1, 1])


def test_a_bad_cluster_count_is_refused():
    with pytest.raises(ValueError, match="n_clusters"):
        kept_per_cluster([[5, 2]], n_clusters=0)
