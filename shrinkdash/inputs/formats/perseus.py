"""The rows under the header in which Perseus describes its columns: `#!{Type}E`, `#!{C:Group}KO`, `#!{N:Age}61`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from shrinkdash.common.arrays import Mask

ROW_START = "#!{"
_MAIN_COLUMN = "E"
_MOST_ROWS = 200


def read_rows(
    names: Sequence[str], columns: Sequence[pa.ChunkedArray], is_annotation: Mask
) -> tuple[list[str], dict[str, dict[str, str]]]:
    """The main columns, which are the samples, and annotation -> column -> value."""
    places = np.flatnonzero(is_annotation)[:_MOST_ROWS]
    if not len(places):
        return [], {}
    rows = {}
    for first, *rest in zip(*(column.take(places).to_pylist() for column in columns), strict=True):
        tag, _, value = first.removeprefix(ROW_START).partition("}")  # the first column's value follows the tag
        rows[tag] = dict(zip(names, [value, *rest], strict=True))
    annotations = {tag[2:].strip(): values for tag, values in rows.items() if tag.startswith(("C:", "N:"))}
    if "Type" in rows:
        return [name for name, kind in rows["Type"].items() if kind.strip() == _MAIN_COLUMN], annotations
    return [name for name in names if any(values[name].strip() for values in annotations.values())], annotations
