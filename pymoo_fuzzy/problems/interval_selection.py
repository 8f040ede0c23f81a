"""IVTURS's search: select interval-valued rules, and give each feature an exponent."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.matching import IntervalMatching, with_interval_weights
from pymoo_fuzzy.fuzzy.reasonings import Additive
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.genes.rule_sets import RuleSets
from pymoo_fuzzy.genes.terms import CandidateTable, RuleArrays
from pymoo_fuzzy.objectives import Objective, Variants
from pymoo_fuzzy.problems.rule_selection import RuleSelectionProblem

# Exponents move in steps, so that their degrees can be tabulated.
_STEPS_EACH_WAY, _MAX_EXPONENT = 10, 10
_EXPONENTS = [
    float(f"{_MAX_EXPONENT**power:.2g}") for power in np.linspace(-1, 1, 2 * _STEPS_EACH_WAY + 1)
]
# The product of three such degrees is still above 0 in single precision.
_SMALLEST_DEGREE = 1e-12


class IntervalSelectionProblem(RuleSelectionProblem):
    """A solution has one bit for each candidate rule, and then a gene for each feature's exponent.

    The candidates' labels are widened, and their weights become intervals of confidence. A gene
    from -0.5 to 0.5 stands for one of 21 exponents from 0.1 to 10, evenly spaced in logarithms.

    Parameters
    ----------
    candidates : KnowledgeBase
        Rules whose votes add up.
    data, objectives, constraints, max_rules
        As in `RuleSelectionProblem`.

    Attributes
    ----------
    features : list of int
        What each exponent belongs to.
    """

    def __init__(
        self,
        candidates: KnowledgeBase,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_rules: int | None = None,
    ) -> None:
        if candidates.log_odds or candidates.aggregation != Additive():
            raise ValueError(
                "keep_intervals needs candidates whose votes add up, and that are not intervals "
                "yet, such as those of Miner.farc_hd()."
            )
        super().__init__(candidates, data, objectives, constraints=constraints, max_rules=max_rules)
        widened = IntervalMatching(keep_intervals=True).widen(self.candidates)
        base = with_interval_weights(data.with_means(widened), data.values, data.y, data.weights)
        self.candidates = base
        self.features = sorted({condition.feature for condition in base.curves})
        self.n_var, self.vtype = self.n_bits + len(self.features), float
        self.xl = np.repeat([0, -0.5], [self.n_bits, len(self.features)])
        self.xu = np.repeat([1, 0.5], [self.n_bits, len(self.features)])

        singles = base.with_rules(Rule((condition,), 0) for condition in base.conditions)
        sources = [replace(singles, exponents=dict.fromkeys(self.features, e)) for e in _EXPONENTS]
        self.table = _BoundsTable(sources, self.rows)
        # The last candidate is no rule at all, so that an index of -1 selects nothing.
        self._terms = np.vstack([base.engine.rules, np.full(base.engine.rules.shape[1], -1)])
        self._weights = np.array([np.append(bound.weights, 0) for bound in base.bounds])
        genes = {feature: gene for gene, feature in enumerate(self.features)}
        gene_of_term = np.array([*(genes.get(c.feature, -1) for c in base.conditions), -1])
        self._genes = gene_of_term[self._terms]

    def weighed_rules(self, X: np.ndarray) -> RuleArrays:
        """Return each rule twice, once for each bound: their votes add up to lower + upper."""
        chosen, count = self._chosen(X[:, : self.n_bits]), len(self.candidates.conditions)
        # A term without a gene, such as a category, takes the last column and stays put.
        jumps = np.zeros((len(X), len(self.features) + 1), np.int64)
        jumps[:, :-1] = self._steps(X) * 2 * count
        places = self._genes.take(chosen, axis=0) % jumps.shape[1]
        places += np.arange(len(X))[:, None, None] * jumps.shape[1]
        lower = self._terms.take(chosen, axis=0) + jumps.take(places)
        terms = np.concatenate([lower, lower + count * (lower >= 0)], axis=1)
        classes, weights = self._classes[chosen], self._weights.take(chosen, axis=1)
        baselines = np.full((len(X), len(self.rows.classes)), self.candidates.baseline)
        return RuleArrays(terms, np.hstack([classes, classes]), np.hstack([*weights]), baselines)

    def batch(self, X: np.ndarray) -> RuleSets:
        X = self._bounded(X)
        # Exponents move no label, so they count as no displacement.
        return _DoubledRuleSets(self.weighed_rules(X), self.table, np.empty((len(X), 0)))

    def knowledge_base(self, x: np.ndarray) -> KnowledgeBase:
        X = self._bounded(x)
        chosen = self._chosen(X[:, : self.n_bits])[0]
        rules = [rule for bit, rule in enumerate(self.candidates.rules) if bit in chosen]
        base = self.candidates.with_rules(sorted(rules, key=lambda rule: -rule.weight))
        steps = zip(self.features, self._steps(X)[0].tolist(), strict=True)
        exponents = {f: _EXPONENTS[step] for f, step in steps if f in base.used_features}
        return self.training.with_means(replace(base, exponents=exponents))

    def _steps(self, X: np.ndarray) -> np.ndarray:
        return np.rint((2 * X[:, self.n_bits :] + 1) * _STEPS_EACH_WAY).astype(np.int64)


class _BoundsTable(CandidateTable):
    """Each source gives its lower bounds, and then its upper ones."""

    def __init__(self, sources: Sequence[KnowledgeBase], rows: TrainingSet) -> None:
        super().__init__([bound for source in sources for bound in source.bounds], rows)
        self.sources = sources
        if rows.has_unknown:  # a gap has one mean degree, not one for each bound
            bounds = (bound for s in sources for bound in rows.with_means(s).bounds)
            self._degrees = np.concatenate([b.firing(rows.values) for b in bounds], dtype="f")
        self._degrees[(self._degrees > 0) & (self._degrees < _SMALLEST_DEGREE)] = _SMALLEST_DEGREE

    def on(self, rows: TrainingSet) -> "_BoundsTable":
        return _BoundsTable(self.sources, rows)


class _DoubledRuleSets(RuleSets):
    """Each rule stands twice, but counts once."""

    @cached_property
    def rules_per_class(self) -> np.ndarray:
        return super().rules_per_class // 2

    @cached_property
    def n_rules(self) -> np.ndarray:
        return super().n_rules // 2

    @cached_property
    def n_conditions(self) -> np.ndarray:
        return super().n_conditions // 2

    @cached_property
    def _on_real_rows(self) -> Variants:
        return _DoubledRuleSets(self.rules, self._table.on_real_rows, self.changes)
