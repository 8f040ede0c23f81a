"""A model as columns that are worked out in stages: what the exports are written from.

The steps and their order are those of `KnowledgeBase`, so that ties fall the same way.
"""

from collections.abc import Iterable, Sequence
from math import log
from typing import NamedTuple

from pymoo_fuzzy._utils.checks import as_list
from pymoo_fuzzy.export.degrees import curve_place, degree
from pymoo_fuzzy.export.expressions import (
    Case,
    ClassLabel,
    Column,
    Expression,
    Input,
    Unrounded,
    call,
)
from pymoo_fuzzy.fuzzy.decisions import SAME_SHARE
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule

# Up to this many rules each get a column. More would pass the engines' limits on columns.
_MAX_NAMED_RULES = 300
# The rules, and the conditions, that fit in one expression of every engine.
_MAX_RULES_PER_COLUMN = 100
_MAX_CONDITIONS_PER_COLUMN = 450
# With more classes, their sum or maximum gets a column, or the text would grow quadratically.
_FEW_CLASSES = 3
# Stands for the logarithm of 0. No product of positive degrees comes near half of it.
_LOG_OF_ZERO = -1e12
# PostgreSQL raises an error where EXP would round to 0.
_MIN_EXPONENT = -700.0
# An operating point may be some row's own risk, and engines round EXP in different ways.
_THRESHOLD_MARGIN = 1 - 1e-12


class Stage(NamedTuple):
    """Columns that depend only on those of earlier stages."""

    name: str
    columns: list[Column]
    #: Whether later stages need any column from before this one.
    keeps_earlier: bool


class Description:
    """How a knowledge base scores a row.

    Attributes
    ----------
    inputs : list of Input
        The features that the rules use.
    stages : list of Stage
    outputs : list of Column
        `prediction`, and `risk_<class>` for each class.
    summary : list of str
        How the rules combine, in words.
    """

    def __init__(self, knowledge_base: KnowledgeBase) -> None:
        self._base = base = knowledge_base
        if base.risk is None:
            raise ValueError("These rules have no risks yet; use from_knowledge_base to fit them.")
        self._longest = max((len(rule.conditions) for rule in base.rules), default=1)
        if self._longest > _MAX_CONDITIONS_PER_COLUMN:
            raise ValueError(
                f"This model cannot be exported: a rule has {self._longest} conditions, and one "
                f"expression holds {_MAX_CONDITIONS_PER_COLUMN}."
            )
        self.inputs = [Input(feature, base.partitions[feature]) for feature in base.used_features]
        self.summary = base.reasoning_in_words().splitlines()
        self.stages: list[Stage] = []
        probabilities = self._probabilities(self._votes(self._degrees()))
        evidence = [call("LN", call("+", p, 1e-300)) if base.log_odds else p for p in probabilities]
        calibrated = (
            call("+", call("*", z, slope), intercept)
            for z, slope, intercept in zip(evidence, *base.risk[:2], strict=True)
        )
        risks = self._softmax("class_risk", self._by_class("risk_score", calibrated))
        if defaults := base.risk.defaults:
            pairs = zip(probabilities, base.baseline, strict=True)
            leads = self._by_class("lead", (call("-", p, b / sum(base.baseline)) for p, b in pairs))
            has_votes = call(">=", self._over_classes("top_lead", "MAX", leads), SAME_SHARE)
            cases = zip(risks, defaults, strict=True)
            risks = self._by_class(
                "final_risk", (Case([(has_votes, risk)], d / sum(defaults)) for risk, d in cases)
            )
        self.outputs = [
            Column("prediction", self._decision(probabilities, risks)),
            *(Column(f"risk_{c}", risk) for c, risk in zip(base.classes, risks, strict=True)),
        ]

    def kept_columns(self, keep: str | Iterable[str]) -> list[str]:
        """Return the names of the columns to pass through, none of which may hide a result."""
        names = list(dict.fromkeys(as_list(keep)))
        results = {column.name.lower() for column in self.outputs}
        for name in names:
            if not isinstance(name, str):
                raise ValueError(f"keep must hold names of columns; got {name!r}.")
            if name.lower() in results:
                raise ValueError(f"The column {name!r} cannot be kept: a result has that name.")
        return names

    def _add(self, name: str, columns: list[Column], keeps_earlier: bool = True) -> list[Column]:
        if columns:
            self.stages.append(Stage(name, columns, keeps_earlier))
        return columns

    def _by_class(
        self, name: str, expressions: Iterable[Expression], keeps_earlier: bool = True
    ) -> list[Column]:
        pairs = enumerate(zip(expressions, self._base.classes, strict=True), 1)
        columns = [Column(f"{name}_{n}", value, f"class {label}") for n, (value, label) in pairs]
        return self._add(f"{name}_by_class", columns, keeps_earlier)

    def _over_classes(self, name: str, function: str, columns: Sequence[Column]) -> Expression:
        if len(columns) <= _FEW_CLASSES:
            return call(function, *columns)
        return self._add(f"with_{name}", [Column(name, call(function, *columns))])[0]

    def _degrees(self) -> dict[AnyCondition, Column]:
        """Return each condition's degree, or its logarithm if products could underflow."""
        base, inputs = self._base, {value.feature: value for value in self.inputs}
        places, degrees = [], []
        for number, condition in enumerate(base.conditions, 1):
            value, place = inputs[condition.feature], None
            if position := curve_place(base, condition, value):
                place = Column(f"place_{number}", position, f"on the curve of degree_{number}")
                places.append(place)
            words = base.describe(condition)
            degrees.append(Column(f"degree_{number}", degree(base, condition, value, place), words))
        self._add("places", places)
        self._add("degrees", degrees, keeps_earlier=False)
        if base.engine.logarithmic:
            logarithms = [
                Column(f"log_{d.name}", Case([(call(">", d, 0), call("LN", d))], _LOG_OF_ZERO))
                for d in degrees
            ]
            degrees = self._add("logarithms", logarithms, keeps_earlier=False)
        return dict(zip(base.conditions, degrees, strict=True))

    def _votes(self, degrees: dict[AnyCondition, Column]) -> list[list[Expression]]:
        """Return firing × weight of each class's rules, in the order in which they are added."""
        base = self._base
        votes = [self._vote(rule, [degrees[c] for c in rule.conditions]) for rule in base.rules]
        if base.n_rules <= _MAX_NAMED_RULES:
            columns = []
            for number, (rule, vote) in enumerate(zip(base.rules, votes, strict=True), 1):
                outcome = f"{base.target} is {base.classes[rule.consequent]}"
                words = f"IF {base.antecedent(rule)} THEN {outcome}"
                columns.append(Column(f"rule_{number}", vote, words))
            votes = [*self._add("rules", columns, keeps_earlier=False)]
        rank = {condition: index for index, condition in enumerate(base.conditions)}
        routes = [[rank[condition] for condition in rule.conditions] for rule in base.rules]
        by_class: list[list[Expression]] = [[] for _ in base.classes]
        for index in sorted(range(base.n_rules), key=routes.__getitem__):
            by_class[base.rules[index].consequent].append(votes[index])
        return by_class

    def _vote(self, rule: Rule, degrees: list[Column]) -> Expression:
        if callable(self._base.t_norm):
            raise ValueError("The t-norm is Python code, which an export cannot hold.")
        if self._base.engine.logarithmic:
            return call("+", *degrees, log(rule.weight) if rule.weight else _LOG_OF_ZERO)
        if self._base.t_norm == "product":
            return call("*", *degrees, rule.weight)
        if self._base.t_norm == "minimum":
            return call("*", call("MIN", *degrees), rule.weight)
        firing = call("-", 1, *(call("-", 1, column) for column in degrees))
        return call("*", call("MAX", firing, 0), rule.weight)

    def _join(
        self, name: str, function: str, votes: list[list[Expression]], empty: float = 0.0
    ) -> list[Expression]:
        """Return the sum or maximum of each class's votes, by way of parts if they are many."""
        size = _MAX_RULES_PER_COLUMN
        if self._base.n_rules > _MAX_NAMED_RULES:
            size = min(size, _MAX_CONDITIONS_PER_COLUMN // self._longest)
        parts, totals = list[Column](), list[Expression]()
        for number, terms in enumerate(votes, 1):
            if len(terms) > size:
                chunks = [terms[start : start + size] for start in range(0, len(terms), size)]
                columns = [
                    Column(f"{name}_{number}_part_{part}", call(function, *chunk))
                    for part, chunk in enumerate(chunks, 1)
                ]
                parts, terms = parts + columns, [*columns]
            totals.append(call(function, *terms) if terms else empty)
        self._add(f"{name}_parts", parts)
        return totals

    def _probabilities(self, votes: list[list[Expression]]) -> list[Column]:
        base = self._base
        if base.engine.logarithmic:
            totals = self._totals_from_logarithms(votes)
        else:
            totals = self._join("score", base.aggregation.operator(), votes)
        if base.log_odds:
            sums = (Unrounded("+", *pair) for pair in zip(totals, base.baseline, strict=True))
            return self._softmax("probability", self._by_class("score", sums, keeps_earlier=False))
        scores = self._by_class("score", totals, keeps_earlier=False)
        fired = call(">", self._over_classes("top_score", "MAX", scores), 0)
        pairs = zip(scores, base.baseline, strict=True)
        counted = self._by_class("votes", (Case([(fired, s)], default) for s, default in pairs))
        return self._shares("probability", counted)

    def _totals_from_logarithms(self, votes: list[list[Expression]]) -> list[Expression]:
        """Return each class's total. Where only shares count, the strongest rule is scaled to 1."""
        tops = self._by_class("top_vote", self._join("top_vote", "MAX", votes, _LOG_OF_ZERO))
        scale: Expression = 0.0
        if not self._base.log_odds:
            scale = self._add("with_scale", [Column("log_scale", call("MAX", *tops))])[0]
        if self._base.aggregation.operator() == "MAX":
            votes = [[top] for top in tops]
        scaled = [[_exp(call("-", vote, scale)) for vote in terms] for terms in votes]
        totals = self._join("score", "+", scaled)
        return [
            Case([(call(">", top, _LOG_OF_ZERO / 2), total)], 0.0)
            for top, total in zip(tops, totals, strict=True)
        ]

    def _softmax(self, name: str, scores: list[Column]) -> list[Column]:
        top = self._over_classes(f"{name}_scale", "MAX", scores)
        odds = (_exp(Unrounded("-", score, top)) for score in scores)
        return self._shares(name, self._by_class(f"{name}_odds", odds))

    def _shares(self, name: str, amounts: list[Column]) -> list[Column]:
        total = self._over_classes(f"{name}_total", "+", amounts)
        return self._by_class(name, (call("/", amount, total) for amount in amounts))

    def _decision(self, probabilities: list[Column], risks: list[Column]) -> Expression:
        """Return the class of `KnowledgeBase.decide`: the first one wins a tie."""
        labels = [ClassLabel(label) for label in self._base.classes]
        candidates, branches = dict(enumerate(probabilities)), []
        if threshold := self._base.threshold:
            index, cut = threshold.class_index, call("*", threshold.risk, _THRESHOLD_MARGIN)
            branches.append((call(">=", risks[index], cut), labels[index]))
            del candidates[index]
        top = self._over_classes("top_probability", "MAX", list(candidates.values()))
        *earlier, last = candidates
        branches += [(Unrounded(">=", candidates[i], top), labels[i]) for i in earlier]
        return Case(branches, labels[last])


def _exp(exponent: Expression) -> Expression:
    return call("EXP", call("MAX", exponent, _MIN_EXPONENT))
