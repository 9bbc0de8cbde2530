"""Tables as an Excel workbook, in which text stays text."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from shrinkdash.exports.column_key import COLUMN_KEY
from shrinkdash.inputs.numbers import blanks, numbers
from shrinkdash.inputs.study import Study
from shrinkdash.refusal import Refusal

MOST_ROWS = 1_048_575  # under the header
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767

# Digits that a number cell would lose: leading zeros, a very long integer, or an exponent past Excel's range.
_LOSES_DIGITS = r"(?i)^\s*[-+]?(?:0\d|\d{16,}\s*$|.*e[-+]?(?:30[7-9]|3[1-9]\d|[4-9]\d\d|\d{4,})\s*$)"


def refuse_oversize(study: Study, rows: np.ndarray, columns: int) -> None:
    """Excel would drop the excess without a word."""
    if len(rows) > MOST_ROWS:
        excess = f"{MOST_ROWS:,} rows, and this table has {len(rows):,}"
    elif columns > MOST_COLUMNS:
        excess = f"{MOST_COLUMNS:,} columns, and this table has {columns:,}"
    elif any((cells.str.len().to_numpy()[rows] > MOST_CHARACTERS).any() for _, cells in study.rows.items()):
        excess = f"{MOST_CHARACTERS:,} characters in a cell, and this table has a longer one"
    else:
        return
    raise Refusal(f"Excel holds at most {excess}. CSV and TSV hold it all.", flags="Give --out a .csv or .tsv name.")


def _own_values(cells: pd.Series, decimal: str) -> list[Any]:
    """The user's cells, as numbers where that loses nothing."""
    values = numbers(cells, decimal)
    is_number = np.isfinite(values) & ~cells.str.contains(_LOSES_DIGITS).to_numpy()
    return np.where(is_number, values.astype(object), cells.to_numpy(object)).tolist()


def _write_row(sheet: Any, row: int, values: Iterable[Any]) -> None:
    for column, value in enumerate(values):
        if value is None or value == "":
            continue
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif not isinstance(value, str) and math.isfinite(value):
            sheet.write_number(row, column, value)
        elif (text := str(value)).startswith("<r>"):
            # XlsxWriter takes such a string for its own markup and would not escape it.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:])
        else:
            sheet.write_string(row, column, text)


def write_workbook(sink: BinaryIO, chunks: Iterable[pa.Table], study: Study, about: Sequence[tuple[str, str]]) -> None:
    import xlsxwriter  # slow to import, and only a workbook needs it

    names = (study.reading.id_column, study.reading.symbol_column)
    is_numeric = [name not in names and _mostly_numbers(cells, study.decimal) for name, cells in study.rows.items()]
    with xlsxwriter.Workbook(sink, {"constant_memory": True, "use_zip64": True}) as workbook:
        sheet, row = workbook.add_worksheet("Results"), 0
        sheet.freeze_panes(1, 1)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        for chunk in chunks:
            if row == 0:
                sheet.set_column(0, chunk.num_columns - 1, 20)
                _write_row(sheet, 0, chunk.column_names)
            numeric = [False] * (chunk.num_columns - len(is_numeric)) + is_numeric
            columns = [
                _own_values(column.to_pandas(), study.decimal) if convert else column.to_pylist()
                for column, convert in zip(chunk.columns, numeric, strict=True)
            ]
            for values in zip(*columns, strict=True):
                row += 1
                _write_row(sheet, row, values)
        sheet.autofilter(0, 0, row, len(numeric) - 1)

        for name, pairs in (("Settings", about), ("Columns", list(COLUMN_KEY.items()))):
            sheet = workbook.add_worksheet(name)
            sheet.set_column(0, 0, 26)
            sheet.set_column(1, 1, 110)
            for row, pair in enumerate(pairs):
                _write_row(sheet, row, pair)


def _mostly_numbers(cells: pd.Series, decimal: str) -> bool:
    sample = cells.iloc[:: max(len(cells) // 2000, 1)]
    return bool(np.count_nonzero(~np.isnan(numbers(sample, decimal))) >= 0.9 * np.count_nonzero(~blanks(sample)))


def write_any_workbook(sink: BinaryIO, table: pa.Table, notes: Mapping[str, Mapping[str, str]]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(sink, {"in_memory": True}) as workbook:
        rows = [table.column_names, *zip(*(column.to_pylist() for column in table.columns), strict=True)]
        for name, lines in {"Results": rows, **{name: list(pairs.items()) for name, pairs in notes.items()}}.items():
            if lines:
                sheet = workbook.add_worksheet(name)
                for row, values in enumerate(lines):
                    _write_row(sheet, row, values)
