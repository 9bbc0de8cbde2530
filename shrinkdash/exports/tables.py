"""Tables as files. The results are built a chunk at a time, so that memory does not grow with them."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.by_gene import gene_results
from shrinkdash.analysis.results import results
from shrinkdash.common.arrays import Ints
from shrinkdash.exports.column_key import column_key
from shrinkdash.exports.delimited import header_line, is_text, row_lines
from shrinkdash.exports.own_cells import as_numbers, decimal_marks
from shrinkdash.exports.provenance import provenance, settings_used
from shrinkdash.exports.workbook import Progress, cell_values, refuse_oversize, write_workbook
from shrinkdash.inputs.formats.header import numbered
from shrinkdash.inputs.numbers import arrow
from shrinkdash.inputs.study import Study
from shrinkdash.workspace.output import Output

FORMATS = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
_SEPARATORS = {"csv": ",", "tsv": "\t"}
_CHUNK_CELLS = 1_000_000
_WORKBOOK_CHUNK_CELLS = 250_000  # each becomes a Python object
_THREADS = 2
_FIRST_ROW = slice(1)

Builder = Callable[[slice], pa.Table]  # makes those lines of the file


def _unheeded(_: float) -> None:
    pass


def check_fits(analysis: Analysis, output: Output, kind: str) -> None:
    """Refuse, before any work, a table that the format cannot hold."""
    if kind == "xlsx":
        rows, study = output.table_rows(analysis), analysis.study
        texts = [cells for _, cells in study.rows.items()] + ([] if study.symbols is None else [study.symbols])
        longest = max((_longest(arrow(cells), rows) for cells in texts), default=0)
        refuse_oversize(len(rows), _builder(analysis, output, rows)(_FIRST_ROW).num_columns, longest)


def _builder(analysis: Analysis, output: Output, rows: Ints) -> Builder:
    if output.rows == "genes":
        return lambda part: gene_results(analysis, np.arange(*part.indices(len(rows))))
    return lambda part: results(analysis, rows[part])


def _longest(cells: pa.ChunkedArray, rows: Ints | None = None) -> int:
    lengths = pc.utf8_length(cells.cast(pa.large_string()))
    return pc.max(lengths if rows is None else lengths.take(rows)).as_py() or 0


def write_table(sink: BinaryIO, analysis: Analysis, output: Output, kind: str, progress: Progress = _unheeded) -> None:
    """`kind` is a key of FORMATS. `progress` gets the share done, several times a second."""
    check_fits(analysis, output, kind)
    rows = output.table_rows(analysis)
    build = _builder(analysis, output, rows)
    first = build(_FIRST_ROW)
    if kind == "xlsx":
        notes = {"Settings": provenance(analysis, output) | settings_used(analysis), "Columns": column_key(analysis)}
        chunks = _workbook_chunks(build, len(rows), first.num_columns, analysis.study)
        write_workbook(sink, first.column_names, len(rows), chunks, notes, progress)
        return
    separator = _SEPARATORS[kind]
    sink.write(header_line(first, separator))
    # Arrow and numpy work outside the interpreter's lock, so chunks are made side by side.
    with ThreadPoolExecutor(_THREADS) as pool:
        pending: deque[Future[pa.Buffer]] = deque()
        for part in _parts(len(rows), _CHUNK_CELLS // first.num_columns):
            progress(part.start / len(rows))
            pending.append(pool.submit(lambda some: row_lines(build(some), separator), part))
            if len(pending) > _THREADS:
                sink.write(pending.popleft().result())
        sink.writelines(future.result() for future in pending)


def _parts(rows: int, step: int) -> Iterator[slice]:
    return (slice(start, start + max(step, 1)) for start in range(0, rows, max(step, 1)))


def _workbook_chunks(build: Builder, rows: int, width: int, study: Study) -> Iterator[list[list[Any]]]:
    own = decimal_marks(study)
    marks = [None] * (width - len(own)) + own
    for part in _parts(rows, _WORKBOOK_CHUNK_CELLS // width):
        columns = zip(build(part).columns, marks, strict=True)
        yield [as_numbers(column, mark) if mark else cell_values(column) for column, mark in columns]


def write_rows(
    sink: BinaryIO,
    table: pa.Table,
    kind: str,
    about: Mapping[str, str] | None = None,
    column_key: Mapping[str, str] | None = None,
    progress: Progress = _unheeded,
) -> None:
    """Any table, with the same guards. In a workbook, `about` and `column_key` get a sheet each."""
    rows, width = table.shape
    if kind == "xlsx":
        refuse_oversize(rows, width, max(map(_longest, filter(is_text, table.columns)), default=0))
        parts = (table[part].columns for part in _parts(rows, _WORKBOOK_CHUNK_CELLS // width))
        chunks = ([cell_values(column) for column in columns] for columns in parts)
        notes = {"Settings": about or {}, "Columns": column_key or {}}
        write_workbook(sink, numbered(table.column_names), rows, chunks, notes, progress)
        return
    sink.write(header_line(table, _SEPARATORS[kind]))
    for part in _parts(rows, _CHUNK_CELLS // width):
        progress(part.start / rows)
        sink.write(row_lines(table[part], _SEPARATORS[kind]))
