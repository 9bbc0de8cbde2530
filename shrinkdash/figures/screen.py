"""A chart as a plotly figure."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from shrinkdash.common.text import printable
from shrinkdash.figures.chart import INK, SLATE, Axis, Bars, Chart, Guide, Line, Points

_SYMBOLS = {"dot": "circle", "ring": "circle-open", "diamond": "diamond"}


def _plain(text: str) -> str:
    """Plotly reads tags in titles, ticks and hover text."""
    return html.escape(printable(text), quote=False)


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
    if axis.log:
        layout |= {"type": "log", "exponentformat": "power", "nticks": 7}
    if axis.limits:
        layout["range"] = list(np.log10(axis.limits) if axis.log else axis.limits)
    if axis.ticks is not None:
        layout |= {"tickvals": [at for at, _ in axis.ticks], "ticktext": [_plain(text) for _, text in axis.ticks]}
    return layout


def _error_bars(values: ArrayLike, span: tuple[ArrayLike, ArrayLike]) -> dict[str, Any]:
    return {"array": np.subtract(span[1], values), "arrayminus": np.subtract(values, span[0]), "width": 0}


def _trace(layer: Line | Points | Bars) -> dict[str, Any]:
    trace: dict[str, Any] = {"name": _plain(layer.name), "showlegend": bool(layer.name)}
    if isinstance(layer, Bars):
        edges = np.asarray(layer.edges)
        middles, marker = (edges[1:] + edges[:-1]) / 2, {"color": layer.colour, "opacity": 0.6, "line": {"width": 0}}
        return trace | {"type": "bar", "x": middles, "y": layer.heights, "width": np.diff(edges), "marker": marker}
    trace |= {"type": "scatter", "x": np.asarray(layer.x), "y": np.asarray(layer.y)}
    trace["hovertemplate"] = "%{x:.4~g}, %{y:.4~g}"
    if isinstance(layer, Line):
        return trace | {"mode": "lines", "line": {"color": layer.colour, "dash": layer.dash, "width": layer.width}}
    trace |= {
        "mode": "markers",
        "marker": {"color": _rgba(layer.colour), "size": layer.size, "symbol": _SYMBOLS[layer.marker]},
    }
    if layer.marker == "diamond":
        trace["marker"]["line"] = {"color": INK, "width": 1}
    if layer.hover is not None:
        trace |= {"text": [_plain(text) for text in layer.hover], "hovertemplate": "%{text}<extra></extra>"}
    if layer.rows is not None:
        trace["customdata"] = np.asarray(layer.rows).tolist()
    for key, values, span in (("error_x", layer.x, layer.x_span), ("error_y", layer.y, layer.y_span)):
        if span is not None:
            trace[key] = _error_bars(values, span) | {"color": layer.colour}
    return trace


def _shape(guide: Guide) -> dict[str, Any]:
    along, across = guide.axis, "y" if guide.axis == "x" else "x"
    position = {f"{along}0": guide.at, f"{along}1": guide.at, f"{across}ref": "paper", f"{across}0": 0, f"{across}1": 1}
    return {"type": "line", "line": {"color": guide.colour, "width": 1, "dash": "dot"}, **position}


def to_plotly(chart: Chart, *, lasso: bool = False) -> go.Figure:
    arrow = {"axref": "x", "ayref": "y", "arrowhead": 0, "arrowwidth": 0.7, "arrowcolor": SLATE, "borderpad": 0}
    # A pale backing keeps labels legible over points, and on a dark page.
    lettering = {"font": {"size": 11, "color": INK}, "bgcolor": "rgba(255, 255, 255, 0.85)"}
    layout = {
        "height": chart.height,
        # Roomy enough for most charts, since plotly draws a chart twice when it has to widen a margin.
        "margin": {"l": 76, "r": 15, "t": 54, "b": 66},
        "xaxis": _axis(chart.x),
        "yaxis": _axis(chart.y),
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "barmode": "overlay",
        "hovermode": "closest",
        "dragmode": "lasso" if lasso else "zoom",
        "shapes": [_shape(layer) for layer in chart.layers if isinstance(layer, Guide)],
        "annotations": [
            {"text": _plain(label.text), **lettering, **arrow}
            | dict(zip(("x", "y", "ax", "ay"), (*label.point, *label.centre), strict=True))
            for label in chart.labels
        ],
    }
    traces = [_trace(layer) for layer in chart.layers if not isinstance(layer, Guide)]
    return go.Figure(traces, layout, _validate=False)  # checking each point takes longer than the fit; a test checks
