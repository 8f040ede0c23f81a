"""A fitted classifier measured on rows that it did not learn from."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from pymoo_fuzzy._utils.sections import Section, Sectioned
from pymoo_fuzzy.data.numerals import to_integers_if_whole
from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.data.weights import RowWeights
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.weights import Evidence, gather_evidence
from pymoo_fuzzy.limits import MAX_GROUPS
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import positive_class
from pymoo_fuzzy.review import intervals
from pymoo_fuzzy.review.drift import drift
from pymoo_fuzzy.review.performance import Outcomes
from pymoo_fuzzy.review.validation_text import validation_sections

# How many firings are held at once.
_CHUNK_NUMBERS = 2_000_000


class Validation(Sectioned):
    """What `validate` found. Print it, show it in a notebook, or read its frames.

    Intervals are at 95%: Wilson's for a rate, Newcombe's scaled to DeLong's variance for ROC AUC,
    and Wilson's scaled to the rows' variance for average precision. Relative weights count as
    (Σw)² / Σw² rows. A figure that the rows cannot give is NaN.

    Attributes
    ----------
    knowledge_base : KnowledgeBase
        The rules that were measured.
    pos_label
        The class that `scores`, `calibration`, `gains` and `groups` set against the rest.
    held_out : bool
        False if the rows were recognised as the very rows that the model learned from.
    is_weighted : bool
        Whether the rows had relative weights. Every score and share then follows them, while
        `confusion` and each column named `rows` count real rows.
    scores : DataFrame
        The `value`, `low` and `high` of `roc_auc`, `average_precision`, `recall`, `precision`,
        `false_positive_rate`, `alert_rate`, `balanced_accuracy` and `accuracy`.
    confusion : DataFrame
        The rows by actual class (down) and predicted class (across), at the operating point.
    classes : DataFrame
        Each class against the rest: `rows`, `mean_risk`, `observed_rate` and the first six scores.
        A column's interval is beside it, as in `recall_low` and `recall_high`.
    calibration : DataFrame
        `mean_risk` and `observed_rate` in up to ten bands of risk.
    gains : DataFrame
        The `recall`, `precision` and `lift` of the riskiest share of the rows.
    rules : DataFrame
        Each rule's `coverage` and `precision`, beside `train_coverage` and `train_precision`.
    groups : DataFrame
        The columns of `classes`, by grouping column and group. Empty if none was given.
    drift : DataFrame
        Each used feature's population stability index `psi`, its `shift` in a word, and the shares
        of gaps and unseen categories: `train_unknown` and `unknown`. The bins are the training
        deciles or categories. "within chance" means not significant at 1%.
    """

    def __init__(
        self,
        fitted: Fitted,
        values: np.ndarray,
        y: np.ndarray,
        weights: RowWeights,
        groups: Mapping[str, pd.Series],
        pos_label: Any,
        constraints: list[Section],
    ) -> None:
        model, base = fitted.model, fitted.model.knowledge_base
        if not (is_counted := weights.counts > 0).all():
            values, y = values[is_counted], y[is_counted]
            weights = weights._replace(counts=weights.counts[is_counted])
            groups = {name: column.loc[is_counted] for name, column in groups.items()}
        counts, units = weights.counts, weights.units
        probabilities = base.probabilities(values)
        risks, predicted = base.risks(probabilities), base.decide(probabilities)
        codes, positive = list(fitted.class_order), positive_class(model, pos_label)
        labels = [base.classes[code] for code in codes]
        outcomes = {k: Outcomes(y == k, risks[:, k], predicted == k, weights) for k in codes}

        self.knowledge_base, self._fitted, self._constraints = base, fitted, constraints
        self.pos_label, self.is_weighted = base.classes[positive], weights.kind == "relative"
        self.groups = _by_group(outcomes[positive], groups)
        self.classes = pd.DataFrame(
            [outcomes[k].summary() | {"rows": weights.n_rows[y == k].sum()} for k in codes],
            pd.Index(labels, name="class"),
        )
        recalls = [intervals.rate(predicted == y, counts * (y == k), units) for k in np.unique(y)]
        scores = outcomes[positive].scores() | {
            "balanced_accuracy": intervals.mean_of(recalls),
            "accuracy": intervals.rate(predicted == y, counts, units),
        }
        self.scores = pd.DataFrame(scores.values(), pd.Index(scores, name="measure"))
        self.confusion = pd.DataFrame(
            confusion_matrix(
                y, predicted, labels=codes, sample_weight=to_integers_if_whole(weights.n_rows)
            ),
            pd.Index(labels, name="actual"),
            pd.Index(labels, name="predicted"),
        )
        self.calibration, self.gains = outcomes[positive].calibration(), outcomes[positive].gains()
        evidence = gather_evidence(base, values, y, counts)
        self.rules = _rules(model, evidence, _precisions(base, values, y, weights))
        self.drift = drift(fitted, values, weights)
        self.held_out = not is_training(model, evidence, np.bincount(y, counts, len(codes)))
        if not self.held_out:
            message = "These are the rows that the model learned from, so the scores flatter it."
            warnings.warn(message, stacklevel=3)

    def sections(self) -> list[Section]:
        return validation_sections(self, self._fitted, self._constraints)


def group_columns(groups: Any, X: Any, n_rows: int) -> dict[str, pd.Series]:
    """Return the columns that `groups` names or holds."""
    if groups is None:
        return {}
    names = [groups] if isinstance(groups, str) else groups
    if isinstance(names, list | tuple) and (len(names) != n_rows or isinstance(groups, str)):
        if absent := [name for name in names if name not in list(getattr(X, "columns", ()))]:
            raise ValueError(
                f"groups must name columns of X or hold {n_rows} values, but X has no column "
                f"{absent[0]!r}."
            )
        groups = {name: X[name] for name in names}
    elif not isinstance(groups, pd.DataFrame | Mapping):
        groups = {getattr(groups, "name", None) or "group": groups}
    columns = {str(name): pd.Series(column) for name, column in groups.items()}
    for name, column in columns.items():
        if len(column) != n_rows:
            raise ValueError(f"X has {n_rows} rows, but the groups {name!r} have {len(column)}.")
        if (size := len(column.unique())) > MAX_GROUPS:
            raise ValueError(
                f"{name!r} has {size:,} different values; the limit is {MAX_GROUPS:,} groups. "
                "Cut it into bands first."
            )
    return columns


def _by_group(outcomes: Outcomes, groups: Mapping[str, pd.Series]) -> pd.DataFrame:
    rows = []
    for name, column in groups.items():
        codes, labels = pd.factorize(column, sort=True)
        for code, positions in pd.Series(codes).groupby(codes).indices.items():
            label = "(missing)" if code < 0 else category_text(labels[code])
            rows.append({"column": name, "group": label, **outcomes.of(positions).summary()})
    return pd.DataFrame(rows).set_index(["column", "group"]) if rows else pd.DataFrame()


def _precisions(
    base: KnowledgeBase, values: np.ndarray, y: np.ndarray, weights: RowWeights
) -> Iterator[intervals.Estimate]:
    """Yield each rule's precision. Its firing is one more factor on the rows' weights."""
    counts, units, size = weights.counts, weights.units, max(_CHUNK_NUMBERS // len(y), 1)
    for start in range(0, base.n_rules, size):
        part = base.with_rules(base.rules[start : start + size])
        for owner, firing in zip(part.consequents, part.firing(values), strict=True):
            rows = np.flatnonzero(firing)
            factors = firing[rows] / firing.max()  # or a long rule's squares would underflow
            yield intervals.rate(y[rows] == owner, counts[rows] * factors, units[rows] * factors)


def _rules(
    model: Assessment, evidence: Evidence, precisions: Iterable[intervals.Estimate]
) -> pd.DataFrame:
    base = model.knowledge_base
    precision, low, high = np.array(list(precisions)).reshape(-1, 3).T
    columns = {
        "rule": [base.antecedent(rule) for rule in base.rules],
        "class": [base.classes[rule.consequent] for rule in base.rules],
        "train_coverage": model.evidence.coverage,
        "coverage": evidence.coverage,
        "train_precision": model.precisions,
        "precision": precision,
        "precision_low": low,
        "precision_high": high,
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, base.n_rules + 1))


def is_training(model: Assessment, evidence: Evidence, class_sizes: np.ndarray) -> bool:
    """A model holds no rows, but other rows will hardly give the same sums for every rule."""
    pairs = [(class_sizes, model.class_sizes), *zip(evidence, model.evidence, strict=True)]
    return all(np.allclose(new, old, rtol=1e-6, atol=1e-5) for new, old in pairs)
