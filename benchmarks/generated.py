"""Made-up data."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.suites import Fold

MILLION = 1_000_000


def rare_class(n_rows, n_informative=8, seed=0):
    """Rows of 20 features with a 3% minority, and 200,000 more to test on."""
    options = {"n_informative": n_informative, "weights": [0.97], "random_state": seed}
    X, y = make_classification(n_rows + 200_000, 20, **options)
    return X[:n_rows], y[:n_rows], X[n_rows:], y[n_rows:]


def mixed_rows(n_rows):
    """Eight features with a 10% minority: as an array, and as a frame with text and gaps."""
    X, y = make_classification(n_rows, 8, n_informative=5, weights=[0.9], random_state=1)
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    frame["x0"] = np.array(list("abcdef"))[X[:, 0].astype(int) % 6]
    frame["x1"] = frame["x1"].mask(X[:, 7] > 2)
    return X, frame, y


def many_classes(n_classes):
    """One cluster for each class in 20 features; 10,000 rows each to train and test on."""
    options = {"n_informative": 12, "n_clusters_per_class": 1, "class_sep": 2, "random_state": 0}
    X, y = make_classification(20_000, 20, n_classes=n_classes, **options)
    return halves(f"{n_classes} classes", pd.DataFrame(X), y)


def halves(name, X, y):
    """Train on the first half of the rows, and test on the second."""
    middle = len(y) // 2
    return Fold(name, X.iloc[:middle], y[:middle], X.iloc[middle:], y[middle:])
