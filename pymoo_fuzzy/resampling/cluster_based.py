"""Under-sampling based on clustering (SBC), by Yen and Lee."""

from numbers import Integral
from typing import Any, ClassVar

import numpy as np
from imblearn.under_sampling.base import BaseUnderSampler
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state
from sklearn.utils._param_validation import Interval


class ClusterBasedUnderSampler(BaseUnderSampler):
    """Under-sample a class mostly from the clusters that it dominates.

    All rows are clustered with k-means. Each cluster supplies random rows of a class in
    proportion to its rows of that class over its rows of the smallest class (at least 1).
    What a cluster cannot supply is shared among the others.

    Parameters
    ----------
    sampling_strategy : float, str, dict or callable, default="auto"
        How many rows each class should keep, as for imbalanced-learn's under-samplers.
        By default every class shrinks to the size of the smallest.
    random_state : int, RandomState or None, default=None
        Seeds k-means and the choice of rows.
    n_clusters : int, default=3
        The number of clusters. Fewer are used where there are fewer distinct rows.

    Attributes
    ----------
    sampling_strategy_ : dict
        The number of rows to keep of each class.
    sample_indices_ : ndarray of shape (n_kept,)
        The rows that were kept, in their original order.

    Examples
    --------
    >>> X, y = [[0.0], [1.0], [5.0], [6.0], [7.0], [8.0]], [1, 1, 0, 0, 0, 0]
    >>> ClusterBasedUnderSampler(random_state=0).fit_resample(X, y)[1]
    [1, 1, 0, 0]
    """

    _parameter_constraints: ClassVar[dict] = {
        **BaseUnderSampler._parameter_constraints,
        "random_state": ["random_state"],
        "n_clusters": [Interval(Integral, 1, None, closed="left")],
    }

    def __init__(
        self, *, sampling_strategy: Any = "auto", random_state: Any = None, n_clusters: int = 3
    ) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.random_state = random_state
        self.n_clusters = n_clusters

    def _fit_resample(self, X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
        rng = check_random_state(self.random_state)
        # One random projection counts distinct rows cheaply; float32 hides rounding noise.
        n_distinct = len(np.unique((X @ rng.random(X.shape[1])).astype(np.float32)))
        k = min(self.n_clusters, n_distinct)
        clusters = KMeans(k, n_init=1, random_state=rng).fit_predict(X)
        labels, sizes = np.unique(y, return_counts=True)
        minority = np.bincount(clusters[y == labels[sizes.argmin()]], minlength=k)

        keep = np.ones(len(y), dtype=bool)
        for label, n_kept in self.sampling_strategy_.items():
            members = rng.permutation(np.flatnonzero(y == label))
            available = np.bincount(clusters[members], minlength=k)
            quotas = _apportion(n_kept, available / np.maximum(minority, 1), available)
            for cluster, quota in enumerate(quotas):
                keep[members[clusters[members] == cluster][quota:]] = False
        self.sample_indices_ = np.flatnonzero(keep)
        return X[self.sample_indices_], y[self.sample_indices_]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags


def _apportion(total: int, shares: np.ndarray, limits: np.ndarray) -> np.ndarray:
    """Split `total` into whole numbers by largest remainder, none of them above its limit."""
    quotas = np.zeros_like(limits)
    while missing := total - quotas.sum():
        open_shares = np.where(quotas < limits, shares, 0)
        exact = missing * open_shares / open_shares.sum()
        whole = exact.astype(int)
        whole[np.argsort(whole - exact, kind="stable")[: missing - whole.sum()]] += 1
        quotas = np.minimum(quotas + whole, limits)
    return quotas
