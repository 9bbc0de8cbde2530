"""The step that every format ends with: named columns of text, without the rows that are no data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Mask
from shrinkdash.common.text import counted
from shrinkdash.inputs.formats import perseus
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, Row, extent, numbered, titled_names
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.numbers import as_mask, fractions, matches, spread
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

EMPTY = "The file is empty. Export the table again."
COMMENT = r"^(##|# |!\w+_table_end|```)"  # also a closing mark left in a table that was cut out, and a code fence
_SAMPLE_CELLS = 2000


class EmptyTableError(Refusal):
    """There is nothing to read, which is no fault in a workbook's other sheets."""


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.ChunkedArray]  # emptied by `to_table`, so that a large file is never held twice
    header: Row
    preamble: Sequence[Row] = ()


def to_table(grid: Grid) -> Table:
    """The table, with its name and digest left for the caller to fill in."""
    given = titled_names(grid.header, grid.preamble[-1] if grid.preamble else (), len(grid.columns))
    names = numbered(given)
    is_annotation, samples, annotations = perseus.read_rows(names, grid.columns)
    first = grid.columns[0]
    is_comment = matches(first, COMMENT, pc.or_(pc.less(first, "$"), pc.starts_with(first, "`")))
    remarks = _on_comments(grid, is_comment)
    keep = ~(_no_data(grid) | is_comment | is_annotation)
    check_size(rows=int(np.count_nonzero(keep)))
    if not keep.any():
        raise EmptyTableError("The file has a header but no rows of data. Export the table again.")
    cells = {}
    namesakes: dict[str, list[str]] = {}
    for as_given, name in zip(given, names, strict=True):
        column = grid.columns.pop(0)
        if as_given or not _spaces(column).all():
            cells[name] = (column if keep.all() else column.filter(keep)).to_pandas()
            namesakes.setdefault(as_given, []).append(name)
    frame = pd.DataFrame(cells, copy=False)
    table = Table(
        "",
        "",
        frame,
        tuple(tuple(row[: extent(row)]) for row in grid.preamble if extent(row)),
        _decimal_mark(frame),
        remarks=remarks,
        repeated_names={name: tuple(columns) for name, columns in namesakes.items() if name and len(columns) > 1},
    )
    return with_samples(table, samples, annotations)


def with_samples(table: Table, samples: Sequence[str], annotations: dict[str, dict[str, str]]) -> Table:
    """The table with what its format says about the samples, less blanks and columns that it does not have."""
    present = dict.fromkeys(name for name in samples if name in table.cells)
    filled = {
        annotation: {name: value.strip() for name, value in values.items() if name in present and value.strip()}
        for annotation, values in annotations.items()
    }
    return replace(table, samples=tuple(present), sample_annotations={name: v for name, v in filled.items() if v})


def _spaces(column: pa.ChunkedArray) -> Mask:
    return as_mask(pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)))


def _on_comments(grid: Grid, is_comment: Mask) -> tuple[str, ...]:
    """A comment that is as wide as the table may have been meant as a row."""
    if len(grid.columns) < 2 or not is_comment.any():
        return ()
    last = grid.columns[max(len(grid.header), 2) - 1]
    wide = int(np.count_nonzero(~_spaces(last.filter(is_comment))))
    return (f"Lines that start with # are comments, which leaves out {counted(wide, 'row')}.",) if wide else ()


def _no_data(grid: Grid) -> Mask:
    """Empty rows, and the header again where files were joined."""
    first = grid.columns[0]
    empty = _spaces(first)
    repeated = as_mask(pc.equal(first, grid.header[0])) if grid.header else np.zeros_like(empty)
    for position, column in enumerate(grid.columns[1:], 1):
        if empty.any():
            empty = empty & _spaces(column)
        if repeated.any() and position < len(grid.header):
            repeated = repeated & as_mask(pc.equal(column, grid.header[position]))
    return empty | repeated


def _decimal_mark(cells: pd.DataFrame) -> str:
    number = min(SAMPLE_ROWS, _SAMPLE_CELLS // cells.shape[1] + 20)
    counts = fractions(cell for _, column in cells.items() for cell in spread(column, number).to_pylist())
    return "," if counts[","] > counts["."] else "."
