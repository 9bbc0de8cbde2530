"""GEO, GCT, CLS, Perseus and the makers' annotations, each read as its format says."""

import csv
import gzip
import io

import pytest

from shrinkdash.refusal import Refusal
from tests.inputs import array_files as files
from tests.inputs.array_files import GROUPS, MATRICES, PLATFORMS, PROBES, SAMPLES, VALUES
from tests.inputs.made_up import table_of
from tests.inputs.saved_files import workbook


def spreadsheet_rows(text):
    rows = [[cell.strip('"') for cell in line.split("\t")] for line in text.splitlines()]
    return [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]


def resaved(text, separator):
    sink = io.StringIO()
    csv.writer(sink, delimiter=separator).writerows(spreadsheet_rows(text))
    return sink.getvalue()


WAYS = {
    "as it is": lambda text: text,
    "gzip": lambda text: gzip.compress(text.encode()),
    "Windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "empty lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "spaces at line ends": lambda text: text.replace("\n", " \n"),
    "no last line end": str.rstrip,
    "Excel's tabs": lambda text: resaved(text, "\t"),
    "Excel's commas": lambda text: resaved(text, ","),
    "a workbook": lambda text: workbook(S=spreadsheet_rows(text)),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", MATRICES)
def test_every_format_gives_the_values_and_the_groups(name, way):
    table = table_of(WAYS[way](MATRICES[name]))
    assert table.samples == SAMPLES
    assert table.cells[list(SAMPLES)].map(str.strip).to_numpy().tolist() == [row[1:] for row in VALUES]
    assert table.sample_annotations["genotype"] == GROUPS


def test_a_series_matrix_s_characteristics_go_by_their_keys():
    table = table_of(files.SERIES_MATRIX)
    annotations = table.sample_annotations
    assert annotations["gleason score"] == {"GSM1": "7", "GSM3": "6"}
    assert (annotations["type"], annotations["title"]["GSM2"]) == ({"GSM4": "frozen"}, "KO rep2")
    assert "contact_name" not in annotations
    assert (table.platform, table.sample_type, table.cells.ID_REF[0]) == ("GPL1", "RNA", "0_at")


def test_an_edited_series_matrix_keeps_each_sample_s_own_annotations():
    swapped = files.SERIES_MATRIX.replace('"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"', '"ID_REF"\t"GSM3"\t"GSM2"\t"GSM1"')
    unmarked = files.SERIES_MATRIX.replace("!series_matrix_table_begin\n", "").replace("!series_matrix_table_end\n", "")
    assert table_of(swapped).sample_annotations["genotype"] == GROUPS
    assert table_of(unmarked).cells.equals(table_of(files.SERIES_MATRIX).cells)


def test_a_dataset_says_what_its_values_are_and_names_its_genes():
    table = table_of(files.DATASET)
    assert (table.platform, table.value_type) == ("GPL1", "transformed count")
    assert table.sample_annotations["individual"] == {"GSM1": "035", "GSM3": "035"}
    assert table.sample_annotations["title"] == {"GSM1": "KO; left"}
    assert list(table.platform_table.cells) == ["ID_REF", "IDENTIFIER", "Gene ID"]


def test_a_family_s_platform_is_chosen_and_its_probes_are_matched_by_name():
    content = (
        files.FAMILY
        + files.soft_sample("GSM5", "GPL2", "KO", [("a", "1.5"), ("b", "2.5")])
        + files.soft_sample("GSM6", "GPL2", "WT", [("c", "3.5"), ("a", "4.5")])
    )
    with pytest.raises(Refusal, match=r"2 platforms.*First array with 4 samples.*--platform") as caught:
        table_of(content)
    assert (caught.value.setting, caught.value.choices) == ("sheet", ("GPL1", "GPL2"))
    assert table_of(content, sheet="GPL1").platform_table.cells.to_numpy().tolist() == PROBES
    second = table_of(content, sheet="gpl2")
    assert second.cells.to_numpy().tolist() == [["a", "1.5", "4.5"], ["b", "2.5", ""], ["c", "", "3.5"]]
    assert (second.sheet, second.sheet_kind, second.platform_table) == ("GPL2", "platform", None)


@pytest.mark.parametrize("name", PLATFORMS)
def test_a_platform_s_text_is_kept_whatever_it_holds(name):
    table = table_of(PLATFORMS[name])
    assert (list(table.cells), table.cells.to_numpy().tolist()) == (["ID", "Gene Title", "Gene Symbol"], PROBES)
    assert (table.samples, table.platform) == ((), "GPL1" if name in ("SOFT", "annot") else "")


def test_a_maker_s_comments_are_passed_over():
    cells = table_of(files.AFFYMETRIX).cells
    assert cells[["Probe Set ID", "Gene Symbol"]].to_numpy().tolist() == [row[::2] for row in PROBES]


@pytest.mark.parametrize(
    "content", [files.SERIES_MATRIX, files.DATASET, files.FAMILY, files.ANNOT, files.GCT_1_2], ids=len
)
def test_a_file_that_stops_anywhere_is_refused(content):
    first_cut = content.find("!Series_sample_id = GSM2") + 40
    ends = [place + 1 for place, character in enumerate(content[:-1]) if character == "\n"]
    for cut in {*ends, *range(first_cut, len(content) - 8, 37)}:
        if cut >= first_cut:
            with pytest.raises(Refusal):
                table_of(content[:cut])
    with pytest.raises(Refusal, match="cut short"):
        table_of(content[: len(content) * 3 // 4])


def test_gct_s_samples_are_those_that_its_second_line_counts():
    assert table_of(files.GCT_1_2).samples == SAMPLES
    assert table_of(files.GCT_1_3).sample_annotations["age"] == {"GSM1": "61", "GSM3": "7.5"}
    for sizes, cause in (("29\t4", "calls for 29 rows"), ("30\t5", "5 of them samples"), ("many", "second line")):
        with pytest.raises(Refusal, match=cause):
            table_of(files.GCT_1_2.replace("30\t4", sizes, 1))


@pytest.mark.parametrize(
    "content",
    [
        files.CLS,
        "4\t2\t1\t\n#\tKO\tWT\t\n1\t1\t2\t2\n",
        "4 2 1\r\n#KO WT\r\nx x y y",
        "4 2 1\n# WT KO\nKO KO wt WT\n",
        "4 3 1\n# KO WT HET\nKO KO WT WT\n",
    ],
)
def test_cls_gives_a_class_for_each_position(content):
    table = table_of(content)
    assert (table.cells.to_dict("list"), table.by_position) == ({"class": ["KO", "KO", "WT", "WT"]}, True)


def test_a_numeric_cls_gives_a_column_for_each_profile():
    cells = table_of("#numeric\n#age\n61 7.5\n\n#dose\n1\n2\n").cells
    assert cells.to_dict("list") == {"age": ["61", "7.5"], "dose": ["1", "2"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("4 2 1\n# KO WT\n1 1 0 0\n", "GSEA .* GenePattern"),
        ("4 2 1\n# KO WT\n0 0 1\n", "calls for 4 samples"),
        ("4 2 1\n# KO WT\n0 0 1 2\n", "3 kinds"),
        ("#numeric\n#age\n1 2\n#dose\n1\n", "every sample"),
        (files.SERIES_MATRIX * 2, "several series"),
        (files.FAMILY.replace("\tVALUE\n", "\tCOUNT\n"), "lacks the column"),
        ("^SERIES = GSE1\n^SAMPLE = GSM1\n!Sample_type = SRA\n!Sample_data_row_count = 0\n", "sequencing"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_in_doubt_is_refused(content, cause):
    with pytest.raises(Refusal, match=cause):
        table_of(content)
