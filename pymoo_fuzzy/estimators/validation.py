"""A fitted classifier measured on rows that it did not learn from."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix

from pymoo_fuzzy._utils.sections import Section, Sectioned
from pymoo_fuzzy.data.numerals import to_integers_if_whole
from pymoo_fuzzy.data.spelling import category_text
from pymoo_fuzzy.data.weights import RowWeights
from pymoo_fuzzy.estimators.validation_text import validation_sections
from pymoo_fuzzy.fuzzy.weights import Evidence, gather_evidence
from pymoo_fuzzy.limits import MAX_GROUPS
from pymoo_fuzzy.model import intervals
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.drift import drift
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import positive_class
from pymoo_fuzzy.model.performance import Outcomes


class Validation(Sectioned):
    """What `validate` found. Print it, show it in a notebook, or read its frames.

    Intervals are at 95%. A figure that the rows cannot give is NaN.

    Attributes
    ----------
    knowledge_base : KnowledgeBase
        The rules that were measured.
    pos_label
        The class that `scores`, `calibration`, `gains` and `groups` set against the rest.
    held_out : bool
        False if the rows were recognised as the very rows that the model learned from.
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
        of gaps and unseen categories: `train_unknown` and `unknown`.
    """

    def __init__(
        self,
        fitted: Fitted,
        values: np.ndarray,
        y: np.ndarray,
        weights: RowWeights,
        groups: Mapping[str, pd.Series],
        pos_label: Any = None,
    ) -> None:
        model, base = fitted.model, fitted.model.knowledge_base
        counts = weights.counts
        if not (is_counted := counts > 0).all():
            values, y, counts = values[is_counted], y[is_counted], counts[is_counted]
            groups = {name: column.loc[is_counted] for name, column in groups.items()}
        probabilities = base.probabilities(values)
        risks, predicted = base.risks(probabilities), base.decide(probabilities)
        codes, positive = range(len(base.classes)), positive_class(model, pos_label)
        outcomes = [
            Outcomes(y == code, risks[:, code], predicted == code, counts) for code in codes
        ]

        self.knowledge_base, self._fitted = base, fitted
        self.pos_label = base.classes[positive]
        self.groups = _by_group(outcomes[positive], groups)
        self.classes = pd.DataFrame(
            [each.summary() | {"rows": counts[each.is_positive].sum()} for each in outcomes],
            pd.Index(base.classes, name="class"),
        )
        recalls = [intervals.rate(predicted == y, counts * (y == code)) for code in np.unique(y)]
        scores = outcomes[positive].scores() | {
            "balanced_accuracy": intervals.mean_of(recalls),
            "accuracy": intervals.rate(predicted == y, counts),
        }
        self.scores = pd.DataFrame(scores.values(), pd.Index(scores, name="measure"))
        self.confusion = pd.DataFrame(
            confusion_matrix(
                y, predicted, labels=codes, sample_weight=to_integers_if_whole(counts)
            ),
            pd.Index(base.classes, name="actual"),
            pd.Index(base.classes, name="predicted"),
        )
        self.calibration, self.gains = outcomes[positive].calibration(), outcomes[positive].gains()
        evidence = gather_evidence(base, values, y, counts)
        self.rules = _rules(model, evidence, counts.sum())
        self.drift = drift(fitted, values, counts)
        self.held_out = not _is_training(model, evidence, self.classes["rows"].to_numpy())
        if not self.held_out:
            message = "These are the rows that the model learned from, so the scores flatter it."
            warnings.warn(message, stacklevel=3)

    def sections(self) -> list[Section]:
        return validation_sections(self, self._fitted)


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


def _rules(model: Assessment, evidence: Evidence, n_rows: float) -> pd.DataFrame:
    base = model.knowledge_base
    own_class = base.consequents, np.arange(base.n_rules)
    held_out = map(intervals.wilson, evidence.shares[own_class], evidence.coverage * n_rows)
    precision, low, high = np.array(list(held_out)).reshape(-1, 3).T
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


def _is_training(model: Assessment, evidence: Evidence, class_sizes: np.ndarray) -> bool:
    """A model holds no rows, but other rows will hardly give the same sums for every rule."""
    pairs = [(class_sizes, model.class_sizes), *zip(evidence, model.evidence, strict=True)]
    return all(np.allclose(new, old, rtol=1e-6, atol=1e-5) for new, old in pairs)
