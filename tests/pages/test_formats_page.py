"""Choosing a GEO family's platform on the Data page."""

from tests.inputs.array_files import FAMILY, SAMPLES, soft_sample
from tests.pages.driving import labelled, upload, words, workspace


def test_a_family_file_asks_for_its_platform(app):
    content = FAMILY + soft_sample("GSM5", "GPL2", "KO", [("a", "1.5")])
    upload(app, content.encode(), "GSE1_family.soft")
    assert "2 platforms" in words(app)
    next(box for box in app.selectbox if "GPL2" in box.options).select("GPL1").run()
    assert not app.exception
    assert workspace(app).current.source.table.samples == SAMPLES
    assert labelled(app.selectbox, "Platform").value == "GPL1"
