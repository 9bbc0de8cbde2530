"""Both renderers, on charts made up here, read back by plotly's own validation, an XML parser and Pillow."""

import io
from xml.etree import ElementTree

import numpy as np
import plotly.graph_objects as go
import pytest
from PIL import Image

from shrinkdash.figures import printed
from shrinkdash.figures.chart import DIVERGING, FAINT, GREY, GROUP_COLOURS, UP, Axis, Boxes, Chart, Points
from shrinkdash.figures.named_cells import heatmap_chart
from shrinkdash.figures.screen import to_plotly

MARKUP = ["<script>alert(1)</script>", "$\\nonsense$", "a\x1b[2Jb"]


def pixels(chart):
    return np.asarray(Image.open(io.BytesIO(printed.to_file(chart, "png"))), np.int16)


def where(image, colour):
    """The mean row and column of a colour."""
    return np.argwhere((image == list(bytes.fromhex(colour[1:]))).all(axis=2)).mean(axis=0)


@pytest.fixture
def heatmap():
    values = np.array([[9, 0, 0], [0, 0, np.nan], [-np.inf, 0, 0]])
    names = {"rows": MARKUP, "columns": MARKUP, "groups": [MARKUP[0], "b", "b"], "scale": MARKUP[0]}
    return heatmap_chart("cells", "Cells", values, limit=2, direction="Up means <b>more</b>.", **names)


def test_a_heatmap_has_its_first_row_on_top_under_its_groups(heatmap, monkeypatch):
    monkeypatch.setattr(printed, "PNG_DPI", 100)
    image = pixels(heatmap)
    up, down, missing, band = (where(image, c) for c in (DIVERGING[-1], DIVERGING[0], GREY, GROUP_COLOURS[0]))
    assert band[0] < up[0] < missing[0] < down[0]
    assert up[1] == pytest.approx(down[1], abs=5)
    assert missing[1] > up[1] + 100
    assert heatmap.caption == "Up means <b>more</b>. Grey cells are missing. Colours stop at ±2."


def test_names_stay_text_in_both_renderers(heatmap):
    boxes = Boxes([0, 1], np.arange(10).reshape(5, 2), UP, MARKUP[0], [f"{MARKUP[0]}\nsecond line", ""])
    for chart in (heatmap, Chart("boxes", "Boxes", Axis(MARKUP[1]), Axis(MARKUP[2]), [boxes])):
        svg = ElementTree.fromstring(printed.to_file(chart, "svg"))
        assert not {element.tag.split("}")[1] for element in svg.iter()} & {"script", "a"}
        drawn = "".join("".join(text.itertext()) for text in svg.iterfind(".//{*}text"))
        assert all(text in drawn for text in (*MARKUP[:2], chart.direction))
        figure = go.Figure(to_plotly(chart).to_dict())
        hover = np.concatenate([np.ravel(trace.text) for trace in figure.data if trace.text is not None])
        assert "&lt;script&gt;alert(1)&lt;/script&gt;<br>" in hover[0]
        assert "<script" not in str(figure.to_dict())


@pytest.mark.parametrize("colour", [FAINT, UP])
def test_leaving_out_buried_dots_changes_no_picture(colour, monkeypatch):
    monkeypatch.setattr(printed, "PNG_DPI", 200)
    x, y = np.random.default_rng(0).standard_t(3, (2, 20_000))
    chart = Chart("dots", "Dots", Axis("x", limits=(-20, 20)), Axis("y"), [Points(x, y, colour, size=5)])
    lean, kept = pixels(chart), printed.to_file(chart, "svg").count(b"<use")
    monkeypatch.setattr(printed, "drop_buried_dots", lambda dots: None)
    difference = np.abs(pixels(chart) - lean)
    assert kept < 5000
    assert (difference > 8).mean() < 1e-4  # a little smoothing at the rim of the heap
    assert difference.mean() < 0.01


def test_files_made_together_are_those_made_alone(heatmap):
    files = printed.chart_files([heatmap])
    assert {name: make() for name, make in files.items()} == {
        f"cells.{kind}": printed.to_file(heatmap, kind) for kind in ("svg", "png")
    }
    image = Image.open(io.BytesIO(files["cells.png"]()))
    assert (round(image.info["dpi"][0]), image.width, image.info["Title"]) == (600, 4020, "Cells")
