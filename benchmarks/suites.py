"""The folds of the suites of real data."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from pymoo_fuzzy.study.folds import read_folds
from pymoo_fuzzy.study.sources import find_sources

SUITES = ("imbalanced-high", "imbalanced-low", "standard")
TABLE_SUITES = ("tables", "varied")


@dataclass(frozen=True, eq=False)
class Fold:
    """Training and test rows, with classes numbered from 0."""

    dataset: str
    X: pd.DataFrame
    y: np.ndarray
    X_test: pd.DataFrame
    y_test: np.ndarray
    #: Whether class 1 is the rarer of two, and the risks given to it are scored too.
    scores_risks: bool = False


@cache
def folds(suite):
    """KEEL's five folds of each data set, or else five seeded stratified ones."""
    found = []
    for source in find_sources(suite):
        for fold in read_folds(source, [0], 5, None):
            (X, y), (X_test, y_test) = fold.train.take(), fold.test.take()
            # scikit-learn's forests cannot balance classes whose names are digits, such as "1".
            codes = np.unique(np.concatenate([y, y_test]), return_inverse=True)[1]
            found.append(Fold(source.name, X, codes[: len(y)], X_test, codes[len(y) :]))
    return found


@cache
def table_folds(suite):
    """Three stratified folds of each real table, whose last column is the class."""
    found = []
    for path in sorted(suite.glob("*.parquet")):
        X = pd.read_parquet(path)
        classes = X.pop(X.columns[-1])
        y = (classes == classes.value_counts().idxmin()).to_numpy(int)
        found += [
            Fold(path.stem, X.iloc[train], y[train], X.iloc[test], y[test], scores_risks=True)
            for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(X, y)
        ]
    if not found:
        raise FileNotFoundError(f"There is no Parquet file in {suite}.")
    return found
