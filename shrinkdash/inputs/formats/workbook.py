"""Excel sheets to columns."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from shrinkdash.common.panics import is_failure
from shrinkdash.inputs.formats.archives import ZIP
from shrinkdash.inputs.formats.grid import Grid
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, KnownNames, Row, aligned, extent, locate_header
from shrinkdash.inputs.formats.text import FileText, text_of
from shrinkdash.inputs.formats.xlsx_size import check_unpacked_size
from shrinkdash.inputs.limits import check_sheet_cells, check_size
from shrinkdash.refusal import Refusal

# calamine would read these too, but what they unpack to cannot be known beforehand.
_OTHER_FORMATS = re.compile(r"(^|/)(content\.xml|workbook\.bin)$", re.IGNORECASE)
_LAST_DATE = 2_957_000  # in days; Excel ends with the year 9999


@dataclass(frozen=True)
class Workbook:
    visible: tuple[str, ...]
    hidden: tuple[str, ...]
    values: Callable[[str], Iterable[Sequence[Any]]]  # a sheet's rows, all of one length, with "" for an empty cell

    def rows(self, sheet: str) -> Iterator[Row]:
        """As text, without the empty ones."""
        with _damage_refused():
            rows = (list(map(_text, row)) for row in self.values(sheet) if row.count("") < len(row))
            yield from filter(extent, rows)


def open_workbook(content: bytes) -> Workbook:
    with _damage_refused():
        return _xlsx(content) if content.startswith(ZIP) else _xls(content)


def read_sheet(rows: Iterator[Row], known: KnownNames) -> Grid:
    sample = list(islice(rows, SAMPLE_ROWS))
    at, start = locate_header(sample, known)
    body = list(zip(*sample[start:], *rows, strict=True)) or [()]
    columns = [pa.chunked_array([column], pa.large_string()) for column in body]
    header = [] if at is None else aligned(sample[at], sample[start:], known)
    return Grid(columns, header, sample[: start if at is None else at])


def sheet_as_text(rows: Iterable[Row]) -> FileText:
    lines = ("\t".join(" ".join(cell.split()) for cell in row[: extent(row)]) + "\n" for row in rows)
    return text_of("".join(lines).encode())


def _xlsx(content: bytes) -> Workbook:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if any(map(_OTHER_FORMATS.search, archive.namelist())):
            raise Refusal("OpenDocument (.ods) and binary Excel (.xlsb) files are not read. Save it as .xlsx or CSV.")
        check_unpacked_size(archive)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    return Workbook(
        tuple(sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible),
        tuple(sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible),
        lambda name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(),
    )


def _xls(content: bytes) -> Workbook:
    """By xlrd, which holds only the cells that are there. One damaged address makes calamine abort the process."""
    import xlrd

    book = xlrd.open_workbook(file_contents=content, ragged_rows=True, logfile=io.StringIO())
    sheets = book.sheets()
    check_sheet_cells(sum(sheet.nrows * sheet.ncols for sheet in sheets))

    def value(kind: int, raw: Any) -> Any:
        if kind == xlrd.XL_CELL_DATE and 0 <= raw <= _LAST_DATE:
            moment = xlrd.xldate_as_datetime(raw, book.datemode)
            return moment if raw % 1 else moment.date()
        return bool(raw) if kind == xlrd.XL_CELL_BOOLEAN else "" if kind == xlrd.XL_CELL_ERROR else raw

    def values(name: str) -> Iterator[list[Any]]:
        sheet, size = book.sheet_by_name(name), 0
        check_size(rows=sheet.nrows - 1, columns=sheet.ncols)
        for place in range(sheet.nrows):
            row = list(map(value, sheet.row_types(place), sheet.row_values(place)))
            size += sum(len(cell) for cell in row if isinstance(cell, str))  # one string may fill every cell
            check_size(size=size)
            yield row + [""] * (sheet.ncols - len(row))

    return Workbook(
        tuple(sheet.name for sheet in sheets if not sheet.visibility),
        tuple(sheet.name for sheet in sheets if sheet.visibility),
        values,
    )


@contextmanager
def _damage_refused() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not is_failure(error):
            raise
        raise Refusal(
            "The file cannot be opened as a workbook: it is damaged, has a password, or is some other kind of "
            "document. Save the table again as .xlsx or CSV."
        ) from error


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
