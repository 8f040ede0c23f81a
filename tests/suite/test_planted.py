import numpy as np
import pytest

from pymoo_fuzzy.suite import make_planted


def test_size_and_imbalance_are_as_asked():
    X, y, rules = make_planted(250, 7, n_rules=3, n_conditions=4, minority_share=0.08)
    assert X.shape == (250, 7)
    assert np.bincount(y).tolist() == [230, 20]
    assert list(map(len, rules)) == [4, 4, 4]


@pytest.mark.parametrize("noise", [0, 0.2])
def test_the_rules_separate_the_classes_but_for_the_noise(noise):
    X, y, rules = make_planted(300, noise=noise)

    def firing(row, rule):
        return min(row[j] if label == "high" else 1 - row[j] for j, label in rule.items())

    scores = np.array([max(firing(row, rule) for rule in rules) for row in X])
    overlap = scores[y == 0].max() - scores[y == 1].min()
    assert (overlap > 0) == (noise > 0)
    assert overlap < 2 * noise


def test_the_seed_decides_the_table():
    first, again, other = (make_planted(random_state=seed)[0] for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize(
    "setting", [{"n_conditions": 11}, {"minority_share": 0}, {"n_samples": 1.5}, {"noise": -1}]
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises((ValueError, TypeError), match=next(iter(setting))):
        make_planted(**setting)
