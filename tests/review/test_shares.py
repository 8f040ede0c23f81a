from dataclasses import replace
from functools import reduce
from itertools import permutations

import numpy as np
import pytest
from scipy.special import expit

from pymoo_fuzzy import Labels, TrainingSet
from pymoo_fuzzy.fuzzy.firing import T_NORMS
from pymoo_fuzzy.fuzzy.matching import IntervalMatching
from pymoo_fuzzy.fuzzy.reasonings import Choquet
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.review import shapley
from pymoo_fuzzy.review.shares import feature_shares
from tests import reference, tables


def einstein(a, b):
    return a * b / (2 - a - b + a * b)


def euclidean(votes):
    return np.sqrt((votes**2).sum(axis=0))


def choquet(votes, power=2):
    """Each step down the sorted votes counts by the share of the positive votes above it."""
    ranked = np.sort(votes, axis=0)[::-1]
    shares = np.arange(1, len(votes) + 1)[:, None] / np.maximum((votes > 0).sum(axis=0), 1)
    return (-np.diff(ranked, axis=0, append=0) * shares**power).sum(axis=0)


REASONINGS = {
    "additive": lambda votes: votes.sum(axis=0),
    "winning": lambda votes: votes.max(axis=0),
    Choquet((2, 2, 2, 2)): choquet,
    euclidean: euclidean,
}
CURVES = {"small": lambda x: expit((0.4 - x) * 9), "large": lambda x: expit((x - 0.6) * 9)}
LABELS = [Labels(), Labels(shape="gaussian"), Labels(features={"debt": CURVES}), Labels()]
JOIN = {
    einstein: lambda degrees: reduce(einstein, degrees),
    "product": lambda degrees: np.prod(degrees, axis=0),
    "minimum": lambda degrees: np.min(degrees, axis=0),
    "lukasiewicz": lambda degrees: np.maximum(1 - np.sum(1 - np.array(degrees), axis=0), 0),
}


def by_definition(worth, players):
    """Average each player's gain over every order in which the players could arrive."""
    orders, worths = list(permutations(players)), {}
    gains = dict.fromkeys(players, 0.0)
    for order in orders:
        for position, player in enumerate(order):
            before, after = frozenset(order[:position]), frozenset(order[: position + 1])
            worths.update({group: worth(group) for group in (before, after) if group not in worths})
            gains[player] = gains[player] + (worths[after] - worths[before]) / len(orders)
    return np.array(list(gains.values()))


def plain_scores(base, values, known):
    """Return the scores when only the features in `known` take the rows' own degrees."""
    degrees = dict(zip(base.conditions, base.memberships(values), strict=True))
    scores = np.zeros((len(base.classes), len(values)))
    votes = [[] for _ in base.classes]
    for rule in base.rules:
        taken = [
            degrees[c] if c.feature in known else np.full(len(values), base.means[c])
            for c in rule.conditions
        ]
        votes[rule.consequent].append(rule.weight * JOIN[base.t_norm](taken))
    for class_index, own in enumerate(votes):
        if own:
            scores[class_index] = REASONINGS[base.reasoning](np.array(own))
    return scores + np.array(base.baseline)[:, None] * base.log_odds


def random_model(seed, n_rules, **options):
    rng = np.random.default_rng(seed)
    X, _ = tables.loans(60, seed)
    y = np.arange(60) % (2 + seed % 3)
    data = TrainingSet.from_table(X.drop(columns="branch"), y, labels=LABELS[seed % 4])
    rules = reference.random_rules(data, n_rules, rng)
    base = data.knowledge_base(rules, log_odds=bool(seed % 2), **options)
    if seed % 4 == 0:
        base = data.with_means(IntervalMatching().widen(base))
    classes = rng.integers(len(base.classes), size=len(data.values))
    return base, data.values, classes, (classes + 1) % len(base.classes)


@pytest.mark.parametrize("t_norm", T_NORMS)
@pytest.mark.parametrize("n_features", [1, 2, 3, 5, 6])
def test_one_rules_shares_follow_the_definition(t_norm, n_features):
    rng = np.random.default_rng(0)
    degrees, means = rng.choice([0, 0.5, 0.8, 0.9, 0.95, 1, 1], (2, n_features, 200))

    def worth(group):
        return JOIN[t_norm]([(degrees if k in group else means)[k] for k in range(n_features)])

    expected = by_definition(worth, range(n_features))
    np.testing.assert_allclose(shapley.firing_shares(degrees, means, t_norm), expected, atol=1e-12)


@pytest.mark.parametrize("t_norm", JOIN)
@pytest.mark.parametrize("reasoning", REASONINGS)
@pytest.mark.parametrize("seed", range(6))
def test_small_models_have_the_shapley_values_of_their_margin(seed, reasoning, t_norm):
    base, values, classes, rivals = random_model(seed, 10, reasoning=reasoning, t_norm=t_norm)
    rows = np.arange(len(values))

    def margin(known):
        scores = plain_scores(base, values, known)
        return scores[classes, rows] - scores[rivals, rows]

    sharing, expected = feature_shares(base), by_definition(margin, base.used_features)
    assert not sharing.caveat
    np.testing.assert_allclose(sharing.of(values, classes, rivals), expected, atol=1e-12)


@pytest.mark.parametrize("t_norm", JOIN)
@pytest.mark.parametrize("reasoning", REASONINGS)
@pytest.mark.parametrize("seed", range(8))
def test_shares_add_up_for_any_model(seed, reasoning, t_norm):
    base, values, classes, rivals = random_model(seed, 120, reasoning=reasoning, t_norm=t_norm)
    sharing, rows = feature_shares(base), np.arange(len(values))
    average = plain_scores(base, values, ())
    np.testing.assert_allclose(sharing.average_scores, average[:, 0], atol=1e-12)
    gains = base.scores(values).T - average
    total = sharing.of(values, classes, rivals).sum(axis=0)
    np.testing.assert_allclose(total, gains[classes, rows] - gains[rivals, rows], atol=1e-10)


@pytest.mark.parametrize("t_norm", T_NORMS)
@pytest.mark.parametrize("reasoning", ["additive", "winning", euclidean])
def test_long_rules_add_up_over_many_chunks_and_a_gap_has_no_share(reasoning, t_norm):
    rng = np.random.default_rng(0)
    X = np.where(rng.random((5000, 40)) < 0.98, 1, rng.random((5000, 40)))
    X[::2, 0] = np.nan
    data = TrainingSet.from_table(X, np.arange(5000) % 2)
    tops = [Condition(f, (len(p.labels) - 1,)) for f, p in enumerate(data.partitions)]
    rules = [Rule(tuple(tops[k : k + 12 + 3 * k]), k % 2, 1 + k / 50) for k in range(8)]
    base = data.knowledge_base(rules, reasoning=reasoning, t_norm=t_norm)
    sharing = feature_shares(base)
    shares = sharing.of(X, np.ones(5000, int), np.zeros(5000, int))
    gains = base.scores(X) - sharing.average_scores
    assert np.ptp(gains[:, 1] - gains[:, 0]) > 0.5
    np.testing.assert_allclose(shares.sum(axis=0), gains[:, 1] - gains[:, 0], atol=1e-10)
    assert not shares[0, ::2].any()
    is_exact = reasoning == "additive" and t_norm in ("product", "minimum")
    assert bool(sharing.caveat) != is_exact


def test_the_engine_names_each_classes_strongest_rule():
    base, values, *_ = random_model(1, 6)
    base = replace(base, means={})
    votes = base.firing(values) * base.weights[:, None]
    winners = base.engine.winners(values, base.consequents, len(base.classes), base.weights)
    for class_index, found in enumerate(winners):
        own = votes * (base.consequents == class_index)[:, None]
        assert found.tolist() == np.where(own.any(axis=0), own.argmax(axis=0), -1).tolist()
