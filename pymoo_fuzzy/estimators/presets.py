"""The methods that studies and the command line know by name."""

from collections.abc import Callable

from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.estimators.evolutionary import FuzzyRuleClassifier
from pymoo_fuzzy.estimators.interval import IntervalClassifier
from pymoo_fuzzy.estimators.pittsburgh import PittsburghClassifier
from pymoo_fuzzy.estimators.rule_selection import RuleSelectionClassifier

PRESETS: dict[str, Callable[[], RuleClassifier]] = {
    "default": FuzzyRuleClassifier,
    "mo-frbcs-irl-id": FuzzyRuleClassifier.mo_frbcs_irl_id,
    "chi": ChiClassifier,
    "interval-chi": IntervalClassifier,
    "rule-selection": RuleSelectionClassifier,
    "farc-hd": RuleSelectionClassifier.farc_hd,
    "ivturs": RuleSelectionClassifier.ivturs,
    "pittsburgh": PittsburghClassifier,
}
