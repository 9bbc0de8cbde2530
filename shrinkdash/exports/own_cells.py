"""The user's own cells in a workbook: numbers where that changes nothing, and otherwise text as typed."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.inputs.numbers import as_mask, blanks, spread
from shrinkdash.inputs.study import Study

_SAMPLE_CELLS = 2000
# What a number cell would lose is left out: leading zeros, a very long integer, an exponent past Excel's range.
_NUMBER = r"^ *[-+]?((0|[1-9]\d{0,14})(MARK\d*)?|MARK\d+)([eE][-+]?0*([12]?\d?\d|30[0-6]))? *$"
_ONLY_WITH_A_POINT = r"^ *[-+]?(0\.\d+|\d+\.(\d\d?|\d{4,}))([eE][-+]?\d+)? *$"  # 1.234 may be a thousand and more


def decimal_marks(study: Study) -> list[str | None]:
    """For each of her columns, the decimal mark of its numbers, or None for a column of text."""
    labels = (study.reading.id_column, study.reading.symbol_column)
    samples = [None if name in labels else _filled(cells) for name, cells in study.rows.items()]
    # Beside a column with decimal points, "79,82" is two counts, however many such cells there are.
    has_points = any(cells and _share(cells, _ONLY_WITH_A_POINT) > 0.5 for cells in samples)
    mark = "." if has_points else study.decimal
    return [mark if cells and _share(cells, _number(mark)) >= 0.9 else None for cells in samples]


def _filled(column: pd.Series) -> pa.ChunkedArray:
    sample = spread(column, _SAMPLE_CELLS)
    return sample.filter(~blanks(sample.to_pandas()))


def _share(cells: pa.ChunkedArray, pattern: str) -> float:
    return float(as_mask(pc.match_substring_regex(cells, pattern)).mean())


def _number(mark: str) -> str:
    return _NUMBER.replace("MARK", f"[{mark}]")


def as_numbers(cells: pa.ChunkedArray, mark: str) -> list[Any]:
    is_number = pc.match_substring_regex(cells, _number(mark))
    text = pc.ascii_trim(pc.replace_substring(pc.if_else(is_number, cells, None), mark, "."), " ")
    values = text.cast(pa.float64()).to_numpy().astype(object)
    others = np.flatnonzero(~as_mask(is_number))
    values[others] = cells.take(others).to_pylist()
    return list(values)
