"""Parquet files."""

from contextlib import suppress
from pathlib import Path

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
            metadata = parquet.read_metadata(file)
            table = _load(path, metadata, expected)
        except (pa.ArrowInvalid, OSError) as error:
            cause = quote(str(error))
            raise ValueError(f"the file is not a Parquet file, or is damaged: {cause}") from None
    grid = Grid(expected.spell(table.column_names), table, _locate, ".")
    return to_frame(grid, expected, _categoricals(metadata.schema.to_arrow_schema(), expected))


def _locate(row: int) -> str:
    return "the header" if row < 0 else f"row {row + 1}"


def _load(path: Path, metadata: parquet.FileMetaData, expected: ExpectedColumns) -> pa.Table:
    check_width(metadata.num_columns - len(expected.dropped))
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema not in expected.dropped]
    _check_size(path, chunks)
    names = metadata.schema.to_arrow_schema().names
    kept = [name for name in names if name not in expected.dropped]
    # As dictionaries, texts that repeat are held once. Arrow cannot read deltas so.
    deltas = _encoded_as(chunks, {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"})
    texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
    frame = pd.read_parquet(
        path,
        columns=kept,
        read_dictionary=list(texts - deltas),
        dtype_backend="pyarrow",
        # In nanoseconds, a date beyond 1677 to 2262 would wrap around.
        coerce_int96_timestamp_unit="us",
    )
    if named := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(named)
    table = pa.Table.from_pandas(frame.rename(columns=str), preserve_index=False)
    # Impala and older Spark store text as bytes. Other bytes fail the cast, and stay as they are.
    for place, field in enumerate(table.schema):
        if field.type == pa.dictionary(pa.int32(), pa.binary()):
            with suppress(pa.ArrowInvalid):
                texts = table[place].cast(pa.dictionary(pa.int32(), pa.string()))
                table = table.set_column(place, field.name, texts)
    # The columns that were not read keep their places, so that the last is still the last.
    for place, name in enumerate(names):
        if name in expected.dropped and name not in named:
            table = table.add_column(
                min(place + len(named), table.num_columns), name, pa.nulls(len(table))
            )
    return table


def _categoricals(schema: pa.Schema, expected: ExpectedColumns) -> dict[str, bool]:
    """Tell of each column that is declared categorical whether it is ordered."""
    ordered = {f.name: f.type.ordered for f in schema if pa.types.is_dictionary(f.type)}
    # Arrow forgets that a column of numbers was categorical, but pandas leaves a note of it.
    for column in (schema.pandas_metadata or {}).get("columns", ()):
        if column["pandas_type"] == "categorical":
            ordered[column["field_name"]] = column["metadata"]["ordered"]
    return dict(zip(expected.spell(ordered), ordered.values(), strict=True))


def _encoded_as(chunks: list[parquet.ColumnChunkMetaData], encodings: set[str]) -> set[str]:
    return {chunk.path_in_schema for chunk in chunks if encodings & set(chunk.encodings)}


def _check_size(path: Path, chunks: list[parquet.ColumnChunkMetaData]) -> None:
    if (n_cells := sum(chunk.num_values for chunk in chunks)) > MAX_PARQUET_CELLS:
        raise ValueError(f"there are {n_cells} cells; the limit is {MAX_PARQUET_CELLS}")
    n_bytes = sum(chunk.total_uncompressed_size for chunk in chunks)
    check_unpacked_size(path, n_bytes)
    # Texts that are stored as changes to the one before show their size only when read.
    if deltas := _encoded_as(chunks, {"DELTA_BYTE_ARRAY"}):
        with parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(batch_size=1_000, columns=list(deltas)):
                n_bytes += batch.nbytes
                check_unpacked_size(path, n_bytes)
