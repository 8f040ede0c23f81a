"""Whole rule bases: speed, fronts and accuracy."""

from functools import partial

import numpy as np
from imblearn.over_sampling import SMOTE

from benchmarks.accuracy import HEADINGS, cells
from benchmarks.measure import SEEDS, cross_validate, seconds, table
from benchmarks.suites import SUITES, folds
from examples.peers import peers
from pymoo_fuzzy import (
    ArrayNSGA2,
    ChiClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
    read_dataset,
)
from pymoo_fuzzy.objectives import n_rules, weighted_error

# For each data set, the numbers of rules at which its front is read.
SIZES = {"vehicle1": (2, 3, 7), "yeast1": (2, 4), "ecoli1": (2, 3), "glass0": (1, 2, 3)}


def blind_pittsburgh(**settings):
    """6,000 evaluations of up to 10 rules, from a random start and with blind operators."""
    budget = {"algorithm": ArrayNSGA2(60), "termination": ("n_eval", 6_000)}
    return PittsburghClassifier(max_rules=10, informed=False, **budget, **settings)


def first_fold(data, name):
    X, y = read_dataset(data / "imbalanced-low" / name / f"{name}-5-1tra.dat")
    return X.to_numpy(float), np.unique(y, return_inverse=True)[1]


def speed(data):
    """Whole fits against ex-fuzzy's: the genetic learners at 6,000 evaluations, then FARC-HD."""
    from ex_fuzzy import BaseFuzzyRulesClassifier

    def rows():
        for name in SIZES:
            X, y = first_fold(data, name)
            model = blind_pittsburgh(random_state=0)
            ours = seconds(partial(model.fit(X, y).fit, X, y))
            peer = BaseFuzzyRulesClassifier(nRules=10, nAnts=3)
            theirs = seconds(partial(peer.fit, X, y, n_gen=100, pop_size=60, patience=None), 1)
            yield f"Pittsburgh, {name}", f"{ours:.2f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"
        splits = folds(data / SUITES[0])
        ours = cross_validate(RuleSelectionClassifier.farc_hd(sampler=SMOTE()), splits).seconds
        theirs = cross_validate(peers()["ex-fuzzy-association"], splits).seconds
        yield f"farc_hd, {SUITES[0]}", f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"

    table(["Method and data", "Our seconds", "ex-fuzzy's seconds", "Ratio"], rows())


def fronts(data):
    """The Pittsburgh front's plain training accuracy with at most so many rules."""
    settings = {"objectives": [weighted_error, n_rules], "class_weight": None}

    def rows():
        for name, sizes in SIZES.items():
            models = [blind_pittsburgh(**settings, random_state=seed) for seed in SEEDS]
            found = [model.fit(*first_fold(data, name)).trade_off() for model in models]
            for size in sizes:
                ours = [1 - f["train_weighted_error"][f["rules"] <= size].min() for f in found]
                yield name, size, f"{np.mean(ours):.3f}", f"{min(ours):.3f}"

    table(["Data", "Rules", "Mean", "Worst seed"], rows())


def accuracy(data):
    """Held-out accuracy on each suite: three seeds on imbalanced-high, and one on the others."""
    chi = ChiClassifier(class_weight="balanced")
    estimators = {
        "rule-selection": RuleSelectionClassifier(),
        "pittsburgh": PittsburghClassifier(),
        "farc-hd + SMOTE": RuleSelectionClassifier.farc_hd(sampler=SMOTE()),
        "chi, balanced": chi,
        "ten of chi's rules": RuleSelectionClassifier(chi, max_rules=10),
    }

    def rows():
        for suite, seeds in zip(SUITES, (SEEDS, (0,), (0,)), strict=True):
            for name, estimator in estimators.items():
                yield suite, name, *cells(cross_validate(estimator, folds(data / suite), seeds))

    table(["Suite", "Method", *HEADINGS], rows())
