"""An estimator's parameters as JSON, so that a loaded model can be cloned and fitted again."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from inspect import isfunction
from math import isfinite
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from pymoo_fuzzy import choice, objectives
from pymoo_fuzzy.fuzzy.memberships import SHAPES
from pymoo_fuzzy.fuzzy.reasonings import REASONINGS

# The functions that a file may name: the built-in objectives and choices.
_FUNCTIONS = {
    function.__name__: function
    for function in (*vars(objectives).values(), choice.knee, choice.most_accurate)
    if isfunction(function)
}
_SHAPES_AND_REASONINGS = {cls.__name__: cls for cls in (*SHAPES.values(), *REASONINGS.values())}


@dataclass(frozen=True)
class Unsaved:
    """Stands for a parameter, such as a function, that a model file does not hold."""

    kind: str


def to_json(value: Any) -> Any:
    """Return settings as JSON values. Objects are named, and never pickled."""
    value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
    if value is None or isinstance(value, str | int) or (type(value) is float and isfinite(value)):
        return value
    if type(value) is float:
        return {"float": str(value)}
    if isinstance(value, type):
        return {shape: name for name, shape in SHAPES.items()}.get(value, {"unsaved": "type"})
    if type(value) is list:
        return [to_json(item) for item in value]
    if type(value) is tuple:
        return {"tuple": to_json(list(value))}
    if isinstance(value, Mapping):
        return {"mapping": [to_json(list(item)) for item in value.items()]}
    if isfunction(value) and _FUNCTIONS.get(value.__name__) is value:
        return {"function": value.__name__}
    kind = value.kind if isinstance(value, Unsaved) else type(value).__name__
    # A knowledge base names every category, and the file holds its rules anyway.
    is_settings = kind != "KnowledgeBase" and (_parameters(value) or kind in _SHAPES_AND_REASONINGS)
    if is_settings and type(value).__module__.startswith(("pymoo_fuzzy.", "imblearn.")):
        return {"class": kind, "parameters": {k: to_json(v) for k, v in _parameters(value).items()}}
    return {"unsaved": kind}


def from_json(value: Any, find_class: Callable[[str], Any]) -> Any:
    """Return the settings that `to_json` wrote. Only classes that `find_class` knows are made."""
    if isinstance(value, list):
        return [from_json(item, find_class) for item in value]
    if not isinstance(value, dict):
        return value
    if "float" in value:
        return float(value["float"])
    if "tuple" in value:
        return tuple(from_json(value["tuple"], find_class))
    if "mapping" in value:
        return dict(from_json(value["mapping"], find_class))
    if "function" in value:
        return _FUNCTIONS.get(value["function"]) or Unsaved("function")
    if "unsaved" in value:
        return Unsaved(str(value["unsaved"]))
    parameters = {k: from_json(v, find_class) for k, v in value["parameters"].items()}
    cls = _SHAPES_AND_REASONINGS.get(value["class"]) or find_class(value["class"])
    # A small object checks its parts at once, so it cannot hold a placeholder.
    if cls is None or (is_dataclass(cls) and _has_unsaved(parameters)):
        return Unsaved(str(value["class"]))
    return cls(**parameters)


def unsaved_parameters(estimator: BaseEstimator) -> list[str]:
    """Return the names of a loaded model's parameters that its file did not hold."""
    public = (name for name in vars(estimator) if "_" not in (name[0], name[-1]))
    return [name for name in public if _has_unsaved(getattr(estimator, name))]


def refuse_unsaved(estimator: BaseEstimator) -> None:
    """Raise rather than fit a loaded model with settings other than those it was made with."""
    if names := unsaved_parameters(estimator):
        raise ValueError(
            f"The model file did not hold the parameter {names[0]!r}; give it with set_params "
            "before fitting again."
        )


def _parameters(value: Any) -> dict[str, Any]:
    if isinstance(value, BaseEstimator):
        return value.get_params(deep=False)
    if is_dataclass(value) and not isinstance(value, Unsaved):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return {}


def _has_unsaved(value: Any) -> bool:
    if isinstance(value, BaseEstimator):
        value = vars(value)
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(map(_has_unsaved, value))
    return isinstance(value, Unsaved)
