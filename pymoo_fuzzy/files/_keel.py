"""KEEL and ARFF files."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pymoo_fuzzy.files._keel_header import (
    NUMERIC_KINDS,
    Attribute,
    Header,
    read_header,
    split_list,
    strip_comment,
    unquote,
)
from pymoo_fuzzy.files._needs import Needs
from pymoo_fuzzy.files._text import BATCH_CELLS, open_text, quote, quote_all
from pymoo_fuzzy.files._whole import is_whole, narrow

_MISSING = ("?", "<null>", "")
_MOST_INTEGER_CLASSES = 26


def read_keel(path: Path, needs: Needs) -> tuple[pd.DataFrame, Header]:
    """Read every column of a KEEL or ARFF file, and its header."""
    with open_text(path) as file:
        lines = ((n, text) for n, text in enumerate(map(strip_comment, file), 1) if text)
        header = read_header(lines)
        parts: dict[str, list[np.ndarray]] = {name: [] for name in header.attributes}
        for numbers, rows in _batches(lines, len(parts)):
            for name, cells in zip(parts, zip(*rows, strict=True), strict=True):
                parts[name].append(_convert(name, header.attributes[name], cells, numbers, needs))
    if not any(parts.values()):
        raise ValueError("there are no rows below @data")
    columns = {name: np.concatenate(arrays) for name, arrays in parts.items()}
    for name, values in columns.items():
        if header.attributes[name].kind != "real":
            columns[name] = narrow(values)
    return pd.DataFrame(columns), header


def declared_target(header: Header) -> str:
    """Name the class column: the output, else the one that is no input, else the last."""
    if len(set(header.outputs)) > 1:
        raise ValueError(f"there are several outputs; name the target: {quote_all(header.outputs)}")
    inputs = set(header.inputs)
    others = [name for name in header.attributes if name not in inputs]
    return (header.outputs or others or list(header.attributes))[-1]


def declared_features(header: Header, target: str) -> list[str]:
    """Name the columns that may be used to predict the target."""
    usable = set(header.inputs or header.attributes)
    # One output must not give away another, but it may help to predict an input.
    outputs = set(header.outputs)
    usable = usable - outputs if target in outputs else usable | outputs
    return [name for name in header.attributes if name in usable and name != target]


def check_classes(target: pd.Series, attribute: Attribute) -> None:
    """Refuse the target of a regression data set."""
    if attribute.kind not in NUMERIC_KINDS:
        return
    values = target.dropna().unique()
    if attribute.kind == "real" or len(values) > _MOST_INTEGER_CLASSES or not is_whole(values):
        raise ValueError(
            f"line {attribute.line}: the target {quote(str(target.name))} is numeric "
            f"({attribute.kind}, {len(values)} values), and a continuous target has no classes; "
            "name another target, or declare its classes as {a, b}"
        )


def _batches(
    lines: Iterator[tuple[int, str]], width: int
) -> Iterator[tuple[list[int], list[list[str]]]]:
    numbers, rows = [], []
    for number, line in lines:
        if line[0] == "@" and line.lower().startswith(("@relation", "@attribute", "@data")):
            raise ValueError(
                f"line {number}: a second header starts among the rows, as if the file were "
                "written twice or two files were joined; keep one header"
            )
        if line[0] == "{":
            raise ValueError(f"line {number}: sparse rows are not supported; write every value")
        row = split_list(line)
        if len(row) != width:
            raise ValueError(
                f"line {number}: expected {width} values, found {len(row)} in {quote(line)}"
            )
        numbers.append(number)
        rows.append(row)
        if len(rows) * width >= BATCH_CELLS:
            yield numbers, rows
            numbers, rows = [], []
    if rows:
        yield numbers, rows


def _convert(
    name: str, attribute: Attribute, cells: Sequence[str], lines: list[int], needs: Needs
) -> np.ndarray:
    numeric = attribute.kind in NUMERIC_KINDS and name not in needs.categories
    # float() would take Python's 1_000.
    if numeric and "_" not in "".join(cells):
        try:
            return np.fromiter(map(float, cells), float, len(cells))
        except ValueError:
            pass
    meanings: dict[str, str | float] = {}
    for cell in dict.fromkeys(cells):
        try:
            meanings[cell] = _meaning(cell, attribute, numeric, name in needs.categories)
        except ValueError:
            if needs.uses(name):
                expected = (
                    "a number" if numeric else f"one of {quote_all(sorted(attribute.values))}"
                )
                raise ValueError(
                    f"line {lines[cells.index(cell)]}: {quote(cell.strip())} in column "
                    f"{quote(name)} is not {expected}; correct it, or write ? if it is missing"
                ) from None
            meanings[cell] = math.nan if numeric else unquote(cell)
    return np.array([meanings[cell] for cell in cells], dtype=float if numeric else object)


def _meaning(cell: str, attribute: Attribute, numeric: bool, any_category: bool) -> str | float:
    if cell.strip() in _MISSING:
        return math.nan
    text = unquote(cell)
    if numeric and "_" not in text:
        return float(text)
    if not numeric and (any_category or attribute.kind != "nominal" or text in attribute.values):
        return text
    raise ValueError(text)
