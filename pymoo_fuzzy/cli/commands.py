"""What each command does."""

import sys
from pathlib import Path

import pandas as pd

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.escaping import spreadsheet_text
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.presets import PRESETS
from pymoo_fuzzy.files.datasets import read_dataset, read_table
from pymoo_fuzzy.files.models import load_model
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.model.json_format import FORMAT

_EXPLAINED_AT_ONCE = 2_000


def fit(
    data: str,
    out: str,
    target: str | None,
    drop: list[str],
    method: str,
    max_rules: int | None,
    seed: int,
    cv: int | None,
    report: str | None,
) -> None:
    """Learn, then write the files, then print: a failure leaves the old files as they were."""
    _check_outputs(data, out, report)
    model = PRESETS[method]().set_params(random_state=seed)
    if "progress" in model.get_params():
        model.set_params(progress=sys.stderr.isatty())
    if max_rules is not None:
        if "max_rules" not in model.get_params():
            raise ValueError(f"--max-rules does not apply to the method {method}.")
        model.set_params(max_rules=max_rules)
    X, y = read_dataset(data, target, drop=drop)
    model.fit(X, y)
    scores = None if cv is None else _cross_validate(model, X, y, cv, seed)
    if report:
        from pymoo_fuzzy.report import html_report

        page = html_report(model, X, y, scores)
    model.save(out)
    if report:
        write_atomically(report, page)
    print(model.audit())
    if scores is not None:
        print(f"\nCross-validated scores, mean ± standard deviation over {cv} folds")
        for name, column in scores.items():
            print(f"  {name:18} {column.mean():.3f} ± {column.std():.3f}")


def show(model: str, form: str) -> None:
    """Print a model's rules and labels."""
    audit = load_model(model).audit()
    print({"text": audit.__repr__, "latex": audit.to_latex, "html": audit.to_html}[form]())


def predict(model: str, data: str) -> None:
    """Print one CSV row for each row of the data."""
    fitted = load_model(model)
    X = _read_for(fitted, data)
    names = [spreadsheet_text(str(label)) for label in fitted.classes_.tolist()]
    table = pd.DataFrame(fitted.predict_risk(X), columns=[f"risk_{c}" for c in fitted.classes_])
    codes = fitted.predict_proba(X).argmax(axis=1)
    table.insert(0, "prediction", pd.Categorical.from_codes(codes, names))
    table.round(6).to_csv(sys.stdout, index=False, lineterminator="\n")


def explain(model: str, data: str, rows: list[int] | None) -> None:
    """Print why each row gets its class."""
    fitted = load_model(model)
    X = _read_for(fitted, data)
    X.index = pd.RangeIndex(1, len(X) + 1)
    for row in rows or ():
        check_integer("Each of --rows", row, 1, len(X))
    X = X.loc[rows] if rows else X
    fitted.encode(X)  # a bad row stops the command before anything is printed
    for start in range(0, len(X), _EXPLAINED_AT_ONCE):
        for text in fitted.explain(X.iloc[start : start + _EXPLAINED_AT_ONCE]).paragraphs():
            print(text, end="\n\n")


def study(
    folder: str,
    out: str,
    methods: list[str],
    seeds: list[int],
    folds: int,
    target: str | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Run or resume a study, and print its summary."""
    from pymoo_fuzzy.study import run_study

    result = run_study(
        folder,
        methods,
        out,
        seeds=seeds,
        n_folds=folds,
        target=target,
        n_jobs=jobs,
        scheduler=scheduler,
        progress=sys.stderr.isatty(),
    )
    print(result.summary)
    if result.n_failed:
        raise ValueError(f"{result.n_failed} fits failed; {Path(out, 'results.csv')} says why.")


def _check_outputs(data: str, out: str, report: str | None) -> None:
    outputs = [(out, (".json",)), *([(report, (".html", ".htm"))] if report else [])]
    places = [Path(name).resolve() for name in (data, *(name for name, _ in outputs))]
    if len(set(places)) < len(places):
        raise ValueError("The data, the model and the report must be different files.")
    for (name, suffixes), place in zip(outputs, places[1:], strict=True):
        if not place.parent.is_dir() or place.is_dir():
            raise ValueError(f"Cannot write {name}: give a file name in a folder that exists.")
        is_other = place.is_file() and place.suffix.lower() not in suffixes
        if is_other and place.stat().st_size and not (name == out and _is_model(place)):
            raise ValueError(f"{name} is another kind of file, so it is not overwritten.")


def _is_model(path: Path) -> bool:
    with path.open("rb") as file:
        return FORMAT.encode() in file.read(100)


def _cross_validate(
    model: RuleClassifier, X: pd.DataFrame, y: pd.Series, folds: int, seed: int
) -> pd.DataFrame:
    from sklearn.model_selection import StratifiedKFold, cross_validate

    check_integer("--cv", folds, 2)
    if (sizes := y.value_counts().loc[lambda counts: counts > 0]).min() < folds:
        raise ValueError(f"--cv {folds} is more than the {sizes.min()} rows of {sizes.idxmin()}.")
    measures = {
        "balanced accuracy": "balanced_accuracy",
        "accuracy": "accuracy",
        "ROC AUC": "roc_auc" if len(sizes) == 2 else "roc_auc_ovr",
    }
    splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    scores = cross_validate(model, X, y, cv=splitter, scoring=measures, error_score="raise")
    return pd.DataFrame({name: scores[f"test_{name}"] for name in measures})


def _read_for(model: RuleClassifier, path: str) -> pd.DataFrame:
    """Read rows, with each column taken as the kind that it was in training."""
    base = model.knowledge_base_
    used = [base.partitions[feature] for feature in base.used_features]
    categories = {p.name: p.labels for p in used if isinstance(p, CategoricalPartition)}
    return read_table(path, categories, [partition.name for partition in used])
