"""Learn a handful of readable fuzzy rules from imbalanced data, with pymoo."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pymoo_fuzzy.data.labels import Labels as Labels
    from pymoo_fuzzy.data.training_set import TrainingSet as TrainingSet
    from pymoo_fuzzy.driver.miner import Miner as Miner
    from pymoo_fuzzy.estimators.chi import ChiClassifier as ChiClassifier
    from pymoo_fuzzy.estimators.evolutionary import FuzzyRuleClassifier as FuzzyRuleClassifier
    from pymoo_fuzzy.estimators.interval import IntervalClassifier as IntervalClassifier
    from pymoo_fuzzy.estimators.pittsburgh import PittsburghClassifier as PittsburghClassifier
    from pymoo_fuzzy.estimators.rule_selection import (
        RuleSelectionClassifier as RuleSelectionClassifier,
    )
    from pymoo_fuzzy.files.datasets import read_dataset as read_dataset
    from pymoo_fuzzy.files.models import load_model as load_model
    from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase as KnowledgeBase
    from pymoo_fuzzy.nsga2 import ArrayNSGA2 as ArrayNSGA2
    from pymoo_fuzzy.search.scan_miner import ScanMiner as ScanMiner
    from pymoo_fuzzy.settings import Search as Search
    from pymoo_fuzzy.settings import Tuning as Tuning

# Names load on first use, so that `pymoo-fuzzy --help` imports no heavy dependency.
_HOMES = {
    "ArrayNSGA2": "nsga2",
    "ChiClassifier": "estimators.chi",
    "FuzzyRuleClassifier": "estimators.evolutionary",
    "IntervalClassifier": "estimators.interval",
    "KnowledgeBase": "fuzzy.knowledge_base",
    "Labels": "data.labels",
    "Miner": "driver.miner",
    "PittsburghClassifier": "estimators.pittsburgh",
    "RuleSelectionClassifier": "estimators.rule_selection",
    "ScanMiner": "search.scan_miner",
    "Search": "settings",
    "TrainingSet": "data.training_set",
    "Tuning": "settings",
    "load_model": "files.models",
    "read_dataset": "files.datasets",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
