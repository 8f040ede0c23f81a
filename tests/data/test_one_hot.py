import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.data.one_hot import one_hot_groups

rng = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "owner": rng.random(500) < 0.3,
        "colour": rng.choice(["red", "dark_blue", "green"], 500),
        "size": rng.choice(list("abcd"), 500, p=[0.3, 0.006, 0.294, 0.4]),
        "town": rng.integers(0, 25, 500).astype(str).astype(object) + "th",
    }
)
Y = np.arange(500) % 2


def groups_of(X, names):
    found = one_hot_groups(TrainingSet.from_table(X, Y), range(len(names)))
    return {frozenset(names[list(group.features)]): group.allows_none for group in found}


@pytest.mark.parametrize("drop_first", [False, True])
@pytest.mark.parametrize("layout", ["frame", "shuffled frame", "array"])
def test_each_categorical_column_gives_one_group(drop_first, layout):
    X = pd.get_dummies(TABLE, drop_first=drop_first)
    X = X.sample(frac=1, axis=1, random_state=0) if layout == "shuffled frame" else X
    expected = {frozenset(X.filter(like=name)): drop_first for name in ("colour", "size", "town")}
    assert groups_of(X.to_numpy(float) if layout == "array" else X, X.columns) == expected


def test_columns_apart_and_without_a_prefix_are_found():
    X = pd.get_dummies(TABLE["colour"])
    X.insert(1, "owner", TABLE["owner"])
    assert groups_of(X, X.columns) == {frozenset(TABLE["colour"]): False}


@pytest.mark.parametrize(("prefix", "n_groups"), [("has_", 0), ("x", 0), ("onehot__colour_", 1)])
def test_rare_flags_are_a_group_only_by_their_name(prefix, n_groups):
    X = pd.DataFrame(np.eye(100)[np.arange(500) % 100, :4]).add_prefix(prefix)
    assert len(groups_of(X, X.columns)) == n_groups


def test_gaps_do_not_count_as_a_dropped_category():
    X = pd.get_dummies(TABLE["colour"], dtype=float)
    X[:20] = np.nan
    assert groups_of(X, X.columns) == {frozenset(X): False}
