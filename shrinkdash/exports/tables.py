"""The results table as a file, built a chunk at a time so that memory does not grow with it."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO

import pyarrow as pa

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.analysis.results import results
from shrinkdash.common.arrays import Ints
from shrinkdash.exports.delimited import header_line, row_lines
from shrinkdash.exports.provenance import provenance, settings_used
from shrinkdash.exports.workbook import refuse_oversize, write_any_workbook, write_workbook
from shrinkdash.workspace.output import Output

FORMATS = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_CHUNK_CELLS = 1_000_000
_THREADS = 2

Progress = Callable[[float], None]


def check_fits(analysis: Analysis, output: Output, kind: str) -> None:
    """Refuse, before any work, a table that the format cannot hold."""
    if kind == "xlsx":
        rows = output.table_rows(analysis)
        refuse_oversize(analysis.study, rows, results(analysis, rows[:1]).num_columns)


def _chunks(analysis: Analysis, rows: Ints, progress: Progress) -> Iterator[Ints]:
    step = max(_CHUNK_CELLS // (analysis.study.rows.shape[1] + 30), 1)
    for start in range(0, max(len(rows), 1), step):
        progress(start / max(len(rows), 1))
        yield rows[start : start + step]


def write_table(
    sink: BinaryIO, analysis: Analysis, output: Output, kind: str, progress: Progress = lambda _: None
) -> None:
    """`kind` is a key of FORMATS."""
    check_fits(analysis, output, kind)
    rows = output.table_rows(analysis)
    chunks = _chunks(analysis, rows, progress)
    if kind == "xlsx":
        about = provenance(analysis, output) | settings_used(analysis)
        write_workbook(sink, (results(analysis, chunk) for chunk in chunks), analysis.study, list(about.items()))
        return
    separator = "," if kind == "csv" else "\t"
    sink.write(header_line(results(analysis, rows[:1]), separator))
    # Arrow and numpy work outside the interpreter's lock, so chunks are made side by side.
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[pa.Buffer]] = deque()
        for chunk in chunks:
            pending.append(pool.submit(lambda some: row_lines(results(analysis, some), separator), chunk))
            if len(pending) > _THREADS:
                sink.write(pending.popleft().result())
        sink.writelines(future.result() for future in pending)


def write_rows(
    sink: BinaryIO, table: pa.Table, kind: str, about: Mapping[str, str] = {}, column_key: Mapping[str, str] = {}
) -> None:
    """Any table, with the same guards. In a workbook, `about` and `column_key` get a sheet each."""
    if kind == "xlsx":
        write_any_workbook(sink, table, {"Settings": about, "Columns": column_key})
    else:
        separator = "," if kind == "csv" else "\t"
        sink.writelines([header_line(table, separator), row_lines(table, separator)])
