"""Refuse, before any work is done, to write where a user's other files would be lost."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pymoo_fuzzy.model.json_format import FORMAT


def check_output(name: str, is_replaceable: Callable[[Path], bool], others: Sequence[str]) -> None:
    """Raise unless `name` is a new file or one of its own kind, and is none of the `others`."""
    path = Path(name).resolve()
    if path in [Path(other).resolve() for other in others]:
        raise ValueError(f"{name} is given twice, but inputs and outputs must be different files.")
    if not path.parent.is_dir() or path.is_dir():
        raise ValueError(f"Cannot write {name}: give a file name in a folder that exists.")
    if path.is_file() and path.stat().st_size and not is_replaceable(path):
        raise ValueError(f"{name} is another kind of file, so it is not overwritten.")


def is_model(path: Path) -> bool:
    """Whether a model may take this file's place."""
    with path.open("rb") as file:
        return path.suffix.lower() == ".json" or FORMAT.encode() in file.read(100)


def is_page(path: Path) -> bool:
    """Whether a report may take this file's place."""
    return path.suffix.lower() in (".html", ".htm")
