"""The votes that training rows would get as new rows, without learning again."""

import numpy as np

from pymoo_fuzzy.data.profiles import is_repeated
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

_FOLDS = 10


def held_out_votes(base: KnowledgeBase, rows: TrainingSet) -> np.ndarray:
    """Return each class's share of the votes, with the rules as they are without the row's fold."""
    folds = np.arange(len(rows.y)) % _FOLDS
    own, others = _firing_shares(base, rows, folds)
    # Weights are read as penalised certainty factors, which most of them are.
    penalised = base.weights.clip(1e-12, 1)
    support, dissent = (1 + penalised) * (1 - own), (1 - penalised) * (1 - others)
    remaining = (support - dissent).clip(0) / (support + dissent).clip(1e-300)
    remaining[_made_by(base, rows, folds, own)] = 0

    votes = np.empty((len(base.classes), len(folds)))
    for fold in range(_FOLDS):
        weights = [bound.weights * remaining[fold] / penalised for bound in base.bounds]
        votes[:, folds == fold] = base.totals(rows.values[folds == fold], weights)
    return base.scale.probabilities(votes, base.baseline, base.engine.logarithmic).T


def _firing_shares(base: KnowledgeBase, rows: TrainingSet, folds: np.ndarray) -> np.ndarray:
    """Return each fold's share of each rule's firing on its own class, and on the others."""
    # Of a row that stands for several, only one is held out.
    held = np.minimum(rows.units, rows.counts)
    parts = [(folds == fold, held) for fold in range(_FOLDS)]
    places, logarithms = (base.consequents, np.arange(base.n_rules)), []
    with np.errstate(divide="ignore", invalid="ignore"):
        for part, counts in [*parts, (is_repeated(rows), rows.counts - held)]:
            labelled = rows.values[part], rows.y[part], len(base.classes), counts[part]
            totals = base.engine.totals(*labelled)
            totals = totals if base.engine.logarithmic else np.log(totals)
            own, totals[places] = totals[places], -np.inf
            logarithms.append((own, np.logaddexp.reduce(totals)))
        shares = np.exp(logarithms - np.logaddexp.reduce(logarithms))
    return np.nan_to_num(shares[:_FOLDS]).swapaxes(0, 1)


def _made_by(
    base: KnowledgeBase, rows: TrainingSet, folds: np.ndarray, own: np.ndarray
) -> np.ndarray:
    """Return folds × rules: whether the rule would not exist without the fold."""
    unweighted = base.consequents, len(base.classes), np.ones(base.n_rules)
    best = base.engine.winners(rows.values, *unweighted)[rows.y, np.arange(len(folds))]
    # The last column is for rows that fire no rule of their class.
    proposes = np.zeros((_FOLDS, base.n_rules + 1), bool)
    proposes[folds, best] = True
    proposes[:, best[is_repeated(rows)]] = True
    n_proposers = proposes[:, :-1].sum(axis=0)
    # A rule that is no real row's best may come from two rows that a sampler blended.
    second, first = np.sort(own, axis=0)[-2:]
    is_parent = (own > 0) & (own >= second) & (first + second > 0.5)
    return np.where(n_proposers == 0, is_parent, proposes[:, :-1] & (n_proposers == 1))
