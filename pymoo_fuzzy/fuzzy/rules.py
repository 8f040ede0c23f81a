"""Conditions and rules, and their wording in both directions."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition, Partition


class Condition(NamedTuple):
    """A feature has one of `labels`, given as increasing indices. No labels means "is missing".

    On a numeric feature, several labels must be a run from the lowest ("at most") or up to the
    highest ("at least").
    """

    feature: int
    labels: tuple[int, ...]


class Rule(NamedTuple):
    """If all `conditions` hold, the class with index `consequent` gains `weight`."""

    conditions: tuple[Condition, ...]
    consequent: int
    weight: float = 1.0


def check_condition(condition: Condition, partitions: Sequence[Partition]) -> None:
    """Raise unless the condition means something on these partitions."""
    feature, labels = condition
    if not 0 <= feature < len(partitions):
        raise ValueError(f"A condition uses feature {feature}, but there are {len(partitions)}.")
    if not labels:
        return
    partition, first, last = partitions[feature], labels[0], labels[-1]
    count = len(partition.labels)
    valid = first >= 0 and last < count and list(labels) == sorted(set(labels))
    if isinstance(partition, NumericPartition) and len(labels) > 1:
        valid = valid and last - first == len(labels) - 1 and (first == 0) != (last == count - 1)
    if not valid:
        raise ValueError(f"The labels {labels} are not a condition on {partition.name!r}.")


def describe_labels(partition: Partition, labels: tuple[int, ...]) -> str:
    """Return what follows "is" in a condition, such as "at least High"."""
    if not labels:
        return "missing"
    if isinstance(partition, CategoricalPartition):
        return " or ".join(_quoted(partition.labels[label]) for label in labels)
    name = partition.labels[partition.anchor(labels)]
    if len(labels) == 1:
        return name
    return f"at most {name}" if labels[0] == 0 else f"at least {name}"


def describe_condition(condition: Condition, partitions: Sequence[Partition]) -> str:
    """Return a condition in words, such as "income is at least High"."""
    partition = partitions[condition.feature]
    return f"{partition.name} is {describe_labels(partition, condition.labels)}"


def numeric_terms(n_labels: int, ranges: bool = True) -> list[tuple[int, ...]]:
    """Return the label sets that a numeric condition can use, from low to high."""
    terms: list[tuple[int, ...]] = [(label,) for label in range(n_labels)]
    if ranges:
        for inner in range(1, n_labels - 1):
            terms += [tuple(range(inner + 1)), tuple(range(inner, n_labels))]
    return sorted(terms, key=lambda labels: labels[0] + labels[-1])


def parse_rule(
    text: str, partitions: Sequence[Partition], classes: Sequence[object], target: str
) -> Rule:
    """Read a rule as it is printed: "IF a is High AND b is red THEN class is bad (weight 2)"."""
    parts = _RULE.fullmatch(text.strip())
    if not parts:
        raise ValueError(f"Cannot read {text!r}: write 'IF feature is label AND ... THEN class'.")
    names = [str(name) for name in classes]
    consequent = _find(parts["then"].removeprefix(f"{target} is "), names)
    if consequent is None:
        raise ValueError(f"The rule {text!r} names no class. The classes are {names}.")
    conditions, pending = [], ""
    pieces = re.split(r"(\s+and\s+)", parts["if"], flags=re.IGNORECASE)
    for piece, separator in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        # A name may itself contain "and", so a piece that fails is tried with the next one.
        condition = _parse_condition(pending + piece, partitions)
        pending = "" if condition else pending + piece + separator
        conditions += [condition] if condition else []
    if pending:
        named = [p for p in partitions if pending.startswith(f"{p.name} is ")]
        hint = f"labels are {named[0].labels}" if named else "feature is not in the data"
        raise ValueError(f"Cannot read {pending!r} in the rule {text!r}: its {hint}.")
    return Rule(tuple(sorted(conditions)), consequent, float(parts["weight"] or 1))


_RULE = re.compile(
    r"(R\d+: +)?if +(?P<if>.+) +then +(?P<then>.+?)( +\(weight (?P<weight>[\d.e+-]+)\))?",
    re.IGNORECASE,
)


def _parse_condition(text: str, partitions: Sequence[Partition]) -> Condition | None:
    for feature, partition in enumerate(partitions):
        if not text.startswith(prefix := f"{partition.name} is "):
            continue
        phrase = text.removeprefix(prefix).strip()
        if isinstance(partition, NumericPartition):
            terms = [*numeric_terms(len(partition.labels)), ()]
            found = _find(phrase, [describe_labels(partition, labels) for labels in terms])
            if found is not None:
                return Condition(feature, terms[found])
        elif phrase == "missing":
            return Condition(feature, ())
        else:
            names = re.findall(r'(?:^| or )(?:"(.*?)"|(.+?))(?=$| or )', phrase)
            codes = {_find(quoted or bare, partition.labels) for quoted, bare in names}
            if codes and None not in codes:
                return Condition(feature, tuple(sorted(c for c in codes if c is not None)))
    return None


def _find(text: str, names: Sequence[str]) -> int | None:
    if text in names:
        return names.index(text)
    return next((i for i, name in enumerate(names) if name.casefold() == text.casefold()), None)


def _quoted(category: str) -> str:
    """Quote a category that would otherwise read as part of the sentence."""
    unclear = re.search(r"^missing$|^$|^\s|\s$| (or|and) ", category, re.IGNORECASE)
    return f'"{category}"' if unclear else category
