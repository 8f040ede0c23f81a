from math import inf

import pytest

from pymoo_fuzzy.fuzzy.partitions import NumericPartition


def test_a_shift_moves_the_whole_label_by_a_share_of_the_nearest_gap():
    partition = NumericPartition("x", ("a", "b", "c"), (0, 10, 40), shifts=(0.2, -0.5, 0.1))
    assert partition.membership((0,)).corners == (-inf, -inf, 2, 12)
    assert partition.membership((1,)).corners == (-5, 5, 5, 35)
    assert partition.membership((1, 2)).corners == (-5, 5, inf, inf)
    assert partition.membership((2,)).corners == (13, 43, inf, inf)


@pytest.mark.parametrize(
    ("labels", "peaks", "shifts", "cause"),
    [
        (("a", "b"), (1, 1), (), "increasing"),
        (("a",), (1,), (), "two or more"),
        (("a", "b"), (0, 1, 2), (), "2 labels but 3 peaks"),
        (("a", "a"), (0, 1), (), "same name"),
        (("a", "b"), (0, inf), (), "peaks"),
        (("a", "b"), (0, 1), (0, 0.6), "shifts"),
    ],
)
def test_bad_partitions_are_refused(labels, peaks, shifts, cause):
    with pytest.raises(ValueError, match=cause):
        NumericPartition("x", labels, peaks, shifts)
