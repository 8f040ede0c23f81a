"""Sampling and mutation for `PittsburghProblem` that consult the scan."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.marking import SoftMarking
from pymoo_fuzzy.operators.contract import EvolvesRuleSet
from pymoo_fuzzy.operators.rule_sets import RuleSetMutation, RuleSetSampling
from pymoo_fuzzy.search.class_scores import Move
from pymoo_fuzzy.search.growth import spread_over
from pymoo_fuzzy.search.step import Step
from pymoo_fuzzy.search.vocabulary import Vocabulary

# How often a move is of each kind.
_MOVES = {"choose afresh": 0.3, "add condition": 0.15, "add rule": 0.15, "drop": 0.2, "swap": 0.2}

_Terms = tuple[tuple[int, ...], int]


class GrowthSampling(RuleSetSampling):
    """Start from the best model of each size that growth by the scan passes through.

    `RuleSetSampling` fills the rest of the population, and half of it if the problem has a `start`.
    """

    def _do(self, problem: EvolvesRuleSet, n_samples: int, **kwargs: Any) -> np.ndarray:
        X = super()._do(problem, n_samples, **kwargs)
        stages = spread_over(problem.growth, n_samples // 2 if problem.start else n_samples - 1)
        problem.count_evaluations(len(problem.growth.stages), kwargs.get("algorithm"))
        places = np.arange(n_samples)[1::2] if problem.start else np.delete(np.arange(n_samples), 1)
        # Where the baseline may move, the stages come again at the sampled baselines.
        turns = cycle(stages) if problem.n_offsets else stages
        for turn, (place, stage) in enumerate(zip(places, turns, strict=False)):
            n_genes = problem.n_var - problem.n_offsets * (turn >= len(stages))
            solution = problem.solution_of(_as_terms(problem.conditions, stage.rules))
            X[place, :n_genes] = solution[:n_genes]
        return X


class InformedMutation(RuleSetMutation):
    """Make one change to each set of rules, with the condition that a scan finds best there.

    A condition is chosen afresh, added or dropped, or a rule is added, dropped or swapped. The
    weights are fitted first, which counts as an evaluation.
    """

    def _change(
        self, problem: EvolvesRuleSet, X: np.ndarray, rng: np.random.Generator, algorithm: Any
    ) -> np.ndarray:
        problem.count_evaluations(len(X), algorithm)
        if not len(problem.conditions):
            return X
        fitted, n_genes = problem.weighed_rules(X), X.shape[1] - problem.n_offsets
        X, kinds = np.array(X, float), rng.choice(list(_MOVES), len(X), p=list(_MOVES.values()))
        for child, kind in enumerate(kinds.tolist()):
            order = rng.permutation(np.flatnonzero(fitted.present[child]))
            arrays = (array[child, order].tolist() for array in fitted[:3])
            rules = problem.table.frame.with_rules(map(problem.conditions.rule, *arrays))
            base = rules.with_weights(rules.weights, fitted.baselines[child])
            X[child, :n_genes] = problem.solution_of(_moved(problem, base, kind, rng))[:n_genes]
        return X


def _moved(
    problem: EvolvesRuleSet, base: KnowledgeBase, kind: str, rng: np.random.Generator
) -> list[_Terms]:
    """Return the terms and the class of each rule after one move. Rules come in random order."""
    vocabulary = problem.conditions
    if not base.rules or (kind == "add rule" and base.n_rules < problem.max_rules):
        start = _first_terms(vocabulary, base, rng)[: problem.max_conditions - 1]
        parent = Move(0.0, start, int(rng.integers(len(base.classes))))
        return [
            *_as_terms(vocabulary, base.rules),
            _best_extension(vocabulary, base, parent, ()),
        ]
    if kind in ("drop", "swap", "add rule"):
        base = _weaker_last(base, vocabulary)
    *others, (terms, consequent) = _as_terms(vocabulary, base.rules)
    fewer = tuple(rng.permutation(terms)[1:].tolist())
    if kind == "drop":
        return [*others, (fewer if rng.random() < 0.5 else (), consequent)]
    if kind == "add condition" and len(terms) < problem.max_conditions:
        kept = terms
    elif kind in ("swap", "add rule"):
        kept = _first_terms(vocabulary, base, rng)[: problem.max_conditions - 1]
    else:
        kept = fewer
    parent = Move(0.0, kept, consequent, base.rules[-1])
    return [*others, _best_extension(vocabulary, base, parent, terms)]


def _weaker_last(base: KnowledgeBase, vocabulary: Vocabulary) -> KnowledgeBase:
    """Put last the one of the last three rules that varies the score least."""
    last = base.rules[-3:]
    spreads = vocabulary.rows.firing(base, last).std(axis=1) * base.weights[-3:]
    return base.with_rules([*base.rules[:-3], *(last[place] for place in np.argsort(-spreads))])


def _first_terms(
    vocabulary: Vocabulary, base: KnowledgeBase, rng: np.random.Generator
) -> tuple[int, ...]:
    """Return what a new rule starts from: nothing, a condition in use, or the opposite of one."""
    if not base.rules or rng.random() < 0.5:
        return ()
    term = vocabulary.term_of(base.conditions[rng.integers(len(base.conditions))])
    opposite = int(vocabulary.opposites[term])
    return (opposite if opposite >= 0 and rng.random() < 0.5 else term,)


def _best_extension(
    vocabulary: Vocabulary, base: KnowledgeBase, parent: Move, barred: tuple[int, ...]
) -> _Terms:
    marking = SoftMarking()
    step = Step(vocabulary, marking, base, marking.marks(base, vocabulary.rows))
    gains = step.scores(parent.consequent).extensions([parent])[0][0]
    gains[list(barred)] = -np.inf
    best = (int(gains.argmax()),) if gains.max() > -np.inf else ()
    return (*parent.terms, *best), parent.consequent


def _as_terms(vocabulary: Vocabulary, rules: Iterable[Rule]) -> list[_Terms]:
    return [(vocabulary.terms_of(rule), rule.consequent) for rule in rules]
