"""Excel and OpenDocument sheets to columns."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np
import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum

from shrinkdash.common.arrays import Ints
from shrinkdash.inputs.formats.grid import Grid
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, KnownNames, aligned, extent, locate_header
from shrinkdash.inputs.limits import MAX_SHEET_CELLS, check_size
from shrinkdash.refusal import Refusal

_CELL_ADDRESS = re.compile(rb"""<(?:\w+:)?c r=["']([A-Z]+)(\d+)""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b")
_STRING_NUMBER = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>\s*(\d+)""")


class Workbook:
    def __init__(self, content: bytes) -> None:
        with _damage_refused():
            if content.startswith(b"PK"):
                _check_unpacked_size(content)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheets = tuple(sheet.name for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)

    def grid(self, sheet: str, known: KnownNames) -> Grid:
        with _damage_refused():
            cells = self._book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()
        rows = ([_text(value) for value in row] for row in cells)
        filled = (row for row in rows if extent(row))
        sample = list(islice(filled, SAMPLE_ROWS))
        if not sample:
            raise Refusal(f"The sheet {sheet!r} is empty.")
        at, start = locate_header(sample, known)
        body = list(zip(*sample[start:], *filled, strict=True)) or [()]
        columns = [pa.chunked_array([column], pa.large_string()) for column in body]
        return Grid(
            columns,
            [] if at is None else aligned(sample[at], sample[start:], known),
            sample[: start if at is None else at],
        )


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except BaseException as error:
        # The reader is Rust, whose panics are no Exception; zipfile raises half a dozen kinds on a damaged archive.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise Refusal(
            "The file cannot be opened as a workbook: it is damaged, has a password, or is some other archive. "
            "Unpack it, or save it again as .xlsx or CSV."
        ) from error


def _check_unpacked_size(content: bytes) -> None:
    """The reader allots the rectangle up to a sheet's farthest cell, and copies a shared string into each cell."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_size(size=size)
        lengths = _shared_lengths(archive)
        for member in archive.infolist():
            rows = columns = 0
            for block in _blocks(archive, member):
                if addresses := _CELL_ADDRESS.findall(block):
                    letters, digits = map(set, zip(*addresses, strict=True))
                    rows, columns = max(rows, *map(int, digits)), max(columns, *map(_column_number, letters))
                size += int(lengths.take(list(map(int, _STRING_NUMBER.findall(block))), mode="clip").sum())
                check_size(size=size, rows=rows, columns=columns, most_cells=MAX_SHEET_CELLS)


def _shared_lengths(archive: zipfile.ZipFile) -> Ints:
    """The bytes of each shared string with its tags, and a last 0 for a number that names none."""
    xml = b"".join(archive.read(name) for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
    starts = np.fromiter((match.start() for match in _SHARED_STRING.finditer(xml)), np.int64)
    return np.diff(starts, append=[len(xml)] * 2)


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Each repeats the end of the one before, so that no cell is lost between two."""
    block = b""
    with archive.open(member) as stream:
        while more := stream.read(1 << 22):
            yield (block := block[-100:] + more)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
