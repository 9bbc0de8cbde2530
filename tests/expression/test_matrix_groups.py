import gzip
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Source
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.files import read_table
from shrinkdash.inputs.reading import Reading
from shrinkdash.refusal import Refusal

VALUES = np.random.default_rng(0).normal(8, 1, (40, 6)).round(3)
NAMES = ("a1", "a2", "a3", "b1", "b2", "b3")
KO_WT = Design(groups=("KO", "WT"))
SHEET = "sample,group\na1,WT\na2,WT\na3,WT\nb1,KO\nb2,KO\nb3,KO\n"


def study_of(*arguments):
    return Source(*arguments).study


def read(text):
    return read_table(text.encode(), "file.csv")


def matrix(names=NAMES, **annotation):
    leading = pd.DataFrame(annotation or {"id": [f"g{row}" for row in range(40)]})
    return read(leading.join(pd.DataFrame(VALUES, columns=names)).to_csv(index=False))


def assert_last_three_against_first_three(study):
    np.testing.assert_allclose(study.effect.values, VALUES[:, 3:].mean(axis=1) - VALUES[:, :3].mean(axis=1))


def test_ids_and_annotation_are_not_samples():
    rows = np.arange(40)
    symbols = [f"S{row}" for row in rows]
    table = matrix(probe=rows + 1000, Symbol=symbols, ENTREZID=rows * 7, peptides=rows % 5, GC=rows / 41)
    assert Source(table).matrix.samples == NAMES
    study = study_of(table, Reading(), KO_WT, read(SHEET))
    assert (study.ids[1], study.symbols[1], list(study.rows)) == ("1001", "S1", list(table.cells))
    study = study_of(table, Reading(id_column="ENTREZID", symbol_column="none"), KO_WT, read(SHEET))
    assert (study.ids[1], study.symbols) == ("7", None)
    with pytest.raises(Refusal, match="--id-column"):
        study_of(table, Reading(id_column="nowhere"), KO_WT, read(SHEET))


def test_detection_p_values_are_not_samples():
    table = matrix(
        id=[f"g{row}" for row in range(40)], **{f"{name}.Detection Pval": VALUES[:, 0] / 20 for name in NAMES}
    )
    assert Source(table).matrix.samples == NAMES
    assert study_of(table, Reading(), KO_WT, read(SHEET)).ids[0] == "g0"


@pytest.mark.parametrize(
    "names",
    [("T1", "T2", "T3", "P1", "P2", "P3"), ("Diff_1", "Diff_2", "Diff_3", "t_1", "t_2", "t_3"), tuple("123456")],
)
def test_samples_may_be_named_like_results_or_by_numbers(names):
    sheet = pd.DataFrame({"sample": names, "group": ["WT"] * 3 + ["KO"] * 3}).to_csv(index=False)
    assert_last_three_against_first_three(study_of(matrix(names), Reading(), KO_WT, read(sheet)))


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET,
        SHEET.removeprefix("sample"),
        SHEET.removeprefix("sample,"),
        SHEET.removeprefix("sample,group\n"),
        SHEET + "a1,WT\nb4,KO\n",
        SHEET.replace("a2,WT", " A2 ,wt "),
        SHEET.replace(",W", ".CEL.gz,W"),
        "age;group;name\n31;KO;b3\n40;WT;a1\n52;KO;b1\n33;WT;a2\n47;KO;b2\n29;WT;a3\n",
    ],
)
def test_sheets_as_people_write_them(sheet):
    study = study_of(matrix(), Reading(), KO_WT, read(sheet))
    assert_last_three_against_first_three(study)
    assert study.remarks[0] == "Up means higher in 'KO' (n = 3) than in 'WT' (n = 3)."


def test_names_mangled_by_r_match_but_near_twins_stay_apart():
    sheet = read("id,group\n1-11,WT\n11-1,KO\nmy s,WT\nCD4+,KO\nCD4-,WT\nb,KO\n")
    table = matrix(("X1.11", "my.s", "CD4-", "X11.1", "CD4+", "b"))
    assert_last_three_against_first_three(study_of(table, Reading(), KO_WT, sheet))


def test_only_annotations_that_give_two_groups_are_offered():
    sheet = "id,file,organism,genotype\n" + "".join(
        f"{name},{name}_x,mouse,{genotype}\n"
        for name, genotype in zip(NAMES, ["AA", "AA", "Aa", "aa", "aa", "NA"], strict=True)
    )
    assert Source(matrix(), sample_sheet=read(sheet)).groupings == {
        "genotype": {"AA": ("a1", "a2"), "Aa": ("a3",), "aa": ("b1", "b2")}
    }
    assert Source(matrix()).groupings == {}


TWO_WAYS = "id,treated,smoker\na1,no,no\na2,no,yes\na3,no,no\nb1,yes,yes\nb2,yes,no\nb3,yes,no\n"


def test_the_annotation_can_be_named():
    design = Design(groups=("yes", "no"), group_column="Treated")
    assert_last_three_against_first_three(study_of(matrix(), Reading(), design, read(TWO_WAYS)))


@pytest.mark.parametrize(
    ("design", "sheet", "cause", "setting", "flag"),
    [
        (KO_WT, None, "Add a sample sheet", "case_columns", "--samples"),
        (Design(), SHEET, "'WT', 'KO'", "groups", "--groups"),
        (Design(groups=("KO", "ko")), SHEET, "two different groups", "groups", "--groups"),
        (Design(groups=("KO", "het")), SHEET, "both 'KO' and 'het'", "groups", "--groups"),
        (Design(groups=("yes", "no")), TWO_WAYS, "More than one", "group_column", "--group-column"),
        (Design(groups=("KO", "WT"), group_column="sex"), SHEET, "'sex'", "group_column", "--group-column"),
        (KO_WT, SHEET.replace("b2", "bb2"), "'bb2'.*'b2'.*misspelt", "", "--samples"),
        (KO_WT, SHEET + "a1,KO\n", "'a1' twice", "", "--samples"),
        (KO_WT, "id,group\nx,KO\ny,WT\n", "No column of the sample sheet", "", "--samples"),
        (Design(case_columns=("a1", "a2")), None, "No control", "control_columns", "--control-columns"),
        (Design(case_columns=("id",), control_columns=("b1",)), None, "called 'id'", "case_columns", "--case-columns"),
        (Design(case_columns=NAMES[:3], control_columns=NAMES[2:]), None, "'a3'", "control_columns", "--case-columns"),
    ],
)
def test_refusals_name_the_cause_and_the_flag(design, sheet, cause, setting, flag):
    with pytest.raises(Refusal, match=cause) as refusal:
        study_of(matrix(), Reading(), design, sheet and read(sheet))
    assert refusal.value.setting == setting
    assert flag in str(refusal.value)
    assert "--" not in refusal.value.cause


def series_matrix(values):
    def line(tag, cells):
        return "\t".join([tag, *(f'"{cell}"' for cell in cells)]) + "\n"

    accessions = [f"GSM{number}" for number in range(1, 7)]
    text = (
        '!Series_title\t"A made-up series, with a comma"\n\n'
        + line("!Sample_title", [f"{state}, biological rep{n}" for state in ("normal", "tumour") for n in (1, 2, 3)])
        + line("!Sample_geo_accession", accessions)
        + line("!Sample_submission_date", ["Jan 01 2020", "Jan 02 2020"] * 3)
        + line("!Sample_type", ["RNA"] * 6)
        + line("!Sample_characteristics_ch1", ["tissue: normal", "sex: F", "sex: M", "sex: F", "sex: M", "sex: M"])
        + line("!Sample_characteristics_ch1", ["", "tissue: normal", "tissue: normal", *["tissue: tumour"] * 3])
        + "!series_matrix_table_begin\n"
        + line('"ID_REF"', accessions)
        + "".join("\t".join(map(str, [7000 + row, *cells])) + "\n" for row, cells in enumerate(values))
        + "!series_matrix_table_end\n"
    )
    return read_table(gzip.compress(text.encode()), "GSE1_series_matrix.txt.gz")


def test_a_geo_series_matrix_brings_its_own_groups():
    table = series_matrix(VALUES)
    tissue = {"normal": ("GSM1", "GSM2", "GSM3"), "tumour": ("GSM4", "GSM5", "GSM6")}
    sex = {"F": ("GSM2", "GSM4"), "M": ("GSM3", "GSM5", "GSM6")}
    assert Source(table).groupings == {"title": tissue, "tissue": tissue, "sex": sex}
    study = study_of(table, Reading(), Design(groups=("Tumour", "normal")), None)
    assert_last_three_against_first_three(study)
    assert study.ids[0] == "7000"


def test_whole_numbers_in_a_geo_array_are_intensities():
    study = study_of(series_matrix(np.round(2**VALUES)), Reading(), Design(groups=("tumour", "normal")), None)
    np.testing.assert_allclose(study.effect.values, VALUES[:, 3:].mean(axis=1) - VALUES[:, :3].mean(axis=1), atol=0.05)


@pytest.mark.parametrize("typed", ["KO.", "ko ", "K-O", "KO;"])
def test_a_label_with_a_stray_mark_is_the_same_group(typed):
    study = study_of(matrix(), Reading(), KO_WT, read(SHEET.replace("b1,KO", f'b1,"{typed}"')))
    assert_last_three_against_first_three(study)
    assert any(f"{typed.strip()!r} was taken to mean 'KO'" in remark for remark in study.remarks)


@pytest.mark.parametrize(("typed", "said"), [("K0", "1 sample labelled 'K0'"), ("KO+", "'KO+'"), ("", "'b1' with no")])
def test_a_sample_that_is_not_compared_is_mentioned(typed, said):
    study = study_of(matrix(), Reading(), KO_WT, read(SHEET.replace("b1,KO", f"b1,{typed}")))
    assert any(said in remark for remark in study.remarks)


def test_neither_of_two_columns_with_one_name_is_dropped():
    table, sheet = matrix(("a1", "a1", *NAMES[2:])), read(SHEET.replace("a2,WT\n", ""))
    with pytest.raises(Refusal, match="2 columns of the matrix are called 'a1'"):
        study_of(table, Reading(), KO_WT, sheet)
    assert_last_three_against_first_three(study_of(table, Reading(), replace(KO_WT, move=("a1 (2)=WT",)), sheet))


@pytest.mark.parametrize(("name", "total"), [("Total", np.sum), ("Mean:", np.mean), ("Gesamt", np.sum), ("", np.sum)])
def test_a_row_of_totals_is_no_gene(name, total):
    frame = pd.DataFrame([*VALUES, total(VALUES, axis=0)], [*(f"g{row}" for row in range(40)), name], NAMES)
    study = study_of(read(frame.to_csv()), Reading(), KO_WT, read(SHEET))
    np.testing.assert_allclose(study.z, [*study_of(matrix(), Reading(), KO_WT, read(SHEET)).z, np.nan])
    assert (study.notes[40], study.total_tests) == ("a row of totals", 40)
    sorted_in = study_of(read(frame.iloc[np.r_[:20, 40, 20:40]].to_csv()), Reading(), KO_WT, read(SHEET))
    assert (sorted_in.notes[20], sorted_in.total_tests) == ("a row of totals", 40)


@pytest.mark.parametrize(
    ("cells", "reason"), [(["x"] * 6, "says only 'x'"), (list("uvwxyz"), "differs for every sample")]
)
def test_a_sheet_with_no_usable_groups_says_why(cells, reason):
    sheet = read(pd.DataFrame({"sample": NAMES, "group": cells}).to_csv(index=False))
    with pytest.raises(Refusal, match=f"'group' {reason}"):
        study_of(matrix(), Reading(), Design(), sheet)


def test_groups_are_found_in_the_columns_names_and_in_a_class_file():
    table = matrix(("WT_1", "WT_2", "WT_3", "KO rep1", "KO rep2", "KO rep3"))
    assert_last_three_against_first_three(study_of(table, Reading(), KO_WT, None))
    assert_last_three_against_first_three(study_of(matrix(["WT"] * 3 + ["KO"] * 3), Reading(), KO_WT, None))
    classes = read_table(b"6 2 1\n# WT KO\n0 0 0 1 1 1\n", "groups.cls")
    assert_last_three_against_first_three(study_of(matrix(), Reading(), KO_WT, classes))
    with pytest.raises(Refusal, match="labels 4 samples, but the matrix has 6"):
        study_of(matrix(), Reading(), KO_WT, read_table(b"4 2 1\n# WT KO\n0 0 1 1\n", "groups.cls"))


@pytest.mark.parametrize("groups", [("KO", "WT"), ("dose=5", "WT")])
def test_a_renamed_group_answers_to_both_its_names(groups):
    study = study_of(matrix(), Reading(), Design(groups, rename=("KO=dose=5",)), read(SHEET))
    assert_last_three_against_first_three(study)
    assert study.sides == ("dose=5", "WT")


@pytest.mark.parametrize("design", [KO_WT, Design(case_columns=NAMES[3:], control_columns=NAMES[:3])])
def test_swapping_turns_the_sides_and_the_signs(design):
    before, after = (study_of(matrix(), Reading(), one, read(SHEET)) for one in (design, design.swapped()))
    assert after.sides == before.sides[::-1]
    np.testing.assert_allclose(after.z, -before.z)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"leave_out": NAMES[3:]}, "No sample is left in 'KO'"),
        ({"leave_out": ("c1",)}, "no sample called 'c1'.*--leave-out"),
        ({"move": ("a1=het",)}, "no group called 'het'"),
        ({"move": ("a1",)}, "SAMPLE=GROUP"),
        ({"rename": ("het=x",)}, "no group called 'het' to rename"),
        ({"rename": ("KO=WT",)}, "two different groups"),
    ],
)
def test_changes_that_name_nothing_are_refused(change, cause):
    with pytest.raises(Refusal, match=cause):
        study_of(matrix(), Reading(), replace(KO_WT, **change), read(SHEET))


def test_a_sheet_adds_to_a_geo_files_annotations_and_overrules_its_groups():
    def opened(**columns):
        sheet = pd.DataFrame({"sample": [f"GSM{number}" for number in range(1, 7)], **columns})
        return Source(series_matrix(VALUES), Reading(), Design(("tumour", "normal")), read(sheet.to_csv(index=False)))

    assert [one.name for one in opened(patient=list("abcabc")).experiment.adjustments.kept] == ["patient"]
    assert opened(state=["tumour", "normal"] * 3).experiment.labels == ("tumour", "normal") * 3
