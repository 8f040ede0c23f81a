"""scikit-learn's nested parameters, for parts that are not estimators."""

from collections import defaultdict
from dataclasses import fields, is_dataclass, replace
from functools import singledispatch
from numbers import Real
from typing import Any, Self

from sklearn.base import BaseEstimator, clone


class NestedParameters(BaseEstimator):
    """Lets `get_params` and `set_params` reach into dataclasses and pymoo's objects.

    Setting `search__marking__ridge` gives the estimator a changed copy of its `search`. The object
    that the user passed in stays as it was.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters and, if `deep`, those of their parts as `part__name`."""
        own = super().get_params(deep=False)
        return _with_nested(self, own) if deep else own

    def set_params(self, **params: Any) -> Self:
        """Set parameters, also those of parts as `part__name`. On an error, none is set."""
        for name, value in _resolve(self, params).items():
            setattr(self, name, value)
        return self

    def _expanded(self, name: str) -> Any:
        """Return the object that a parameter stands for, such as `Labels(5)` for `labels=5`.

        A dataclass among the parameters may have this method too.
        """
        return getattr(self, name)


@singledispatch
def parameters_of(part: Any) -> dict[str, Any]:
    """Return an object's own parameters. Other kinds of object can be registered."""
    if isinstance(part, type):
        return {}
    if hasattr(part, "get_params"):
        return part.get_params(deep=False)
    if is_dataclass(part):
        return {field.name: getattr(part, field.name) for field in fields(part) if field.init}
    return {}


@singledispatch
def with_parameters(part: Any, changes: dict[str, Any]) -> Any:
    """Return a copy of an object with some of `parameters_of` changed."""
    return replace(part, **changes)


def _part(owner: Any, name: str, values: dict[str, Any]) -> Any:
    """Return the object that a parameter would stand for if the owner had these values."""
    value = values[name]
    if not hasattr(owner, "_expanded"):
        return value
    # Not `copy.copy`, for which an estimator would pickle its parts.
    twin = object.__new__(type(owner))
    vars(twin).update(vars(owner) | values)
    try:
        return twin._expanded(name)
    except ValueError:  # as in scikit-learn, it is `fit` that reports a bad value
        return value


def _deep_parameters(part: Any) -> dict[str, Any]:
    if hasattr(part, "get_params") and not isinstance(part, type):
        return part.get_params()
    return _with_nested(part, parameters_of(part))


def _with_nested(owner: Any, own: dict[str, Any]) -> dict[str, Any]:
    parameters = dict(own)
    for name in own:
        inner = _deep_parameters(_part(owner, name, own))
        parameters.update({f"{name}__{key}": item for key, item in inner.items()})
    return parameters


def _resolve(owner: Any, params: dict[str, Any]) -> dict[str, Any]:
    """Return new values for the owner's own parameters, with nested changes made in copies."""
    own, changes = parameters_of(owner), {}
    nested: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in params.items():
        name, _, rest = key.partition("__")
        if name not in own:
            raise ValueError(
                f"Invalid parameter {name!r} for {type(owner).__name__}. "
                f"Valid parameters are: {sorted(own)}."
            )
        if rest:
            nested[name][rest] = value
        else:
            changes[name] = value
    # The default algorithm depends on the other parts, so it comes last.
    for name in sorted(nested, key=lambda name: name == "algorithm"):
        part, inner = _part(owner, name, own | changes), nested[name]
        current = _deep_parameters(part)
        if not current:
            raise ValueError(f"Cannot set {name}__{next(iter(inner))}, since {name} is {part!r}.")
        # Restating what `get_params` reports leaves a part as it is, and a default implied.
        if any(key not in current or not _is_same(inner[key], current[key]) for key in inner):
            changes[name] = _changed_copy(part, inner)
    return changes


def _changed_copy(part: Any, params: dict[str, Any]) -> Any:
    if hasattr(part, "get_params"):
        return clone(part).set_params(**params)
    return with_parameters(part, _resolve(part, params))


def _is_same(new: Any, old: Any) -> bool:
    """Whether two values are one object, or are equal with no array to compare."""
    if isinstance(new, Real) and isinstance(old, Real):
        return new == old
    if new is old or type(new) is not type(old):
        return new is old
    if isinstance(new, str) or (isinstance(new, tuple | list | dict) and not new):
        return new == old
    new_parts, old_parts = parameters_of(new), parameters_of(old)
    return is_dataclass(new) and all(_is_same(new_parts[k], old_parts[k]) for k in new_parts)
