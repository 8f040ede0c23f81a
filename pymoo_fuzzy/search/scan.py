"""The informed search: propose the next rule from a few scans of the vocabulary."""

from functools import partial

import numpy as np

from pymoo_fuzzy.search.class_scores import Move
from pymoo_fuzzy.search.residuals import sums_of_terms
from pymoo_fuzzy.search.step import Step
from pymoo_fuzzy.search.vocabulary import Vocabulary

# How many features are tried as the first of a pair, where the classes only differ by pairs.
_PAIRED_FEATURES = 32


def proposals(step: Step) -> list[Move]:
    """Return the most promising moves, the best first. Their gains are the scan's estimates."""
    found = (
        step.remembered(("proposals", k), partial(_proposals_of_class, step, k))
        for k in step.scanned_classes
    )
    return _best_first([move for moves in found for move in moves])


def hidden_pairs(step: Step) -> list[Move]:
    """Return a pair of conditions that stands out though neither does alone, as in XOR."""
    vocabulary = step.vocabulary
    if min(step.max_conditions, len(vocabulary.features)) < 2 or not step.has_room:
        return []
    k = max(step.scanned_classes, key=lambda k: step.scores(k).singles[0].max())
    by_gene = np.maximum.reduceat(step.scores(k).singles[0], vocabulary.offsets[:-1])
    genes = np.argsort(-by_gene, kind="stable")[:_PAIRED_FEATURES].tolist()
    parents = [Move(0.0, (term,), k) for term in _outer_terms(vocabulary, genes)]
    pairs = _chosen_afresh(step, k, _best_first(_extended(step, k, parents))[:2])
    return [pair for pair in pairs if step.merit(pair, alone=True) > 0][:1]


def _outer_terms(vocabulary: Vocabulary, genes: list[int]) -> list[int]:
    """Return for each gene the term that most sharply marks off about a quarter of the rows."""
    n_rows = len(vocabulary.rows.y)
    means, _, squares, _ = sums_of_terms(vocabulary, np.full((2, n_rows), 1 / n_rows))
    merits = squares - means**2 - np.abs(means - 0.25) - vocabulary.chance[:-1] / 100
    spans = (vocabulary.offsets[gene : gene + 2].tolist() for gene in genes)
    return [start + int(merits[start:stop].argmax()) for start, stop in spans]


def _proposals_of_class(step: Step, k: int) -> list[Move]:
    """Try a new rule of one condition, one of two, and one more condition on the latest rules."""
    vocabulary, refinable = step.vocabulary, step.refinable(k)
    parents = [Move(0.0, vocabulary.terms_of(rule), rule.consequent, rule) for rule in refinable]
    if not step.has_room:
        return _extended(step, k, parents)
    gains, classes = step.scores(k).singles
    gains = gains.copy()
    gains[[terms[0] for terms in step.taken if len(terms) == 1]] = -np.inf
    best = int(gains.argmax())
    single = Move(float(gains[best]), (best,), int(classes[best]))
    if step.max_conditions == 1:
        return [single]
    # A pair starts from the best condition, from its opposite, or from the latest one in use.
    in_use = [vocabulary.terms_of(rule)[-1] for rule in step.scores(k).rules[-1:]]
    firsts = dict.fromkeys([best, int(vocabulary.opposites[best]), *in_use])
    starts = [Move(0.0, (term,), k) for term in firsts if term >= 0]
    found = _extended(step, k, starts + parents)
    pair = _best_first([move for move in found if not move.replaced])[:1]
    refined = [move for move in found if move.replaced]
    return [single, *refined, *_chosen_afresh(step, k, pair)]


def _extended(step: Step, k: int, parents: list[Move]) -> list[Move]:
    """Return each parent with the condition that suits it best. The new term comes last."""
    if not parents:
        return []
    gains, classes = step.scores(k).extensions(parents)
    return [
        Move(
            float(gains[row, term]), (*parent.terms, term), int(classes[row, term]), parent.replaced
        )
        for row, (parent, term) in enumerate(
            zip(parents, gains.argmax(axis=1).tolist(), strict=True)
        )
        if gains[row, term] > -np.inf
    ]


def _chosen_afresh(step: Step, k: int, pairs: list[Move]) -> list[Move]:
    """Choose each pair's first condition again, now that the second is there."""
    return _best_first(_extended(step, k, [Move(0.0, pair.terms[-1:], k) for pair in pairs]))


def _best_first(moves: list[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: -move.gain)
