"""Open a model file as one of our classifiers."""

import os
from typing import Any

from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.driver.miner import Miner
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.estimators.evolutionary import FuzzyRuleClassifier
from pymoo_fuzzy.estimators.interval import IntervalClassifier
from pymoo_fuzzy.estimators.pittsburgh import PittsburghClassifier
from pymoo_fuzzy.estimators.rule_selection import RuleSelectionClassifier
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.model.json_format import read_model
from pymoo_fuzzy.objectives.rates import EqualOpportunityGap, ErrorRate
from pymoo_fuzzy.objectives.size import FeatureCost
from pymoo_fuzzy.settings import Search, Tuning

_ESTIMATORS = (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
)
_SETTINGS = (HardMarking, Labels, Miner, Search, SoftMarking, Tuning)
_OBJECTIVES = (EqualOpportunityGap, ErrorRate, FeatureCost)


def load_model(path: str | os.PathLike[str]) -> RuleClassifier:
    """Return the fitted classifier that `save` wrote to `path`.

    Raises
    ------
    ValueError
        If the file is not a model, is damaged, is too large or comes from a newer version.
    """
    return read_model(path, _find_class)


def _find_class(name: str) -> Any:
    ours = {cls.__name__: cls for cls in (*_ESTIMATORS, *_SETTINGS, *_OBJECTIVES)}
    if name in ours:
        return ours[name]
    from pymoo_fuzzy.resampling import SAMPLERS  # imbalanced-learn is slow to import

    return {cls.__name__: cls for cls in SAMPLERS.values()}.get(name)
