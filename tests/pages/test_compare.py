"""The Compare and Which prior? pages."""

import io

import numpy as np
import pandas as pd
from scipy import stats

from tests.pages.driving import download, go, labelled, upload, words, workspace

NOISE = stats.norm.ppf(np.linspace(0.001, 0.999, 3000))


def rows_of(app, label):
    return pd.read_csv(io.BytesIO(download(app, label)[1]))


def test_the_recommended_list_leads_and_every_list_has_its_download(app, limma_table):
    go(upload(app, limma_table), "compare")
    analysis, table = workspace(app).analysis(), rows_of(app, "Recommended list")
    assert app.header[0].value == f"Recommended: {len(table)} probes"
    assert table["recommended"].all()
    top, expected = app.dataframe[0].value, table.drop_duplicates("Gene.symbol").head(6)
    assert top["Gene"].tolist() == expected["Gene.symbol"].tolist()
    assert top.iloc[:, 1].tolist() == [f"{effect:.2f}" for effect in expected["recommended_effect"]]
    for one, card in zip(analysis.all_lists, app.metric, strict=True):
        own = rows_of(app, f"Download ({one.size})")
        assert card.value == f"{own[f'{one.key}_selected'].sum()} probes" == f"{len(own)} probes"


def test_the_counts_on_both_pages_follow_the_rate(app, limma_table):
    before = go(upload(app, limma_table), "compare").header[0].value
    labelled(app.number_input, "False discovery rate").set_value(0.01).run()
    count = app.header[0].value.removeprefix("Recommended: ")
    assert count not in before
    assert f"the recommended list of {count}" in words(go(app, "advice"))
    errors = workspace(app).analysis().advice.errors
    assert [card.value for card in app.metric[:3]] == [f"{error.total:,.0f}" for error in errors.values()]


def test_noise_gets_a_ranking_and_no_list(app):
    go(upload(app, pd.DataFrame({"gene": range(3000), "z": NOISE})), "compare")
    assert app.header[0].value == "Nothing stands out from chance"
    assert len(app.dataframe[0].value) == 6
    assert not any(button.label.startswith("Recommended list") for button in app.button)


def test_benjamini_hochbergs_list_is_one_click_away(app):
    go(upload(app, pd.DataFrame({"gene": range(3001), "z": np.append(NOISE, 4.45)})), "compare")
    labelled(app.button, "Use Benjamini–Hochberg").click().run()
    assert app.header[0].value == "Recommended: 1 gene"
    assert labelled(app.selectbox, "Recommended list from").value == "bh"


def test_the_other_tabs_and_the_statisticians_part_draw(app, limma_table):
    go(upload(app, limma_table), "compare")
    for tab, said in (("List size against error rate", "A longer list"), ("Cut-offs and tiers", "A tier is")):
        app.session_state["charts"] = tab
        assert said in words(app.run())
    go(app, "advice").session_state["evidence"] = True
    assert "Stein's unbiased estimate" in words(app.run())
    assert not app.exception
