"""Describe settings and software, so that a result is reused only if neither has changed.

`repr` leaves settings out. A pickle names a function without its code, and cloudpickle adds line
numbers and a random key for each class, so a script's study would not resume. Hence the walk below.
"""

import hashlib
import json
import platform
import sys
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np
import pandas as pd

from pymoo_fuzzy.study.user_code import is_user_module, source_digests

_LIBRARIES = ("pymoo", "scikit-learn", "imbalanced-learn", "numpy", "scipy", "pandas", "numba")


def digest(description: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:32]


def library_versions() -> dict[str, str]:
    """The versions of the libraries that every result depends on."""
    return {name: metadata.version(name) for name in ("pymoo-fuzzy", *_LIBRARIES)}


def software() -> dict[str, str]:
    """Versions, and a digest of this package's code, which in a checkout changes without one."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    code = digest([file.read_text(encoding="utf-8") for file in files])
    return {"python": platform.python_version(), **library_versions(), "pymoo-fuzzy code": code}


def describe(value: Any) -> Any:
    """All that `value` holds, as data for JSON that is the same in every process.

    Classes and functions of installed libraries appear by name and version, a user's own by a
    digest of their source files and of the global values that they use.
    """
    return _Walk().describe(value)


class _Walk:
    def __init__(self) -> None:
        self._enclosing: list[int] = []
        self._definitions: dict[Any, str] = {}

    def describe(self, value: Any) -> Any:
        if value is None or type(value) in (bool, int, float, str):
            return value
        if isinstance(value, type | FunctionType | ModuleType):
            return self._definition(value)
        if id(value) in self._enclosing:
            return {"cycle": self._enclosing.index(id(value))}
        self._enclosing.append(id(value))
        description = self._contents(value)
        self._enclosing.pop()
        return description

    def _contents(self, value: Any) -> Any:
        if type(value) is list:
            return [self.describe(item) for item in value]
        if type(value) is tuple:
            return {"tuple": self.describe(list(value))}
        if type(value) is dict and all(type(key) is str for key in value):
            return {key: self.describe(item) for key, item in value.items()}
        if isinstance(value, set | frozenset):
            return {"set": sorted(self.describe(list(value)), key=json.dumps)}
        if isinstance(value, bytes | complex | np.generic):
            return {"value": repr(value)}
        if isinstance(value, np.ndarray | pd.DataFrame | pd.Series):
            return {"array": joblib.hash(value)}
        if isinstance(value, CodeType):
            return self.describe([value.co_code, value.co_consts, value.co_names])
        if isinstance(value, property):
            return self.describe(value.fget)
        if hasattr(value, "__wrapped__"):  # Static methods, caches and compiled functions.
            return self.describe(value.__wrapped__)
        return {"class": self.describe(type(value)), "state": self.describe(_state(value))}

    def _definition(self, value: Any) -> str:
        if value not in self._definitions:
            is_module = isinstance(value, ModuleType)
            module = value.__name__ if is_module else value.__module__ or ""
            name = module if is_module else f"{module}.{value.__qualname__}"
            self._definitions[value] = name  # What recursive code sees of itself.
            if is_user_module(module):
                version = digest([source_digests([module]), self.describe(_parts(value))])
            else:
                version = _installed_version(module)
                if isinstance(value, FunctionType) and "<locals>" in name:
                    version += " " + digest(self.describe(_closure(value)))
            self._definitions[value] = f"{name} {version}".strip()
        return self._definitions[value]


def _state(value: Any) -> Any:
    """What a pickle of an object would hold, other than its class."""
    try:
        reduced = value.__reduce_ex__(4)
    except TypeError:  # Locks, open files and the like.
        return repr(value)
    if isinstance(reduced, str):
        return reduced
    arguments = reduced[1]
    state, items, pairs = (*reduced, None, None, None)[2:5]
    extras = [part for part in arguments if part is not type(value)]
    extras += [*(items or ()), *(pairs or ())]
    return [state, extras] if extras else state


def _installed_version(module: str) -> str:
    """Empty for the modules that `software` covers."""
    top = module.partition(".")[0]
    if top == "pymoo_fuzzy" or top in sys.stdlib_module_names:
        return ""
    if version := getattr(sys.modules.get(top), "__version__", None):
        return str(version)
    return " ".join(map(metadata.version, metadata.packages_distributions().get(top, [])))


def _parts(value: type | FunctionType | ModuleType) -> Any:
    """What a user's definition depends on that its module's source files do not tell."""
    if isinstance(value, ModuleType):
        return None
    if isinstance(value, type):
        # Python's own bookkeeping on a class changes as the class is used.
        members = {
            name: member
            for name, member in vars(value).items()
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
        }
        return [value.__bases__, members]
    names = _names(value.__code__)
    used = {name: value.__globals__[name] for name in names if name in value.__globals__}
    parts = [value.__defaults__, value.__kwdefaults__, _closure(value), used]
    if "<" not in value.__qualname__ and source_digests([value.__module__ or ""]):
        return parts
    # A notebook has no file, a script changes with each method added, and lambdas share a name.
    return [*parts, value.__code__, source_digests(names)]


def _closure(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for block in inner for name in _names(block))]
