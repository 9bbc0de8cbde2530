"""Tables as CSV or TSV, in which no text runs as a formula."""

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_FORMULA = r"^([\t\r]|\s*[=+\-@])"
# Numbers in any locale, and placeholders such as "-", "---" and "--- /// ---".
_HARMLESS = r"(?i)^ *([-+]([\d.,]+(e[-+]?\d+)?%?|inf|infinity|nan)|[-+][-+/ ]*) *$"


def inert(text: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """A leading apostrophe for each cell that a spreadsheet would run."""
    starts_badly = pc.match_substring_regex(text, _FORMULA)
    if pc.all(pc.match_substring_regex(text.filter(starts_badly), _HARMLESS), min_count=0).as_py():
        return text
    runs = pc.and_not(starts_badly, pc.match_substring_regex(text, _HARMLESS))
    return pc.if_else(runs, pc.utf8_replace_slice(text, 0, 0, "'"), text)


def _cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        return column
    return inert(pc.if_else(pc.equal(column, ""), None, column))


def to_delimited(table: pa.Table, separator: str, *, header: bool) -> pa.Buffer:
    names = inert(pa.array(table.column_names)).to_pylist()
    safe = pa.table([_cells(column) for column in table.columns], names=names)
    sink = pa.BufferOutputStream()
    csv.write_csv(safe, sink, csv.WriteOptions(include_header=header, delimiter=separator))
    return sink.getvalue()
