"""The step that every format ends with: named columns of text, without the rows that are no data."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Mask
from shrinkdash.inputs.formats.header import SAMPLE_ROWS, Row, column_names, extent, unnamed
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.numbers import as_mask, fractions, matches, spread
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

EMPTY = "The file is empty. Export the table again."
ANNOTATION = r"^(#!\{|##|# |!\w+_table_end|```)"  # Perseus's rows, comments, GEO's last line, a code fence
_GEO_WITHOUT_VALUES = "GEO leaves the values out for sequencing studies. Bring the full table of results from GEO2R."
_SAMPLE_CELLS = 2000


@dataclass(frozen=True, eq=False)
class Grid:
    columns: list[pa.ChunkedArray]  # emptied by `to_table`, so that a large file is never held twice
    header: Row
    preamble: Sequence[Row] = ()


def to_table(grid: Grid, name: str) -> Table:
    """The table, with its digest left for the caller to fill in."""
    names = column_names(grid.header, grid.preamble[-1] if grid.preamble else (), len(grid.columns))
    keep = ~_no_data(grid)
    check_size(rows=int(np.count_nonzero(keep)))
    if not keep.any():
        is_geo = any(row[0].startswith("!Sample_") for row in grid.preamble if row)
        advice = _GEO_WITHOUT_VALUES if is_geo else "Export the table again."
        raise Refusal(f"The file has a header but no rows of data. {advice}")
    cells = {}
    for position, column_name in enumerate(names, 1):
        column = grid.columns.pop(0)
        if column_name != unnamed(position) or not _spaces(column).all():
            cells[column_name] = (column if keep.all() else column.filter(keep)).to_pandas()
    frame = pd.DataFrame(cells, copy=False)
    preamble = tuple(tuple(row[: extent(row)]) for row in grid.preamble if extent(row))
    return Table(name, "", frame, preamble, _decimal_mark(frame))


def _spaces(column: pa.ChunkedArray) -> Mask:
    return as_mask(pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)))


def _no_data(grid: Grid) -> Mask:
    """Empty rows, annotations, and the header again where files were joined."""
    first = grid.columns[0]
    empty = _spaces(first)
    repeated = as_mask(pc.equal(first, grid.header[0])) if grid.header else np.zeros_like(empty)
    for position, column in enumerate(grid.columns[1:], 1):
        if empty.any():
            empty = empty & _spaces(column)
        if repeated.any() and position < len(grid.header):
            repeated = repeated & as_mask(pc.equal(column, grid.header[position]))
    return empty | repeated | matches(first, ANNOTATION, pc.or_(pc.less(first, "$"), pc.starts_with(first, "`")))


def _decimal_mark(cells: pd.DataFrame) -> str:
    number = min(SAMPLE_ROWS, _SAMPLE_CELLS // cells.shape[1] + 20)
    counts = fractions(cell for _, column in cells.items() for cell in spread(column, number).to_pylist())
    return "," if counts[","] > counts["."] else "."
