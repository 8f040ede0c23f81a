"""What a study measures: the built-in measures, and scorers of the user's own."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd
from sklearn.metrics import get_scorer

from pymoo_fuzzy._utils.checks import as_list

Scorer = Callable[[Any, pd.DataFrame, pd.Series], float]
OwnMeasures = Iterable[str] | Mapping[str, str | Scorer]


class Measure(NamedTuple):
    """A column of the results, how to show it, and which way is better."""

    name: str
    heading: str
    smaller_is_better: bool = False
    number_format: str = ".3f"


#: The columns that say which fit a row of the results is.
FIT_COLUMNS = ["dataset", "method", "fold", "seed"]

BUILT_IN = {
    measure.name: measure
    for measure in (
        Measure("balanced_accuracy", "Balanced accuracy"),
        Measure("train_balanced_accuracy", "Training balanced accuracy"),
        Measure("g_mean", "G-mean"),
        Measure("f1", "F1"),
        Measure("accuracy", "Accuracy"),
        Measure("roc_auc", "ROC AUC"),
        Measure("average_precision", "Average precision"),
        Measure("hypervolume", "Hypervolume"),
        Measure("train_hypervolume", "Training hypervolume"),
        Measure("rules", "Rules", smaller_is_better=True, number_format=".1f"),
        Measure("conditions", "Conditions", smaller_is_better=True, number_format=".1f"),
        Measure("fit_seconds", "Fit (s)", smaller_is_better=True),
        Measure("predict_seconds", "Predict (s)", smaller_is_better=True),
    )
}


def find_measure(
    results: pd.DataFrame, name: str, smaller_is_better: bool | None = None
) -> Measure:
    """Return a measure of these results; `smaller_is_better` overrules what is known of it."""
    is_loss = name in results.attrs.get("smaller_is_better", ())
    measure = BUILT_IN.get(name, Measure(name, name, is_loss, number_format="#.4g"))
    if smaller_is_better is None:
        return measure
    return measure._replace(smaller_is_better=smaller_is_better)


def resolve_scorers(measures: OwnMeasures) -> dict[str, Scorer]:
    """Return a scorer for each of the user's measures."""
    if not isinstance(measures, Mapping):
        names: list[Any] = [measures] if callable(measures) else as_list(measures)
        if not all(isinstance(name, str) for name in names):
            raise ValueError('Scorers need names: give measures as {"name": scorer}.')
        measures = {name: name for name in names}
    if taken := [name for name in measures if name in (*BUILT_IN, *FIT_COLUMNS, "error")]:
        raise ValueError(f"The results already have columns named {taken}; choose other names.")
    return {str(name): _scorer(name, scorer) for name, scorer in measures.items()}


def checked_names(parameter: str, names: str | Iterable[str], known: Iterable[str]) -> list[str]:
    """Return the one or more measures that a parameter names, all of which must be known."""
    names, known = as_list(names), list(known)
    if unknown := [name for name in names if name not in known]:
        raise ValueError(f"{parameter} names {unknown}, but can only name {known}.")
    return names


def _scorer(name: str, scorer: str | Scorer) -> Scorer:
    if isinstance(scorer, str):
        return get_scorer(scorer)
    try:
        inspect.signature(scorer).bind("model", "X", "y")
    except TypeError:
        raise ValueError(
            f"The measure {name!r} must be a scorer's name or a function of (model, X, y). "
            "Wrap a function of (y_true, y_pred) in sklearn.metrics.make_scorer."
        ) from None
    return scorer
