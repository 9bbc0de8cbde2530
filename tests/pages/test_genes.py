"""The Genes page, and the Data page's panel for gene names."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Rule
from shrinkdash.workspace import InputFile
from tests.pages.driving import download, go, labelled, sample, upload, words, workspace


def find(app, query):
    go(app, "genes").text_input(key="query").input(query).run()
    assert not app.exception
    return app


def shown(app, number=0):
    assert not app.exception
    return app.dataframe[number].value


@pytest.mark.parametrize("z", [[2.0, -1.0], [0.0, 0.0, 0.0], [-1e150, 1e6, 0.3, -0.2, 0.1, 0.5]])
def test_odd_tables(app, z):
    find(upload(app, pd.DataFrame({"gene": list("abcdef")[: len(z)], "z": z})), "a")
    assert app.subheader[0].value == "About a"
    app.session_state["gene_views"], app.session_state["gene_statistics"] = "Intervals", True
    assert "true rank" in words(go(app, "genes"))


def test_a_pasted_list_explains_every_gene_with_every_reason(app, limma_table):
    limma_table.loc[[1996, 1998], ["Gene.symbol", "logFC", "P.Value"]] = [["SMALL", 0.5, 1e-12], ["WEAK", 0.1, 0.5]]
    workspace(upload(app, limma_table)).rule = Rule(min_fold_change=2)
    table = shown(find(app, "weak, nope, 0005_at, small")).set_index("Gene")["Recommended"]
    assert table.index.tolist() == ["SMALL", "WEAK", "G2"]
    assert table["SMALL"] == "No: raw change under 2-fold"
    assert table["WEAK"].startswith("No: p is above 0.00")
    assert table["WEAK"].endswith("; raw change under 2-fold")
    assert table["G2"].startswith("No: not tested")
    assert "Not in your table (1): nope" in words(app)


def test_any_number_of_found_genes_can_be_ticked_and_shown_alone(app, limma_table):
    labelled(find(upload(app, limma_table), "00_").button, "Tick these").click().run()
    labelled(find(app, "0_at").button, "Tick these").click().run()
    labelled(app.button, "Show all").click().run()
    app.segmented_control(key="gene_view").set_value("Ticked").run()
    assert "of 200." in words(app)
    assert shown(app)["Id"].str.endswith("0_at").all()
    ticked = pd.read_csv(io.BytesIO(download(app, "Genes you ticked")[1]))
    assert ticked["id"].tolist() == limma_table["ID"][::10].tolist()


def test_a_card_opens_on_the_strongest_probe_and_shows_every_comparison(app, limma_table):
    limma_table.loc[[100, 101, 1900], "Gene.symbol"] = "CD24"
    best = limma_table["P.Value"][[100, 101, 1900]].sort_values().index
    upload(app, limma_table.assign(logFC=-limma_table["logFC"]), "first.csv")
    labelled(find(upload(app, limma_table, "second.csv"), "cd24").button, "Tick these").click().run()
    assert workspace(app).current.picks[-1] == best[0]
    assert f"{limma_table['ID'][best[0]]} · Rank" in words(app)
    assert shown(app, 1)["Id"].tolist() == limma_table["ID"][best].tolist()
    effect = limma_table["logFC"][best[0]]
    across = shown(app, 2).set_index("Comparison")["Raw log2 FC"].to_dict()
    assert across == {"first": f"{-effect:.2f}", "second": f"{effect:.2f}"}
    app.toggle(key="by_gene").set_value(True).run()
    assert shown(app)[["Gene", "Id"]].to_numpy().tolist() == [["CD24", limma_table["ID"][best[0]]]]
    assert "error rate counts probes" in words(app)


def test_a_chosen_gene_set_narrows_the_table_until_all_are_shown(app, limma_table):
    held = workspace(upload(app, limma_table))
    sets = "".join(f"S{n}\t\t" + "\t".join(f"G{20 * n + gene}" for gene in range(20)) + "\n" for n in range(40))
    held.gene_sets, held.output = InputFile("sets.gmt", sets.encode()), replace(held.output, gene_set="S1")
    assert set(shown(go(app, "genes"))["Gene"]) == {f"G{gene}" for gene in range(20, 40)}
    assert '"name":"S1"' in app.get("plotly_chart")[0].proto.spec
    assert len(shown(labelled(app.button, "Show all").click().run())) == 100


def test_a_matrix_has_a_heatmap_and_each_genes_samples(app):
    best = shown(go(sample(app, "Kidney cancer"), "genes"))["Id"][0]
    assert "in each sample" in words(find(app, best))
    app.session_state["gene_views"] = "Heatmap"
    assert '"type":"heatmap"' in go(app, "genes").get("plotly_chart")[1].proto.spec


def test_an_empty_list_still_has_a_ranking(app):
    go(upload(app, pd.DataFrame({"z": np.linspace(-2.5, 2.5, 500)})), "genes")
    assert "ranked all the same" in words(app)
    assert len(shown(app)) == 100


def test_each_priors_estimate_is_a_switch_away(app):
    go(sample(app, "Prostate cancer"), "genes").toggle(key="tiers").set_value(True).run()
    assert [shown(app)[prior].str.contains("✓").sum() for prior in ("Student t", "Horseshoe")] == [0, 48]


def test_an_annotation_is_asked_for_added_and_removed(app):
    ids = [f"{200_000 + 50 * row}_at" for row in range(300)]
    upload(app, pd.DataFrame({"ID": ids, "z": np.linspace(-4, 4, 300)}))
    assert "Look up GPL96" in words(find(app, "CA9"))
    upload(app, pd.DataFrame({"ID": [f"x{one}" * 2 for one in ids], "symbol": "CA9"}), "other.csv", key="annotation")
    assert "does not fit" in words(app)
    assert not workspace(app).current.refusal
    upload(app, pd.DataFrame({"ID": ids, "symbol": ["CA9", *(f"G{n}" for n in range(299))]}), key="annotation")
    assert "300 of 300 ids matched" in words(app)
    assert shown(find(app, "CA9"))["Id"].tolist() == ids[:1]
    go(app, "data").button(key="remove_annotation").click().run()
    assert workspace(app).current.source.study.symbols is None
