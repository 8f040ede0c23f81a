"""A whole knowledge base in words, in both directions."""

import re
from dataclasses import replace
from itertools import chain, product
from typing import TYPE_CHECKING

from pymoo_fuzzy._utils.text import function_name, name_text, number_text
from pymoo_fuzzy.fuzzy.decisions import RiskMap, Threshold
from pymoo_fuzzy.fuzzy.firing import T_NORMS
from pymoo_fuzzy.fuzzy.memberships import Trapezoidal
from pymoo_fuzzy.fuzzy.parsing import NUMBER, parse_number
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Condition, Rule

if TYPE_CHECKING:
    from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

_RULE_LINE = re.compile(r"R\d+: ")
_LIST_LINE = re.compile(r"List (\d+) is (.+)\.")
# A rule names at most this many categories in a row.
_MAX_NAMED = 5
_ZERO_OR_ONE = {"0": Trapezoidal(full_to=0, ends=1), "1": Trapezoidal(starts=0, full_from=1)}

RAMPS = "(a to b) means: not at all at a, fully at b, and in proportion in between."
INTERVALS = "Matching is interval-valued, so these are the shapes before widening."
_BOUNDS = (
    "Degrees, firings, weights and scores are intervals, worked out bound by bound. A class's "
    "votes are the midpoint of its score, and of two equal ones the narrower wins."
)
_RISKS = "Risks are the softmax of "
_DEFAULT_RISKS = "But with the votes of no rule, risks are in the ratio of "
MEANS = "For a gap or an unknown category, conditions hold to their usual degrees: "


def model_text(base: "KnowledgeBase") -> str:
    """Return the rules, and all else that a reader needs to work out a row's class and risks."""
    rules = [
        f"R{number}: IF {base.antecedent(rule)} THEN {name_text(base.target)} is "
        f"{name_text(base.classes[rule.consequent])} (weight {weight_text(base, rule)})"
        for number, rule in enumerate(base.rules, 1)
    ]
    notes = list_lines(base), _label_lines(base), reasoning_lines(base), unknown_lines(base)
    return "\n".join(chain(rules, *notes))


def interval_text(lower: float, upper: float, style: str = ".4g") -> str:
    """Return an interval such as "[0.25, 0.5]"."""
    return f"[{lower:{style}}, {upper:{style}}]"


def weight_text(base: "KnowledgeBase", rule: Rule, style: str = ".4g") -> str:
    """Return a rule's weight, or its bounds if they are kept."""
    if base.intervals:
        return interval_text(*base.intervals.weight(rule), style)
    return format(rule.weight, style)


def category_lists(base: "KnowledgeBase") -> dict[AnyCondition, tuple[int, tuple[int, ...]]]:
    """Number the lists of categories that are too long to read aloud, in the order of the rules.

    Return each such condition's list number and categories: its own, or else all the others.
    """
    numbers: dict[tuple[int, tuple[int, ...]], int] = {}
    lists: dict[AnyCondition, tuple[int, tuple[int, ...]]] = {}
    for condition in dict.fromkeys(c for rule in base.rules for c in rule.conditions):
        partition = base.partitions[condition.feature]
        if partition.ordered or not isinstance(condition, Condition):
            continue
        others = tuple(sorted(set(range(len(partition.labels))).difference(condition.labels)))
        listed = min(condition.labels, others, key=len)
        if len(listed) > _MAX_NAMED:
            number = numbers.setdefault((condition.feature, listed), len(numbers) + 1)
            lists[condition] = number, listed
    return lists


def list_lines(base: "KnowledgeBase") -> list[str]:
    """Spell out each long list of categories once."""
    lines = (
        f"List {number} is {' or '.join(base.partitions[condition.feature].names(listed))}."  # type: ignore[union-attr]
        for condition, (number, listed) in base.lists.items()
    )
    return list(dict.fromkeys(lines))


def _label_lines(base: "KnowledgeBase") -> list[str]:
    """Return what the numeric conditions mean."""
    lines = [RAMPS] * any(condition.has_own_numbers for condition in base.conditions)
    lines += [f"{base.describe(c)}: {meaning}." for c, meaning in label_meanings(base).items()]
    return lines + [INTERVALS] * bool(base.curves)


def label_meanings(base: "KnowledgeBase") -> dict[AnyCondition, str]:
    """Return the shape in words of each condition whose own words do not give it."""
    meanings = {}
    for condition in base.conditions:
        shape = condition.membership(base.partitions[condition.feature])
        is_plain = condition.has_own_numbers or _ZERO_OR_ONE.get(base.phrase(condition)) == shape
        if not is_plain and shape.meaning():
            meanings[condition] = shape.meaning()
    return meanings


def _scoring_words(base: "KnowledgeBase") -> str:
    joined, t_norm = base.aggregation.words(), function_name(base.t_norm)
    return f"A class scores the {joined} of weight × firing ({t_norm}) over its rules"


def reasoning_lines(base: "KnowledgeBase") -> list[str]:
    """Return how the rules combine into scores, risks and a decision."""
    names, target = [name_text(label) for label in base.classes], name_text(base.target)
    scores = _scoring_words(base)
    starts = ", ".join(f"{name}: {b:.4g}" for name, b in zip(names, base.baseline, strict=True))
    default = f"If no rule fires, {target} is {name_text(base.default_class)}"
    if base.log_odds:
        lines = [f"{scores}, starting from {starts}.", f"{default}."]
    else:
        lines = [f"{scores}.", f"{default}, and the votes are {starts}."]
    if base.intervals:
        lines.append(_BOUNDS)
    if base.exponents:
        powers = (f"{name_text(base.feature_names[f])}: {e:.4g}" for f, e in base.exponents.items())
        lines.append(f"Each feature's degrees are raised to a power: {', '.join(powers)}.")
    if base.risk:
        source = base.scale.risk_input_name
        terms = (
            f"{name}: {slope:.4g} × {source} {'-' if intercept < 0 else '+'} {abs(intercept):.4g}"
            for name, slope, intercept in zip(names, *base.risk[:2], strict=True)
        )
        lines.append(f"{_RISKS}{', '.join(terms)}.")
        if base.risk.defaults:
            pairs = zip(names, base.risk.defaults, strict=True)
            lines.append(f"{_DEFAULT_RISKS}{', '.join(f'{n}: {r:.4g}' for n, r in pairs)}.")
    if base.threshold:
        name, risk = names[base.threshold.class_index], number_text(base.threshold.risk)
        lines.append(f"{target} is {name} exactly if its risk is at least {risk}.")
    return lines


def unknown_lines(base: "KnowledgeBase") -> list[str]:
    """Return what stands in for an unknown value, and which categories are known."""
    if not base.means:
        return []
    degrees = (
        f"R{number} {', '.join(f'{base.means.get(c, 0):.4g}' for c in rule.conditions)}"
        for number, rule in enumerate(base.rules, 1)
    )
    lines = [f"{MEANS}{'; '.join(degrees)}."]
    for feature in base.used_features:
        partition = base.partitions[feature]
        if partition.numeric or partition.labels == ("False", "True"):
            continue
        listed = {
            code for c, (_, codes) in base.lists.items() if c.feature == feature for code in codes
        }
        names = partition.names(tuple(sorted(set(range(len(partition.labels))) - listed)))
        order = ", in order," if partition.ordered else ", beside those listed," if listed else ""
        if names:
            lines.append(
                f"The categories of {name_text(partition.name)}{order} are {'; '.join(names)}."
            )
    return lines


def rule_lines(text: str) -> list[str]:
    """Return the rules in a text: each line, or the numbered ones of a whole printed model."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    is_model = any(line.startswith("A class scores") for line in lines)
    lists = {found[1]: found[2] for line in lines if (found := _LIST_LINE.fullmatch(line))}
    rules = (line for line in lines if _RULE_LINE.match(line) or not is_model)
    return [
        re.sub(
            r'"(?:[^"\\]|\\.)*"|(?<= )in list (\d+)(?= )',
            lambda found: lists.get(found[1], found[0]),
            rule,
        )
        for rule in rules
        if not _LIST_LINE.fullmatch(rule)
    ]


def parse_model(text: str, like: "KnowledgeBase") -> "KnowledgeBase":
    """Return the knowledge base that was printed, on the features and classes of `like`."""
    lines = [line.strip() for line in text.splitlines()]
    if _BOUNDS in lines:
        raise ValueError("The text does not hold the bounds of its labels; use a model file.")
    like = replace(like.with_risk(None), intervals=None, exponents={})
    footer = "\n".join(line for line in lines if not _RULE_LINE.match(line))
    names = [re.escape(name_text(label)) for label in like.classes]

    def for_each_class(start: str, pattern: str) -> list[float]:
        found = re.search(start + ", ".join(f"{name}: {pattern}" for name in names), footer)
        return [parse_number(n.replace(" ", "")) for n in found.groups()] if found else []

    styles = product([like.t_norm, *T_NORMS], [like.reasoning, "additive", "winning"])
    variants = (replace(like, t_norm=t_norm, reasoning=reasoning) for t_norm, reasoning in styles)
    style = next((base for base in variants if _scoring_words(base) in footer), None)
    starts = for_each_class("starting from ", f"({NUMBER})")
    votes = for_each_class("the votes are ", f"({NUMBER})")
    if not style or not (starts or votes):
        raise ValueError(f"The text is not a printed model of the classes {list(like.classes)}.")
    base = replace(
        style.with_rules(rule_lines(text)),
        baseline=tuple(starts or votes),
        log_odds=bool(starts),
        curves={},
    )
    if INTERVALS in lines or not set(_label_lines(base)) - {RAMPS} <= set(lines):
        raise ValueError("The text's labels have other shapes than these; use a model file.")
    risk = for_each_class(_RISKS, rf"({NUMBER}) × [a-z ]+ ([-+] {NUMBER})")
    defaults = tuple(for_each_class(_DEFAULT_RISKS, f"({NUMBER})"))
    threshold = None
    for class_index, name in enumerate(names):
        if cut := re.search(rf" is {name} exactly if its risk is at least ({NUMBER})\.", footer):
            threshold = Threshold(class_index, parse_number(cut[1]))
    return replace(
        base,
        means=_parse_means(lines, base),
        risk=RiskMap(tuple(risk[::2]), tuple(risk[1::2]), defaults) if risk else None,
        threshold=threshold,
    )


def _parse_means(lines: list[str], base: "KnowledgeBase") -> dict[AnyCondition, float]:
    line = next((line for line in lines if line.startswith(MEANS)), "")
    degrees = re.findall(rf" ({NUMBER})", line)
    conditions = [condition for rule in base.rules for condition in rule.conditions]
    if degrees and len(degrees) != len(conditions):
        raise ValueError(
            f"There are {len(conditions)} conditions but {len(degrees)} usual degrees."
        )
    return dict(zip(conditions, map(parse_number, degrees), strict=False))
