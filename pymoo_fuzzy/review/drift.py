"""How far each used feature has moved from its training values."""

import numpy as np
import pandas as pd
from scipy.stats import chi2

from pymoo_fuzzy.data.profiles import bin_shares
from pymoo_fuzzy.data.weights import RowWeights, effective_rows
from pymoo_fuzzy.model.fitted import Fitted

# The customary limits of the population stability index.
_MODERATE, _LARGE = 0.1, 0.25
_SIGNIFICANCE = 0.01
_COLUMNS = ["feature", "psi", "shift", "train_unknown", "unknown"]


def drift(fitted: Fitted, values: np.ndarray, weights: RowWeights) -> pd.DataFrame:
    """Return each used feature's population stability index, the largest first."""
    base, rows = fitted.model.knowledge_base, []
    n_train, n_new = fitted.model.class_sizes.sum(), effective_rows(weights.counts, weights.units)
    # A model file of version 1 has no profiles.
    for feature in filter(fitted.profiles.__contains__, base.used_features):
        partition, profile = base.partitions[feature], fitted.profiles[feature]
        before = np.array(profile.shares) + 0.0  # adding 0 turns -0 into 0
        after = bin_shares(partition, profile.edges, values[:, feature], weights.counts)
        shares = np.array([before, after])[:, before + after > 0]
        # An empty bin would make the index infinite, so each counts as at least half a row.
        floors = np.minimum([[0.5 / n_train], [0.5 / n_new]], shares.max(axis=0))
        old, new = np.maximum(shares, floors)
        psi = float((new - old) @ np.log(new / old))
        # Few rows, or many categories, give a large index by chance alone.
        chance = chi2.isf(_SIGNIFICANCE, max(len(old) - 1, 1)) * (1 / n_train + 1 / n_new)
        rows.append((partition.name, psi, _shift(psi, chance), before[-1], after[-1]))
    frame = pd.DataFrame(rows, columns=_COLUMNS).set_index("feature")
    return frame.sort_values("psi", ascending=False, kind="stable")


def _shift(psi: float, chance: float) -> str:
    if psi < _MODERATE:
        return "small"
    if psi < chance:
        return "within chance"
    return "moderate" if psi < _LARGE else "large"
