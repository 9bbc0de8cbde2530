"""Tables as CSV or TSV, in which no text runs as a formula.

Most of the time goes on printing floats, which orjson does three times as fast as Arrow's CSV writer. So lines are
joined here, from Arrow's string kernels.
"""

from itertools import groupby

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"^([\t\r]|\s*[=+\-@])"
# Numbers in any locale, and placeholders such as "-", "---" and "--- /// ---".
_HARMLESS = r"(?i)^ *([-+]([\d.,]+(e[-+]?\d+)?%?|inf|infinity|nan)|[-+][-+/ ]*) *$"
_MAY_START_FORMULA = np.isin(np.arange(256), [*b"=+-@", *range(33)])


def _text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    whole = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    return whole.cast(pa.large_string())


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


def inert(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """A leading apostrophe for each cell that a spreadsheet would run."""
    text = _text(column)
    data, starts = _bytes(text)
    # First bytes and a cast clear nearly every column without the slower patterns.
    if not len(data) or _are_numbers(
        text.filter(_MAY_START_FORMULA[data.take(starts, mode="clip")] & (np.diff(starts, append=len(data)) > 0))
    ):
        return text
    runs = pc.and_not(pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _join(*parts: pa.Array | str, by: str) -> pa.Array:
    typed = [pa.scalar(part, pa.large_string()) if isinstance(part, str) else part for part in (*parts, by)]
    return pc.binary_join_element_wise(*typed, null_handling="replace")


def _cells(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """Quoted where any program might split them: a spreadsheet may take either separator, or a semicolon."""
    text, special = inert(column), ',;\t"\r\n'
    data = _bytes(text)[0].tobytes()
    if not any(byte in data for byte in special.encode()):
        return text
    quoted = _join('"', pc.replace_substring(text, '"', '""'), '"', by="")
    return pc.if_else(pc.match_substring_regex(text, f"[{special}]"), quoted, text)


def _is_finite_floats(column: pa.ChunkedArray) -> bool:
    return pa.types.is_floating(column.type) and not np.isinf(column.to_numpy()).any()


def _float_rows(columns: list[pa.ChunkedArray], separator: str) -> pa.Array:
    """Neighbouring columns of floats as one text a row, cut from the JSON "[[1.5,null],[2.0,3.0]]"."""
    printed = orjson.dumps(
        np.column_stack([column.to_numpy() for column in columns]), option=orjson.OPT_SERIALIZE_NUMPY
    )
    if separator != "," or any(column.null_count for column in columns):
        printed = printed.translate(bytes.maketrans(b",", separator.encode()), b"nul")
    whole = pa.array([printed[2:-2]], pa.large_binary()).view(pa.large_string())
    return pc.split_pattern(whole, f"]{separator}[").values


def header_line(table: pa.Table, separator: str) -> bytes:
    return (separator.join(_cells(pa.array(table.column_names)).to_pylist()) + "\n").encode()


def row_lines(table: pa.Table, separator: str) -> memoryview:
    if not table.num_rows:
        return memoryview(b"")
    parts: list[pa.Array] = []
    for are_floats, run in groupby(table.columns, _is_finite_floats):
        columns = list(run)
        parts += [_float_rows(columns, separator)] if are_floats else map(_cells, columns)
    parts[-1] = _join(parts[-1], "\n", by="")
    return _bytes(_join(*parts, by=separator))[0].data
