"""Each feature's share of the margin by which one class's score leads another's."""

from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from pymoo_fuzzy._utils.threads import row_chunks
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule, in_order
from pymoo_fuzzy.review import shapley

#: Under winning-rule reasoning, a class's coalitions are all tried if rules × coalitions is at
#: most this.
MAX_ENUMERATED = 512
# How many degrees are worked on at once, so that they stay in the processor's cache.
_BLOCK_NUMBERS = 2**16
_MIN_CHUNK_ROWS, _MAX_CHUNK_ROWS = 256, 4096
# Under any other reasoning, coalitions of up to so many features are all tried.
_MAX_COALITION_FEATURES, _N_ORDERS = 8, 16


def feature_shares(base: KnowledgeBase) -> "Shares":
    """Return the quickest way to share out these rules' scores."""
    if base.intervals:
        return IntervalShares(base)
    has_closed_form = base.aggregation.collect is not None and not callable(base.t_norm)
    return FeatureShares(base) if has_closed_form else Shares(base)


class Shares:
    """Shares of the difference between a row's scores and the average row's, under any reasoning.

    The average row meets each condition to its mean degree, or not at all if the knowledge base
    holds none.

    Attributes
    ----------
    average_scores : ndarray of shape (n_classes,)
    caveat : str
        Empty if the shares are Shapley values of the whole model. They add up either way.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        self._base, self._usual = base, base.engine.means[:, None]
        self.average_scores = base.scale.starts(base.baseline) + base.scores_of(self._usual)[:, 0]
        is_exact = len(base.used_features) <= _MAX_COALITION_FEATURES
        self.caveat = "" if is_exact else f"They are means over {_N_ORDERS} orders of the features."

    def of(self, values: np.ndarray, classes: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        """Return the shares in each row's score of `classes` less that of `rivals`.

        The result has the shape (n_used_features, n_samples).
        """
        chunks = row_chunks(len(values), _MIN_CHUNK_ROWS)
        return np.hstack([self._of(values[rows], classes[rows], rivals[rows]) for rows in chunks])

    def _of(self, values: np.ndarray, classes: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        base, rows, count = self._base, np.arange(len(values)), len(self._base.used_features)
        degrees = base.memberships(values)
        owners = np.searchsorted(base.used_features, [c.feature for c in base.conditions])

        def margins(is_own: np.ndarray) -> np.ndarray:
            scores = base.scores_of(np.where(is_own[owners, None], degrees, self._usual))
            return scores[classes, rows] - scores[rivals, rows]

        if count and not self.caveat:
            coalitions = np.indices((2,) * count, bool).reshape(count, -1).T
            payoffs = np.array(list(map(margins, coalitions))).reshape(*(2,) * count, -1)
            return shapley.shapley_values(payoffs, count)
        shares, rng = np.zeros((count, len(values))), np.random.default_rng(0)
        for _ in range(_N_ORDERS // 2):
            order = rng.permutation(count)
            for turns in (order, count - 1 - order):
                steps = [margins(turns < n_done) for n_done in range(count + 1)]
                shares += np.diff(steps, axis=0)[turns] / _N_ORDERS
        return shares


class IntervalShares(Shares):
    """Shapley values are linear, so those of a midpoint are the mean of each bound's."""

    def __init__(self, base: KnowledgeBase) -> None:
        self._bounds = lower, upper = list(map(feature_shares, base.bounds))
        self.average_scores = (lower.average_scores + upper.average_scores) / 2
        self.caveat = upper.caveat

    def of(self, values: np.ndarray, classes: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        return np.mean([bound.of(values, classes, rivals) for bound in self._bounds], axis=0)


class FeatureShares(Shares):
    """The same in closed form, for the built-in t-norms under the sum or the winning rule.

    A clause is all of one rule's conditions on one feature, which move together. A route is the
    positions of a rule's clauses.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        super().__init__(base)
        self._t_norm, self._is_winning = str(base.t_norm), base.aggregation.operator() == "MAX"
        clauses: dict[tuple[AnyCondition, ...], int] = {}
        routes = [
            [
                clauses.setdefault(tuple(clause), len(clauses))
                for _, clause in groupby(in_order(rule.conditions), lambda c: c.feature)
            ]
            for rule in base.rules
        ]
        self._clauses = base.with_rules(Rule(clause, 0) for clause in clauses)
        self._lengths = np.array([len(route) for route in routes], np.int64)
        longest = self._lengths.max(initial=1)
        # Short rules are filled up with one more clause, which always holds, on a spare feature.
        filled = [route + [len(clauses)] * (longest - len(route)) for route in routes]
        self._routes = np.array(filled, np.int64).reshape(-1, longest).T.copy()
        places = {feature: place for place, feature in enumerate(base.used_features)}
        self._features = np.array([*(places[c[0].feature] for c in clauses), len(places)])
        means = (np.array([base.means.get(c, 0.0) for c in clause]) for clause in clauses)
        self._means = np.array([*(shapley.joined(each, self._t_norm) for each in means), 1.0])

        self._average_votes = base.weights * shapley.joined(self._means[self._routes], self._t_norm)
        self._class_rules = {
            k: np.flatnonzero(base.consequents == k) for k in set(base.consequents)
        }
        self.caveat = ""
        if self._is_winning:
            self._small = {k for k, rules in self._class_rules.items() if self._is_small(rules)}
            if len(self._small) < len(self._class_rules):
                self.caveat = (
                    "They come from each class's strongest rules, for this row and the average row."
                )
        elif base.t_norm == "lukasiewicz" and longest > shapley.MAX_LUKASIEWICZ_FEATURES:
            self.caveat = "Long rules are shared in proportion to their conditions' degrees."

    def of(self, values: np.ndarray, classes: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        base = self._base
        shares = np.zeros((len(base.used_features) + 1, len(values)))
        if not base.rules:
            return shares[:-1]
        add = self._add_winning if self._is_winning else self._add_additive
        size = int(np.clip(_BLOCK_NUMBERS // len(self._routes), _MIN_CHUNK_ROWS, _MAX_CHUNK_ROWS))
        class_indices = np.arange(len(base.classes))[:, None]
        for start in range(0, len(values), size):
            rows = slice(start, start + size)
            signs = (classes[rows] == class_indices) * 1.0 - (rivals[rows] == class_indices)
            degrees = np.vstack([self._clauses.firing(values[rows]), np.ones(signs.shape[1])])
            add(shares[:, rows], values[rows], degrees, signs)
        return shares[:-1]

    def _add_additive(
        self, out: np.ndarray, values: np.ndarray, degrees: np.ndarray, signs: np.ndarray
    ) -> None:
        """Shapley values are linear, so those of a sum are the sums of each rule's."""
        base = self._base
        for length in np.unique(self._lengths):
            alike = np.flatnonzero(self._lengths == length)
            size = max(_BLOCK_NUMBERS // (length * len(values)), 1)
            for start in range(0, len(alike), size):
                rules = alike[start : start + size]
                routes = self._routes[:length, rules]
                parts = shapley.firing_shares(
                    degrees[routes], self._means[routes, None], self._t_norm
                )
                parts *= base.weights[rules, None] * signs[base.consequents[rules]]
                features, places = np.unique(self._features[routes.ravel()], return_inverse=True)
                by_feature = csr_array((np.ones(routes.size), (places, np.arange(routes.size))))
                out[features] += by_feature @ parts.reshape(routes.size, -1)

    def _add_winning(
        self, out: np.ndarray, values: np.ndarray, degrees: np.ndarray, signs: np.ndarray
    ) -> None:
        base = self._base
        if self.caveat:
            winners = base.engine.winners(values, base.consequents, len(signs), base.weights)
        for class_index, rules in self._class_rules.items():
            rows = np.flatnonzero(signs[class_index])
            if not len(rows):
                continue
            if class_index in self._small:
                shares = self._enumerated(rules, degrees[:, rows])
            else:
                shares = self._blended(rules, degrees[:, rows], winners[class_index, rows])
            out[:, rows] += shares * signs[class_index, rows]

    def _features_of(self, rules: np.ndarray) -> np.ndarray:
        routes = self._routes[:, rules]
        return np.unique(self._features[routes[routes < len(self._means) - 1]])

    def _is_small(self, rules: np.ndarray) -> bool:
        return len(rules) * 2 ** len(self._features_of(rules)) <= MAX_ENUMERATED

    def _enumerated(self, rules: np.ndarray, degrees: np.ndarray) -> np.ndarray:
        """Return the Shapley values of the largest vote among `rules`, from every coalition."""
        features, n_rows = self._features_of(rules), degrees.shape[1]
        best = np.zeros((2,) * len(features) + (n_rows,))
        for rule in rules:
            route = self._routes[: self._lengths[rule], rule]
            own, means = self._features[route], self._means[route, None]
            firings = shapley.coalition_firings(degrees[route], means, self._t_norm)
            shape = [2 if feature in own else 1 for feature in features]
            np.maximum(best, self._base.weights[rule] * firings.reshape(*shape, -1), out=best)
        shares = np.zeros((self._features[-1] + 1, n_rows))
        shares[features] = shapley.shapley_values(best, len(features))
        return shares

    def _blended(self, rules: np.ndarray, degrees: np.ndarray, winners: np.ndarray) -> np.ndarray:
        """Blend the Shapley values of each row's strongest rule and the average row's.

        The first rule's vote changes at least as much as the class's score, and the second's at
        most as much, so there is a blend that changes by exactly as much.
        """
        t_norm, weights, rows = self._t_norm, self._base.weights, np.arange(degrees.shape[1])
        usual = rules[self._average_votes[rules].argmax()]
        winners = np.where(winners < 0, usual, winners)
        routes, usual_route = self._routes[:, winners], self._routes[: self._lengths[usual], usual]
        own_degrees, usual_degrees = degrees[routes, rows], degrees[usual_route]

        lead_here = weights[winners] * shapley.joined(own_degrees, t_norm)
        lead_here = np.maximum(
            lead_here - weights[usual] * shapley.joined(usual_degrees, t_norm), 0
        )
        both_leads = lead_here + (self._average_votes[usual] - self._average_votes[winners])
        blend = np.divide(lead_here, both_leads, out=np.ones(len(rows)), where=both_leads > 0)

        shares = np.zeros((self._features[-1] + 1, len(rows)))
        parts = shapley.firing_shares(own_degrees, self._means[routes], t_norm)
        shares[self._features[routes], rows] = blend * weights[winners] * parts
        parts = shapley.firing_shares(usual_degrees, self._means[usual_route, None], t_norm)
        shares[self._features[usual_route]] += (1 - blend) * weights[usual] * parts
        return shares
