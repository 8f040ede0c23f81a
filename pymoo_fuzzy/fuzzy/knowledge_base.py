"""The knowledge base: partitions, rules and a way to reason with them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import wording
from pymoo_fuzzy.fuzzy.decisions import SAME_SHARE, RiskMap, Threshold, likeliest
from pymoo_fuzzy.fuzzy.degree_table import Key, Tabulator
from pymoo_fuzzy.fuzzy.engine import Engine
from pymoo_fuzzy.fuzzy.firing import TNorm, check_t_norm, padded
from pymoo_fuzzy.fuzzy.memberships.powered import Powered
from pymoo_fuzzy.fuzzy.memberships.tabulated import Curve, Tabulated, curve_scale
from pymoo_fuzzy.fuzzy.parsing import parse_rule
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.reasonings import AnyReasoning, Reasoning, as_reasoning
from pymoo_fuzzy.fuzzy.reasonings.intervals import BoundByBound, Intervals, ordered_midpoints
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule, check_condition, in_order
from pymoo_fuzzy.fuzzy.scales import LogOdds, Votes

_MAX_WEIGHT = 1e100


@dataclass(frozen=True, repr=False)
class KnowledgeBase:
    """An immutable set of fuzzy rules. `print` gives them in words.

    Its methods take encoded rows: `TrainingSet.values`, or what `encode` makes of a table.

    Parameters
    ----------
    partitions : tuple of NumericPartition or CategoricalPartition
        The labels of each feature.
    classes : tuple
        The class labels that rules point into.
    rules : tuple of Rule
    baseline : tuple of float, optional
        With `log_odds`, each class's score before any rule. Otherwise each class's share on a
        row that fires no rule. Either way the largest names the default class.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
        How a rule joins its conditions. A function takes two arrays of degrees.
    reasoning : {"additive", "winning", "choquet"}, Reasoning or function
        How firing × weight of a class's rules becomes its score. A function takes those as rules ×
        rows.
    log_odds : bool
        Whether probabilities are the softmax of the scores, or the scores' shares.
    target : str
        What printed rules call the class.
    curves : mapping of Condition to Curve
        Matching degrees that replace memberships, as in interval-valued reasoning.
    means : mapping of Condition to float
        The degree that a gap or an unknown category takes. `TrainingSet.with_means` measures
        them; a condition without one does not hold for such a value.
    risk : RiskMap, optional
        How probabilities become risks. A fitted classifier's knowledge base has one.
    threshold : Threshold, optional
        The operating point. Without one, a row gets its likeliest class.
    intervals : Intervals, optional
        The bounds of the curves and weights, if they are kept until the decision.
    exponents : mapping of int to float
        With `intervals`, the power to which each feature's curves are raised.
    """

    partitions: tuple[Partition, ...]
    classes: tuple[Any, ...]
    rules: tuple[Rule, ...] = ()
    baseline: tuple[float, ...] = ()
    t_norm: TNorm = "product"
    reasoning: AnyReasoning = "additive"
    log_odds: bool = False
    target: str = "class"
    curves: Mapping[AnyCondition, Curve] = field(default_factory=dict, hash=False)
    means: Mapping[AnyCondition, float] = field(default_factory=dict, compare=False)
    risk: RiskMap | None = field(default=None, compare=False)
    threshold: Threshold | None = None
    intervals: Intervals | None = field(default=None, hash=False)
    exponents: Mapping[int, float] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        check_t_norm(self.t_norm)
        as_reasoning(self.reasoning)
        for name in ("partitions", "classes", "rules"):
            object.__setattr__(self, name, tuple(getattr(self, name)))
        count = len(self.classes)
        baseline = tuple(map(float, self.baseline)) or (float(not self.log_odds),) * count
        object.__setattr__(self, "baseline", baseline)
        if count < 2 or len(baseline) != count or not all(abs(b) < _MAX_WEIGHT for b in baseline):
            raise ValueError("There must be two or more classes, each with a finite baseline.")
        if not self.log_odds and (min(baseline) < 0 or max(baseline) == 0):
            raise ValueError("The baseline's shares must not be negative, nor all 0.")
        for conditions, consequent, weight in self.rules:
            if not (conditions and consequent in range(count) and 0 <= weight < _MAX_WEIGHT):
                raise ValueError(
                    "A rule needs a condition, a known class and a finite weight of 0 or more."
                )
        if self.threshold and not (self.risk and self.threshold.class_index in range(count)):
            raise ValueError("A threshold needs risks and a known class.")
        if self.intervals and self.log_odds:
            raise ValueError(
                "Intervals are kept for rules that vote, such as ChiClassifier's, but these rules "
                "add log-odds."
            )
        if not all(0 < exponent < np.inf for exponent in self.exponents.values()):
            raise ValueError("An exponent must be finite and above 0.")
        if self.exponents and self.risk and not self.intervals:
            raise ValueError("A classifier with exponents needs both bounds of its intervals.")

    @property
    def n_rules(self) -> int:
        """The number of rules."""
        return len(self.rules)

    @property
    def n_conditions(self) -> int:
        """The number of conditions, summed over the rules."""
        return sum(len(rule.conditions) for rule in self.rules)

    @property
    def default_class(self) -> Any:
        """The class of a row on which no rule fires."""
        if self.threshold is None:
            return self.classes[int(np.argmax(self.baseline))]
        silent = self.scale.probabilities(np.zeros((len(self.classes), 1)), self.baseline)
        return self.classes[self.decide(silent.T)[0]]

    @cached_property
    def aggregation(self) -> Reasoning:
        """The object that `reasoning` stands for."""
        reasoning = as_reasoning(self.reasoning)
        return BoundByBound(reasoning) if self.intervals else reasoning

    @cached_property
    def bounds(self) -> tuple["KnowledgeBase", ...]:
        """The same rules under their lower and their upper bounds; without `intervals`, these."""
        if not (intervals := self.intervals):
            return (self,)
        return tuple(
            replace(
                self,
                rules=tuple(r._replace(weight=intervals.weight(r)[side]) for r in self.rules),
                curves={condition: pair[side] for condition, pair in intervals.curves.items()},
                intervals=None,
                risk=None,
                threshold=None,
            )
            for side in (0, 1)
        )

    @property
    def scale(self) -> Votes:
        """What the scores are."""
        return LogOdds() if self.log_odds else Votes()

    @cached_property
    def conditions(self) -> tuple[AnyCondition, ...]:
        """The distinct conditions of the rules, by feature."""
        return in_order({condition for rule in self.rules for condition in rule.conditions})

    @property
    def feature_names(self) -> list[str]:
        """The name of every feature, used or not."""
        return [partition.name for partition in self.partitions]

    @cached_property
    def used_features(self) -> list[int]:
        """The indices of the features that some rule uses."""
        return sorted({condition.feature for condition in self.conditions})

    @cached_property
    def consequents(self) -> np.ndarray:
        """Each rule's class index."""
        return np.array([rule.consequent for rule in self.rules], np.int64)

    @cached_property
    def weights(self) -> np.ndarray:
        """Each rule's weight."""
        return np.array([rule.weight for rule in self.rules], float)

    @cached_property
    def engine(self) -> Engine:
        """The rules' conditions, compiled."""
        places = {condition: place for place, condition in enumerate(self.conditions)}
        for condition in places:
            check_condition(condition, self.partitions)
        rules = padded([[places[c] for c in rule.conditions] for rule in self.rules])
        means = np.array([self.means.get(condition, 0.0) for condition in places])
        return Engine(list(map(self.key, places)), means, rules, self.t_norm, len(self.partitions))

    def key(self, condition: AnyCondition, tuned: bool = True) -> Key:
        """Return a condition's feature, and the shape that gives its degrees in these rules."""
        partition = self.partitions[condition.feature]
        if not (self.curves and condition in self.curves):
            return condition.feature, condition.membership(partition, tuned)
        scale = curve_scale(condition.membership(partition, tuned=False), partition.peaks)[0]
        move = condition.move(partition) if tuned else 0.0
        table, exponent = (tuple(scale), self.curves[condition]), self.exponents.get(condition[0])
        shape = Powered(*table, exponent) if exponent else Tabulated(*table)
        return condition.feature, shape.shifted(move)

    def with_rules(self, rules: Iterable[Rule | str]) -> "KnowledgeBase":
        """Return a copy with these rules, given as objects or in words."""
        context = self.partitions, self.classes, self.target
        parsed = (parse_rule(rule, *context) if isinstance(rule, str) else rule for rule in rules)
        return replace(self, rules=tuple(parsed), risk=None, threshold=None)

    def with_text(self, text: str) -> "KnowledgeBase":
        """Return the knowledge base that was printed as `text`, on these features and classes."""
        return wording.parse_model(text, self)

    def with_weights(self, weights: np.ndarray, baseline: Iterable[float]) -> "KnowledgeBase":
        """Return a copy with other rule weights and another baseline."""
        pairs = zip(self.rules, weights.tolist(), strict=True)
        rules = tuple(Rule(rule.conditions, rule.consequent, weight) for rule, weight in pairs)
        return self._same_conditions(
            rules=rules, baseline=tuple(baseline), risk=None, threshold=None
        )

    def with_risk(
        self, risk: RiskMap | None, threshold: Threshold | None = None
    ) -> "KnowledgeBase":
        """Return a copy with this map to risks, and this operating point."""
        return self._same_conditions(risk=risk, threshold=threshold)

    def _same_conditions(self, **changes: Any) -> "KnowledgeBase":
        copy = replace(self, **changes)
        if "engine" in vars(self):
            object.__setattr__(copy, "engine", self.engine)  # saves compiling them again
        return copy

    def memberships(self, values: np.ndarray) -> np.ndarray:
        """Return each row's degree in each of `conditions`: conditions × rows."""
        if self.intervals:
            return np.mean([bound.memberships(values) for bound in self.bounds], axis=0)
        return self.engine.degrees(values)

    def firing(self, values: np.ndarray) -> np.ndarray:
        """Return how strongly each rule fires on each row: rules × rows."""
        if self.intervals:
            return np.mean([bound.firing(values) for bound in self.bounds], axis=0)
        firing = self.engine.firing(values)
        return np.exp(firing) if self.engine.logarithmic else firing

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Return each class's score: rows × classes."""
        totals = self._totals(values)
        totals = np.exp(totals) if self.engine.logarithmic else totals
        return totals.T + self.scale.starts(self.baseline)

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Return each class's probability: rows × classes."""
        if len(chunks := row_chunks(len(values))) < 2:
            return self.as_probabilities(self._totals(values)).T
        parts = parallel_map(lambda rows: self.probabilities(values[rows]).T, chunks)
        return np.concatenate(parts, axis=1).T

    def risks(self, probabilities: np.ndarray) -> np.ndarray:
        """Turn the result of `probabilities` into probabilities at the real class rates."""
        if self.risk is None:
            raise ValueError("These rules have no risks yet; use from_knowledge_base to fit them.")
        risks = self.risk.risks(self.scale.risk_inputs(probabilities))
        if defaults := self.risk.defaults:
            risks[self.has_default_votes(probabilities)] = np.divide(defaults, sum(defaults))
        return risks

    def has_default_votes(self, probabilities: np.ndarray) -> np.ndarray:
        """Return which rows of `probabilities` are the baseline's shares."""
        shares = np.divide(self.baseline, sum(self.baseline))
        return (probabilities - shares).max(axis=1) < SAME_SHARE

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Turn the result of `probabilities` into each row's class index."""
        if self.threshold is None:
            return likeliest(probabilities)
        return self.threshold.decide(probabilities, self.risks(probabilities))

    def moved_probabilities(
        self, values: np.ndarray, moves: np.ndarray, means: np.ndarray | None = None
    ) -> np.ndarray:
        """Return probabilities of shape (n_variants, n_classes, n_samples).

        `moves` displaces the untuned `conditions` in their features' units: whole, with the
        shape (n_variants, n_conditions), or corner by corner, with a last axis of 4. `means`, of
        the first shape, replaces their mean degrees.
        """
        moves, engine = np.atleast_3d(moves), self.engine
        if moves.shape[1:] not in ((len(engine.keys), 1), (len(engine.keys), 4)):
            raise ValueError("There must be one move for each condition.")
        means = np.broadcast_to(engine.means if means is None else means, moves.shape[:2])
        # The variants stand side by side, as further rows of one table.
        degrees = Tabulator(self.untuned_keys).degrees(values, means.T, moves.swapaxes(0, 1))
        totals = engine.scores_of(degrees.reshape(len(degrees), -1), *self.voting)
        return self.as_probabilities(totals).reshape(-1, *degrees.shape[1:]).swapaxes(0, 1)

    @cached_property
    def untuned_keys(self) -> list[Key]:
        """The `key` of each of `conditions`, before tuning."""
        return [self.key(condition, tuned=False) for condition in self.conditions]

    def scores_of(self, degrees: np.ndarray) -> np.ndarray:
        """Return classes × rows of what the rules add, for a table such as `memberships` gives."""
        totals = self.engine.scores_of(degrees, *self.voting)
        return np.exp(totals) if self.engine.logarithmic else totals

    @property
    def voting(self) -> tuple[np.ndarray, int, np.ndarray, Reasoning]:
        """What `engine` needs beside the degrees to work out class scores."""
        return self.consequents, len(self.classes), self.weights, self.aggregation

    def totals(self, values: np.ndarray, weights: Sequence[np.ndarray]) -> np.ndarray:
        """Return classes × rows as `engine` stores scores, given weights for each of `bounds`."""
        totals = [
            b.engine.scores(values, b.consequents, len(b.classes), own, b.aggregation)
            for b, own in zip(self.bounds, weights, strict=True)
        ]
        if not self.intervals:
            return totals[0]
        are_logarithms = [bound.engine.logarithmic for bound in self.bounds]
        if not (any(are_logarithms) or self.engine.logarithmic):
            return ordered_midpoints(*totals)
        with np.errstate(divide="ignore"):
            logs = [
                t if known else np.log(t) for t, known in zip(totals, are_logarithms, strict=True)
            ]
            shift = np.nan_to_num(np.max(logs, axis=(0, 1)), neginf=0)
            midpoints = np.log(ordered_midpoints(*np.exp(logs - shift))) + shift
        return midpoints if self.engine.logarithmic else np.exp(midpoints)

    def _totals(self, values: np.ndarray) -> np.ndarray:
        return self.totals(values, [bound.weights for bound in self.bounds])

    def as_probabilities(self, totals: np.ndarray) -> np.ndarray:
        """Turn class scores, as `engine` stores them, into probabilities: classes × rows."""
        return self.scale.probabilities(totals, self.baseline, self.engine.logarithmic)

    @cached_property
    def lists(self) -> dict[AnyCondition, tuple[int, tuple[int, ...]]]:
        """The number and the categories of each list that is spelled out below the rules."""
        return wording.category_lists(self)

    def phrase(self, condition: AnyCondition) -> str:
        """Return what follows "is" in a condition, such as "at least High" or "in list 1"."""
        if condition not in self.lists:
            return condition.describe(self.partitions[condition.feature])
        number, listed = self.lists[condition]
        return f"{'' if listed == condition[1] else 'not '}in list {number}"

    def describe(self, condition: AnyCondition) -> str:
        """Return a condition in words, such as "income is at least High"."""
        return f"{name_text(self.partitions[condition.feature].name)} is {self.phrase(condition)}"

    def antecedent(self, rule: Rule) -> str:
        """Return a rule's conditions in words."""
        return " AND ".join(map(self.describe, rule.conditions))

    def reasoning_in_words(self) -> str:
        """Return how the rules combine, and what happens when none fires."""
        return "\n".join(wording.reasoning_lines(self))

    def __str__(self) -> str:
        return wording.model_text(self)

    def __repr__(self) -> str:
        return f"<KnowledgeBase: {self.n_rules} rules, {self.n_conditions} conditions>"
