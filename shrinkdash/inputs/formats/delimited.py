"""Delimited text to columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from shrinkdash.inputs.formats.grid import ANNOTATION, EMPTY, Grid
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, Row, aligned, extent, is_comment, locate_header
from shrinkdash.inputs.layouts.names import heads_results
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.numbers import arrow, fractions, looks_numeric
from shrinkdash.refusal import Refusal

Opener = Callable[[], pa.NativeFile]
NOT_A_TABLE = "This is a binary file, not a table. Save the results as CSV, TSV, Excel or Parquet."
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_SEPARATORS = "\t;,| "
_UNUSED_SEPARATOR = "\x1f"
_BLOCK = 1 << 20
_LONGEST_LINE = 1 << 22
_LONGEST_PREAMBLE = 1 << 26
_SAMPLE_CHARACTERS = 1 << 16
_LINES_ABOVE = 1000


@dataclass(frozen=True)
class _Text:
    open: Opener
    encoding: str
    lines: int
    is_ascii: bool
    has_quotes: bool

    def decoded(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.open(), self.encoding, errors="replace")


def read_delimited(opener: Opener) -> Grid:
    text = _survey(opener)
    lines = _first_lines(text)
    separator = _separator(lines)
    rows, ends = _split(lines, separator)
    if sum(map(bool, rows)) == 1 and all(map(looks_numeric, values := max(rows, key=len))):  # a list on one line
        return Grid([pa.chunked_array([values], pa.large_string())], [])
    if not any(map(extent, rows)):
        raise Refusal(EMPTY)
    at, start = locate_header(rows)
    words = " ".join(rows[start - 1]).split() if at is None and start else []
    if any(map(heads_results, words)) and len(words) == extent(rows[start]):  # typed by hand above pasted cells
        at, rows[start - 1] = start - 1, words
    header = [] if at is None else aligned(rows[at], rows[start:])
    width = max(map(len, [header, *rows[start:]]))
    check_size(rows=text.lines - start - 1, columns=width)
    skip = ends[start - 1] if start else 0
    padded = separator != " " and any(
        re.search(f"(^|{re.escape(separator)}) ", line) for line in lines[skip : skip + 3]
    )
    columns = None if padded else _read_even_rows(text, separator, skip, width)
    if columns is None:
        columns = _split_lines(text, separator, skip, width) or _read_uneven_rows(text, separator, skip, width)
        if separator == " ":
            _check_gaps(columns[:width])
    if text.has_quotes and len(columns[0]) + skip < text.lines:
        _check_quotes(columns, separator, width)
    if header:
        _check_overflow(columns, len(header))
    return Grid(columns, header, rows[: start if at is None else at])


def _survey(opener: Opener) -> _Text:
    """One pass that holds nothing: it applies the limits, and finds a part of the file that shows its encoding."""
    size = feeds = returns = 0
    telling: list[bytes] = []
    has_quotes = False
    with opener() as stream:
        while block := stream.read(_BLOCK):
            # The first block that is not plain ASCII, and the next, in case a character lies across the two.
            if len(telling) < 2 and (telling or not block.isascii() or b"\0" in block[:2]):
                telling.append(block)
            size += len(block)
            has_quotes = has_quotes or b'"' in block
            codes = np.frombuffer(block, np.uint8)
            feeds += int(np.count_nonzero(codes == ord("\n")))
            returns += int(np.count_nonzero(codes == ord("\r"))) if b"\r" in block else 0
            check_size(size=size, rows=max(feeds, returns) - _LINES_ABOVE)
            open_ended = not block.endswith((b"\n", b"\r"))
    if not size:
        raise Refusal(EMPTY)
    encoding = _encoding(b"".join(telling)) if telling else "utf-8"
    return _Text(opener, encoding, max(feeds, returns) + open_ended, not telling, has_quotes)


def _encoding(sample: bytes) -> str:
    import chardet

    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(sample))["encoding"]
    if encoding is None:
        raise Refusal(NOT_A_TABLE)
    return encoding


def _first_lines(text: _Text) -> list[str]:
    lines: list[str] = []
    counted = characters = comments = 0
    with text.decoded() as stream:
        while counted < SAMPLE_ROWS and (counted < 30 or characters < _SAMPLE_CHARACTERS):
            line = stream.readline(_LONGEST_LINE)
            if not line:
                break
            if len(re.findall(r"[\x00-\x08\x0e-\x1a\ufffd]", line[:1000])) > 8 + len(line[:1000]) // 20:
                raise Refusal(NOT_A_TABLE)
            if len(line) == _LONGEST_LINE or comments > _LONGEST_PREAMBLE or len(lines) > 100 * _LINES_ABOVE:
                raise Refusal("The file does not start like a table: it has a huge line, or very many without data.")
            lines.append(line)
            if is_comment(line) or not line.strip(_SEPARATORS + "\n"):
                comments += len(line)
            else:
                check_size(columns=max(map(line.count, "\t,")))
                counted, characters = counted + 1, characters + len(line)
    return lines


def _records(lines: list[str], separator: str) -> Iterator[tuple[Row, int]]:
    """Each row's cells, and the number of lines read so far."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            yield row, reader.line_num
    except csv.Error:  # a cell past the csv module's limit: the rows before it serve as the sample
        return


def _split(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    records = list(_records([line.strip() + "\n" for line in lines] if separator == " " else lines, separator))
    return [row for row, _ in records], [end for _, end in records]


def _separator(lines: list[str]) -> str:
    """The one that lays bare the most numbers. csv.Sniffer finds none where spaces align the columns."""
    sample = [line for line in lines if line.strip() and not is_comment(line)][-30:] or lines

    def merit(separator: str) -> tuple[int, int]:
        rows = _split(sample, separator)[0]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        numbers = sum(fractions(cell for row in rows for cell in row[:100]).values())
        return numbers, max((count for count in widths.values() if 2 * count >= len(rows)), default=0)

    return max(_SEPARATORS, key=merit)


def _read_even_rows(text: _Text, separator: str, skip: int, width: int) -> list[pa.ChunkedArray] | None:
    """The fast reader, which gives up (None) on a data row of another width, or a quoted line break between blocks."""
    names = [str(position) for position in range(width)]
    try:
        with text.open() as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    column_names=names, skip_rows=skip, encoding=text.encoding, block_size=_LONGEST_LINE
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, quote_char=text.has_quotes and '"', invalid_row_handler=_on_uneven_row
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=not text.is_ascii, column_types=dict.fromkeys(names, pa.large_string())
                ),
            )
    except (pa.ArrowInvalid, UnicodeError):
        return None
    return table.columns


def _on_uneven_row(row: pyarrow.csv.InvalidRow) -> str:
    return "skip" if re.match(ANNOTATION, row.text) or not row.text.strip() else "error"


def _split_lines(text: _Text, separator: str, skip: int, width: int) -> list[pa.ChunkedArray] | None:
    """Uneven rows without quotes, fast. Gives up (None) on a row that is too long."""
    lines = None if text.has_quotes else _read_even_rows(text, _UNUSED_SEPARATOR, skip, 1)
    if lines is None:
        return None
    columns: list[list[pa.Array]] = [[] for _ in range(width + 1)]
    for chunk in lines[0].chunks:
        if separator == " ":
            rows = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(chunk))
        else:
            rows = pc.split_pattern(chunk, separator)
        offsets = rows.offsets.to_numpy()
        if np.any(np.diff(offsets) > len(columns)):
            return None
        for position, column in enumerate(columns):
            at = offsets[:-1] + position
            cells = rows.values.take(pa.array(at, mask=at >= offsets[1:])).fill_null("")
            column.append(cells if separator == " " else pc.ascii_ltrim(cells, " "))
    return [pa.chunked_array(column, pa.large_string()) for column in columns]


def _read_uneven_rows(text: _Text, separator: str, skip: int, width: int) -> list[pa.ChunkedArray]:
    """The slow reader, which also pads short rows and skips the spaces that align columns, but heeds quotes."""
    with text.decoded() as stream:
        for _ in range(skip):
            stream.readline()
        try:
            frame = pd.read_csv(
                stream,
                sep=r"\s+" if separator == " " else separator,
                names=range(width + 1),
                dtype="str",
                na_filter=False,
                skipinitialspace=True,
            )
        except pd.errors.ParserError as error:
            line = re.search(r"in line (\d+)", str(error))
            if not line:
                raise Refusal('A quotation mark (") in the file is never closed. Remove it.') from error
            raise _too_many_cells(f"Line {int(line[1]) + skip:,}") from error
    return [arrow(column.fillna("")) for _, column in frame.items()]


def _too_many_cells(where: str) -> Refusal:
    return Refusal(
        f"{where} has more cells than the header has names, so its values may be in the wrong columns. "
        "Put quotes around text that holds the separator, or save the table as Excel or tab-separated text."
    )


def _first_row(columns: list[pa.ChunkedArray], flags: pa.ChunkedArray) -> str:
    """Words for the first flagged row that is no comment; "" if there is none."""
    row = pc.index(pc.and_not(flags, pc.starts_with(columns[0], "#")), True).as_py()
    return f"Data row {row + 1:,} ({columns[0][row].as_py()[:40]!r})" if row >= 0 else ""


def _check_overflow(columns: list[pa.ChunkedArray], named: int) -> None:
    for column in columns[named:]:
        if where := _first_row(columns, pc.not_equal(pc.utf8_trim_whitespace(column), "")):
            raise _too_many_cells(where)


def _check_gaps(columns: list[pa.ChunkedArray]) -> None:
    if len(columns) > 2 and (
        where := _first_row(columns, pc.and_(pc.equal(columns[-1], ""), pc.not_equal(columns[1], "")))
    ):
        raise Refusal(
            f"{where} has fewer cells than others, and spaces do not show which are missing. "
            "Save the table with tabs or commas between the cells."
        )


def _check_quotes(columns: list[pa.ChunkedArray], separator: str, width: int) -> None:
    """A stray quotation mark makes one cell of all the rows up to the next."""
    whole_row = f"(?s)[\r\n](.*[{separator}]){{{min(width - 1, 20)}}}"
    for column in columns:
        if where := _first_row(columns, pc.match_substring_regex(column, whole_row)):
            raise Refusal(f'{where} opens a quotation mark (") that swallows the rows below it. Remove the mark.')
