"""What all pages share: taking files in, the sidebar, and the downloads."""

import gc
import io
import tomllib
import weakref

import numpy as np
import pandas as pd
import pytest
from streamlit import net_util

from shrinkdash.analysis import Model, Rule
from shrinkdash.common.app_files import APP_ROOT
from shrinkdash.common.samples import SAMPLES
from shrinkdash.ui import tab
from shrinkdash.ui.safe_text import as_markdown
from shrinkdash.workspace import About
from tests.pages.driving import download, go, labelled, sample, upload, words, workspace

RESULT_PAGES = ["compare", "genes", "gene_sets", "advice", "download"]


def go_everywhere(app):
    for page in ["data", *RESULT_PAGES]:
        for panel in ("your_rows", "checks", "statistician", "plain_lists"):
            app.session_state[panel] = True
        assert not go(app, page).error


def counts(app):
    return [metric.value for metric in go(app, "compare").metric]


def statistician(app, part="Priors"):
    """AppTest forgets that the panel is open."""
    app.session_state["statistician"], app.session_state["statisticians_part"] = True, part
    return app.run()


@pytest.mark.parametrize("page", [*RESULT_PAGES, "samples", "comparisons"])
def test_without_data_a_page_points_to_data(app, page):
    assert "No data" in go(app, page).info[0].value


@pytest.mark.parametrize("one", SAMPLES, ids=lambda one: one.title)
def test_every_sample_on_every_page(app, one):
    go_everywhere(sample(app, one.title))
    assert workspace(app).names == [one.title]


@pytest.mark.parametrize("z", [[2.0, -1.0], [0.0, 0.0, 0.0], [-1e150, 1e6, 0.3, -0.2, 0.1, 0.5]])
def test_odd_tables_on_every_page(app, z):
    go_everywhere(upload(app, pd.DataFrame({"gene": list("abcdef")[: len(z)], "z": z})))
    assert download(app, "All rows")[1].count(b"\n") == len(z) + 1


def test_settings_reach_the_workspace_and_survive_a_page_switch(app):
    statistician(go(sample(app, "Prostate cancer"), "compare"), "Lists").selectbox(key="rule").select("top")
    statistician(app, "Lists").number_input(key="top").set_value(7)
    statistician(app).number_input(key="alpha").set_value(2.0)
    statistician(app).selectbox(key="horseshoe_tau").select("fixed")
    statistician(app).number_input(key="log_horseshoe_tau").set_value(-2.0)
    statistician(app).number_input(key="recommended_fdr").set_value(7.3)
    statistician(go(statistician(app), "genes"))
    assert statistician(app).number_input(key="alpha").value == 2.0
    assert workspace(app).model == Model(alpha=2.0, horseshoe_tau=0.01)
    assert workspace(app).rule == Rule(recommended_fdr=0.073, rule="top", top=7)
    assert counts(app)[:2] == ["7 genes", "7 genes"]


def test_a_refused_setting_goes_back_and_says_why(app):
    go(sample(app, "Prostate cancer"), "compare").checkbox(key="show_student_t").uncheck().run()
    app.checkbox(key="show_horseshoe").uncheck().run()
    assert "at least one prior" in app.sidebar.warning[0].value
    assert app.checkbox(key="show_horseshoe").value
    go(app, "genes").checkbox(key="show_spike_and_slab").check().run()
    assert workspace(app).model.priors == ("horseshoe", "spike_and_slab")


def test_a_control_that_does_not_apply_says_why(app):
    control = go(sample(app, "Prostate cancer"), "compare").number_input(key="true_fold_change")
    assert (control.disabled, control.help) == (True, "This table has no fold changes.")
    control = statistician(app, "Lists").number_input(key="top")
    assert (control.disabled, control.help) == (True, "It applies when each prior selects by “The top genes”.")


def test_a_doubt_about_the_p_values_needs_no_click(app):
    even = np.linspace(0.001, 0.999, 1000)
    assert "pile" not in words(upload(app, pd.DataFrame({"p": even})))
    assert "pile near p = 1" in words(upload(app, pd.DataFrame({"p": np.append(even, [0.99] * 300)})))


@pytest.mark.parametrize(
    "content", [b"", bytes(range(256)), b"name,colour\na,red\nb,blue\n", b"gene,p\na,0.5\nb,7\nc,0.1\n"]
)
def test_bad_input_is_explained_and_the_earlier_data_stay(app, content):
    upload(sample(app, "Prostate cancer"), content)
    assert len(app.error) == 1
    if len(workspace(app).comparisons) > 1:  # a setting could mend it, so it waits beside the sample
        assert not counts(app)
        app.sidebar.selectbox[0].select("Prostate cancer").run()
    assert counts(app)[1] == "48 genes"


def test_one_changed_value_in_a_large_table_is_not_served_stale(app):
    table = pd.DataFrame({"z": np.linspace(-1, 1, 60_000)})
    assert counts(upload(app, table))[0] == "0 genes"
    table.loc[31_234, "z"] = 12
    assert counts(upload(app, table))[0] == "1 gene"
    app.sidebar.selectbox[0].select("mine").run()
    assert counts(app)[0] == "0 genes"


def test_what_is_closed_or_forgotten_is_let_go(app, limma_table):
    studies = []
    for rows in range(1000, 1003):
        go_everywhere(upload(app, limma_table[:rows]))
        studies.append(weakref.ref(workspace(app).current.source.study))
        labelled(go(app, "data").button, "Close").click().run()
    labelled(app.button, "Go back").click().run()
    assert "1,001 rows used" in words(app)
    gc.collect()
    assert [study() is None for study in studies] == [True, True, False]
    labelled(app.button, "Forget everything").click().run()
    gc.collect()
    assert studies[-1]() is None


def test_contrasts_open_together(app, limma_table):
    upload(app, pd.concat([limma_table.assign(contrast="A-B"), limma_table[500:].assign(contrast="A-C")]))
    assert "no results yet" in words(go(app, "compare"))
    labelled(go(app, "data").button, "Open all 2").click().run()
    assert "1,500 rows used" in words(app)
    assert download(go(app, "download"), "All rows")[0] == "mine_A-C_all_rows.csv"


def test_pasted_text(app):
    labelled(app.button, "Paste a table").click().run()
    app.text_area(key="pasted").input("gene\tz\na\t0.2\nb\t-9\nc\t0.5\nd\t-0.7\n")
    labelled(app.button, "Use this table").click().run()
    assert counts(app)[0] == "1 gene"


def test_a_saved_analysis_fills_every_control_and_a_damaged_one_harms_nothing(app, limma_table):
    work = workspace(upload(app, limma_table))
    work.about, work.rule, work.model = About("Kidney", "a note"), Rule(recommended_fdr=0.9), Model(null="empirical")
    work.revise(picks=(3, 1))
    name, content = download(go(app, "download"), "Save analysis")
    assert name == "Kidney.shrinkdash"
    labelled(go(app, "data").button, "Forget everything").click().run()

    upload(upload(app, content, name), content[:-30], name)
    assert "damaged" in app.error[0].value
    statistician(go(app, "download"))
    shown = app.text_area(key="notes"), app.number_input(key="recommended_fdr"), app.selectbox(key="null")
    assert [control.value for control in shown] == ["a note", 90, "empirical"]
    assert pd.read_csv(io.BytesIO(download(app, "Genes you ticked")[1]))["id"].tolist() == ["0001_at", "0003_at"]


def test_work_that_has_expired_is_said_to_be_gone(app, monkeypatch):
    go(sample(app, "Prostate cancer"), "compare")
    with monkeypatch.context() as later:
        later.setattr(tab.keeper().find(app.session_state["token"]), "seen", 0.0)
        app.run()
    assert "is gone" in app.warning[0].value
    assert not app.metric


def test_markdown_in_a_sentence_becomes_code():
    assert as_markdown("p is outside [0, 1] in row 3.") == "p is outside [0, 1] in row 3."
    assert as_markdown("![a b](http://x) `c`\nwww.x.org") == "![a ` b](http://x) ` `` `c` `` ` www.x.org `"


def test_private_by_default(app, monkeypatch):
    config = tomllib.loads((APP_ROOT / ".streamlit" / "config.toml").read_text())
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda *_, **__: pytest.fail("asked another host"))
    assert net_util.get_external_ip() is None
