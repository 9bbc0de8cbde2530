"""The pages, driven through app.py."""

import gc
import tomllib
import weakref

import numpy as np
import pandas as pd
import pytest
from streamlit import net_util

from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.samples import SAMPLES
from shrinkdash.ui.safe_text import as_markdown

RESULT_PAGES = ["compare", "genes", "advice", "download"]


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def go_everywhere(app):
    """Each page of results, with the tabs that are shut at first too."""
    shut = {"charts": "List size against error rate", "gene_views": "Intervals", "evidence": True}
    for page in RESULT_PAGES:
        assert not go(app, page).error
        for key, value in shut.items():
            app.session_state[key] = value
        assert not (app.run().error or app.exception)


def sample(app, title):
    return labelled(go(app, "data").button, title).click().run()


def upload(app, content, name="mine.csv", uploader=0):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    go(app, "data").file_uploader[uploader].set_value((name, content, "text/plain")).run()
    assert not app.exception
    return app


def counts(app):
    return [metric.value for metric in go(app, "compare").metric]


def words(app):
    return " ".join(
        element.value for kind in ("text", "markdown", "info", "warning", "error") for element in getattr(app, kind)
    )


@pytest.mark.parametrize("page", RESULT_PAGES)
def test_without_data_a_page_points_to_data(app, page):
    assert "No data" in go(app, page).info[0].value


@pytest.mark.parametrize("title", [one.title for one in SAMPLES])
def test_every_sample_on_every_page_with_every_prior(app, title):
    go(sample(app, title), "compare").checkbox(key="show_adaptive_mixture").check().run()
    go_everywhere(app)
    assert len(counts(app)) == 4


@pytest.mark.parametrize("z", [[2.0, -1.0], [0.0, 0.0, 0.0], [-1e150, 1e6, 0.3, -0.2, 0.1, 0.5]])
def test_odd_tables_on_every_page(app, z):
    upload(app, pd.DataFrame({"gene": list("abcdef")[: len(z)], "z": z}))
    go(app, "genes").text_input(key="query").input("a").run()
    assert app.subheader[0].value == "About a"
    go_everywhere(app)


def test_prostate_explains_its_empty_list(app):
    assert counts(sample(app, "Prostate cancer")) == ["0 genes", "48 genes", "21 genes"]
    assert "the best has 5.25" in words(app)


def test_settings_and_data_survive_a_page_switch(app):
    go(sample(app, "Prostate cancer"), "compare").selectbox(key="rule").select("top").run()
    app.number_input(key="top").set_value(7).run()
    app.number_input(key="alpha").set_value(2.0).run()
    assert go(app, "genes").number_input(key="alpha").value == 2.0
    assert "prostate.csv" in words(go(app, "data"))
    assert counts(app)[:2] == ["7 genes", "7 genes"]
    assert (
        go(app, "download").code[1].value
        == "shrinkdash fit prostate.csv --alpha 2.0 --rule top --top 7 --out results.csv"
    )


@pytest.mark.parametrize("choice", ["truncated", "empirical-bayes", "signals", "one", "fixed"])
def test_each_treatment_of_tau_changes_the_fit(app, choice):
    def log_evidence():
        app.session_state["evidence"] = True
        return app.run().dataframe[0].value["Log evidence"][0]

    go(sample(app, "Prostate cancer"), "advice")
    assert log_evidence() == "-9427.55"
    app.selectbox(key="tau").select(choice)
    assert log_evidence() != "-9427.55"


def test_guesses_are_shown_and_can_be_changed(app, limma_table):
    upload(app, limma_table)
    taken = [
        labelled(app.selectbox, label).value
        for label in ("Id", "Gene symbol", "p-value or statistic", "Effect or fold change")
    ]
    assert taken == ["ID", "Gene.symbol", "P.Value", "logFC"]
    assert "1,999 rows used, 1 unused" in words(app)
    app.segmented_control[0].set_value("Unused rows (1)").run()
    assert app.dataframe[0].value["ID"].tolist() == ["0005_at"]
    labelled(app.selectbox, "Id").select("Gene.symbol").run()
    assert "--id-column Gene.symbol" in go(app, "download").code[1].value


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)), b"name,colour\na,red\nb,blue\n", b"gene,p\na,0.5\nb,7\nc,0.1\n"]
)
def test_bad_input_is_explained_and_the_earlier_data_stay(app, content):
    upload(sample(app, "Prostate cancer"), content)
    assert len(app.error) == 1
    assert counts(app)[1] == "48 genes"


def test_one_changed_value_in_a_large_table_is_not_served_stale(app):
    table = pd.DataFrame({"z": np.linspace(-1, 1, 60_000)})
    assert counts(upload(app, table))[0] == "0 genes"
    table.loc[31_234, "z"] = 12
    assert counts(upload(app, table))[0] == "1 gene"


def test_earlier_uploads_are_let_go(app, limma_table):
    earlier = []
    for rows in range(1000, 1004):
        go_everywhere(upload(app, limma_table[:rows]))
        earlier.append(weakref.ref(app.session_state["source"].study))
    gc.collect()
    assert [study() for study in earlier[:-1]] == [None] * 3


def test_a_cut_table_asks_for_the_total(app, prostate):
    upload(app, prostate[prostate.abs().nlargest(250).index].reset_index())
    assert app.error
    app.number_input[0].set_value(6033).run()
    assert counts(app)[1] == "43 genes"
    assert "partial table" in words(app)
    assert "Background" not in [button.label for button in go(app, "download").download_button]


def test_contrasts_are_offered_by_name(app, limma_table):
    upload(app, pd.concat([limma_table.assign(contrast="A-B"), limma_table[500:].assign(contrast="A-C")]))
    labelled(app.selectbox, "Comparison").select("A-C").run()
    assert "1,500 rows used" in words(app)


def test_pasted_text(app):
    app.text_area(key="pasted").input("gene\tz\na\t0.2\nb\t-9\nc\t0.5\nd\t-0.7\n")
    labelled(app.button, "Use this table").click().run()
    assert counts(app)[0] == "1 gene"


def test_the_null_switches_in_one_click_and_not_for_the_next_table(app):
    before = counts(sample(app, "Leukaemia"))
    app.button(key="use_empirical").click().run()
    assert counts(app) != before
    assert "--null empirical" in go(app, "download").code[1].value
    assert counts(sample(app, "Prostate cancer"))[1] == "48 genes"


def test_search_says_what_is_missing_and_why_a_gene_is_not_selected(app):
    go(sample(app, "Prostate cancer"), "genes").text_input(key="query").input("gene_0610 nope").run()
    assert app.dataframe[0].value["Gene"].tolist() == ["gene_0610"]
    for said in ("Not found (1): nope", "it needed about", "true rank"):
        assert said in words(app)


def test_found_genes_can_be_ticked_and_the_table_ordered_over_all_rows(app, limma_table):
    go(upload(app, limma_table), "genes").toggle(key="by_effect").set_value(True).run()
    assert app.dataframe[0].value["Id"][0] == limma_table["ID"][limma_table["logFC"].abs().idxmax()]
    app.text_input(key="query").input("G900").run()
    labelled(app.button, "Tick these").click().run()
    assert {"1801", "1802"} <= set(go(app, "download").code[1].value.split())
    assert len(go(sample(app, "Prostate cancer"), "genes").dataframe[0].value) == 200
    app.toggle(key="selected_only").set_value(True).run()
    assert len(app.dataframe[0].value) == 48


def test_advice_adds_the_mixture_in_one_click(app):
    labelled(go(sample(app, "Leukaemia"), "advice").button, "Show the adaptive mixture too").click().run()
    assert len(counts(app)) == 4


@pytest.mark.parametrize("by_sheet", [True, False])
def test_matrix(app, by_sheet):
    values = np.random.default_rng(0).normal(8, 0.3, (400, 6))
    values[0, :3] += 6
    samples = [f"s{i}" for i in range(6)]
    upload(app, pd.DataFrame(values, [f"g{i}" for i in range(400)], samples).reset_index(names="gene"))
    if by_sheet:
        upload(app, pd.DataFrame({"sample": samples, "group": ["KO"] * 3 + ["WT"] * 3}), "sheet.csv", uploader=1)
        labelled(app.selectbox, "Case (up is higher here)").select("KO").run()
        labelled(app.selectbox, "Control").select("WT").run()
    else:
        app.multiselect[0].set_value(samples[:3]).run()
        app.multiselect[1].set_value(samples[3:]).run()
    assert "Up means higher in" in words(app)
    assert "400 rows used" in words(go(go(app, "compare"), "data"))
    go(app, "genes").text_input(key="query").input("g0").run()
    assert app.dataframe[0].value["Direction"].tolist() == ["up"]
    assert "Its samples" in words(app)


def test_markdown_in_a_sentence_becomes_code():
    assert as_markdown("p is outside [0, 1] in row 3.") == "p is outside [0, 1] in row 3."
    assert as_markdown("![a b](http://x) `c`\nwww.x.org") == "![a ` b](http://x) ` `` `c` `` ` www.x.org `"


def test_private_by_default(app, monkeypatch):
    config = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *_, **__: pytest.fail("asked another host"))
    assert net_util.get_external_ip() is None
