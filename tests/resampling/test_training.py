from collections import Counter

import numpy as np
import pytest
from imblearn import FunctionSampler
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from imblearn.combine import SMOTEENN
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LogisticRegression

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.resampling import _running, training
from pymoo_fuzzy.resampling.training import resampled


def two_blobs(sizes, classes=(0, 1), **settings):
    y = np.repeat([0, 1], sizes)
    X = np.random.default_rng(0).normal(size=(len(y), 2)) + y[:, None]
    return TrainingSet.from_table(X, np.array(classes)[y], **settings)


def resample(real, sampler):
    return resampled(real, sampler, np.random.default_rng(0))


class OwnSampler(under.RandomUnderSampler):
    def _fit_resample(self, X, y):
        assert set(self.sampling_strategy_) <= set(y) and 0 not in y.tolist()
        return super()._fit_resample(X, y)


@pytest.mark.parametrize("classes", [(1, 2), ("no", "yes")])
def test_every_way_to_name_a_class_means_the_users_class(classes):
    common, rare = classes

    def cut_common(X, y):
        keep = (y != common) | (np.cumsum(y == common) <= 25)
        return X[keep], y[keep]

    samplers = [
        under.RandomUnderSampler(sampling_strategy={common: 25}),
        under.RandomUnderSampler(sampling_strategy=lambda y: {common: 25}),
        under.RandomUnderSampler(sampling_strategy=lambda y: {common: Counter(y)[rare] - 5}),
        make_pipeline(under.NearMiss(sampling_strategy=lambda y: {common: 25})),
        FunctionSampler(func=cut_common),
        OwnSampler(sampling_strategy={common: 25}),
    ]
    real = two_blobs((100, 30), classes)
    for sampler in samplers:
        assert_array_equal(resample(real, sampler).class_sizes, [25, 30])

    nested = SMOTEENN(
        smote=over.SMOTE(sampling_strategy=lambda y: {rare: 70}),
        enn=under.EditedNearestNeighbours(sampling_strategy=[common]),
    )
    n_common, n_rare = resample(real, nested).class_sizes
    assert n_common < 100 and n_rare == 70


def test_class_weights_inside_a_sampler_name_the_users_classes():
    def kept(classes):
        model = LogisticRegression(class_weight=dict(zip(classes, (1, 9), strict=True)))
        sampler = under.InstanceHardnessThreshold(estimator=model)
        return resample(two_blobs((100, 30), classes), sampler).values

    assert_array_equal(kept(("no", "yes")), kept((0, 1)))


def test_a_class_that_the_sampler_invents_is_named():
    sampler = FunctionSampler(func=lambda X, y: (X, y + 1))
    with pytest.raises(ValueError, match=r"returned the class 3, but the classes are \[1, 2\]"):
        resample(two_blobs((20, 5), (1, 2)), sampler)


@pytest.fixture(scope="module")
def large():
    return two_blobs((100_000, 6_000))


@pytest.mark.parametrize(
    ("sampler", "sizes"),
    [
        (over.SMOTE(), [100_000, 100_000]),
        (over.SMOTE(sampling_strategy=0.5), [100_000, 50_000]),
        (over.SMOTE(sampling_strategy=lambda y: {1: 10 * y.sum()}), [100_000, 60_000]),
        (over.BorderlineSMOTE(), [100_000, 100_000]),
        (under.RandomUnderSampler(sampling_strategy={0: 50_000}), [50_000, 6_000]),
    ],
)
def test_a_share_of_a_large_table_reaches_the_sizes_asked_for(large, sampler, sizes, monkeypatch):
    n_seen, apply_steps = [], training.apply_steps

    def counted(steps, values, *rest):
        n_seen.append(len(values))
        return apply_steps(steps, values, *rest)

    monkeypatch.setattr(training, "apply_steps", counted)
    data = resample(large, sampler)
    assert n_seen[0] < 0.7 * len(large.y)
    assert_allclose(data.class_sizes, sizes, rtol=1e-3)
    assert np.isin(large.values[large.y == 1, 0], data.values[:, 0]).all()


@pytest.mark.parametrize("sampler", [under.TomekLinks(), under.NeighbourhoodCleaningRule()])
def test_cleaning_a_share_removes_as_much_as_cleaning_all(large, sampler):
    expected = np.bincount(sampler.fit_resample(large.values, large.y)[1])
    removed = large.class_sizes - resample(large, sampler).class_sizes
    assert_allclose(removed, large.class_sizes - expected, rtol=0.1)


def test_cleaning_never_compares_more_than_a_block(large, monkeypatch):
    n_seen, fit_resample = [], _running._fit_resample

    def counted(sampler, X, y):
        if isinstance(sampler, under.EditedNearestNeighbours):
            n_seen.append(len(y))
        return fit_resample(sampler, X, y)

    monkeypatch.setattr(_running, "_fit_resample", counted)
    resample(large, SMOTEENN())
    assert max(n_seen) <= 4_000
    assert sum(n_seen) == pytest.approx(32_000, abs=2)


@pytest.mark.parametrize("sampler", [over.SMOTE(), SMOTEENN(), under.TomekLinks()])
def test_a_handful_of_rare_rows_survives_in_a_large_table(sampler):
    real = two_blobs((60_000, 3))
    data = resample(real, sampler)
    assert np.isin(real.values[real.y == 1, 0], data.values[data.y == 1, 0]).any()
    assert data.class_sizes[0] > 30_000


def test_a_class_is_not_wiped_out_for_being_the_smallest_in_a_block():
    y = np.repeat([0, 1, 2], [30_000, 400, 2])
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    data = resample(TrainingSet.from_table(X, y), under.OneSidedSelection())
    assert data.class_sizes[1] > 200


def test_a_strategy_counts_weighted_rows():
    real = two_blobs((100, 30), sample_weight=np.full(130, 1000), weight_kind="counts")
    data = resample(real, over.SMOTE(sampling_strategy={1: 45_000}))
    assert_allclose(data.class_sizes, [100_000, 45_000])
