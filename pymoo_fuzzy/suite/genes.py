"""What the genes of the suite's problems stand for."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, islice
from typing import Any

import numpy as np
from pymoo.operators.crossover.ux import UniformCrossover
from pymoo.operators.sampling.rnd import FloatRandomSampling

from pymoo_fuzzy.fuzzy.memberships.trapezoid import Trapezoidal
from pymoo_fuzzy.operators.selection import SelectionMutation, SelectionSampling
from pymoo_fuzzy.operators.variation import FuzzyPM, FuzzySBX
from pymoo_fuzzy.suite.operators import RedrawMutation, RuleCrossover, SizeSampling
from pymoo_fuzzy.suite.table import Rows, Table
from pymoo_fuzzy.suite.votes import Votes

# The furthest that a triangle moves, as a share of its feature's range.
_MAX_SHIFT = 0.25


class Genes(ABC):
    """The bounds and the type of the genes, their operators, and the rules that they give."""

    table: Table
    n_rules: int
    max_rules: int
    xl: np.ndarray
    xu: np.ndarray
    vtype: type = float

    @abstractmethod
    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        """Return what solutions within the bounds decide on some rows."""

    def operators(self) -> dict[str, Any]:
        """Return a sampling, a crossover and a mutation that do not look at the rows."""
        crossover, mutation = FuzzySBX(eta=15, prob=0.9), FuzzyPM(eta=20, prob=1.0)
        return {"sampling": FloatRandomSampling(), "crossover": crossover, "mutation": mutation}

    def all_solutions(self, batch_size: int) -> Iterator[np.ndarray]:
        """Yield every distinct solution, in batches."""
        raise NotImplementedError(f"{type(self).__name__} cannot be enumerated.")


class Candidates(Genes):
    """Genes that act on a fixed list of rules."""

    def __init__(self, table: Table, n_rules: int) -> None:
        self.table, self.n_rules, self.max_rules = table, n_rules, n_rules
        self.rules = table.candidates(n_rules)
        self.classes, self.weights = table.consequents(self.rules)
        self.xl, self.xu = np.zeros(n_rules), np.ones(n_rules)


class Weights(Candidates):
    """A real gene for the weight of each candidate rule."""

    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        rules, classes = _for_each(X, self.rules), _for_each(X, self.classes)
        return Votes(rows, rules, classes, X, self.table.features, X)


class Bits(Candidates):
    """A bit that selects each candidate rule. Only the first `max_rules` selected ones count."""

    vtype: type = bool

    def __init__(self, table: Table, n_rules: int, max_rules: int) -> None:
        super().__init__(table, n_rules)
        self.max_rules = max_rules

    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        is_selected = X > 0.5
        chosen = np.argsort(~is_selected, axis=1, kind="stable")[:, : self.max_rules]
        is_present = np.arange(self.max_rules) < is_selected.sum(axis=1, keepdims=True)
        rules = np.where(is_present[:, :, None], self.rules.take(chosen, axis=0), -1)
        classes, weights = self.classes.take(chosen), self.weights.take(chosen)
        return Votes(rows, rules, classes, weights, self.table.features, X)

    def operators(self) -> dict[str, Any]:
        return _selection_operators()

    def all_solutions(self, batch_size: int) -> Iterator[np.ndarray]:
        for size in range(self.max_rules + 1):
            selections = combinations(range(self.n_rules), size)
            while batch := list(islice(selections, batch_size)):
                X = np.zeros((len(batch), self.n_rules), bool)
                np.put_along_axis(X, np.array(batch, np.int64), True, axis=1)
                yield X


class Shifts(Candidates):
    """A real gene that moves each triangle of the candidate rules."""

    def __init__(self, table: Table, n_rules: int) -> None:
        super().__init__(table, n_rules)
        used = np.unique(self.rules[self.rules >= 0])
        self.shapes, self.features = [table.shapes[c] for c in used], table.features[used]
        self.rules = np.where(self.rules >= 0, np.searchsorted(used, self.rules), -1)
        self.xl, self.xu = np.full(len(used), -_MAX_SHIFT), np.full(len(used), _MAX_SHIFT)

    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        return self._shifted(X, rows, _for_each(X, self.rules))

    def _shifted(self, X: np.ndarray, rows: Rows, rules: np.ndarray) -> Votes:
        shifts = X[:, -len(self.shapes) :].T
        degrees = np.empty((*shifts.shape, rows.columns.shape[1]))
        Trapezoidal.fill(self.shapes, rows.columns, self.features, shifts[:, :, None], degrees)
        # Each condition has a row of degrees for each solution.
        rows = rows._replace(degrees=degrees.reshape(shifts.size, -1))
        rules = np.where(rules >= 0, rules * len(X) + np.arange(len(X))[:, None, None], -1)
        classes, weights = _for_each(X, self.classes), _for_each(X, self.weights)
        return Votes(rows, rules, classes, weights, self.features.repeat(len(X)), X)


class BitsAndShifts(Shifts):
    """The genes of `Bits`, and then those of `Shifts`."""

    def __init__(self, table: Table, n_rules: int) -> None:
        super().__init__(table, n_rules)
        self.xl = np.append(np.zeros(n_rules), self.xl)
        self.xu = np.append(np.ones(n_rules), self.xu)

    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        return self._shifted(X, rows, np.where(X[:, : self.n_rules, None] > 0.5, self.rules, -1))

    def operators(self) -> dict[str, Any]:
        return _selection_operators()


class RuleSets(Genes):
    """An integer gene for each condition of each rule. A negative one stands for no condition."""

    vtype: type = int

    def __init__(self, table: Table, n_rules: int, n_conditions: int) -> None:
        self.table, self.n_rules, self.max_rules = table, n_rules, n_rules
        self.n_conditions = n_conditions
        self.xl = np.full(n_rules * n_conditions, -len(table.shapes))
        self.xu = np.full(n_rules * n_conditions, len(table.shapes) - 1)

    def votes(self, X: np.ndarray, rows: Rows) -> Votes:
        genes = np.maximum(np.rint(X), -1).astype(np.int64).reshape(len(X), self.n_rules, -1)
        rules = -np.sort(-genes, axis=2)
        # Rules vote in one order, so that not even a rounding error depends on their places.
        order = np.lexsort(rules.transpose(2, 0, 1))
        rules = rules[np.arange(len(X))[:, None], order]
        classes, weights = self.table.consequents(rules.reshape(-1, self.n_conditions))
        shape = rules.shape[:2]
        return Votes(
            rows, rules, classes.reshape(shape), weights.reshape(shape), self.table.features, X
        )

    def operators(self) -> dict[str, Any]:
        sampling, crossover, mutation = SizeSampling(), RuleCrossover(), RedrawMutation()
        return {"sampling": sampling, "crossover": crossover, "mutation": mutation}

    def all_solutions(self, batch_size: int) -> Iterator[np.ndarray]:
        conditions = range(-1, len(self.table.shapes))
        rules = np.array(list(combinations_with_replacement(conditions, self.n_conditions)))
        sets = combinations_with_replacement(range(len(rules)), self.n_rules)
        while batch := list(islice(sets, batch_size)):
            yield rules[np.array(batch)].reshape(len(batch), -1)


def _selection_operators() -> dict[str, Any]:
    crossover, mutation = UniformCrossover(prob=0.9), SelectionMutation(prob_off=0.05)
    return {"sampling": SelectionSampling(), "crossover": crossover, "mutation": mutation}


def _for_each(X: np.ndarray, shared: np.ndarray) -> np.ndarray:
    return shared[None].repeat(len(X), axis=0)
