"""Samplers that balance the training rows.

`SAMPLERS` maps a short name to the class of each of the ten samplers of MO-FRBCS-IRL-ID.
"""

from imblearn.base import BaseSampler
from imblearn.combine import SMOTEENN, SMOTETomek
from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE
from imblearn.under_sampling import NeighbourhoodCleaningRule, OneSidedSelection, TomekLinks

from pymoo_fuzzy.resampling.cluster_based import ClusterBasedUnderSampler
from pymoo_fuzzy.resampling.safe_level_smote import SafeLevelSMOTE

__all__ = ["SAMPLERS", "ClusterBasedUnderSampler", "SafeLevelSMOTE"]

SAMPLERS: dict[str, type[BaseSampler]] = {
    "smote": SMOTE,
    "borderline-smote": BorderlineSMOTE,
    "adasyn": ADASYN,
    "safe-level-smote": SafeLevelSMOTE,
    "tomek-links": TomekLinks,
    "oss": OneSidedSelection,
    "ncl": NeighbourhoodCleaningRule,
    "sbc": ClusterBasedUnderSampler,
    "smote-tomek": SMOTETomek,
    "smote-enn": SMOTEENN,
}
