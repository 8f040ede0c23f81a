"""Describe settings and software, so that a result is reused only if neither has changed.

`repr` leaves settings out, and a pickle both differs between runs and names a function without
its code. Hence the walk below.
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

_LIBRARIES = (
    "pymoo-fuzzy",
    "pymoo",
    "scikit-learn",
    "imbalanced-learn",
    "numpy",
    "scipy",
    "pandas",
    "numba",
)


def digest(description: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(description).encode()).hexdigest()[:32]


def library_versions() -> dict[str, str]:
    """The versions of the libraries that every result depends on."""
    return {name: metadata.version(name) for name in _LIBRARIES}


def software() -> dict[str, str]:
    """Versions, and a digest of this package's code, which in a checkout changes without one."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    code = digest([file.read_text(encoding="utf-8") for file in files])
    return {"python": platform.python_version(), **library_versions(), "pymoo-fuzzy code": code}


def describe(value: Any) -> Any:
    """All that `value` holds, as data for JSON that is the same in every process.

    Classes and functions of installed libraries appear by name and version, a user's own by a
    digest of their code and of the global values that it uses.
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
        if type(value) is dict:
            if all(type(key) is str for key in value):
                return {key: self.describe(item) for key, item in value.items()}
            return {"dict": self.describe(list(value.items()))}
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
        return {"class": self.describe(type(value)), "state": self._state(value)}

    def _state(self, value: Any) -> Any:
        try:
            recipe = value.__reduce_ex__(4)
        except TypeError:  # Locks, open files and the like.
            return repr(value)
        if isinstance(recipe, str):
            return recipe
        arguments = recipe[1]
        state, items, pairs = (*recipe, None, None, None)[2:5]
        extras = [part for part in arguments if part is not type(value)]
        extras += [*(items or ()), *(pairs or ())]
        return self.describe([state, extras] if extras else state)

    def _definition(self, value: Any) -> str:
        if value not in self._definitions:
            is_module = isinstance(value, ModuleType)
            module = value.__name__ if is_module else value.__module__ or ""
            name = module if is_module else f"{module}.{value.__qualname__}"
            self._definitions[value] = name  # What recursive code sees of itself.
            version = _installed_version(module)
            if version is None:
                version = digest(self.describe(_code(value)))
            elif isinstance(value, FunctionType) and "<locals>" in name:
                version += " " + digest(self.describe(_closure(value)))
            self._definitions[value] = f"{name} {version}".strip()
        return self._definitions[value]


def _installed_version(module: str) -> str | None:
    """None for a user's own module, and empty for those that `software` covers."""
    top = module.partition(".")[0]
    if top == "pymoo_fuzzy" or top in sys.stdlib_module_names:
        return ""
    package: Any = sys.modules.get(top)
    folders = Path(getattr(package, "__file__", None) or "").parts
    if top == "__main__" or {"site-packages", "dist-packages"}.isdisjoint(folders):
        return None
    if hasattr(package, "__version__"):
        return str(package.__version__)
    return " ".join(map(metadata.version, metadata.packages_distributions().get(top, [])))


def _code(value: type | FunctionType | ModuleType) -> Any:
    if isinstance(value, ModuleType):
        file = getattr(value, "__file__", None)
        return file and Path(file).read_bytes()
    if isinstance(value, type):
        # Python's own bookkeeping on a class changes as the class is used.
        members = {
            name: member
            for name, member in vars(value).items()
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_"))
        }
        return [value.__bases__, members]
    used = {n: value.__globals__[n] for n in _names(value.__code__) if n in value.__globals__}
    return [value.__code__, value.__defaults__, value.__kwdefaults__, _closure(value), used]


def _closure(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]


def _names(code: CodeType) -> list[str]:
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for block in inner for name in _names(block))]
