"""The rows under the header in which Perseus describes its columns: `#!{Type}E`, `#!{C:Group}KO`, `#!{N:Age}61`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Mask
from shrinkdash.inputs.numbers import as_mask

_ROW_START = "#!{"
_MAIN_COLUMN = "E"
_MOST_ROWS = 200


def read_rows(
    names: Sequence[str], columns: Sequence[pa.ChunkedArray]
) -> tuple[Mask, list[str], dict[str, dict[str, str]]]:
    """Which rows these are; the main columns, which are the samples; and annotation -> column -> value."""
    # Perseus tags its first column, but a spreadsheet or R may have put others before it.
    tagged = next((at for at, column in enumerate(columns) if len(column) and column[0].as_py()[:3] == _ROW_START), 0)
    is_annotation = as_mask(pc.starts_with(columns[tagged], _ROW_START))
    places = np.flatnonzero(is_annotation)[:_MOST_ROWS]
    if not len(places):
        return is_annotation, [], {}
    rows = {}
    for cells in zip(*(column.take(places).to_pylist() for column in columns), strict=True):
        tag, _, value = cells[tagged].removeprefix(_ROW_START).partition("}")  # that column's value follows the tag
        rows[tag] = dict(zip(names, cells, strict=True)) | {names[tagged]: value}
    annotations = {tag[2:].strip(): values for tag, values in rows.items() if tag.startswith(("C:", "N:"))}
    if "Type" in rows:
        samples = [name for name, kind in rows["Type"].items() if kind.strip() == _MAIN_COLUMN]
    else:
        samples = [name for name in names if any(values[name].strip() for values in annotations.values())]
    return is_annotation, samples, annotations
