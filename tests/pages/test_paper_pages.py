"""The paper's pages through app.py."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest

from shrinkdash.analysis import Rule
from shrinkdash.cli import simulate
from shrinkdash.inputs import Reading
from shrinkdash.model.priors import PRIORS
from tests.pages.driving import download, go, labelled, upload, words, workspace
from tests.ui.waiting import until


def newest(app, kind):
    return list(app.session_state[f"{kind}_jobs"].values())[-1]


def finish(app, kind):
    job = newest(app, kind)
    until(lambda: job.finished)
    assert not app.run().exception
    return app


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def test_the_explorer_needs_no_data_and_follows_its_controls(app):
    assert len(figures(go(app, "priors"))) == 6
    app.number_input(key="explore_alpha").set_value(1.01)
    app.selectbox(key="ratio").set_value(1e12).run()
    assert "9.40" in words(app)
    assert "−1272.0 (Student t)" in words(app).replace("\\", "")
    more = [key for key, prior in PRIORS.items() if not prior.main]
    app.multiselect(key="explore_priors").set_value(more).run()
    assert [line["name"] for line in figures(app)[0]["data"][1:]] == [PRIORS[key].label for key in more]


def test_simulations_open_on_a_quick_study_and_keep_it(app):
    finish(go(app, "simulations"), "simulation")
    assert (len(figures(app)), len(app.dataframe[0].value)) == (4, 48)
    job = newest(app, "simulation")
    go(go(app, "data"), "simulations").selectbox(key="score").set_value("l1").run()
    assert newest(app, "simulation") is job
    assert figures(app)[0]["data"][0]["name"] == "Minimax"


def test_own_settings_run_on_request_and_their_command_gives_the_download(app, tmp_path, monkeypatch):
    go(app, "simulations").selectbox(key="study").set_value("adaptive").run()
    app.multiselect(key="plan_adaptive_n").set_value(["50", "1,000"])
    app.multiselect(key="plan_adaptive_size").set_value(["6"])
    app.number_input(key="plan_adaptive_replications").set_value(3).run()
    assert not figures(app)
    assert app.multiselect(key="plan_adaptive_t").disabled
    table = finish(app.button(key="run").click().run(), "simulation").dataframe[0].value
    assert list(table["prior"]) == ["student_t", "horseshoe", "adaptive_mixture"] * 2
    monkeypatch.chdir(tmp_path)
    simulate.run(shlex.split(app.code[0].value)[2:])
    assert download(app, "Download CSV") == ("simulation.csv", (tmp_path / "simulation.csv").read_bytes())

    app.number_input(key="plan_adaptive_draws").set_value(0).run().button(key="run").click().run()
    assert finish(app, "simulation").selectbox(key="score").value == "l2_over_minimax"
    app.multiselect(key="plan_adaptive_n").set_value([]).run()
    assert "values of n" in app.warning[0].value
    assert app.multiselect(key="plan_adaptive_n").value == ["50", "1,000"]


def test_stop_keeps_an_unconverged_chain_and_offers_no_download(app):
    go(upload(app, pd.DataFrame({"z": np.random.default_rng(0).normal(0, 1.2, 3000)})), "sampler")
    app.number_input(key="gibbs_iterations").set_value(400_000).run().button(key="run").click().run()
    job = newest(app, "gibbs")
    until(lambda: job.latest)
    labelled(app.run().button, "Stop").click().run()
    assert not job.running
    assert app.warning[0].value.startswith("Not converged")
    assert len(figures(app)) == 4
    assert "SVG" not in [button.label for button in app.button]
    assert app.button(key="run").label == "Continue"


def run_horseshoe(app, iterations):
    go(app, "sampler").selectbox(key="gibbs_prior").set_value("horseshoe")
    app.number_input(key="gibbs_iterations").set_value(iterations).run().button(key="run").click().run()
    return finish(app, "gibbs")


def test_a_converged_chain_can_be_saved_and_belongs_to_its_data(app):
    run_horseshoe(upload(app, pd.DataFrame({"z": np.linspace(-4, 5, 30)})), 3000)
    assert app.success[0].value.startswith("Converged")
    assert [button.label for button in app.button].count("SVG") == 4
    assert not figures(go(upload(app, pd.DataFrame({"z": np.linspace(-4, 6, 30)})), "sampler"))


@pytest.mark.parametrize("rule", [{"coefficient": 0.8}, {"rule": "interval", "interval": 0.9}, {"min_fold_change": 4}])
def test_the_sampler_counts_by_the_sidebars_rule(app, rule):
    z = np.append(np.linspace(-1, 1, 24), [2.6, -2.6, 2.5, 7, -8, 9])
    upload(app, pd.DataFrame({"z": z, "log2FoldChange": z * np.resize([0.1, 0.5], 30)}))
    by_default = workspace(app).analysis().lists["horseshoe"].size
    workspace(app).rule = Rule(**rule)
    listed = workspace(app).analysis().lists["horseshoe"].size
    assert listed != by_default
    assert f"exact answer has {listed} genes" in words(run_horseshoe(app, 1500))
    assert list(newest(app, "gibbs").latest.selected[:, -1]) == [listed] * 4


def test_the_sampler_needs_a_whole_table(app):
    assert "No data" in go(app, "sampler").info[0].value
    upload(app, pd.DataFrame({"z": np.linspace(3, 6, 300) * np.resize([1, -1], 300)}))
    workspace(app).revise(reading=Reading(total_tests=6000))
    assert "needs every test" in go(app, "sampler").error[0].value
