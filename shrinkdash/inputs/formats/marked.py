"""A table whose place its format marks, so that nothing about it is guessed."""

from shrinkdash.inputs.formats.cells import LONGEST_LINE, check_overflow, read_columns, records
from shrinkdash.inputs.formats.grid import Grid
from shrinkdash.inputs.formats.header import Row, extent
from shrinkdash.inputs.formats.text import LINES_ABOVE, FileText
from shrinkdash.refusal import Refusal


def cut_short(sign: str) -> Refusal:
    return Refusal(f"The file was cut short: {sign}. Download or copy it again.")


def read_marked(text: FileText, skip: int = 0) -> Grid:
    """The first line with any text, after `skip` lines, is the header. Between tabs, a quotation mark is only text."""
    line, end = _header_line(text, skip)
    separator = separator_of(line)
    header = cells_of(line, separator)
    columns = read_columns(text, separator, end, len(header), quoted=separator != "\t")
    header = header[: extent(header)]
    check_overflow(columns, len(header))
    return Grid(columns[: len(header)], header)


def _header_line(text: FileText, skip: int) -> tuple[str, int]:
    with text.decoded() as stream:
        for number, line in enumerate(iter(lambda: stream.readline(LONGEST_LINE), ""), 1):
            if number > skip and extent(cells_of(line, separator_of(line))):
                return line, number
            if number > skip + LINES_ABOVE:
                break
    raise cut_short("its table has no header")


def separator_of(line: str) -> str:
    """These formats ask for tabs, but a spreadsheet may have saved them otherwise."""
    return "\t" if "\t" in line else max("\t,;", key=line.count)


def cells_of(line: str, separator: str) -> Row:
    return next((row for row, _ in records([line], separator, quoted=separator != "\t")), [])
