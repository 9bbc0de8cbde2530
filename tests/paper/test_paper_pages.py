"""The paper's pages through app.py, and the jobs behind them."""

import gc
import itertools
import json
import threading
import time

import numpy as np
import pandas as pd
import pytest

from shrinkdash.ui.jobs import Job


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("The job never got there.")


def go(app, page):
    app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def newest(app, kind):
    return list(app.session_state[f"{kind}_jobs"].values())[-1]


def finish(app, kind):
    job = newest(app, kind)
    until(lambda: job.finished)
    assert not app.run().exception
    return app


def with_table(app, table):
    app.file_uploader[0].set_value(("mine.csv", table.to_csv(index=False).encode(), "text/plain")).run()
    return app


def figures(app):
    return [json.loads(chart.proto.spec) for chart in app.get("plotly_chart")]


def test_the_explorer_needs_no_data_and_follows_its_controls(app):
    assert len(figures(go(app, "priors"))) == 6
    app.slider(key="explore_alpha").set_value(1.01)
    app.select_slider(key="explore_power").set_value(12).run()
    captions = " ".join(caption.value for caption in app.caption)
    assert "y = 9.40" in captions
    assert "−1272.0 (Student t)" in captions


def test_simulations_open_on_a_quick_study_and_keep_it(app):
    finish(go(app, "simulations"), "simulation")
    assert (len(figures(app)), len(app.dataframe[0].value)) == (4, 96)
    job = newest(app, "simulation")
    go(go(app, "data"), "simulations").selectbox(key="score").set_value("l1").run()
    assert newest(app, "simulation") is job
    assert figures(app)[0]["data"][0]["name"] == "Minimax"


def test_own_settings_run_on_request(app):
    go(app, "simulations").selectbox(key="study").set_value("adaptive").run()
    for setting, text in (("n", "40, 80"), ("size", "6")):
        app.text_input(key=f"plan_adaptive_{setting}").set_value(text)
    app.number_input(key="plan_adaptive_repeats").set_value(3).run()
    assert not figures(app)
    table = finish(app.button(key="run").click().run(), "simulation").dataframe[0].value
    assert list(table["prior"]) == ["student_t", "horseshoe", "adaptive_mixture"] * 2
    assert "--n 40 80 --size 6.0 --replications 3" in app.code[0].value

    app.number_input(key="plan_adaptive_draws").set_value(0).run().button(key="run").click().run()
    assert finish(app, "simulation").selectbox(key="score").value == "l2_over_minimax"

    for text, cause in (("many", "whole numbers"), ("2000000", "1,000,000")):
        assert cause in app.text_input(key="plan_adaptive_n").set_value(text).run().error[0].value


def test_stop_keeps_an_unconverged_chain_and_offers_no_download(app):
    go(with_table(app, pd.DataFrame({"z": np.random.default_rng(0).normal(0, 1.2, 3000)})), "sampler")
    app.number_input(key="iterations").set_value(400_000).run().button(key="run").click().run()
    job = newest(app, "gibbs")
    until(lambda: job.latest)
    next(button for button in app.run().button if button.label == "Stop").click().run()
    assert not job.running
    assert app.warning[0].value.startswith("Not converged")
    assert (len(figures(app)), len(app.get("download_button"))) == (4, 0)
    assert app.button(key="run").label == "Continue"


def test_a_converged_chain_can_be_saved_and_belongs_to_its_data(app):
    go(with_table(app, pd.DataFrame({"z": np.linspace(-4, 5, 30)})), "sampler")
    app.selectbox(key="gibbs_prior").set_value("horseshoe")
    app.number_input(key="iterations").set_value(3000).run().button(key="run").click().run()
    assert finish(app, "gibbs").success[0].value.startswith("Converged")
    assert len(app.get("download_button")) == 8
    assert not figures(go(with_table(go(app, "data"), pd.DataFrame({"z": np.linspace(-4, 6, 30)})), "sampler"))


def test_the_sampler_needs_a_whole_table(app):
    assert "No data" in go(app, "sampler").info[0].value
    with_table(go(app, "data"), pd.DataFrame({"z": np.linspace(3, 6, 300) * np.resize([1, -1], 300)}))
    app.number_input[0].set_value(6000).run()
    assert "needs every test" in go(app, "sampler").error[0].value


def test_a_short_job_does_not_wait_for_a_long_one():
    endless, short = Job(itertools.count()), Job(iter(range(5)))
    endless.start()
    short.start()
    until(lambda: short.finished)
    assert (short.latest, endless.running) == (4, True)
    endless.stop()
    stopped_at = endless.latest
    endless.start()
    until(lambda: endless.latest > stopped_at + 1)
    endless.stop()


def test_work_ends_when_its_visitor_is_gone():
    closed = threading.Event()

    def work():
        try:
            yield from itertools.count(1)
        finally:
            closed.set()

    held = [Job(work())]
    held[0].start()
    until(lambda: held[0].latest)
    held.clear()
    gc.collect()
    until(closed.is_set)
    assert closed.is_set()


def test_a_failure_is_kept_with_the_results_before_it():
    job = Job(1 // number for number in (1, 0))
    job.start()
    until(lambda: job.finished)
    assert (job.latest, type(job.error)) == (1, ZeroDivisionError)
