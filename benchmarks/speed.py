"""Our times against those of peers and of simpler work, each pair from this run."""

import contextlib
import tempfile
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.feature_calls import command, three_reasons
from benchmarks.generated import MILLION, many_classes, mixed_rows, rare_class
from benchmarks.measure import SEEDS, cross_validate, seconds, table
from benchmarks.scale import million_rows
from benchmarks.startup import command_times
from benchmarks.suites import SUITES, folds, table_folds
from benchmarks.tables import boosting
from examples.peers import peers
from pymoo_fuzzy import (
    ArrayNSGA2,
    FuzzyRuleClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
    read_dataset,
)
from pymoo_fuzzy.objectives import false_negative_rate, false_positive_rate
from pymoo_fuzzy.resampling import SAMPLERS

ours = partial(FuzzyRuleClassifier, random_state=0)


def speed_ratios(data):
    """Each part yields the work, what it is compared with, and the two times."""
    leads = (_cells(*row, row[3] / row[2]) for row in _peers(data))
    table(["The default", "Against", "Our seconds", "Theirs", "Times as fast"], leads)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        parts = _first_fit(), _classes(), _review(), _files(), _samplers()
        costs = (_cells(*row, row[2] / row[3]) for part in parts for row in part)
        table(["Work", "Against", "Seconds", "Its seconds", "Times the time"], costs)


def _cells(work, other, took, other_took, ratio):
    return work, other, f"{took:.3g}", f"{other_took:.3g}", f"{ratio:.1f}"


def _peers(data):
    def times(peer, splits):
        took = cross_validate(FuzzyRuleClassifier(), splits, SEEDS).seconds
        return took, cross_validate(peer, splits).seconds

    splits, installed = folds(data / SUITES[0]), peers()
    for name in ("ex-fuzzy-genetic", "ex-fuzzy-ferl", "balanced-forest"):
        if name in installed:
            yield f"{len(splits)} fits on {SUITES[0]}", name, *times(installed[name], splits)
    splits = table_folds(data / "tables")
    yield f"{len(splits)} fits on tables", "boosting", *times(boosting(), splits)
    means = million_rows().groupby("model").mean()
    for step in ("fit", "predict"):
        yield f"A million rows, {step}", "boosting", *means.loc[["default", "boosting"], step]


def _first_fit():
    first, later = list(command_times().values())[-2:]
    yield "The command's first `fit`, which compiles", "A later one", first, later


def _classes():
    def fit(model, n_classes):
        fold = many_classes(n_classes)
        model.fit(fold.X[:300], fold.y[:300] % 3)  # compiles
        return seconds(partial(model.fit, fold.X[:7500], fold.y[:7500]), repeats=1)

    default = fit(ours(), 100)
    yield "The default on 100 classes and 7,500 rows", "10 classes", default, fit(ours(), 10)
    for kind in (PittsburghClassifier, RuleSelectionClassifier):
        yield (
            f"`{kind.__name__}` on the same",
            "The default",
            fit(kind(random_state=0), 100),
            default,
        )


def _review():
    _, frame, y = mixed_rows(MILLION)
    rates = [false_negative_rate, false_positive_rate]
    front = PittsburghClassifier(
        algorithm=ArrayNSGA2(60), objectives=rates, archive=False, random_state=0
    ).fit(frame[:5000], y[:5000])
    took = seconds(partial(front.with_threshold, frame, y, recall=0.9))
    work = f"`with_threshold`, {len(front.trade_off())} points and a million rows"
    yield work, "`predict`", took, seconds(partial(front.predict, frame))

    model = ours().fit(frame[:50_000], y[:50_000])
    took = seconds(partial(three_reasons, model, frame))
    yield "Three reasons, a million rows", "`predict`", took, seconds(partial(model.predict, frame))
    model.save("m.json")
    frame[:50_000].to_csv("t.csv", index=False)
    times = (seconds(partial(command, f"{name} m.json t.csv")) for name in ("explain", "predict"))
    yield "The `explain` command, 50,000 rows", "The `predict` command", *times
    took = seconds(partial(model.to_excel, "m.xlsx", n_rows=5000))
    other = seconds(partial(frame[:5000].to_excel, "t.xlsx"))
    yield "A workbook that scores 5,000 rows", "pandas writing those rows", took, other


def _files():
    _, frame, y = mixed_rows(20_000)
    frame.assign(target=y).to_excel(workbook := "long.xlsx", index=False)
    took = seconds(partial(read_dataset, workbook))
    other = seconds(partial(pd.read_excel, workbook, engine="calamine"))
    yield "Reading a workbook of 20,000 rows", "pandas", took, other

    numbers = np.random.default_rng(0).random((100, 20_000))
    for kind, cells in {
        "decimals": numbers.round(4),
        "0 and 1": numbers.round().astype(int),
    }.items():
        wide = pd.DataFrame(cells).add_prefix("x").assign(target=np.arange(100) % 2)
        wide.to_csv(path := "wide.csv", index=False)
        took, other = (seconds(partial(read, path)) for read in (read_dataset, pd.read_csv))
        yield f"Reading 20,000 columns of CSV ({kind})", "pandas", took, other


def _samplers():
    _, frame, y = mixed_rows(MILLION)
    models = FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), ours()
    took, other = (seconds(partial(model.fit, frame, y)) for model in models)
    yield "mo-frbcs-irl-id on a million mixed rows", "The default", took, other

    X, y, _, _ = rare_class(100_000)
    for name in ("tomek-links", "oss", "ncl", "smote-enn"):
        model = ours(sampler=SAMPLERS[name]())
        small, large = (seconds(partial(model.fit, X[:n], y[:n])) for n in (10_000, 100_000))
        yield f"A fit with {name} on 100,000 rows", "10,000 rows", large, small
