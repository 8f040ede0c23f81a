"""Find the values that a model cannot take at face value, and say so."""

import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.data.tables import EncodedRows
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

MISSING = "is missing"
UNSEEN = "is a category not seen in training"
RESPELLED = "is spelled otherwise than in training"
FAR_OUTSIDE = "is far outside the training range"
NO_RULE_FIRED = "no rule fired"

_MAX_LISTED = 12
_NO_EVIDENCE = "A gap or an unseen category is no evidence either way, unless a rule asks for gaps."
_NO_MEANS = (
    "This model holds no mean degrees, so such a value fails every condition on its column, which "
    "can turn the decision. Fit it again, or pass its knowledge_base_ and the training rows to "
    "FuzzyRuleClassifier.from_knowledge_base."
)


class UnknownValueWarning(UserWarning):
    """Rows to predict hold gaps, unfamiliar categories or values far outside the training range."""


class Finding(NamedTuple):
    """The `rows` (a mask) in which the column `name` has this `problem`."""

    name: str
    problem: str
    rows: np.ndarray


def find_unknown(
    encoded: EncodedRows, knowledge_base: KnowledgeBase, profiles: Mapping[int, Profile]
) -> list[Finding]:
    """Check rows that were encoded for the features that the rules use."""
    features, findings = knowledge_base.used_features, []
    for feature, (low, high, has_gaps) in zip(features, encoded.extremes.T.tolist(), strict=True):
        partition, masks = knowledge_base.partitions[feature], {}
        if has_gaps:
            masks[MISSING] = np.isnan(encoded.values[:, feature])
        if not partition.numeric and low < 0:
            masks[UNSEEN] = encoded.values[:, feature] < 0
        if feature in encoded.respelled:
            masks[RESPELLED] = encoded.respelled[feature]
        if partition.numeric and feature in profiles:
            floor, ceiling = profiles[feature].plausible
            if low < floor or high > ceiling:
                column = encoded.values[:, feature]
                masks[FAR_OUTSIDE] = (column < floor) | (column > ceiling)
        findings += [Finding(partition.name, problem, rows) for problem, rows in masks.items()]
    return findings


def warn_of(findings: Sequence[Finding], knowledge_base: KnowledgeBase) -> None:
    """Give one warning with the columns and counts, if there is anything to say."""
    if not findings:
        return
    counted = sorted(((int(f.rows.sum()), f) for f in findings), key=lambda pair: -pair[0])
    parts = [f"{f.name!r} {f.problem} in {count:,}" for count, f in counted[:_MAX_LISTED]]
    if len(counted) > _MAX_LISTED:
        parts.append(f"and {len(counted) - _MAX_LISTED} more such findings")
    n_rows = len(findings[0].rows)
    message = f"Of {n_rows:,} row{'s' * (n_rows != 1)}: {'; '.join(parts)}."
    if any(finding.problem in (MISSING, UNSEEN) for finding in findings):
        message += f" {_NO_EVIDENCE if knowledge_base.means else _NO_MEANS}"
    warnings.warn(message, UnknownValueWarning, stacklevel=4)


def row_notes(findings: Sequence[Finding], base: KnowledgeBase, values: np.ndarray) -> np.ndarray:
    """Return each row's findings in words; for most rows, an empty string."""
    notes = np.full(len(values), "", dtype=object)
    # Under log-odds, rules only mark departures from the baseline, so firing none is ordinary.
    if not base.log_odds:
        winners = base.engine.winners(values, np.zeros_like(base.consequents), 1, base.weights)
        notes[winners[0] < 0] = NO_RULE_FIRED
    for name, problem, rows in findings:
        earlier = notes[rows]
        notes[rows] = np.where(earlier == "", "", earlier + "; ") + f"{name} {problem}"
    return notes
