"""Bytes to a table, whatever the format. The content tells the format; the name is never trusted."""

import hashlib
import io
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from shrinkdash.inputs.choices import choose
from shrinkdash.inputs.formats.delimited import NOT_A_TABLE, read_delimited
from shrinkdash.inputs.formats.grid import to_table
from shrinkdash.inputs.layouts.columns import Columns
from shrinkdash.inputs.layouts.guessing import promise
from shrinkdash.inputs.layouts.names import heads_results
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_GZIP = b"\x1f\x8b"
_PARQUET = b"PAR1"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_BINARIES = (b"%PDF", b"\x89PNG", b"\x89HDF", b"\xff\xd8\xff", b"BZh9", b"\xfd7zXZ", b"X\n\0\0", b"RDX")


def read_table(source: bytes | Path, name: str, sheet: str | None = None) -> Table:
    """Read a file's cells as text. With no `sheet`, a workbook gives the one that holds results."""
    try:
        if isinstance(source, Path) and not source.is_file():
            source = source.read_bytes()  # a pipe can be read only once
        check_size(size=source.stat().st_size if isinstance(source, Path) else len(source))
        with ThreadPoolExecutor(1) as pool:
            digest = pool.submit(_sha256, source)
            return replace(_read(source, name, sheet), sha256=digest.result())
    except (OSError, pa.ArrowException, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged or was cut short"
        raise Refusal(f"The file cannot be read: {reason.lower()}.") from error


def _sha256(source: bytes | Path) -> str:
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _read(source: bytes | Path, name: str, sheet: str | None) -> Table:
    def stream(compression: str | None) -> pa.NativeFile:
        return pa.input_stream(source if isinstance(source, Path) else pa.py_buffer(source), compression)

    with stream(None) as raw:
        magic = raw.read(8)
        raw.seek(0)
        if magic.startswith(_WORKBOOKS):
            return _read_sheet(raw.read(), name, sheet)
        if sheet is not None:
            raise Refusal("The file is no workbook, so it has no sheets.", flags="Leave out --sheet.")
        if magic.startswith(_PARQUET) and not magic[4:5].isalnum() and magic[4:5] not in b"\t,; ":
            from shrinkdash.inputs.formats.parquet import read_parquet

            return to_table(read_parquet(raw), name)
    compression = "gzip" if magic.startswith(_GZIP) else None
    with stream(compression) as unpacked:
        if unpacked.read(8).startswith(_OTHER_BINARIES + _WORKBOOKS):
            raise Refusal(NOT_A_TABLE)
    return _split_again(to_table(read_delimited(lambda: stream(compression)), name))


def _split_again(table: Table) -> Table:
    """A spreadsheet that expects another separator puts each whole line in one cell, and saves it so."""
    header = table.cells.columns[0]
    names = re.split("[,;]", header)
    if table.cells.shape[1] > 1 or len(names) < 2 or not any(map(heads_results, names)):
        return table
    if Columns(table).is_numeric(header):  # a column such as "p-value, raw"
        return table
    lines = pa.py_buffer("\n".join([header, *table.cells[header]]).encode())
    return to_table(read_delimited(lambda: pa.BufferReader(lines)), table.name)


def _read_sheet(content: bytes, name: str, sheet: str | None) -> Table:
    from shrinkdash.inputs.formats.workbook import Workbook

    book = Workbook(content)

    def table(sheet: str) -> Table:
        return replace(_split_again(to_table(book.grid(sheet), name)), sheets=book.sheets, sheet=sheet)

    if sheet is not None or len(book.sheets) == 1:
        return table(choose(sheet, book.sheets, "sheet", "The workbook has several sheets."))
    tables = []
    for each in book.sheets:
        try:
            tables.append(table(each))
        except Refusal:  # an empty sheet beside the results
            continue
    if not tables:
        raise Refusal("No sheet of the workbook holds a table.")
    promises = [promise(table) for table in tables]
    if not max(promises):
        return max(tables, key=lambda table: table.cells.size)
    best = {str(table.sheet): table for table, each in zip(tables, promises, strict=True) if each == max(promises)}
    return best[choose(None, tuple(best), "sheet", "Several sheets of the workbook hold results.")]
