"""Refuse a file that is past a limit, before it is expanded."""

from pathlib import Path

from pymoo_fuzzy.limits import (
    MAX_FEATURES,
    MAX_FILE_COLUMNS,
    MAX_UNPACKED_BYTES,
    MAX_UNPACKED_RATIO,
)


def check_width(n_columns: int) -> None:
    """Refuse more columns than any model could use."""
    if n_columns > MAX_FILE_COLUMNS:
        raise ValueError(f"there are {n_columns} columns; the limit is {MAX_FEATURES} features")


def check_unpacked_size(path: Path, n_bytes: int) -> None:
    """Refuse a file that unpacks to far more than real tables do."""
    limit = max(MAX_UNPACKED_BYTES, MAX_UNPACKED_RATIO * path.stat().st_size)
    if n_bytes > limit:
        raise ValueError(f"the file unpacks to over {limit >> 20} MiB, the limit for its size")
