"""Why each row gets its class."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import describe_condition

# How many firings are held at once.
_CHUNK_NUMBERS = 2_000_000


@dataclass(frozen=True, repr=False)
class Explanation:
    """The reasons for some predictions. `print` gives them in words.

    Every frame has one entry for each row, under the rows' own index, except `rules`.

    Attributes
    ----------
    predictions : Series
    values : DataFrame
        The features that the rules use.
    memberships : DataFrame
        How well each row meets each condition.
    rules : DataFrame
        One entry for each rule that fired on a row: `row` (a position), `rule` (its number, from
        1), `class`, `firing`, `weight` and `contribution`. Under winning-rule reasoning only each
        class's strongest rule contributes.
    baseline : Series
        Each class's score before any rule.
    scores : DataFrame
        For each class, the baseline plus the contributions.
    probabilities, risks : DataFrame
        As `predict_proba` and `predict_risk` give them.
    knowledge_base : KnowledgeBase
    notes : Series
        Each row's gaps, unfamiliar categories and far-out values, in words.
    """

    predictions: pd.Series
    values: pd.DataFrame
    memberships: pd.DataFrame
    rules: pd.DataFrame
    baseline: pd.Series
    scores: pd.DataFrame
    probabilities: pd.DataFrame
    risks: pd.DataFrame
    knowledge_base: KnowledgeBase
    notes: pd.Series

    def paragraphs(self) -> Iterator[str]:
        """Yield each row's explanation in words."""
        base, partitions = self.knowledge_base, self.knowledge_base.partitions
        words = self.memberships.columns.tolist()
        term_of = {condition: term for term, condition in enumerate(base.engine.conditions)}
        cells = {f: self.values[partitions[f].name].tolist() for f in base.used_features}
        degrees, scores = self.memberships.to_numpy(), self.scores.to_numpy()
        probabilities, risks = self.probabilities.to_numpy(), self.risks.to_numpy()
        fired = self.rules[["rule", "firing", "contribution"]].to_numpy()
        starts = self.rules["row"].to_numpy().searchsorted(np.arange(len(scores) + 1))
        for row, (name, predicted) in enumerate(self.predictions.items()):
            lines = [f"Row {name}: {base.target} is {predicted}"]
            for number, firing, contribution in fired[starts[row] : starts[row + 1]].tolist():
                rule = base.rules[int(number) - 1]
                effect = f"adds {contribution:.4g} to" if contribution else "does not add to"
                lines.append(
                    f"  R{number:.0f} {effect} {base.classes[rule.consequent]} "
                    f"(firing {firing:.3g} × weight {rule.weight:.4g})"
                )
                for condition in rule.conditions:
                    term, value = term_of[condition], cells[condition.feature][row]
                    shown = f"{value:.6g}" if isinstance(value, float) else value
                    shown = "missing" if pd.isna(value) else shown
                    lines.append(f"    {words[term]}: {degrees[row, term]:.3g} (value {shown})")
            if note := self.notes.iat[row]:
                lines.append(f"  Note: {note}.")
            if starts[row] == starts[row + 1]:
                lines.append("  No rule fired, so this is the default class.")
            for k, label in enumerate(base.classes):
                start = f" (from {base.baseline[k]:.4g})" if base.log_odds else ""
                lines.append(
                    f"  {label}: score {scores[row, k]:.4g}{start}, "
                    f"probability {probabilities[row, k]:.3f}, risk {risks[row, k]:.1%}"
                )
            yield "\n".join(lines)

    def __repr__(self) -> str:
        return "\n\n".join(self.paragraphs())


def explain(
    base: KnowledgeBase, classes: np.ndarray, values: np.ndarray, index: pd.Index, notes: np.ndarray
) -> Explanation:
    """Explain encoded rows."""
    probabilities = base.probabilities(values)
    conditions = [describe_condition(c, base.partitions) for c in base.engine.conditions]
    shown = {
        base.partitions[f].name: base.partitions[f].decode(values[:, f]) for f in base.used_features
    }
    return Explanation(
        predictions=pd.Series(classes[base.decide(probabilities)], index, name=base.target),
        values=pd.DataFrame(shown, index),
        memberships=pd.DataFrame(base.memberships(values).T, index, conditions),
        rules=_fired_rules(base, classes, values),
        baseline=pd.Series(base.baseline if base.log_odds else 0.0, classes),
        scores=pd.DataFrame(base.scores(values), index, classes),
        probabilities=pd.DataFrame(probabilities, index, classes),
        risks=pd.DataFrame(base.risks(probabilities), index, classes),
        knowledge_base=base,
        notes=pd.Series(notes, index),
    )


def _fired_rules(base: KnowledgeBase, classes: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    logarithmic, parts = base.engine.logarithmic, []
    size = max(_CHUNK_NUMBERS // max(base.n_rules, 1), 1)
    for start in range(0, len(values), size):
        matrix = base.engine.firing(values[start : start + size]).T
        rows, rules = np.nonzero(matrix > (-np.inf if logarithmic else 0))
        parts.append((rows + start, rules, matrix[rows, rules]))
    rows, rules, firing = map(np.concatenate, zip(*parts, strict=True))
    firing = np.exp(firing) if logarithmic else firing
    owners, contribution = base.consequents[rules], firing * base.weights[rules]
    order = np.lexsort((-contribution, rows))
    fired = pd.DataFrame(
        {
            "row": rows[order],
            "rule": rules[order] + 1,
            "class": classes[owners[order]],
            "firing": firing[order],
            "weight": base.weights[rules[order]],
            "contribution": contribution[order],
        }
    )
    if base.reasoning == "winning":
        fired.loc[fired.duplicated(["row", "class"]), "contribution"] = 0.0
    return fired
