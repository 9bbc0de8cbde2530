"""A table whose place its format marks, so that nothing about it is guessed."""

from shrinkdash.inputs.formats.cells import LONGEST_LINE, check_overflow, read_columns, records
from shrinkdash.inputs.formats.grid import Grid
from shrinkdash.inputs.formats.header import extent
from shrinkdash.inputs.formats.text import Text
from shrinkdash.refusal import Refusal


def cut_short(sign: str) -> Refusal:
    return Refusal(f"The file was cut short: {sign}. Download or copy it again.")


def read_marked(text: Text, separator: str, skip: int = 0) -> Grid:
    """The first line with any text, after `skip` lines, is the header. Between tabs, a quotation mark is only text."""
    quoted = separator != "\t"
    with text.decoded() as stream:
        rows = records(iter(lambda: stream.readline(LONGEST_LINE), ""), separator, quoted=quoted)
        header, end = next(((row, end) for row, end in rows if end > skip and extent(row)), ([], 0))
    if not header:
        raise cut_short("its table has no header")
    columns = read_columns(text, separator, end, len(header), quoted=quoted)
    header = header[: extent(header)]
    check_overflow(columns, len(header))
    return Grid(columns[: len(header)], header)
