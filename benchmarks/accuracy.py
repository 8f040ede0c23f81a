"""Accuracy, size and fitting time on the KEEL suites."""

import numpy as np
from imblearn.over_sampling import SMOTE
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import SEEDS, cross_validate, number, table
from benchmarks.suites import SUITES, TABLE_SUITES, folds, table_folds
from examples.peers import as_numbers, peers
from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, Search
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.resampling import SAMPLERS

HEADINGS = ["Balanced accuracy", "Rules", "Conditions", "Seconds for all fits"]
preset = FuzzyRuleClassifier.mo_frbcs_irl_id


def balanced_boosting():
    return make_pipeline(as_numbers(), HistGradientBoostingClassifier(class_weight="balanced"))


def cells(result):
    sizes = [number(size, ".1f") for size in (result.rules, result.conditions)]
    return [f"{result.accuracy:.3f}", *sizes, f"{result.seconds:.1f}"]


def peers_side_by_side(data):
    """Ours over three seeds, and each peer with one, on imbalanced-high."""
    splits = folds(data / SUITES[0])
    default = cross_validate(FuzzyRuleClassifier(), splits, SEEDS)

    def rows():
        yield "default", *cells(default), "1.0"
        ours = {"mo-frbcs-irl-id": preset(), "chi + SMOTE": ChiClassifier(sampler=SMOTE())}
        for name, estimator in {**ours, **peers()}.items():
            result = cross_validate(estimator, splits, SEEDS if name in ours else (0,))
            yield name, *cells(result), f"{result.seconds / default.seconds:.1f}"

    table(["Method", *HEADINGS, "Time ÷ default's"], rows())


class CartOfOurSize(BaseEstimator):
    """A balanced tree with one leaf for each of our rules, and one for our default class."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        size = FuzzyRuleClassifier(random_state=self.random_state).fit(X, y).knowledge_base_.n_rules
        tree = DecisionTreeClassifier(
            max_leaf_nodes=max(size, 1) + 1, class_weight="balanced", random_state=self.random_state
        )
        self.tree_ = make_pipeline(as_numbers(), tree).fit(X, y)
        self.n_rules_, self.n_conditions_ = tree.get_n_leaves(), np.nan
        return self

    def predict(self, X):
        return self.tree_.predict(X)


def default_on_each_suite(data):
    """The default over three seeds on the other two suites, and each peer with one."""
    methods = {
        "default": FuzzyRuleClassifier(),
        "CART of the same size": CartOfOurSize(),
        "boosting": balanced_boosting(),
        **{name: peers()[name] for name in ("logistic", "balanced-forest")},
    }

    def rows():
        for name, estimator in methods.items():
            seeds = SEEDS if name == "default" else (0,)
            yield name, *(brief(estimator, folds(data / suite), seeds) for suite in SUITES[1:])

    table(["Balanced accuracy (rules)", *SUITES[1:]], rows())


def brief(estimator, splits, seeds=(0,), size="rules"):
    """ROC AUC where risks are scored, else balanced accuracy; then the size."""
    result = cross_validate(estimator, splits, seeds)
    return f"{result.get('roc_auc', result.accuracy):.3f} ({number(result[size], '.1f')})"


def what_each_part_contributes(data):
    """The default learner with one part changed at a time, with one seed."""
    changes = {
        "The default": {},
        "Evolution in place of the scan": {"search": Search(scan=False)},
        "16 generations after each scan": {"termination": ("n_gen", 16)},
        "Labels in place of ramps": {"search": Search(ranges=False)},
        "One condition in a rule": {"max_conditions": 1},
        "Almost no ridge": {"search": Search(SoftMarking(ridge=0.01))},
        "No price on conditions": {"search": Search(SoftMarking(penalty=0))},
        "No test against noise": {"search": Search(SoftMarking(evidence=0))},
        "With tuning": {"tuning": True},
        "No balancing": {"class_weight": None},
        "Hard marking": {"search": Search(HardMarking())},
    }
    suites = {suite: folds(data / suite) for suite in SUITES}
    suites |= {f"{suite}, ROC AUC": table_folds(data / suite) for suite in TABLE_SUITES}

    def rows():
        for name, change in changes.items():
            model = FuzzyRuleClassifier(**change)
            yield name, *(brief(model, splits, size="conditions") for splits in suites.values())

    table(["Balanced accuracy (conditions)", *suites], rows())


def preset_with_each_sampler(data):
    """MO-FRBCS-IRL-ID on imbalanced-high, with one seed."""
    samplers = {**{name: kind() for name, kind in SAMPLERS.items()}, "none": None}
    rows = (
        [name, *cells(cross_validate(preset(sampler=sampler), folds(data / SUITES[0])))]
        for name, sampler in samplers.items()
    )
    table(["Sampler", *HEADINGS], rows)
