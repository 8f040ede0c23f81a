"""The model file, in both directions. docs/model-format.md describes it.

Nothing in a file is run, and every part is checked before use.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pymoo_fuzzy.fuzzy.rules import Trapezoid
from pymoo_fuzzy.limits import MAX_MODEL_BYTES
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.reader import Reader, require
from pymoo_fuzzy.model.saved_settings import from_json, to_json
from pymoo_fuzzy.model.writer import Writer

FORMAT, VERSION = "pymoo-fuzzy model", 3

_DAMAGE = (AttributeError, IndexError, OverflowError, RecursionError, TypeError, ValueError)
_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def model_json(estimator: Any, fitted: Fitted) -> bytes:
    """Return the content of a model file."""
    # A user's subclass loads as the class of ours that it extends.
    ours = next(cls for cls in type(estimator).__mro__ if cls.__module__.startswith("pymoo_fuzzy."))
    settings = {name: to_json(getattr(estimator, name)) for name in ours().get_params(deep=False)}
    document = {
        "format": FORMAT,
        "version": VERSION,
        **Writer(fitted).document(),
        "estimator": {"class": ours.__name__, "parameters": settings},
    }
    lines = ",\n".join(f"  {_json(key)}: {_lines(value)}" for key, value in document.items())
    content = f"{{\n{lines}\n}}\n".encode()
    if len(content) > MAX_MODEL_BYTES:
        raise ValueError(f"The model would take more than the limit of {MAX_MODEL_BYTES:,} bytes.")
    return content


def read_model(path: str | os.PathLike[str], find_class: Callable[[str], Any]) -> Any:
    """Return the fitted estimator in a file. Only classes that `find_class` knows are made."""
    if Path(path).stat().st_size > MAX_MODEL_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_MODEL_BYTES:,} bytes.")
    try:
        document = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or is not a model file: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a pymoo-fuzzy model file.")
    if type(version := document.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, which is newer than this pymoo-fuzzy reads "
            f"({VERSION}). Upgrade pymoo-fuzzy."
        )
    try:
        require(type(version) is int and version > 0, f"its version is {version!r}")
        for migrate in (_from_version_1, _from_version_2)[document["version"] - 1 :]:
            document = migrate(document)
        estimator = from_json(document["estimator"], find_class)
        require(hasattr(estimator, "set_fitted"), "it names no estimator of ours")
        return estimator.set_fitted(Reader(document).fitted())
    except KeyError as error:
        raise ValueError(f"{path} is damaged: {error} is missing or unknown.") from None
    except _DAMAGE as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 has no mean degrees, profiles or operating point, and its fitted model is last."""

    def model(part: dict[str, Any]) -> dict[str, Any]:
        return {**part, "means": [], "threshold": None, "tuned_features": []}

    return {
        **model(document),
        "other_models": [model(part) for part in document["smaller_models"]],
        "point": len(document["smaller_models"]),
        "objectives": {},
        "profiles": [],
        "runs": [{"G": None, "constraints": [], **run} for run in document["runs"]],
        "fitted_by": "0.1.0",
        "operating_point": None,
    }


def _from_version_2(document: dict[str, Any]) -> dict[str, Any]:
    """Version 2 counts weights as rows, and has only trapezoids and one reasoning for a front."""

    def feature(part: dict[str, Any]) -> dict[str, Any]:
        fields = {key: value for key, value in part.items() if key != "trapezoids"}
        shapes = (zip(Trapezoid._fields[1:], c, strict=True) for c in part.get("trapezoids", ()))
        named = [{"kind": "trapezoid"} | {k: v for k, v in s if v is not None} for s in shapes]
        return fields | {"shapes": named} if named else fields

    def model(part: dict[str, Any]) -> dict[str, Any]:
        tuned = list(map(feature, part["tuned_features"]))
        return part | {
            "risk_defaults": [],
            "weight_bounds": None,
            "exponents": {},
            "reasoning": document["reasoning"],
            "tuned_features": tuned,
        }

    return {
        **model(document),
        "other_models": list(map(model, document["other_models"])),
        "features": list(map(feature, document["features"])),
        "class_rows": document["class_sizes"],
        "class_order": list(range(len(document["classes"]))),
        "profiles": [{**profile, "values": []} for profile in document["profiles"]],
        "estimator": _without_old_settings(document["estimator"]),
        "one_hot": [],
        "curve_bounds": [],
    }


def _without_old_settings(value: Any) -> Any:
    """Leave out the settings of version 2's learner, which only a new fit would have read."""
    if isinstance(value, list):
        return list(map(_without_old_settings, value))
    if not isinstance(value, dict):
        return value
    if value.get("class") == "SoftMarking":
        kept = {k: v for k, v in value["parameters"].items() if k in ("ridge", "evidence")}
        return {**value, "parameters": kept}
    items = (item for item in value.items() if item != ("max_conditions", None))
    return {key: _without_old_settings(inner) for key, inner in items}


def _lines(value: Any) -> str:
    """One line for each rule, feature, curve or run."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n    " + ",\n    ".join(map(_json, value)) + "\n  ]"
    return _json(value)
