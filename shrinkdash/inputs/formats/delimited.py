"""Delimited text of any dialect: its separator and its header are found from its first lines."""

import re
from collections import Counter
from statistics import mode

import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.inputs.formats.cells import (
    LONGEST_LINE,
    StrayQuoteError,
    check_overflow,
    checked_rows,
    first_row,
    read_columns,
    records,
)
from shrinkdash.inputs.formats.grid import EMPTY, Grid
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, KnownNames, Row, aligned, extent, is_comment, locate_header
from shrinkdash.inputs.formats.text import LINES_ABOVE, FileText
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.numbers import fractions, looks_numeric
from shrinkdash.refusal import Refusal

_SEPARATORS = "\t;,| "
_LONGEST_PREAMBLE = 1 << 24
_SAMPLE_CHARACTERS = 1 << 16
_ROWS_TO_JUDGE = 30


def read_delimited(text: FileText, known: KnownNames) -> Grid:
    lines = _first_lines(text)
    try:
        return _read(text, lines, known, quoted=True)
    except StrayQuoteError as stray:
        # Many programs write text without quoting it. If every line is then a whole row, the mark is only text.
        try:
            grid = _read(text, lines, known, quoted=False)
        except Refusal:
            raise stray from None
        if len(grid.columns) != len(grid.header):
            raise
        return grid


def _read(text: FileText, lines: list[str], known: KnownNames, *, quoted: bool) -> Grid:
    separator = max(_SEPARATORS, key=lambda each: _merit(lines, each, quoted))
    sample = list(records(lines, separator, quoted=quoted))
    rows = [row for row, _ in sample]
    if quoted and len(rows) < len(lines):  # a row spans lines, which would mislead every guess if it is by mistake
        usual_width = mode(map(len, filter(None, rows))) if any(rows) else 1
        next((end for end in checked_rows(text, separator, usual_width) if end >= len(lines)), None)
    if sum(map(bool, rows)) == 1 and all(map(looks_numeric, values := max(rows, key=len))):  # a list on one line
        return Grid([pa.chunked_array([values], pa.large_string())], [])
    if not any(map(extent, rows)):
        raise Refusal(EMPTY)
    at, start = locate_header(rows, known)
    words = " ".join(rows[start - 1]).split() if at is None and start else []
    if any(map(known.is_result, words)) and len(words) == extent(rows[start]):  # typed by hand above pasted cells
        at, rows[start - 1] = start - 1, words
    header = [] if at is None else aligned(rows[at], rows[start:], known)
    width = max(map(len, [header, *rows[start:]]))
    skip = sample[start - 1][1] if start else 0
    padded = separator != " " and any(
        re.search(f"(^|{re.escape(separator)}) ", line) for line in lines[skip : skip + 3]
    )
    columns = read_columns(text, separator, skip, width, padded=padded, quoted=quoted)
    if separator == " " and len(columns) > width:
        _check_gaps(columns[:width])
    if header:
        check_overflow(columns, len(header))
    return Grid(columns, header, rows[: start if at is None else at])


def _first_lines(text: FileText) -> list[str]:
    lines: list[str] = []
    counted = characters = comments = 0
    with text.decoded() as stream:
        while counted < SAMPLE_ROWS and (counted < _ROWS_TO_JUDGE or characters < _SAMPLE_CHARACTERS):
            line = stream.readline(LONGEST_LINE)
            if not line:
                break
            if len(line) == LONGEST_LINE or comments > _LONGEST_PREAMBLE or len(lines) > 100 * LINES_ABOVE:
                raise Refusal("The file does not start like a table: it has a huge line, or very many without data.")
            lines.append(line)
            if is_comment(line) or not line.strip(_SEPARATORS + "\n"):
                comments += len(line)
            else:
                check_size(columns=max(map(line.count, "\t,")))
                counted, characters = counted + 1, characters + len(line)
    return lines


def _merit(lines: list[str], separator: str, quoted: bool) -> tuple[bool, int, int]:
    """Tabs in every row settle it; else the numbers laid bare. csv.Sniffer finds none where spaces align columns."""
    every = [row for row, _ in records(lines, separator, quoted=quoted)]
    if quoted and 2 * len(every) < len(lines):  # a stray quotation mark may hide the rows
        return max(_merit_of(every, separator), _merit(lines, separator, quoted=False))
    return _merit_of(every, separator)


def _merit_of(every: list[Row], separator: str) -> tuple[bool, int, int]:
    every = list(filter(extent, every))
    rows = [row for row in every if not is_comment(row[0])][-_ROWS_TO_JUDGE:] or every
    widths = Counter(len(row) for row in rows if len(row) > 1)
    alike = max((count for count in widths.values() if 2 * count >= len(rows)), default=0)
    is_prose = separator == " " and 2 * widths.total() > len(rows) and not alike
    numbers = 0 if is_prose else sum(fractions(cell for row in rows for cell in row[:100]).values())
    return separator == "\t" and 0 < sum(extent(row) > 1 for row in rows) == len(rows), numbers, alike


def _check_gaps(columns: list[pa.ChunkedArray]) -> None:
    if len(columns) > 2 and (
        where := first_row(columns, pc.and_(pc.equal(columns[-1], ""), pc.not_equal(columns[1], "")))
    ):
        raise Refusal(
            f"{where} has fewer cells than others, and spaces do not show which are missing. "
            "Save the table with tabs or commas between the cells."
        )
