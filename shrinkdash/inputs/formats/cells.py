"""Lines of delimited text to columns, once the separator and the header are known. Every line is accounted for."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from shrinkdash.inputs.formats.grid import COMMENT
from shrinkdash.inputs.formats.header import Row
from shrinkdash.inputs.formats.text import FileText
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.numbers import arrow, is_blank, looks_numeric
from shrinkdash.refusal import Refusal

LONGEST_LINE = 1 << 22
_UNUSED_SEPARATOR = "\x1f"
_IN_QUOTES = r'^"([^"]*)" *$'


class StrayQuoteError(Refusal):
    def __init__(self, line: int) -> None:
        super().__init__(
            f'Line {line:,} opens a quotation mark (") that does not close with its cell. Remove or close it.'
        )


def records(lines: Iterable[str], separator: str, *, quoted: bool = True) -> Iterator[tuple[Row, int]]:
    """Each row's cells, and the number of lines read so far. A cell past the csv module's limit ends them."""
    quote = '"' if quoted else None
    reader = csv.reader(_trimmed(lines, separator), delimiter=separator, skipinitialspace=True, quotechar=quote)
    try:
        for row in reader:
            yield (row if quoted else [re.sub(_IN_QUOTES, r"\1", cell) for cell in row]), reader.line_num
    except csv.Error:
        return


def _trimmed(lines: Iterable[str], separator: str) -> Iterable[str]:
    return (line.strip() + "\n" for line in lines) if separator == " " else lines


def read_columns(
    text: FileText, separator: str, skip: int, width: int, *, padded: bool = False, quoted: bool = True
) -> list[pa.ChunkedArray]:
    """The cells below the first `skip` lines. Short rows are filled up, and one more column holds any overflow.

    Unless `quoted`, a line is a row and every separator counts, whatever quotation marks stand around it.
    """
    check_size(rows=text.lines - skip, columns=width)
    if text.lines <= skip:
        return [pa.chunked_array([], pa.large_string())] * width
    heed_quotes = quoted and text.has_quotes
    columns = None if padded else _read_even_rows(text, separator, skip, width, heed_quotes)
    if columns is None and not heed_quotes:
        columns = _split_lines(text, separator, skip, width)
    if columns is None:
        expected = sum(end > skip for end in checked_rows(text, separator, width)) if heed_quotes else text.lines - skip
        columns = _read_uneven_rows(text, separator, skip, width, heed_quotes)
        if len(columns[0]) != expected:
            raise Refusal(
                f"The file has {expected:,} rows, but {len(columns[0]):,} were read. Save it again as Excel or CSV."
            )
    return list(map(_unquoted, columns)) if text.has_quotes and not quoted else columns


def _unquoted(column: pa.ChunkedArray) -> pa.ChunkedArray:
    is_affected = pc.any(pc.starts_with(column, '"')).as_py()
    return pc.replace_substring_regex(column, _IN_QUOTES, r"\1") if is_affected else column


def _read_even_rows(
    text: FileText, separator: str, skip: int, width: int, quoted: bool
) -> list[pa.ChunkedArray] | None:
    """The fast reader. It gives up (None) unless each line is a comment, or one row of the given width."""
    names = [str(position) for position in range(width)]
    comments = []

    def on_uneven_row(row: pyarrow.csv.InvalidRow) -> str:
        comments.append(row.number)
        return "skip" if re.match(COMMENT, row.text) or not row.text.strip() else "error"

    try:
        with text.open() as stream:
            table = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(column_names=names, skip_rows=skip, block_size=LONGEST_LINE),
                pyarrow.csv.ParseOptions(
                    delimiter=separator,
                    quote_char=quoted and '"',
                    ignore_empty_lines=False,
                    invalid_row_handler=on_uneven_row if text.is_ascii else None,  # it cannot be handed invalid UTF-8
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=not text.is_ascii, column_types=dict.fromkeys(names, pa.large_string())
                ),
            )
    except pa.ArrowInvalid:
        return None
    # After an open quotation mark, Arrow drops the rest of its block without a word.
    return table.columns if skip + len(comments) + len(table) == text.lines else None


def _split_lines(text: FileText, separator: str, skip: int, width: int) -> list[pa.ChunkedArray] | None:
    """Uneven rows without quotes, fast. Gives up (None) on a row that is too long."""
    lines = _read_even_rows(text, _UNUSED_SEPARATOR, skip, 1, quoted=False)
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


def checked_rows(text: FileText, separator: str, width: int) -> Iterator[int]:
    """The line on which each row ends, by a second parser, which refuses a quotation mark that joins rows."""
    lines: list[str] = []  # of the row in hand

    def noted(line: str) -> str:
        lines.append(line)
        return line

    with text.decoded() as stream:
        reader = csv.reader(map(noted, _trimmed(stream, separator)), delimiter=separator, skipinitialspace=True)
        while True:
            with suppress(csv.Error):  # a cell past the csv module's limit is no fault if it keeps to its line
                next(reader, None)
            if not lines:
                return
            may_run_on = len(lines) > 1 or (reader.line_num == text.lines and lines[0].count('"') % 2)
            if may_run_on and not _are_one_row(lines, separator, width):
                raise StrayQuoteError(reader.line_num - len(lines) + 1)
            yield reader.line_num
            lines.clear()


def _are_one_row(lines: list[str], separator: str, width: int) -> bool:
    """Whether quotes join these lines by design: they close as RFC 4180 says, and swallow no row."""
    try:
        cells = next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    whole_rows = sum(line.count(separator) >= width - 1 for line in lines)
    return whole_rows < 2 or (len(cells) == width and not _holds_a_row(cells, separator))


def _holds_a_row(cells: Row, separator: str) -> bool:
    """Prose has a space after each comma, unlike a swallowed row, which also has numbers where this one has."""
    between_cells = r"[ \t]" if separator in " \t" else rf"{re.escape(separator)}(\S| +[-+]?[\d.]+ *(\W|$))"
    suspects = [cell for cell in cells if "\n" in cell and re.search(between_cells, cell)]
    if not any(map(looks_numeric, cells)):
        return bool(suspects)
    parts = (part for cell in suspects for part in re.split(f"[{separator}\n]", cell.strip("\n")))
    return any(looks_numeric(part.strip('"')) or is_blank(part) for part in parts)


def _read_uneven_rows(text: FileText, separator: str, skip: int, width: int, quoted: bool) -> list[pa.ChunkedArray]:
    """The slow reader, which pads short rows, skips the spaces that align columns, and lets a cell span lines."""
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
                skip_blank_lines=False,
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            )
        except pd.errors.ParserError as error:
            line = re.search(r"in line (\d+)", str(error))
            if not line:
                raise Refusal(
                    'A quotation mark (") in the file is never closed. It may have been cut short.'
                ) from error
            raise _too_many_cells(f"Line {int(line[1]) + skip:,}") from error
    if not isinstance(frame.index, pd.RangeIndex):  # pandas makes an index of what overflows in the first row
        raise _too_many_cells(f"Line {skip + 1:,}")
    return [arrow(column.fillna("")) for _, column in frame.items()]


def _too_many_cells(where: str) -> Refusal:
    return Refusal(
        f"{where} has more cells than the header has names, so its values may be in the wrong columns. "
        "Put quotes around text that holds the separator, or save the table as Excel or tab-separated text."
    )


def first_row(columns: list[pa.ChunkedArray], flags: pa.ChunkedArray) -> str:
    """Words for the first flagged row that is no comment; "" if there is none."""
    row = pc.index(pc.and_not(flags, pc.starts_with(columns[0], "#")), True).as_py()
    return f"Data row {row + 1:,} ({columns[0][row].as_py()[:40]!r})" if row >= 0 else ""


def check_overflow(columns: list[pa.ChunkedArray], named: int) -> None:
    for column in columns[named:]:
        if where := first_row(columns, pc.not_equal(pc.utf8_trim_whitespace(column), "")):
            raise _too_many_cells(where)
