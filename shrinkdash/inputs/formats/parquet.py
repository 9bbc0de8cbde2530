"""Parquet to columns."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from shrinkdash.inputs.formats.grid import EMPTY, Grid
from shrinkdash.inputs.limits import check_size
from shrinkdash.refusal import Refusal


def read_parquet(stream: pa.NativeFile) -> Grid:
    file = pyarrow.parquet.ParquetFile(stream)
    check_size(rows=file.metadata.num_rows, columns=file.metadata.num_columns)
    size = 0
    for part in _sizes(stream, file.metadata):
        size += part
        check_size(size=size)
    batches = [[_text(column) for column in batch.columns] for batch in file.iter_batches()]
    if not any(batches):
        raise Refusal(EMPTY)
    return Grid([pa.chunked_array(parts) for parts in zip(*batches, strict=True)], file.schema_arrow.names)


def _sizes(stream: pa.NativeFile, metadata: pyarrow.parquet.FileMetaData) -> Iterator[int]:
    """Bytes once unpacked, part by part. The file states those of its pages, which a repeated value keeps tiny."""
    for position in range(metadata.num_columns):
        column = metadata.schema.column(position)
        chunks = [metadata.row_group(group).column(position) for group in range(metadata.num_row_groups)]
        check_size(size=sum(chunk.total_uncompressed_size for chunk in chunks))
        is_text = column.physical_type == "BYTE_ARRAY"
        yield sum(chunk.num_values for chunk in chunks) * (1 if is_text else column.length or 8)
        if is_text:
            # Kept as a dictionary, a repeated value is held once. Delta pages cannot be, so they come in small batches.
            is_delta = any(encoding.startswith("DELTA") for chunk in chunks for encoding in chunk.encodings)
            file = pyarrow.parquet.ParquetFile(
                stream, metadata=metadata, read_dictionary=None if is_delta else [column.path]
            )
            for batch in file.iter_batches(64 if is_delta else 1 << 20, columns=[column.path]):
                yield sum(map(_text_size, batch.columns))


def _text_size(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_text_size, values.flatten()))
    return _text_size(values.values) if pa.types.is_nested(values.type) else values.nbytes


def _text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        column = pa.array([None if value is None else str(value) for value in column.to_pylist()], pa.string())
    return pc.fill_null(column.cast(pa.large_string()), "")
