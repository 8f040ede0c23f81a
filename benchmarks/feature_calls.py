"""One call for each feature of the library and of the command."""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path

from imblearn.over_sampling import SMOTE
from matplotlib.figure import Figure
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize

from benchmarks.generated import halves, mixed_rows
from pymoo_fuzzy import (
    ArrayNSGA2,
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    PittsburghClassifier,
    RuleSelectionClassifier,
    TrainingSet,
    load_model,
    plots,
    read_dataset,
)
from pymoo_fuzzy.cli import main
from pymoo_fuzzy.objectives import equal_opportunity_gap, weighted_error
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem
from pymoo_fuzzy.report import html_report
from pymoo_fuzzy.resampling import ClusterBasedUnderSampler, SafeLevelSMOTE
from pymoo_fuzzy.study import format_table, plot_critical_difference, run_study

# In this order: the first writes the model that later ones read.
COMMANDS = {
    "fit": "fit t.csv --out m.json",
    "fit --monotone --recall": "fit t.csv --monotone x2=up --recall 0.9 --out other.json",
    "fit --cv 5 --report": "fit t.csv --cv 5 --report r.html --out other.json",
    "fit --stability 5": "fit t.csv --stability 5 --out other.json",
    "fit --method pittsburgh": "fit t.csv --method pittsburgh --out other.json",
    "fit --method farc-hd": "fit t.csv --method farc-hd --out other.json",
    "fit --method ivturs": "fit t.csv --method ivturs --out other.json",
    "show": "show m.json",
    "predict": "predict m.json t.csv",
    "predict --keep --reasons": "predict m.json t.csv --keep x7 --reasons",
    "explain": "explain m.json t.csv",
    "explain --changes, three rows": "explain m.json t.csv --rows 1,2,3 --changes",
    "validate --group": "validate m.json held_out.csv --group x0",
    "validate --report": "validate m.json held_out.csv --report r.html",
    "export, SQL": "export m.json --out m.sql",
    "export, FLL": "export m.json --out m.fll",
    "export, workbook": "export m.json --out m.xlsx --overwrite",
    "study, finished fits": "study suite --methods default,chi --folds 3 --jobs 1 --out finished",
}
new = partial(FuzzyRuleClassifier, random_state=0)


def feature_calls(n_rows):
    """A call for each feature, by name. Their files are written to the current folder."""
    X, frame, y = mixed_rows(2 * n_rows)
    fold = halves("mixed", frame, y)
    X, frame, y = X[:n_rows], fold.X, fold.y
    model = new().fit(frame, y)
    _write_files(frame.assign(target=y))
    fold.X_test.assign(target=fold.y_test).to_csv("held_out.csv", index=False)
    return {
        **_learning(X, frame, y),
        **_scoring(model, X, frame, y),
        **_review(model, frame, y, held_out=(fold.X_test, fold.y_test)),
        **_files(model, frame, y),
        **_studies(),
        **{f"command {name}": partial(command, line) for name, line in COMMANDS.items()},
    }


def _learning(X, frame, y):
    on_frame = {
        "mixed frame": new(),
        "monotonic_cst": new(monotonic_cst={"x2": 1, "x3": -1}),
        "mo-frbcs-irl-id": FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0),
        "stock NSGA2": new(algorithm=NSGA2(40), max_rules=6),
        "rule selection": RuleSelectionClassifier(random_state=0),
        "rule selection from Chi": RuleSelectionClassifier(ChiClassifier(), random_state=0),
        "FARC-HD": RuleSelectionClassifier.farc_hd(sampler=SMOTE(), random_state=0),
        "Pittsburgh": PittsburghClassifier(random_state=0),
        "Pittsburgh with a fairness gap": PittsburghClassifier(
            objectives=[weighted_error, equal_opportunity_gap("x0")], exclude=["x0"], random_state=0
        ),
        "IVTURS": RuleSelectionClassifier.ivturs(random_state=0),
        "Gaussian labels": new(labels=Labels(shape="gaussian")),
        "Chi": ChiClassifier(),
        "Chi with Choquet reasoning": ChiClassifier(reasoning="choquet"),
        "Chi with intervals kept": IntervalClassifier(keep_intervals=True),
        "Chi with tuned widths": IntervalClassifier(tuning=True, random_state=0),
    }
    data = TrainingSet.from_table(X, y)
    rules = new().fit(X, y).knowledge_base_
    return {
        "fit, array": partial(new().fit, X, y),
        **{f"fit, {name}": partial(model.fit, frame, y) for name, model in on_frame.items()},
        **{
            type(problem).__name__: partial(minimize, problem, ArrayNSGA2(), ("n_gen", 10), seed=0)
            for problem in (RuleGenerationProblem(data), LateralTuningProblem(rules, data))
        },
        **{
            kind.__name__: partial(kind(random_state=0).fit_resample, X, y)
            for kind in (SafeLevelSMOTE, ClusterBasedUnderSampler)
        },
    }


def _scoring(model, X, frame, y):
    chi, pittsburgh = ChiClassifier().fit(X, y), PittsburghClassifier(random_state=0).fit(frame, y)
    interval = IntervalClassifier(None, "wu_mendel", "gaussian").fit(X, y)
    used = frame.columns[list(model.knowledge_base_.used_features)]
    gappy = frame.copy()
    gappy.loc[::3, used] = None
    return {
        "predict, array": partial(new().fit(X, y).predict, X),
        "predict, mixed frame": partial(model.predict, frame),
        "predict, a third of the rows blank": partial(model.predict, gappy),
        "notes, a third of the rows blank": partial(model.notes, gappy),
        "reasons": partial(three_reasons, model, frame),
        "predict, Pittsburgh": partial(pittsburgh.predict, frame),
        "reasons, Pittsburgh": partial(three_reasons, pittsburgh, frame),
        "trade_off, Pittsburgh": partial(pittsburgh.trade_off, frame, y),
        "predict, Chi": partial(chi.predict, X),
        "reasons, Chi": partial(three_reasons, chi, X),
        "predict, Chi with wu_mendel": partial(interval.predict, X),
        "counterfactuals, a hundredth of the rows": partial(model.counterfactuals, frame[::100]),
    }


def _review(model, frame, y, held_out):
    validation = model.validate(*held_out)
    return {
        "with_threshold": partial(model.with_threshold, frame, y, recall=0.9),
        "validate by group": partial(model.validate, *held_out, groups="x0"),
        "stability, 20 resamples": partial(model.stability, frame, y),
        "html_report": partial(html_report, model, frame, y, validation=validation),
        "plot_effects": partial(_draw, plots.plot_effects, model, frame),
        "plot_labels": partial(_draw, plots.plot_labels, model, "x2", frame, y),
        "plot_surface": partial(_draw, plots.plot_surface, model, frame, y),
        "plot_rules": partial(_draw, plots.plot_rules, model),
    }


def _files(model, frame, y):
    chi = ChiClassifier().fit(frame, y)
    return {
        **{f"read {s}": partial(read_dataset, f"t.{s}") for s in ("csv", "dat", "parquet", "xlsx")},
        "save and load": lambda: (model.save("m.json"), load_model("m.json")),
        "save and load, Chi": lambda: (chi.save("chi.json"), load_model("chi.json")),
        "to_sql": model.to_sql,
        "to_sql, Chi": chi.to_sql,
        "to_fll": model.to_fll,
        "to_excel, a tenth of the rows": partial(model.to_excel, "m.xlsx", n_rows=len(y) // 10),
    }


def _studies():
    def study(out):
        return run_study("suite", ["default", "chi"], out, n_folds=3, n_jobs=1)

    results = study("finished").results
    return {
        "study, 6 fits": lambda: study(tempfile.mkdtemp(dir=".")),
        "study, outputs of finished fits": partial(study, "finished"),
        "format_table": partial(format_table, results),
        "plot_critical_difference": partial(_draw, plot_critical_difference, results),
    }


def three_reasons(model, X):
    return model.explain(X).reasons(3)


def _write_files(frame):
    frame.to_csv("t.csv", index=False)
    frame.to_parquet("t.parquet")
    Path("suite").mkdir()
    frame.to_parquet("suite/t.parquet")
    frame.to_excel("t.xlsx", index=False)
    kinds = {"x0": "{a, b, c, d, e, f}", "target": "{0, 1}"}
    header = "".join(f"@attribute {name} {kinds.get(name, 'real')}\n" for name in frame)
    with open("t.dat", "w") as file:
        file.write(
            f"@relation t\n{header}@data\n{frame.to_csv(index=False, header=False, na_rep='?')}"
        )


def _draw(plot, *arguments):
    plot(*arguments, ax=Figure().subplots()).figure.savefig(io.BytesIO())


def command(line):
    with contextlib.redirect_stdout(io.StringIO()):
        if main(line.split()):
            raise RuntimeError(f"pymoo-fuzzy {line} failed")
