"""Bytes to a table, whatever the format. The content tells the format."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

import pyarrow as pa

from shrinkdash.inputs.choices import ask, choose, listed
from shrinkdash.inputs.formats import archives, cls, gct, illumina
from shrinkdash.inputs.formats.delimited import read_delimited
from shrinkdash.inputs.formats.geo import series_matrix, soft
from shrinkdash.inputs.formats.grid import EmptyTableError, to_table
from shrinkdash.inputs.formats.header import KnownNames
from shrinkdash.inputs.formats.text import FileText, NotTextError, Opener, read_text, text_of
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.guessing import likeness_to_results
from shrinkdash.inputs.layouts.names import LABEL_ROLES, heads_results, key, parse
from shrinkdash.inputs.limits import MAX_LINES, check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_PARQUET = re.compile(rb"PAR1[^\w\t,; \r\n]")  # PAR1 is also a gene
_WORKBOOKS = (archives.ZIP, b"\xd0\xcf\x11\xe0")
_OTHER_BINARIES = (b"%PDF", b"\x89PNG", b"\x89HDF", b"\xff\xd8\xff", b"BZh9", b"\xfd7zXZ", b"X\n\0\0", b"RDX")
_MARKUP = re.compile(r'\s*(<(\?xml|!--|!doctype|svg|html|table|head|body)|\{\\rtf|%!PS|(\[\s*)?\{\s*")', re.IGNORECASE)
_FORMAT_MARKS = ("!", "^", "#")
_KNOWN_NAMES = KnownNames(
    is_result=heads_results,
    is_measure=lambda cell: parse(cell).role not in ("", *LABEL_ROLES) or key(cell) == "basemean",
    is_label=lambda cell: parse(cell).role in LABEL_ROLES,
)


def read_table(source: bytes | Path, name: str, sheet: str | None = None) -> Table:
    """Read a file's cells as text. `sheet` is a workbook's sheet, or the platform in a GEO family file.

    With no `sheet`, a workbook gives the one that holds results.
    """
    with _failure_refused(), ThreadPoolExecutor(1) as pool:
        if name.lower().removesuffix(".gz").endswith(".gmt"):  # unlike other formats, it has no mark of its own
            raise Refusal(
                "This is a GMT file of gene sets, and holds no results. Open your data first, and then add this file "
                "on the Gene sets page.",
                flags="Give it with --gene-sets.",
            )
        opener = _opener(source)
        digest = pool.submit(_sha256, opener)
        table = _read(archives.unpacked(opener), sheet)
        if sheet is not None and not table.sheets:
            raise Refusal(
                "The file has no sheets or platforms to choose from.", flags="Leave out --sheet or --platform."
            )
        # Python hands over the bytes of a name that is not UTF-8 as lone surrogates, which no output can hold.
        return replace(table, name=re.sub(r"[\ud800-\udfff]", "\ufffd", name), sha256=digest.result())


def read_lines(source: bytes | Path, most_bytes: int | None = None) -> list[str]:
    """The lines of a text file that is no table, without their ends. `most_bytes` holds once it is unpacked."""
    with _failure_refused():
        content = archives.content(archives.unpacked(_opener(source), most_bytes), most_bytes)
        try:
            text = _text(_opener(content))
        except NotTextError:
            raise Refusal("This is not a plain text file.") from None
        if text.lines > MAX_LINES:
            raise Refusal(f"The file is past the limit of {MAX_LINES:,} lines.")
        with text.decoded() as stream:
            return [line.removesuffix("\n") for line in stream]


@contextmanager
def _failure_refused() -> Iterator[None]:
    try:
        yield
    except MemoryError:  # Arrow's is an ArrowException too
        raise
    except (OSError, pa.ArrowException, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged or was cut short"
        raise Refusal(f"The file cannot be read: {reason.lower()}.") from error


def _opener(source: bytes | Path) -> Opener:
    if isinstance(source, Path) and source.is_file():
        check_size(size=source.stat().st_size)
        return lambda: pa.OSFile(os.fsencode(source))
    if isinstance(source, Path):  # a pipe can be read only once
        with source.open("rb") as pipe:
            source = archives.read_all(pipe)
    check_size(size=len(source))
    return lambda: pa.BufferReader(source)


def _sha256(opener: Opener) -> str:
    digest = hashlib.sha256()
    with opener() as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def _read(opener: Opener, sheet: str | None) -> Table:
    magic = archives.first_bytes(opener)
    if magic.startswith(_WORKBOOKS):
        return _read_workbook(archives.content(opener), sheet)
    if _PARQUET.match(magic):
        from shrinkdash.inputs.formats.parquet import read_parquet

        return to_table(read_parquet(pa.BufferReader(archives.content(opener))))
    text = _text(opener)
    return _read_by_specification(text, sheet) or _split_again(to_table(read_delimited(text, _KNOWN_NAMES)))


def _text(opener: Opener) -> FileText:
    if archives.first_bytes(opener).startswith(_OTHER_BINARIES + _WORKBOOKS):
        raise NotTextError
    text = read_text(opener)
    if _MARKUP.match(text.head()):
        raise NotTextError("a web page, a drawing, JSON or a document")
    return text


def _read_by_specification(text: FileText, platform: str | None) -> Table | None:
    """The table, if the text starts as one of the formats that say where their table is."""
    head = text.head()
    if gct.SIGNATURE.match(head):
        return gct.read_gct(text)
    if cls.SIGNATURE.match(head):
        return cls.read_cls(text)
    if soft.SIGNATURE.search(head):
        return soft.read_soft(text, lambda offered: _chosen_platform(platform, offered))
    if series_matrix.SIGNATURE.search(head):
        return series_matrix.read_series_matrix(text)
    if illumina.SIGNATURE.search(head):
        return illumina.read_manifest(text)
    return None


def _chosen_platform(wanted: str | None, offered: dict[str, str]) -> str:
    if wanted is None and len(offered) == 1:
        return next(iter(offered))
    if alike := [name for name in offered if wanted and key(name) == key(wanted)]:
        return alike[0]
    described = "; ".join(f"{name} is {words[:120]}" for name, words in list(offered.items())[:12] if words)
    cause = f"The file has no platform called {wanted!r}." if wanted else f"The file holds {len(offered)} platforms."
    raise Refusal(
        f"{cause} Choose one{': ' * bool(described)}{described}.",
        setting="sheet",
        flags=f"Give --platform with one of: {listed(list(offered), 60)}.",
        choices=list(offered),
    )


def _split_again(table: Table) -> Table:
    """A spreadsheet that expects another separator puts each whole line in one cell, and saves it so."""
    header = table.cells.columns[0]
    names = re.split("[,;]", header)
    if table.cells.shape[1] > 1 or len(names) < 2 or not any(map(heads_results, names)):
        return table
    if TableColumns(table).is_numeric(header):  # a column such as "p-value, raw"
        return table
    return to_table(read_delimited(text_of("\n".join([header, *table.cells[header]]).encode()), _KNOWN_NAMES))


def _read_workbook(content: bytes, sheet: str | None) -> Table:
    from shrinkdash.inputs.formats.workbook import open_workbook, read_sheet, sheet_as_text

    book = open_workbook(content)
    sheets = (*book.visible, *book.hidden)

    def table(name: str) -> Table:
        rows = book.rows(name)
        first = next(rows, None)
        if first is None:
            raise EmptyTableError(f"The sheet {name!r} is empty.")
        rows, found = chain([first], rows), None
        if first[0].startswith(_FORMAT_MARKS):  # perhaps a GEO or GCT file that was saved from Excel
            found, rows = _read_by_specification(sheet_as_text(rows), None), book.rows(name)
        found = found or _split_again(to_table(read_sheet(rows, _KNOWN_NAMES)))
        return replace(found, sheets=sheets, sheet=name, sheet_kind="sheet")

    if sheet is None and len(sheets) > 1:
        return _likeliest(table, book.visible, book.hidden)
    chosen = choose(sheet, sheets, "sheet", "The workbook has no sheet of cells.")
    try:
        return table(chosen)
    except Refusal as refusal:
        if len(sheets) == 1:
            raise
        raise ask(refusal.cause, "sheet", sheets) from None  # so that the others stay on offer


def _likeliest(table: Callable[[str], Table], visible: Sequence[str], hidden: Sequence[str]) -> Table:
    """A hidden sheet may be an old version that she has never seen, so it is read only when she names it."""
    tables = []
    for name in visible:
        with suppress(EmptyTableError):
            tables.append(table(name))
    if not tables:
        raise ask(f"No {'visible ' * bool(hidden)}sheet of the workbook holds a table.", "sheet", hidden)
    likeness = [likeness_to_results(each) for each in tables]
    if not max(likeness):  # as in a sample sheet or an annotation
        return max(tables, key=lambda each: each.cells.size)
    best = {str(each.sheet): each for each, like in zip(tables, likeness, strict=True) if like == max(likeness)}
    return best[choose(None, tuple(best), "sheet", "Several sheets of the workbook hold results.")]
