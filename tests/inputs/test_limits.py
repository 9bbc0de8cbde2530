"""Every format is held to the limits before it is unpacked."""

import gzip
import io

import pyarrow as pa
import pyarrow.parquet
import pytest

from shrinkdash.inputs import limits
from shrinkdash.inputs.files import read_lines
from shrinkdash.refusal import Refusal
from tests.inputs.made_up import refusal_of, table_of
from tests.inputs.saved_files import OLD_WORKBOOK, ROWS, SAVED, with_changed_sheet, workbook, zipped


@pytest.mark.parametrize("form", ["tabs", "gzip", "zip", "workbook", "Parquet"])
@pytest.mark.parametrize(("limit", "most"), [("MAX_BYTES", 10_000), ("MAX_ROWS", 299), ("MAX_COLUMNS", 2)])
def test_the_limits_hold_in_every_format(monkeypatch, form, limit, most):
    monkeypatch.setattr(limits, limit, most if (form, limit) != ("Parquet", "MAX_BYTES") else 5000)
    assert "past the limit" in refusal_of(SAVED[form]).cause


def test_a_small_gzip_of_too_many_rows_is_refused():
    assert "20,000,000 rows" in refusal_of(gzip.compress(b"0.5\n" * 1_000_000) * 5000).cause


LONG = "x" * 30_000


def parquet(values, **options):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"gene": values}), content, **options)
    return content.getvalue()


@pytest.mark.parametrize(
    "write",
    [
        lambda n: workbook(S=[["gene", "p"], *[[LONG, 0.5]] * n]),
        lambda n: parquet([LONG] * n),
        lambda n: parquet(pa.array([LONG] * n).dictionary_encode()),
        lambda n: parquet([[{"name": LONG, "rank": 1}]] * n),
        lambda n: parquet(pa.array([LONG.encode()] * n, pa.binary(len(LONG)))),
        lambda n: parquet([LONG] * n, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY"),
    ],
    ids=["workbook", "Parquet", "categories", "nested", "fixed width", "delta"],
)
def test_one_long_string_repeated_is_refused_before_it_is_unpacked(monkeypatch, write):
    monkeypatch.setattr(limits, "MAX_BYTES", 100 * len(LONG))
    assert len(table_of(write(80)).cells) == 80
    monkeypatch.setattr("shrinkdash.inputs.formats.parquet._text", pytest.fail)
    monkeypatch.setattr("shrinkdash.inputs.formats.workbook.CalamineWorkbook", None)
    assert "past the limit" in refusal_of(write(120)).cause


@pytest.mark.parametrize(
    "far",
    [
        b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        b"<row><c s='0' r = 'xfd1048576'><v>1</v></c></row>",
        b'<row r="1048576">' + b"<c/>" * 16_000 + b"<c><v>1</v></c></row>",
    ],
    ids=["plain", "spelt otherwise", "counted"],
)
def test_a_workbook_with_one_far_cell_is_refused_before_it_is_unpacked(monkeypatch, far):
    monkeypatch.setattr("shrinkdash.inputs.formats.workbook.CalamineWorkbook", None)
    content = with_changed_sheet(lambda xml: xml.replace(b"</sheetData>", far + b"</sheetData>"))
    assert "past the limit" in refusal_of(content).cause


def test_the_limit_on_cells_is_for_all_sheets_together(monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 1000)
    assert len(table_of(workbook(A=ROWS)).cells) == 300
    assert "cells in a workbook" in refusal_of(workbook(A=ROWS, B=ROWS)).cause
    monkeypatch.setattr(limits, "MAX_SHEET_CELLS", 5)
    assert "cells in a workbook" in refusal_of(OLD_WORKBOOK.read_bytes()).cause


def test_lines_of_text_are_unpacked_and_held_to_limits():
    assert read_lines(zipped({"sets.gmt.gz": gzip.compress("é\ta\r\nb\n".encode("utf-16"))})) == ["é\ta", "b"]
    for content, cause in (
        (gzip.compress(b"\n" * 2_000_001), "2,000,000 lines"),
        (zipped({"a": b"a" * (5 << 20)}), "4 MB"),
        (SAVED["workbook"], "not a plain text file"),
    ):
        with pytest.raises(Refusal, match=cause):
            read_lines(content, 4 << 20)
