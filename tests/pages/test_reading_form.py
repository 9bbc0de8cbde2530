"""The Data page's controls for how a table is read."""

import numpy as np

from tests.inputs.made_up import csv, results
from tests.pages.driving import labelled, upload, words, workspace

DATA = results(3000)


def opened(app):
    app.session_state["reading"] = True
    return app.run()


def test_a_table_read_without_trouble_shows_one_line_and_no_controls(app, limma_table):
    upload(app, limma_table)
    assert "Read using “P.Value” and “logFC”. Up means" in words(app)
    assert not app.main.selectbox


def test_a_guess_that_is_in_question_can_be_confirmed(app):
    upload(app, csv(DATA, gene="id", p="q").encode())
    assert "runs of ties" in words(app)
    holds = labelled(app.selectbox, "That column holds")
    assert holds.value is None
    holds.set_value("p").run()
    assert workspace(app).current.refusal is None


def test_the_sides_are_named_and_swapped(app):
    upload(app, csv(DATA, gene="id", logFC="lfc", p="p").encode())
    labelled(opened(app).text_input, "In the file").set_value("normal").run()
    labelled(opened(app).text_input, "than in").set_value("tumour").run()
    assert "higher in normal than in tumour" in words(app)
    labelled(opened(app).checkbox, "Swap up and down").check().run()
    assert "higher in tumour than in normal" in words(app)
    np.testing.assert_allclose(workspace(app).current.source.study.z, -DATA.z)
