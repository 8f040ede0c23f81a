"""One quick estimator of each kind. Tests fit clones of them."""

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
)

ESTIMATORS = {
    "default": FuzzyRuleClassifier(random_state=0),
    "preset": FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0),
    "chi": ChiClassifier(),
    "interval": IntervalClassifier(),
    "interval-default": IntervalClassifier(
        FuzzyRuleClassifier(random_state=0), "jaccard", "gaussian"
    ),
    "pittsburgh": PittsburghClassifier(termination=("n_gen", 4), random_state=0),
    "selection": RuleSelectionClassifier(termination=("n_gen", 4), random_state=0),
    "farc-hd": RuleSelectionClassifier.farc_hd(termination=("n_gen", 4), random_state=0),
}
