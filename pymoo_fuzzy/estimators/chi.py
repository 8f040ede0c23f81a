"""Chi's method as a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pymoo_fuzzy.data.labels import Domains, Labels
from pymoo_fuzzy.data.targets import ClassWeight
from pymoo_fuzzy.driver.chi import ChiLearner
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.parameters import preparation_of
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.reasonings import AnyReasoning


class ChiClassifier(RuleClassifier):
    """Chi's classifier: one rule for each combination of best labels in the training rows.

    Parameters
    ----------
    n_labels : int or Labels
        The number of evenly spaced labels of each numeric feature, or any other labels.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    reasoning : {"winning", "additive", "choquet"}, Reasoning or function
        A function takes one class's firing × weight as rules × rows, and gives each row's score.
    domains : sequence or mapping of (low, high), optional
        Each feature's range. By default it comes from the data.
    rule_weight : {"penalised", "certainty", "none"}
        The penalised certainty factor, the plain one, or 1 for every rule.
    sampler : imbalanced-learn sampler, optional
        Resamples the training rows first.
    class_weight : "balanced", dict or None
        Weighs the rows in the certainty factors. The published method has none.
    exclude : sequence of str or int
        Columns that no rule may use.
    weight_kind : {"auto", "counts", "relative"}
        Whether a `sample_weight` of 3 is three observed rows, or one row that matters three times
        as much. "auto" tells from the table, and raises if it cannot.
    random_state : int, Generator or RandomState, optional
        Seeds the sampler, and the search for the powers of "choquet".

    Examples
    --------
    >>> ChiClassifier().fit([[0], [1], [9], [10]], ["a", "a", "b", "b"]).predict([[2], [8]])
    array(['a', 'b'], dtype='<U1')
    """

    def __init__(
        self,
        n_labels: int | Labels = 3,
        t_norm: TNorm = "product",
        reasoning: AnyReasoning = "winning",
        domains: Domains = None,
        *,
        rule_weight: str = "penalised",
        sampler: Any = None,
        class_weight: ClassWeight = None,
        exclude: Sequence[str | int] = (),
        weight_kind: str = "auto",
        random_state: Any = None,
    ) -> None:
        self.n_labels = n_labels
        self.t_norm = t_norm
        self.reasoning = reasoning
        self.domains = domains
        self.rule_weight = rule_weight
        self.sampler = sampler
        self.class_weight = class_weight
        self.exclude = exclude
        self.weight_kind = weight_kind
        self.random_state = random_state

    def learner(self) -> ChiLearner:
        labels = self.n_labels
        if not isinstance(labels, Labels):
            labels = Labels(labels, spacing="uniform")
        labels = labels if self.domains is None else replace(labels, domains=self.domains)
        return ChiLearner(
            preparation_of(self, labels), self.t_norm, self.reasoning, self.rule_weight
        )
