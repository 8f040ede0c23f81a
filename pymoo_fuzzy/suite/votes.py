"""What a population of rule sets decides, and the objectives and constraints on that."""

from collections.abc import Callable

import numpy as np

from pymoo_fuzzy.fuzzy import _firing_kernels as kernels
from pymoo_fuzzy.suite.table import Rows

# Each class starts with this vote in the Brier score, so that weak votes give unsure forecasts.
_PRIOR_VOTE = 0.05


class Votes:
    """Each rule adds firing × weight to its class, and the class with the most wins.

    Parameters
    ----------
    rows : Rows
    rules : ndarray of shape (n_solutions, n_rules, n_conditions)
        Indices into `rows.degrees`, padded with -1.
    classes, weights : ndarray of shape (n_solutions, n_rules)
    features : ndarray
        The feature of each row of `rows.degrees`.
    genes : ndarray of shape (n_solutions, n_var)
    """

    def __init__(
        self,
        rows: Rows,
        rules: np.ndarray,
        classes: np.ndarray,
        weights: np.ndarray,
        features: np.ndarray,
        genes: np.ndarray,
    ) -> None:
        self.rows, self.rules, self.features, self.genes = rows, rules, features, genes
        self.scores = np.empty((len(rules), *rows.members.shape))
        # A row that gets no vote has the winner -1, and is predicted to be of class 0.
        self.winners = np.empty((len(rules), self.scores.shape[2]), np.int8)
        starts, reasoning = np.zeros(self.scores.shape[:2]), (kernels.PRODUCT, kernels.SUM)
        kernels.score_population(
            rows.degrees, rules, classes, weights, starts, *reasoning, self.winners, self.scores
        )
        self.predictions = np.maximum(self.winners, 0)


Measure = Callable[[Votes], np.ndarray]


def class_error(k: int) -> Measure:
    """The share of one class's rows that get another class."""
    return lambda votes: _share(votes.predictions != k, votes.rows.members[k])


def brier_score(votes: Votes) -> np.ndarray:
    """The squared error of the classes' shares of the votes, with each class counting alike."""
    members, shares = votes.rows.members, votes.scores + _PRIOR_VOTE
    shares /= shares.sum(axis=1, keepdims=True)
    shares -= members
    row_weights = (members / members.sum(axis=1, keepdims=True)).sum(axis=0) / len(members)
    errors = np.square(shares, out=shares).sum(axis=1)
    # Rounding keeps the order of a sum from deciding which of two equal solutions dominates.
    return (errors * row_weights).sum(axis=1).round(9)


def rejected(votes: Votes) -> np.ndarray:
    """The share of rows that get no vote."""
    return (votes.winners < 0).mean(axis=1)


def mistaken(votes: Votes) -> np.ndarray:
    """The share of rows that are voted into a wrong class."""
    is_wrong = votes.winners != votes.rows.members.argmax(axis=0)
    return (is_wrong & (votes.winners >= 0)).mean(axis=1)


def parity_gap(votes: Votes) -> np.ndarray:
    """How much more often class 1 is given in one half of the first feature's range."""
    is_given, is_upper = votes.predictions == 1, votes.rows.columns[0] > 0.5
    return np.abs(_share(is_given, is_upper) - _share(is_given, ~is_upper)).round(9)


def n_conditions(votes: Votes) -> np.ndarray:
    """The conditions of all rules."""
    return (votes.rules >= 0).sum(axis=(1, 2))


def feature_cost(votes: Votes) -> np.ndarray:
    """The cost of the features in use. Features cost 1, 2, 3, 4, 5, 1, 2 and so on."""
    n_features = len(votes.rows.columns)
    named = np.where(votes.rules >= 0, votes.features[votes.rules], n_features)
    is_used = np.zeros((len(named), n_features + 1), bool)
    np.put_along_axis(is_used, named.reshape(len(named), -1), True, axis=1)
    return is_used[:, :-1] @ (1 + np.arange(n_features) % 5)


def displacement(votes: Votes) -> np.ndarray:
    """The root mean square of the genes."""
    return np.sqrt(np.square(votes.genes).mean(axis=1)).round(9)


def at_most(measure: Measure, limit: float) -> Measure:
    """A constraint that a measure does not pass a limit."""
    return lambda votes: measure(votes) - limit


def _share(holds: np.ndarray, among: np.ndarray) -> np.ndarray:
    return (holds & (among > 0)).sum(axis=1) / among.sum()
