"""Sampling, crossover and mutation for `PittsburghProblem`, whose solution is a set of rules."""

from typing import Any

import numpy as np
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.sampling import Sampling

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.operators.contract import EvolvesRuleSet

# How often a mutation is of each kind.
_CHANGES = {"step": 0.25, "redraw": 0.25, "shorten": 0.1, "new rule": 0.3, "drop rule": 0.1}
# How far a condition may step among those of its feature.
_STEPS = np.array([-2, -1, 1, 2])
# The share of children whose baseline moves in place of a rule, and the spread of a move.
_OFFSET_RATE, _OFFSET_STEP = 0.3, 0.25
# Of so many conditions that are drawn, a rule takes the one that its row meets best.
_TRIES = 3


class RuleSetSampling(Sampling):
    """Build sets of every size from training rows, and half of them from the problem's `start`."""

    def _do(
        self, problem: EvolvesRuleSet, n_samples: int, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        rng, shape = random_state, (n_samples, problem.max_rules)
        rows = _draw_rows(problem, shape, rng)
        terms = _rules_from_rows(problem, rows.ravel(), rng).reshape(*shape, -1)
        sizes = rng.integers(1, problem.max_rules + 1, n_samples)
        # The set without rules ends most fronts, so finding it should not count as search.
        sizes[1:2] = 0
        terms[np.arange(problem.max_rules) >= sizes[:, None]] = -1
        offsets = rng.uniform(-1, 1, (n_samples, problem.n_offsets))
        offsets[::2] = 0
        further = np.hstack([np.full((n_samples, problem.n_class_genes), -1), offsets])
        for solution in range(0, n_samples if problem.start else 0, 2):
            # The first is the start itself, as far as it fits. The others are parts of it.
            given = problem.start if solution == 0 else _shuffled(problem.start, rng)
            terms[solution] = -1
            for place, rule in enumerate(given[: sizes[solution] if solution else shape[1]]):
                kept = _shuffled(rule, rng)[: problem.max_conditions]
                terms[solution, place, : len(kept)] = kept
        return problem.encode(terms, further)


class RuleSetCrossover(Crossover):
    """Deal the rules of two parents out to two children, in shares that are drawn at random.

    Parameters
    ----------
    prob : float
        The share of matings that cross.
    """

    def __init__(self, prob: float = 0.5) -> None:
        super().__init__(n_parents=2, n_offsprings=2, prob=prob)

    def _do(
        self, problem: EvolvesRuleSet, X: np.ndarray, *, random_state: Any, **_: Any
    ) -> np.ndarray:
        n_matings, n_places = X.shape[1], problem.max_rules
        terms, further = problem.decode(X.reshape(2 * n_matings, -1))
        pooled = np.concatenate([terms[:n_matings], terms[n_matings:]], axis=1)
        shares = random_state.random((n_matings, 2)).repeat(n_places, axis=1)
        to_first = random_state.random(shares.shape) < shares
        pooled = np.concatenate([pooled, pooled])
        pooled[np.concatenate([~to_first, to_first])] = -1
        dealt = _shuffled_first(pooled[:, :, 0] >= 0, random_state)[:, :n_places]
        if problem.n_class_genes:
            classes = np.hstack([further[:n_matings, :n_places], further[n_matings:, :n_places]])
            further[:, :n_places] = np.take_along_axis(np.vstack([classes, classes]), dealt, axis=1)
        children = pooled[np.arange(len(pooled))[:, None], dealt]
        return problem.encode(children, further).reshape(X.shape)


class RuleSetMutation(Mutation):
    """Make one change to each set of rules, and then perhaps take a Michigan step.

    A condition moves to a neighbouring label, is drawn again, added or dropped; or a rule is built
    from a training row, or dropped.

    Parameters
    ----------
    michigan : float
        The share of children that then have the least useful fifth of their rules replaced, by
        rules built from rows that they get wrong and by mutants of their other rules. The step
        scores the child, which counts as an evaluation.
    prob : float
        The share of children that mutate.
    """

    def __init__(self, michigan: float = 0.0, prob: float = 1.0) -> None:
        check_number("michigan", michigan, 0, 1)
        super().__init__(prob=prob)
        self.michigan = michigan

    def _do(
        self, problem: EvolvesRuleSet, X: np.ndarray, *, random_state: Any, **kwargs: Any
    ) -> np.ndarray:
        rng, X = random_state, np.array(X, float)
        is_moved = rng.random(len(X)) < _OFFSET_RATE * bool(problem.n_offsets)
        offsets = X[is_moved, X.shape[1] - problem.n_offsets :]
        offsets += rng.normal(0, _OFFSET_STEP, offsets.shape)
        X[is_moved, X.shape[1] - problem.n_offsets :] = offsets.clip(-1, 1)
        if not is_moved.all():
            X[~is_moved] = self._change(problem, X[~is_moved], rng, kwargs.get("algorithm"))
        if (stepping := rng.random(len(X)) < self.michigan).any():
            X[stepping] = _michigan_step(problem, X[stepping], rng)
            problem.count_evaluations(int(stepping.sum()), kwargs.get("algorithm"))
        return X

    def _change(
        self, problem: EvolvesRuleSet, X: np.ndarray, rng: np.random.Generator, algorithm: Any
    ) -> np.ndarray:
        (terms, offsets), solutions = problem.decode(X), np.arange(len(X))
        changes = rng.choice(list(_CHANGES), len(X), p=list(_CHANGES.values()))
        is_new = changes == "new rule"
        # A new rule takes a free place if there is one, and any other change needs a rule.
        places = _shuffled_first((terms[:, :, 0] < 0) == is_new[:, None], rng)[:, 0]
        terms[solutions, places] = _changed(problem, terms[solutions, places], changes, rng)
        return problem.encode(terms, offsets)


def _rules_from_rows(
    problem: EvolvesRuleSet, rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return a rule of random length for each row, from conditions that it meets.

    A condition is the likelier, the more it speaks for the row's class.
    """
    if not len(problem.conditions):
        return np.full((len(rows), problem.max_conditions), -1)
    classes, shape = problem.rows.y[rows], (problem.max_conditions, _TRIES)
    drawn = np.empty((len(rows), *shape), np.int64)
    for k, shares in enumerate(problem.condition_shares):
        if count := np.count_nonzero(classes == k):
            drawn[classes == k] = rng.choice(len(shares), (count, *shape), p=shares)
    best = problem.conditions.degrees_at(drawn, rows[:, None, None]).argmax(axis=2)
    terms = np.take_along_axis(drawn, best[:, :, None], axis=2)[:, :, 0]
    lengths = rng.integers(1, problem.max_conditions + 1, len(rows))
    terms[np.arange(problem.max_conditions) >= lengths[:, None]] = -1
    return terms


def _changed(
    problem: EvolvesRuleSet, rules: np.ndarray, changes: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Apply one of `_CHANGES` to each of some rules."""
    each, features = np.arange(len(rules)), problem.table.features[:, 0]
    new = _rules_from_rows(problem, _draw_rows(problem, len(rules), rng), rng)
    used = _shuffled_first(rules >= 0, rng)[:, 0]
    old = rules[each, used]
    neighbours = (old + _STEPS[rng.integers(len(_STEPS), size=len(rules))]).clip(
        -1, len(features) - 2
    )
    neighbours = np.where(features[neighbours] == features[old], neighbours, old)
    rules[each, used] = np.where(
        changes == "step", neighbours, np.where(changes == "shorten", -1, old)
    )
    redrawn = np.flatnonzero(changes == "redraw")
    rules[redrawn, rng.integers(problem.max_conditions, size=len(redrawn))] = new[redrawn, 0]
    rules[changes == "new rule"] = new[changes == "new rule"]
    rules[changes == "drop rule"] = -1
    return rules


def _michigan_step(problem: EvolvesRuleSet, X: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    (terms, offsets), batch = problem.decode(X), problem.batch(X)
    present, sizes = terms[:, :, 0] >= 0, (terms[:, :, 0] >= 0).sum(axis=1)
    support = np.take_along_axis(
        problem.table.class_totals(batch.rules.terms), batch.rules.classes[:, :, None], axis=2
    )
    usefulness = np.where(present, batch.rules.weights * support[:, :, 0], np.inf)
    ranking = usefulness.argsort(axis=1, kind="stable")
    solutions, ranks = np.nonzero(np.arange(problem.max_rules) < np.ceil(sizes / 5)[:, None])
    wrong = (batch.predictions != problem.rows.y)[solutions]
    # `rng.choice` takes only one set of probabilities, and each rule here has its own.
    cumulative = ((wrong + 1e-9) * problem.rows.weights).cumsum(axis=1)
    rows = (cumulative[:, :-1] <= rng.random((len(wrong), 1)) * cumulative[:, -1:]).sum(axis=1)
    built = _rules_from_rows(problem, rows, rng)
    # The more useful of two rules is the one to be varied.
    parents = (rng.random((2, len(solutions))).max(axis=0) * sizes[solutions]).astype(np.int64)
    changes = rng.choice(["step", "redraw"], len(solutions))
    varied = _changed(problem, terms[solutions, ranking[solutions, parents]], changes, rng)
    from_rows = rng.random((len(solutions), 1)) < 0.5
    terms[solutions, ranking[solutions, ranks]] = np.where(from_rows, built, varied)
    return problem.encode(terms, offsets)


def _draw_rows(problem: EvolvesRuleSet, shape: Any, rng: np.random.Generator) -> np.ndarray:
    """Draw rows so that each class is as likely as any other."""
    odds = problem.rows.counts / problem.rows.class_sizes[problem.rows.y]
    return rng.choice(len(odds), shape, p=odds / odds.sum())


def _shuffled_first(wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return each row's columns in random order, with the `wanted` ones before the others."""
    return (rng.random(wanted.shape) - wanted).argsort(axis=1)


def _shuffled(items: list[Any], rng: np.random.Generator) -> list[Any]:
    return [items[index] for index in rng.permutation(len(items))]
