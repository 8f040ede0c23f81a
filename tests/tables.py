"""Generated tables."""

import numpy as np
import pandas as pd


def loans(n_rows=600, seed=0):
    rng = np.random.default_rng(seed)
    income, debt = rng.lognormal(10.5, 0.4, n_rows).round(), rng.random(n_rows).round(3)
    job = rng.choice(["clerk", "driver", "nurse", "student", "temp"], n_rows)
    risk = 9 * debt - 5 * (np.log(income) - 10.5) + 3 * np.isin(job, ["student", "temp"]) - 10
    bad = rng.random(n_rows) < 1 / (1 + np.exp(-1.5 * risk))
    X = pd.DataFrame(
        {
            "income": income,
            "debt": np.where(rng.random(n_rows) < 0.03, np.nan, debt),
            "job": job,
            "owner": rng.random(n_rows) < 0.4,
            "age": pd.array(rng.integers(18, 80, n_rows), "Int64"),
            "branch": 7,
        }
    )
    X.loc[::50, "age"] = pd.NA
    X.loc[::45, "job"] = None
    return X, pd.Series(np.where(bad, "bad", "good"), name="loan")


def blobs(n_minority, n_majority, gap=10.0, seed=0):
    rng = np.random.default_rng(seed)
    y = np.repeat([1, 0], [n_minority, n_majority])
    return rng.normal(size=(len(y), 3)) + gap * y[:, None], y


def random_table(seed):
    """Any mix of types, gaps, constants, scales and class counts."""
    rng = np.random.default_rng(seed)
    n_rows, n_classes = int(rng.choice([4, 12, 60, 300])), int(rng.integers(2, 6))
    y = rng.choice(n_classes, n_rows, p=rng.dirichlet(np.ones(n_classes)))
    y[:2] = 0, 1

    def signal():
        return rng.normal(size=n_rows) + y * rng.normal()

    makers = [
        lambda: signal() * 10.0 ** rng.integers(-9, 9),
        lambda: signal() + 10.0 ** rng.integers(0, 6),
        lambda: np.exp(3 * signal()),
        lambda: signal().round().astype(int),
        lambda: np.maximum(signal() - 2, 0),
        lambda: signal() > 0,
        lambda: np.array(list("abcdefg"), dtype=object)[signal().astype(int) % 7],
        lambda: pd.Categorical(signal().astype(int) % 3),
        lambda: np.full(n_rows, 3.5),
        lambda: np.full(n_rows, np.nan),
    ]
    X = pd.DataFrame({f"c{i}": makers[rng.integers(10)]() for i in range(rng.integers(1, 7))})
    for name in X:
        if rng.random() < 0.3:
            X[name] = X[name].astype(object).mask(rng.random(n_rows) < 0.2).infer_objects()
    names = [np.arange(5) * 3 + 2, np.array(list("vwxyz"))][rng.integers(2)]
    return X, pd.Series(names[y])
