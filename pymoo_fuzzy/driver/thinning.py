"""Cut a long front down to the points that cover it best."""

import numpy as np

from pymoo_fuzzy.callbacks import Run

# Each point on offer is measured on every row, and saved with its genes.
_MIN_POINTS, _MAX_POINTS = 50, 1000
_MAX_ROWS_IN_ALL, _MAX_GENES_IN_ALL = 5_000_000, 500_000


def thinned(run: Run, chosen: int, n_rows: int) -> Run:
    """Return the run with as many points as are quick to measure and to save.

    The chosen point and the best on each objective stay. Then comes, again and again, the point
    that is furthest from being dominated by one that stays.
    """
    affordable = min(_MAX_ROWS_IN_ALL // n_rows, _MAX_GENES_IN_ALL // max(run.X.shape[1], 1))
    n_points = np.clip(affordable, _MIN_POINTS, _MAX_POINTS)
    if len(run.F) <= n_points:
        return run
    ranges = np.ptp(run.F, axis=0)
    F = run.F / np.where(ranges > 0, ranges, 1)
    kept = list({chosen, *F.argmin(axis=0).tolist()})
    gaps = (F[kept, None] - F).max(axis=2).min(axis=0)
    while len(kept) < n_points:
        kept.append(int(gaps.argmax()))
        gaps = np.minimum(gaps, (F[kept[-1]] - F).max(axis=1))
    kept = sorted(set(kept))
    G = None if run.G is None else run.G[kept]
    return run._replace(X=run.X[kept], F=run.F[kept], G=G, chosen=kept.index(chosen))
