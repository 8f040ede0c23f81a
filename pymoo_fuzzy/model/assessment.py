"""A knowledge base with what the real training rows say of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.front import predictions
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import Rule
from pymoo_fuzzy.fuzzy.weights import Evidence, gather_evidence
from pymoo_fuzzy.model.calibration import fit_risk


@dataclass(frozen=True, eq=False)
class Assessment:
    """One classifier with its statistics; it holds sums, and no rows.

    Attributes
    ----------
    knowledge_base : KnowledgeBase
        With its map to risks.
    class_sizes : ndarray of shape (n_classes,)
        Each class's weight among the real rows. They add up to the rows that the table is worth.
    class_rows : ndarray of shape (n_classes,)
        The number of real rows in each class, which differs under relative weights.
    evidence : Evidence
    balanced_accuracy : float
        On the training rows.
    """

    knowledge_base: KnowledgeBase
    class_sizes: np.ndarray
    class_rows: np.ndarray
    evidence: Evidence
    balanced_accuracy: float

    @property
    def precisions(self) -> np.ndarray:
        """The share of each rule's firing that is on its own class; NaN if it never fires."""
        base, shares = self.knowledge_base, self.evidence.shares
        own = shares[base.consequents, np.arange(base.n_rules)]
        return np.where(shares.any(axis=0), own, np.nan)


def assess(
    front: Sequence[KnowledgeBase], real: TrainingSet, evidence: Evidence | None = None
) -> list[Assessment]:
    """Measure classifiers on the real rows, and give risks to those that have none.

    Giving the `evidence` of a single classifier saves a pass over the rows.
    """
    rows = real.sample
    class_rows = real.class_sizes if real.class_rows is None else real.class_rows

    def with_risk(base: KnowledgeBase) -> KnowledgeBase:
        return base.with_risk(fit_risk(base, base.probabilities(rows.values), rows))

    front = parallel_map(lambda base: base if base.risk else with_risk(base), front)
    scores = [balanced_accuracy(each, real) for each in predictions(front, real.values)]
    evidences = [evidence] if evidence else _evidence_of_each(front, real)
    return [
        Assessment(base, real.class_sizes, class_rows, found, score)
        for base, found, score in zip(front, evidences, scores, strict=True)
    ]


def balanced_accuracy(predicted: np.ndarray, rows: TrainingSet) -> float:
    """Return the mean recall of the classes; scikit-learn's checks would outlast a quick fit."""
    wrong = np.flatnonzero(predicted != rows.y)
    errors = np.bincount(rows.y[wrong], rows.counts[wrong], len(rows.classes))
    return float(np.mean(1 - errors / rows.class_sizes))


def _evidence_of_each(front: Sequence[KnowledgeBase], real: TrainingSet) -> list[Evidence]:
    """Fire each antecedent once, if the classifiers differ only in their rules."""
    last = front[-1]
    if len(front) == 1 or any(b.partitions != last.partitions or b.exponents for b in front):
        return [gather_evidence(base, real.values, real.y, real.counts) for base in front]
    antecedents = dict.fromkeys(rule.conditions for base in front for rule in base.rules)
    places = {antecedent: place for place, antecedent in enumerate(antecedents)}
    union = replace(
        last,
        rules=tuple(Rule(antecedent, 0) for antecedent in antecedents),
        means={c: mean for base in front for c, mean in base.means.items()},
        curves={c: curve for base in front for c, curve in base.curves.items()},
    )
    evidence = gather_evidence(union, real.values, real.y, real.counts)
    return [evidence.of([places[rule.conditions] for rule in base.rules]) for base in front]
