"""From probe ids to gene symbols."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Source
from shrinkdash.cli import main
from shrinkdash.genes.annotation import annotate
from shrinkdash.genes.platforms import likely_platform
from shrinkdash.inputs import Table
from shrinkdash.refusal import Refusal

PROBES = [f"{200_000 + 50 * row}_s_at" for row in range(300)]
SYMBOLS = [f"G{row // 2}" if row % 10 else "" for row in range(300)]
PAIRS = list(zip(PROBES, SYMBOLS, strict=True))[::-1]


def lines(header, pattern, pairs=PAIRS):
    return header + "".join(pattern.format(*pair) for pair in pairs)


def platform(accession, pairs=PAIRS, header="ID\tNAME\tGENE\tGene Title\tGene Symbol\n"):
    table = lines(header, "{0}\tspot{0}\t7157\ta long title\t{1}\n", pairs)
    return f"^PLATFORM = {accession}\n!platform_table_begin\n{table}!platform_table_end\n"


@pytest.fixture
def annotated(tmp_path, save):
    def open_with(annotation, ids=PROBES, **own):
        (tmp_path / "names.txt").write_text(annotation)
        table = pd.DataFrame({"ID": ids, **own, "z": np.linspace(-4, 4, len(ids))})
        return Source.open(save(table), annotation=tmp_path / "names.txt").annotated

    return open_with


@pytest.mark.parametrize(
    "annotation",
    [
        platform("GPL96"),
        lines("ID,symbol\n", "{},{}\n"),
        lines("Gen;Sonde\n", "{1};{0}\n"),
        lines("", "{}\t{}\n"),
        lines("probe\tSYMBOL\n", " {} \t {}\n", [(probe.upper(), symbol or "NA") for probe, symbol in PAIRS]),
        lines("id,gene_name,hgnc_symbol\n", "X{0},a gene's title,{1}\n"),
        lines(
            '#%netaffx=1\n"Probe Set ID","Gene Title","Gene Symbol"\n',
            '"{}","t, t","{}"\n',
            [(p, s or "---") for p, s in PAIRS],
        ),
        lines("ID\tgene_assignment\tx\n", "{0}\tNM_1 // {1} // a title // 1p /// NM_2 // {1} // a title // 1p\t1\n"),
    ],
    ids=["GEO", "plain", "any names", "no header", "padded", "through R", "NetAffx", "gene_assignment"],
)
def test_every_spelling_of_an_annotation_gives_the_same_symbols(annotated, annotation):
    result = annotated(annotation)
    assert result.study.symbols.tolist() == SYMBOLS
    assert (result.match.rows, result.match.matched, result.match.named) == (300, 300, 270)
    assert "300 of 300 ids matched, and 270" in result.study.remarks[-1]


def test_an_id_on_several_lines_has_all_its_genes_and_versions_are_ignored(annotated):
    ids = [f"ENSG{row:011d}.{row % 3 + 1}" for row in range(300)]
    pairs = [(f"ENSG{row:011d}", f"G{row}") for row in range(300)] + [(f"ENSG{0:011d}", name) for name in ("H", "G0")]
    assert annotated(lines("id,symbol\n", "{},{}\n", pairs), ids).study.symbols[:2].tolist() == ["G0 /// H", "G1"]


def test_a_short_list_names_its_own_and_leaves_the_files_symbols(annotated):
    result = annotated(lines("ID,symbol\n", "{},{}\n", PAIRS[:5]), symbol=[f"old{row}" for row in range(300)])
    assert result.study.symbols[294:296].tolist() == ["old294", "G147"]


@pytest.mark.parametrize(
    ("annotation", "said"),
    [
        (platform("GPL97", PAIRS[:20]), "has 20 of the table's 300 ids.*GPL96"),
        (lines("ID,symbol\n", "other{},{}\n"), "has 0 of the table's 300 ids"),
        (platform("GPL96", header="ID\tNAME\tGENE\tTitle\tGB_ACC\n"), "No column .* holds gene symbols"),
    ],
)
def test_an_annotation_that_does_not_fit_is_refused(annotated, annotation, said):
    with pytest.raises(Refusal, match=said) as refused:
        annotated(annotation)
    assert refused.value.setting == "annotation"


def test_spot_numbers_from_another_array_are_no_match(tmp_path):
    values = np.random.default_rng(0).normal(8, 1, (300, 4)).round(3)
    table = pd.DataFrame(values, pd.Index(range(1, 301), name="ID_REF"), [f"GSM{n}" for n in range(4)]).to_csv(sep="\t")
    (tmp_path / "series.txt").write_text(
        '!Series_platform_id\t"GPL4133"\n!Sample_geo_accession\tGSM0\tGSM1\tGSM2\tGSM3\n'
        "!Sample_platform_id\tGPL4133\tGPL4133\tGPL4133\tGPL4133\n"
        '!Sample_characteristics_ch1\t"state: a"\t"state: a"\t"state: b"\t"state: b"\n'
        f"!series_matrix_table_begin\n{table}!series_matrix_table_end\n"
    )

    def fit(accession=None):
        (tmp_path / "p.soft").write_text(platform(accession, [(row, f"G{row}") for row in range(1, 301)]))
        more = ["--annotation", str(tmp_path / "p.soft")] if accession else ["--gene", "G1"]
        return main(
            ["fit", str(tmp_path / "series.txt"), "--groups", "a", "b", "--out", str(tmp_path / "o.csv"), *more]
        )

    assert [fit("GPL4134"), fit(), fit("GPL4133")] == [2, 2, 0]
    assert pd.read_csv(tmp_path / "o.csv")["symbol"][:2].tolist() == ["G1", "G2"]


def test_a_dataset_brings_its_own_symbols_less_its_accessions(save):
    path = save(pd.DataFrame({"ID": PROBES, "z": np.linspace(-4, 4, 300)}))
    source = Source.open(path)
    own = pd.DataFrame({"ID_REF": PROBES, "IDENTIFIER": [symbol or "AA888001" for symbol in SYMBOLS]})
    table = replace(source.table, platform_table=Table("GPL96", "", own, platform="GPL96"))
    assert annotate(source.study, table).study.symbols.tolist() == SYMBOLS


def test_probe_ids_alone_name_the_file_to_fetch(save, capsys):
    path = str(save(pd.DataFrame({"ID": PROBES, "z": np.linspace(-4, 4, 300)})))
    assert (main(["fit", path]), main(["fit", path, "--gene", "CA9"])) == (0, 2)
    assert all("Look up GPL96" in said for said in capsys.readouterr())


@pytest.mark.parametrize(
    ("ids", "accession"),
    [
        (["1007_s_at", "205199_at", "AFFX-BioB-5_at"], "GPL96"),
        (["205199_at", "236010_at", "1552256_a_at"], "GPL570"),
        (["7892501", "8180418"], "GPL6244"),
        (["7157", "1956"], None),
        (["TP53", "EGFR"], None),
    ],
)
def test_arrays_are_known_by_their_ids(ids, accession):
    assert getattr(likely_platform(pd.Series(ids)), "accession", None) == accession
