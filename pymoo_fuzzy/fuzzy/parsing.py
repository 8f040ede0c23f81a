"""Read a rule as it is printed."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.rules import (
    MAX_HEDGES,
    AnyCondition,
    Condition,
    Either,
    Hedged,
    Rule,
    Trapezoid,
    in_order,
    numeric_terms,
)

NUMBER = r"[-+]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?"

_RULE = re.compile(
    rf"(?:R\d+: +)?if +(?P<body>.+? then .+?)(?: +\(weight (?P<weight>{NUMBER})\))?", re.IGNORECASE
)
# The words that negate a whole list, and what joins the list after each.
_NEGATIONS = {"not": "or", "neither": "nor"}
_SLOPE = rf"({NUMBER}) +to +({NUMBER})"
_SHAPE = re.compile(rf"(high|low|medium) *\({_SLOPE}(?:; *{_SLOPE})?\)", re.IGNORECASE)


def parse_rule(
    text: str, partitions: Sequence[Partition], classes: Sequence[object], target: str
) -> Rule:
    """Read "IF a is high (3 to 8) AND b is red THEN class is bad (weight 2)"."""
    parts = _RULE.fullmatch(text.strip())
    if not parts:
        raise ValueError(f"Cannot read {text!r}: write 'IF feature is label AND ... THEN class'.")
    body, names = parts["body"], [str(name) for name in classes]
    # A name may itself contain "then", so each one is tried.
    for then in reversed(list(re.finditer(r" +then +", body, re.IGNORECASE))):
        consequent = _find(body[then.end() :].removeprefix(f"{name_text(target)} is "), names)
        if consequent is not None:
            conditions = _parse_antecedent(body[: then.start()], partitions, text)
            return Rule(conditions, consequent, parse_number(parts["weight"] or "1"))
    raise ValueError(f"The rule {text!r} names no class. The classes are {names}.")


def parse_number(text: str) -> float:
    """Read what `NUMBER` matches."""
    return float(text.replace(",", ""))


def _parse_antecedent(
    text: str, partitions: Sequence[Partition], rule: str
) -> tuple[AnyCondition, ...]:
    conditions: list[AnyCondition] = []
    starts = [0]
    for cut in re.finditer(r"\s+and\s+|\Z", text, re.IGNORECASE):
        # A name may itself contain "and", so a piece that fails is tried with its neighbours.
        for place in reversed(range(len(starts))[-2:]):
            if condition := _parse_condition(text[starts[place] : cut.start()], partitions):
                conditions[place:], starts[place + 1 :] = [condition], [cut.end()]
                break
    if pending := text[starts[-1] :]:
        raise ValueError(
            f"Cannot read {pending!r} in the rule {rule!r}: {_hint(pending, partitions)}"
        )
    return in_order(conditions)


def _hint(text: str, partitions: Sequence[Partition]) -> str:
    names = "|".join(re.escape(name_text(p.name)) for p in partitions)
    if re.search(rf"\sor[\s(]+({names}) is ", text, re.IGNORECASE):
        return (
            "OR cannot join conditions, so write two rules, one for each side. Labels of one "
            "feature can be joined, as in 'x is Low or High'."
        )
    named = [p for p in partitions if re.match(rf"{re.escape(p.name)}(?!\w)", text, re.IGNORECASE)]
    if not named:
        return "its feature is not in the data."
    partition = max(named, key=lambda p: len(p.name))
    name, labels = partition.name, partition.labels
    if not labels:
        return f"{name!r} is constant or was left out."
    if not partition.numeric:
        return f"write '{name} is {labels[0]}', with 'not' or 'or'; its labels are {labels}."
    return (
        f"write '{name} is low (90 to 70)' for a degree that goes from 0 at 90 to 1 at 70, "
        f"'{name} is high (70 to 90)' for the reverse, or '{name} is at most {labels[0]}'; its "
        f"labels are {labels}. Each may follow up to {MAX_HEDGES} of 'very' and 'somewhat', and "
        "'or' joins them. 'not' comes first, and none of these words goes with 'missing'."
    )


def _parse_condition(text: str, partitions: Sequence[Partition]) -> AnyCondition | None:
    for feature, partition in enumerate(partitions):
        for name in (name_text(partition.name), partition.name):
            if not text.startswith(f"{name} is "):
                continue
            phrase = text.removeprefix(f"{name} is ").strip()
            if partition.numeric:
                if condition := _parse_numeric(feature, phrase, partition):
                    return condition
            elif (labels := _parse_categories(phrase, partition)) is not None:
                return Condition(feature, labels)
    return None


def _parse_numeric(feature: int, phrase: str, partition: Partition) -> AnyCondition | None:
    """At each step a label's own name comes first, so that "Very low" stays one label."""
    if condition := _parse_plain(feature, phrase, partition):
        return condition
    if condition := _parse_either(feature, phrase, "or", partition):
        return condition
    word, _, rest = phrase.partition(" ")
    separator = _NEGATIONS.get(word.lower())
    if separator and (condition := _parse_either(feature, rest, separator, partition)):
        return Hedged(feature, "not", condition)
    return None


def _parse_either(
    feature: int, phrase: str, separator: str, partition: Partition
) -> AnyCondition | None:
    terms, start = [], 0
    cuts = list(re.finditer(rf"\s+{separator}\s+|\Z", phrase, re.IGNORECASE))
    while start < len(phrase):
        # A name may itself contain the separator, so the longest piece is tried first.
        for cut in reversed(cuts):
            piece = phrase[start : cut.start()]
            if piece and (term := _parse_hedged(feature, piece, partition)):
                terms.append(term)
                start = cut.end()
                break
        else:
            return None
    return Either(feature, tuple(terms)) if len(terms) > 1 else next(iter(terms), None)


def _parse_hedged(
    feature: int, phrase: str, partition: Partition, n_hedges: int = MAX_HEDGES
) -> AnyCondition | None:
    if plain := _parse_plain(feature, phrase.strip(), partition):
        return None if plain.asks_if_missing else plain
    word, _, rest = phrase.strip().partition(" ")
    if n_hedges and word.lower() in ("very", "somewhat"):
        inner = _parse_hedged(feature, rest, partition, n_hedges - 1)
        return inner and Hedged(feature, word.lower(), inner)
    return None


def _parse_plain(feature: int, phrase: str, partition: Partition) -> AnyCondition | None:
    if trapezoid := _parse_trapezoid(feature, phrase):
        return trapezoid
    labels = _parse_range(phrase, partition)
    return None if labels is None else Condition(feature, labels)


def _parse_trapezoid(feature: int, phrase: str) -> Trapezoid | None:
    if not (shape := _SHAPE.fullmatch(phrase)):
        return None
    match shape[1].lower(), [parse_number(text) for text in shape.groups()[1:] if text]:
        case "high", [zero, one] if zero <= one:
            return Trapezoid(feature, starts=zero, full_from=one)
        case "low", [zero, one] if one <= zero:
            return Trapezoid(feature, full_to=one, ends=zero)
        case "medium", [starts, full_from, ends, full_to] if starts <= full_from <= full_to <= ends:
            return Trapezoid(feature, starts, full_from, full_to, ends)
    return None


def _parse_range(phrase: str, partition: Partition) -> tuple[int, ...] | None:
    label_sets = filter(partition.accepts, numeric_terms(len(partition.labels)))
    terms = {partition.describe(labels): labels for labels in label_sets}
    if partition.labels:
        terms.setdefault(f"at most {partition.labels[0]}", (0,))
        terms.setdefault(f"at least {partition.labels[-1]}", (len(partition.labels) - 1,))
    if len(partition.labels) == 2:  # these may be named by the column's two values
        terms |= {name: (at,) for at, name in enumerate(("Low", "High")) if name not in terms}
    terms.setdefault("missing", ())
    found = _find(phrase, list(terms))
    return None if found is None else list(terms.values())[found]


def _parse_categories(phrase: str, partition: Partition) -> tuple[int, ...] | None:
    if phrase == "missing":
        return ()
    everything = range(len(partition.labels))
    if named := _categories(phrase, "or", partition):
        return tuple(sorted(named))
    word, _, rest = phrase.partition(" ")
    separator = _NEGATIONS.get(word.lower())
    if separator and (named := _categories(rest, separator, partition)):
        return tuple(code for code in everything if code not in named) or None
    bound = re.fullmatch(r"at (least|most) (.+)", phrase, re.IGNORECASE)
    if partition.ordered and bound and (code := _find(bound[2], partition.labels)) is not None:
        return tuple(everything[code:] if bound[1].lower() == "least" else everything[: code + 1])
    return None


def _categories(phrase: str, separator: str, partition: Partition) -> set[int]:
    """Return the codes of a list of categories, or none unless all of them are known."""
    names = re.findall(rf'(?:^| {separator} )("(?:[^"\\]|\\.)*"|.+?)(?=$| {separator} )', phrase)
    codes = [_find(name, partition.labels) for name in names]
    return set() if None in codes else {code for code in codes if code is not None}


def _find(text: str, names: Sequence[str]) -> int | None:
    """Return the index of a name that may be in quotes, or in another letter case."""
    if text.startswith('"'):
        with suppress(ValueError):
            text = json.loads(text)
    if text in names:
        return names.index(text)
    return next((i for i, name in enumerate(names) if name.casefold() == text.casefold()), None)
