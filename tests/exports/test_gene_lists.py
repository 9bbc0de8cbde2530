"""Plain lists for enrichment tools."""

import pytest

from shrinkdash.analysis import Source, analyse, results_frame
from shrinkdash.exports.gene_lists import gene_list_files


def lists_of(analysis):
    groups = gene_list_files(analysis).values()
    return {file.name: file.make().decode().splitlines() for group in groups for file in group}


def test_each_gene_comes_once_and_goes_the_way_of_its_strongest_probe(limma_table, save):
    names = ["A /// B", "", "---", "CLU (clusterin; SP-40)", "nan", "na"]
    limma_table.loc[[0, 1, 2, 3, 6, 7], "Gene.symbol"] = names
    analysis = analyse(Source.open(save(limma_table)))
    files, table = lists_of(analysis), results_frame(analysis).dropna(subset="z")
    table = table.assign(gene=table["Gene.symbol"].str.split(" /// ")).explode("gene").query("gene not in ['', '---']")
    strongest = table.groupby("gene")["z"].agg(lambda z: max(z, key=abs))
    listed = table.query("recommended").groupby("gene")["z"]
    assert (listed.min() * listed.max() < 0).any()
    assert next(iter(files)) == "recommended_selected.txt"
    assert sorted(files["recommended_up.txt"]) == [gene for gene in listed.groups if strongest[gene] > 0]
    assert sorted(files["recommended_down.txt"]) == [gene for gene in listed.groups if strongest[gene] < 0]
    assert sorted(files["horseshoe_selected.txt"]) == sorted(set(table.query("horseshoe_selected")["gene"]))
    assert sorted(files["background.txt"]) == strongest.index.tolist()
    assert {"nan", "na"} <= set(files["background.txt"])
    ranked = {name: float(score) for name, score in (line.split("\t") for line in files["ranked.rnk"])}
    assert ranked == pytest.approx(strongest.to_dict())
    assert list(ranked.values()) == sorted(ranked.values(), reverse=True)


def test_a_table_without_directions_has_no_ranking_and_no_up_or_down(limma_table, save):
    files = lists_of(analyse(Source.open(save(limma_table.drop(columns="logFC")))))
    assert {name.rpartition("_")[2] for name in files} == {"selected.txt", "background.txt"}
