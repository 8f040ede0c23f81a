"""Find the source files that a user's own code can reach."""

import ast
import hashlib
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path

# For each file: its latest import, and its digest when that import was first seen here.
_first_seen: dict[Path, tuple[ModuleSpec | None, str]] = {}


def is_user_module(module: str) -> bool:
    """Whether a module is the user's own: neither Python's, nor ours, nor installed."""
    top = module.partition(".")[0]
    if top == "pymoo_fuzzy" or top in sys.stdlib_module_names:
        return False
    return not any(
        {"site-packages", "dist-packages"}.intersection(path.parts) for path in _locations(top)
    )


def source_digests(modules: Iterable[str]) -> list[str]:
    """Digest each file of these modules' packages, and of the user's packages that they import.

    Installed packages, the running script and names that are no module give nothing.
    """
    digests, visited, pending = [], set(), list(modules)
    while pending:
        top = pending.pop().partition(".")[0]
        if top not in visited and is_user_module(top):
            for path in _locations(top):
                for file in path.rglob("*.py") if path.is_dir() else [path]:
                    source = file.read_bytes()
                    name = ".".join(file.relative_to(path.parent).with_suffix("").parts)
                    digests.append(f"{name} {_digest(name, file, source)}")
                    pending += _imported_modules(source)
        visited.add(top)
    return sorted(digests)


def _locations(top: str) -> list[Path]:
    """A top-level module's file, or a package's folders, found without importing it."""
    spec = None
    with suppress(ValueError):  # Raised for a module that was made without a file.
        spec = find_spec(top) if top not in ("", "__main__") else None
    if spec is None:
        return []
    paths = spec.submodule_search_locations or [spec.origin or ""]
    return [Path(path) for path in paths if path and Path(path).exists()]


def _digest(module: str, file: Path, source: bytes) -> str:
    """A file that was edited but not imported again is told from both of its versions."""
    now = hashlib.sha256(source).hexdigest()
    spec = getattr(sys.modules.get(module.removesuffix(".__init__")), "__spec__", None)
    earlier_spec, loaded = _first_seen.get(file, (None, now))
    if spec is None or (earlier_spec is not None and earlier_spec is not spec):
        loaded = now
    _first_seen[file] = spec, loaded
    return now if loaded == now else loaded + now


@lru_cache(maxsize=1024)
def _imported_modules(source: bytes) -> list[str]:
    modules = []
    with suppress(SyntaxError, ValueError):  # A file that cannot run imports nothing.
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.level == 0 and node.module:
                modules.append(node.module)
    return modules
