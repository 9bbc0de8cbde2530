"""Which columns hold the ids and the gene symbols, and what looks wrong in them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.layouts.columns import TableColumns, repeated_values
from shrinkdash.inputs.layouts.names import key, parse
from shrinkdash.inputs.numbers import arrow, blanks, matches
from shrinkdash.inputs.reading import NO_COLUMN, Reading, column_or_none
from shrinkdash.inputs.row_notes import count_rows

# Excel takes MARCH1, SEPT2, DEC1 and OCT4 for dates, and writes them in the ways of the user's locale.
_MONTH = "(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = rf"(?i)^(\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{{4}})$"


def with_labels(columns: TableColumns, reading: Reading, qualifier: str) -> Reading:
    # Comparisons that stand side by side may each be sorted their own way, with their own ids.
    own_ids, own_symbols = (_qualified(columns, role, qualifier) for role in ("id", "symbol"))
    if own_ids or own_symbols:
        ids, symbols = iter(own_ids + own_symbols), own_symbols
    else:
        symbols = [name.column for name in columns.having(("symbol",))]
        symbols.sort(key=lambda column: columns.sample(column).str.strip().str.contains(" ").mean() > 0.5)  # titles
        ids = _id_candidates(columns, symbols, qualifier)
    id_column = reading.id_column or next(ids, NO_COLUMN)
    symbol_column = next((column for column in symbols if column != id_column), NO_COLUMN)
    return replace(reading, id_column=id_column, symbol_column=reading.symbol_column or symbol_column)


def _qualified(columns: TableColumns, role: str, qualifier: str) -> list[str]:
    """Columns such as "KO_names" or "Gene (2)", for the qualifiers "KO" and "2"."""
    mark = key(qualifier)
    return [
        column
        for column in columns.names
        for rest in {key(column).removeprefix(mark), key(column).removesuffix(mark)} - {key(column)}
        if parse(rest).role == role
    ]


def _id_candidates(columns: TableColumns, symbols: list[str], qualifier: str) -> Iterator[str]:
    """Best first."""
    # An id that most rows lack is an annotation.
    named = [name for name in columns.having(("id",)) if blanks(columns.sample(name.column)).mean() <= 0.5]
    yield from (name.column for name in named if name.rank < 0)
    first = next(iter(columns.names))
    is_free = len(columns.names) > 1 and not columns.names[first].role
    # Each time that a table is read and saved again, its row names move one column to the right.
    row_names = takewhile(columns.is_unnamed, columns.names) if is_free else ()
    yield from (column for column in row_names if not columns.is_numeric(column))
    yield from (name.column for name in named)
    own = (column for column in columns.names if qualifier and column.rpartition("_")[0] == qualifier)
    yield from filter(columns.is_varied_text, own)  # however it is abbreviated, as in "KO_n"
    is_code = is_free and columns.is_serial(first)
    if (is_code and not columns.is_counter(first)) or (is_free and columns.is_varied_text(first)):
        yield first
    yield from symbols
    free = [name.column for name in columns.names.values() if not name.role]
    yield from filter(columns.is_varied_text, free)
    # With many comparisons stacked, even the ids repeat a lot.
    variety = {column: columns.sample(column).nunique() for column in free if not columns.is_numeric(column)}
    if max(variety.values(), default=0) >= 10:
        yield max(variety, key=variety.__getitem__)
    if is_code:
        yield first


def read_labels(
    columns: TableColumns, rows: pd.DataFrame, reading: Reading
) -> tuple[pd.Series, pd.Series | None, list[str]]:
    """The ids and the symbols of these rows, and remarks on them."""
    id_column, symbol_column = column_or_none(reading.id_column), column_or_none(reading.symbol_column)
    remarks = []
    for column in filter(None, dict.fromkeys((id_column, symbol_column))):
        text = arrow(rows[column])
        if (dates := matches(text, _DATE, pc.invert(pc.ascii_is_alnum(text)))).any():
            remarks.append(
                f"Column {column!r} looks like a date in {count_rows(dates)}, as when a spreadsheet has changed gene "
                f"symbols. They are kept as they are: {listed(rows[column][dates].unique()[:31], 30)}."
            )
    symbols = None if symbol_column is None else rows[symbol_column]
    if id_column is None:
        return pa.array(np.arange(1, len(rows) + 1)).cast(pa.large_string()).to_pandas(), symbols, remarks
    repeats = columns.repeats(id_column) if rows is columns.table.cells else repeated_values(rows[id_column])
    if len(repeats):
        remarks.append(
            f"Some ids occur more than once ({len(repeats):,} in all), and each row counts as its own test: "
            f"{listed(repeats.field('values')[:11].to_pylist(), 10)}."
        )
    return rows[id_column], symbols, remarks
