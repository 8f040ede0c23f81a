"""The suite's objectives against a plain version that takes one rule at a time."""

import numpy as np
import pytest

from pymoo_fuzzy.suite import make_planted, votes
from pymoo_fuzzy.suite.catalogue import Definition
from pymoo_fuzzy.suite.genes import Bits, BitsAndShifts, RuleSets, Shifts, Weights
from pymoo_fuzzy.suite.table import Table

VALUES, Y, _ = make_planted(120, 7, minority_share=0.4)
TABLE = Table(VALUES, Y, (3,))
ORDERED = np.sort(VALUES[::2], axis=0)
SCALED = np.clip((VALUES - ORDERED[3]) / (ORDERED[-4] - ORDERED[3]), 0, 1)


def firing(rule, shifts):
    degrees = [1 - 2 * abs(SCALED[:, c // 3] - c % 3 / 2 - shifts.get(c, 0)) for c in rule]
    return np.clip(degrees, 0, 1).prod(axis=0)


def plain_measures(rules, part, weights=None, shifts=()):
    scores, y = np.zeros((2, len(Y))), Y[part]
    for place, rule in enumerate(rules):
        a, b = (firing(rule, {})[::2][Y[::2] == k].mean() for k in (0, 1))
        weight = abs(a - b) / max(a + b, 1e-12) if weights is None else weights[place]
        scores[int(b > a)] += weight * firing(rule, dict(zip(USED, shifts, strict=False)))
    scores, is_upper = scores[:, part], SCALED[part, 0] > 0.5
    given, is_silent = scores.argmax(axis=0), ~scores.any(axis=0)
    squares = 2 * ((scores[1] + 0.05) / (scores.sum(axis=0) + 0.1) - y) ** 2
    return {
        votes.class_error(1): np.mean(given[y == 1] != 1),
        votes.brier_score: (squares[y == 0].mean() + squares[y == 1].mean()) / 2,
        votes.rejected: is_silent.mean(),
        votes.mistaken: np.mean((given != y) & ~is_silent),
        votes.parity_gap: abs(given[is_upper].mean() - given[~is_upper].mean()),
        votes.n_conditions: sum(map(len, rules)),
        votes.feature_cost: sum(1 + j % 5 for j in {c // 3 for rule in rules for c in rule}),
    }


def listed(rules):
    return [[c for c in rule if c >= 0] for rule in rules.tolist() if max(rule) >= 0]


CANDIDATES = TABLE.candidates(8)
USED = np.unique(CANDIDATES[CANDIDATES >= 0])
MEANINGS = [
    (Bits(TABLE, 8, 3), lambda x: {"rules": listed(CANDIDATES[x > 0.5])[:3]}),
    (Weights(TABLE, 8), lambda x: {"rules": listed(CANDIDATES), "weights": x}),
    (Shifts(TABLE, 8), lambda x: {"rules": listed(CANDIDATES), "shifts": x}),
    (
        BitsAndShifts(TABLE, 8),
        lambda x: {"rules": listed(CANDIDATES[x[:8] > 0.5]), "shifts": x[8:]},
    ),
    (RuleSets(TABLE, 4, 2), lambda x: {"rules": listed(np.rint(x).astype(int).reshape(4, 2))}),
]


@pytest.mark.parametrize("first_row", [0, 1], ids=["training", "held_out"])
@pytest.mark.parametrize(("genes", "meaning"), MEANINGS)
def test_measures_match_a_plain_version(genes, meaning, first_row):
    X = np.random.default_rng(0).uniform(genes.xl, genes.xu, (6, len(genes.xl)))
    rows = TABLE.held_out if first_row else TABLE.training
    for place, x in enumerate(X):
        expected = plain_measures(part=slice(first_row, None, 2), **meaning(x))
        F, _ = Definition(genes, list(expected)).measure(X, rows)
        np.testing.assert_allclose(F[place], list(expected.values()), atol=1e-4)
