"""Replication and planning on the Which prior? page."""

import io
import time

import pandas as pd

from shrinkdash.ui import replication
from tests.pages.driving import download, go, labelled, sample, upload, words, workspace
from tests.replication.test_replication import table


def on_tab(app, name):
    app.session_state["replication"] = name
    app.run()
    assert not app.exception
    return app


def test_a_second_study_is_used_only_once_she_chooses_it(app):
    assert "Open a second study" in words(go(upload(app, table(0.3, 3)), "advice"))
    go(upload(app, table(0.5, 4), "later.csv"), "advice")
    assert "replicated" not in words(app)
    labelled(app.selectbox, "A study of the same").select_index(0).run()
    assert "of the recommended list replicated" in words(app)
    assert app.dataframe[0].value["List"].tolist()[::4] == ["Recommended", "Benjamini–Hochberg"]


def test_a_paired_matrix_is_split_and_shuffled_in_the_background(app, monkeypatch):
    monkeypatch.setattr(replication, "ROUNDS", 3)
    labelled(go(sample(app, "Kidney"), "advice").button, "Run 3 splits").click().run()
    (job,) = app.session_state["own_samples_jobs"].values()
    while job.running:
        time.sleep(0.05)
    assert "From 3 splits" in words(app.run())
    assert "shuffled 3 times" in words(app)


def test_a_plan_needs_enough_samples_and_takes_only_recommended_genes(app):
    on_tab(go(upload(app, table(0.3, 3)), "advice"), "Plan a follow-up")
    labelled(app.number_input, "Samples a group in this").set_value(3)
    assert "No plan is offered" in words(on_tab(app, "Plan a follow-up"))
    labelled(app.number_input, "Samples a group in this").set_value(8)
    ranked = workspace(app).analysis().ranking.rows.tolist()
    workspace(app).revise(picks=(ranked[-1], ranked[5], ranked[0]))
    assert "not recommended (1) are left out" in words(on_tab(app, "Plan a follow-up"))
    app.session_state["replication"] = "Plan a follow-up"
    plan = pd.read_csv(io.BytesIO(download(app, "The whole plan")[1]))
    assert plan["Gene"].tolist() == [f"g{ranked[0]}", f"g{ranked[5]}"]


def test_a_second_study_that_was_turned_round_is_warned_of(app):
    later = table(0.5, 4)
    signed = [name for name in later.select_dtypes("number") if later[name].min() < 0]
    go(
        upload(upload(app, table(0.3, 3)), later.assign(**{name: -later[name] for name in signed}), "later.csv"),
        "advice",
    )
    labelled(app.selectbox, "A study of the same").select_index(0).run()
    assert "taken to be exchanged" in app.warning[0].value
