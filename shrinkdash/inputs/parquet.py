"""Parquet to columns."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from shrinkdash.inputs.grid import EMPTY, Grid
from shrinkdash.inputs.limits import check_size
from shrinkdash.refusal import Refusal


def read_parquet(stream: pa.NativeFile) -> Grid:
    file = pyarrow.parquet.ParquetFile(stream)
    check_size(rows=file.metadata.num_rows, columns=file.metadata.num_columns)
    # The sizes that the file states are of its encoded pages, which one long value repeated keeps tiny.
    batches, size = [], 0
    for batch in file.iter_batches(batch_size=1 << 13):
        size += batch.nbytes
        check_size(size=size)
        batches.append([_text(column) for column in batch.columns])
    if not any(batches):
        raise Refusal(EMPTY)
    return Grid([pa.chunked_array(parts) for parts in zip(*batches, strict=True)], file.schema_arrow.names)


def _text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        column = pa.array([None if value is None else str(value) for value in column.to_pylist()], pa.string())
    return pc.fill_null(column.cast(pa.large_string()), "")
