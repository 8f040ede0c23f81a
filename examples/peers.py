"""Other libraries' classifiers for imbalanced data, ready for `run_study`.

Run this file to list them. Three need `pip install ex-fuzzy`, which is under the AGPL.
"""

from importlib.util import find_spec
from time import perf_counter

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier, EasyEnsembleClassifier
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier


def peers():
    """A new estimator for each peer, by name."""
    logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
    cart = DecisionTreeClassifier(max_leaf_nodes=4, class_weight="balanced")
    estimators = {
        "logistic": make_pipeline(as_numbers(), StandardScaler(), logistic),
        "easy-ensemble": make_pipeline(as_numbers(), EasyEnsembleClassifier()),
        "balanced-forest": make_pipeline(as_numbers(), BalancedRandomForestClassifier()),
        "cart-4": make_pipeline(as_numbers(), cart),
    }
    if find_spec("ex_fuzzy"):
        import ex_fuzzy

        estimators["ex-fuzzy-genetic"] = ExFuzzyWithSMOTE(ex_fuzzy.BaseFuzzyRulesClassifier())
        estimators["ex-fuzzy-association"] = ExFuzzyWithSMOTE(ex_fuzzy.FuzzyRulesClassifier())
        estimators["ex-fuzzy-ferl"] = ExFuzzyWithSMOTE(ex_fuzzy.FERL())
    return estimators


def as_numbers():
    """One column for each category, and the median for a missing number."""
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_column_transformer(
        (one_hot, nominal_columns), remainder=SimpleImputer(strategy="median")
    )


def nominal_columns(X):
    return list(X.select_dtypes(exclude="number").columns) if isinstance(X, pd.DataFrame) else []


class ExFuzzyWithSMOTE(ClassifierMixin, BaseEstimator):
    """An ex-fuzzy classifier, fitted on rows that SMOTE has balanced.

    Attributes
    ----------
    n_rules_, n_conditions_ : int
        The size of the fitted model.
    fit_seconds_ : float
        The time of the classifier's own fit, without encoding and SMOTE.
    """

    def __init__(self, classifier, random_state=None):
        self.classifier = classifier
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        self.encoder_ = as_numbers()
        neighbours = min(5, int(counts.min()) - 1)
        sampler = SMOTE(k_neighbors=neighbours) if neighbours else RandomOverSampler()
        sampler.set_params(random_state=self.random_state)
        balanced = sampler.fit_resample(self.encoder_.fit_transform(X).astype(float), codes)

        self.classifier_ = clone(self.classifier)
        start = perf_counter()
        self.classifier_.fit(*balanced)
        self.fit_seconds_ = perf_counter() - start

        lengths = rule_lengths(self.classifier_)
        self.n_rules_, self.n_conditions_ = len(lengths), sum(lengths)
        return self

    def predict(self, X):
        codes = np.asarray(self.classifier_.predict(self.encoder_.transform(X)), dtype=int)
        return self.classes_[codes]

    def predict_proba(self, X):
        return self.classifier_.predict_proba(self.encoder_.transform(X))


def rule_lengths(classifier):
    """The number of conditions in each rule; FERL's rules are the paths to its leaves."""
    if hasattr(classifier, "node_dict_access"):
        nodes = classifier.node_dict_access.values()
        return [node["depth"] for node in nodes if not node.get("children")]
    base = classifier.rule_base if hasattr(classifier, "rule_base") else classifier.rule_base_
    rules = [] if base is None else base.get_rules()
    return [sum(int(label >= 0) for label in rule.antecedents) for rule in rules]


if __name__ == "__main__":
    print("\n".join(peers()))
