import numpy as np
import pytest

from pymoo_fuzzy.choice import choose, knee, most_accurate, pseudo_weights

F = np.array([[-5.0, 1], [-9, 2], [-10, 3]])


def test_each_choice_takes_its_point():
    assert most_accurate(F) == 2
    assert knee(F) == 1
    assert knee(F[::2]) == 1
    assert [pseudo_weights(w)(F) for w in ([0, 1], [1, 1], [1, 0])] == [0, 1, 2]


@pytest.mark.parametrize("choice", [most_accurate, knee, pseudo_weights([1, 1])])
def test_a_one_point_front_is_no_trouble(choice):
    assert choice(F[:1]) == 0


def test_only_solutions_worth_taking_are_offered():
    assert choose(most_accurate, F, np.array([1, 1, -np.inf])) == 1
    assert choose(None, F, np.array([3, 2, 1])) == 0
    assert choose(knee, F, np.full(3, -np.inf)) is None
    with pytest.raises(ValueError, match="index"):
        choose(lambda front: front[0], F, np.ones(3))
