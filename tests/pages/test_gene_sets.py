"""The Gene sets page, through app.py."""

import io

import pandas as pd

from tests.pages.driving import download, go, labelled, upload, words, workspace

SETS = "".join(
    "\t".join([name, "na", *(f"G{i}" for i in genes)]) + "\n"
    for name, genes in {"MY_QUIET": range(500, 600), "MY_![x](y)": range(30)}.items()
).encode()


def add_sets(app, content):
    return upload(app, content, "mine.gmt", key="gene_sets", page="gene_sets")


def test_sets_are_added_marked_downloaded_and_removed(app, limma_table):
    limma_table.loc[:59, "logFC"] = limma_table["logFC"].abs()
    add_sets(upload(app, limma_table), b"a,b,c\n")
    assert ("has no tab" in words(app), workspace(app).gene_sets) == (True, None)

    add_sets(app, SETS)
    assert "130 of the 130 genes" in words(app)
    assert app.dataframe[0].value[["Gene set", "Genes"]].values.tolist() == [["![x](y)", 30], ["QUIET", 100]]
    assert pd.read_csv(io.BytesIO(download(app, "All sets, CSV")[1]))["set"].tolist() == ["MY_![x](y)", "MY_QUIET"]
    assert labelled(app.text_input, "Find a set").set_value("quiet").run().dataframe[0].value["Genes"].tolist() == [100]
    assert not labelled(app.text_input, "Find a set").set_value("nowhere").run().exception

    labelled(app.text_input, "Find a set").set_value("").run()
    labelled(app.selectbox, "Mark a set").set_value("MY_QUIET").run()
    assert "MY_QUIET: 200 probes" in words(go(app, "genes"))
    labelled(go(app, "gene_sets").button, "Remove").click().run()
    assert (workspace(app).gene_sets, workspace(app).output.gene_set) == (None, None)
    assert "MY_QUIET" not in words(go(app, "genes"))


def test_sets_of_another_kind_of_id_give_no_result(app, limma_table):
    add_sets(upload(app, limma_table), SETS.replace(b"\tG", b"\tENSG"))
    assert "too few for a result" in app.info[0].value
    assert not app.dataframe
