"""Gather the stored outcomes of a study into its tables."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pymoo_fuzzy.study.fronts import hypervolumes, shared_objectives
from pymoo_fuzzy.study.measures import BUILT_IN, FIT_COLUMNS
from pymoo_fuzzy.study.store import Outcome

#: A data set, a method, a fold and a seed.
FitName = tuple[str, str, int, int]


def fronts_table(outcomes: Mapping[FitName, Outcome]) -> pd.DataFrame:
    """Return a row for each point of each fit's front."""
    rows = [
        dict(zip([*FIT_COLUMNS, "point", *front], [*fit, point, *values], strict=True))
        for fit, outcome in outcomes.items()
        if (front := outcome.get("front"))
        for point, values in enumerate(zip(*front.values(), strict=True))
    ]
    return pd.DataFrame(rows, columns=None if rows else [*FIT_COLUMNS, "point"])


def results_table(
    outcomes: Mapping[FitName, Outcome], fronts: pd.DataFrame, own_measures: Iterable[str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return a row for each fit, and the bounds by which its hypervolumes were scaled."""
    results = pd.DataFrame(
        dict(zip(FIT_COLUMNS, fit, strict=True))
        | outcome.get("scores", {"error": outcome.get("error")})
        for fit, outcome in outcomes.items()
    )
    volumes, bounds = hypervolumes(fronts, shared_objectives(outcomes.values()))
    if len(volumes):
        results = results.merge(volumes, how="left", on=FIT_COLUMNS)
    return results.reindex(columns=[*FIT_COLUMNS, *BUILT_IN, *own_measures, "error"]), bounds
