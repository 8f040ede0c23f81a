"""Evolve a whole set of rules at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
from pymoo.core.operator import Operator

from pymoo_fuzzy._utils.checks import check_integer, check_number, check_option
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition
from pymoo_fuzzy.genes._tidy_kernel import tidy_rules
from pymoo_fuzzy.genes.terms import RuleArrays, VocabularyTable
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.objectives import Objective
from pymoo_fuzzy.operators.informed import GrowthSampling, InformedMutation
from pymoo_fuzzy.operators.rule_sets import RuleSetCrossover, RuleSetMutation, RuleSetSampling
from pymoo_fuzzy.problems.rule_sets import RuleSetProblem, check_encoding
from pymoo_fuzzy.search.chosen import Conditions, chosen_conditions
from pymoo_fuzzy.search.growth import Growth, grown
from pymoo_fuzzy.search.residuals import sums_of_terms
from pymoo_fuzzy.search.vocabulary import Vocabulary

RULE_WEIGHTS = ("log_odds", "penalised")


class PittsburghProblem(RuleSetProblem):
    """A solution is a set of rules of varying size, whose classes and weights the rows decide.

    Each rule has `max_conditions` genes. A gene is rounded to an index into `conditions`, and a
    negative one stands for no condition, so any real vector is a classifier.

    Parameters
    ----------
    data : TrainingSet
    objectives : sequence of functions of `Variants`, optional
        By default `penalised_loss` and `n_conditions`, or for rules that vote `weighted_error` and
        `n_rules`.
    constraints : sequence of functions of `Variants`
        A solution is feasible if each gives 0 or less.
    max_rules : int
    max_conditions : int
        The most conditions in a rule.
    conditions : "ishibuchi", list or function, optional
        The only conditions that rules may use: each a `Condition`, a `Trapezoid` or words such as
        "age is high (40 to 60)". A function makes the list from the `TrainingSet`. "ishibuchi" is
        the function `triangles`, which gives 14 on each numeric feature.
    start : KnowledgeBase, optional
        Rules for the first population. Their conditions join the usual ones, and must be among
        any that are given.
    rule_weight : {"log_odds", "penalised"}
        Log-odds that are fitted to each solution's rules together and add up; or each rule's
        penalised certainty factor, with the winning rule deciding.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    michigan : float
        The share of children that take the Michigan step of `RuleSetMutation`.
    informed : bool
        Whether the problem's operators are `GrowthSampling` and `InformedMutation`, if scores are
        log-odds. The others are blind, which suits a comparison of algorithms.
    move_baseline : bool, optional
        Whether further genes move the classes' baseline log-odds. By default they do if an
        objective or a constraint judges the decisions by other than their weighted error.

    Attributes
    ----------
    conditions : Vocabulary
        What the genes point into, in the order of the features.
    start : list of list of int
        The given rules, as indices into `conditions`.
    n_class_genes : int
        With informed operators and over two classes, each rule has a further gene for its class.
        Without one, or if it is negative, a rule is for the class in which its lift is highest.
    """

    def __init__(
        self,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_rules: int = 10,
        max_conditions: int = 3,
        conditions: Conditions | None = None,
        start: KnowledgeBase | None = None,
        rule_weight: str = "log_odds",
        t_norm: TNorm = "product",
        michigan: float = 0.0,
        informed: bool = True,
        move_baseline: bool | None = None,
    ) -> None:
        check_integer("max_rules", max_rules, 1, MAX_RULES_IN_A_SET)
        check_integer("max_conditions", max_conditions, 1)
        check_option("rule_weight", rule_weight, RULE_WEIGHTS)
        check_number("michigan", michigan, 0, 1)
        given = [] if start is None else _antecedents(start, data)
        log_odds = rule_weight == "log_odds"
        chosen = None if conditions is None else chosen_conditions(conditions, data)
        if chosen is not None and (others := [c for c in chain(*given) if c not in chosen]):
            partition = data.partitions[others[0].feature]
            raise ValueError(
                f"A rule of start uses '{partition.name} is {others[0].describe(partition)}', "
                "which is not among the conditions."
            )
        self.conditions = Vocabulary(
            data.sample, ranges=True, ramps=log_odds, given=chain(*given), chosen=chosen
        )
        frame = data.knowledge_base(
            t_norm=t_norm, log_odds=log_odds, reasoning="additive" if log_odds else "winning"
        )
        table = VocabularyTable(self.conditions, frame, data.sample)
        self.max_rules, self.michigan, self.informed = max_rules, michigan, informed and log_odds
        self.max_conditions = min(max_conditions, max(len(self.conditions.features), 1))
        self.start = [list(map(self.conditions.term_of, antecedent)) for antecedent in given]
        n_genes = max_rules * self.max_conditions
        n_classes = len(data.classes)
        self.n_class_genes = max_rules if self.informed and n_classes > 2 else 0
        sizes = [n_genes, self.n_class_genes]
        super().__init__(
            table,
            data,
            objectives,
            constraints,
            move_baseline=move_baseline,
            xl=np.repeat([-max(len(self.conditions), 1), -n_classes], sizes),
            xu=np.repeat([len(self.conditions) - 1, n_classes - 1], sizes),
        )

    def operators(self) -> dict[str, Operator]:
        if not self.informed:
            mutation = RuleSetMutation(self.michigan)
            return {
                "sampling": RuleSetSampling(),
                "crossover": RuleSetCrossover(),
                "mutation": mutation,
            }
        # Rules that were fitted together seldom gain from being dealt out again.
        crossover, mutation = RuleSetCrossover(prob=0.1), InformedMutation(self.michigan)
        return {"sampling": GrowthSampling(), "crossover": crossover, "mutation": mutation}

    @cached_property
    def growth(self) -> Growth:
        """What the scan alone grows from no rules."""
        return grown(self.conditions, self.table.frame, self.max_conditions, self.max_rules)[-1]

    def solution_of(self, rules: Iterable[tuple[Sequence[int], int]]) -> np.ndarray:
        """Return the solution with these rules, each as indices into `conditions` and a class."""
        terms = np.full((1, self.max_rules, self.max_conditions), -1)
        classes = np.full(self.max_rules, -1)
        for place, (rule, consequent) in enumerate(rules):
            terms[0, place, : len(rule)], classes[place] = rule, consequent
        further = np.append(classes[: self.n_class_genes], np.zeros(self.n_offsets))
        return self.encode(terms, further[None])[0]

    def decode(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return solutions × rules × conditions of indices into `conditions`, and further genes.

        A rule keeps one condition on each feature, and a solution one copy of each rule. Rules are
        padded at the end with -1.
        """
        X, n_genes = self._bounded(X), self.max_rules * self.max_conditions
        terms = np.rint(X[:, :n_genes]).astype(np.int64)
        terms = terms.reshape(len(X), self.max_rules, self.max_conditions)
        classes = np.full(terms.shape[:2], -1)
        classes[:, : self.n_class_genes] = np.rint(X[:, n_genes:][:, : self.n_class_genes]).clip(-1)
        tidy_rules(terms, classes, self.conditions.genes, self._twins)
        return terms, X[:, n_genes:]

    @cached_property
    def _twins(self) -> np.ndarray:
        """Between two classes, a single condition and its opposite make the same rule."""
        mirrors = self.table.log_odds and len(self.rows.classes) == 2
        return self.conditions.opposites if mirrors else np.full(len(self.conditions), -1)

    def encode(self, terms: np.ndarray, further: np.ndarray) -> np.ndarray:
        """Return the solutions that `decode` takes apart."""
        return np.column_stack([terms.reshape(len(terms), -1), further])

    @cached_property
    def condition_shares(self) -> np.ndarray:
        """How likely a new rule is to draw each condition: classes × conditions."""
        rows = self.rows
        contrasts = np.empty((len(rows.classes), len(self.conditions)))
        for k in range(len(rows.classes)):
            contrast = rows.balanced_counts * np.where(rows.y == k, 1, -1 / (len(rows.classes) - 1))
            contrasts[k] = sums_of_terms(self.conditions, np.array([contrast, rows.counts]))[0]
        odds = np.maximum(contrasts, 0) ** 2 + 1e-4
        return odds / odds.sum(axis=1, keepdims=True)

    @property
    def _useful_size(self) -> float:
        is_free = self.informed and not (self.start or self.constraints)
        return self.growth.useful_size if is_free else np.inf

    def weighed_rules(self, X: np.ndarray) -> RuleArrays:
        terms, further = self.decode(X)
        if self.table.log_odds:
            classes = np.full(terms.shape[:2], -1)
            classes[:, : self.n_class_genes] = np.rint(further[:, : self.n_class_genes])
            return self.table.with_log_odds(terms, classes)
        totals = self.table.class_totals(terms)
        weights = 2 * totals.max(axis=2) / np.maximum(totals.sum(axis=2), 1e-300) - 1
        baselines = np.tile(self.table.frame.baseline, (len(X), 1))
        return RuleArrays(terms, totals.argmax(axis=2), weights, baselines).keeping(weights > 1e-6)


def _antecedents(start: KnowledgeBase, data: TrainingSet) -> list[list[AnyCondition]]:
    """Return each rule's conditions on the features that may be used, heaviest rule first."""
    check_encoding(start, data)
    rules = sorted(start.rules, key=lambda rule: -rule.weight)
    return [[c for c in rule.conditions if c.feature not in data.excluded] for rule in rules]
