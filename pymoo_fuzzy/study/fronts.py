"""Each fit's Pareto front, and hypervolumes that can be compared across methods."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pymoo.indicators.hv import HV

from pymoo_fuzzy.study.measures import FIT_COLUMNS
from pymoo_fuzzy.study.store import Outcome

#: The reference point in every objective, once its best value is scaled to 0 and its worst to 1.
REFERENCE = 1.1


def model_front(model: Any, X: pd.DataFrame, y: pd.Series) -> Outcome:
    """Return a fitted model's front, scored on these rows, and its objectives; or nothing."""
    if hasattr(model, "trade_off"):
        # A class of one row is in no training fold when it is in the test fold.
        known = y.isin(model.classes_).to_numpy()
        front = model.trade_off(X[known], y[known]).select_dtypes("number")
        objectives = list(getattr(model, "objective_names_", ()))
        return {"front": front.to_dict("list"), "objectives": objectives}
    if hasattr(model, "best_estimator_"):
        return model_front(model.best_estimator_, X, y)
    if hasattr(model, "steps"):
        *earlier, last = (step for _, step in model.steps)
        for step in earlier:
            X = step.transform(X) if hasattr(step, "transform") else X
        return model_front(last, X, y)
    return {}


def shared_objectives(outcomes: Iterable[Outcome]) -> list[str]:
    """Return the objectives that every front was optimised for, or none if they differ."""
    kinds = {tuple(sorted(outcome["objectives"])) for outcome in outcomes if "front" in outcome}
    return list(kinds.pop()) if len(kinds) == 1 else []


def hypervolumes(
    fronts: pd.DataFrame, objectives: list[str]
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return each fit's two hypervolumes, and each data set's best and worst objective values.

    Without `objectives`, fronts are measured by balanced error against rules.
    """
    volumes, bounds = [], {}
    for dataset, points in fronts.groupby("dataset", sort=False):
        train = _objective_values(points, objectives, prefix="train_")
        test = _objective_values(points, objectives, prefix="")
        finite = pd.concat([train, test]).replace([-np.inf, np.inf], np.nan)
        best, worst = finite.min(), finite.max()
        bounds[str(dataset)] = {name: [float(best[name]), float(worst[name])] for name in finite}
        span = (worst - best).replace(0, 1)
        train_F, test_F = (((values - best) / span).to_numpy(float) for values in (train, test))
        for fit, rows in points.groupby(FIT_COLUMNS, sort=False).indices.items():
            volumes.append([*fit, _hypervolume(test_F[rows]), _hypervolume(train_F[rows])])
    table = pd.DataFrame(volumes, columns=[*FIT_COLUMNS, "hypervolume", "train_hypervolume"])
    return table, bounds


def _objective_values(points: pd.DataFrame, objectives: list[str], prefix: str) -> pd.DataFrame:
    if objectives:
        return pd.DataFrame({name: points[prefix + name] for name in objectives})
    error = 1 - points[prefix + "balanced_accuracy"]
    return pd.DataFrame({"1 - balanced_accuracy": error, "rules": points["rules"]})


def _hypervolume(F: np.ndarray) -> float:
    """Return the share of the box between the origin and the reference point that F dominates."""
    if np.isnan(F).any():
        return np.nan
    return float(HV(ref_point=np.ones(F.shape[1]))(F / REFERENCE))
