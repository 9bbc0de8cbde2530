"""A chart as a plotly figure."""

import html
from collections.abc import Iterable
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from shrinkdash.common.text import printable
from shrinkdash.figures.chart import (
    BAR_OPACITY,
    DIVERGING,
    GREY,
    INK,
    SLATE,
    Axis,
    Band,
    Bars,
    Boxes,
    Chart,
    Guide,
    Heatmap,
    Layer,
    Line,
    Points,
)

_SYMBOLS = {"dot": "circle", "ring": "circle-open", "diamond": "diamond"}

_ONLY_TEXT = "%{text}<extra></extra>"
_THINNEST_DASHES = 1.8  # pixels; thinner ones are lost among bars


def _plain(text: str) -> str:
    """Plotly reads tags in titles, ticks and hover text."""
    return html.escape(printable(text), quote=False)


def _hover(texts: Iterable[str]) -> list[str]:
    return ["<br>".join(map(_plain, text.split("\n"))) for text in texts]


def _rgba(colour: str) -> str:
    """Plotly takes no transparency in a hex colour."""
    red, green, blue, alpha = bytes.fromhex(colour[1:].ljust(8, "F"))
    return f"rgba({red}, {green}, {blue}, {alpha / 255:.2f})"


def _axis(axis: Axis) -> dict[str, Any]:
    layout: dict[str, Any] = {
        "title": {"text": _plain(axis.title), "standoff": 18},
        "zeroline": False,
        "automargin": True,
    }
    if axis.on_top:
        layout["side"] = "top"
    if axis.log:
        layout |= {"type": "log", "exponentformat": "power", "nticks": 7}
    if axis.limits:
        layout["range"] = list(np.log10(axis.limits) if axis.log else axis.limits)
    if axis.ticks is not None:
        layout |= {"tickvals": [at for at, _ in axis.ticks], "ticktext": [_plain(text) for _, text in axis.ticks]}
    return layout


def _error_bars(values: ArrayLike, span: tuple[ArrayLike, ArrayLike]) -> dict[str, Any]:
    return {"array": np.subtract(span[1], values), "arrayminus": np.subtract(values, span[0]), "width": 0}


def _points(layer: Points) -> dict[str, Any]:
    marker: dict[str, Any] = {"color": _rgba(layer.colour), "size": layer.size, "symbol": _SYMBOLS[layer.marker]}
    if layer.marker != "dot":
        marker["line"] = {"color": INK, "width": 1} if layer.marker == "diamond" else {"width": layer.size / 4}
    trace = _scatter(layer) | {"mode": "markers", "marker": marker}
    if layer.hover is not None:
        trace |= {"text": _hover(layer.hover), "hovertemplate": _ONLY_TEXT}
    if layer.rows is not None:
        trace["customdata"] = np.asarray(layer.rows).tolist()
    for key, values, span in (("error_x", layer.x, layer.x_span), ("error_y", layer.y, layer.y_span)):
        if span is not None:
            trace[key] = _error_bars(values, span) | {"color": layer.colour}
    return trace


def _scatter(layer: Line | Points) -> dict[str, Any]:
    position = {"x": np.asarray(layer.x), "y": np.asarray(layer.y)}
    return {"type": "scatter", "hovertemplate": "%{x:.4~g}, %{y:.4~g}", **position}


def _bars(middles: ArrayLike, widths: ArrayLike, low: ArrayLike, high: ArrayLike, colour: str) -> dict[str, Any]:
    size = {"x": np.asarray(middles), "width": widths, "base": low, "y": np.subtract(high, low)}
    return {"type": "bar", "marker": {"color": _rgba(colour), "line": {"width": 0}}, **size}


def _boxes(layer: Boxes) -> list[dict[str, Any]]:
    parts = zip(("lowerfence", "q1", "median", "q3", "upperfence"), np.asarray(layer.quantiles), strict=True)
    look = {"line": {"color": layer.colour, "width": 1.2}, "width": 0.7, "hoverinfo": "skip"}
    boxes = {"type": "box", "x": np.asarray(layer.x), **dict(parts), **look}
    # A box's own hover shows seven numbers and no name, so an unseen point carries it.
    medians = Points(layer.x, boxes["median"], layer.colour + "00", hover=layer.hover)
    return [boxes, _points(medians)]


def _heatmap(layer: Heatmap) -> list[dict[str, Any]]:
    values = np.asarray(layer.values, np.float32)
    cells = {
        "type": "heatmap",
        "z": values,
        "zmin": -layer.limit,
        "zmax": layer.limit,
        "colorscale": list(zip(np.linspace(0, 1, len(DIVERGING)).tolist(), DIVERGING, strict=True)),
        "colorbar": {"title": {"text": _plain(layer.scale), "side": "right"}, "thickness": 12, "outlinewidth": 0},
        "hovertemplate": "%{z:.3~g}<extra></extra>",
    }
    if layer.hover is not None:
        cells |= {"text": list(map(_hover, layer.hover)), "hovertemplate": _ONLY_TEXT}
    if not np.isnan(values).any():
        return [cells]
    grey = {"colorscale": [(0, GREY), (1, GREY)], "showscale": False, "hoverinfo": "skip"}
    missing = {"type": "heatmap", "z": np.where(np.isnan(values), 0, np.float32("nan")), **grey}
    return [missing, cells]


def _traces(layer: Layer) -> list[dict[str, Any]]:
    match layer:
        case Guide():
            return []
        case Heatmap():
            return _heatmap(layer)
        case Boxes():
            traces = _boxes(layer)
        case Points():
            traces = [_points(layer)]
        case Line():
            width = layer.width if layer.dash == "solid" else max(layer.width, _THINNEST_DASHES)
            line = {"color": layer.colour, "dash": layer.dash, "width": width}
            traces = [_scatter(layer) | {"mode": "lines", "line": line}]
        case Bars():
            edges = np.asarray(layer.edges)
            bars = _bars((edges[1:] + edges[:-1]) / 2, np.diff(edges), 0, layer.heights, layer.colour)
            traces = [bars | {"opacity": BAR_OPACITY}]
        case Band():
            tops = np.full(np.shape(layer.columns), layer.span[1])
            traces = [_bars(layer.columns, 1, layer.span[0], tops, layer.colour) | {"hoverinfo": "name"}]
    named = {"name": _plain(layer.name), "legendgroup": _plain(layer.name)}
    return [trace | named | {"showlegend": bool(layer.name) and trace is traces[0]} for trace in traces]


def _shape(guide: Guide) -> dict[str, Any]:
    along, across = guide.axis, "y" if guide.axis == "x" else "x"
    position = {f"{along}0": guide.at, f"{along}1": guide.at, f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
    return {"type": "line", "line": {"color": guide.colour, "width": 1.4, "dash": "dot"}, **position}


def to_plotly(chart: Chart, *, lasso: bool = False) -> go.Figure:
    arrow = {"axref": "x", "ayref": "y", "arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": SLATE, "borderpad": 0}
    # A pale backing keeps labels legible over points, and on a dark page.
    lettering = {"font": {"size": 11, "color": INK}, "bgcolor": "rgba(255, 255, 255, 0.85)"}
    bare = {"showgrid": False} if any(isinstance(layer, Heatmap) for layer in chart.layers) else {}
    layout = {
        "height": chart.height,
        # Roomy enough for most charts, since plotly draws a chart twice when it has to widen a margin.
        "margin": {"l": 76, "r": 15, "t": 54, "b": 66},
        "xaxis": _axis(chart.x) | bare,
        "yaxis": _axis(chart.y) | bare,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"},
        "barmode": "overlay",
        "hovermode": "closest",
        "uirevision": _plain(repr((chart.name, chart.x.title, chart.x.limits, chart.y.limits))),  # see ui/zoom.py
        "dragmode": "lasso" if lasso else "zoom",
        "shapes": [_shape(layer) for layer in chart.layers if isinstance(layer, Guide)],
        "annotations": [
            {"text": _plain(label.text), **lettering, **arrow}
            | dict(zip(("x", "y", "ax", "ay"), (*label.point, *label.centre), strict=True))
            for label in chart.labels
        ],
    }
    traces = [trace for layer in chart.layers for trace in _traces(layer)]
    return go.Figure(traces, layout, _validate=False)  # checking each point takes longer than the fit; a test checks
