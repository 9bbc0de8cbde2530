"""A series matrix: `!Series_` and `!Sample_` lines, then a table between two marks."""

import re

from shrinkdash.inputs.formats.geo.samples import NO_VALUES, describe
from shrinkdash.inputs.formats.grid import EmptyTableError, to_table
from shrinkdash.inputs.formats.header import column_names
from shrinkdash.inputs.formats.marked import cells_of, cut_short, read_marked, separator_of
from shrinkdash.inputs.formats.text import FileText, text_of
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

SIGNATURE = re.compile(r'^"?!(Series|Sample)_\w+"?([\t,;]|$)', re.IGNORECASE | re.MULTILINE)
_BEGIN = re.compile(rb'^"?!series_matrix_table_begin.*\n?', re.IGNORECASE | re.MULTILINE)
_END = re.compile(rb'\n"?!series_matrix_table_end', re.IGNORECASE)
_FIRST_ROW = re.compile(rb'^(?!"?!|[ \t,;]*$)', re.MULTILINE)
_SAMPLE_LINE = re.compile(rb'^"?!sample_.*', re.IGNORECASE | re.MULTILINE)


def read_series_matrix(text: FileText) -> Table:
    content = text.whole()
    start, end = _table_span(content)
    grid = read_marked(text_of(memoryview(content)[start:end]))
    columns = column_names(grid.header, (), len(grid.header))[1:]
    lines = [line.decode() for line in _SAMPLE_LINE.findall(content, 0, start)]
    check_size(columns=len(lines))
    rows = filter(None, (cells_of(line, separator_of(line)) for line in lines))
    tagged = [(row[0][1:].lower(), row[1:]) for row in rows]
    # Columns may have been dropped or sorted since, so a sample goes by its accession where it still has one.
    accessions = {name: place for place, name in enumerate(dict(tagged).get("sample_geo_accession", ())) if name}
    by_name = zip(columns, grid.header[1:], strict=True)
    places = {column: accessions[name] for column, name in by_name if name in accessions}
    if len(places) < len(columns) and len(accessions) in (0, len(columns)):  # some were renamed
        free = iter(sorted(set(range(len(columns))).difference(places.values())))
        places = {column: places[column] if column in places else next(free) for column in columns}
    samples = {
        name: [(tag, cells[place] if place < len(cells) else "") for tag, cells in tagged]
        for name, place in places.items()
    }
    try:
        return describe(to_table(grid), samples)
    except EmptyTableError:
        raise Refusal(NO_VALUES) from None


def _table_span(content: bytes) -> tuple[int, int]:
    end = _END.search(content)
    if begin := _BEGIN.search(content):
        if not end or end.end() < begin.end():
            raise cut_short("its table does not end with the line !series_matrix_table_end")
        if _BEGIN.search(content, end.end()):
            raise Refusal("The file holds several series matrices, one after another. Give one at a time.")
        return begin.end(), end.start() + 1
    # Both marks may have been removed by hand, and the table then follows the last line about the samples.
    described = max((line.end() for line in _SAMPLE_LINE.finditer(content)), default=0)
    if not (first := _FIRST_ROW.search(content, described)):
        raise cut_short("it ends before its table begins")
    return first.start(), end.start() + 1 if end else len(content)
