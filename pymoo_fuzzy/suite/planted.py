"""Tables whose true rules are known."""

import numpy as np

from pymoo_fuzzy._utils.checks import check_integer, check_number


def make_planted(
    n_samples: int = 600,
    n_features: int = 10,
    *,
    n_rules: int = 4,
    n_conditions: int = 2,
    minority_share: float = 0.2,
    noise: float = 0.1,
    random_state: int = 0,
) -> tuple[np.ndarray, np.ndarray, list[dict[int, str]]]:
    """Draw uniform rows, and give class 1 to those on which some random rules fire most.

    "high" holds to the degree x and "low" to 1 − x. A rule fires as its weakest condition does,
    and a row scores as its strongest rule does.

    Parameters
    ----------
    n_samples, n_features, n_rules : int
    n_conditions : int
        The conditions of each rule.
    minority_share : float
        The share of rows in class 1.
    noise : float
        The most by which a uniform draw raises or lowers a row's score.
    random_state : int

    Returns
    -------
    X : ndarray of shape (n_samples, n_features)
    y : ndarray of shape (n_samples,)
    rules : list of dict
        Each rule's "low" or "high", by column.
    """
    check_integer("n_samples", n_samples, 2)
    check_integer("n_features", n_features, 1)
    check_integer("n_rules", n_rules, 1)
    check_integer("n_conditions", n_conditions, 1, n_features)
    check_number("minority_share", minority_share, 1 / n_samples, 0.5)
    check_number("noise", noise, 0, 1)
    # NumPy promises the same draws in every version for RandomState alone.
    rng = np.random.RandomState(random_state)
    columns = np.array([rng.permutation(n_features)[:n_conditions] for _ in range(n_rules)])
    is_high = rng.random_sample(columns.shape) < 0.5
    X = rng.random_sample((n_samples, n_features))
    scores = np.where(is_high, X[:, columns], 1 - X[:, columns]).min(axis=2).max(axis=1)
    scores += noise * (2 * rng.random_sample(n_samples) - 1)
    y = np.zeros(n_samples, np.int64)
    y[np.argsort(-scores, kind="stable")[: round(minority_share * n_samples)]] = 1
    labels = np.where(is_high, "high", "low").tolist()
    rules = [dict(zip(*rule, strict=True)) for rule in zip(columns.tolist(), labels, strict=True)]
    return X, y, rules
