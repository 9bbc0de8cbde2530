"""Tables, read back by other libraries."""

import csv
import io
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from python_calamine import CalamineWorkbook

from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.exports import tables, workbook
from shrinkdash.exports.delimited import row_lines
from shrinkdash.inputs import Reading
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


def sheet_of(content, name="Results"):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book.get_sheet_by_name(name, load_merged_cells=False).to_python()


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


def test_the_bytes_are_the_same_without_orjson(analysis, monkeypatch):
    pytest.importorskip("orjson")
    with_orjson = written(analysis, "csv")
    monkeypatch.setitem(sys.modules, "orjson", None)
    assert written(analysis, "csv") == with_orjson


def test_a_row_names_the_side_that_its_gene_is_higher_in(limma_table, save):
    path = save(limma_table)
    assert "higher_in" not in results_frame(analyse(Source.open(path)))
    named = analyse(Source.open(path, Reading(sides=("=tumour", "normal, matched"))))
    table = pd.read_csv(io.BytesIO(written(named, "csv"))).dropna(subset="z")
    assert table["higher_in"].tolist() == np.where(table["logFC"] > 0, "'=tumour", "normal, matched").tolist()


def test_the_selection_is_every_selected_row_strongest_first(analysis, save):
    table, whole = pd.read_csv(io.BytesIO(written(analysis, "csv", "selected"))), results_frame(analysis)
    assert set(table["id"]) == set(whole["id"][whole["horseshoe_selected"] | whole["student_t_selected"]])
    assert table["z"].abs().is_monotonic_decreasing
    nothing = analyse(Source.open(save(pd.DataFrame({"z": np.linspace(-1, 1, 50)}))))
    assert written(nothing, "csv", "selected").count(b"\n") == 1
    assert len(sheet_of(written(nothing, "xlsx", "selected"))) == 1


def test_csv_guards_formulas_and_nothing_else(hostile):
    header, *rows = csv.reader(io.StringIO(written(hostile, "csv").decode(), newline=""))
    assert header[-1] == "'=<b>head</b>"
    expected = [*MARKUP, *(f"'{text}" for text in FORMULAS), *HARMLESS]
    assert [row[header.index("gene")] for row in rows[: len(expected)]] == expected
    assert not any(cell.startswith("'") for row in rows[len(expected) :] for cell in row)


def test_workbook_keeps_text_as_text_and_numbers_as_numbers(hostile):
    content = written(hostile, "xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
    header, *rows = sheet_of(content)
    table = pd.DataFrame(rows, columns=header)
    ids = table["gene"].tolist()
    assert ids[:4] == MARKUP[:4]
    assert [text.strip() for text in ids[5:20]] == [text.strip() for text in [*FORMULAS, *HARMLESS]]
    assert table.loc[0, ["z", "z_input", "horseshoe_selected", "=<b>head</b>"]].tolist() == [12, 12, True, "1e-400"]
    assert dict(sheet_of(content, "Settings"))["--alpha"] == "1.1"


def test_a_table_too_large_for_excel_is_refused(analysis, limma_table, save, monkeypatch):
    limma_table["long"] = ["x" * 40_000] + [""] * 1999
    with pytest.raises(Refusal, match="32,767 characters"):
        written(analyse(Source.open(save(limma_table))), "xlsx")
    monkeypatch.setattr(workbook, "MOST_ROWS", 1999)
    with pytest.raises(Refusal, match="1,999 rows, and this table has 2,000"):
        written(analysis, "xlsx")


@pytest.mark.parametrize("rows", ["all", "genes"])
def test_a_workbook_holds_what_the_csv_holds(analysis, monkeypatch, rows):
    monkeypatch.setattr(tables, "_WORKBOOK_CHUNK_CELLS", 10_000)
    header, *cells = sheet_of(written(analysis, "xlsx", rows))
    expected = pd.read_csv(io.BytesIO(written(analysis, "csv", rows)), engine="pyarrow")  # exact in every pandas
    assert header == list(expected)
    assert cells == expected.astype(object).fillna("").to_numpy().tolist()
    assert ("probes" in header) == (rows == "genes")


@pytest.mark.parametrize("counts", [1, 6])  # six columns of them outnumber the decimal points
def test_only_plain_numbers_become_numbers(tmp_path, counts):
    odd = ["12%", "1,234", "(3)", "5*", "007", "12345678901234567", "1e-400", "NA", "<0.001"]
    table = pd.DataFrame({"gene": [f"g{i}" for i in range(200)], "z": np.linspace(-3, 3, 200).round(4)})
    table = table.assign(**{f"IJC_{k}": "79,82" for k in range(counts)}, share="12%", mixed=[*odd, *["2.5"] * 191])
    table.to_csv(path := tmp_path / "events.txt", sep="\t", index=False)
    header, *rows = sheet_of(written(analyse(Source.open(path)), "xlsx"))
    cells = pd.DataFrame(rows, columns=header)
    assert (set(cells.IJC_0), set(cells.share)) == ({"79,82"}, {"12%"})
    assert list(cells.mixed[:10]) == [*odd, 2.5]


def test_decimal_commas_become_numbers(limma_table, tmp_path):
    limma_table.to_csv(path := tmp_path / "european.csv", sep=";", decimal=",", index=False)
    header, *rows = sheet_of(written(analyse(Source.open(path)), "xlsx"))
    np.testing.assert_array_equal([row[header.index("logFC")] or np.nan for row in rows], limma_table.logFC)


def test_a_workbook_is_the_same_bytes_whenever_it_is_made(analysis):
    content = written(analysis, "xlsx", "recommended")
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert archive.testzip() is None
    assert len(set(archive.namelist())) == len(archive.namelist())
    assert b"W3CDTF" not in archive.read("docProps/core.xml")
    assert content == written(analysis, "xlsx", "recommended")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_progress_rises_and_can_stop_the_export(analysis, monkeypatch, tmp_path, kind):
    monkeypatch.setattr(tables, "_CHUNK_CELLS", 10_000)
    monkeypatch.setattr(workbook, "_SECONDS_BETWEEN_REPORTS", 0.001)
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    shares = []

    def note(share):
        shares.append(share)
        assert not list(scratch.iterdir())

    def interrupt(share):
        raise KeyboardInterrupt

    tables.write_table(io.BytesIO(), analysis, Output(), kind, note)
    assert len(set(shares)) > 3
    assert shares == sorted(np.clip(shares, 0, 1))
    with pytest.raises(KeyboardInterrupt):
        tables.write_table(io.BytesIO(), analysis, Output(), kind, interrupt)


def test_a_full_temporary_folder_is_found_before_the_work(analysis, monkeypatch):
    monkeypatch.setattr(workbook.shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(Refusal, match="too little room"):
        written(analysis, "xlsx")


def test_any_table_gets_the_same_guards():
    sets = pa.array(["=A1", "<r>&</r>", None]).dictionary_encode()
    table = pa.table({"set": sets, "n": [1, None, 3], "p": [0.5, np.inf, None], "up": [True, None, False]})
    text, book = io.BytesIO(), io.BytesIO()
    tables.write_rows(text, table, "tsv")
    tables.write_rows(book, table, "xlsx", about={"Input": "=B2"})
    assert text.getvalue() == b"set\tn\tp\tup\n'=A1\t1\t0.5\ttrue\n<r>&</r>\t\tinf\t\n\t3\t\tfalse\n"
    assert sheet_of(book.getvalue())[1:] == [["=A1", 1, 0.5, True], ["<r>&</r>", "", "inf", ""], ["", 3, "", False]]
    assert sheet_of(book.getvalue(), "Settings")[-1] == ["Input", "=B2"]


@pytest.mark.parametrize("separator", ",\t")
def test_any_float_and_any_text_read_back_as_they_were(separator):
    rng = np.random.default_rng(0)
    floats = rng.integers(0, 2**64, (4, 500), np.uint64).view(np.float64)
    floats[~np.isfinite(floats) | (rng.random(floats.shape) < 0.1)] = np.nan
    floats[:, :5] = 0.0, -0.0, 5e-324, 1.7976931348623157e308, np.nan
    floats[2, 7:9] = np.inf, -np.inf
    pieces = ["null", "],[", '"', ",", ";", "\t", "\r", "\n", "é", " "]
    texts = [("x" + "".join(rng.choice(pieces, size)) if size else None) for size in rng.integers(0, 4, 500)]
    columns = [floats[0], pa.array(floats[1], from_pandas=True), texts, floats[2], floats[3]]
    table = pa.table(columns, list("abcde"))
    table = pa.concat_tables([table[:100], table[100:]])

    lines = row_lines(table, separator).to_pybytes().decode()
    a, b, text, d, e = zip(*csv.reader(io.StringIO(lines, newline=""), delimiter=separator, strict=True), strict=True)
    assert list(text) == [cell or "" for cell in texts]
    cells = np.array([a, b, d, e])
    assert ((cells == "") == np.isnan(floats)).all()
    np.testing.assert_array_equal(np.where(cells == "", "nan", cells).astype(float), floats)
    # A row's text does not depend on the rows beside it.
    assert "".join(row_lines(table[row : row + 1], separator).to_pybytes().decode() for row in range(500)) == lines
