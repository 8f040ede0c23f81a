"""A beam search for the best rules of each length, from which evolution starts."""

import numpy as np

from pymoo_fuzzy.problems.rule_scores import RuleScores

# How many rules of one condition are extended, and how many extensions of each are scored in full.
_WIDTH, _SHORTLIST = 4, 3
# How many features are tried as the first of a pair, where the classes only differ by pairs.
_WIDE = 32

# A rule as its class and then its terms, in increasing order.
_Key = tuple[int, ...]


def promising_rules(scores: RuleScores) -> tuple[np.ndarray, np.ndarray]:
    """Return the terms and classes of good rules, with the best of each length first."""
    beam = _Beam(scores)
    beam.search(beam.best_singles(_WIDTH))
    if not scores.worth_adding(*beam.leaders()).any():
        # As in XOR, a pair of conditions can be good though neither is any good alone.
        beam.search(beam.central_terms(_WIDE))
    return beam.ranked()


class _Beam:
    def __init__(self, scores: RuleScores) -> None:
        self.scores, self.chromosome = scores, scores.chromosome
        self.found: list[dict[_Key, float]] = [{} for _ in range(self.chromosome.max_conditions)]
        self.extended: set[_Key] = set()

    def best_singles(self, count: int) -> list[_Key]:
        """Return the best conditions on different features, or for different classes."""
        accuracy, offsets = self.scores.single_accuracy, self.chromosome.offsets
        by_gene = np.maximum.reduceat(accuracy, offsets[:-1], axis=1)
        best = np.argsort(-by_gene, axis=None, kind="stable")[: 2 * count]
        singles: list[_Key] = []
        for k, gene in zip(*np.unravel_index(best, by_gene.shape), strict=True):
            term = offsets[gene] + accuracy[k, offsets[gene] : offsets[gene + 1]].argmax()
            singles.append((int(k), int(term)))
        self._score(singles)
        return self._best(1, count)

    def central_terms(self, count: int) -> list[_Key]:
        """Return a ramp of each of the likeliest features, and a band too if they are few."""
        accuracy, offsets = self.scores.single_accuracy, self.chromosome.offsets
        k = int(accuracy.max(axis=1).argmax())
        genes = np.argsort(-np.maximum.reduceat(accuracy[k], offsets[:-1]), kind="stable")[:count]
        sizes, shares = np.diff(offsets), (0.15, 0.45) if len(genes) <= count // 4 else (0.15,)
        return [(k, int(offsets[g] + share * sizes[g])) for g in genes for share in shares]

    def search(self, singles: list[_Key]) -> None:
        parents = singles
        for length in range(2, len(self.found) + 1):
            self._extend(parents)
            # Each condition of the best rule was chosen before the later ones were there.
            for best in self._best(length, 1):
                self._extend([best[:at] + best[at + 1 :] for at in range(1, length + 1)])
            parents = self._best(length, _WIDTH // 2)

    def leaders(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the best rule of each length."""
        return self._arrays([rule for n in range(len(self.found)) for rule in self._best(n + 1, 1)])

    def ranked(self) -> tuple[np.ndarray, np.ndarray]:
        """Return all rules found, with the lengths taking turns."""
        places = {
            rule: place
            for length, found in enumerate(self.found, 1)
            for place, rule in enumerate(self._best(length, len(found)))
        }
        return self._arrays(sorted(places, key=places.__getitem__))

    def _extend(self, rules: list[_Key]) -> None:
        rules = [rule for rule in dict.fromkeys(rules) if rule not in self.extended]
        if not rules:
            return
        self.extended.update(rules)
        accuracy = self.scores.extended_accuracy(*self._arrays(rules))
        best = np.argsort(-accuracy, axis=1, kind="stable")[:, :_SHORTLIST]
        self._score(
            [
                (rule[0], *sorted((*rule[1:], term)))
                for rule, terms, row in zip(rules, best.tolist(), accuracy, strict=True)
                for term in terms
                if row[term] > -np.inf
            ]
        )

    def _score(self, rules: list[_Key]) -> None:
        if rules:
            accuracy = self.scores.accuracy(*self._arrays(rules))
            for rule, score in zip(rules, accuracy.tolist(), strict=True):
                self.found[len(rule) - 2][rule] = score

    def _best(self, length: int, count: int) -> list[_Key]:
        found = self.found[length - 1]
        return sorted(found, key=found.__getitem__, reverse=True)[:count]

    def _arrays(self, rules: list[_Key]) -> tuple[np.ndarray, np.ndarray]:
        padded = [rule + (-1,) * (len(self.found) + 1 - len(rule)) for rule in rules]
        table = np.array(padded, np.int64)
        return table[:, 1:].copy(), table[:, 0].copy()
