"""Tables as CSV or TSV, in which no text runs as a formula."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA = r"^([\t\r]|\s*[=+\-@])"
# Numbers in any locale, and placeholders such as "-", "---" and "--- /// ---".
_HARMLESS = r"(?i)^ *([-+]([\d.,]+(e[-+]?\d+)?%?|inf|infinity|nan)|[-+][-+/ ]*) *$"
_BATCH_ROWS = 8192  # a tenth faster than Arrow's 1,024
_MAY_START_FORMULA = np.isin(np.arange(256), [*b"=+-@", *range(33)])


def _bytes(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """All the cells' bytes, and where each cell starts in them."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts[:-1] - starts[0]


def _are_numbers(text: pa.Array) -> bool:
    try:
        text.cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


def inert(column: pa.ChunkedArray) -> pa.Array:
    """A leading apostrophe for each cell that a spreadsheet would run."""
    text = column.combine_chunks().cast(pa.large_string())
    data, starts = _bytes(text)
    # First bytes and a cast clear nearly every column without the slower patterns.
    filled = np.flatnonzero(np.diff(starts, append=len(data)))
    if _are_numbers(text.take(filled[_MAY_START_FORMULA[data[starts[filled]]]])):
        return text
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _needs_quotes(text: pa.Array) -> bool:
    """A spreadsheet may split on either separator, or on a semicolon."""
    data = _bytes(text)[0].tobytes()
    return any(byte in data for byte in b',;\t"\r\n')


def is_text(column: pa.Array | pa.ChunkedArray) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def row_lines(table: pa.Table, separator: str) -> pa.Buffer:
    columns = [inert(column) if is_text(column) else column for column in table.columns]
    # Arrow quotes either all text or none.
    quoting = "needed" if any(map(_needs_quotes, filter(is_text, columns))) else "none"
    sink = pa.BufferOutputStream()
    options = csv.WriteOptions(include_header=False, batch_size=_BATCH_ROWS, delimiter=separator, quoting_style=quoting)
    csv.write_csv(pa.table(columns, table.column_names), sink, options)
    return sink.getvalue()


def header_line(table: pa.Table, separator: str) -> pa.Buffer:
    return row_lines(pa.table([[name] for name in table.column_names], table.column_names), separator)
