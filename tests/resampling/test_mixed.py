import pickle
import tracemalloc

import numpy as np
import pytest
from imblearn import FunctionSampler
from imblearn import over_sampling as over
from imblearn import under_sampling as under
from imblearn.combine import SMOTEENN
from imblearn.pipeline import make_pipeline
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from pymoo_fuzzy.resampling import SAMPLERS
from pymoo_fuzzy.resampling.mixed import resample

pytestmark = pytest.mark.filterwarnings("error")

TEN = [sampler() for sampler in SAMPLERS.values()]
OTHERS = [
    over.RandomOverSampler(),
    over.RandomOverSampler(shrinkage=1),
    over.SVMSMOTE(),
    over.KMeansSMOTE(),
    over.SMOTEN(),
    over.SMOTENC("auto"),
    over.SMOTE(k_neighbors=NearestNeighbors(n_neighbors=6)),
    under.AllKNN(),
    under.ClusterCentroids(),
    under.CondensedNearestNeighbour(),
    under.InstanceHardnessThreshold(estimator=RandomForestClassifier(3)),
    under.NearMiss(),
    under.RandomUnderSampler(),
    SMOTEENN(smote=over.SMOTE()),
    make_pipeline(over.ADASYN(), under.TomekLinks()),
    FunctionSampler(),
]
CATEGORICAL = np.array([False, False, False, False, True, True])


def name(sampler):
    return type(sampler).__name__


def blobs(sizes, distance, seed=0):
    y = np.repeat(np.arange(len(sizes)), sizes)
    return np.random.default_rng(seed).normal(size=(len(y), 2)) + distance * y[:, None], y


def mixed_table(sizes):
    """Two numbers, a constant, an empty column and two categories, with gaps."""
    rng = np.random.default_rng(1)
    numbers, y = blobs(sizes, 1)
    codes = 3 * rng.integers([3, 40], size=(len(y), 2))
    values = np.column_stack([numbers, np.full((len(y), 2), [0.1, np.nan]), codes])
    values[rng.random(values.shape) < [0, 0.2, 0, 0, 0.2, 0]] = np.nan
    return values, y


def balance(sampler, values, y, categorical=None, seed=0):
    categorical = np.zeros(values.shape[1], bool) if categorical is None else categorical
    return resample(sampler, values, y, np.ones(len(y)), categorical, seed)[:2]


@pytest.mark.parametrize("sizes", [(40, 1), (40, 2), (40, 5), (40, 15, 1, 1)], ids=str)
@pytest.mark.parametrize("sampler", TEN + OTHERS, ids=name)
def test_mixed_tables_with_tiny_classes(sampler, sizes):
    values, y = mixed_table(sizes)
    weights = 1 + np.random.default_rng(0).random(len(y))
    rows, labels, new_weights = resample(sampler, values, y, weights, CATEGORICAL, 0)

    assert set(labels) == set(y)
    real = {(row.tobytes(), *rest) for row, *rest in zip(values, y, weights, strict=True)}
    for row, label, weight in zip(rows, labels, new_weights, strict=True):
        is_real = (row.tobytes(), label, weight) in real
        assert is_real or weight == pytest.approx(weights[y == label].mean())
        for feature in 2, 3, 4, 5:
            assert str(row[feature]) in map(str, values[y == label, feature])
    assert not np.isnan(rows[:, 0]).any()


@pytest.mark.parametrize("sizes", [(1, 1), (2, 1), (3, 2), (60, 12), (20, 0, 5)], ids=str)
@pytest.mark.parametrize("n_categories", [1, 2, 5])
@pytest.mark.parametrize("sampler", TEN, ids=name)
def test_only_categories(sampler, n_categories, sizes):
    _, y = blobs(sizes, 0)
    values = np.random.default_rng(0).integers(n_categories, size=(len(y), 1)).astype(float)
    rows, labels = balance(sampler, values, y, np.array([True]))
    assert set(labels) == set(y)
    assert set(zip(rows[:, 0], labels, strict=True)) <= set(zip(values[:, 0], y, strict=True))


@pytest.mark.parametrize("sampler", TEN, ids=name)
def test_the_result_is_the_samplers_own_on_features_of_one_scale(sampler):
    rng = np.random.default_rng(0)
    column, y = rng.normal(size=200), (np.arange(200) < 60).astype(int)
    values = np.column_stack([np.sort(column), rng.permutation(column)])
    y[rng.random(200) < 0.1] = 1
    seeded = type(sampler)(**({"random_state": 3} if hasattr(sampler, "random_state") else {}))
    rows, labels = balance(seeded, values, y)
    expected, expected_labels = seeded.fit_resample(values, y)
    assert_array_equal(np.bincount(labels), np.bincount(expected_labels))
    if not isinstance(sampler, SAMPLERS["safe-level-smote"] | SAMPLERS["sbc"]):
        # Those two draw per coordinate, so the embedding's extra one shifts their stream.
        assert_allclose(np.sort(rows, axis=0), np.sort(expected, axis=0), atol=1e-5)


@pytest.mark.parametrize("sampler", TEN, ids=name)
def test_units_do_not_matter(sampler):
    values, y = mixed_table((90, 25))
    values = values.round()  # Many distances tie.
    unit, origin = np.array([1e9, 0.007, 3, 1, 1, 1]), np.array([0, 273.15, 0, 0, 0, 0])
    rows, labels = balance(sampler, values, y, CATEGORICAL)
    converted, converted_labels = balance(sampler, values * unit + origin, y, CATEGORICAL)
    assert_array_equal(converted_labels, labels)
    assert_allclose((converted - origin) / unit, rows, atol=1e-6)


@pytest.mark.parametrize("outlier", [1e6, 1e300])
def test_an_outlier_does_not_flatten_its_feature(outlier):
    values, y = blobs((200, 20), 0)
    values[:, 0] += 20 * y
    values[0, 0] = -outlier
    rows, _ = balance(under.EditedNearestNeighbours(), values, y)
    assert_array_equal(rows, values)


def test_gaps_are_never_filled_with_a_typical_value():
    values, y = blobs((200, 20), 50)
    values[-8:, 1] = np.nan
    for sampler in over.SMOTE(k_neighbors=15), SAMPLERS["safe-level-smote"](k_neighbors=15):
        added = balance(sampler, values, y)[0][len(y) :, 1]
        assert 0.1 < np.isnan(added).mean() < 0.6
        assert np.nanmin(added) >= np.nanmin(values[y == 1, 1])


def test_equal_rows_keep_their_own_weights():
    values, y = np.zeros((6, 1)), np.array([0, 0, 0, 0, 1, 1])
    for sampler in over.SMOTE(), over.RandomOverSampler():
        weights = resample(sampler, values, y, np.arange(1.0, 7), np.array([False]), 0)[2]
        assert_array_equal(weights, [1, 2, 3, 4, 5, 6, 5.5, 5.5])


@pytest.mark.parametrize(("sizes", "distance"), [((200, 20), 30), ((51, 50), 30), ((51, 50), 4)])
@pytest.mark.parametrize("sampler", TEN, ids=name)
def test_easy_classes_stay_easy(sampler, sizes, distance):
    rows, labels = balance(sampler, *blobs(sizes, distance))
    tree = DecisionTreeClassifier(min_samples_leaf=5, random_state=0).fit(rows, labels)
    assert tree.score(*blobs((200, 200), distance, seed=1)) > 0.93
    assert np.bincount(labels).min() >= 20


@pytest.mark.parametrize("sampler", [over.ADASYN, over.BorderlineSMOTE])
def test_smote_adds_what_an_idle_over_sampler_was_asked_for(sampler):
    values, y = blobs((200, 20), 30)
    rows, labels = balance(sampler(sampling_strategy=0.5), values, y)
    assert_array_equal(np.bincount(labels), [200, 100])
    assert len(np.unique(rows, axis=0)) == 300


def test_a_class_that_is_cleaned_away_comes_back():
    values, y = blobs((200, 5), 0)
    cleaner = under.EditedNearestNeighbours(sampling_strategy="all")
    assert 1 not in cleaner.fit_resample(values, y)[1]
    rows, labels = balance(cleaner, values, y)
    assert_array_equal(rows[labels == 1], values[y == 1])
    assert np.sum(labels == 0) < 200


def test_a_requested_size_is_honoured():
    _, labels = balance(SAMPLERS["sbc"](), *blobs((200, 5), 3))
    assert_array_equal(np.bincount(labels), [5, 5])


@pytest.mark.parametrize("sampler", [over.SMOTE(), SMOTEENN(), SMOTEENN(smote=over.SMOTE())])
def test_the_seed_decides_and_the_sampler_is_untouched(sampler):
    before, data = pickle.dumps(sampler), blobs((60, 4), 3)
    first, again, other = (balance(sampler, *data, seed=seed)[0] for seed in (0, 0, 1))
    assert_array_equal(first, again)
    assert not np.array_equal(first, other)
    assert pickle.dumps(sampler) == before


@pytest.mark.parametrize("sampler", [over.SMOTE, over.ADASYN, SMOTEENN])
def test_the_users_random_state_wins(sampler):
    data = blobs((60, 10), 30)
    first, other = (balance(sampler(random_state=7), *data, seed=seed)[0] for seed in (0, 1))
    assert_array_equal(first, other)


def test_many_categories_cost_less_than_a_column_each():
    values, y = blobs((2900, 100), 1)
    values[:, 1] = np.arange(3000) % 1000
    tracemalloc.start()
    balance(over.SMOTE(), values, y, np.array([False, True]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3000 * 1000 * 8 / 2


@pytest.mark.parametrize(
    ("sampler", "message"),
    [
        ("smote", "fit_resample"),
        (over.SMOTE, "fit_resample"),
        (make_pipeline(StandardScaler(), over.SMOTE()), "got StandardScaler"),
        (over.SMOTE(k_neighbors=0), "k_neighbors"),
        (over.SVMSMOTE(svm_estimator=SVC(kernel="precomputed")), "Precomputed"),
        (over.ADASYN(n_neighbors="five"), "n_neighbors"),
        (over.ADASYN(sampling_strategy={9: 100}), r"names \[9\], but the classes are \[0, 1\]"),
        (under.TomekLinks(sampling_strategy=None), "sampling_strategy"),
        (SMOTEENN(sampling_strategy="most"), "sampling_strategy"),
    ],
)
def test_a_users_mistake_is_an_error(sampler, message):
    with pytest.raises(ValueError, match=message):
        balance(sampler, *blobs((20, 2), 30))
