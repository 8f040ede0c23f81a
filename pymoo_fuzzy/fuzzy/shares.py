"""Each feature's share of the margin by which one class's score leads another's."""

from itertools import groupby

import numpy as np
from scipy.sparse import csr_array

from pymoo_fuzzy.fuzzy import shapley
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Rule, in_order

#: Under winning-rule reasoning, a class's coalitions are all tried if rules × coalitions is at
#: most this.
MAX_ENUMERATED = 512
# How many degrees are worked on at once, so that they stay in the processor's cache.
_BLOCK_NUMBERS = 2**16
_MIN_CHUNK_ROWS, _MAX_CHUNK_ROWS = 256, 4096


class FeatureShares:
    """Shares of the difference between a row's scores and the average row's.

    The average row meets each condition to its mean degree, or not at all if the knowledge base
    holds none. A clause is all of one rule's conditions on one feature, which move together.

    Attributes
    ----------
    average_scores : ndarray of shape (n_classes,)
    is_shapley : bool
        Whether the shares are Shapley values of the whole model. They add up either way.
    """

    def __init__(self, base: KnowledgeBase) -> None:
        self._base = base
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
        self._means = np.array([*(shapley.joined(each, base.t_norm) for each in means), 1.0])

        self._average_votes = base.weights * shapley.joined(self._means[self._routes], base.t_norm)
        self._class_rules = {
            k: np.flatnonzero(base.consequents == k) for k in set(base.consequents)
        }
        self.average_scores = np.array(base.baseline) * base.log_odds
        collect = np.max if base.reasoning == "winning" else np.sum
        for class_index, rules in self._class_rules.items():
            self.average_scores[class_index] += collect(self._average_votes[rules])
        if base.reasoning == "winning":
            self._small = {k for k, rules in self._class_rules.items() if self._is_small(rules)}
            self.is_shapley = len(self._small) == len(self._class_rules)
        else:
            is_short = longest <= shapley.MAX_LUKASIEWICZ_FEATURES
            self.is_shapley = bool(base.t_norm != "lukasiewicz" or is_short)

    def of(self, values: np.ndarray, classes: np.ndarray, rivals: np.ndarray) -> np.ndarray:
        """Return the shares in each row's score of `classes` less that of `rivals`.

        The result has the shape (n_used_features, n_samples).
        """
        base = self._base
        shares = np.zeros((len(base.used_features) + 1, len(values)))
        if not base.rules:
            return shares[:-1]
        add = self._add_winning if base.reasoning == "winning" else self._add_additive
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
                    degrees[routes], self._means[routes, None], base.t_norm
                )
                parts *= base.weights[rules, None] * signs[base.consequents[rules]]
                features, places = np.unique(self._features[routes.ravel()], return_inverse=True)
                by_feature = csr_array((np.ones(routes.size), (places, np.arange(routes.size))))
                out[features] += by_feature @ parts.reshape(routes.size, -1)

    def _add_winning(
        self, out: np.ndarray, values: np.ndarray, degrees: np.ndarray, signs: np.ndarray
    ) -> None:
        base = self._base
        if not self.is_shapley:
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
            firings = shapley.coalition_firings(degrees[route], means, self._base.t_norm)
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
        t_norm, weights, rows = self._base.t_norm, self._base.weights, np.arange(degrees.shape[1])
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
