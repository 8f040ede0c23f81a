import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.marking import SoftMarking
from pymoo_fuzzy.objectives import Variants, penalised_loss
from pymoo_fuzzy.search.growth import _PATIENCE, Growth, spread_over
from pymoo_fuzzy.search.vocabulary import Vocabulary
from tests import tables


def start(X, y, max_rules=None, given=(), **marking):
    data = TrainingSet.from_table(X, y)
    frame = data.knowledge_base(given, log_odds=True)
    return Growth.start(Vocabulary(data, True, True), SoftMarking(**marking), frame, 3, max_rules)


def grow(*table, **settings):
    return list(start(*table, **settings).by_scan())[-1]


def sizes(growth):
    return [stage.knowledge_base.n_conditions for stage in growth.stages]


def conjunction():
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice(["p", "q", "r"], 3000) for name in "abcd"})
    return X, rng.random(3000) < np.where((X.a == "p") & (X.b != "q") & (X.c != "r"), 0.9, 0.05)


def test_a_rule_is_refined_in_its_place():
    growth = grow(*conjunction())
    *_, before, best = (stage.knowledge_base for stage in growth.stages[: growth.best + 1])
    assert (best.n_rules, best.n_conditions) == (before.n_rules, before.n_conditions + 1)
    assert set(before.rules[-1].conditions) < set(best.rules[-1].conditions)
    assert best.antecedent(best.rules[-1]) == "a is p AND b is not q AND c is not r"


def test_a_given_rule_is_not_refined():
    first = start(*conjunction(), given=["IF a is p THEN True"])
    for stage in list(first.by_scan())[-1].stages:
        assert stage.knowledge_base.rules[0][:2] == first.step.learned.rules[0][:2]


def test_each_state_is_kept_as_a_stage_and_left_as_it_was(loans):
    states = list(start(*loans).by_scan())
    assert [state.step.learned for state in states] == [s.knowledge_base for s in states[-1].stages]
    assert sizes(states[-1])[0] == 0
    assert sizes(states[-1])[-1] > 3
    assert np.diff(sizes(states[-1])).max() <= 2


@pytest.mark.parametrize("penalty", [0, 1, 10])
def test_the_stage_of_least_loss_and_price_is_chosen(penalty):
    growth = grow(*tables.loans(2000), penalty=penalty)
    vocabulary, expected = growth.step.vocabulary, []
    data = vocabulary.rows
    for base, _ in growth.stages:
        loss = penalised_loss(Variants.of(data.with_means(base), data))[0]
        terms = [term for rule in base.rules for term in vocabulary.terms_of(rule)]
        prices = vocabulary.costs[terms] + penalty * data.likelihood.price
        expected.append(2 * data.loss_weights.sum() * loss + prices.sum())
    np.testing.assert_allclose([stage.priced_loss for stage in growth.stages], expected, rtol=1e-3)
    assert growth.best == np.argmin(expected) > 0


def test_growth_ends_after_a_few_steps_that_are_not_worth_their_price():
    table = tables.loans(4000)
    dear, free = grow(*table, penalty=30), grow(*table, penalty=0)
    assert dear.has_ended
    assert len(dear.stages) - 1 - dear.best == _PATIENCE
    assert len(dear.stages) < len(free.stages)


def test_no_stage_has_more_rules_than_allowed():
    growth = grow(*tables.loans(2000), max_rules=2)
    assert max(stage.knowledge_base.n_rules for stage in growth.stages) == 2


def test_a_few_stages_are_spread_over_the_sizes_with_the_best_first():
    growth = grow(*tables.loans(2000))
    best, *others = spread_over(growth, 4)
    assert best is growth.stages[growth.best].knowledge_base
    assert others[0] is growth.stages[1].knowledge_base
    assert len({base.n_conditions for base in (best, *others)}) == len(others) + 1 <= 4


@pytest.mark.parametrize(("n_rows", "n_features"), [(300, 5), (300, 20), (1000, 10)])
def test_the_test_against_noise_keeps_chance_rules_out(n_rows, n_features):
    def counts(n_tables, **marking):
        noise = np.random.default_rng(0).random((n_tables, n_rows, n_features + 1))
        growths = [grow(table[:, 1:], table[:, 0] < 0.3, **marking) for table in noise]
        return [growth.stages[growth.best].knowledge_base.n_rules for growth in growths]

    tested = counts(30)
    assert np.median(tested) == 0
    assert np.mean(tested) <= 1 < np.mean(counts(8, evidence=0))


@pytest.mark.parametrize("seed", range(3))
def test_a_weak_signal_passes_that_test(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((1500, 10))
    growth = grow(X, rng.random(1500) < 0.2 + 0.25 * X[:, 3])
    assert 3 in growth.stages[growth.best].knowledge_base.used_features
