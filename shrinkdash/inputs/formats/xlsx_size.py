"""How much an .xlsx file unpacks to, found before it is read.

The reader allots the rectangle up to a sheet's farthest cell, and copies a shared string into each cell that uses it.
"""

import re
import zipfile
from collections.abc import Iterator

import numpy as np

from shrinkdash.common.arrays import Ints
from shrinkdash.inputs.formats.archives import check_members
from shrinkdash.inputs.limits import check_sheet_cells, check_size

_OPEN_CELL = rb"<(?:\w+:)?c(?=[\s>])(?![^<>]*/>)"  # one that closes at once holds only a format
_ADDRESS = rb"""[^<>]*?\sr\s*=\s*["']([A-Za-z]+)(\d+)"""
_CELL = re.compile(_OPEN_CELL + rb"(?:%b)?" % _ADDRESS)
_ROW_OR_CELL = re.compile(rb"""<(?:\w+:)?(?:(row)|c)(?=[\s>/])(?:[^<>]*?\sr\s*=\s*["']([A-Za-z]*)(\d+))?""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si\b")
_STRING_NUMBER = re.compile(
    rb"""t\s*=\s*["']s["'][^<>]{0,200}>\s*(?:<(?:\w+:)?f\b[^>]*>[^>]*>)?<(?:\w+:)?v>\s*(\d{1,18})"""
)


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    check_members(members)
    size, cells = sum(member.file_size for member in members), 0
    lengths = _shared_lengths(archive)
    for member in members:
        rows = columns = 0
        has_unaddressed = False
        for block in _blocks(archive, member):
            if addresses := _CELL.findall(block):
                letters, digits = map(set, zip(*addresses, strict=True))
                has_unaddressed |= b"" in digits
                rows = max(rows, *(int(number or 0) for number in digits))
                columns = max(columns, *map(_column_number, letters))
            size += int(lengths.take(list(map(int, _STRING_NUMBER.findall(block))), mode="clip").sum())
            check_size(size=size, rows=rows, columns=columns)
            check_sheet_cells(cells + rows * columns)
        if has_unaddressed:
            rows, columns = _extent_by_counting(archive, member)
            check_size(rows=rows, columns=columns)
        cells += rows * columns
        check_sheet_cells(cells)


def _extent_by_counting(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> tuple[int, int]:
    """A row or a cell without an address follows the one before it."""
    row = column = rows = columns = 0
    for block in _blocks(archive, member):
        for is_row, letters, digits in _ROW_OR_CELL.findall(block):
            row = int(digits) if digits else row + bool(is_row)
            column = 0 if is_row else _column_number(letters) or column + 1
            rows, columns = max(rows, row), max(columns, column)
    return rows, columns


def _shared_lengths(archive: zipfile.ZipFile) -> Ints:
    """The bytes of each shared string with its tags, and a last 0 for a number that names none."""
    xml = b"".join(archive.read(name) for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
    starts = np.fromiter((match.start() for match in _SHARED_STRING.finditer(xml)), np.int64)
    return np.diff(starts, append=[len(xml)] * 2)


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Each ends where a row starts, if it holds one, so that no cell lies across two."""
    rest = b""
    with archive.open(member) as stream:
        while more := stream.read(1 << 22):
            block = rest + more
            cut = next((at for at in (block.rfind(b"<row"), block.rfind(b"<")) if at > 0), len(block))
            yield block[:cut]
            rest = block[cut:]
    yield rest


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))
