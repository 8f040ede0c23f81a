"""Why each row gets its class."""

import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.largest import largest_positive
from pymoo_fuzzy.data.unknown import Finding, row_notes
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.reasonings import Additive, Winning
from pymoo_fuzzy.limits import MAX_FEATURES
from pymoo_fuzzy.review import explanation_text
from pymoo_fuzzy.review.shares import Shares, feature_shares

# How many firings are held at once.
_CHUNK_NUMBERS = 2_000_000
_SIDES = ["lower", "upper"]


class Explanation:
    """The reasons for some predictions. `print` gives the first rows' in words.

    Every frame has one entry for each row, under the rows' own index, except `rules`. Each is made
    when it is first read.

    Shares are exact Shapley values, with three exceptions that still add up. Under winning-rule
    reasoning, a class whose rules × 2^features exceeds 512 is shared by its strongest rules for the
    row and the average row. Choquet, or your own reasoning or t-norm, averages 16 orders of the
    features if there are over 8. A Łukasiewicz rule on over 8 is shared in proportion to the
    changes in its degrees. Many long rules can take hundreds of times as long as predicting.

    Attributes
    ----------
    predictions : Series
    features : DataFrame
        Each feature's share of the decision, positive towards the predicted class. A row's shares
        add up to its entry in `margins` less that in `average_margins`.
    rivals : Series
        The likeliest class other than the predicted one.
    margins : Series
        The predicted class's score less the rival's: log-odds, or votes.
    average_margins : Series
        The same two classes' margin for the average row, which meets each condition to its mean
        degree.
    share_meaning : str
        What this model's shares are, in words.
    values : DataFrame
        The features that the rules use.
    memberships : DataFrame
        How well each row meets each condition.
    rules : DataFrame
        One entry for each rule that fired on a row: `row` (a position), `rule` (its number, from
        1), `class`, `firing`, `weight` and `contribution`. Under winning-rule reasoning only each
        class's strongest rule contributes. Under any other that does not sum, a class's score is
        divided among its rules in proportion to firing × weight.
        If intervals are kept, the last three are midpoints, and each also has its bounds, as in
        `firing_lower` and `firing_upper`.
    membership_bounds, score_bounds : DataFrame
        The columns of `memberships` and `scores`, under "lower" and under "upper". The two are
        equal unless intervals are kept.
    baseline : Series
        Each class's score before any rule.
    scores : DataFrame
        For each class, the baseline plus the contributions.
    probabilities, risks : DataFrame
        As `predict_proba` and `predict_risk` give them.
    knowledge_base : KnowledgeBase
    notes : Series
        As the classifier's `notes` gives them.
    findings : sequence of Finding
        The gaps, unfamiliar categories and far-out values, by column.
    """

    def __init__(
        self,
        knowledge_base: KnowledgeBase,
        classes: np.ndarray,
        values: np.ndarray,
        index: pd.Index,
        findings: Sequence[Finding],
    ) -> None:
        self.knowledge_base = knowledge_base
        self._classes, self._values, self._index, self.findings = classes, values, index, findings

    @cached_property
    def predictions(self) -> pd.Series:
        return pd.Series(self._classes[self._decided], self._index, name=self.knowledge_base.target)

    @cached_property
    def features(self) -> pd.DataFrame:
        base = self.knowledge_base
        _warn_without_means(base, stacklevel=4)
        shares = np.zeros((len(base.partitions), len(self._index)))
        shares[base.used_features] = self._shares
        return pd.DataFrame(shares.T, self._index, base.feature_names, copy=False)

    @cached_property
    def rivals(self) -> pd.Series:
        return pd.Series(self._classes[self._rivals], self._index)

    @cached_property
    def margins(self) -> pd.Series:
        scores, rows = self.scores.to_numpy(), np.arange(len(self._index))
        return pd.Series(scores[rows, self._decided] - scores[rows, self._rivals], self._index)

    @cached_property
    def average_margins(self) -> pd.Series:
        scores = self._sharing.average_scores
        return pd.Series(scores[self._decided] - scores[self._rivals], self._index)

    @property
    def share_meaning(self) -> str:
        return explanation_text.share_meaning(self.knowledge_base, self._sharing.caveat)

    @cached_property
    def values(self) -> pd.DataFrame:
        used = ((f, self.knowledge_base.partitions[f]) for f in self.knowledge_base.used_features)
        return pd.DataFrame({p.name: p.decode(self._values[:, f]) for f, p in used}, self._index)

    @cached_property
    def memberships(self) -> pd.DataFrame:
        base = self.knowledge_base
        conditions = [base.describe(c) for c in base.conditions]
        return pd.DataFrame(base.memberships(self._values).T, self._index, conditions)

    @cached_property
    def rules(self) -> pd.DataFrame:
        return _fired_rules(self.knowledge_base, self._classes, self._values)

    @cached_property
    def baseline(self) -> pd.Series:
        base = self.knowledge_base
        return pd.Series(base.scale.starts(base.baseline), self._classes)

    @cached_property
    def scores(self) -> pd.DataFrame:
        return pd.DataFrame(self.knowledge_base.scores(self._values), self._index, self._classes)

    @cached_property
    def membership_bounds(self) -> pd.DataFrame:
        degrees = [bound.memberships(self._values).T for bound in self.knowledge_base.bounds]
        return self._side_by_side(degrees, self.memberships.columns)

    @cached_property
    def score_bounds(self) -> pd.DataFrame:
        scores = [bound.scores(self._values) for bound in self.knowledge_base.bounds]
        return self._side_by_side(scores, self.scores.columns)

    def _side_by_side(self, bounds: list[np.ndarray], names: pd.Index) -> pd.DataFrame:
        numbers = np.hstack([np.min(bounds, axis=0), np.max(bounds, axis=0)])
        return pd.DataFrame(numbers, self._index, pd.MultiIndex.from_product([_SIDES, names]))

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        return pd.DataFrame(self._probabilities, self._index, self._classes)

    @cached_property
    def risks(self) -> pd.DataFrame:
        risks = self.knowledge_base.risks(self._probabilities)
        return pd.DataFrame(risks, self._index, self._classes)

    @cached_property
    def notes(self) -> pd.Series:
        return pd.Series(row_notes(self.findings, self.knowledge_base, self._values), self._index)

    def reasons(self, n: int = 3) -> pd.DataFrame:
        """Return each row's `n` features with the largest shares towards its class.

        The columns are `reason_1` (a feature's name), `share_1`, `reason_2` and so on. They are
        missing where fewer features speak for the decision.
        """
        check_integer("The number of reasons", n, 1, MAX_FEATURES)
        base, columns = self.knowledge_base, {}
        _warn_without_means(base, stacklevel=3)
        names = [base.partitions[feature].name for feature in base.used_features]
        ranked = zip(*largest_positive(self._shares, n), strict=True)
        for rank, (places, shares) in enumerate(ranked, 1):
            columns[f"reason_{rank}"] = pd.Categorical.from_codes(places, names)
            columns[f"share_{rank}"] = shares
        return pd.DataFrame(columns, self._index, copy=False)

    def paragraphs(self) -> Iterator[str]:
        """Yield each row's explanation in words."""
        for start in range(0, len(self._index), size := _chunk_rows(self.knowledge_base)):
            yield from self._paragraphs_of(slice(start, start + size))

    def __repr__(self) -> str:
        shown = self._paragraphs_of(slice(explanation_text.MAX_PRINTED_ROWS))
        rest = explanation_text.unprinted_rows(len(self._index))
        return "\n\n".join([*shown, *rest, self.share_meaning])

    def _paragraphs_of(self, rows: slice) -> Iterator[str]:
        findings = [finding._replace(rows=finding.rows[rows]) for finding in self.findings]
        part = Explanation(
            self.knowledge_base, self._classes, self._values[rows], self._index[rows], findings
        )
        part._sharing = self._sharing
        return explanation_text.paragraphs(part, part._values, part._shares)

    @cached_property
    def _probabilities(self) -> np.ndarray:
        return self.knowledge_base.probabilities(self._values)

    @cached_property
    def _decided(self) -> np.ndarray:
        return self.knowledge_base.decide(self._probabilities)

    @cached_property
    def _rivals(self) -> np.ndarray:
        if len(self._classes) == 2:
            return 1 - self._decided
        others = self._probabilities.copy()
        others[np.arange(len(others)), self._decided] = -1
        return others.argmax(axis=1)

    @cached_property
    def _sharing(self) -> Shares:
        return feature_shares(self.knowledge_base)

    @cached_property
    def _shares(self) -> np.ndarray:
        return self._sharing.of(self._values, self._decided, self._rivals)


def _warn_without_means(base: KnowledgeBase, stacklevel: int) -> None:
    if base.rules and not base.means:
        warnings.warn(explanation_text.NO_MEANS, UserWarning, stacklevel=stacklevel)


def _chunk_rows(base: KnowledgeBase) -> int:
    return max(_CHUNK_NUMBERS // max(base.n_rules, len(base.conditions), 100), 1)


def _fired_intervals(base: KnowledgeBase, classes: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    lower, upper = (_fired_rules(bound, classes, values) for bound in base.bounds)
    keys, suffixes = ["row", "rule", "class"], ("_lower", "_upper")
    # A rule may fire under its upper bound alone.
    fired = lower.merge(upper, "right", keys, suffixes=suffixes)
    fired["weight_lower"] = base.bounds[0].weights[fired["rule"] - 1]
    fired = fired.fillna({"firing_lower": 0, "contribution_lower": 0})
    for place, name in enumerate(["firing", "weight", "contribution"], len(keys)):
        fired.insert(place, name, (fired[f"{name}_lower"] + fired[f"{name}_upper"]) / 2)
    return fired.sort_values(["row", "contribution"], ascending=[True, False], ignore_index=True)


def _fired_rules(base: KnowledgeBase, classes: np.ndarray, values: np.ndarray) -> pd.DataFrame:
    if base.intervals:
        return _fired_intervals(base, classes, values)
    parts, size = [], _chunk_rows(base)
    for start in range(0, len(values), size):
        firing = base.engine.firing(values[start : start + size]).T
        rows, rules = np.nonzero(firing > (-np.inf if base.engine.logarithmic else 0))
        parts.append((rows + start, rules, firing[rows, rules]))
    rows, rules, firing = map(np.concatenate, zip(*parts, strict=True))
    firing = np.exp(firing) if base.engine.logarithmic else firing
    order = np.lexsort((-firing * base.weights[rules], rows))
    rows, rules, firing = rows[order], rules[order], firing[order]
    owners, weights = base.consequents[rules], base.weights[rules]
    fired = pd.DataFrame({"row": rows, "rule": rules + 1, "class": classes[owners]})
    fired = fired.assign(firing=firing, weight=weights, contribution=firing * weights)
    if base.aggregation.collect == Winning.collect:
        fired.loc[fired.duplicated(["row", "class"]), "contribution"] = 0.0
    elif base.aggregation.collect != Additive.collect:
        scores = base.scores(values) - base.scale.starts(base.baseline)
        totals = fired.groupby(["row", "class"])["contribution"].transform("sum")
        fired["contribution"] = (fired["contribution"] / totals).fillna(0) * scores[rows, owners]
    return fired
