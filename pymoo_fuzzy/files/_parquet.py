"""Parquet files."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._layout import Grid
from pymoo_fuzzy.files._quoting import quote
from pymoo_fuzzy.files._sizes import check_unpacked_size, check_width
from pymoo_fuzzy.files._tables import to_frame
from pymoo_fuzzy.limits import MAX_PARQUET_CELLS


def read_parquet(path: Path, expected: ExpectedColumns) -> pd.DataFrame:
    """Read the columns of a Parquet file, a named index among them."""
    with path.open("rb") as file:
        try:
            table, categorical = _load(path, parquet.read_metadata(file), expected)
        except (pa.ArrowInvalid, OSError) as error:
            cause = quote(str(error))
            raise ValueError(f"the file is not a Parquet file, or is damaged: {cause}") from None
    grid = Grid(expected.spell(table.column_names), table, _locate, ".")
    return to_frame(grid, expected, categorical)


def _locate(row: int) -> str:
    return "the header" if row < 0 else f"row {row + 1}"


def _load(
    path: Path, metadata: parquet.FileMetaData, expected: ExpectedColumns
) -> tuple[pa.Table, dict[str, bool]]:
    """Give the table, and for each declared categorical whether it is ordered."""
    schema = metadata.schema.to_arrow_schema()
    stored = [name for name in schema.names if not name.startswith("__index_level_")]
    spelled = dict(zip(stored, expected.spell(stored), strict=True))
    kept = [name for name in spelled if spelled[name] not in expected.dropped]
    _check_size(path, metadata, expected.dropped)
    # As dictionaries, texts that repeat are held once.
    texts = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    with parquet.ParquetFile(path, metadata=metadata, read_dictionary=texts) as file:
        read = file.read(kept)
    gaps = pa.nulls(metadata.num_rows)
    columns = dict(zip(read.column_names, read.columns, strict=True))
    table = pa.table([columns.get(name, gaps) for name in stored], names=stored)

    notes = schema.pandas_metadata or {}
    for index in notes.get("index_columns", ()):
        if isinstance(index, str) and index in spelled:
            table = table.drop_columns(index).add_column(0, index, table[index])
        elif isinstance(index, dict) and index["name"] not in (None, *stored):
            numbers = index["start"] + index["step"] * np.arange(len(table))
            table = table.add_column(0, str(index["name"]), [numbers])
    categorical = {f.name: f.type.ordered for f in schema if pa.types.is_dictionary(f.type)}
    # Arrow forgets that a column of numbers was categorical, but pandas leaves a note of it.
    for column in notes.get("columns", ()):
        if column["pandas_type"] == "categorical":
            categorical[column["field_name"]] = column["metadata"]["ordered"]
    return table, {spelled[name]: categorical[name] for name in kept if name in categorical}


def _check_size(path: Path, metadata: parquet.FileMetaData, dropped: Collection[str]) -> None:
    check_width(metadata.num_columns - len(dropped))
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema not in dropped]
    if (n_cells := sum(chunk.num_values for chunk in chunks)) > MAX_PARQUET_CELLS:
        raise ValueError(f"there are {n_cells} cells; the limit is {MAX_PARQUET_CELLS}")
    check_unpacked_size(path, sum(chunk.total_uncompressed_size for chunk in chunks))
