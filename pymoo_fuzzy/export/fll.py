"""A model in fuzzylite's language, FLL, with one output for each class's score.

Users' own words stand only in comments. fuzzylite copies names and descriptions into the source
code that it generates, unescaped.
"""

from collections.abc import Iterator

from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy.export.description import Description
from pymoo_fuzzy.export.expressions import Input, identifier
from pymoo_fuzzy.export.fll_terms import GAP_CODE, UNSEEN_CODE, numbers, term
from pymoo_fuzzy.fuzzy.decisions import SAME_SHARE
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

_CONJUNCTIONS = {
    "product": "AlgebraicProduct",
    "minimum": "Minimum",
    "lukasiewicz": "BoundedDifference",
}
# Less than any vote, so that the default class has the largest output only if no rule fires.
_DEFAULT_VOTE = 1e-300


def to_fll(knowledge_base: KnowledgeBase) -> str:
    """Return the text of an FLL file, or raise with what FLL cannot hold."""
    return "".join(f"{line}\n" for line in _File(knowledge_base).lines())


class _File:
    def __init__(self, base: KnowledgeBase) -> None:
        self.base = base
        self.inputs = {value.feature: value for value in Description(base).inputs}
        if not base.log_odds and base.engine.logarithmic:
            raise ValueError(
                "FLL cannot hold these votes: the rules are so long that fuzzylite may round "
                "their firing to 0."
            )
        if not base.log_odds and base.t_norm == "lukasiewicz":
            raise ValueError(
                "FLL cannot hold votes under the Łukasiewicz t-norm: a firing that fuzzylite "
                "rounds to 0 can decide a row."
            )
        self.takes_largest = base.aggregation.operator() == "MAX"
        # MATLAB's rule weights end at 1, so log-odds are constants, as in any Sugeno system.
        self.has_constants = base.log_odds and not self.takes_largest
        self.outputs = [identifier(f"class{k}", str(label)) for k, label in enumerate(base.classes)]
        self.terms = {
            condition: identifier(f"c{number}", base.phrase(condition))
            for number, condition in enumerate(base.conditions, 1)
        }

    def lines(self) -> Iterator[str]:
        yield f"# Fuzzy rules for {_quoted(self.base.target)}. Each output is one class's score."
        yield from (f"# {line}" for line in self._decision())
        yield "# Every numeric input needs a value: fuzzylite has no degree for a missing number."
        yield "# In C++ and Java, call setMachEps(0) first, or firing below 1e-6 counts as none."
        yield f"Engine: {identifier('rules', self.base.target)}"
        for value in self.inputs.values():
            yield from self._input(value)
        for k in range(len(self.outputs)):
            yield from self._output(k)
        yield "RuleBlock: rules"
        yield "  enabled: true"
        yield f"  conjunction: {_CONJUNCTIONS[str(self.base.t_norm)]}"
        yield "  disjunction: Maximum"
        yield "  implication: AlgebraicProduct"
        yield "  activation: General"
        yield from (f"  rule: {rule}" for rule in self._rules())

    def _decision(self) -> Iterator[str]:
        """Say how the class follows from the outputs, with every digit that it takes."""
        base = self.base
        if base.threshold is None or base.risk is None:
            yield "The class is that of the largest output. The first one wins a tie."
            return
        yield "This model has a threshold, so the largest output does NOT give the class. Instead:"
        if base.log_odds:
            yield "  p = softmax(outputs)"
            yield "  risks = softmax(slopes * log(p + 1e-300) + intercepts)"
        else:
            yield "  p = outputs / sum(outputs), or shares if all outputs are 0"
            yield "  risks = softmax(slopes * p + intercepts)"
            yield f"  shares = {numbers(*(b / sum(base.baseline) for b in base.baseline))}"
        yield f"  slopes = {numbers(*base.risk.slopes)}"
        yield f"  intercepts = {numbers(*base.risk.intercepts)}"
        if defaults := base.risk.defaults:
            yield f"  default_risks = {numbers(*(risk / sum(defaults) for risk in defaults))}"
            yield f"  If max(p - shares) < {SAME_SHARE}, the risks are default_risks."
        yield f"  threshold = {numbers(base.threshold.risk)}"
        chosen = self.outputs[base.threshold.class_index]
        yield f"The class is that of {chosen} if its risk is at least the threshold."
        yield "Otherwise it is that of the largest other p. The first one wins a tie."

    def _input(self, value: Input) -> Iterator[str]:
        partition = value.partition
        yield f"InputVariable: {value.name}"
        yield f"  # The column {_quoted(partition.name)}"
        if partition.numeric:
            ends = partition.peaks or (0, 1)
        else:
            ends = GAP_CODE, len(partition.labels) - 1
            yield f"  # Give {GAP_CODE} for a gap, {UNSEEN_CODE} for an unlisted category, or else:"
            yield from (f"  # {n} = {_quoted(label)}" for n, label in enumerate(partition.labels))
        yield "  enabled: true"
        yield f"  range: {numbers(ends[0], ends[-1])}"
        yield "  lock-range: false"
        for condition, name in self.terms.items():
            if condition.feature == value.feature:
                yield f"  term: {name} {term(self.base, condition, value)}"

    def _output(self, k: int) -> Iterator[str]:
        base = self.base
        weights = {n: rule.weight for n, rule in enumerate(base.rules, 1) if rule.consequent == k}
        start = default = base.scale.starts(base.baseline)[k]
        if not (base.log_odds or base.threshold) and k == base.baseline.index(max(base.baseline)):
            default = _DEFAULT_VOTE
        yield f"OutputVariable: {self.outputs[k]}"
        yield f"  # The class {_quoted(base.classes[k])}"
        yield "  enabled: true"
        yield f"  range: {numbers(start, start + max(sum(weights.values()), 1))}"
        yield "  lock-range: false"
        yield f"  aggregation: {'Maximum' if self.takes_largest else 'UnboundedSum'}"
        yield "  defuzzifier: WeightedSum TakagiSugeno"
        yield f"  default: {numbers(default)}"
        yield "  lock-previous: false"
        if base.log_odds:
            yield f"  term: baseline Constant {numbers(start)}"
        if self.has_constants:
            yield from (f"  term: rule{n} Constant {numbers(w)}" for n, w in weights.items())
        elif self.takes_largest:
            yield "  term: vote Constant 0"
            yield "  term: largest_vote Constant 1"
        else:
            yield "  term: vote Constant 1"

    def _rules(self) -> Iterator[str]:
        for number, (conditions, k, weight) in enumerate(self.base.rules, 1):
            parts = (f"{self.inputs[c.feature].name} is {self.terms[c]}" for c in conditions)
            outcome = f"rule{number}" if self.has_constants else f"vote with {numbers(weight)}"
            yield f"if {' and '.join(parts)} then {self.outputs[k]} is {outcome}"
        for k in sorted({rule.consequent for rule in self.base.rules}):
            output = self.outputs[k]
            if self.takes_largest:
                # fuzzylite 6 sums an output's terms, and aggregates them only when a rule asks.
                yield f"if {output} is vote then {output} is largest_vote"
            if self.base.log_odds:
                yield f"if {next(iter(self.inputs.values())).name} is any then {output} is baseline"


def _quoted(name: object) -> str:
    """Return a name as a JSON string on one line."""
    return name_text(name, unclear="^")
