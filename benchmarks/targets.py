"""Each speed target, as the ratio of two times from this run."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.generated import MILLION, many_classes, mixed_rows, rare_class
from benchmarks.measure import SEEDS, against, cross_validate, seconds, table
from benchmarks.scale import million_rows
from benchmarks.suites import SUITES, folds, table_folds
from benchmarks.tables import boosting
from examples.peers import peers
from pymoo_fuzzy import FuzzyRuleClassifier, read_dataset
from pymoo_fuzzy.resampling import SAMPLERS

ours = partial(FuzzyRuleClassifier, random_state=0)


def speed_targets(data):
    def rows():
        with tempfile.TemporaryDirectory() as folder:
            for part in (_peers(data), _classes(), _files(Path(folder)), _samplers(), _million()):
                yield from part

    table(["Work", "Seconds", "Against, s", "Ratio", "Target", "Result"], rows())


def _faster(work, took, other, *, at_least):
    cells = against(other / took, ".1f", at_least=at_least)
    return f"{work}: times as fast", f"{took:.3f}", f"{other:.3f}", *cells


def _slower(work, took, other, *, at_most):
    cells = against(took / other, ".1f", at_most=at_most)
    return f"{work}: times the time", f"{took:.3f}", f"{other:.3f}", *cells


def _peers(data):
    def compare(work, peer, splits, at_least):
        took = cross_validate(FuzzyRuleClassifier(), splits, SEEDS).seconds
        return _faster(work, took, cross_validate(peer, splits).seconds, at_least=at_least)

    tables = table_folds(data / "tables")
    yield compare("Default fit on tables, against boosting", boosting(), tables, 5)
    splits, installed = folds(data / SUITES[0]), peers()
    for name, at_least in (("ex-fuzzy-genetic", 50), ("balanced-forest", 6)):
        work = f"{len(splits)} fits on {SUITES[0]}, against {name}"
        if name in installed:
            yield compare(work, installed[name], splits, at_least)
        else:
            yield work, "–", "–", "–", f"≥ {at_least}", "not installed"


def _classes():
    few, many = (seconds(partial(ours().fit, f.X, f.y)) for f in map(many_classes, (10, 100)))
    yield _slower("100 classes against 10, on 10,000 rows", many, few, at_most=15)


def _files(folder):
    _, frame, y = mixed_rows(20_000)
    frame.assign(target=y).to_excel(workbook := folder / "long.xlsx", index=False)
    took = seconds(partial(read_dataset, workbook))
    other = seconds(partial(pd.read_excel, workbook, engine="calamine"))
    yield _slower("Reading a workbook of 20,000 rows, against pandas", took, other, at_most=2)

    numbers = np.random.default_rng(0).random((100, 20_000))
    for kind, cells in {
        "decimals": numbers.round(4),
        "0 and 1": numbers.round().astype(int),
    }.items():
        wide = pd.DataFrame(cells).add_prefix("x").assign(target=np.arange(100) % 2)
        wide.to_csv(path := folder / "wide.csv", index=False)
        took, other = (seconds(partial(read, path)) for read in (read_dataset, pd.read_csv))
        work = f"Reading 20,000 columns of CSV ({kind}), against pandas"
        yield _slower(work, took, other, at_most=2)


def _samplers():
    _, frame, y = mixed_rows(MILLION)
    models = FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), ours()
    took, other = (seconds(partial(model.fit, frame, y)) for model in models)
    work = "mo-frbcs-irl-id on a million mixed rows, against the default"
    yield _slower(work, took, other, at_most=3)

    X, y, _, _ = rare_class(100_000)
    for name in ("tomek-links", "oss", "ncl", "smote-enn"):
        model = ours(sampler=SAMPLERS[name]())
        small, large = (seconds(partial(model.fit, X[:n], y[:n])) for n in (10_000, 100_000))
        yield _slower(f"A fit with {name}, 100,000 rows against 10,000", large, small, at_most=12)


def _million():
    """The first release's lead is the target."""
    means = million_rows().groupby("model").mean()
    for step, at_least in (("fit", 11), ("predict", 25)):
        took, other = means.loc[["default", "boosting"], step]
        yield _faster(f"A million rows, {step}, against boosting", took, other, at_least=at_least)
