"""Chi's method: each training row proposes one rule."""

from dataclasses import replace

import numpy as np

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.fuzzy.weights import Evidence, gather_evidence

RULE_WEIGHTS = ("penalised", "certainty", "none")


def chi_rules(
    data: TrainingSet, t_norm: str, reasoning: str, rule_weight: str
) -> tuple[KnowledgeBase, Evidence | None]:
    """Return one rule for each combination of best labels that occurs, with its surest class.

    The evidence that comes with the rules is of the rows under their class weights.
    """
    check_option("rule_weight", rule_weight, RULE_WEIGHTS)
    empty = data.knowledge_base(t_norm=t_norm, reasoning=reasoning)
    antecedents, cell_of_row = _cells(data)
    if not antecedents:
        return empty, None
    cells = replace(empty, rules=tuple(Rule(antecedent, 0) for antecedent in antecedents))
    evidence = gather_evidence(cells, data.values, data.y, data.weights)
    proposed = np.zeros(evidence.shares.shape, bool)
    proposed[data.y, cell_of_row] = True
    certainty = np.where(proposed, evidence.shares, 0)
    best = certainty.max(axis=0)
    weights = {"penalised": 2 * best - 1, "certainty": best, "none": np.ones(len(best))}
    rules = list(
        map(Rule, antecedents, certainty.argmax(axis=0).tolist(), weights[rule_weight].tolist())
    )
    # An even split leaves a penalised weight of rounding noise rather than 0.
    kept = np.flatnonzero(weights[rule_weight] > 1e-12)
    return replace(empty, rules=tuple(rules[index] for index in kept)), evidence.of(kept)


def _cells(data: TrainingSet) -> tuple[list[tuple[Condition, ...]], np.ndarray]:
    """Return the distinct antecedents that rows propose, and each row's index among them."""
    columns, conditions = [], []
    for feature, partition in enumerate(data.partitions):
        positions = partition.positions(data.values[:, feature])
        gaps, count = np.isnan(positions), len(partition.labels)
        if count > 1 or (count == 1 and gaps.any()):
            # The lower label wins a tie. "Is missing" comes after the labels.
            columns.append(np.where(gaps, count, np.ceil(positions - 0.5)))
            conditions.append([Condition(feature, (label,)) for label in range(count)])
            conditions[-1].append(Condition(feature, ()))
    if not columns:
        return [], np.empty(0, int)
    labels = np.array(np.transpose(columns), ">u2", order="C")
    rows = labels.view(f"V{2 * len(columns)}").ravel()
    _, first, cell_of_row = np.unique(rows, return_index=True, return_inverse=True)
    by_feature = zip(conditions, labels[first].T.tolist(), strict=True)
    picked = [[choices[label] for label in column] for choices, column in by_feature]
    return list(zip(*picked, strict=True)), cell_of_row
