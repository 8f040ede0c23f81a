"""An explanation in words, of a length that does not grow with the model."""

from collections.abc import Iterator
from textwrap import shorten
from typing import TYPE_CHECKING

import numpy as np

from pymoo_fuzzy._utils.text import class_text, counted, digits_apart, name_text, number_text
from pymoo_fuzzy.data.unknown import NO_RULE_FIRED
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.reasonings import Additive
from pymoo_fuzzy.fuzzy.wording import interval_text

if TYPE_CHECKING:
    from pymoo_fuzzy.estimators.explanation import Explanation

MAX_PRINTED_ROWS = 20
NO_RULE = "No rule fired, so this is the default class."
_NO_SCORE = "The rules that fired give no class a score, so this is the default class."
NO_MEANS = (
    "This model holds no mean degrees, so shares start from a row that meets no condition, and a "
    "rule that a row fails is never a reason. Fit it again, or pass its knowledge_base_ and the "
    "training rows to FuzzyRuleClassifier.from_knowledge_base."
)

_MAX_FOR, _MAX_AGAINST, _MAX_RULES, _MAX_CONDITIONS, _MAX_CLASSES, _MAX_NOTES = 4, 2, 3, 3, 3, 6
_MAX_CONDITION_LETTERS = 100


def paragraphs(why: "Explanation", values: np.ndarray, shares: np.ndarray) -> Iterator[str]:
    """Yield the words for each row, given its encoded values and its used features' shares."""
    base, target = why.knowledge_base, name_text(why.knowledge_base.target)
    # Lists, since NumPy's numbers are slow to fetch and to print one by one.
    probabilities, risks = why.probabilities.to_numpy().tolist(), why.risks.to_numpy().tolist()
    fired = why.rules[why.rules["contribution"] > 0]
    starts = fired["row"].searchsorted(np.arange(len(values) + 1)).tolist()
    words = [shorten(text, _MAX_CONDITION_LETTERS, placeholder=" ...") for text in why.memberships]
    has_fired = np.bincount(why.rules["row"], minlength=len(values)) > 0
    adds_up = base.bounds[0].aggregation.collect == Additive.collect
    verb = "adds {} to" if adds_up else "votes {} for"
    # The last axis has two bounds, or else one plain number.
    degrees = np.stack([bound.memberships(values) for bound in base.bounds], axis=-1)
    sides = ("_lower", "_upper") if base.intervals else ("",)
    votes = np.column_stack([fired[f"firing{side}"] * fired[f"weight{side}"] for side in sides])
    numbers = fired["rule"].tolist()
    term_of = {condition: term for term, condition in enumerate(base.conditions)}
    terms_of = [[term_of[c] for c in rule.conditions[:_MAX_CONDITIONS]] for rule in base.rules]
    columns = why.rivals, why.margins, why.average_margins, why.notes, why.predictions
    for row, (name, rival, margin, average, note, predicted) in enumerate(
        zip(why.predictions.index, *(column.tolist() for column in columns), strict=True)
    ):
        lines = _reason_lines(base, values[row], shares[:, row].tolist(), class_text(predicted))
        lines += note_lines(note)
        lines.append(margin_line(base, predicted, rival, margin, average))
        if base.intervals:
            lines.append(_bounds_line(why, row, predicted, rival))
        lines += decision_lines(base, probabilities[row], risks[row])
        own = range(starts[row], starts[row + 1])
        for place in own[:_MAX_RULES]:
            number = numbers[place]
            rule, terms = base.rules[number - 1], terms_of[number - 1]
            parts = [f"{words[term]} [{_figures(degrees[term, row])}]" for term in terms]
            if hidden := len(rule.conditions) - len(terms):
                parts.append(counted(hidden, "more condition"))
            figures, owner = _figures(votes[place]), base.classes[rule.consequent]
            vote = verb.format(f"[{figures}]" if base.intervals else figures)
            lines.append(f"R{number} {vote} {class_text(owner)}: {' AND '.join(parts)}")
        if len(own) > _MAX_RULES:
            lines.append(f"... and {counted(len(own) - _MAX_RULES, 'weaker rule')}.")
        if not len(own):
            lines.append(_NO_SCORE if has_fired[row] else NO_RULE)
        yield "\n  ".join([f"Row {name_text(name)}: {target} is {name_text(predicted)}", *lines])


def _figures(numbers: np.ndarray) -> str:
    first = f"{numbers.item(0):.3g}"
    return first if len(numbers) == 1 else f"{first}, {numbers.item(1):.3g}"


def _bounds_line(why: "Explanation", row: int, *classes: object) -> str:
    bounds = why.score_bounds.iloc[row]
    scores = (
        f"{interval_text(bounds['lower', k], bounds['upper', k])} for {class_text(k)}"
        for k in classes
    )
    return f"Scores: {', '.join(scores)}. The larger midpoint leads, or else the narrower."


def unprinted_rows(n_rows: int) -> list[str]:
    """Return a line on the rows that `print` leaves out, if there are any."""
    hidden = n_rows - MAX_PRINTED_ROWS
    line = f"... and {counted(hidden, 'more row')}; paragraphs() yields them all."
    return [line] if hidden > 0 else []


def ranked_facts(
    base: KnowledgeBase, values: np.ndarray, shares: list[float], sign: int, limit: int
) -> list[tuple[str, float]]:
    """Return a row's largest shares of one sign with their words, and then the others' sum."""
    places = [place for place, share in enumerate(shares) if sign * share > 0]
    places.sort(key=shares.__getitem__, reverse=sign > 0)
    shown = places if len(places) <= limit + 1 else places[:limit]
    facts = []
    for place in shown:
        feature = base.used_features[place]
        facts.append((_fact_text(base.partitions[feature], values.item(feature)), shares[place]))
    if rest := places[len(shown) :]:
        facts.append((counted(len(rest), "other feature"), sum(shares[place] for place in rest)))
    return facts


def _fact_text(partition: Partition, value: float) -> str:
    """Return a feature with an encoded value, such as "debt = 52"."""
    name = name_text(partition.name)
    relation = "=" if value >= 0 or not partition.unknown(np.array(value)) else "is"
    return f"{name} {relation} {partition.cell_text(value)}"


def share_meaning(base: KnowledgeBase, caveat: str) -> str:
    """Return what a model's shares are, and what they add up to."""
    unit = base.scale.margin_name
    text = f"Shares add up to the row's {unit} less the average row's. {caveat}".strip()
    return f"{text} {NO_MEANS}" if base.rules and not base.means else text


def margin_line(
    base: KnowledgeBase, predicted: object, rival: object, margin: float, average: float
) -> str:
    """Return the two margins between which the shares lie."""
    unit, digits = base.scale.margin_name.capitalize(), digits_apart(margin, average)
    return (
        f"{unit} of {class_text(predicted)} over {class_text(rival)}: "
        f"{number_text(margin, digits)}, against {number_text(average, digits)} "
        "for the average row."
    )


def decision_lines(
    base: KnowledgeBase, probabilities: list[float], risks: list[float]
) -> list[str]:
    """Return the figures that decide a row's class, with enough digits to show that they do."""
    order = sorted(range(len(risks)), key=probabilities.__getitem__, reverse=True)[:_MAX_CLASSES]

    def listed(figures: list[float], digits: int) -> str:
        return ", ".join(
            f"{_percent(figures[k], digits)} for {class_text(base.classes[k])}" for k in order
        )

    digits = digits_apart(probabilities[order[0]], probabilities[order[1]])
    likeliest = f"class-weighted probability: {listed(probabilities, digits)}."
    if base.threshold is None:
        is_tie = probabilities[order[0]] == probabilities[order[1]]
        tie = " A tie goes to the first class." if is_tie else ""
        return [
            f"Decided by the {likeliest}{tie}",
            f"Risk at the real class rates: {listed(risks, 3)}.",
        ]
    class_index, cut = base.threshold
    risk, digits = risks[class_index], digits_apart(risks[class_index], cut)
    line = (
        f"The risk of {class_text(base.classes[class_index])} is {_percent(risk, digits)}, which "
        f"{'reaches' if risk >= cut else 'is below'} the operating point of {_percent(cut, digits)}"
    )
    if risk >= cut or len(base.classes) == 2:
        return [f"{line}."]
    return [f"{line}.", f"So the likeliest other class is taken, by the {likeliest}"]


def note_lines(note: str) -> list[str]:
    """Return a line with the first of a row's notes, if it has any."""
    notes = [part for part in note.split("; ") if part not in ("", NO_RULE_FIRED)]  # see NO_RULE
    if len(notes) > _MAX_NOTES:
        notes[_MAX_NOTES:] = [f"and {len(notes) - _MAX_NOTES:,} more"]
    return [f"Note: {'; '.join(notes)}."] if notes else []


def _reason_lines(
    base: KnowledgeBase, values: np.ndarray, shares: list[float], predicted: str
) -> list[str]:
    supporting = ranked_facts(base, values, shares, 1, _MAX_FOR)
    opposing = ranked_facts(base, values, shares, -1, _MAX_AGAINST)
    lines = (
        [] if supporting else [f"No feature moves this row from the average towards {predicted}."]
    )
    for heading, facts in ((f"For {predicted}:", supporting), ("Against:", opposing)):
        if facts:
            lines += [heading, *(f"  {share:<+9.3g} {fact}" for fact, share in facts)]
    return lines


def _percent(share: float, digits: int) -> str:
    text = number_text(100 * share, digits)
    if 0 < share < 1e-4 and digits == 3:
        return "<0.01%"
    return ">99.9%" if text == "100" and share < 1 else f"{text}%"
