"""The same table, however it was saved."""

import datetime
import gzip
import hashlib
import io
import os
import sys
import zipfile

import numpy as np
import pytest
import xlsxwriter

from shrinkdash.inputs import read_table
from shrinkdash.refusal import Refusal
from tests.inputs import array_files
from tests.inputs.made_up import refusal_of, study_of, table_of
from tests.inputs.saved_files import (
    CSV,
    DATA,
    OLD_WORKBOOK,
    ROWS,
    SAVED,
    workbook,
    zipped,
)


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_study(form):
    study = study_of(SAVED[form])
    np.testing.assert_allclose(study.z, DATA.z, rtol=1e-8)
    np.testing.assert_allclose(study.effect.values, DATA.lfc, rtol=1e-8)
    assert list(study.ids) == list(DATA.id)


def test_a_path_reads_like_its_bytes(tmp_path):
    path = tmp_path / "results.gz"
    path.write_bytes(CSV.encode())
    table = read_table(path, path.name)
    assert table.cells.equals(table_of(CSV).cells)
    assert table.sha256 == hashlib.sha256(CSV.encode()).hexdigest()
    with pytest.raises(Refusal, match="no such file"):
        read_table(tmp_path / "absent.csv", "absent.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_one_accent_far_down_the_file_survives(encoding):
    content = "gene,p\n" + "plain,0.5\n" * 500_000 + "Müller’s µ,0.1\n"
    assert table_of(content.encode(encoding)).cells.gene.iloc[-1] == "Müller’s µ"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("accented", [0, 1, 30])
def test_ids_survive_every_encoding(encoding, accented):
    rng = np.random.default_rng(accented)
    for _ in range(10):
        ids = [f"G{row}" + (rng.choice(list("üµé±½ß×–’€")) if row < accented else "") for row in range(30)]
        content = "gene,p\n" + "".join(f"{each},0.5\n" for each in ids)
        assert list(table_of(content.encode(encoding)).cells.gene) == ids


def test_a_character_may_lie_across_two_blocks():
    start = "gene,p\n" + "plain,0.5\n" * 100_000
    last = "x" * (2**20 - 1 - len(start)) + "é"
    assert table_of(f"{start}{last},0.1\n").cells.gene.iloc[-1] == last


@pytest.mark.parametrize(
    "content",
    [
        "0,25\n0,5\n",
        "p\n0,25\n0,5",
        "A title\np value\n0.25\n0.5",
        "a\t0.25\nb\t0.5",
        "0.25, 0.5",
        "gene,p\na,25%\nb,p=0.5",
    ],
)
def test_pasted_columns(content):
    np.testing.assert_allclose(study_of(content).z, [1.1503494, 0.6744898])


def test_a_sample_sheet_of_text():
    cells = table_of("sample;group name\nKO 1;knock out\nWT 1;wild type\n").cells
    assert cells.to_dict("list") == {"sample": ["KO 1", "WT 1"], "group name": ["knock out", "wild type"]}


def test_a_workbook_s_numbers_and_dates_become_text():
    table = table_of(workbook(S=[["gene", "p"], [datetime.date(2024, 3, 1), 0.1], [7157, 1e-300]]))
    assert table.cells.to_numpy().tolist() == [["2024-03-01", "0.1"], ["7157", "1e-300"]]


def test_an_old_xls_workbook():
    table = read_table(OLD_WORKBOOK, OLD_WORKBOOK.name)
    assert table.cells.to_dict("list") == {"gene": ["007", "TP53"], "pvalue": ["0.25", "1e-20"]}


def test_sheets_of_results_are_offered():
    content = workbook(Notes=[["Read me"]], Liver=ROWS, Kidney=ROWS[:50])
    refusal = refusal_of(content)
    assert (refusal.setting, refusal.choices) == ("sheet", ("Liver", "Kidney"))
    table = table_of(content, sheet="kidney")
    assert (table.sheet, table.sheets, len(table.cells)) == ("Kidney", ("Notes", "Liver", "Kidney"), 49)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (" \n\n", "empty"),
        ("gene,p\n", "no rows"),
        ('!Sample_title\t"KO"\n!series_matrix_table_begin\n"ID_REF"\t"GSM1"\n!series_matrix_table_end\n', "GEO2R"),
        (b"\x89PNG\r\n\x1a\n", "binary"),
        (np.random.default_rng(0).bytes(5000), "binary"),
        (SAVED["gzip"][:-200], "cut short"),
        (SAVED["workbook"][:-200], "damaged"),
        (CSV.replace("G0007", "kinase, 2"), "Data row 8 .* more cells"),
        (CSV.replace("G0280", "a, b, c"), "Line 282 has more cells"),
        ("gene,p\na,0,25\nb,0,5\n", "more cells"),
        (CSV.replace("G0007", '"G7').replace("G0020", '"G, 20"'), "Line 9 opens a quotation mark"),
        ('<?xml version="1.0"?>\n<svg width="1.5">\n<path d="M 1.5 2, 3.5 4"/>\n</svg>', "a drawing"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "a web page"),
        (zipped({"a.csv": CSV, "b.csv": CSV}), "2 files .'a.csv', 'b.csv'"),
        (zipped({"analysis.json": "{}", "inputs/a.csv": CSV}), "saved shrinkdash analysis"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": ""}), "Save it as .xlsx"),
        (zipped({"[Content_Types].xml": "", "xl/workbook.bin": ""}), "Save it as .xlsx"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "other kind of document"),
        (zipped({"a.csv": CSV}, zipfile.ZIP_BZIP2), "unusual compression"),
        (SAVED["zip"][:-200], "cut short"),
        (zipped({"a": zipped({"b": gzip.compress(SAVED["zip"])})}), "inside other archives"),
        ("gene  logFC  p\na  1.5  0.1\nb       0.2\n", "fewer cells"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        table_of(content)


def test_a_hidden_sheet_is_read_only_by_name():
    def book(shown):
        content = io.BytesIO()
        with xlsxwriter.Workbook(content) as written:
            for name, rows in (("Final", shown), ("Results", ROWS)):
                sheet = written.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            sheet.hide()
        return content.getvalue()

    assert table_of(book([["gene", "z"], ["a", 1.5]])).sheet == "Final"
    assert refusal_of(book([])).choices == ("Results",)
    assert len(table_of(book([]), sheet="Results").cells) == 300


def test_an_empty_sheet_leaves_the_others_on_offer():
    with pytest.raises(Refusal, match="'Empty' is empty") as caught:
        table_of(workbook(Results=ROWS, Empty=[]), sheet="Empty")
    assert (caught.value.setting, caught.value.choices) == ("sheet", ("Results", "Empty"))


def test_prose_is_not_taken_for_a_ragged_table():
    words = ("the", "mice,", "as", "before,", "weighed", "21.5", "g", "on", "average;", "we", "lost", "2,", "sadly.")
    rng = np.random.default_rng(0)
    prose = "".join(" ".join(rng.choice(words, rng.integers(2, 20))) + "\n" for _ in range(300))
    assert "more cells" not in refusal_of(prose).cause


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such a name")
def test_a_file_name_need_not_be_utf8(tmp_path):
    path = tmp_path / os.fsdecode(b"M\xfcller.csv")
    path.write_text(CSV)
    assert read_table(path, path.name).name == "M\ufffdller.csv"


@pytest.mark.parametrize(
    ("content", "name", "flag"),
    [
        *((content, "probes.txt", "--annotation") for content in array_files.PLATFORMS.values()),
        ("4 2 1\n# a b\n0 0 1 1\n", "groups.txt", "--samples"),
        ("FIRST\tna\tA\tB\nSECOND\tna\tC\tD\tE\tF\n", "sets.GMT", "--gene-sets"),
    ],
)
def test_a_file_that_goes_beside_the_data_is_told_where(content, name, flag):
    assert flag in refusal_of(content, name).flags


def test_a_table_of_text_may_be_a_sample_sheet():
    assert "sample sheet" in refusal_of("sample,group\nS1,KO\nS2,WT\n").cause


def test_a_sheet_of_settings_is_not_fitted():
    cut_offs = [["setting", "p-value"], ["strict", 0.01], ["loose", 0.9]]
    assert table_of(workbook(Settings=cut_offs, Results=ROWS)).sheet == "Results"
    settings = [["Delta", 0.5], ["Fold", 0.1], ["FDR", 0.05], ["pi0", 0.7]]
    assert refusal_of(workbook(Settings=settings, Notes=[["note"], ["none"]])).setting == "statistic"
