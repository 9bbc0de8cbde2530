"""Tables, read back by other libraries."""

import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.exports import tables, workbook
from shrinkdash.exports.delimited import header_line, row_lines
from shrinkdash.refusal import Refusal
from shrinkdash.workspace.output import Output

FORMULAS = ['=HYPERLINK("http://example.invalid")', "+A1", "-1+cmd|x", "@SUM(1)", " =1"]
MARKUP = [
    "<script>alert(1)</script>",
    "![x](http://example.invalid/x.png)",
    "<r><t>x</t></r>",
    "$\\nonsense$",
    "a\x1b[2Jb",
]
HARMLESS = ["-", "---", "--- /// ---", "-1.5", "-Inf", "007", "1-Mar", 'a "b", c', "a\tb", "é;=1"]


def written(analysis, kind, rows="all"):
    sink = io.BytesIO()
    tables.write_table(sink, analysis, Output(rows), kind)
    return sink.getvalue()


@pytest.fixture
def analysis(limma_table, save):
    return analyse(Source.open(save(limma_table)))


@pytest.fixture
def hostile(save):
    ids = [*MARKUP, *FORMULAS, *HARMLESS]
    z = np.append(np.linspace(12, 6, len(ids)), np.linspace(-2, 2, 300))
    table = pd.DataFrame({"gene": [*ids, *(f"g{i}" for i in range(300))], "z": z, "=<b>head</b>": "1e-400"})
    return analyse(Source.open(save(table, "-<img src=x> $(x)'.csv")))


@pytest.mark.parametrize(("kind", "separator"), [("csv", ","), ("tsv", "\t")])
def test_delimited_files_hold_the_frame_exactly(analysis, limma_table, monkeypatch, kind, separator):
    monkeypatch.setattr(tables, "_CHUNK_CELLS", 10_000)
    table = pd.read_csv(io.BytesIO(written(analysis, kind)), sep=separator, engine="pyarrow")
    frame = results_frame(analysis)
    numeric = frame.select_dtypes(exclude="str").columns
    pd.testing.assert_frame_equal(table[numeric], frame[numeric], check_exact=True)
    pd.testing.assert_frame_equal(table[limma_table.columns], limma_table, check_exact=True)


@pytest.mark.parametrize("seed", range(5))
def test_any_cells_survive_the_csv_module(seed):
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(list('ab,;"\n\t [null]é'), rng.integers(6))).lstrip("\t") for _ in range(60)]
    floats = rng.choice([np.nan, 0.0, -1e-320, 1e300, 0.1, np.inf if seed % 2 else 7], (3, 60))
    columns = {"a": floats[0], "b": floats[1], "w": words, "c": floats[2]}
    table = pa.table({name: pa.array(values, from_pandas=True) for name, values in columns.items()}).slice(3)
    for separator in ",\t":
        text = b"".join([header_line(table, separator), row_lines(table, separator)]).decode()
        a, b, w, c = zip(*list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))[1:], strict=True)
        assert list(w) == words[3:]
        np.testing.assert_array_equal(
            [[float(cell or "nan") for cell in column] for column in (a, b, c)], floats[:, 3:]
        )


def test_the_selection_is_every_selected_row_strongest_first(analysis, save):
    table, whole = pd.read_csv(io.BytesIO(written(analysis, "csv", "selected"))), results_frame(analysis)
    assert set(table["id"]) == set(whole["id"][whole["horseshoe_selected"] | whole["student_t_selected"]])
    assert table["z"].abs().is_monotonic_decreasing
    nothing = analyse(Source.open(save(pd.DataFrame({"z": np.linspace(-1, 1, 50)}))))
    assert written(nothing, "csv", "selected").count(b"\n") == 1
    assert (
        len(
            CalamineWorkbook.from_filelike(io.BytesIO(written(nothing, "xlsx", "selected")))
            .get_sheet_by_index(0, load_merged_cells=False)
            .to_python()
        )
        == 1
    )


def test_csv_guards_formulas_and_nothing_else(hostile):
    header, *rows = csv.reader(io.StringIO(written(hostile, "csv").decode(), newline=""))
    assert header[-1] == "'=<b>head</b>"
    expected = [*MARKUP, *(f"'{text}" for text in FORMULAS), *HARMLESS]
    assert [row[header.index("gene")] for row in rows[: len(expected)]] == expected
    assert not any(cell.startswith("'") for row in rows[len(expected) :] for cell in row)


def test_workbook_keeps_text_as_text_and_numbers_as_numbers(hostile):
    content = written(hostile, "xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    header, *rows = book.get_sheet_by_name("Results", load_merged_cells=False).to_python()
    table = pd.DataFrame(rows, columns=header)
    ids = table["gene"].tolist()
    assert ids[:4] == MARKUP[:4]
    assert [text.strip() for text in ids[5:20]] == [text.strip() for text in [*FORMULAS, *HARMLESS]]
    assert table.loc[0, ["z", "z_input", "horseshoe_selected", "=<b>head</b>"]].tolist() == [12, 12, True, "1e-400"]
    assert dict(book.get_sheet_by_name("Settings", load_merged_cells=False).to_python())["--alpha"] == "1.1"


def test_a_table_too_large_for_excel_is_refused(analysis, limma_table, save, monkeypatch):
    limma_table["long"] = ["x" * 40_000] + [""] * 1999
    with pytest.raises(Refusal, match="32,767 characters"):
        written(analyse(Source.open(save(limma_table))), "xlsx")
    monkeypatch.setattr(workbook, "MOST_ROWS", 1999)
    with pytest.raises(Refusal, match="1,999 rows, and this table has 2,000"):
        written(analysis, "xlsx")
