"""KEEL and ARFF files."""

import io
import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from pymoo_fuzzy.data.numerals import is_whole, to_integers_if_whole
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._keel_header import (
    NUMERIC_KINDS,
    Attribute,
    Header,
    read_header,
    split_row,
    strip_comment,
    unquote,
)
from pymoo_fuzzy.files._quoting import quote, quote_all

_MISSING = ("?", "<null>", "")
_MAX_INTEGER_CLASSES = 26
# Cells are converted in batches, so that a large file is never held as one string per cell.
_BATCH_CELLS = 200_000
_WEIGHT = re.compile(r"[,\s]\{\s*+(\d++\.?\d*+(?:[eE][-+]?\d+)?|\.\d++)\s*+\}$")


def read_keel(content: bytes, expected: ExpectedColumns) -> tuple[pd.DataFrame, Header]:
    """Read every column of a KEEL or ARFF file, and its header with the weights of the rows."""
    with io.TextIOWrapper(io.BytesIO(content), "utf-8-sig") as file:
        lines = ((n, text) for n, text in enumerate(map(strip_comment, file), 1) if text)
        header = read_header(lines)
        parts: dict[str, list[np.ndarray]] = {name: [] for name in header.attributes}
        rows = _rows(lines, header)
        while batch := list(islice(rows, _BATCH_CELLS // len(parts) + 1)):
            numbers, *columns = zip(*batch, strict=True)
            for (name, attribute), cells in zip(header.attributes.items(), columns, strict=True):
                parts[name].append(_convert(name, attribute, cells, numbers, expected))
    if not header.weights:
        raise ValueError("there are no rows below @data")
    table = {name: np.concatenate(arrays) for name, arrays in parts.items()}
    for name, values in table.items():
        attribute = header.attributes[name]
        if values.dtype == float and attribute.kind != "real":
            table[name] = to_integers_if_whole(values)
        elif attribute.kind == "nominal" and name not in expected.verbatim:
            # Where a fault does not matter, values that are not declared come last.
            categories = pd.Index([*attribute.values, *pd.unique(values)]).dropna().unique()
            table[name] = pd.Categorical(values, categories)
    return pd.DataFrame(table), header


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
    if attribute.kind == "real" or len(values) > _MAX_INTEGER_CLASSES or not is_whole(values).all():
        raise ValueError(
            f"line {attribute.line}: the target {quote(str(target.name))} is numeric "
            f"({attribute.kind}, {len(values)} values), and a continuous target has no classes; "
            "name another target, or declare its classes as {a, b}"
        )


def _rows(lines: Iterator[tuple[int, str]], header: Header) -> Iterator[tuple]:
    """Yield each row's line number and cells, and add its weight to the header."""
    width = len(header.attributes)
    percent_in_values = any(
        attribute.kind == "string" or "%" in "".join(attribute.values)
        for attribute in header.attributes.values()
    )
    for number, line in lines:
        if line[0] == "@" and line.lower().startswith(("@relation", "@attribute", "@data")):
            raise ValueError(
                f"line {number}: a second header starts among the rows, as if the file were "
                "written twice or two files were joined; keep one header"
            )
        if line[0] == "{":
            raise ValueError(f"line {number}: sparse rows are not supported; write every value")
        if "%" in line:
            line = strip_comment(line, percent_in_values)
        weight = _WEIGHT.search(line) if line.endswith("}") else None
        header.weights.append(float(weight[1]) if weight else 1.0)
        row = split_row(
            line[: weight.start()].rstrip().removesuffix(",") if weight else line, width
        )
        if len(row) != width:
            raise ValueError(
                f"line {number}: expected {width} values, found {len(row)} in {quote(line)}"
            )
        yield number, *row


def _convert(
    name: str,
    attribute: Attribute,
    cells: Sequence[str],
    lines: Sequence[int],
    expected: ExpectedColumns,
) -> np.ndarray:
    as_text = name in expected.text or name in expected.verbatim
    numeric = attribute.kind in NUMERIC_KINDS and not as_text
    # float() would take Python's 1_000.
    if numeric and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.fromiter(map(float, cells), float, len(cells))
    # Rows to predict may bring new categories.
    declared = None if as_text or attribute.kind != "nominal" else set(attribute.values)
    gaps = () if name in expected.verbatim else expected.gaps
    meanings: dict[str, str | float] = {}
    for cell in dict.fromkeys(cells):
        try:
            meanings[cell] = _meaning(cell, numeric, declared, gaps)
        except ValueError:
            if expected.uses(name):
                wanted = "a number" if numeric else f"one of {quote_all(attribute.values)}"
                raise ValueError(
                    f"line {lines[cells.index(cell)]}: {quote(cell.strip())} in column "
                    f"{quote(name)} is not {wanted}; correct it, or write ? if it is missing"
                ) from None
            meanings[cell] = math.nan if numeric else unquote(cell)
    return np.array([meanings[cell] for cell in cells], dtype=float if numeric else object)


def _meaning(
    cell: str, numeric: bool, declared: set[str] | None, gaps: Collection[str]
) -> str | float:
    text = unquote(cell)
    if cell.strip() in _MISSING or text in gaps:
        return math.nan
    if numeric and "_" not in text:
        return float(text)
    if not numeric and (declared is None or text in declared):
        return text
    raise ValueError(text)
