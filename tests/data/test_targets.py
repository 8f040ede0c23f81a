import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet

X = np.arange(8.0).reshape(-1, 1)
Y = [0, 0, 0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("y", "options", "cause"),
    [
        ([1] * 8, {}, "one class"),
        (np.linspace(0, 1, 8), {}, "continuous"),
        ([*Y[:7], np.nan], {}, "missing .* row 7"),
        ([*"aaaabbb", np.nan], {}, "missing .* row 7"),
        (pd.Series([*"aaaabbb", None]), {}, "missing .* row 7"),
        (pd.Series([*"aaaa", 1, 1, 1, 1]), {}, "mixes text and numbers"),
        (pd.cut(np.arange(8), 2), {}, "Interval. Classes must be"),
        (pd.Series(np.linspace(0, 1, 8), name="price"), {}, "'price' is continuous"),
        (Y[:7], {}, "8 rows, but y has 7"),
        (Y, {"class_weight": {2: 1}}, "class_weight names"),
        (Y, {"class_weight": {1: 0}}, "above 0"),
        (Y, {"class_weight": "even"}, "class_weight must"),
        (Y, {"sample_weight": [-1] * 8}, "not negative"),
        (Y, {"sample_weight": [1] * 6 + [0, 0]}, "one class"),
    ],
)
def test_bad_targets_and_weights_name_the_cause(y, options, cause):
    with pytest.raises(ValueError, match=cause):
        TrainingSet.from_table(X, y, **options)


def test_too_many_classes_are_refused():
    with pytest.raises(ValueError, match="101 classes; the limit is 100"):
        TrainingSet.from_table(np.zeros((101, 1)), np.arange(101))


@pytest.mark.parametrize(
    ("class_weight", "majority"), [("balanced", 1 / 3), (None, 1), ({0: 2, 1: 10}, 0.2)]
)
def test_minority_rows_weigh_one(class_weight, majority):
    data = TrainingSet.from_table(X, Y, class_weight=class_weight)
    np.testing.assert_allclose(data.weights, [majority] * 6 + [1, 1])


def test_weights_that_sum_to_one_count_as_whole_rows():
    np.testing.assert_allclose(TrainingSet.from_table(X, Y, sample_weight=[1 / 8] * 8).counts, 1)


def test_classes_as_bytes_become_text():
    labels = np.array([b"no", b"yes"] * 4, dtype=object)
    assert TrainingSet.from_table(X, labels).classes.tolist() == ["no", "yes"]
