import numpy as np
import pytest

from pymoo_fuzzy import FuzzyRuleClassifier
from pymoo_fuzzy.data.loss import Likelihood


def likelihood(*sizes, effective=None, class_factors=None):
    sizes = np.array(sizes, float)
    return Likelihood(
        sizes, np.array(effective or sizes), np.array(class_factors or np.ones(len(sizes)))
    )


def test_the_rows_outside_the_largest_class_set_the_scale():
    assert likelihood(900, 100).root == likelihood(36, 5000, 64).root == 10


def test_a_mild_imbalance_keeps_the_real_likelihood():
    np.testing.assert_allclose(likelihood(3000, 1000, 800).factors, 1)


def test_a_handful_of_rare_rows_count_however_many_others_there_are():
    totals = [likelihood(size, 9).factors * [size, 9] for size in (10_000, 1_000_000)]
    ratios = [common / rare for common, rare in totals]
    assert 1 < ratios[0] == pytest.approx(ratios[1])
    assert ratios[0] < 50
    assert totals[0][1] == pytest.approx(9)


def test_the_scale_of_weights_is_no_evidence():
    plain, heavy = likelihood(300, 100), likelihood(3e5, 1e5, effective=[300, 100])
    np.testing.assert_allclose(heavy.factors * 1000, plain.factors)
    assert (heavy.price, heavy.cost_share) == (plain.price, plain.cost_share)


def test_a_class_without_rows_changes_nothing():
    np.testing.assert_allclose(likelihood(5000, 0, 9).factors[::2], likelihood(5000, 9).factors)


def test_shifts_turn_the_fitted_rates_into_those_of_the_class_weights():
    weighted = likelihood(5000, 9, class_factors=[1, 20])
    common, rare = weighted.class_sizes * weighted.factors * np.exp(weighted.shifts)
    assert rare / common == pytest.approx(20 * 9 / 5000)


def test_costs_and_the_price_grow_with_the_rare_rows():
    scales = [likelihood(10**6, rare) for rare in (1, 10, 100, 1000, 100_000)]
    shares, prices = np.transpose([(each.cost_share, each.price) for each in scales])
    assert 0 < shares[0] < shares[-1] == 1
    assert 0 < prices[0] < prices[-1]
    assert (np.diff([shares, prices]) >= 0).all()


def test_class_weights_move_the_baseline_and_leave_the_rules_alone(loans):
    plain, costly = (
        FuzzyRuleClassifier(class_weight=weights, random_state=0).fit(*loans).knowledge_base_
        for weights in (None, {"bad": 20})
    )
    assert [rule[:2] for rule in plain.rules] == [rule[:2] for rule in costly.rules]
    np.testing.assert_allclose(plain.weights, costly.weights, atol=0.011)
    shift = np.diff(plain.baseline) - np.diff(costly.baseline)
    assert shift == pytest.approx(np.log(20), abs=0.01)
