from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification

from pymoo_fuzzy.study.measures import BUILT_IN


@pytest.fixture(scope="session")
def write_dataset():
    """Write a noisy, imbalanced table as CSV, or as KEEL's format for the suffix .dat."""

    def write(path, seed=0, n_rows=90, weights=(0.75, 0.25)):
        X, y = make_classification(
            n_rows,
            4,
            n_informative=4,
            n_redundant=0,
            n_classes=len(weights),
            weights=list(weights),
            random_state=seed,
        )
        table = pd.DataFrame(X.round(3), columns=list("abcd"))
        table["kind"] = np.array(["usual", "rare", "third"])[y]
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.suffix == ".dat":
            lines = ["@relation toy", *(f"@attribute {name} real" for name in "abcd")]
            lines += ["@attribute kind {usual, rare}", "@data"]
            path.write_text("\n".join([*lines, table.to_csv(index=False, header=False)]))
        else:
            table.to_csv(path, index=False)

    return write


@pytest.fixture
def folder(tmp_path, write_dataset):
    """Two classes in a CSV file, three in another, and two KEEL folds."""
    data = tmp_path / "data"
    write_dataset(data / "two.csv")
    write_dataset(data / "three.csv", seed=1, weights=(0.5, 0.2, 0.3))
    for seed, ending in enumerate(["", "-2-1tra", "-2-1tst", "-2-2tra", "-2-2tst"], start=2):
        write_dataset(data / "keel" / f"keel{ending}.dat", seed)
    return data


@pytest.fixture(scope="session")
def results_of():
    """Results with one fit for each data set, from each method's scores; NaN is a failure."""

    def build(scores, conditions=None):
        rows = [
            {
                "dataset": f"set{index}",
                "method": method,
                "balanced_accuracy": score,
                "conditions": (conditions or {}).get(method, np.nan),
                "error": "ValueError: no" if np.isnan(score) else None,
            }
            for method, values in scores.items()
            for index, score in enumerate(values)
        ]
        return pd.DataFrame(rows).reindex(columns=["dataset", "method", *BUILT_IN, "error"])

    return build


@pytest.fixture(scope="package")
def start_cluster():
    return partial(
        pytest.importorskip("distributed").LocalCluster,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="package")
def cluster(start_cluster):
    with start_cluster(n_workers=2) as local:
        yield local
