"""Choose a few rules from many candidates, and perhaps shift their labels at the same time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pymoo.core.operator import Operator
from pymoo.operators.crossover.ux import UniformCrossover

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import MAX_SHIFT
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule
from pymoo_fuzzy.fuzzy.weights import gather_evidence
from pymoo_fuzzy.genes.labels import with_label_genes
from pymoo_fuzzy.genes.lateral import joined_labels
from pymoo_fuzzy.genes.rule_sets import RuleSets
from pymoo_fuzzy.genes.terms import CandidateTable, RuleArrays
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.objectives import Objective, n_conditions
from pymoo_fuzzy.operators.selection import SelectionMutation, SelectionRepair, SelectionSampling
from pymoo_fuzzy.problems.base import check_adds_up
from pymoo_fuzzy.problems.rule_sets import RuleSetProblem, check_encoding

# Labels move in steps, so that their degrees can be tabulated.
_STEPS_EACH_WAY = 5
_SHIFTS = np.arange(-_STEPS_EACH_WAY, _STEPS_EACH_WAY + 1) * MAX_SHIFT / _STEPS_EACH_WAY
# Of more candidates than this, each class keeps its best by support × confidence.
_MAX_CANDIDATES = 2_000


class RuleSelectionProblem(RuleSetProblem):
    """A solution has one bit for each candidate rule, and then any shifts of their labels.

    Candidates that vote keep their weights and their reasoning. If their scores are log-odds, the
    weights are fitted again for each solution. A selected rule is dropped if it gets no weight,
    or if the winning rule decides and it wins on no row.

    Parameters
    ----------
    candidates : KnowledgeBase
        From a `Miner` or from any classifier. Rules on excluded features are left out.
    data : TrainingSet
    objectives : sequence of functions of `Variants`
        By default `penalised_loss` and `n_conditions`. For candidates that vote, `weighted_error`,
        `n_rules` and `n_conditions`.
    constraints : sequence of functions of `Variants`
        A solution is feasible if each gives 0 or less.
    max_rules : int, optional
        The most rules in a solution. Of more selected ones, those with the largest genes count.
    shifts : bool
        Whether a real gene moves each numeric label that a candidate uses, from -0.5 to 0.5 in
        steps of 0.1.
    start : sequence of KnowledgeBase
        Selections of the candidates, for the first population.
    move_baseline : bool, optional
        As in `PittsburghProblem`.

    Attributes
    ----------
    candidates : KnowledgeBase
        The rules that the bits stand for.
    n_bits : int
    labels : list of (feature, label)
        What each shift belongs to.
    """

    def __init__(
        self,
        candidates: KnowledgeBase,
        data: TrainingSet,
        objectives: Sequence[Objective] | None = None,
        *,
        constraints: Sequence[Objective] = (),
        max_rules: int | None = None,
        shifts: bool = False,
        start: Sequence[KnowledgeBase] = (),
        move_baseline: bool | None = None,
    ) -> None:
        if max_rules is not None:
            check_integer("max_rules", max_rules, 1, MAX_RULES_IN_A_SET)
        check_encoding(candidates, data)
        check_adds_up(candidates)
        self.candidates = candidates = _screened(candidates, data)
        # Without a candidate, one idle bit still lets an algorithm run.
        self.n_bits = max(candidates.n_rules, 1)
        self.max_rules = min(max_rules or MAX_RULES_IN_A_SET, self.n_bits)
        bit_of = {rule[:2]: bit for bit, rule in enumerate(candidates.rules)}
        self.start = [[bit_of[r[:2]] for r in base.rules if r[:2] in bit_of] for base in start]
        anchors = [self._anchor(condition) for condition in candidates.conditions]
        self.labels = (
            sorted(set(filter(None, anchors)) - joined_labels(candidates)) if shifts else []
        )
        if self.labels:
            # A term is a condition at one shift, and the table holds one shift after another.
            singles = candidates.with_rules(Rule((c,), 0) for c in candidates.conditions)
            sources = [self._shifted(singles, np.full(len(self.labels), s)) for s in _SHIFTS]
            term_of = {condition: term for term, condition in enumerate(candidates.conditions)}
            terms = [[term_of[c] for c in rule.conditions] for rule in candidates.rules]
            gene_of: dict[Any, int] = {label: gene for gene, label in enumerate(self.labels)}
            genes = [gene_of.get(anchor, -1) for anchor in anchors]
            self._gene_of_term = np.array([*genes * len(_SHIFTS), -1])
        else:
            sources, terms = [candidates], [[term] for term in range(candidates.n_rules)]
        # The last candidate is no rule at all, so that an index of -1 selects nothing.
        width = max(map(len, terms), default=1)
        self._terms = np.array([row + [-1] * (width - len(row)) for row in [*terms, []]])
        self._classes = np.append(candidates.consequents, 0)
        self._weights = np.append(candidates.weights, 0)
        super().__init__(
            CandidateTable(sources, data.sample),
            data,
            objectives,
            constraints,
            move_baseline=move_baseline,
            xl=np.repeat([0, -MAX_SHIFT], [self.n_bits, len(self.labels)]),
            xu=np.repeat([1, MAX_SHIFT], [self.n_bits, len(self.labels)]),
            vtype=float if self.labels else bool,
        )

    @staticmethod
    def default_objectives(log_odds: bool) -> Sequence[Objective]:
        usual = RuleSetProblem.default_objectives(log_odds)
        return usual if log_odds else (*usual, n_conditions)

    def operators(self) -> dict[str, Operator]:
        return {
            "sampling": SelectionSampling(),
            "crossover": UniformCrossover(),
            "mutation": SelectionMutation(),
            "repair": SelectionRepair(),
        }

    def weighed_rules(self, X: np.ndarray) -> RuleArrays:
        chosen = self._chosen(X[:, : self.n_bits])
        terms, classes = self._terms.take(chosen, axis=0), self._classes[chosen]
        if self.labels:
            # A term without a gene, such as a category, takes the last column and stays put.
            jumps = np.zeros((len(X), len(self.labels) + 1), np.int64)
            jumps[:, :-1] = self._steps(X) * len(self.candidates.conditions)
            terms += jumps[np.arange(len(X))[:, None, None], self._gene_of_term.take(terms)]
        if self.table.log_odds:
            return self.table.with_log_odds(terms, classes)
        baselines = np.full((len(X), len(self.rows.classes)), self.candidates.baseline)
        return RuleArrays(terms, classes, self._weights[chosen], baselines)

    def _chosen(self, bits: np.ndarray) -> np.ndarray:
        """Return each solution's candidates in order, padded with -1."""
        selected = bits > 0.5
        sizes = selected.sum(axis=1)
        for solution in np.flatnonzero(sizes > self.max_rules):
            selected[solution, np.argsort(-bits[solution], kind="stable")[self.max_rules :]] = False
        sizes = np.minimum(sizes, self.max_rules)
        chosen = np.full((len(bits), max(sizes.max(), 1)), -1)
        chosen[np.arange(chosen.shape[1]) < sizes[:, None]] = np.flatnonzero(selected) % self.n_bits
        return chosen

    def _steps(self, X: np.ndarray) -> np.ndarray:
        """Return the index into `_SHIFTS` of each solution's shift of each label."""
        shifts = X[:, self.n_bits : self.n_bits + len(self.labels)]
        return np.rint((shifts / MAX_SHIFT + 1) * _STEPS_EACH_WAY).astype(np.int64)

    def _changes(self, X: np.ndarray, rules: RuleArrays) -> np.ndarray:
        if not self.labels:
            return super()._changes(X, rules)
        # A label that no selected rule uses stays where it was.
        genes = self._gene_of_term.take(rules.terms.reshape(len(X), -1))
        used = np.zeros((len(X), len(self.labels) + 1), bool)
        used[np.arange(len(X))[:, None], genes] = True
        return np.where(used[:, :-1], _SHIFTS[self._steps(X)], 0.0)

    def _frame(self, batch: RuleSets) -> KnowledgeBase:
        return self._shifted(self.candidates, batch.changes[0])

    def _anchor(self, condition: AnyCondition) -> tuple[int, int] | None:
        partition = self.candidates.partitions[condition.feature]
        is_label = not (condition.has_own_numbers or condition.asks_if_missing)
        if is_label and partition.numeric:
            return condition.feature, condition.anchor(partition)
        return None

    def _shifted(self, knowledge_base: KnowledgeBase, shifts: np.ndarray) -> KnowledgeBase:
        return with_label_genes(knowledge_base, "shifts", zip(self.labels, shifts, strict=True))


def _screened(candidates: KnowledgeBase, data: TrainingSet) -> KnowledgeBase:
    """Return the candidates that may be used, and of too many, the best of each class."""
    allowed = candidates.with_rules(
        rule
        for rule in candidates.rules
        if data.excluded.isdisjoint(c.feature for c in rule.conditions)
    )
    if candidates.rules and not allowed.rules:
        raise ValueError("Every candidate rule uses a column that exclude names.")
    if allowed.n_rules <= _MAX_CANDIDATES:
        return allowed
    rows, owners = data.sample, allowed.consequents
    shares, coverage = gather_evidence(allowed, rows.values, rows.y, rows.weights)
    confidence = shares[owners, np.arange(len(owners))]
    order = np.argsort(-coverage * confidence**2, kind="stable")
    # Classes take turns, so that a small one leaves its room to the others.
    turns = np.empty(len(owners), np.int64)
    for k in np.unique(owners):
        turns[order[owners[order] == k]] = np.arange(np.count_nonzero(owners == k))
    kept = np.sort(np.argsort(turns, kind="stable")[:_MAX_CANDIDATES])
    return allowed.with_rules(allowed.rules[index] for index in kept)
