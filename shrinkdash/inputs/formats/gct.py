"""GCT 1.2 and 1.3: a version, the dimensions, a header, the samples' metadata (in 1.3), and a row for each gene."""

import re
from collections import deque
from dataclasses import replace

from shrinkdash.inputs.formats.grid import to_table, with_samples
from shrinkdash.inputs.formats.header import column_names, numbered
from shrinkdash.inputs.formats.marked import cut_short, read_marked, separator_of
from shrinkdash.inputs.formats.text import FileText
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

SIGNATURE = re.compile(r'\A\s*"?#1\.[23]"?[\t,; ]*$', re.MULTILINE)
_START = re.compile(r'\s*"?#1\.[23][\s",;]+(?P<sizes>[0-9]{1,12}([\t",; ]++[0-9]{1,12})+)[\t",; ]*\n')
_NO_VALUE = ("-666", "na")  # as the programs that write GCT spell it


def read_gct(text: FileText) -> Table:
    head = text.head()
    start = _START.match(head)
    sizes = [int(size) for size in re.findall(r"\d+", start["sizes"])] if start else []
    if not start or len(sizes) not in (2, 4):
        raise Refusal("The second line of a GCT file must give the numbers of rows and of samples, and it does not.")
    rows, width, row_fields, sample_fields = sizes if len(sizes) == 4 else (*sizes, 1, 0)  # 1.2 has a description
    grid = read_marked(text, start[0].count("\n"))
    names = column_names(grid.header, (), len(grid.header))
    if len(names) != 1 + row_fields + width:
        raise Refusal(
            f"The GCT file's second line calls for {1 + row_fields + width:,} columns, {width:,} of them samples, "
            f"but its header has {len(names):,}. Mend that line."
        )
    check_size(columns=sample_fields)
    table = to_table(grid)
    samples = [name for name in names[1 + row_fields :] if name in table.cells]
    fields = table.cells[:sample_fields]
    annotations = {
        field: {name: "" if values[name] in _NO_VALUE else values[name] for name in samples}
        for field, values in zip(numbered(list(fields.iloc[:, 0])), fields.to_dict("records"), strict=True)
    }
    table = replace(table, cells=table.cells[sample_fields:].reset_index(drop=True))
    if len(table.cells) < max(rows, 1):
        raise cut_short(f"its second line promises {rows:,} rows, and it has {len(table.cells):,}")
    if len(table.cells) > rows:
        raise Refusal(
            f"The GCT file's second line calls for {rows:,} rows, but it has {len(table.cells):,}. Mend that line."
        )
    _check_last_row(text, len(names))
    return with_samples(table, samples, annotations)


def _check_last_row(text: FileText, width: int) -> None:
    with text.decoded() as stream:
        last = deque(stream, maxlen=1)[0]
    if last.strip() and not last.endswith("\n") and last.count(separator_of(last)) < width - 1:
        raise cut_short("its last row stops part of the way")
