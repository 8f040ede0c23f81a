"""Each feature through each interface, at a usual size and at ten times that."""

import contextlib
import io
import tempfile
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from sklearn.datasets import make_classification

from benchmarks.measure import seconds, table
from pymoo_fuzzy import (
    ArrayNSGA2,
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    TrainingSet,
    load_model,
    plots,
    read_dataset,
)
from pymoo_fuzzy.cli import main
from pymoo_fuzzy.fuzzy.similarity import MEASURES
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem
from pymoo_fuzzy.resampling import ClusterBasedUnderSampler, SafeLevelSMOTE

SIZES = (5_000, 50_000)


def every_feature():
    times = []
    for n_rows in SIZES:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            times.append({name: seconds(call) for name, call in _calls(n_rows).items()})
    small, large = times
    rows = (
        [
            name,
            f"{1000 * small[name]:.1f}",
            f"{1000 * large[name]:.1f}",
            f"{large[name] / small[name]:.1f}",
        ]
        for name in small
    )
    table(["Milliseconds", *(f"{n:,} rows" for n in SIZES), "Growth"], rows)


def _calls(n_rows):
    X, y = make_classification(n_rows, 8, n_informative=5, weights=[0.9], random_state=1)
    frame = pd.DataFrame(X.round(4)).add_prefix("x")
    frame = frame.assign(
        x0=np.array(list("abcdef"))[X[:, 0].astype(int) % 6], x1=frame.x1.mask(X[:, 7] > 2)
    )
    _write_files(frame.assign(target=y))
    new = partial(FuzzyRuleClassifier, random_state=0)
    model, on_array, chi = new().fit(frame, y), new().fit(X, y), ChiClassifier().fit(X, y)
    data = TrainingSet.from_table(X, y)
    problems = RuleGenerationProblem(data), LateralTuningProblem(on_array.knowledge_base_, data)
    return {
        "fit, array": partial(new().fit, X, y),
        "fit, mixed frame": partial(new().fit, frame, y),
        "fit, preset": partial(FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0).fit, frame, y),
        "fit, stock NSGA2": partial(new(algorithm=NSGA2(40), max_rules=6).fit, X, y),
        "fit, Chi": partial(ChiClassifier().fit, frame, y),
        "fit, Chi with tuned widths": partial(
            IntervalClassifier(tuning=True, random_state=0).fit, X, y
        ),
        "predict, array": partial(on_array.predict, X),
        "predict, mixed frame": partial(model.predict, frame),
        "predict, Chi": partial(chi.predict, X),
        **{
            f"predict, Chi with {name}": partial(
                IntervalClassifier(None, name, "gaussian").fit(X, y).predict, X
            )
            for name in MEASURES
        },
        **{
            type(p).__name__: partial(minimize, p, ArrayNSGA2(), ("n_gen", 10), seed=0)
            for p in problems
        },
        **{
            kind.__name__: partial(kind(random_state=0).fit_resample, X, y)
            for kind in (SafeLevelSMOTE, ClusterBasedUnderSampler)
        },
        "explain": partial(model.explain, frame),
        "save and load": lambda: (model.save("m.json"), load_model("m.json")),
        "save and load, Chi": lambda: (chi.save("chi.json"), load_model("chi.json")),
        **{f"read {s}": partial(read_dataset, f"t.{s}") for s in ("csv", "dat", "parquet", "xlsx")},
        "plot_labels": partial(_draw, plots.plot_labels, model, "x2", frame, y),
        "plot_surface": partial(_draw, plots.plot_surface, model, frame, y),
        "plot_rules": partial(_draw, plots.plot_rules, model),
        "command fit": partial(_command, "fit t.csv --out m.json"),
        "command fit --cv 5 --report": partial(
            _command, "fit t.csv --cv 5 --report r.html --out m.json"
        ),
        "command show": partial(_command, "show m.json"),
        "command predict": partial(_command, "predict m.json t.csv"),
        "command explain": partial(_command, "explain m.json t.csv"),
    }


def _write_files(frame):
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet")
    frame.to_excel("t.xlsx", index=False)
    kinds = {"x0": "{a, b, c, d, e, f}", "target": "{0, 1}"}
    header = "".join(f"@attribute {name} {kinds.get(name, 'real')}\n" for name in frame)
    with open("t.dat", "w") as file:
        file.write(
            f"@relation t\n{header}@data\n{frame.to_csv(index=False, header=False, na_rep='?')}"
        )


def _draw(plot, *arguments):
    plot(*arguments, ax=Figure().subplots()).figure.savefig(io.BytesIO())


def _command(line):
    with contextlib.redirect_stdout(io.StringIO()):
        if main(line.split()):
            raise RuntimeError(f"pymoo-fuzzy {line} failed")
