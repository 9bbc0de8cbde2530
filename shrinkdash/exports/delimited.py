"""Tables as CSV or TSV, in which no text runs as a formula."""

from collections.abc import Iterator
from itertools import groupby
from operator import add

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Floats

_FORMULA = r"^([\t\r]|\s*[=+\-@])"
# Numbers in any locale, and placeholders such as "-", "---" and "--- /// ---".
_HARMLESS = r"(?i)^ *([-+]([\d.,]+(e[-+]?\d+)?%?|inf|infinity|nan)|[-+][-+/ ]*) *$"
_NEED_QUOTES = b',;\t"\r\n'  # a spreadsheet may split on either separator, or on a semicolon
_MAY_START_FORMULA = np.isin(np.arange(256), [*b"=+-@", *range(33)])


def _bytes(text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """All the cells' bytes, and where each cell starts in them."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int64)[text.offset : text.offset + len(text) + 1]
    return np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]], starts[:-1] - starts[0]


def _as_text(column: pa.ChunkedArray) -> pa.Array:
    whole = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()  # which copies even one chunk
    return whole.cast(pa.large_string())


def _are_numbers(text: pa.Array) -> bool:
    try:
        text.cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    return True


def inert(column: pa.ChunkedArray) -> pa.Array:
    """A leading apostrophe for each cell that a spreadsheet would run."""
    text = _as_text(column)
    data, starts = _bytes(text)
    # First bytes and a cast clear nearly every column without the slower patterns.
    filled = np.flatnonzero(np.diff(starts, append=len(data)))
    if _are_numbers(text.take(filled[_MAY_START_FORMULA[data[starts[filled]]]])):
        return text
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    """Row by row. Null counts as empty."""
    texts = (pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, separator))
    return pc.binary_join_element_wise(*texts, null_handling="replace")


def _quoted(text: pa.Array) -> pa.Array:
    """Only the cells that need it, as in RFC 4180."""
    data, starts = _bytes(text)
    content = data.tobytes()  # bytes are searched far faster than an array
    if not (present := [byte for byte in _NEED_QUOTES if byte in content]):
        return text
    needs_quotes = np.zeros(len(text), bool)
    needs_quotes[starts.searchsorted(np.flatnonzero(np.isin(data, present)), "right") - 1] = True
    escaped = pc.replace_substring(text.filter(needs_quotes), '"', '""')
    return pc.replace_with_mask(text, needs_quotes, _joined('"', escaped, '"'))


def is_text(column: pa.Array | pa.ChunkedArray) -> bool:
    kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def _json(values: Floats) -> bytes:
    """As in [[0.5,null],[1.0,2.0]], with each float's shortest exact digits. Arrow takes three times as long."""
    try:
        import orjson
    except ImportError:  # it has no wheel for the newest Python; this gives the same bytes in twice the time
        from pydantic_core import to_json

        return to_json(values.tolist(), inf_nan_mode="null")
    return orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)


def _without_nulls(json: pa.Array, values: Floats) -> pa.Array:
    """JSON has one word for NaN and both infinities."""
    if not np.isinf(values).any():
        return pc.replace_substring(json, "null", "")
    words = ["" if np.isnan(value) else str(value) for value in values[~np.isfinite(values)]]
    between = json[0].as_py().split("null")
    return pa.array(["".join(map(add, between, [*words, ""]))], pa.large_string())


def _float_rows(columns: list[pa.ChunkedArray], separator: str) -> pa.Array:
    """Several cells of each row, as one text."""
    values = np.column_stack([column.to_numpy() for column in columns])
    nested = pa.py_buffer(_json(values))
    text = pa.LargeStringArray.from_buffers(1, pa.py_buffer(np.array([2, len(nested) - 2], np.int64)), nested)
    if not np.isfinite(values).all():
        text = _without_nulls(text, values)
    rows = pc.split_pattern(text, "],[").values
    return rows if separator == "," else pc.replace_substring(rows, ",", separator)


def _fields(table: pa.Table, separator: str) -> Iterator[pa.Array]:
    for are_floats, columns in groupby(table.columns, lambda column: pa.types.is_float64(column.type)):
        if are_floats:
            yield _float_rows(list(columns), separator)
            continue
        for column in columns:
            yield _quoted(inert(column)) if is_text(column) else _as_text(column)


def row_lines(table: pa.Table, separator: str) -> pa.Buffer:
    """Null or NaN makes an empty cell."""
    if not table.num_rows:
        return pa.py_buffer(b"")
    *fields, last = _fields(table, separator)
    return pa.py_buffer(_bytes(_joined(*fields, _joined(last, "\n"), separator=separator))[0])


def header_line(table: pa.Table, separator: str) -> pa.Buffer:
    names = _quoted(inert(pa.chunked_array([table.column_names]))).to_pylist()
    return pa.py_buffer(f"{separator.join(names)}\n".encode())
