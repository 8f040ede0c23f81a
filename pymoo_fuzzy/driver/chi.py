"""Chi's method: each training row proposes one rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.data.rows import distinct_rows
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver.learner import Learned, Learner, Preparation
from pymoo_fuzzy.driver.tuning import tune_reasoning
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.reasonings import AnyReasoning
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.fuzzy.weights import gather_evidence

RULE_WEIGHTS = ("penalised", "certainty", "none")


@dataclass(frozen=True)
class ChiLearner(Learner):
    """One rule for each combination of best labels that occurs, with its surest class."""

    preparation: Preparation
    t_norm: TNorm
    reasoning: AnyReasoning
    rule_weight: str

    def learn(self, X: Any, y: Any, sample_weight: Any, rng: np.random.Generator) -> Learned:
        check_option("rule_weight", self.rule_weight, RULE_WEIGHTS)
        data = self.preparation.prepare(X, y, sample_weight, rng)
        antecedents, cell_of_row = _cells(data)
        cells = data.knowledge_base(
            (Rule(antecedent, 0) for antecedent in antecedents),
            t_norm=self.t_norm,
            reasoning=self.reasoning,
        )
        if not antecedents:
            return Learned([cells], data)
        evidence = gather_evidence(cells, data.values, data.y, data.weights)
        proposed = np.zeros(evidence.shares.shape, bool)
        proposed[data.y, cell_of_row] = True
        certainty = np.where(proposed, evidence.shares, 0)
        best, classes = certainty.max(axis=0), certainty.argmax(axis=0).tolist()
        weights = {"penalised": 2 * best - 1, "certainty": best, "none": np.ones(len(best))}
        rules = list(map(Rule, antecedents, classes, weights[self.rule_weight].tolist()))
        # An even split leaves a penalised weight of rounding noise rather than 0.
        kept = np.flatnonzero(weights[self.rule_weight] > 1e-12)
        base = replace(cells, rules=tuple(rules[index] for index in kept))
        base, runs = tune_reasoning(base, data, rng)
        is_of_real_rows = data.real is data and data.class_weight is None
        return Learned([base], data, runs, evidence=evidence.of(kept) if is_of_real_rows else None)


def _cells(data: TrainingSet) -> tuple[list[tuple[Condition, ...]], np.ndarray]:
    """Return the distinct antecedents that rows propose, and each row's index among them."""
    columns, conditions = [], []
    for feature in data.usable_features:
        partition, gaps_inform = data.partitions[feature], feature in data.informative_gaps
        count = len(partition.labels)
        if count < (1 if gaps_inform else 2):
            continue
        best = partition.best_labels(data.values[:, feature])
        gaps = np.isnan(best)
        if gaps_inform:
            best[gaps] = count
        elif gaps.any():
            # A gap takes each label's mean degree, so its best label is the commonest.
            known = best[~gaps].astype(np.int64)
            best[gaps] = np.bincount(known, data.counts[~gaps], count).argmax()
        columns.append(best)
        conditions.append([Condition(feature, (label,)) for label in range(count)])
        conditions[-1].append(Condition(feature, ()))
    if not columns:
        return [], np.empty(0, int)
    labels = np.array(columns, np.uint16).T
    first, cell_of_row = distinct_rows(labels)
    by_feature = zip(conditions, labels[first].T.tolist(), strict=True)
    picked = [[choices[label] for label in column] for choices, column in by_feature]
    return list(zip(*picked, strict=True)), cell_of_row
