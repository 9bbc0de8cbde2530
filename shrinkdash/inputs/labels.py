"""Which columns hold the ids and the gene symbols."""

from collections.abc import Iterator
from dataclasses import replace

from shrinkdash.inputs.columns import Columns
from shrinkdash.inputs.names import key, parse
from shrinkdash.inputs.reading import NO_COLUMN, Reading


def with_labels(columns: Columns, reading: Reading, qualifier: str) -> Reading:
    # Comparisons that stand side by side may each be sorted their own way, with their own ids.
    own_ids, own_symbols = (_qualified(columns, role, qualifier) for role in ("id", "symbol"))
    if own_ids or own_symbols:
        ids, symbols = iter(own_ids + own_symbols), own_symbols
    else:
        symbols = [name.column for name in columns.having(("symbol",))]
        ids = _id_candidates(columns, symbols)
    id_column = reading.id_column or next(ids, NO_COLUMN)
    symbol_column = next((column for column in symbols if column != id_column), NO_COLUMN)
    return replace(reading, id_column=id_column, symbol_column=reading.symbol_column or symbol_column)


def _qualified(columns: Columns, role: str, qualifier: str) -> list[str]:
    """Columns such as "KO_names" or "Gene (2)", for the qualifiers "KO" and "2"."""
    mark = key(qualifier)
    return [
        column
        for column in columns.names
        for rest in {key(column).removeprefix(mark), key(column).removesuffix(mark)} - {key(column)}
        if parse(rest).role == role
    ]


def _id_candidates(columns: Columns, symbols: list[str]) -> Iterator[str]:
    """Best first."""
    named = columns.having(("id",))
    yield from (name.column for name in named if name.rank < 0)
    first = next(iter(columns.names))
    is_free = len(columns.names) > 1 and not columns.names[first].role
    if is_free and columns.is_unnamed(first) and not columns.is_numeric(first):
        yield first
    yield from (name.column for name in named)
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
