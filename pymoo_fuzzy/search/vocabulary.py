"""Every condition that rules may use, numbered, with its cost and its degrees at the knots."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import groupby
from math import isfinite, log
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.firing import TNorm, fire
from pymoo_fuzzy.fuzzy.memberships.trapezoid import trapezoid_degrees
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule
from pymoo_fuzzy.search.terms import Terms, chosen_terms, feature_terms, no_terms

# How much of the choice of a feature counts in a condition's cost.
_FEATURE_COST = 0.25
# Among more features than this most are noise, so the choice beyond them costs more.
_WIDE, _WIDE_COST = 100, 3.0
# Degrees are compared to one part in so many: twice a prime, so that no round one is on an edge.
_DEGREE_LEVELS = 2 * 1009


class Tabulation(NamedTuple):
    """Rows and terms on one grid of knots, on which each term is linear between neighbours.

    Each feature has its knots, or its categories, and then one more knot for unknown values.
    """

    #: Each row's knot for each feature, and how far the row lies towards the next one.
    knots: np.ndarray
    fractions: np.ndarray
    #: Whether all of a feature's rows lie on knots, as categories do.
    is_on_knots: np.ndarray
    #: Each term's first knot, the knot after its last, and where its degrees start.
    spans: np.ndarray
    degrees: np.ndarray


class Vocabulary(Sequence[AnyCondition]):
    """The conditions that rules may use, feature after feature. A term is an index into them.

    Parameters
    ----------
    rows : TrainingSet
    ranges : bool
        Whether a condition may hold more than one label or category.
    ramps : bool
        Whether numeric features get ramps and bands in place of their labels.
    given : iterable of conditions
        They join the others, at no cost.
    chosen : iterable of conditions, optional
        They take the place of those that `ranges` and `ramps` describe.

    Attributes
    ----------
    features : ndarray of shape (n_genes,)
        The features that have a term.
    offsets : ndarray of shape (n_genes + 1,)
        Where each of their terms start.
    genes : ndarray of shape (n_terms,)
        Each term's index into `features`.
    chance, costs : ndarray of shape (n_terms + 1,)
        The deviance that noise gains from choosing each term on its feature, and what the term
        costs in the loss. Each ends with a 0 for the padding -1.
    """

    def __init__(
        self,
        rows: TrainingSet,
        ranges: bool,
        ramps: bool,
        given: Iterable[AnyCondition] = (),
        chosen: Iterable[AnyCondition] | None = None,
    ) -> None:
        self.rows = rows
        if chosen is None:
            found = {f: feature_terms(rows, f, ranges, ramps) for f in rows.usable_features}
        else:
            feature_of = attrgetter("feature")
            groups = groupby(sorted(chosen, key=feature_of), feature_of)
            found = {f: chosen_terms(f, list(conditions)) for f, conditions in groups}
        for condition in given:
            terms = found.get(condition.feature, no_terms(condition.feature))
            found[condition.feature] = terms.with_condition(condition)
        self.by_gene = [terms for terms in found.values() if len(terms.costs)]
        self._gene_of = {terms.feature: gene for gene, terms in enumerate(self.by_gene)}
        self.features = np.array(list(self._gene_of), np.int64)
        self.offsets = np.cumsum([0, *(len(terms.costs) for terms in self.by_gene)])
        self.genes = np.repeat(np.arange(len(self.by_gene)), np.diff(self.offsets))
        self.chance = np.concatenate([*(terms.costs for terms in self.by_gene), [0.0]])
        self.costs = self.chance + _FEATURE_COST * log(max(len(self.features), 1))
        self.costs *= rows.likelihood.cost_share
        self.costs += _WIDE_COST * log(max(len(self.features) / _WIDE, 1))
        self.costs[-1] = 0
        self._conditions: dict[int, AnyCondition] = {}
        self._terms: dict[AnyCondition, int] = {}
        self._places: dict[Hashable, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.genes)

    def __getitem__(self, term: Any) -> Any:
        if isinstance(term, slice):
            return [self[each] for each in range(len(self))[term]]
        if term not in self._conditions:
            term = range(len(self))[term]
            gene = self.genes[term]
            condition = self.by_gene[gene].condition(term - self.offsets[gene])
            self._conditions[term], self._terms[condition] = condition, term
        return self._conditions[term]

    def term_of(self, condition: AnyCondition) -> int:
        """Return a condition's term, or -1 if it has none."""
        if condition not in self._terms:
            gene = self._gene_of.get(condition.feature)
            index = None if gene is None else self.by_gene[gene].index_of(condition)
            self._terms[condition] = -1 if index is None else int(self.offsets[gene] + index)
        return self._terms[condition]

    def terms_of(self, rule: Rule) -> tuple[int, ...]:
        """Return a rule's terms in increasing order, with -1 for a condition that has none."""
        return tuple(sorted(map(self.term_of, rule.conditions)))

    def rule(self, terms: Iterable[int], consequent: int, weight: float = 1.0) -> Rule:
        """Return the rule of some terms, which -1 may pad."""
        return Rule(tuple(self[t] for t in sorted(terms) if t >= 0), int(consequent), weight)

    @cached_property
    def opposites(self) -> np.ndarray:
        """For each term, the one whose degree is 1 less its own, or -1."""
        if not len(self):
            return np.empty(0, np.int64)
        (first, stop, start), degrees = self.tabulation.spans.T, self.tabulation.degrees[:-1]
        knots = np.arange(len(degrees)) + np.repeat(first - start, stop - first)
        factors = np.random.default_rng(0).integers(2**62, size=stop[-1])
        factors[stop - 1] = 0  # the knot of unknown values
        # A hash of the degrees less ½, which has the other sign for the opposite.
        levels = np.rint((degrees - 0.5) * _DEGREE_LEVELS).astype(np.int64)
        hashes = np.add.reduceat(levels * factors[knots], start)
        order = hashes.argsort(kind="stable")
        found = order[hashes[order[:-1]].searchsorted(-hashes)]
        return np.where((hashes[found] == -hashes) & (hashes != 0), found, -1)

    def places(self, terms: np.ndarray, rows: TrainingSet) -> np.ndarray:
        """Return where terms are in some rows' degree table. The padding -1 stays."""
        table = rows.degree_table
        contents = table.make_room()
        if contents not in self._places:
            self._places[contents] = np.full(len(self) + 1, -1)
        places = self._places[contents]
        if new := sorted(set(terms[places[terms] < 0].tolist()) - {-1}):
            conditions = [self[term] for term in new]
            keys = [(c.feature, c.membership(self.rows.partitions[c.feature])) for c in conditions]
            places[new] = table.places(keys)
        return places[terms]

    def firing(self, terms: np.ndarray, t_norm: TNorm = "product") -> np.ndarray:
        """Return rules × rows, for rows of terms that -1 pads. No term at all fires everywhere."""
        places = self.places(terms, self.rows)
        return fire(self.rows.degree_table.degrees, places, t_norm)

    def degrees_at(self, terms: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return the degrees of single rows in single terms. The two arrays broadcast."""
        grid, genes = self.tabulation, self.genes[terms]
        places = grid.spans[terms, 2] + grid.knots[rows, genes] - grid.spans[terms, 0]
        fractions = grid.fractions[rows, genes]
        return grid.degrees[places] * (1 - fractions) + grid.degrees[places + 1] * fractions

    @cached_property
    def tabulation(self) -> Tabulation:
        """What the scan reads."""
        shape = len(self.rows.y), len(self.features)
        knots, fractions = np.empty(shape, np.uint32), np.empty(shape, np.float32)
        tables, firsts, is_on_knots, first = [], [], [], 0
        for gene, terms in enumerate(self.by_gene):
            table, positions = _tabulate(terms, self.rows)
            below = positions.astype(np.uint32)
            knots[:, gene], fractions[:, gene] = below + first, positions - below
            is_on_knots.append(np.array_equal(below, positions))
            tables.append(table)
            firsts.append(first)
            first += table.shape[1]
        widths = np.array([table.shape[1] for table in tables])[self.genes]
        starts = np.array(firsts)[self.genes]
        spans = np.column_stack([starts, starts + widths, widths.cumsum() - widths])
        degrees = np.concatenate([*(table.ravel() for table in tables), [0]], dtype=np.float32)
        return Tabulation(knots, fractions, np.array(is_on_knots), spans, degrees)


def _tabulate(terms: Terms, rows: TrainingSet) -> tuple[np.ndarray, np.ndarray]:
    """Return terms × knots of one feature, and each row's position among the knots."""
    partition, column = rows.partitions[terms.feature], rows.values[:, terms.feature]
    is_unknown = partition.unknown(column)
    shapes = [condition.membership(partition) for condition in terms.named]
    if partition.numeric:
        # 0 is always a knot, so that no grid is empty.
        knots = {0.0, *(knot for shape in shapes for knot in shape.knots(partition.peaks))}
        grid = np.array(sorted(filter(isfinite, knots.union(terms.corners.ravel().tolist()))))
        positions = np.interp(column, grid, np.arange(len(grid), dtype=float))
    else:
        grid, positions = np.arange(len(partition.labels), dtype=float), column.copy()
    table, n_ramps = np.zeros((len(terms.costs), len(grid) + 1)), len(terms.corners)
    table[:n_ramps, :-1] = trapezoid_degrees(grid, terms.corners)
    for row, shape, condition in zip(table[n_ramps:], shapes, terms.named, strict=True):
        row[:-1], row[-1] = shape.degrees(grid), condition.asks_if_missing
    if is_unknown.any():
        positions[is_unknown] = len(grid)
        below = positions.astype(np.int64)
        shares = rows.counts * (positions - below)
        mass = np.bincount(below, rows.counts - shares)[:-1]
        mass += np.bincount(below + 1, shares)[: len(grid)]
        table[:, -1] += table[:, :-1] @ mass / max(mass.sum(), 1e-9)
    return table, positions
