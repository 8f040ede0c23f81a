"""A validation in words and formatted figures."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.sections import Section, figure_text
from pymoo_fuzzy._utils.text import class_text, name_text, number_text
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import positive_class

if TYPE_CHECKING:
    from pymoo_fuzzy.estimators.validation import Validation

CALIBRATION = "Calibration"
# A longer table shows only the rules, groups or features that matter most.
_MAX_ROWS = 30
_MAX_CLASS_COLUMNS = 12
_MEASURES = {
    "roc_auc": ("ROC AUC", "0.5 is chance, and 1 a perfect ranking"),
    "average_precision": ("average precision", "chance would give {rate}"),
    "recall": ("recall", "the share of {name} that is found"),
    "precision": ("precision", "the share of the alerts that is {name}"),
    "false_positive_rate": ("false positive rate", "the share of the others that gets an alert"),
    "alert_rate": ("alert rate", "the share of all rows that gets an alert"),
    "balanced_accuracy": ("balanced accuracy", "the mean recall of the classes present"),
    "accuracy": ("accuracy", "always naming the commonest class would give {commonest}"),
}


def validation_sections(
    found: "Validation", fitted: Fitted, constraints: list[Section]
) -> list[Section]:
    """Return each table of a validation with a note on how to read it."""
    name = class_text(found.pos_label)
    sections = [_scores(found, name), *constraints, _confusion(found, fitted)]
    if len(found.classes) > 2:
        sections.append(_classes(found.classes))
    sections += [_calibration(found.calibration, name), _gains(found.gains, name)]
    if len(found.rules):
        sections.append(_rules(found.rules))
    for column in found.groups.index.unique(0):
        sections.append(_groups(found.groups.loc[column], name_text(column), name))
    return [*sections, _drift(found.drift)] if len(found.rules) else sections


def decision_in_words(fitted: Fitted) -> str:
    """Return how a row's risks become its class."""
    base = fitted.model.knowledge_base
    if base.threshold is None:
        words = "No operating point is set: a row gets the class with the highest score."
        if len(base.classes) > 2:
            return words
        positive = positive_class(fitted.model)
        name, risks = class_text(base.classes[positive]), base.risks(np.full((1, 2), 0.5))
        return f"{words} That is {name} from a risk of about {risks[0, positive]:.2g}."
    name, risk = class_text(base.classes[base.threshold.class_index]), base.threshold.risk
    words = f"A row gets {name} exactly if its risk of {name} is at least {number_text(risk)}."
    if (point := fitted.operating_point) and point.risk is None:
        words += f" This threshold was set for {point}."
    return words


def _scores(found: "Validation", name: str) -> Section:
    sizes, rates = found.classes["rows"], found.classes["observed_rate"]
    rate = figure_text(rates.loc[found.pos_label], ".3f")
    words = {"name": name, "rate": rate, "commonest": f"{rates.max():.3f}"}
    cells = [["", "value", "95% interval", ""]]
    for measure, value, low, high in found.scores.itertuples():
        title, meaning = _MEASURES[measure]
        interval = _interval(low, high, ".3f")
        cells.append([title, figure_text(value, ".3f"), interval, meaning.format(**words)])
    note = (
        f"{sizes.sum():,.0f} rows, of which {sizes.loc[found.pos_label]:,.0f} are {name}. "
        f"An alert is a prediction of {name}."
    )
    if found.is_weighted:
        note += (
            " The rows have weights, which every score, rate and share follows, and which widen "
            "the intervals. Numbers of rows are unweighted."
        )
    if not found.held_out:
        note = f"The model learned from these very rows, so the figures flatter it. {note}"
    return Section(
        f"Scores on {'held-out' if found.held_out else 'the training'} rows", note, cells
    )


def _confusion(found: "Validation", fitted: Fitted) -> Section:
    names, note = [name_text(label) for label in found.confusion.index], decision_in_words(fitted)
    if len(names) > _MAX_CLASS_COLUMNS:
        return Section("Decisions", f"{note} The confusion matrix is too wide to show.")
    if found.is_weighted:
        note += " The table counts rows without their weights, so its shares are not the scores."
    cells = [["", *(f"predicted {name}" for name in names)]]
    for name, row in zip(names, found.confusion.to_numpy(), strict=True):
        cells.append([f"actually {name}", *(f"{count:,.0f}" for count in row)])
    return Section("Decisions", note, cells)


def _classes(classes: pd.DataFrame) -> Section:
    cells = [["class", "rows", "ROC AUC", "average precision", "recall", "precision"]]
    for label, row in classes.iterrows():
        ranking = [_estimate(row, measure, ".3f") for measure in ("roc_auc", "average_precision")]
        decisions = [_estimate(row, measure) for measure in ("recall", "precision")]
        cells.append([name_text(label), f"{row['rows']:,.0f}", *ranking, *decisions])
    return Section("Each class against the rest", "The 95% intervals are in brackets.", cells)


def _calibration(bands: pd.DataFrame, name: str) -> Section:
    cells = [["risk", "rows", "mean risk", "observed rate", ""]]
    for _, band in bands.iterrows():
        risk = band["mean_risk"]
        is_low, is_high = risk < band["observed_rate_low"], risk > band["observed_rate_high"]
        remark = "risk too low" if is_low else "risk too high" if is_high else ""
        span, observed = _interval(band["risk_from"], band["risk_to"]), _estimate(band)
        cells.append([span, f"{band['rows']:,.0f}", figure_text(risk), observed, remark])
    note = (
        f"In each band, the mean risk of {name} should lie within the 95% interval of the observed "
        "rate. One band in twenty misses by chance."
    )
    return Section(CALIBRATION, note, cells)


def _gains(gains: pd.DataFrame, name: str) -> Section:
    cells = [["riskiest rows", "recall", "precision", "lift"]]
    for share, recall, precision, lift in gains.itertuples():
        figures = figure_text(recall), figure_text(precision), figure_text(lift, ".2f")
        cells.append([f"{share:.0%}", *figures])
    return Section("Gains", f"What a review of the rows most at risk of {name} would find.", cells)


def _rules(rules: pd.DataFrame) -> Section:
    shown, left_out = _largest(rules, "coverage", "rules")
    cells = [["", "THEN", "coverage", "in training", "precision", "in training", "IF"]]
    for number, rule in shown.iterrows():
        coverage = figure_text(rule["coverage"]), figure_text(rule["train_coverage"])
        precision = _estimate(rule, "precision"), figure_text(rule["train_precision"])
        cells.append([f"R{number}", name_text(rule["class"]), *coverage, *precision, rule["rule"]])
    note = (
        "A row counts by the degree to which it meets the rule. Coverage is the share of rows so "
        "counted, and precision the part of that in the rule's class."
    )
    return Section("Each rule", note + left_out, cells)


def _groups(groups: pd.DataFrame, column: str, name: str) -> Section:
    shown, left_out = _largest(groups, "rows", "groups")
    rates = ["observed_rate", "mean_risk", "alert_rate", "false_positive_rate"]
    cells = [[column, "rows", *(rate.replace("_", " ") for rate in rates), "recall", "ROC AUC"]]
    for label, row in shown.iterrows():
        figures = [figure_text(row[rate]) for rate in rates]
        figures += [_estimate(row, "recall"), _estimate(row, "roc_auc", ".2f")]
        cells.append([name_text(label), f"{row['rows']:,.0f}", *figures])
    return Section(f"By {column}", f"The rates and risks are those of {name}.{left_out}", cells)


def _drift(drift: pd.DataFrame) -> Section:
    if drift.empty:
        return Section("Drift", "This model file holds no profile of its training rows.")
    shown, left_out = _largest(drift, "psi", "indices")
    cells = [["feature", "PSI", "shift", "unknown values", "in training"]]
    for feature, psi, shift, before, after in shown.itertuples():
        cells.append([name_text(feature), f"{psi:.3f}", shift, *map(figure_text, (after, before))])
    note = (
        "The population stability index (PSI) says how far a feature has moved from the training "
        "rows: from 0.1 the shift is moderate, and from 0.25 large."
    )
    return Section("Drift", note + left_out, cells)


def _largest(table: pd.DataFrame, column: str, noun: str) -> tuple[pd.DataFrame, str]:
    """Return the rows to show, in their order, and a sentence on those left out."""
    if len(table) <= _MAX_ROWS:
        return table, ""
    is_shown = table[column].rank(method="first", ascending=False) <= _MAX_ROWS
    return table[is_shown], f" Of {len(table):,} {noun}, the {_MAX_ROWS} largest are shown."


def _estimate(row: pd.Series, measure: str = "observed_rate", form: str = ".1%") -> str:
    if pd.isna(row[measure]):
        return "–"
    interval = _interval(row[f"{measure}_low"], row[f"{measure}_high"], form)
    return f"{figure_text(row[measure], form)} ({interval})"


def _interval(low: float, high: float, form: str = ".1%") -> str:
    return " to ".join(dict.fromkeys(figure_text(end, form) for end in (low, high)))
