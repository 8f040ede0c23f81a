"""Timing, scoring and printing."""

from time import perf_counter

import joblib
import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, log_loss, recall_score, roc_auc_score
from sklearn.pipeline import Pipeline

from pymoo_fuzzy.study.methods import seeded
from pymoo_fuzzy.study.size import model_size

SEEDS = (0, 1, 2)
# The numbers of conditions within which a trade-off is scored.
SIZES = (4, 8, 16)

# Sections share their fits, so that a slow peer runs once.
_scores_so_far = {}


def seconds(action, repeats=3):
    """The median wall-clock time of a call."""
    times = []
    for _ in range(repeats):
        start = perf_counter()
        action()
        times.append(perf_counter() - start)
    return float(np.median(times))


def table(headings, rows):
    """Print each row as soon as it is measured."""
    print(f"\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def number(value, spec):
    """Format a figure, or give a dash where there is none."""
    return "–" if pd.isna(value) else format(value, spec)


def balanced_accuracy(truth, predicted):
    """The mean recall over the classes that the test rows hold."""
    return recall_score(truth, predicted, labels=np.unique(truth), average="macro")


def calibration_slope(truth, risks):
    """The slope of the class on the risks' log-odds: below 1, the risks are too extreme."""
    log_odds = logit(np.clip(risks, 1e-12, 1 - 1e-12))
    return LogisticRegression(C=1e9).fit(log_odds[:, None], truth).coef_[0, 0]


def cross_validate(estimator, splits, seeds=(0,)):
    """Mean scores, rules and conditions, and the seconds that one seed's fits take."""
    settings = joblib.hash(seeded(estimator, None))
    fits = [(settings, fold, seed) for seed in seeds for fold in splits]
    if new := [fit for fit in fits if fit not in _scores_so_far]:
        # A warm-up: compiling and importing are timed elsewhere.
        _scores(estimator, min(splits, key=lambda fold: fold.X.size), seed=0)
        _scores_so_far.update({fit: _scores(estimator, *fit[1:]) for fit in new})
    means = pd.DataFrame([_scores_so_far[fit] for fit in fits]).mean()
    means["seconds"] *= len(splits)
    return means


def _scores(estimator, fold, seed):
    model = last = seeded(estimator, seed)
    X = fold.X
    if isinstance(model, Pipeline):  # a peer's encoding and scaling are not in its time
        X, last = model[:-1].fit_transform(X, fold.y), model[-1]
    took = seconds(lambda: last.fit(X, fold.y), repeats=1)
    rules, conditions = model_size(model)
    scores = {
        "accuracy": balanced_accuracy(fold.y_test, model.predict(fold.X_test)),
        "rules": rules,
        "conditions": conditions,
        "seconds": getattr(last, "fit_seconds_", took),
    }
    if fold.scores_risks:
        risks = getattr(model, "predict_risk", model.predict_proba)(fold.X_test)[:, 1]
        scores["roc_auc"] = roc_auc_score(fold.y_test, risks)
        scores["average_precision"] = average_precision_score(fold.y_test, risks)
        scores["log_loss"] = log_loss(fold.y_test, risks)
        scores["calibration_slope"] = calibration_slope(fold.y_test, risks)
        if hasattr(model, "trade_off"):
            scores |= {f"log_loss_{size}": _log_loss_within(size, model, fold) for size in SIZES}
    return scores


def _log_loss_within(size, model, fold):
    """The held-out log loss of the largest point with at most so many conditions."""
    conditions = model.trade_off()["conditions"]
    risks = np.full(len(fold.y_test), fold.y.mean())
    if conditions.min() <= size:
        risks = model.at(conditions[conditions <= size].idxmax()).predict_risk(fold.X_test)[:, 1]
    return log_loss(fold.y_test, risks)
