"""Evolve a whole set of rules at once."""

from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy._utils.checks import check_integer, check_number, check_option
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.objectives import Objective, n_rules, weighted_error
from pymoo_fuzzy.operators.rule_sets import RuleSetCrossover, RuleSetMutation, RuleSetSampling
from pymoo_fuzzy.problems.rule_sets import RuleSetProblem, check_encoding
from pymoo_fuzzy.problems.terms import RuleArrays, TermTable, telling_conditions

RULE_WEIGHTS = ("log_odds", "penalised")
# Of more conditions than this, those that tell least on their own are left out.
_MAX_VOCABULARY = 1_000
# With fewer effective rows than this, a third condition mostly fits chance.
_ROWS_FOR_THREE = 150


class PittsburghProblem(RuleSetProblem):
    """A solution is a set of rules of varying size, whose classes and weights the rows decide.

    Each rule has `max_conditions` genes. A gene is rounded to an index into `conditions`, and a
    negative one stands for no condition, so any real vector is a classifier.

    Parameters
    ----------
    data : TrainingSet
    objectives : sequence of functions of `Variants`, default (weighted_error, n_rules)
    constraints : sequence of functions of `Variants`
        A solution is feasible if each gives 0 or less.
    max_rules : int
    max_conditions : int, optional
        The most conditions in a rule. By default 3, or 2 with few rows and no `start`.
    start : KnowledgeBase, optional
        Rules for the first population. Their conditions join `conditions`.
    rule_weight : {"log_odds", "penalised"}
        Log-odds that are fitted to each solution's rules together and add up; or each rule's
        penalised certainty factor, with the winning rule deciding.
    t_norm : {"product", "minimum", "lukasiewicz"}
    michigan : float
        The share of children that take the Michigan step of `RuleSetMutation`.
    move_baseline : bool, optional
        Whether further genes move the classes' baseline log-odds. By default they do if an
        objective or a constraint judges the decisions by other than their weighted error.

    Attributes
    ----------
    conditions : list of Condition
        What the genes point into, in the order of the features.
    start : list of list of int
        The given rules, as indices into `conditions`.
    """

    default_objectives = (weighted_error, n_rules)

    def __init__(
        self,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_rules: int = 10,
        max_conditions: int | None = None,
        start: KnowledgeBase | None = None,
        rule_weight: str = "log_odds",
        t_norm: str = "product",
        michigan: float = 0.0,
        move_baseline: bool | None = None,
    ) -> None:
        check_integer("max_rules", max_rules, 1, MAX_RULES_IN_A_SET)
        check_option("rule_weight", rule_weight, RULE_WEIGHTS)
        check_number("michigan", michigan, 0, 1)
        given = [] if start is None else _antecedents(start, data)
        conditions = chain(telling_conditions(data, _MAX_VOCABULARY), *given)
        self.conditions = sorted(set(conditions), key=lambda c: _place(c, data))
        log_odds = rule_weight == "log_odds"
        singles = data.knowledge_base(
            (Rule((condition,), 0) for condition in self.conditions),
            t_norm=t_norm,
            log_odds=log_odds,
            reasoning="additive" if log_odds else "winning",
        )
        table = TermTable([singles], data.sample)
        if max_conditions is None:
            max_conditions = 3 if given or table.effective_rows >= _ROWS_FOR_THREE else 2
        check_integer("max_conditions", max_conditions, 1)
        self.max_rules, self.michigan = max_rules, michigan
        self.max_conditions = min(max_conditions, max(len(singles.used_features), 1))
        term_of = {condition: term for term, condition in enumerate(self.conditions)}
        self.start = [[term_of[condition] for condition in antecedent] for antecedent in given]
        n_genes = max_rules * self.max_conditions
        super().__init__(
            table,
            data,
            objectives or self.default_objectives,
            constraints,
            move_baseline=move_baseline,
            xl=np.full(n_genes, -max(len(self.conditions), 1)),
            xu=np.full(n_genes, len(self.conditions) - 1),
        )

    def operators(self) -> dict[str, Operator]:
        return {
            "sampling": RuleSetSampling(),
            "crossover": RuleSetCrossover(),
            "mutation": RuleSetMutation(self.michigan),
        }

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return solutions × rules × conditions of indices into `conditions`, and the offsets.

        A rule keeps one condition on each feature, and a solution one copy of each rule. Rules are
        padded at the end with -1.
        """
        X, n_genes = self._bounded(X), self.n_var - self.n_offsets
        terms = np.rint(X[:, :n_genes]).astype(np.int64)
        terms = _padded_last(terms.reshape(len(X), self.max_rules, self.max_conditions))
        features = self.table.features[terms, 0]
        terms[:, :, 1:][features[:, :, 1:] == features[:, :, :-1]] = -1
        terms = _padded_last(terms)
        same = np.ones((len(X), self.max_rules, self.max_rules), bool)
        for column in terms.transpose(2, 0, 1):
            same &= column[:, :, None] == column[:, None, :]
        terms[same.argmax(axis=2) < np.arange(self.max_rules)] = -1
        return terms, X[:, n_genes:]

    def encode(self, terms: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Return the solutions that `decode` takes apart."""
        return np.column_stack([terms.reshape(len(terms), -1), offsets])

    @cached_property
    def promise(self) -> np.ndarray:
        """How much better each condition holds in each class than in the others; 0 if worse."""
        own = (self.rows.y == np.arange(len(self.rows.classes))[:, None]) * self.rows.weights
        others = self.rows.weights - own
        contrast = own / own.sum(axis=1)[:, None] - others / others.sum(axis=1)[:, None]
        return np.maximum(contrast @ self.table.degrees.T, 0)

    def _rules(self, X: np.ndarray) -> RuleArrays:
        terms = self.decode(X)[0]
        if self.table.log_odds:
            return self.table.with_log_odds(terms)
        totals = self.table.moments(terms)[0]
        weights = 2 * totals.max(axis=2) / np.maximum(totals.sum(axis=2), 1e-300) - 1
        baselines = np.tile(self.table.sources[0].baseline, (len(X), 1))
        return RuleArrays(terms, totals.argmax(axis=2), weights, baselines).keeping(weights > 1e-12)


def _antecedents(start: KnowledgeBase, data: TrainingSet) -> list[list[AnyCondition]]:
    """Return each rule's conditions on the features that may be used, heaviest rule first."""
    check_encoding(start, data)
    rules = sorted(start.rules, key=lambda rule: -rule.weight)
    return [[c for c in rule.conditions if c.feature not in data.excluded] for rule in rules]


def _place(condition: AnyCondition, data: TrainingSet) -> tuple[int, float, tuple[Any, ...]]:
    """Order conditions by feature, and those of a numeric feature from low to high."""
    corners = condition.corners(data.partitions[condition.feature])
    if corners is None:
        return condition.feature, np.inf, condition
    peaks = data.partitions[condition.feature].positions(np.array(corners[1:3]))
    return condition.feature, peaks.sum(), (len(condition), condition)


def _padded_last(terms: np.ndarray) -> np.ndarray:
    """Sort each rule's terms, with -1 for each negative one at the end."""
    beyond = np.iinfo(np.int64).max
    terms = np.sort(np.where(terms < 0, beyond, terms), axis=2)
    return np.where(terms == beyond, -1, terms)
