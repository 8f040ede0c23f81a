"""What the problems share whose solution is a whole rule base."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule, in_order
from pymoo_fuzzy.genes.rule_sets import RuleSets
from pymoo_fuzzy.genes.terms import RuleArrays, TermTable
from pymoo_fuzzy.objectives import (
    Objective,
    Variants,
    evaluate,
    n_conditions,
    n_rules,
    penalised_loss,
    weighted_error,
)
from pymoo_fuzzy.problems.classifier import ClassifierProblem

# By weighted error, one more condition is taken if that rights this share of an effective row.
_CONDITION_PRICE = 0.15


class RuleSetProblem(ClassifierProblem):
    """The base of `RuleSelectionProblem` and `PittsburghProblem`.

    Attributes
    ----------
    rows : TrainingSet
        The rows that are searched.
    table : TermTable
    n_offsets : int
        How many of the last genes move the baseline: none, or one for each class but the first.
    """

    def __init__(
        self,
        table: TermTable,
        data: TrainingSet,
        objectives: Sequence[Objective] | None,
        constraints: Sequence[Objective],
        *,
        move_baseline: bool | None,
        xl: np.ndarray,
        xu: np.ndarray,
        vtype: type = float,
    ) -> None:
        objectives = objectives or self.default_objectives(table.log_odds)
        self.training, self.rows, self.table = data, table.rows, table
        if move_baseline is None:
            move_baseline = table.log_odds and self._moves_baseline([*objectives, *constraints])
        self.n_offsets = len(data.classes) - 1 if move_baseline and table.log_odds else 0
        super().__init__(
            objectives,
            constraints,
            n_var=len(xl) + self.n_offsets,
            xl=np.append(xl, np.full(self.n_offsets, -1.0)),
            xu=np.append(xu, np.ones(self.n_offsets)),
            vtype=float if self.n_offsets else vtype,
        )

    @staticmethod
    def default_objectives(log_odds: bool) -> Sequence[Objective]:
        """Return the objectives for rules that add up as log-odds, or for rules that vote."""
        return (penalised_loss, n_conditions) if log_odds else (weighted_error, n_rules)

    @cached_property
    def trades_loss_for_size(self) -> bool:
        """Whether the objectives give the values of the default ones for log-odds."""
        if not self.table.log_odds or self.n_offsets or self.n_obj != 2:
            return False
        usual = self.score(self.xu, self.default_objectives(log_odds=True))
        return np.array_equal(self.score(self.xu, self.objectives), usual)

    def batch(self, X: np.ndarray) -> RuleSets:
        X = self._bounded(X)
        rules = self.weighed_rules(X)
        if self.table.log_odds:
            deviances = None if self.n_offsets else rules.deviances
            rules = rules._replace(baselines=self._baselines(rules, X), deviances=deviances)
        elif self.table.winning:
            rules = rules.keeping(self.table.wins(rules) > 0)
        return RuleSets(rules, self.table, self._changes(X, rules))

    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        """Return the classifier that a solution stands for, with its heaviest rules first."""
        batch = self.batch(x)
        terms, classes, weights, baseline = (array[0] for array in batch.rules[:4])
        rules = []
        for place in np.argsort(-weights, kind="stable"):
            parts = [self.table.antecedent(term) for term in terms[place].tolist() if term >= 0]
            if parts:
                rules.append(
                    Rule(in_order(chain(*parts)), int(classes[place]), float(weights[place]))
                )
        frame = self._frame(batch).with_rules(rules)
        return self.training.with_means(frame.with_weights(frame.weights, baseline))

    def merit(self, X: np.ndarray) -> np.ndarray:
        """Return minus the penalised loss and the price of the conditions, if those are the aims.

        Otherwise the weighted error takes the place of the loss, at a price that falls as the rows
        grow, since a gain is then less likely to be chance.
        """
        rows = self.rows
        if self.trades_loss_for_size:
            losses, sizes = self.score(X, (penalised_loss, n_conditions)).T
            merits = -losses - sizes * rows.likelihood.price / (2 * rows.loss_weights.sum())
            return np.where(sizes <= max(self._useful_size, sizes.min()), merits, -np.inf)
        errors, sizes = self.score(X, (weighted_error, n_conditions)).T
        shares = rows.class_sizes * rows.class_factors / rows.weights.sum()
        return -errors - sizes * _CONDITION_PRICE * (shares**2 / rows.effective_sizes).sum()

    @property
    def _useful_size(self) -> float:
        """The number of conditions beyond which a solution is not offered."""
        return np.inf

    def _moves_baseline(self, functions: Sequence[Objective]) -> bool:
        """Whether some function judges the decisions, and by other than their weighted error."""
        for function in functions:
            probe = Variants.of(self.rows.knowledge_base(), self.rows)
            value = evaluate([function], probe, 1)
            reads_decisions = "predictions" in vars(probe) | vars(probe.real)
            if reads_decisions and value != weighted_error(probe):
                return True
        return False

    @abstractmethod
    def weighed_rules(self, X: np.ndarray) -> RuleArrays:
        """Decode solutions that are within the bounds, and weigh their rules."""

    def _changes(self, X: np.ndarray, rules: RuleArrays) -> np.ndarray:
        return np.empty((len(X), 0))

    def _frame(self, batch: RuleSets) -> KnowledgeBase:
        """Return a knowledge base with the labels and the reasoning of a batch of one."""
        return self.table.frame

    def _baselines(self, rules: RuleArrays, X: np.ndarray) -> np.ndarray:
        # Without any rule, the commonest class is the one to name.
        has_rules = rules.present.any(axis=1, keepdims=True)
        baselines = np.where(has_rules, rules.baselines, np.log(self.rows.default_shares))
        if self.n_offsets:
            # At its bounds, an offset outweighs all the rules. Cubed, it is fine near 0.
            reach = rules.weights.sum(axis=1) + np.ptp(baselines, axis=1) + 1
            baselines[:, 1:] += X[:, -self.n_offsets :] ** 3 * reach[:, None]
        # Weights have two decimals, so an odd third one leaves no tie to rounding.
        below = (baselines.max(axis=1, keepdims=True) - baselines).round(3)
        could_tie = ((below * 1000).round() % 10 == 0) & (below > 0)
        return 0 - (below + 0.001 * could_tie).round(3)  # 0, and not -0


def check_encoding(knowledge_base: KnowledgeBase, data: TrainingSet) -> None:
    """Raise unless the rules' labels and classes are those that `data` was encoded with."""
    classes = tuple(data.classes.tolist())
    if knowledge_base.partitions != data.partitions or knowledge_base.classes != classes:
        raise ValueError(
            "The data's labels or classes are not the knowledge base's. Encode it with "
            "TrainingSet.from_table(X, y, labels=knowledge_base)."
        )
