"""The batch that objectives get when each solution has rules of its own."""

from functools import cached_property

import numpy as np

from pymoo_fuzzy.data.loss import RIDGE
from pymoo_fuzzy.fuzzy.scales import softmax
from pymoo_fuzzy.genes.terms import RuleArrays, TermTable
from pymoo_fuzzy.objectives import Variants


class RuleSets(Variants):
    """`Variants` that differ in their rules. They are scored without building any of them."""

    def __init__(self, rules: RuleArrays, table: TermTable, changes: np.ndarray) -> None:
        super().__init__(changes, np.empty(0), table.rows)
        self.rules, self._table = rules, table

    @cached_property
    def probabilities(self) -> np.ndarray:
        scores = self._table.scores(self.rules)
        if self._table.log_odds:
            return softmax(scores)
        scores += ~scores.any(axis=1, keepdims=True) * self.rules.baselines[:, :, None]
        return scores / scores.sum(axis=1, keepdims=True)

    @cached_property
    def predictions(self) -> np.ndarray:
        if self._table.log_odds:
            return self._winners
        defaults = self.rules.baselines.argmax(axis=1).astype(np.int8)
        return self._winners + self.uncovered * (defaults[:, None] + 1)

    @cached_property
    def deviance(self) -> np.ndarray:
        return super().deviance if self.rules.deviances is None else self.rules.deviances

    @cached_property
    def penalty(self) -> np.ndarray:
        squares = (self.rules.weights**2 * self.rules.present).sum(axis=1)
        return RIDGE * squares + self._table.costs[self.rules.terms].sum(axis=(1, 2))

    @cached_property
    def uncovered(self) -> np.ndarray:
        if self._table.log_odds:
            return self._table.predictions(self.rules, votes_only=True) < 0
        return self._winners < 0

    @cached_property
    def rules_per_class(self) -> np.ndarray:
        owners = np.where(self.rules.present, self.rules.classes, -1)
        return (owners[:, None] == np.arange(len(self.data.classes))[:, None]).sum(axis=2)

    @cached_property
    def n_rules(self) -> np.ndarray:
        return self.rules.present.sum(axis=1)

    @cached_property
    def n_conditions(self) -> np.ndarray:
        return self._table.lengths[self.rules.terms].sum(axis=(1, 2))

    @cached_property
    def features(self) -> np.ndarray:
        named = self._table.features[self.rules.terms].reshape(len(self), -1)
        used = np.zeros((len(self), len(self.data.partitions) + 1), bool)
        np.put_along_axis(used, named, True, axis=1)
        return used[:, :-1]  # the padding fell in the last column

    @cached_property
    def _winners(self) -> np.ndarray:
        return self._table.predictions(self.rules)

    @cached_property
    def _on_real_rows(self) -> Variants:
        return RuleSets(self.rules._replace(deviances=None), self._table.on_real_rows, self.changes)
