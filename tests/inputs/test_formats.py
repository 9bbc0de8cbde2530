"""The same table, however it was saved."""

import datetime
import gzip
import hashlib
import io
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import xlsxwriter

from shrinkdash.inputs import limits, read_table
from shrinkdash.refusal import Refusal
from tests.inputs.made_up import refusal_of, results, study_of, table_of

OLD_WORKBOOK = Path(__file__).with_name("two_genes.xls")  # written by xlwt
DATA = results(300)
FRAME = DATA[["id", "lfc", "p"]].set_axis(["gene", "logFC", "pvalue"], axis=1)
CSV = FRAME.to_csv(index=False)
TSV = FRAME.to_csv(index=False, sep="\t")
ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]
R_TABLE = FRAME.set_index("gene").to_csv(sep=" ", index_label=False, quoting=2)


def workbook(**sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


SAVED = {
    "tabs": TSV,
    "a header typed with spaces": TSV.replace("\t", " ", 2),
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "quoted decimal commas": FRAME.to_csv(index=False, decimal=","),
    "aligned": FRAME.to_string(index=False, float_format="%.12g"),
    "space after commas": FRAME.to_csv(index=False, quoting=1).replace(",", ", "),
    "R's short header": R_TABLE,
    "R's short header, back from Excel": R_TABLE.replace(" ", ",").replace("\n", ",\n", 1),
    "each line in one quoted cell": "".join(f'"{line}"\n' for line in CSV.splitlines()),
    "each line in one cell of a workbook": workbook(S=[[line] for line in CSV.replace(",", ";").splitlines()]),
    "space after commas, no quotes": CSV.replace(",", ", "),
    "CR": CSV.replace("\n", "\r"),
    "CRLF with a title": f"My results; final, v2\n\n{CSV}".replace("\n", "\r\n"),
    "export details": f"Made,2024\nSamples,12\nAlpha,0.05\nMethod,t-test\n,,\n{CSV}",
    "comments": f"# one\n# p, t, logFC\n{CSV}# the end\n",
    "commented header": f"## about\n#{TSV}",
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "code fence": f"```csv\n{CSV}```\n",
    "empty rows": CSV.replace("\nG0007", "\n\n,,\n  \nG0007") + ",,\n,,\n",
    "joined files": CSV.replace("\nG0007", "\ngene,logFC,pvalue\nG0007"),
    "trailing separators": CSV.replace("\n", ",\n").replace(",\n", "\n", 1),
    "UTF-8 with a mark": CSV.encode("utf-8-sig"),
    "UTF-16": TSV.encode("utf-16"),
    "UTF-16 without a mark": TSV.encode("utf-16-le"),
    "gzip": gzip.compress(TSV.encode()),
    "Parquet": FRAME.set_index("gene").to_parquet(),
    "workbook": workbook(Results=ROWS),
    "workbook with a title, notes and numbers as text": workbook(
        Notes=[["pvalue", "the raw p-value"], ["logFC", "the effect"]],
        Results=[["Table S2"], [], *([str(cell) for cell in row] for row in ROWS)],
        Empty=[],
    ),
}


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


def test_short_rows_keep_their_place():
    assert table_of("gene\tp\tnote\na\t0.1\tx\nb\nc\t0.3\n").cells.to_numpy().tolist() == [
        ["a", "0.1", "x"],
        ["b", "", ""],
        ["c", "0.3", ""],
    ]


def test_a_line_break_in_quotes_is_text():
    assert list(table_of('gene,p\n"a\nb",0.1\nc,0.2\n').cells.gene) == ["a\nb", "c"]


def test_line_breaks_in_quotes_are_text_throughout_a_large_file():
    cells = table_of("gene,p\n" + '"a\nb\nc\nd\ne\nf\ng\nh\ni\nj",0.1\n' * 400_000).cells
    assert (len(cells), cells.gene.nunique(), cells.p.nunique()) == (400_000, 1, 1)


def test_a_sample_sheet_of_text():
    cells = table_of("sample;group name\nKO 1;knock out\nWT 1;wild type\n").cells
    assert cells.to_dict("list") == {"sample": ["KO 1", "WT 1"], "group name": ["knock out", "wild type"]}


def test_a_geo_series_matrix():
    table = table_of(
        '!Series_title\t"A, b"\n\n!Sample_title\t"KO 1"\t"WT 1"\n!series_matrix_table_begin\n'
        '"ID_REF"\t"GSM1"\t"GSM2"\n"1_at"\t7.5\t8.1\n"2_at"\t6.5\tnull\n!series_matrix_table_end\n'
    )
    assert table.preamble[:2] == (("!Series_title", "A, b"), ("!Sample_title", "KO 1", "WT 1"))
    assert table.cells.to_dict("list") == {"ID_REF": ["1_at", "2_at"], "GSM1": ["7.5", "6.5"], "GSM2": ["8.1", "null"]}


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
        (CSV.replace("G0007", '"G7'), "quotation mark"),
        (CSV.replace("G0007", '"G7').replace("G0020", 'G20"'), "quotation mark"),
        ("gene  logFC  p\na  1.5  0.1\nb       0.2\n", "fewer cells"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        table_of(content)


@pytest.mark.parametrize("form", ["tabs", "gzip", "workbook", "Parquet"])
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


def test_a_workbook_with_one_far_cell_is_refused_before_it_is_unpacked():
    content = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(SAVED["workbook"])) as original, zipfile.ZipFile(content, "w") as changed:
        for name in original.namelist():
            changed.writestr(name, original.read(name).replace(b'<c r="B9"', b'<c r="XFD1048576"'))
    assert "past the limit" in refusal_of(content.getvalue()).cause
