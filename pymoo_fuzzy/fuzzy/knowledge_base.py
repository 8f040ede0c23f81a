"""The knowledge base: partitions, rules and a way to reason with them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy._utils.threads import parallel_map, row_chunks
from pymoo_fuzzy.fuzzy import wording
from pymoo_fuzzy.fuzzy.decisions import SAME_SHARE, RiskMap, Threshold, softmax
from pymoo_fuzzy.fuzzy.engine import CONJUNCTIONS, Engine
from pymoo_fuzzy.fuzzy.parsing import parse_rule
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule, in_order
from pymoo_fuzzy.fuzzy.terms import Curve

T_NORMS = tuple(CONJUNCTIONS)
REASONINGS = ("winning", "additive")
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
    t_norm : {"product", "minimum", "lukasiewicz"}
        How a rule joins its conditions.
    reasoning : {"additive", "winning"}
        A class gets the sum, or the largest, of firing × weight over its rules.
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
    """

    partitions: tuple[Partition, ...]
    classes: tuple[Any, ...]
    rules: tuple[Rule, ...] = ()
    baseline: tuple[float, ...] = ()
    t_norm: str = "product"
    reasoning: str = "additive"
    log_odds: bool = False
    target: str = "class"
    curves: Mapping[AnyCondition, Curve] = field(default_factory=dict, hash=False)
    means: Mapping[AnyCondition, float] = field(default_factory=dict, compare=False)
    risk: RiskMap | None = field(default=None, compare=False)
    threshold: Threshold | None = None

    def __post_init__(self) -> None:
        check_option("t_norm", self.t_norm, T_NORMS)
        check_option("reasoning", self.reasoning, REASONINGS)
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
        start = np.array([self.baseline])
        return self.classes[
            self.decide(softmax(start.T).T if self.log_odds else start / start.sum())[0]
        ]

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
        return Engine(self.partitions, self.rules, self.t_norm, self.curves, self.means)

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
        return self.with_rules(Rule((c,), 0) for c in self.conditions).firing(values)

    def firing(self, values: np.ndarray) -> np.ndarray:
        """Return how strongly each rule fires on each row: rules × rows."""
        firing = self.engine.firing(values)
        return np.exp(firing) if self.engine.logarithmic else firing

    def scores(self, values: np.ndarray) -> np.ndarray:
        """Return each class's score: rows × classes."""
        return self._absolute(self._class_totals(values, None))[0].T

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Return each class's probability: rows × classes."""
        if len(chunks := row_chunks(len(values))) < 2 or not values.flags.c_contiguous:
            return self.moved_probabilities(values, None)[0].T
        return np.concatenate(parallel_map(lambda rows: self.probabilities(values[rows]), chunks))

    def risks(self, probabilities: np.ndarray) -> np.ndarray:
        """Turn the result of `probabilities` into probabilities at the real class rates."""
        if self.risk is None:
            raise ValueError("These rules have no risks yet; use from_knowledge_base to fit them.")
        risks = self.risk.risks(probabilities, self.log_odds)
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
            return probabilities.argmax(axis=1)
        return self.threshold.decide(probabilities, self.risks(probabilities))

    def moved_probabilities(
        self, values: np.ndarray, moves: np.ndarray | None, means: np.ndarray | None = None
    ) -> np.ndarray:
        """Return probabilities of shape (n_variants, n_classes, n_samples).

        `moves` displaces the untuned `conditions` in their features' units: whole, with the
        shape (n_variants, n_conditions), or corner by corner, with a last axis of 4. `means`, of
        the first shape, replaces their mean degrees.
        """
        shapes = None if moves is None else self.engine.terms.varied(moves, means)
        evidence = self._class_totals(values, shapes)
        if self.log_odds:
            return softmax(self._absolute(evidence))
        best = evidence.max(axis=1, keepdims=True)
        silent = best == (-np.inf if self.engine.logarithmic else 0)
        if self.engine.logarithmic:
            evidence = np.exp(evidence - np.where(silent, 0, best))
        evidence += silent * np.array(self.baseline)[:, None]
        return evidence / evidence.sum(axis=1, keepdims=True)

    def _class_totals(self, values: np.ndarray, shapes: np.ndarray | None) -> np.ndarray:
        rules = self.consequents, len(self.classes), self.weights
        return self.engine.scores(
            values, *rules, winning=self.reasoning == "winning", shapes=shapes
        )

    def _absolute(self, evidence: np.ndarray) -> np.ndarray:
        scores = np.exp(evidence) if self.engine.logarithmic else evidence
        if self.log_odds:
            scores += np.array(self.baseline)[:, None]
        return scores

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
