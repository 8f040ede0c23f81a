"""Candidates for rule selection, from the scan."""

from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.firing import TNorm
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.limits import MAX_RULES_IN_A_SET
from pymoo_fuzzy.search.growth import grown, spread_over
from pymoo_fuzzy.search.vocabulary import Vocabulary

# How many stages of the growth are offered as first selections.
_N_STARTS = 24


@dataclass(frozen=True, kw_only=True)
class ScanMiner:
    """Grow rules as the default learner does, and keep every rule that the scan proposes.

    Parameters
    ----------
    max_conditions : int
        The most conditions in a rule.
    n_singles : int
        How many features also offer their best single condition.
    t_norm : {"product", "minimum", "lukasiewicz"} or function
    """

    max_conditions: int = 3
    n_singles: int = 15
    t_norm: TNorm = "product"

    def __post_init__(self) -> None:
        check_integer("max_conditions", self.max_conditions, 1)
        check_integer("n_singles", self.n_singles, 0)

    def mine(self, data: TrainingSet) -> KnowledgeBase:
        """Return the candidates. There are none if no first rule stands out from noise."""
        return self.grow(data, MAX_RULES_IN_A_SET)[0]

    def grow(self, data: TrainingSet, max_rules: int) -> tuple[KnowledgeBase, list[KnowledgeBase]]:
        """Return the candidates, and the selections of them that growth passed through."""
        frame = data.knowledge_base(t_norm=self.t_norm, log_odds=True)
        vocabulary = Vocabulary(data.sample, ranges=True, ramps=True)
        *states, last = grown(vocabulary, frame, self.max_conditions, max_rules)
        if not states:
            return frame, []
        moves = [move[1:3] for state in states for move in state.proposals[:8] if move.gain > 0]
        for k in states[0].step.scanned_classes:
            gains, classes = states[0].step.scores(k).singles
            order = np.argsort(-gains, kind="stable")
            firsts = np.sort(np.unique(vocabulary.genes[order], return_index=True)[1])
            best = order[firsts[: self.n_singles // len(states[0].step.scanned_classes) + 1]]
            moves += [((term,), classes[term]) for term in best.tolist() if gains[term] > 0]
        learned = [
            rule._replace(weight=1.0) for s in last.stages for rule in s.knowledge_base.rules
        ]
        rules = dict.fromkeys([*learned, *(vocabulary.rule(*move) for move in moves)])
        if last.step.mirrors:
            singles = [terms[0] for terms in map(vocabulary.terms_of, rules) if len(terms) == 1]
            # Of a condition and its opposite, which make the same rule, the earlier stays.
            twins = [
                (t,) for at, t in enumerate(singles) if vocabulary.opposites[t] in singles[:at]
            ]
            rules = {rule: None for rule in rules if vocabulary.terms_of(rule) not in twins}
        return data.with_means(frame.with_rules(rules)), spread_over(last, _N_STARTS)
